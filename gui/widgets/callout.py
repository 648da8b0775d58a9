"""A complaint about what was typed, standing at its field."""

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui import theme
from gui.widgets.controls import Label, column

_SHOWN_MS, _WIDEST, _BEAK = 8000, 340, 6


class Callout(QWidget):
    """A window has one, which moves from field to field."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.message, self._beak_at, self._is_above = Label(wrap=True), 0, False
        self.setLayout(column(self.message, margin=theme.GAP + _BEAK))
        self._timer = QTimer(self, singleShot=True, interval=_SHOWN_MS)
        self._timer.timeout.connect(self.hide)

    def point_at(self, field: QWidget, text: str) -> None:
        room = field.window().size()
        widest = min(_WIDEST, room.width() - 3 * theme.WIDE)
        self.message.setText(text)
        self.message.setFixedWidth(min(self.fontMetrics().horizontalAdvance(text) + 4, widest))
        self.adjustSize()
        foot = field.mapTo(field.window(), QPoint(field.width() // 2, field.height()))
        self._is_above = foot.y() + self.height() > room.height()
        left = max(min(foot.x() - self.width() // 2, room.width() - self.width()), 0)
        self.move(left, foot.y() - (field.height() + self.height()) * self._is_above)
        self._beak_at = foot.x() - left
        self.show()
        self.raise_()
        self.update()
        self._timer.start()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        alarm, box = theme.current().alarm, self.rect().adjusted(_BEAK, _BEAK, -_BEAK, -_BEAK)
        base, tip = (box.bottom() + 1, self.height()) if self._is_above else (box.top(), 0)
        x = self._beak_at
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(alarm))
            painter.setBrush(theme.tint(alarm, 0.08))
            painter.drawRoundedRect(box, theme.RADIUS, theme.RADIUS)
            painter.setBrush(QColor(alarm))
            painter.drawPolygon([QPoint(x - _BEAK, base), QPoint(x, tip), QPoint(x + _BEAK, base)])


def complain(field: QWidget, text: str) -> None:
    """An empty text takes the complaint away."""
    window = field.window()
    callout = window.findChild(Callout, options=Qt.FindChildOption.FindDirectChildrenOnly)
    if text:
        (callout or Callout(window)).point_at(field, text)
    elif callout:
        callout.hide()
