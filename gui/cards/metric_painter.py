"""Paints the list of metrics. All its rows change at each keystroke, so little is worked out twice."""

import math
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from engine.stats.metrics.records import Estimate
from gui import theme
from gui.cards.metric_model import MetricModel, Remark, Row
from gui.widgets.tables import Index

_INSET, _BAR, _LEAST_NAME, _FRACTION = 8, 84, 170, 62
_WRAPPED = Qt.TextFlag.TextWordWrap.value


class Ends(NamedTuple):
    """Holds the right edge of each column. They stand still in typing."""

    fraction: int
    value: int
    interval: int
    row: int


class MetricPainter(QStyledItemDelegate):
    def __init__(self, model: MetricModel, view: QTableView) -> None:
        super().__init__(view)
        self._model, colours = model, theme.current()
        self._ink, self._muted = QPen(QColor(colours.ink)), QPen(QColor(colours.muted))
        self._track, self._span, self._dot = (
            QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap)
            for colour, width in (
                (colours.faint, 2),
                (colours.tint(colours.main, 0.5), 4),
                (colours.main, 7),
            )
        )
        self.line_height = 24

    def remark_heights(self, width: int) -> list[int]:
        return [_height(remark, width - 2 * _INSET) for remark in self._model.remarks]

    def is_cut(self, row: Row, width: int) -> bool:
        return _fitted(row.name, self._name_room(row, self._ends(width)))[1] != row.name

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        place, box = index.row(), option.rect
        row, is_open, width = self._model.row(place), place == self._model.opened, box.width()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_open or option.state & QStyle.StateFlag.State_Selected:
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
        interval, value = _width(pair, theme.SMALL) + 12, _width(sample, theme.BODY) + 18
        names = max(_LEAST_NAME, _width(model.longest_name, theme.SMALL - 1) + 4)
        spare = end - interval - value - names - _FRACTION * model.has_fractions
        last = min(spare, _BAR + spare // 4) if spare > 40 else 0
        last = max(last, 52) if model.pinned else last
        return Ends(end - last - interval - value, end - last - interval, end - last, end)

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
        if row.change:
            painter.drawText(ends.row - _width(row.change, small), base, row.change)
        painter.setPen(self._muted)
        painter.drawText(ends.interval - _width(row.interval, small), base, row.interval)
        if row.fraction and row.estimate.value is not None:  # “Undefined” takes its room.
            painter.drawText(ends.fraction - _width(row.fraction, small), base, row.fraction)
        after_name = _width(row.name, theme.BODY) + theme.GAP
        if row.alias and after_name + _width(row.alias, small) <= room:
            painter.drawText(_INSET + after_name, base, row.alias)
        if ends.row > ends.interval and not self._model.pinned:
            self._paint_bar(painter, row.estimate, ends.interval + 14, ends.row - 3, base - 4.5)

    def _paint_bar(
        self, painter: QPainter, estimate: Estimate, left: int, right: int, y: float
    ) -> None:
        least, most = estimate.metric.bounds
        if estimate.value is None or math.isinf(most - least):
            return
        scale = (right - left) / (most - least)
        for pen, low, high in (
            (self._track, least, most),
            (self._span, estimate.low, estimate.high),
            (self._dot, estimate.value, estimate.value + 1e-4),
        ):
            if low is not None and high is not None:
                painter.setPen(pen)
                painter.drawLine(
                    QLineF(left + (low - least) * scale, y, left + (high - least) * scale, y)
                )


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
