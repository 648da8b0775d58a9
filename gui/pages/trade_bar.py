"""The slider between fewer false alarms and fewer misses, the threshold, and the goals."""

from bisect import bisect_left
from functools import cached_property, partial
from typing import TYPE_CHECKING

from engine.data.curve import Curve
from engine.present.charts.by_score import score_span
from engine.present.rule_text import threshold_rule
from engine.text import Figure, msg
from engine.text.typed_numbers import parse_threshold
from gui import theme
from gui.commands import Commands
from gui.panel import Panel
from gui.plots.moving import (
    LOCKED,
    can_move,
    is_from_elsewhere,
    is_locked,
    movable_rule,
    move_along,
    move_threshold,
)
from gui.widgets.controls import Label, follow_in_tab_order, row
from gui.widgets.pills import Pill
from gui.widgets.slider import Slider
from gui.work.session import Session

if TYPE_CHECKING:
    from gui.pages.grey_bar import GreyBar

_POSITIONS = 1000
_ENDS = msg("Fewer false alarms"), msg("Fewer misses")
_CONFIDENCE_ENDS = msg("Fewer mistakes"), msg("More answered")


class TradeBar(Panel):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__(session)
        words = self.words
        ends = [Label(words(end), muted=True) for end in _ENDS]
        self.slider = Slider()
        self.slider.setMaximum(_POSITIONS)
        self.slider.setAccessibleName(" ↔ ".join(end.text() for end in ends))
        self.slider.setSingleStep(_POSITIONS // 100)
        self.slider.setPageStep(_POSITIONS // 10)
        self.slider.setMinimumHeight(theme.CONTROL - theme.TIGHT)
        self._gesture = object()
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderPressed.connect(self._new_gesture)
        self.slider.sliderReleased.connect(self._new_gesture)
        self.rule = Label()
        self.value = self.field(
            msg("Threshold"),
            lambda text, how: move_threshold(session, parse_threshold(text), how),
            self._step_threshold,
            11,
        )
        self.lock = Pill(
            "", self._toggle_lock, "chosen", "lock-simple", words(msg("Lock or free the threshold"))
        )
        self.value.why_fixed = LOCKED
        self.rule.setBuddy(self.value)
        self.goal = Pill.of_action(commands["goal"], "", commands["goal"].text(), "outline")
        self.add_zone = Pill.of_action(
            commands["grey_zone"], "plus", words(msg("Grey zone")), "link"
        )
        show_groups = partial(session.look_at, page="compare", compare_view="by_group")
        self.by_group = Pill(words(msg("Thresholds by group")), show_groups, "link")
        self.by_group.hide()  # With all the rest, it would widen the window.
        self._ends = ends
        self._sliding = ends[0], self.slider, ends[1]
        parts = (
            *self._sliding,
            self.rule,
            self.value,
            self.add_zone,
            self.by_group,
            self.lock,
            self.goal,
        )
        layout = row(*parts, spacing=theme.GAP)
        layout.insertSpacing(3, theme.GAP)
        layout.insertStretch(3, 0)  # It keeps the button in place where there is no slider.
        self.setLayout(layout)
        self._layout, self._has_zone = layout, False

    @cached_property
    def grey(self) -> "GreyBar":
        """The bar is built when first needed, to keep the start quick."""
        from gui.pages.grey_bar import GreyBar

        bar = GreyBar(self.session)
        self._layout.insertWidget(0, bar, 1)
        follow_in_tab_order(self.add_zone, bar)
        return bar

    def refresh(self) -> None:
        evaluation, words = self.session.evaluation, self.words
        locked = is_locked(self.session)
        self.slider.setEnabled(can_move(self.session) and not locked)
        self.value.setReadOnly(locked)
        self.lock.setVisible(is_from_elsewhere(self.session))
        if locked:
            self.lock.change(look="chosen", icon="lock-simple")
        else:
            self.lock.change(look="plain", icon="lock-simple-open")
        has_zone = evaluation.band is not None
        # Each goes before the other comes, or the two together would widen the window.
        if self._has_zone and not has_zone:
            self.grey.hide()
        is_single, is_confidence = (
            not (has_zone or evaluation.by_group),
            evaluation.positive is None,
        )
        for end in self._sliding:
            end.setVisible(can_move(self.session) and is_single)
        for part in (self.rule, self.value):
            part.setVisible(evaluation.rule_curve is not None and is_single)
        self.add_zone.setVisible(evaluation.curve is not None and is_single)
        self.by_group.setVisible(evaluation.by_group is not None)
        self._name_ends()
        if has_zone:
            self.grey.show()
        self._has_zone = has_zone
        if evaluation.rule_curve is not None:
            shown, is_what_if = evaluation.threshold_shown, evaluation.is_what_if
            rule = (
                msg("confidence ≥") if is_confidence else threshold_rule(evaluation.rule_curve, "")
            )
            self.rule.setText(words(rule).strip())
            self.value.show_value("" if shown is None else words(Figure(shown, "exact")))
            unset = "" if is_confidence else msg("As in the file")
            self.value.setPlaceholderText(words(msg("What-if") if is_what_if else unset))
        if not self.slider.isSliderDown() and (along := self._along()) is not None:
            self.slider.blockSignals(True)
            self.slider.setValue(round(along * _POSITIONS))
            self.slider.blockSignals(False)

    def run_with(self, is_score_axis: bool) -> None:
        """Under a plot of the threshold, the knob goes the way that the line does."""
        curve = self.session.evaluation.rule_curve
        is_turned = is_score_axis and curve is not None and not curve.below
        if is_turned != self.slider.invertedAppearance():
            self.slider.setInvertedAppearance(is_turned)
            self._name_ends()

    def _name_ends(self) -> None:
        names = _CONFIDENCE_ENDS if self.session.evaluation.positive is None else _ENDS
        order = -1 if self.slider.invertedAppearance() else 1
        for end, name in zip(self._ends, names[::order], strict=True):
            end.setText(self.words(name))

    def _along(self) -> float | None:
        """Runs from 0, where nothing is called positive, to 1."""
        evaluation = self.session.evaluation
        curve, binormal_curve, shown = (
            evaluation.rule_curve,
            evaluation.binormal_curve,
            evaluation.threshold_shown,
        )
        if binormal_curve and evaluation.counts:
            place = binormal_curve.place_of(evaluation.counts.tp)
            return 0.5 + place / (2 * binormal_curve.place_of(binormal_curve.positives))
        if curve is None or shown is None:
            return 1.0 if evaluation.confidence_curve else None
        return _called(curve, curve.index_at(shown))

    def _toggle_lock(self) -> None:
        session = self.session
        session.look_at(unlocked=movable_rule(session) if is_locked(session) else None)

    def _new_gesture(self) -> None:
        self._gesture = object()

    def _slide(self, position: int) -> None:
        session, along, before = self.session, position / _POSITIONS, self._along()
        evaluation = session.evaluation
        curve, binormal_curve, shown = (
            evaluation.rule_curve,
            evaluation.binormal_curve,
            evaluation.threshold_shown,
        )

        def moved(place: int, now: int | None, last: int) -> int:
            """A key must always reach the next case, however far along that lies."""
            if place != now or before is None or self.slider.isSliderDown():
                return place
            return min(max(place + (1 if along > before else -1), 0), last)

        if curve is not None:
            last = len(curve) - 1
            above = min(bisect_left(range(last), along, key=partial(_called, curve)), last)
            index = min(max(above - 1, 0), above, key=lambda i: abs(_called(curve, i) - along))
            index = moved(index, None if shown is None else curve.index_at(shown), last)
            move_threshold(session, curve.shortest_threshold(index), self._gesture)
        elif binormal_curve and evaluation.counts:
            found = binormal_curve.found_at(
                (2 * along - 1) * binormal_curve.place_of(binormal_curve.positives)
            )
            move_along(
                session, moved(found, evaluation.counts.tp, binormal_curve.positives), self._gesture
            )

    def _step_threshold(self, by: int, gesture: object) -> None:
        """Moves to the next distinct score, so that every step changes the matrix."""
        curve, start = self.session.evaluation.rule_curve, self.session.evaluation.threshold_shown
        assert curve is not None
        index = curve.index_at(sum(score_span(curve)) / 2 if start is None else start)
        index += by if curve.below else -by
        move_threshold(
            self.session, curve.shortest_threshold(min(max(index, 0), len(curve) - 1)), gesture
        )


def _called(curve: Curve, point: int) -> float:
    """Returns the mean share of each class that is called positive. Scores often crowd at one end."""
    sides = (curve.tp, curve.positives), (curve.fp, curve.negatives)
    shares = [float(running[point]) / whole for running, whole in sides if whole]
    return sum(shares) / len(shares) if shares else 0.0
