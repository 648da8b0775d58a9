"""How many more cases must be checked to prove a goal on a checked sample."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.data.matrix import Array, Matrix
from engine.present.blocks import Block, Heading
from engine.project.checking import are_cases
from engine.project.evaluation import Evaluation
from engine.project.subject import Typed
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.records import in_a_sentence
from engine.stats.thresholds.in_use import estimate_in_use
from engine.studies.study import METRICS_TOPIC, Json, ReportPage, Study
from engine.studies.thresholds.targets import Outcome, Targets
from engine.system.lazy import lazy
from engine.text import Listing, Message, Wording, msg
from engine.text.messages import in_percent, shorten


@dataclass(frozen=True)
class ChecksNeeded:
    outcome: Outcome
    more: int | None  # None where checking every case would not do.
    by_call: dict[str, int]

    @property
    def sentence(self) -> Message:
        target, estimate = self.outcome.target, self.outcome.estimate
        if self.outcome.status == "met":
            said = msg("The goal of {goal} is proven, so no more cases need checking.")
        elif self.outcome.status == "missed":
            said = msg("More checks would not prove {goal}, as {metric} is estimated at {value}.")
        elif self.more is None:
            said = msg(
                "If {metric} stays at {value}, even checking every case would not prove {goal}."
            )
        elif self.by_call:
            said = msg(
                "To prove {goal}, check about {calls}, picked at random. That is if {metric} stays at {value}."
            )
        else:
            said = msg(
                "To prove {goal}, check about {n} more, picked at random from those not yet checked. That is if {metric} stays at {value}."
            )
        calls = (
            msg("{n} more called “{name}”", n=_rounded_up(n), name=shorten(name, 20))
            for name, n in self.by_call.items()
        )
        said = said.fill(
            goal=target.text,
            metric=in_a_sentence(estimate.metric),
            value=estimate.figure,
            n=_rounded_up(self.more or 0),
            calls=Listing(tuple(calls)),
        )
        return in_percent(said, target.limit)


class MoreChecks(Study):
    id = "more_checks"
    topic = METRICS_TOPIC
    in_paper = False

    @property
    def applies(self) -> bool:
        evaluation = self.evaluation
        is_kept = evaluation.is_what_if or evaluation.why_untested or evaluation.why_no_estimate
        return evaluation.is_checked and evaluation.is_weighted and not is_kept

    @lazy
    def needed(self) -> tuple[ChecksNeeded, ...]:
        outcomes = self.results[Targets].outcomes if self.applies else ()
        return tuple(
            checks_needed(each.filled or self.evaluation, each)
            for each in outcomes
            if each.target.metric in MATRIX_METRICS and each.estimate.low is not None
        )

    def prepare(self) -> None:
        _ = self.needed

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if unproven := [each for each in self.needed if each.outcome.status == "not_shown"]:
            yield Heading(page.words(msg("More checks")))
            yield page.paragraph(*(each.sentence for each in unproven))

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        return self.blocks(page)

    def json(self, words: Wording) -> Json:
        listed = [
            {"metric": each.outcome.target.metric, "more": each.more, "by_call": each.by_call}
            for each in self.needed
        ]
        return {"more_checks": listed} if listed else {}


def checks_needed(evaluation: Evaluation, outcome: Outcome) -> ChecksNeeded:
    """The calls that were checked least are checked more, until no case weighs more than it may."""
    if outcome.status != "not_shown":
        return ChecksNeeded(outcome, 0 if outcome.status == "met" else None, {})
    matrix, weights = evaluation.matrix, _weights(evaluation)
    metric = MATRIX_METRICS[outcome.target.metric]

    def is_proven(heaviest: float) -> bool:
        squares = _times(evaluation, np.minimum(weights, heaviest))
        estimator = evaluation.estimator_of(replace(matrix, squares=squares))
        return outcome.target.status(estimate_in_use(estimator, metric, evaluation.use)) == "met"

    too_heavy = float(weights.max())
    enough = 1.0 if _is_of_cases(evaluation) else too_heavy / 1e4
    if not is_proven(enough):
        return ChecksNeeded(outcome, None, {})
    while too_heavy > 1.001 * enough:
        middle = math.sqrt(too_heavy * enough)
        enough, too_heavy = (middle, too_heavy) if is_proven(middle) else (enough, middle)
    checked = _times(evaluation, 1 / np.clip(weights, 1e-300, enough)).column_totals
    more = np.ceil(np.round(checked - evaluation.seen.matrix.column_totals, 6)).astype(int).tolist()
    by_call = {label: n for label, n in zip(matrix.labels, more, strict=True) if n > 0}
    return ChecksNeeded(outcome, sum(more), by_call if matrix.strata == "predicted" else {})


def _rounded_up(cases: int) -> int:
    step: int = 10 ** max(len(str(cases)) - 3, 0)
    return -(-cases // step) * step


def _weights(evaluation: Evaluation) -> Array:
    """Returns each case's weight, or for typed counts each call's."""
    if evaluation.predictions and evaluation.predictions.cases.weights is not None:
        return evaluation.predictions.cases.weights
    checked = evaluation.seen.all_classes.column_totals
    return np.asarray(evaluation.all_classes.column_totals / np.maximum(checked, 1))


def _times(evaluation: Evaluation, factors: Array) -> Matrix:
    if evaluation.predictions:
        return evaluation.over(evaluation.predictions.cases.times(factors)).matrix
    typed = Typed(evaluation.classes, evaluation.all_classes.counts * factors)
    return Evaluation(evaluation.project, typed).matrix


def _is_of_cases(evaluation: Evaluation) -> bool:
    checks = evaluation.predictions and evaluation.predictions.cases.checks
    totals = np.array(checks.totals) if checks else evaluation.all_classes.column_totals.round(6)
    return are_cases(totals, _weights(evaluation))
