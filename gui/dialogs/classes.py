"""Adds, removes, renames, merges and reorders classes. Each change is its own undo step."""

from functools import partial

from PySide6.QtCore import QItemSelectionModel, Qt, QTimer
from PySide6.QtGui import QKeySequence, QPalette, QShortcut
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from engine.project import edits
from engine.project.project import Project
from engine.text import Listing, Message, msg
from engine.text.messages import shorten
from gui import theme
from gui.dialogs.dialog import CLOSE, Dialog
from gui.widgets.controls import Label, button, column, row, set_colour
from gui.work.session import Change, Session

_LISTED = 8


class ClassesDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session.words, msg("Classes"))
        words, self._session = self.words, session
        self.names = QListWidget()
        self.names.setAccessibleName(words(msg("Classes")))
        self.names.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.names.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.ordered = QCheckBox(words(msg("The classes have this order, as grades do")))
        self.ordered.clicked.connect(
            lambda is_on: self._change(partial(edits.set_ordered, is_ordered=is_on))
        )
        self.order = Label(muted=True, wrap=True)
        self.add = button(words(msg("Add")), self._add)
        self.rename = button(
            words(msg("Rename")), lambda: self.names.editItem(self.names.currentItem())
        )
        self.remove = button(
            words(msg("Remove")),
            lambda: self._change(partial(edits.remove_classes, indices=self._chosen)),
        )
        self.merge = button(words(msg("Merge")), self._merge)
        self.up = button(words(msg("Move up")), partial(self._move, -1))
        self.down = button(words(msg("Move down")), partial(self._move, 1))
        self.cluster = button(
            words(msg("Put confused classes together")),
            lambda: self._change(edits.order_by_confusion),
        )
        self.undo = button(words(msg("Undo")), session.undo)
        self.problem = Label(wrap=True)
        set_colour(self.problem, QPalette.ColorRole.WindowText, theme.warning())
        hint = msg("Drag a class to set the order. Hold Ctrl or Shift to select several to merge.")
        self.add_buttons(CLOSE)
        tools = self.add, self.rename, self.remove, self.merge, self.up, self.down, self.cluster
        self.setLayout(
            column(
                row(self.names, column(*tools, None, self.undo)),
                Label(words(hint), muted=True, wrap=True),
                self.ordered,
                self.order,
                self.problem,
                self.buttons,
                margin=12,
            )
        )
        QShortcut(QKeySequence.StandardKey.Undo, self, session.undo)
        QShortcut(QKeySequence.StandardKey.Redo, self, session.redo)
        self._labels: tuple[str, ...] = ()
        self._refresh()
        self.names.setCurrentRow(0)
        self.names.itemSelectionChanged.connect(self._refresh)
        # Queued: the list must not be rebuilt inside its own editor's commit.
        self.names.itemChanged.connect(self._rename, Qt.ConnectionType.QueuedConnection)
        # A drop moves its rows one at a time, so the order is read once all have moved.
        self._dropped = QTimer(self, singleShot=True, interval=0)
        self._dropped.timeout.connect(self._take_order)
        self.names.model().rowsMoved.connect(lambda: self._dropped.start())
        session.changed.connect(self._refresh)
        self._refresh()
        self.fit_screen(560, 480)

    @property
    def _chosen(self) -> list[int]:
        return sorted(index.row() for index in self.names.selectedIndexes())

    def _refresh(self) -> None:
        labels = self._session.project.classes.names
        if labels != self._labels:
            self._labels, current = labels, self.names.currentRow()
            self.names.blockSignals(True)
            self.names.clear()
            for label in labels:
                item = QListWidgetItem(label, self.names)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            self.names.setCurrentRow(min(max(current, 0), len(labels) - 1))
            self.names.blockSignals(False)
        chosen = self._chosen
        self.rename.setEnabled(len(chosen) == 1)
        self.remove.setEnabled(0 < len(chosen) <= len(labels) - 2)
        self.merge.setEnabled(1 < len(chosen) < len(labels))
        self.up.setEnabled(len(chosen) == 1 and chosen[0] > 0)
        self.down.setEnabled(len(chosen) == 1 and chosen[0] < len(labels) - 1)
        self._show_order()
        self.cluster.setEnabled(len(labels) > 2)
        self.undo.setEnabled(self._session.history.can_move(-1))

    def _show_order(self) -> None:
        classes, words = self._session.project.classes, self.words
        order, has_many = classes.order, len(classes.items) > 2
        self.ordered.setChecked(classes.is_ranked)
        said = msg("Without an order there is no weighted kappa.")
        if order:
            names = [shorten(classes.names[index], 14) for index in order]
            listed = names if len(names) <= _LISTED else [*names[: _LISTED - 2], "…", names[-1]]
            said = msg("Weighted kappa uses {order}.", order=Listing(tuple(listed), " < "))
        self.order.setText(words(said))
        for part in (self.ordered, self.order):
            part.setVisible(has_many)

    def _take_order(self) -> None:
        places = {label: index for index, label in enumerate(self._labels)}
        order = [places[self.names.item(row).text()] for row in range(self.names.count())]
        self._labels = ()
        self._change(partial(edits.put_in_order, order=order), self.names.currentRow())

    def _change(self, change: Change, then_at: int | None = None, naming: bool = False) -> None:
        def done() -> None:
            if then_at is not None:
                self.names.setCurrentRow(then_at, QItemSelectionModel.SelectionFlag.ClearAndSelect)
            if naming:
                self.rename.click()

        self.problem.clear()
        self._session.request(change, done=done, failed=self._complain)

    def _complain(self, problem: Message) -> None:
        self.problem.setText(self.words(problem))

    def _add(self) -> None:
        stem = self.words(msg("class"))
        self._change(partial(edits.add_class, stem=stem), len(self._labels), naming=True)

    def _merge(self) -> None:
        self._change(partial(edits.merge_classes, indices=self._chosen), self._chosen[0])

    def _move(self, by: int) -> None:
        [index] = self._chosen

        def move(project: Project) -> Project:
            moved = edits.move_class(project, index, index + by)
            return edits.set_ordered(moved, True) if project.classes.is_ranked else moved

        self._change(move, index + by)

    def _rename(self, item: QListWidgetItem) -> None:
        index, name = self.names.row(item), item.text()
        self._labels = ()
        self._refresh()
        self._change(partial(edits.rename_class, index=index, name=name))

    def done(self, result: int) -> None:
        self._session.editing.cancel()
        super().done(result)
