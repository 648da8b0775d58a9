"""Plain text in a box of fixed height, so that a change of words never moves what is around it."""

from typing import Literal, TypeAlias

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gui import theme
from gui.widgets.controls import tooltip

Tone: TypeAlias = Literal["ink", "muted", "main", "mark", "alarm"]

_Align = Qt.AlignmentFlag
_SMALLEST = 11


class Sentence(QWidget):
    """Text that is too long gets smaller type, and at the last a tip that has all of it."""

    def __init__(
        self,
        size: int = theme.BODY,
        tone: Tone = "ink",
        strong: bool = False,
        lines: float = 1,
        align: Qt.AlignmentFlag = _Align.AlignLeft,
    ) -> None:
        super().__init__()
        self.whole, self.tone, self._size, self._strong = "", tone, size, strong
        self._flags = (align | _Align.AlignVCenter).value | Qt.TextFlag.TextWordWrap.value
        self.set_lines(lines)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def set_lines(self, lines: float) -> None:
        self.setFixedHeight(round(lines * 1.36 * self._size))

    def say(self, text: str, tone: Tone | None = None) -> None:
        if (text, tone or self.tone) != (self.whole, self.tone):
            self.whole, self.tone = text, tone or self.tone
            self.setAccessibleName(text)
            self.update()

    @property
    def is_clipped(self) -> bool:
        return self._fitting() is None

    def sizeHint(self) -> QSize:
        return QSize(20, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        font, text = self._fitting(), self.whole
        self.setToolTip("" if font else tooltip(text))
        with QPainter(self) as painter:
            painter.setFont(font or theme.font(_SMALLEST, self._strong))
            if font is None:
                metrics = painter.fontMetrics()
                room = self.width() * (max(self.height() // metrics.height(), 1) - 0.15)
                text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(room))
            painter.setPen(QColor(getattr(theme.current(), self.tone)))
            painter.drawText(self.rect(), self._flags, text)

    def _fitting(self) -> QFont | None:
        for size in range(self._size, _SMALLEST - 1, -1):
            font = theme.font(size, self._strong)
            box = QRect(0, 0, self.width(), 0)
            needed = QFontMetrics(font).boundingRect(box, self._flags, self.whole)
            if needed.height() <= self.height() + 2 and needed.width() <= self.width():
                return font
        return None
