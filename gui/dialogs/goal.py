"""Takes a goal, says whether it is met, and offers the thresholds that would meet it."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from engine.data.record import LABEL_COLUMN
from engine.data.slices import Condition, Slice, complement
from engine.present.filter_text import cases_of
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.project.subject import View
from engine.stats.metrics.catalogue import METRICS
from engine.stats.thresholds.search import Aim
from engine.stats.thresholds.targets import Target
from engine.studies.thresholds.options import ThresholdOptions, threshold_options
from engine.studies.thresholds.targets import Outcome, outcome_of, remove_target, set_target
from engine.system.progress import Progress
from engine.text import Message, msg
from engine.text.errors import InputError
from gui import theme
from gui.dialogs.dialog import CANCEL, Dialog
from gui.dialogs.goal_form import GoalForm, StatedGoal
from gui.dialogs.group_thresholds import group_columns
from gui.dialogs.safeguards import are_guesses_confirmed, may_replace_threshold
from gui.dialogs.threshold_choice import ThresholdChoice
from gui.widgets.controls import Choice, captioned, column, row
from gui.widgets.progress import ProgressStrip
from gui.widgets.sentence import Sentence, Tone
from gui.work.session import Session
from gui.worker import Lane

_SPLIT = "split"
_SET = msg("Set the goal")
_TONES: dict[str, Tone] = {"met": "main", "not_shown": "ink", "missed": "mark"}


class GoalDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, replaced: Target | None = None) -> None:
        super().__init__(parent, session.words, msg("Set a goal"))
        words, self._session, self._lane = self.words, session, Lane(self)
        self._view = session.project.view if session.evaluation.rule_curve is not None else None
        self._replaced = replaced
        self._judged: Slice | None = None  # The rest, where the data has been split.
        self._shown: StatedGoal | None = None  # What the status and the thresholds are of.
        self.form, self.thresholds = GoalForm(session, replaced), ThresholdChoice(words)
        self.status = Sentence(theme.TITLE - 1, strong=True, lines=3)
        self.cases = Choice(words(msg("Choose the threshold on")), self._choose_cases, 30)
        self.by = Choice(words(msg("A threshold for each group")), lambda _: self._preview(), 22)
        self._offer_groups()
        self._where = QWidget()
        self._where.setLayout(
            row(captioned(self.cases.accessibleName(), self.cases), self.by, None)
        )
        self._set = self.add_buttons(_SET, CANCEL)
        strip = ProgressStrip(words, session.editing, self._lane)
        parts = self.form, self.status, self.thresholds, None, self._where, strip, self.buttons
        self.setLayout(column(*parts, margin=theme.WIDE, spacing=theme.GAP))
        self.setMinimumSize(680, 400 if self._view else 300)
        self._pause = QTimer(self, singleShot=True, interval=150)
        self._pause.timeout.connect(self._preview)
        self.form.changed.connect(self._await_preview)
        self.thresholds.changed.connect(self._name_button)
        self._offer_cases(self._view)
        self._preview()
        self.form.limit.setFocus()

    def accept(self) -> None:
        if (stated := self._shown) is None:
            self._preview(then_accept=True)
            return
        session, target, goal = self._session, stated.target, self.thresholds.chosen
        there, judged, by = self.cases.value, self._judged, self.by.value
        is_elsewhere = goal is not None and there != self._view
        if not (target or goal):
            return
        if not (
            are_guesses_confirmed(self, session, [METRICS[target.metric]] if target else [])
            and (goal is None or is_elsewhere or may_replace_threshold(self, session))
        ):
            self.reject()
            return

        def change(project: Project) -> Project:
            project = replace(project, error_costs=stated.error_costs)
            project = remove_target(project, self._replaced) if self._replaced else project
            project = set_target(project, target) if target else project
            if goal and by:
                project = edits.find_best_by_group(project, goal, by, (there.dataset, there.slice))
            elif goal and is_elsewhere:
                project = edits.find_best_on(project, goal, there.dataset, there.slice)
            else:
                return edits.reach_goal(project, goal) if goal else project
            is_split = judged is not None and there.dataset == edits.view_of(project).dataset
            return edits.set_filter(project, judged) if is_split and judged else project

        def done() -> None:
            if goal and by:
                session.look_at(page="compare", compare_view="by_group")
            elif is_elsewhere:
                session.look_at(page="compare", compare_view="over_time")
            else:
                session.look_at(page="tradeoff")
                if goal and goal.kind is Aim.COST and session.evaluation.curve is not None:
                    session.look_at(chart="cost")
            Dialog.accept(self)

        session.request(change, done=done, failed=self._complain)

    def reject(self) -> None:
        self._session.editing.cancel()
        super().reject()

    def _offer_groups(self) -> None:
        evaluation, words = self._session.evaluation, self.words
        columns, each = group_columns(self._session), msg("A threshold for each “{column}”")
        options = [(name, words(each.fill(column=name))) for name in columns]
        current = evaluation.by_group.column if evaluation.by_group else None
        if evaluation.has_label_sets and evaluation.is_clustered:
            current = LABEL_COLUMN
        self.by.offer([("", words(msg("A single threshold"))), *options], current or "")
        if not columns:
            self.by.hide()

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

    def _await_preview(self) -> None:
        self._shown = None
        self._lane.cancel()
        self.status.say(self.status.whole, "muted")
        self._pause.start()

    def _preview(self, then_accept: bool = False) -> None:
        self._await_preview()
        self._pause.stop()
        try:
            stated = self.form.stated()
        except InputError as error:
            self._complain(error.message)
            return
        self._where.setVisible(bool(self._view and stated.search))
        project = replace(edits.unmoved(self._session.project), error_costs=stated.error_costs)
        there, by = self.cases.value, self.by.value

        def work(_: Progress) -> tuple[Outcome | None, ThresholdOptions]:
            here = Evaluation(project)
            chosen_on = (
                Evaluation(project.as_measured(), project.measured(there)) if there else here
            )
            return (
                outcome_of(stated.target, here) if stated.target else None,
                threshold_options(chosen_on, stated.search, by)
                if stated.search
                else ThresholdOptions(()),
            )

        def show(found: tuple[Outcome | None, ThresholdOptions]) -> None:
            self._shown, (outcome, options) = stated, found
            if outcome:
                self.status.say(self.words(outcome.sentence), _TONES[outcome.status])
            else:
                self.status.say(
                    self.words(msg("Fourfold will choose the threshold for this goal.")), "ink"
                )
            self.thresholds.offer(options, can_keep=outcome is not None)
            self.make_room()
            # A limit's new threshold is never taken before its price has been seen.
            if then_accept and not (outcome and self.thresholds.chosen):
                self.accept()

        self._lane.start(work, show, msg("Calculating…"), self._complain)

    def _name_button(self) -> None:
        moves = self.thresholds.chosen is not None
        self._set.setText(self.words(msg("Set the goal and the threshold") if moves else _SET))

    def _complain(self, problem: Message) -> None:
        self.status.say(self.words(problem), "alarm")
        self.thresholds.clear()
