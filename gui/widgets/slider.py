"""A slider that can be taken hold of anywhere along its track."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSlider, QStyle

_HANDLE = 18  # As in the style sheet.


class Slider(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        span, along = self.width() - _HANDLE, round(event.position().x()) - _HANDLE // 2
        handle = QStyle.sliderPositionFromValue(0, self.maximum(), self.value(), span)
        if event.button() == Qt.MouseButton.LeftButton and abs(along - handle) > _HANDLE // 2:
            self.setSliderDown(True)
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), along, span))
        super().mousePressEvent(event)
