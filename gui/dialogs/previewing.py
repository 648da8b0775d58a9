"""A dialog whose settings stand beside a preview that follows them."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget

from engine.text import Text
from gui.dialogs.dialog import CLOSE, Dialog
from gui.widgets.controls import Label, column, row
from gui.widgets.preview import Preview
from gui.widgets.progress import ProgressStrip
from gui.work.session import Session
from gui.worker import Lane

_SETTINGS_WIDTH, _PAUSE_MS = 370, 300


class PreviewDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, title: Text, action: Text) -> None:
        super().__init__(parent, session.words, title)
        self.lane = Lane(self)
        self.lane.refused.connect(session.refused)
        self.preview, self.remark = Preview(self.words), Label(muted=True)
        self.ok = self.add_buttons(action, CLOSE)
        self.pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self.pause.timeout.connect(self.make_preview)

    def lay_out(self, settings: QLayout) -> None:
        side = QWidget()
        side.setLayout(settings)
        side.setFixedWidth(_SETTINGS_WIDTH)
        foot = row(
            self.remark, ProgressStrip(self.words, self.lane), None, self.buttons, spacing=12
        )
        body = row(side, self.preview, spacing=16)
        self.setLayout(column(body, foot, margin=14, spacing=10))
        self.fit_screen(1080, 820)

    def make_preview(self) -> None:
        raise NotImplementedError

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.preview.pages or self.lane.jobs:
            self.pause.start()
        else:  # It is about to be shown.
            self.make_preview()

    def done(self, result: int) -> None:
        self.pause.stop()
        super().done(result)
        # When two dialogs close at once, a window manager may give the keyboard to no window.
        if window := self.parentWidget():
            window.activateWindow()
