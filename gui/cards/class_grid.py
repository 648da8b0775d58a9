"""The k×k grid: a heat map that can be typed in. Only the cells in view are ever read."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractItemModel, QEvent, QModelIndex, QObject, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from engine.present.layout import UNDECIDED, Arrangement
from engine.project import edits
from engine.text import Figure, Listing, Text, msg
from gui import theme
from gui.cards.count_field import CountField, Grid, Place, is_step, place_after
from gui.panel import Panel
from gui.widgets import tables
from gui.widgets.controls import column, tooltip
from gui.widgets.fields import LiveField
from gui.widgets.sentence import Sentence
from gui.widgets.tables import Index, SizedModel, TableView
from gui.work.session import Session

_CENTRE = Qt.AlignmentFlag.AlignCenter.value
_NAME_WIDTHS, _LEAST_HEIGHT, _MANY = (56, 150), 14, 12


class _Look(NamedTuple):
    text: str
    ink: str
    ground: str


class _Model(SizedModel):
    """The last row and column are the totals."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.session, self.is_numbered = session, False
        self.name_room = parent.fontMetrics(), _NAME_WIDTHS[1]
        self.view: Arrangement = session.arrangement
        self.colours = theme.current()

    def is_total(self, index: Index) -> bool:
        rows, columns = self.view.shape
        return index.row() >= rows or index.column() >= columns

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag
        typed = flags.ItemIsEnabled | flags.ItemIsSelectable | flags.ItemIsEditable
        is_called = self.view.called_at(index.row(), index.column()) is not None
        return flags.NoItemFlags if self.is_total(index) and not is_called else typed

    def data(self, index: Index, role: int = tables.DISPLAY) -> Any:
        place = index.row(), index.column()
        if role == tables.DISPLAY:
            return self.look(*place).text
        if role != tables.TIP or self.is_total(index):
            return None
        view, (actual, predicted) = self.view, self.view.cell(*place)
        called = UNDECIDED if view.is_undecided(*place) else view.labels[predicted]
        names: dict[str, Text] = {"actual": view.labels[actual], "predicted": called}
        said = [msg("{actual}→{predicted} ({n} {n:case|cases})", n=view.count(*place), **names)]
        if self.session.evaluation.is_weighted:
            said.append(msg("{n} in all", n=self.session.estimates.count(*place)))
        return tooltip(self.session.words(Listing(tuple(said))))

    def look(self, down: int, across: int) -> _Look:
        view, colours, (rows, columns) = self.view, self.colours, self.view.shape
        if down >= rows or across >= columns:
            return self._total(down, across)
        if not (count := view.count(down, across)):
            return _Look("0", colours.muted, colours.paper)
        shares = self.session.preferences.shares
        share = view.share(down, across, shares) if shares else None
        text = self.session.words(count if share is None else Figure(share, "percent"))
        if view.is_undecided(down, across):
            return _Look(text, colours.ink, colours.tint(colours.muted, 0.25))
        actual, predicted = view.cell(down, across)
        strength = (view.matrix.share(actual, predicted, "actual") or 0) ** 0.5
        ink = colours.main if actual == predicted else colours.mark
        return _Look(text, colours.ink, colours.tint(ink, round(0.08 + 0.35 * strength, 2)))

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = tables.DISPLAY
    ) -> Any:
        if role not in (tables.DISPLAY, tables.TIP):
            return None
        labels = self.view.matrix.labels
        is_total = section >= self.view.shape[orientation == tables.ACROSS]
        has_called = self.view.called is not None and self.view.transposed == (
            orientation == tables.ACROSS
        )
        total = msg("In all") if has_called else msg("Total")
        other = self.session.words(total if is_total else UNDECIDED)
        name = labels[section] if section < len(labels) else other
        if role == tables.TIP:
            return tooltip(name)
        number = str(section + 1) if self.is_numbered and section < len(labels) else ""
        if orientation == tables.ACROSS:
            return "?" if self.is_numbered and not (number or is_total) else number or name
        metrics, room = self.name_room
        return metrics.elidedText(f"{number} {name}".lstrip(), Qt.TextElideMode.ElideMiddle, room)

    def _total(self, down: int, across: int) -> _Look:
        view, colours, (rows, columns) = self.view, self.colours, self.view.shape
        if view.called_at(down, across) is not None and (typed := view.typed_text(down, across)):
            return _Look(typed, colours.ink, colours.paper)
        if down < rows:
            total = view.row_total(down)
        else:
            total = view.column_total(across) if across < columns else view.total
        return _Look(f"{total:,}", colours.muted, colours.tint(colours.muted, 0.1))


class _Editing(QStyledItemDelegate):
    """The editor changes the project as it is typed in, so there is nothing to commit."""

    def __init__(self, grid: "ClassGrid") -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        """A ring marks the chosen cell, as a fill would pass for a value of the heat map."""
        look, box = self._grid.model.look(index.row(), index.column()), option.rect
        painter.fillRect(box, QColor(look.ground))
        painter.setPen(QColor(look.ink))
        painter.drawText(box, _CENTRE, look.text)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QPen(QColor(theme.current().ink), 2))
            painter.drawRect(option.rect.adjusted(1, 1, -1, -1))

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        grid = self._grid
        field = CountField(grid.session, (index.row(), index.column()), grid.table.asked)
        field.setAccessibleName(grid.words(msg("Count")))
        field.setParent(parent)
        field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        field.restyle("padding: 0; border-radius: 0")
        return field

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """The editor takes Enter and Tab itself, as it does in the 2×2."""
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            if event.key() == Qt.Key.Key_Escape and isinstance(editor, LiveField):
                editor.keyPressEvent(event)
                self.closeEditor.emit(editor)
                return True
            return False
        return super().eventFilter(editor, event)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        assert isinstance(editor, LiveField)
        editor.show_value(self._grid.model.view.typed_text(index.row(), index.column()))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, LiveField)
        editor.finish()


class _View(TableView):
    asked: Grid

    def go_to(self, place: Place) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.closeEditor(editor, QStyledItemDelegate.EndEditHint.NoHint)
        self.setCurrentIndex(self.model().index(*place))

    def event(self, event: QEvent) -> bool:
        # Qt takes Tab before `keyPressEvent` sees it.
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            model = self.model()
            assert isinstance(model, _Model)
            if place := place_after(event, self._place, model.view.typed_shape):
                self.go_to(place)
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_erasing = event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
        if event.matches(QKeySequence.StandardKey.Paste):
            self.asked.paste(*self._place, QApplication.clipboard().text())
        elif is_erasing or is_step(event) or event.key() == Qt.Key.Key_F2:
            if self.state() != self.State.EditingState:
                self.edit(self.currentIndex())
                QApplication.sendEvent(self.indexWidget(self.currentIndex()), event)
        else:
            super().keyPressEvent(event)

    @property
    def _place(self) -> Place:
        return max(self.currentIndex().row(), 0), max(self.currentIndex().column(), 0)


class ClassGrid(Panel):
    def __init__(self, session: Session, paste: Callable[[int, int, str], object]) -> None:
        super().__init__(session)
        self.model = _Model(session, self)
        self.axes = Sentence(theme.SMALL, "muted")
        self.table = _View(
            self.words,
            msg("Confusion matrix"),
            lambda: session.for_copying(session.tables.matrix(session.estimates)),
        )
        self.table.asked = Grid(self.table.go_to, paste)
        self.table.setModel(self.model)
        self.table.setItemDelegate(_Editing(self))
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.table.verticalHeader().show()
        self.table.setStyleSheet("QHeaderView::section { padding: 0 }")
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.table.horizontalHeader().setMinimumSectionSize(1)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        for header in (self.table.verticalHeader(), self.table.horizontalHeader()):
            header.sectionDoubleClicked.connect(self._study)
        self.table.selectionModel().currentChanged.connect(self._move)
        self.table.pressed.connect(self._choose)
        self.setLayout(column(self.axes, self.table, spacing=0))
        self._fitted = 0, 0, 0, 0
        self._chosen: Place | None = None
        self._shown: object = None

    def refresh(self) -> None:
        before, view = self.model.view, self.session.arrangement
        self.model.view = view
        self.model.reshape(view.shape[0] + 1, view.shape[1] + 1)
        rows, columns = view.titles
        axes = msg("Rows: {rows}. Columns: {columns}.", rows=rows, columns=columns)
        self.axes.say(self.words(axes))
        self._fit(view)
        is_on_total = self.model.is_total(self.table.currentIndex())
        if (cell := self.session.focus.cell) and not (is_on_total and cell == self._chosen):
            self.table.setCurrentIndex(self.model.index(*view.cell(*cell)))
        self._chosen = cell
        current = self.table.currentIndex()
        if editor := self.table.indexWidget(current):
            self.table.itemDelegate().setEditorData(editor, current)
        self._repaint(before, view)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit(self.model.view)

    def _repaint(self, before: Arrangement, view: Arrangement) -> None:
        """One count changes the shades and the totals of its own row and column alone."""
        table, preferences = self.table, self.session.preferences
        shown = preferences, view.matrix.labels, view.order, view.called, view.undecided
        is_alike, self._shown = shown == self._shown, shown
        changed = np.argwhere(is_alike and view.matrix.counts != before.matrix.counts)
        if len(changed) != 1 or preferences.shares:
            table.redraw()
            return
        (rows, columns), (down, across) = view.shape, view.cell(*changed[0].tolist())
        places = [(down, 0), (down, columns), (0, across), (rows, across), (rows, columns)]
        left, right, top, foot, total = (table.visualRect(self.model.index(*p)) for p in places)
        for box in (left.united(right), top.united(foot), total):
            table.viewport().update(box)

    def _fit(self, view: Arrangement) -> None:
        """The cells share the space. Where the names do not fit over them, they are numbered."""
        table, (rows, size), labels = self.table, view.shape, view.matrix.labels[:50]
        labels += () if view.undecided is None else (self.words(UNDECIDED),)
        font, header = theme.font(theme.SMALL if size <= _MANY else 11), table.horizontalHeader()
        advance = QFontMetrics(font).horizontalAdvance
        most = int(max(view.matrix.row_totals.max(), view.matrix.column_totals.max()))
        most = int(max([most, *filter(None, view.called or ())]))
        texts = f"{most:,}", str(size), "88.8%" if self.session.preferences.shares else ""
        least, longest = max(map(advance, texts)) + 7, max(map(advance, labels))
        everything = max(view.matrix.total + sum(view.undecided or ()), most)
        totals = max(map(advance, (f"{everything:,}", self.words(msg("Total"))))) + 8
        room = self.width() - totals
        spare = room - size * least
        # Once the cells must scroll in any case, the names need not make room for them.
        names = min(spare, _NAME_WIDTHS[1]) if spare >= _NAME_WIDTHS[0] else _NAME_WIDTHS[1]
        names = min(names, max(longest + 22, totals))
        width = max((room - names) // size, least)
        self.model.is_numbered = longest + 2 > width
        self.model.name_room = QFontMetrics(font), names - 3
        height = (self.height() - self.axes.height() - _LEAST_HEIGHT - 8) // (rows + 1)
        if (width, height, size, names) != self._fitted:
            table.setColumnWidth(self._fitted[2], width)  # The totals stood there.
            self._fitted = width, height, size, names
            for part in (table, header, table.verticalHeader()):
                part.setFont(font)
            header.setFixedHeight(_LEAST_HEIGHT + 6)
            header.setDefaultSectionSize(width)
            table.verticalHeader().setDefaultSectionSize(max(height, _LEAST_HEIGHT))
            table.verticalHeader().setFixedWidth(names)
        table.setColumnWidth(size, totals)

    def _move(self, index: QModelIndex, before: QModelIndex) -> None:
        # Qt goes to the first cell when the grid gets the keyboard, and that is no one's choice.
        if before.isValid() or index.row() or index.column():
            self._choose(index)

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid() and not self.model.is_total(index):
            self.session.look_at(cell=self.model.view.cell(index.row(), index.column()))

    def _study(self, index: int) -> None:
        if index < self.model.view.matrix.size:
            self.session.request(lambda project: edits.set_positive(project, index))
