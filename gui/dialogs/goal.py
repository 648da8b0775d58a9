"""Asks for the numbers that a goal needs, and says how near one can get if it cannot be met."""

from dataclasses import replace

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from engine.project import edits
from engine.project.project import Project
from engine.stats.thresholds import Aim, Goal, Stakes
from engine.text import Figure, Message, Text, msg
from engine.text.errors import InputError
from engine.text.typed_numbers import parse_count
from engine.text.typed_settings import as_percentage, parse_cost, parse_share
from gui import theme
from gui.dialogs.dialog import CANCEL, Dialog
from gui.session import Session
from gui.widgets.controls import Label, column, set_colour
from gui.widgets.progress import ProgressStrip

GOAL_TITLES: dict[Aim, Message] = {
    Aim.F1: msg("Highest F1"),
    Aim.FBETA: msg("Highest Fβ"),
    Aim.MCC: msg("Highest MCC"),
    Aim.YOUDEN: msg("Highest Youden index"),
    Aim.COST: msg("Least cost"),
    Aim.MIN_RECALL: msg("Keep recall above a floor (few misses)"),
    Aim.MIN_PRECISION: msg("Keep precision above a floor (few false alarms)"),
    Aim.MAX_ALERTS: msg("At most so many alerts"),
}
_QUESTIONS = {
    Aim.MIN_RECALL: (msg("Recall of at least"), "99%"),
    Aim.MIN_PRECISION: (msg("Precision of at least"), "90%"),
    Aim.MAX_ALERTS: (msg("Most cases called positive"), "100"),
}
_HINTS = {
    Aim.COST: msg("Any unit will do: only the ratio of the two costs moves the threshold."),
    Aim.MIN_RECALL: msg(
        "Of the thresholds that reach the floor, the one with the best precision is taken. To keep misses under 1%, ask for recall of 99%."
    ),
    Aim.MIN_PRECISION: msg(
        "Of the thresholds that reach the floor, the one with the best recall is taken."
    ),
    Aim.MAX_ALERTS: msg("Within that number, the threshold with the best recall is taken."),
}


class GoalDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, kind: Aim) -> None:
        super().__init__(parent, session.words, GOAL_TITLES[kind])
        words, self._session, self._kind = self.words, session, kind
        form = QFormLayout()
        self.fields = []
        for title, value in self._asked():
            self.fields.append(QLineEdit(words(value)))
            form.addRow(words(title), self.fields[-1])
        self.assured = QCheckBox(words(msg("Require it of the interval’s lower limit (safer)")))
        self.problem = Label(wrap=True)
        set_colour(self.problem, QPalette.ColorRole.WindowText, theme.warning())
        self.add_buttons(msg("Find"), CANCEL)
        hint = Label(words(_HINTS[kind]), muted=True, wrap=True)
        strip = ProgressStrip(words, session.editing)
        parts = form, self.assured, hint, self.problem, None, strip, self.buttons
        self.setLayout(column(*parts, margin=12, spacing=8))
        self.assured.setVisible(Goal(kind).floored is not None)
        self.assured.setChecked(bool(session.evaluation.goal and session.evaluation.goal.assured))
        self.setMinimumSize(460, 230)
        self.fields[0].selectAll()
        self.fields[0].setFocus()

    def accept(self) -> None:
        try:
            goal, stakes = self._entered()
        except InputError as error:
            self._complain(error.message)
            return

        def change(project: Project) -> Project:
            return edits.find_best(replace(project, stakes=stakes), goal)

        self._session.request(change, done=self._found, failed=self._complain)

    def reject(self) -> None:
        self._session.editing.cancel()
        super().reject()

    def _asked(self) -> list[tuple[Message, Text]]:
        stakes, goal = self._session.project.stakes, self._session.evaluation.goal
        if self._kind is Aim.COST:
            return [
                (msg("Cost of a false alarm (FP)"), Figure(stakes.cost_fp, "exact")),
                (msg("Cost of a miss (FN)"), Figure(stakes.cost_fn, "exact")),
            ]
        title, usual = _QUESTIONS[self._kind]
        if goal is None or goal.kind != self._kind:
            return [(title, usual)]
        return [(title, f"{goal.limit * 100:.10g}%" if goal.floored else int(goal.limit))]

    def _entered(self) -> tuple[Goal, Stakes]:
        texts, stakes = [field.text() for field in self.fields], self._session.project.stakes
        if self._kind is Aim.COST:
            cost_fp, cost_fn = map(parse_cost, texts)
            return Goal(Aim.COST), replace(stakes, cost_fp=cost_fp, cost_fn=cost_fn)
        if self._kind is Aim.MAX_ALERTS:
            return Goal(self._kind, parse_count(texts[0])), stakes
        floor = parse_share(as_percentage(texts[0], above=1))
        return Goal(self._kind, floor, self.assured.isChecked()), stakes

    def _complain(self, problem: Message) -> None:
        self.problem.setText(self.words(problem))

    def _found(self) -> None:
        self._session.look_at(detail="in_use")
        super().accept()
