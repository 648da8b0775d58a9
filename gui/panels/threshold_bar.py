"""The threshold as a field and a slider, and the search for the best one."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QSlider

from engine import edits
from engine.charts.by_score import score_span, tidy_score
from engine.explaining import threshold_rule
from engine.parsing import parse_threshold
from engine.scores import Curve
from engine.stats.thresholds import Goal, GoalKind
from engine.text import Figure, msg
from gui.dialogs.goal import GOAL_TITLES, GoalDialog
from gui.panels.panel import Panel
from gui.session import Session
from gui.widgets.controls import Label, add_item, menu_button, row

_POSITIONS = 1000
_PLAIN_GOALS: tuple[GoalKind, ...] = ("f1", "fbeta", "mcc", "youden")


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
        assert self.session.analysis.curve is not None
        return self.session.analysis.curve

    def refresh(self) -> None:
        analysis, words = self.session.analysis, self.words
        if analysis.curve is None:
            return
        shown = analysis.threshold_shown
        self.rule.setText(words(threshold_rule(analysis.curve, "")).strip())
        self.value.show_value("" if shown is None else words(Figure(shown, "exact")))
        is_what_if = analysis.document.is_what_if
        self.value.setPlaceholderText(
            words(msg("What-if") if is_what_if else msg("As in the file"))
        )
        if shown is not None and not self.slider.isSliderDown():
            low, high = score_span(analysis.curve)
            along = (min(max(shown, low), high) - low) / (high - low)
            self.slider.blockSignals(True)
            self.slider.setValue(round(along * _POSITIONS))
            self.slider.blockSignals(False)

    def find_best(self, kind: GoalKind) -> None:
        session = self.session
        if kind in _PLAIN_GOALS:
            change = partial(edits.find_best, goal=Goal(kind))
            session.request(change, done=lambda: session.look_at(detail="in_use"))
        else:
            GoalDialog(self.window(), session, kind).open()

    def _set(self, threshold: float, gesture: object) -> None:
        if threshold != self.session.analysis.threshold:
            self.session.edit(lambda document: edits.set_threshold(document, threshold), gesture)

    def _new_gesture(self) -> None:
        self._gesture = object()

    def _slide(self, position: int) -> None:
        low, high = score_span(self._curve)
        score = low + (high - low) * position / _POSITIONS
        self._set(tidy_score(score, high - low), self._gesture)

    def _step(self, by: int, gesture: object) -> None:
        """To the next distinct score, so that every step changes the matrix."""
        curve, analysis = self._curve, self.session.analysis
        start = analysis.threshold_shown
        index = curve.index_at(sum(score_span(curve)) / 2 if start is None else start)
        index += by if curve.below else -by
        self._set(curve.shortest_threshold(min(max(index, 0), len(curve) - 1)), gesture)

    def _fill_goals(self, menu: QMenu) -> None:
        words, analysis = self.words, self.session.analysis
        for kind, title in GOAL_TITLES.items():
            is_current = analysis.goal is not None and analysis.goal.kind == kind
            text = words(title) + ("" if kind in _PLAIN_GOALS else "…")
            add_item(menu, text, partial(self.find_best, kind), is_current or None)
        cases = analysis.document.cases
        if cases and cases.models[0].predicted is not None:
            menu.addSeparator()
            add_item(
                menu,
                words(msg("Use the file’s own predictions")),
                lambda: self.session.request(lambda document: edits.set_threshold(document, None)),
            )
