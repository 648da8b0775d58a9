"""The threshold as a field and a slider, and the search for the best one."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QSlider

from engine.data.curve import Curve
from engine.present.charts.by_score import score_span, tidy_score
from engine.present.sentences import threshold_rule
from engine.project import edits
from engine.stats.thresholds import Aim, Goal
from engine.text import Figure, msg
from engine.text.typed_numbers import parse_threshold
from gui.dialogs.goal import GOAL_TITLES, GoalDialog
from gui.panels.panel import Panel
from gui.session import Session
from gui.widgets.controls import Label, add_item, menu_button, row

_POSITIONS = 1000
_PLAIN_GOALS: tuple[Aim, ...] = (Aim.F1, Aim.FBETA, Aim.MCC, Aim.YOUDEN)


class ThresholdBar(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        words = self.words
        self.rule = Label()
        self.value = self.field(
            msg("Threshold"),
            lambda text, how: self._set(parse_threshold(text), how),
            self._step,
            12,
        )
        self.rule.setBuddy(self.value)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_POSITIONS)
        self.slider.setAccessibleName(words(msg("Threshold")))
        self.slider.setSingleStep(_POSITIONS // 100)
        self.slider.setPageStep(_POSITIONS // 10)
        self._gesture = object()
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderPressed.connect(self._new_gesture)
        self.slider.sliderReleased.connect(self._new_gesture)
        self.best = menu_button(words(msg("Find best")), self._fill_goals)
        self.setLayout(row(self.rule, self.value, self.slider, self.best, margin=4))

    @property
    def _curve(self) -> Curve:
        assert self.session.evaluation.curve is not None
        return self.session.evaluation.curve

    def refresh(self) -> None:
        evaluation, words = self.session.evaluation, self.words
        if evaluation.curve is None:
            return
        shown = evaluation.threshold_shown
        self.rule.setText(words(threshold_rule(evaluation.curve, "")).strip())
        self.value.show_value("" if shown is None else words(Figure(shown, "exact")))
        is_what_if = evaluation.is_what_if
        self.value.setPlaceholderText(
            words(msg("What-if") if is_what_if else msg("As in the file"))
        )
        if shown is not None and not self.slider.isSliderDown():
            low, high = score_span(evaluation.curve)
            along = (min(max(shown, low), high) - low) / (high - low)
            self.slider.blockSignals(True)
            self.slider.setValue(round(along * _POSITIONS))
            self.slider.blockSignals(False)

    def find_best(self, kind: Aim) -> None:
        session = self.session
        if kind in _PLAIN_GOALS:
            change = partial(edits.find_best, goal=Goal(kind))
            session.request(change, done=lambda: session.look_at(detail="in_use"))
        else:
            GoalDialog(self.window(), session, kind).open()

    def _set(self, threshold: float, gesture: object) -> None:
        if threshold != self.session.evaluation.threshold:
            self.session.edit(lambda project: edits.set_threshold(project, threshold), gesture)

    def _new_gesture(self) -> None:
        self._gesture = object()

    def _slide(self, position: int) -> None:
        low, high = score_span(self._curve)
        score = low + (high - low) * position / _POSITIONS
        self._set(tidy_score(score, high - low), self._gesture)

    def _step(self, by: int, gesture: object) -> None:
        """To the next distinct score, so that every step changes the matrix."""
        curve, evaluation = self._curve, self.session.evaluation
        start = evaluation.threshold_shown
        index = curve.index_at(sum(score_span(curve)) / 2 if start is None else start)
        index += by if curve.below else -by
        self._set(curve.shortest_threshold(min(max(index, 0), len(curve) - 1)), gesture)

    def _fill_goals(self, menu: QMenu) -> None:
        words, evaluation = self.words, self.session.evaluation
        for kind, title in GOAL_TITLES.items():
            is_current = evaluation.goal is not None and evaluation.goal.kind == kind
            text = words(title) + ("" if kind in _PLAIN_GOALS else "…")
            add_item(menu, text, partial(self.find_best, kind), is_current or None)
        if evaluation.answers and evaluation.answers.model.predicted is not None:
            menu.addSeparator()
            add_item(
                menu,
                words(msg("Use the file’s own predictions")),
                lambda: self.session.request(lambda project: edits.set_threshold(project, None)),
            )
