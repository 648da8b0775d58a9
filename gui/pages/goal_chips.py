"""Each goal with its outcome, which follows every edit."""

from functools import partial

from PySide6.QtWidgets import QMenu

from engine.stats.thresholds.targets import STATUS_NAMES
from engine.studies.thresholds.targets import Outcome, Targets, remove_target
from engine.text import Figure, msg
from engine.text.messages import in_percent
from gui.panel import Panel
from gui.widgets.controls import add_item, row, tooltip
from gui.widgets.pills import Look, Pill
from gui.work.session import Session

_CHIPS = 3
_HOW_MANY = msg("How many cases would prove it?")
_LOOKS: dict[str, tuple[Look, str]] = {
    "met": ("chosen", "check-circle"),
    "not_shown": ("chip", "question"),
    "missed": ("detour", "warning"),
}


class GoalChips(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.chips = [
            Pill(look="chip").opening(partial(self._fill_menu, slice(n, n + 1)))
            for n in range(_CHIPS)
        ]
        self.more = Pill(look="chip").opening(partial(self._fill_menu, slice(_CHIPS, None)))
        self.plan = Pill(self.words(_HOW_MANY), lambda: self._plan(self._to_plan[0]), "link")
        self.setLayout(row(*self.chips, self.more, self.plan, None))

    @property
    def _outcomes(self) -> list[Outcome]:
        """Puts the worst first, so that it is never among those folded away."""
        order = list(STATUS_NAMES)
        return sorted(
            self.session.results[Targets].outcomes, key=lambda each: -order.index(each.status)
        )

    @property
    def _to_plan(self) -> list[Outcome]:
        from engine.studies.plan.sizes import floor_of  # The start needs no plans.

        return [
            each
            for each in self._outcomes
            if each.status == "not_shown"
            and each.estimate.value is not None
            and floor_of(each.target)
        ]

    def refresh(self) -> None:
        words, outcomes = self.words, self._outcomes
        for place, chip in enumerate(self.chips):
            chip.setVisible(place < len(outcomes))
        for chip, outcome in zip(self.chips, outcomes, strict=False):
            text = msg(
                "{severity}: {text}",
                severity=STATUS_NAMES[outcome.status],
                text=outcome.target.text,
            )
            if outcome.filled or outcome.is_in_use:  # The list of metrics shows another figure.
                value = Figure(outcome.estimate.value, outcome.estimate.metric.scale)
                counted = msg("{column} ({part})", column=text, part=value)
                text = in_percent(counted, outcome.target.limit)
            chip.change(words(text), *_LOOKS[outcome.status])
            chip.setToolTip(tooltip(words(outcome.sentence)))
        self.more.setVisible(len(outcomes) > _CHIPS)
        self.more.change(f"+{len(outcomes) - _CHIPS}")
        # Beside three chips there is no room, and each chip's menu has it.
        self.plan.setVisible(0 < len(outcomes) < _CHIPS and bool(self._to_plan))

    def _plan(self, outcome: Outcome) -> None:
        from engine.studies.plan.sizes import plan_for_target

        if self.session.evaluation.is_checked and self.session.evaluation.is_weighted:
            self.session.look_at(page="plan", plan_view="more_checks")
            return
        self.session.edit(partial(plan_for_target, outcome=outcome))
        self.session.look_at(page="plan", plan_view="sizes")

    def _change(self, outcome: Outcome) -> None:
        from gui.dialogs.goal import GoalDialog

        GoalDialog(self.window(), self.session, outcome.target).open()

    def _fill_menu(self, which: slice, menu: QMenu) -> None:
        for outcome in self._outcomes[which]:
            add_item(
                menu,
                self.words(outcome.sentence),
                partial(self.session.show_metric, outcome.target.metric),
            )
            if outcome in self._to_plan:
                add_item(menu, self.words(_HOW_MANY), partial(self._plan, outcome))
            remove = partial(self.session.edit, partial(remove_target, target=outcome.target))
            add_item(menu, self.words(msg("Change this goal…")), partial(self._change, outcome))
            add_item(menu, self.words(msg("Remove this goal")), remove)
            menu.addSeparator()
