"""Asks for a goal's numbers, and for the cases to choose the threshold on."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from engine.data.slices import Condition, Slice, complement
from engine.present.filter_text import cases_of
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.project.subject import View
from engine.stats.thresholds.floors import FloorOptions, floor_options
from engine.stats.thresholds.search import Aim, ErrorCosts, Goal
from engine.stats.thresholds.targets import Requirements
from engine.system.progress import Progress
from engine.text import Figure, Message, Text, msg
from engine.text.errors import InputError
from engine.text.typed_numbers import parse_count
from engine.text.typed_settings import as_percentage, parse_cost, parse_share
from gui import theme
from gui.dialogs.dialog import CANCEL, Dialog
from gui.dialogs.floor_choice import FloorChoice
from gui.dialogs.safeguards import are_guesses_confirmed, may_replace_threshold
from gui.widgets.controls import Choice, Label, column, set_colour
from gui.widgets.progress import ProgressStrip
from gui.work.session import Session
from gui.worker import Lane

GOAL_TITLES: dict[Aim, Message] = {
    Aim.F1: msg("Highest F1"),
    Aim.FBETA: msg("Highest Fβ (β = {beta})"),
    Aim.MCC: msg("Highest MCC"),
    Aim.YOUDEN: msg("Highest Youden index"),
    Aim.COST: msg("Least cost"),
    Aim.MIN_RECALL: msg("Keep recall above a floor (few misses)"),
    Aim.MIN_PRECISION: msg("Keep precision above a floor (few false alarms)"),
    Aim.MIN_SPECIFICITY: msg("Keep specificity above a floor (to rule in)"),
    Aim.MIN_NPV: msg("Keep NPV above a floor (to rule out)"),
    Aim.MAX_ALERTS: msg("At most so many alerts"),
}
_QUESTIONS = {
    Aim.MIN_RECALL: (msg("Recall of at least"), "99%"),
    Aim.MIN_PRECISION: (msg("Precision of at least"), "90%"),
    Aim.MIN_SPECIFICITY: (msg("Specificity of at least"), "90%"),
    Aim.MIN_NPV: (msg("NPV of at least"), "95%"),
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
    Aim.MIN_SPECIFICITY: msg(
        "Of the thresholds that reach the floor, the one with the best recall is taken."
    ),
    Aim.MIN_NPV: msg(
        "Of the thresholds that reach the floor, the one with the best specificity is taken. NPV holds only where the share of positives is as in these cases."
    ),
    Aim.MAX_ALERTS: msg("Within that number, the threshold with the best recall is taken."),
}
_SPLIT = "split"


class GoalDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, kind: Aim) -> None:
        super().__init__(parent, session.words, msg("Reach a goal"))
        words, self._session, self._lane = self.words, session, Lane(self)
        self._view = session.project.view if session.evaluation.curve is not None else None
        self._judged: Slice | None = None  # The rest, where the data has been split.
        beta = Figure(session.project.error_costs.beta, "exact")
        self.kind = Choice(words(msg("Goal")), lambda _: self._show_kind(), 30)
        self.kind.offer(
            ((k, words(title.fill(beta=beta))) for k, title in GOAL_TITLES.items()), kind
        )
        self.cases = Choice(words(msg("Choose on")), self._choose_cases, 30)
        self.fields, self._titles = [QLineEdit(), QLineEdit()], [Label(), Label()]
        self._form = QFormLayout()
        self._form.addRow(self.kind.accessibleName(), self.kind)
        for title, field in zip(self._titles, self.fields, strict=True):
            self._form.addRow(title, field)
        self._form.addRow(self.cases.accessibleName(), self.cases)
        self._form.setRowVisible(self.cases, self._view is not None)
        self.hint, self.problem = Label(muted=True, wrap=True), Label(wrap=True)
        set_colour(self.problem, QPalette.ColorRole.WindowText, theme.warning())
        self.floors = FloorChoice(session.tables)
        self.add_buttons(msg("Find"), CANCEL)
        strip = ProgressStrip(words, session.editing, self._lane)
        parts = self._form, self.hint, self.floors, self.problem, None, strip, self.buttons
        self.setLayout(column(*parts, margin=theme.WIDE, spacing=theme.GAP))
        self.setMinimumSize(*(680, 440) if self._view else (500, 240))
        self._pause = QTimer(self, singleShot=True, interval=250)
        self._pause.timeout.connect(self._preview)
        self.fields[0].textChanged.connect(lambda: self._pause.start())
        self._offer_cases(self._view)
        self._show_kind()

    def accept(self) -> None:
        try:
            goal, error_costs = self._entered()
        except InputError as error:
            self._complain(error.message)
            return
        if goal.floored and self._view and self.floors.shown_for != (goal, self.cases.value):
            self._preview()  # Which of the two is taken must be seen first.
            return
        goal = replace(goal, assured=bool(goal.floored and self._view and self.floors.is_assured))
        there, judged = self.cases.value, self._judged
        is_elsewhere = there != self._view
        if not (
            are_guesses_confirmed(self, self._session, filter(None, [goal.floored]))
            and (is_elsewhere or may_replace_threshold(self, self._session))
        ):
            self.reject()
            return

        def change(project: Project) -> Project:
            project = replace(project, error_costs=error_costs)
            if not is_elsewhere:
                return edits.reach_goal(project, goal)
            project = edits.find_best_on(project, goal, there.dataset, there.slice)
            is_split = judged is not None and there.dataset == edits.view_of(project).dataset
            return edits.set_filter(project, judged) if is_split and judged else project

        def done() -> None:
            if is_elsewhere:
                self._session.look_at(page="compare", compare_view="over_time")
            Dialog.accept(self)

        self._session.request(change, done=done, failed=self._complain)

    def reject(self) -> None:
        self._session.editing.cancel()
        super().reject()

    def _offer_cases(self, chosen: View | None) -> None:
        """Offers those in view, each other data set as it was left, and any part that was split off."""
        view, project = self._view, self._session.project
        if view is None or chosen is None:
            return
        others = (
            View(other.dataset, view.model, other.slice)
            for other in project.other_views
            if view.model in project.dataset_named(other.dataset).cases.model_names
        )
        options: list[tuple[View | str, str]] = [
            (each, self.words(cases_of(msg("“{word}”", word=each.dataset), each.slice)))
            for each in dict.fromkeys((view, *others, chosen))
        ]
        if project.dataset and project.dataset.table:
            options.append(
                (_SPLIT, self.words(msg("A part of these cases, and judge on the rest…")))
            )
        self.cases.offer(options, chosen)

    def _choose_cases(self, chosen: View | str) -> None:
        from gui.dialogs.filter import FilterDialog

        if chosen == _SPLIT:
            self._offer_cases(self._view)
            FilterDialog(self, self._session, self._split).open()
        self._preview()

    def _split(self, condition: Condition) -> None:
        view = self._view
        assert view
        self._judged = (*view.slice, complement(condition))
        self._offer_cases(View(view.dataset, view.model, (*view.slice, condition)))
        self._preview()

    def _show_kind(self) -> None:
        asked, words = self._asked(), self.words
        for place, field in enumerate(self.fields):
            self._form.setRowVisible(field, place < len(asked))
        for (title, value), label, field in zip(asked, self._titles, self.fields, strict=False):
            label.setText(words(title))
            field.setAccessibleName(words(title))
            field.setText(words(value))
        self.hint.setText(words(_HINTS.get(self.kind.value, "")))
        self.fields[0].selectAll()
        self.fields[0].setFocus()
        self._preview()

    def _preview(self) -> None:
        self._pause.stop()
        self._lane.cancel()
        self.problem.clear()
        self.floors.clear()
        project, there = self._session.project.as_measured(), self.cases.value
        try:
            goal, _ = self._entered()
        except InputError:
            return

        def work(_: Progress) -> FloorOptions:
            evaluation = Evaluation(project, project.measured(there))
            if (curve := evaluation.curve_for_floors) is None:
                raise InputError(edits.NEEDS_SCORES)
            return floor_options(curve, evaluation.search(goal), evaluation.is_clustered)

        if goal.floored and self._view:
            self._lane.start(
                work,
                lambda found: self.floors.offer(found, (goal, there)),
                msg("Calculating…"),
                self._complain,
            )

    def _asked(self) -> list[tuple[Message, Text]]:
        error_costs, goal, kind = (
            self._session.project.error_costs,
            self._session.evaluation.goal,
            self.kind.value,
        )
        if kind is Aim.COST:
            return [
                (msg("Cost of a false alarm (FP)"), Figure(error_costs.cost_fp, "exact")),
                (msg("Cost of a miss (FN)"), Figure(error_costs.cost_fn, "exact")),
            ]
        if kind not in _QUESTIONS:
            return []
        title, usual = _QUESTIONS[kind]
        floored = Goal(kind).floored
        targets = self._session.project.settings(Requirements).targets
        for target in targets:
            if floored and (limit := target.limit_on(floored)) is not None:
                return [(title, Figure(limit, "typed"))]
        if goal is None or goal.kind != kind:
            return [(title, usual)]
        return [(title, Figure(goal.limit, "typed") if goal.floored else int(goal.limit))]

    def _entered(self) -> tuple[Goal, ErrorCosts]:
        texts, error_costs = (
            [field.text() for field in self.fields],
            self._session.project.error_costs,
        )
        kind = self.kind.value
        if kind is Aim.COST:
            cost_fp, cost_fn = map(parse_cost, texts)
            return Goal(kind), replace(error_costs, cost_fp=cost_fp, cost_fn=cost_fn)
        if kind not in _QUESTIONS:
            return Goal(kind), error_costs
        is_count = kind is Aim.MAX_ALERTS
        limit = parse_count(texts[0]) if is_count else parse_share(as_percentage(texts[0], above=1))
        return Goal(kind, limit), error_costs

    def _complain(self, problem: Message) -> None:
        self.problem.setText(self.words(problem))
