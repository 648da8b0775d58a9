"""Shows work that has lasted half a second, and lets the user cancel it."""

import time

from PySide6.QtWidgets import QProgressBar, QWidget

from engine.text import Wording, msg
from gui.widgets.controls import Label, button, row
from gui.worker import Lane

_PATIENCE_SECONDS = 0.5


class ProgressStrip(QWidget):
    def __init__(self, words: Wording, *lanes: Lane) -> None:
        super().__init__()
        self._words, self._lanes = words, lanes
        self._title, self._bar = Label(), QProgressBar(textVisible=False)
        self._bar.setMaximumWidth(160)
        self.cancel = button(words(msg("Cancel")), self._cancel)
        self.setLayout(row(self._title, self._bar, self.cancel))
        self.hide()
        for lane in lanes:
            lane.ticked.connect(self._follow)

    def _slow_lane(self) -> Lane | None:
        since = time.monotonic() - _PATIENCE_SECONDS
        return next(
            (
                lane
                for lane in self._lanes
                if any(
                    j.title and j.asked_at < since and not j.progress.cancelled for j in lane.jobs
                )
            ),
            None,
        )

    def _follow(self) -> None:
        lane = self._slow_lane()
        self.setVisible(lane is not None)
        if lane:
            share = lane.jobs[0].progress.share
            self._title.setText(self._words(lane.jobs[-1].title or ""))
            self._bar.setMaximum(0 if share is None else 100)
            self._bar.setValue(int(100 * (share or 0)))

    def _cancel(self) -> None:
        if lane := self._slow_lane():
            lane.cancel()
        self._follow()
