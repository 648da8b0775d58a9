"""Messages and progress. They float near the foot of the window, and so move nothing."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QWidget

from gui import theme
from gui.widgets.controls import Label, column, row
from gui.widgets.pills import Pill
from gui.widgets.progress import ProgressStrip

_MESSAGE_MS, _WIDEST = 8000, 640
_MOST_LINKS = 2


class Toast(QWidget):
    def __init__(self, parent: QWidget, progress: ProgressStrip) -> None:
        super().__init__(parent)
        self._over, self._progress, self.message = parent, progress, Label(wrap=True)
        self._acts: Sequence[Callable[[], object]] = ()
        self.links = [Pill("", partial(self._act, place), "link") for place in range(_MOST_LINKS)]
        self.setLayout(column(row(self.message, *self.links), progress, margin=theme.GAP + 2))
        self._timer = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._timer.timeout.connect(self.say)
        for watched in (parent, progress):
            watched.installEventFilter(self)
        self.say()

    def say(self, text: str = "", links: Mapping[str, Callable[[], object]] | None = None) -> None:
        self._acts = list((links or {}).values())
        for place, link in enumerate(self.links):
            link.setVisible(place < len(self._acts))
        for link, title in zip(self.links, links or (), strict=False):
            link.change(title)
        self.message.setText(text)
        self.message.setVisible(bool(text))
        self.message.setFixedWidth(min(self.fontMetrics().horizontalAdvance(text) + 4, _WIDEST))
        if text:
            self._timer.start(_MESSAGE_MS * (2 if links else 1))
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

    def _act(self, place: int) -> None:
        act = self._acts[place]
        self.say()
        act()

    def _place(self) -> None:
        self.setVisible(bool(self.message.text()) or not self._progress.isHidden())
        if self.isHidden():
            return
        self.adjustSize()
        room, controls = self._over.size() - self.size(), self._controls()
        left = min(max(round(0.67 * self._over.width()) - self.width() // 2, 0), room.width())
        places = (
            QRect(QPoint(left, top), self.size())
            for top in range(room.height() - theme.WIDE, 0, -theme.GAP)
        )
        free = (place for place in places if not any(map(place.intersects, controls)))
        self.move(next(free, QRect(left, room.height() - theme.WIDE, 0, 0)).topLeft())
        self.raise_()

    def _controls(self) -> list[QRect]:
        """Returns the places that a message must keep off."""
        over = self._over
        return [
            QRect(each.mapTo(over, QPoint()), each.size())
            for kind in (QAbstractButton, QAbstractSlider, QLineEdit, QComboBox)
            for each in over.findChildren(kind)
            if each.isVisible() and each.window() is over.window() and not self.isAncestorOf(each)
        ]
