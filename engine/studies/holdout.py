"""Whether a fitted threshold will hold on new cases, and whether its floor held on these."""

from collections.abc import Iterator
from dataclasses import asdict

from engine.data.slices import (
    as_options,
)
from engine.present.blocks import Block, Heading
from engine.present.sentences import chosen_on
from engine.stats.holdout import RESAMPLES, Holdout, check_holdout
from engine.stats.records import MatrixMetric
from engine.stats.thresholds import Goal
from engine.studies.finding import CAUTION, PROBLEM, Finding, Place
from engine.studies.study import METRICS_TOPIC, Json, Page, Study
from engine.system.lazy import lazy
from engine.text import Figure, Message, Wording, msg


class WillItHold(Study):
    id = "holdout"
    topic = METRICS_TOPIC

    @lazy
    def holdout(self) -> Holdout | None:
        fit, curve = self.evaluation.own_fit, self.evaluation.curve
        return (
            check_holdout(curve, fit.search, self.progress) if fit and curve is not None else None
        )

    def prepare(self) -> None:
        _ = self.holdout

    def sentences(self) -> list[Message]:
        fit, holdout = self.evaluation.own_fit, self.holdout
        if fit is None:
            return []
        if holdout is None:
            return [msg("There are too few cases to check whether this threshold will hold.")]
        goal = fit.goal
        scale = goal.metric.scale if goal.metric else "ratio"
        sentences = [
            msg(
                "On new cases expect {metric} of about {corrected}; on the cases it was chosen from it is {plain}.",
                metric=goal.metric.name if goal.metric else msg("a cost per case"),
                corrected=Figure(holdout.corrected, scale),
                plain=Figure(holdout.plain, scale),
            ),
            msg(
                "Over {n} bootstrap resamples, {level} of the thresholds chosen lay between {low} and {high}.",
                n=holdout.resamples,
                level=Figure(fit.intervals.level, "percent"),
                low=Figure(float(f"{holdout.threshold_low:.4g}"), "exact"),
                high=Figure(float(f"{holdout.threshold_high:.4g}"), "exact"),
            ),
        ]
        if holdout.resamples < RESAMPLES:
            unmet = msg("In {n} further resamples the goal could not be met.")
            sentences.append(unmet.fill(n=RESAMPLES - holdout.resamples))
        return [*filter(None, [floor_verdict(goal, holdout)]), *sentences]

    def findings(self) -> Iterator[Finding]:
        goal, holdout = self.evaluation.goal, self.holdout
        if (
            goal
            and holdout
            and misses_floor(goal, holdout)
            and (text := floor_verdict(goal, holdout))
        ):
            yield Finding("floor_may_not_hold", CAUTION, text, Place("in_use"))
        elif goal and goal.floored and not self.evaluation.own_fit:
            yield from self._floor_missed_here(goal, goal.floored)

    def blocks(self, page: Page) -> Iterator[Block]:
        if sentences := self.sentences():
            yield Heading(page.words(msg("Will it hold?")))
            yield page.paragraph(*sentences)

    def terminal_blocks(self, page: Page) -> Iterator[Block]:
        return self.blocks(page)

    def json(self, words: Wording) -> Json:
        cut = self.evaluation.cut
        if cut is None or cut.fit is None:
            return {}
        fit, holdout = cut.fit, self.holdout and asdict(self.holdout)
        place = {
            "dataset": fit.dataset,
            "where": as_options(fit.slice),
            "in_view": bool(self.evaluation.own_fit),
        }
        return {
            "best": {**asdict(fit.goal), "ties": fit.ties, "holdout": holdout, "chosen_on": place}
        }

    def methods(self) -> Iterator[Message]:
        if self.holdout:
            yield msg(
                "The threshold was checked on the out-of-bag cases of {n} Poisson bootstrap resamples.",
                n=RESAMPLES,
            )

    def _floor_missed_here(self, goal: Goal, floored: MatrixMetric) -> Iterator[Finding]:
        cut, studied = self.evaluation.cut, self.evaluation.classes.studied
        assert cut and cut.fit and studied
        value = self.evaluation.estimator.value(floored)
        if (
            value is not None
            and value < goal.limit
            and set(cut.fit.positive) == set(studied.members)
        ):
            text = msg(
                "{metric} is {value} here, below the floor of {floor} that the threshold was chosen for on {cases}.",
                metric=floored.name,
                value=Figure(value),
                floor=Figure(goal.limit, "exact"),
                cases=chosen_on(self.evaluation, cut.fit),
            )
            yield Finding("floor_missed", PROBLEM, text, Place("metric", floored.id))


def misses_floor(goal: Goal, holdout: Holdout) -> bool:
    """By more than rounding would hide."""
    slack = min(0.0005, (1 - goal.limit) / 20)
    return holdout.floored is not None and holdout.floored < goal.limit - slack


def floor_verdict(goal: Goal, holdout: Holdout) -> Message | None:
    if goal.floored is None or holdout.floored is None:
        return None
    template = (
        msg(
            "The floor of {floor} may not hold: on cases that were not used to choose the threshold, {metric} was {value}."
        )
        if misses_floor(goal, holdout)
        else msg(
            "The floor of {floor} held: on cases that were not used to choose the threshold, {metric} was {value}."
        )
    )
    return template.fill(
        metric=goal.floored.name, value=Figure(holdout.floored), floor=Figure(goal.limit, "exact")
    )
