"""A sheet of paper on the window's ground."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui import theme
from gui.widgets.controls import column


class Card(QWidget):
    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.setLayout(column(content, margin=1))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, radius = theme.current(), theme.RADIUS
        with QPainter(self) as painter:
            if self.rect().adjusted(radius, radius, -radius, -radius).contains(event.rect()):
                painter.fillRect(event.rect(), QColor(colours.paper))
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.faint))
            painter.setBrush(QColor(colours.paper))
            painter.drawRoundedRect(
                QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius
            )
