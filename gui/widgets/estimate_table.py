"""A table with each interval under its value. Rows are asked for only when they are seen."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from engine.present.blocks import Cell, Column, Table, full_text
from engine.text import Text, Wording
from gui import theme
from gui.widgets.controls import tooltip
from gui.widgets.tables import (
    ACROSS,
    ALIGNMENT,
    DISPLAY,
    LEFT,
    RIGHT,
    TIP,
    Index,
    SizedModel,
    TableView,
)

_ROW, _DETAIL, _INSET = 38, 11, 3
_KEPT_ROWS = 200


class _Rows(SizedModel):
    columns: tuple[Column, ...] = ()
    cells: Callable[[int], tuple[Cell, ...]]

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, TIP):
            return None
        text = full_text(self.cells(index.row())[index.column()])
        return text if role == DISPLAY else tooltip(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation != ACROSS or section >= len(self.columns):
            return None
        if role == ALIGNMENT:
            return LEFT if self.columns[section].kind == "text" else RIGHT
        return self.columns[section].title if role == DISPLAY else None


class _TwoLines(QStyledItemDelegate):
    def __init__(self, table: "EstimateTable", rows: _Rows) -> None:
        super().__init__(table)
        self._table, self._rows = table, rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, cell = theme.current(), self._rows.cells(index.row())[index.column()]
        box: QRect = option.rect
        if index.row() == self._table.marked:
            painter.fillRect(box, theme.tint(colours.main, 0.12))
        elif option.state & QStyle.StateFlag.State_Selected and self._table.hasFocus():
            painter.fillRect(box, theme.tint(colours.muted, 0.12))
        if self._table.indexWidget(index):
            return
        box = box.adjusted(_INSET, 1, -_INSET, -2)
        ink = self._table.name_colours.get(index.row()) if index.column() == 0 else None
        lines = [(cell.text, theme.font(strong=bool(ink)), ink or colours.ink, box)]
        if cell.detail:
            upper, lower = box.adjusted(0, 0, 0, -15), box.adjusted(0, box.height() - 15, 0, 0)
            lines = [
                (*lines[0][:3], upper),
                (cell.detail, theme.font(_DETAIL), colours.muted, lower),
            ]
        flags = self._rows.headerData(index.column(), ACROSS, ALIGNMENT)
        for text, font, colour, place in lines:
            painter.setFont(font)
            painter.setPen(QColor(colour))
            shown = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideMiddle, place.width())
            painter.drawText(place, flags, shown)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        if self._table.indexWidget(index):
            return QSize(0, _ROW)
        cell = self._rows.cells(index.row())[index.column()]
        fonts = theme.font(strong=index.column() == 0), theme.font(_DETAIL)
        widths = (
            QFontMetrics(font).horizontalAdvance(text)
            for font, text in zip(fonts, (cell.text, cell.detail), strict=True)
        )
        return QSize(max(widths) + 2 * _INSET + 1, _ROW)


class EstimateTable(TableView):
    """`marked` is the row in view. The first column gives way where the rest would not fit."""

    def __init__(self, words: Wording, name: Text, copied: Callable[[], Table]) -> None:
        super().__init__(words, name, copied)
        self.marked: int | None = None
        self.name_colours: dict[int, str] = {}
        self._rows = _Rows(self)
        self.setModel(self._rows)
        self.setItemDelegate(_TwoLines(self, self._rows))
        self.verticalHeader().setDefaultSectionSize(_ROW)
        self.horizontalHeader().setSectionsClickable(False)

    def show_rows(
        self, columns: tuple[Column, ...], count: int, cells: Callable[[int], tuple[Cell, ...]]
    ) -> bool:
        """Returns whether the shape has changed, which drops any widgets in the cells."""
        self._rows.columns, self._rows.cells = columns, lru_cache(_KEPT_ROWS)(cells)
        self.redraw()
        return self._rows.reshape(count, len(columns))

    def mark(self, row: int | None) -> None:
        if row != self.marked:
            self.marked = row
            if row is not None:
                self.setCurrentIndex(self._rows.index(row, 0))
            self.redraw()

    def _share_width(self) -> None:
        super()._share_width()
        if self._needed and (excess := sum(self._needed) - self.viewport().width()) > 0:
            self.setColumnWidth(0, max(self._needed[0] - excess, 50))
