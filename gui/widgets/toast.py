"""Messages and progress. They float over the foot of the window, and so move nothing."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui import theme
from gui.widgets.controls import Label, column
from gui.widgets.progress import ProgressStrip

_MESSAGE_MS, _WIDEST = 8000, 640


class Toast(QWidget):
    def __init__(self, parent: QWidget, progress: ProgressStrip) -> None:
        super().__init__(parent)
        self._over, self._progress, self.message = parent, progress, Label(wrap=True)
        self.setLayout(column(self.message, progress, margin=theme.GAP + 2))
        self._timer = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._timer.timeout.connect(self.say)
        for watched in (parent, progress):
            watched.installEventFilter(self)
        self.say()

    def say(self, text: str = "") -> None:
        self.message.setText(text)
        self.message.setVisible(bool(text))
        self.message.setFixedWidth(min(self.fontMetrics().horizontalAdvance(text) + 4, _WIDEST))
        if text:
            self._timer.start()
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self._place()
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.say()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.current()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.main))
            painter.setBrush(theme.tint(colours.main, 0.08))
            box = self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5)
            painter.drawRoundedRect(box, theme.RADIUS, theme.RADIUS, Qt.SizeMode.AbsoluteSize)

    def _place(self) -> None:
        self.setVisible(bool(self.message.text()) or not self._progress.isHidden())
        self.adjustSize()
        room = self._over.size() - self.size()
        self.move(room.width() // 2, room.height() - theme.WIDE)
        self.raise_()
