"""One case at a time, as large as the screen allows. The keys that mark it work here too."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from engine.text import msg
from gui import theme
from gui.dialogs.dialog import CLOSE, Dialog
from gui.pages.cases.detail import SelectedPicture, SelectedText
from gui.pages.cases.marking import MarkButtons, ReviewActions
from gui.widgets.controls import Label, column, row
from gui.widgets.pills import Pill

_LARGEST = 2400


class EnlargedCase(Dialog):
    def __init__(self, parent: QWidget, marker: ReviewActions, commands: Sequence[QAction]) -> None:
        cases = self._cases = marker.cases
        super().__init__(parent, cases.words, msg("The selected case"))
        self.text, self.position = SelectedText(cases, is_enlarged=True), Label(muted=True)
        self.marks = MarkButtons(marker)
        self.addActions([*marker.actions, *commands])
        steps = []
        for name, key, by in ((msg("Previous"), "Left", -1), (msg("Next"), "Right", 1)):
            action = QAction(self.words(name), self)
            action.setShortcut(QKeySequence(key))
            action.triggered.connect(partial(self._step, by))
            self.addAction(action)
            steps.append(Pill.of_action(action, f"caret-{key.lower()}"))
        body = row(self.text, spacing=theme.WIDE)
        if cases.pictures:
            self.picture = SelectedPicture(cases, _LARGEST)
            body.insertWidget(0, self.picture, 1)
            self.text.setFixedWidth(280)
        self.add_buttons(CLOSE)
        foot = row(steps[0], self.position, steps[1], None, self.marks, None, self.buttons)
        self.setLayout(column(body, foot, margin=theme.WIDE, spacing=theme.GAP))
        self.fit_screen(*((1400, 900) if cases.pictures else (860, 600)))
        self.setFocus(Qt.FocusReason.OtherFocusReason)
        cases.shown.connect(self._follow)
        self._follow()

    def _step(self, by: int, _: bool = False) -> None:
        self._cases.step(by)

    def _follow(self) -> None:
        cases = self._cases
        place = 0 if cases.selected is None else cases.selected + 1
        self.position.setText(f"{place:,} / {cases.shape[0]:,}")
