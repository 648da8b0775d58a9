"""Cases as dots: filled where they are called positive, orange where that call is wrong."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.data.matrix import CELLS, Counts
from engine.data.zones import Zones
from engine.present.dots import captions
from engine.present.layout import UNDECIDED_CELL
from engine.text import Message, Wording
from gui import theme

_CAPTION, _WIDEST_PITCH, _UNLIT = 40, 44, 0.5
_NAMES = (*CELLS, UNDECIDED_CELL, UNDECIDED_CELL)  # Of the fields of `Zones`.
_WRAPPED = Qt.AlignmentFlag.AlignBottom.value | Qt.TextFlag.TextWordWrap.value


@dataclass(frozen=True)
class DotCounts:
    dots: Zones
    captions: tuple[str, str]
    lit: Collection[str]


class Dots(QWidget):
    def __init__(self, words: Wording) -> None:
        super().__init__()
        self._words, self.shown = words, DotCounts(Zones(0, 0, 0, 0, 0, 0), ("", ""), ())
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_cases(
        self, dots: Counts, counts: Counts, labels: tuple[str, str], lit: Collection[str]
    ) -> None:
        """`counts` are what the captions give. With no cell `lit`, all are."""
        self.show_captioned(Zones._make((*dots, 0, 0)), captions(counts, *labels), lit)

    def show_captioned(
        self, dots: Zones, texts: tuple[Message, Message], lit: Collection[str]
    ) -> None:
        first, second = map(self._words, texts)
        if (shown := DotCounts(dots, (first, second), lit or _NAMES)) != self.shown:
            self.shown = shown
            self.setAccessibleName(f"{first}. {second}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        dots, colours, (across, pitch), top = self.shown.dots, theme.current(), self._lattice(), 0
        inks = {"T": colours.main, "F": colours.mark}
        with QPainter(self) as painter:
            painter.setFont(theme.font(theme.SMALL))
            painter.setPen(QColor(colours.ink))
            for caption, cells in zip(self.shown.captions, ((0, 4, 1), (2, 5, 3)), strict=True):
                box = QRect(0, top, self.width(), _CAPTION - 4)
                painter.drawText(box, _WRAPPED, caption)
                top, start = top + _CAPTION, 0
                for cell in cells:
                    name = _NAMES[cell]
                    ink = inks.get(name[0], colours.tint(colours.muted, 0.7))
                    ink = ink if name in self.shown.lit else colours.tint(ink, _UNLIT)
                    dot = _dot(ink, name[-1] != "N", pitch, self.devicePixelRatioF())
                    for run in _runs(start, start + dots[cell], across):
                        place = QRect(run.topLeft() * pitch, run.size() * pitch)
                        painter.drawTiledPixmap(place.translated(0, top), dot)
                    start += dots[cell]
                top += math.ceil(start / across) * pitch

    def _lattice(self) -> tuple[int, int]:
        """Dots to a row, in tens so that they can be counted, and the distance between them."""
        dots, height = self.shown.dots, self.height() - 2 * _CAPTION

        def pitch(across: int) -> int:
            rows = math.ceil(dots.positives / across) + math.ceil(dots.negatives / across)
            return max(min(self.width() // across, height // max(rows, 1), _WIDEST_PITCH), 2)

        across = max((100, 80, 60, 50, 40, 30, 25, 20, 10), key=pitch)
        return across, pitch(across)


def _runs(start: int, end: int, across: int) -> list[QRect]:
    """Returns the blocks, in dots, that those from `start` to before `end` fill."""
    (first, left), (last, right) = divmod(start, across), divmod(end, across)
    if first == last:
        blocks = [QRect(left, first, right - left, 1)]
    else:
        whole_rows = QRect(0, first + 1, across, last - first - 1)
        blocks = [QRect(left, first, across - left, 1), whole_rows, QRect(0, last, right, 1)]
    return [block for block in blocks if not block.isEmpty()]


@lru_cache(maxsize=32)
def _dot(colour: str, is_filled: bool, pitch: int, ratio: float) -> QPixmap:
    side = round(pitch * ratio)
    picture = QPixmap(side, side)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colour), max(side / 15, 0.9)))
        painter.setBrush(QColor(colour) if is_filled else Qt.BrushStyle.NoBrush)
        painter.drawEllipse(QRectF(0.1 * side, 0.15 * side, 0.7 * side, 0.7 * side))
    picture.setDevicePixelRatio(side / pitch)
    return picture
