"""One cell of the 2×2 grid: its name, what it means, and its count."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from gui import theme
from gui.cards.count_field import CountField
from gui.widgets.controls import tooltip
from gui.widgets.sentence import Sentence

_Align = Qt.AlignmentFlag
_INSET, _CODE, _DIGIT = 10, 22, 0.53  # A digit's width is that share of its height.
_SMALLEST_BESIDE_WORDS = 17


class CellText(NamedTuple):
    code: str = ""
    name: str = ""
    aside: str = ""  # What the cell means, its share, or the user's own count.
    is_estimated: bool = False
    short_aside: str = ""  # It stands in where there is no room for the whole.


class CellTile(QWidget):
    def __init__(self, field: CountField, ink: str) -> None:
        super().__init__()
        self.field, self.text, self.code, self._ink = field, CellText(), "", ink
        self._name, self.aside = Sentence(theme.SMALL), ""
        self._name.setParent(self)
        field.setParent(self)
        field.setFrame(False)
        field.setAlignment(_Align.AlignRight)
        field.setPlaceholderText("0")
        field.textChanged.connect(self._fit)
        field.installEventFilter(self)
        self.setCursor(Qt.CursorShape.IBeamCursor)

    def show_cell(self, text: CellText, count: str) -> None:
        self.field.show_value(count)
        if text != self.text:
            self.text = text
            self._name.say(text.name)
            self.setToolTip(tooltip(text.name))
            self._fit()
            self.update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.update()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, text, box = theme.current(), self.text, QRectF(self.rect())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(theme.tint(self._ink, 0.02 if text.is_estimated else 0.1))
            if self.field.hasFocus():
                style = Qt.PenStyle.DashLine if text.is_estimated else Qt.PenStyle.SolidLine
                painter.setPen(QPen(QColor(colours.main), 2, style))
            elif text.is_estimated:
                painter.setPen(QPen(QColor(self._ink), 1, Qt.PenStyle.DashLine))
            else:
                painter.setPen(Qt.PenStyle.NoPen)
            painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), theme.RADIUS, theme.RADIUS)
            box.adjust(_INSET, 6, 0, -8)
            painter.setPen(QColor(self._ink))
            painter.setFont(theme.font(theme.SMALL, strong=True))
            painter.drawText(box, _Align.AlignTop, text.code)
            if self.aside:
                painter.setPen(QColor(colours.muted))
                painter.setFont(theme.font(theme.SMALL))
                painter.drawText(box, _Align.AlignBottom, self.aside)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.field.setFocus(Qt.FocusReason.MouseFocusReason)

    def _fit(self) -> None:
        """The count is as large as the tile allows. A long one takes the room of the words too."""
        field, room = self.field, self.width() - 2 * _INSET
        digits = _DIGIT * max(len(field.text()), 1) + 0.2
        width = QFontMetrics(theme.font(theme.SMALL)).horizontalAdvance
        sizes = (self.text.aside, _SMALLEST_BESIDE_WORDS), (self.text.short_aside, theme.SMALL)
        aside = next((text for text, size in sizes if room - width(text) - 2 >= size * digits), "")
        if aside != self.aside:
            self.aside = aside
            self.update()
        room -= width(aside) + 2 * bool(aside)
        tallest = min(max(theme.FIGURE, self.height() // 3), self.height() - 28)
        font = theme.font(max(min(tallest, int(room / digits)), 9), not self.text.is_estimated)
        if field.font() != font:
            field.setFont(font)
        start = _INSET + _CODE * bool(self.text.code)
        self._name.setGeometry(start, 6, self.width() - start - 4, self._name.height())
        # Beside a third column there is room for the code alone.
        self._name.setVisible(not (self.text.code and self._name.is_clipped))
        height = int(1.3 * tallest)
        field.setGeometry(self.width() - _INSET - room, self.height() - height - 3, room, height)
