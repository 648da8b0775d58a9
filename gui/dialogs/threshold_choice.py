"""What to do with the threshold for a goal: keep it, or take one that meets it at a price."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from engine.stats.thresholds.search import Goal
from engine.studies.thresholds.options import ThresholdOptions
from engine.text import Wording, msg
from gui.widgets.controls import Label, column, literal

_MOST_OFFERED, _INDENT = 2, 22


class ThresholdChoice(QWidget):
    changed = Signal()

    def __init__(self, words: Wording) -> None:
        super().__init__()
        self._words, self._goals = words, list[Goal]()
        self.keep = QRadioButton(words(msg("Keep the threshold as it is, and only check the goal")))
        self.options = [QRadioButton() for _ in range(_MOST_OFFERED)]
        self.details = [Label(muted=True, wrap=True) for _ in self.options]
        self.lack = Label(wrap=True)
        self._group = QButtonGroup(self)
        for button in (self.keep, *self.options):
            self._group.addButton(button)
        for label in self.details:
            label.setIndent(_INDENT)
        pairs = (part for pair in zip(self.options, self.details, strict=True) for part in pair)
        self.setLayout(column(self.keep, *pairs, self.lack, spacing=6))
        self._wants_margin: bool | None = None  # None until the user takes a new threshold.
        self._group.buttonClicked.connect(self._remember)
        self.clear()

    @property
    def chosen(self) -> Goal | None:
        offered = zip(self._goals, self.options, strict=False)
        return next((goal for goal, button in offered if button.isChecked()), None)

    def clear(self) -> None:
        self._goals = []
        self.hide()
        self.changed.emit()

    def offer(self, found: ThresholdOptions, can_keep: bool) -> None:
        """No threshold is replaced, and no margin is given up, unless the user has asked for that."""
        words, self._goals = self._words, [option.goal for option in found.offered]
        for place, parts in enumerate(zip(self.options, self.details, strict=True)):
            for part in parts:
                part.setVisible(place < len(found.offered))
        wanted = self.keep if can_keep or not found.offered else self.options[0]
        for option, button, label in zip(found.offered, self.options, self.details, strict=False):
            button.setText(literal(words(option.title)))
            label.setText(words.sentences(option.details))
            if option.goal.assured == self._wants_margin:
                wanted = button
        wanted.setChecked(True)
        self.keep.setVisible(can_keep and bool(found.offered))
        self.lack.setText(words(found.problem or ""))
        self.show()
        self.updateGeometry()  # The dialog asks for the new height at once.
        self.changed.emit()

    def _remember(self) -> None:
        goal = self.chosen
        self._wants_margin = goal.assured if goal else None
        self.changed.emit()
