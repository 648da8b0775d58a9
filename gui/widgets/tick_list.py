"""A list whose lines are ticked up to a number, dragged into order, and perhaps reworded."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from engine.project.composition import Selection

_ID, _TEXT = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class Tick(NamedTuple):
    id: str
    text: str
    is_ticked: bool
    remark: str = ""


class _WithRemark(QStyledItemDelegate):
    """The remark is shown after the line's text, and is no part of what is reworded."""

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        if remark := index.data(Qt.ItemDataRole.ToolTipRole):
            option.text = f"{option.text}\u2028[{remark}]"


class TickList(QListWidget):
    """One tick too many takes the place of the last. Alt with an arrow moves a line."""

    def __init__(
        self,
        name: str,
        most: int,
        ticked: Callable[[Selection], object],
        reworded: Callable[[str, str], object] | None = None,
    ) -> None:
        super().__init__()
        self._most, self._ticked, self._reworded = most, ticked, reworded
        self.setAccessibleName(name)
        self.setWordWrap(True)
        self.setItemDelegate(_WithRemark(self))
        self.setSpacing(2)
        self.setMinimumHeight(3 * self.fontMetrics().height())
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.itemChanged.connect(self._item_changed)
        self.model().rowsMoved.connect(lambda *_: self._tell())

    @property
    def lines(self) -> list[QListWidgetItem]:
        return [self.item(row) for row in range(self.count())]

    def show_ticks(self, ticks: Iterable[Tick]) -> None:
        row = self.currentRow()
        self.clear()
        for tick in ticks:
            self.addItem(self._line(tick))
        self.setCurrentRow(min(row, self.count() - 1))

    def write_new(self, id: str) -> None:
        self.insertItem(0, line := self._line(Tick(id, "", False)))
        self.setCurrentItem(line)
        self.editItem(line)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        for line in self.lines:
            name, text, before = line.data(_ID), line.text(), line.data(_TEXT)
            if self._reworded and (text != before or not text):
                if text.strip() and not before:
                    line.setCheckState(_ON)
                self._reworded(name, text)
                return

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step, row = _STEPS.get(Qt.Key(event.key())), self.currentRow()
        if not (step and event.modifiers() & Qt.KeyboardModifier.AltModifier):
            super().keyPressEvent(event)
        elif row >= 0 and 0 <= row + step < self.count():
            self.insertItem(row + step, self.takeItem(row))
            self.setCurrentRow(row + step)
            self._tell()

    def _line(self, tick: Tick) -> QListWidgetItem:
        line = QListWidgetItem(tick.text)
        line.setData(_ID, tick.id)
        line.setData(_TEXT, tick.text)
        line.setToolTip(tick.remark)
        line.setCheckState(_ON if tick.is_ticked else _OFF)
        if self._reworded:
            line.setFlags(line.flags() | Qt.ItemFlag.ItemIsEditable)
        return line

    def _item_changed(self, changed: QListWidgetItem) -> None:
        others = [line for line in self.lines if line.checkState() == _ON and line is not changed]
        if changed.checkState() == _ON and len(others) >= self._most:
            others[-1].setCheckState(_OFF)
        self._tell()

    def _tell(self) -> None:
        ids = (
            [line.data(_ID) for line in self.lines if line.checkState() == state]
            for state in (_ON, _OFF)
        )
        self._ticked(Selection(*map(tuple, ids)))
