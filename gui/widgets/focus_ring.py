"""A ring on the control that the keyboard is on. Fusion's own mark is too faint to follow."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QComboBox, QSlider, QTabBar, QWidget

from gui import theme


class FocusRing(QWidget):
    def __init__(self, control: QWidget) -> None:
        super().__init__(control)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setGeometry(control.rect())
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.current().main), 2))
            painter.drawRoundedRect(
                QRectF(self.rect()).adjusted(1, 1, -1, -1), theme.RADIUS, theme.RADIUS
            )


def follow_focus(old: QWidget | None, new: QWidget | None) -> None:
    for ring in old.findChildren(FocusRing) if old else ():
        ring.deleteLater()
    is_faint = isinstance(new, QAbstractButton | QComboBox | QSlider | QTabBar)
    if new and is_faint and new.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
        FocusRing(new)
