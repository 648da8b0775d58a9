"""Paints the list of metrics. All its rows change at each keystroke, so little is worked out twice."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from gui import theme
from gui.cards.metric_model import MetricModel, Remark, Row
from gui.widgets.merit import MARK_WIDTH, draw_merit, merit_colour
from gui.widgets.tables import Index

_INSET, _LINK_HEIGHT = 8, 18
_FORMULA = 1  # Its place among the remarks.
_WRAPPED = Qt.TextFlag.TextWordWrap.value


class Ends(NamedTuple):
    """Holds the right edge of each column. They stand still in typing."""

    fraction: int
    value: int
    row: int


class MetricPainter(QStyledItemDelegate):
    def __init__(self, model: MetricModel, view: QTableView) -> None:
        super().__init__(view)
        self._model, colours = model, theme.current()
        self._ink, self._muted = QPen(QColor(colours.ink)), QPen(QColor(colours.muted))
        self.line_height, self.link_width = 24, 0

    def remark_heights(self, width: int) -> list[int]:
        heights = [_height(remark, width - 2 * _INSET) for remark in self._model.remarks]
        if heights and not self._fits_link(width):
            heights[_FORMULA] += _LINK_HEIGHT
        return heights

    def link_place(self, width: int) -> QPoint:
        """Returns where the link to the advice stands in the open row: after the formula, or under it."""
        foot = self.line_height + sum(self.remark_heights(width)[: _FORMULA + 1])
        after = _width(self._model.remarks[_FORMULA].text, theme.SMALL) + theme.GAP
        return QPoint(_INSET - 2 + after * self._fits_link(width), foot - _LINK_HEIGHT)

    def name_end(self, row: Row) -> int:
        return _INSET + _width(row.name, theme.BODY)

    def _fits_link(self, width: int) -> bool:
        formula = _width(self._model.remarks[_FORMULA].text, theme.SMALL)
        return formula + theme.GAP + self.link_width <= width - 2 * _INSET

    def is_cut(self, row: Row, width: int) -> bool:
        return _fitted(row.name, self._name_room(row, self._ends(width)))[1] != row.name

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        place, box = index.row(), option.rect
        row, is_open, width = self._model.row(place), place == self._model.opened, box.width()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_open or (self._model.remarks and option.state & QStyle.StateFlag.State_Selected):
            main = theme.current().main
            painter.setPen(
                QColor(main)
                if option.state & QStyle.StateFlag.State_HasFocus
                else Qt.PenStyle.NoPen
            )
            painter.setBrush(theme.tint(main, 0.08))
            painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        top = box.top() + self.line_height
        self._paint_line(painter, row, self._ends(width), top - self.line_height // 2 + 5)
        if is_open:
            for remark, height in zip(self._model.remarks, self.remark_heights(width), strict=True):
                painter.setFont(theme.font(theme.SMALL, remark.is_strong))
                painter.setPen(self._muted if remark.is_muted else self._ink)
                painter.drawText(
                    QRect(_INSET, top, width - 2 * _INSET, height), _WRAPPED, remark.text
                )
                top += height

    def _ends(self, width: int) -> Ends:
        model, end = self._model, width - _INSET
        sample = model.figure_sample
        pair = f"[−{sample}, −{sample}]" if model.is_bracketed else f"{sample}–{sample}"
        value = end - max(_width(pair, theme.SMALL) + 14, width // 4)
        return Ends(value - _width(f"≈{sample}", theme.BODY) - 12, value, end)

    def _name_room(self, row: Row, ends: Ends) -> int:
        if row.fraction:
            return ends.fraction - _width(row.fraction, theme.SMALL) - 6 - _INSET
        return ends.value - _width(row.value, theme.BODY) - 8 - _INSET

    def _paint_line(self, painter: QPainter, row: Row, ends: Ends, base: int) -> None:
        room, small = self._name_room(row, ends), theme.SMALL
        font, name = _fitted(row.name, room)
        painter.setPen(self._ink)
        painter.setFont(font)
        painter.drawText(_INSET, base, name)
        painter.setFont(theme.font(strong=True))
        painter.drawText(ends.value - _width(row.value, theme.BODY, True), base, row.value)
        painter.setFont(theme.font(small))
        painter.setPen(self._muted)
        if row.fraction and row.estimate.value is not None:  # “Undefined” takes its room.
            painter.drawText(ends.fraction - _width(row.fraction, small), base, row.fraction)
        if self._model.pinned is None:
            painter.drawText(ends.row - _width(row.interval, small), base, row.interval)
            return
        left = ends.row - _width(row.change, small)
        painter.setPen(merit_colour(row.merit))
        painter.drawText(left, base, row.change)
        if row.merit:
            draw_merit(painter, left - MARK_WIDTH, base - 4.5, row.merit, "+" in row.change)


def _width(text: str, size: int, is_strong: bool = False) -> int:
    # The figures are all of one width, so one measurement serves for any of as many digits.
    return _measured(text.translate(_AS_ZEROS), size, is_strong)


_AS_ZEROS = str.maketrans("123456789", "0" * 9)


@lru_cache(maxsize=512)
def _measured(text: str, size: int, is_strong: bool) -> int:
    return QFontMetrics(theme.font(size, is_strong)).horizontalAdvance(text)


@lru_cache(maxsize=256)
def _fitted(name: str, room: int) -> tuple[QFont, str]:
    font = theme.font(theme.BODY if _width(name, theme.BODY) <= room else theme.SMALL - 1)
    return font, QFontMetrics(font).elidedText(name, Qt.TextElideMode.ElideMiddle, room + 1)


@lru_cache(maxsize=16)
def _height(remark: Remark, width: int) -> int:
    metrics = QFontMetrics(theme.font(theme.SMALL, remark.is_strong))
    return metrics.boundingRect(QRect(0, 0, width, 0), _WRAPPED, remark.text).height()
