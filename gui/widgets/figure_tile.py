"""One figure, with its name above and a remark below."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui import theme
from gui.widgets.controls import column
from gui.widgets.sentence import Sentence, Tone


class FigureTile(QWidget):
    def __init__(self, name: str, tone: Tone = "muted") -> None:
        super().__init__()
        self._tone = tone
        self.name, self.remark = Sentence(theme.SMALL, tone), Sentence(theme.SMALL, "muted")
        self.value = Sentence(theme.FIGURE, strong=True, lines=0.9)
        self.name.say(name)
        layout = column(None, self.name, self.value, self.remark, None, spacing=0)
        layout.setContentsMargins(theme.GAP + 2, theme.TIGHT, theme.TIGHT, theme.TIGHT)
        self.setLayout(layout)

    def say(self, value: str, remark: str = "") -> None:
        self.value.say(value)
        self.remark.say(remark)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.tint(getattr(theme.current(), self._tone), 0.08))
            painter.drawRoundedRect(self.rect(), theme.RADIUS, theme.RADIUS)
