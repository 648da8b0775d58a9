"""The one comparison of some subjects. The ranking, the marker table and each pair are views of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from engine.project.evaluation import Evaluation
from engine.stats.comparing.significance import holm
from engine.stats.metrics.records import Difference, Estimate, MatrixMetric, Metric
from engine.studies.compare.pairs import ModelCalls, SameCases
from engine.system.progress import Progress


@dataclass(frozen=True)
class Contrast:
    """Holds two models in one metric."""

    pair: SameCases
    change: Difference
    corrected_p: float | None  # By Holm's method, for all the pairs in this metric.
    winner: Evaluation | None


@dataclass(frozen=True)
class Standing:
    evaluation: Evaluation  # On the cases that it answered, with the undecided as wrong.
    estimate: Estimate
    beaten_by: tuple[str, ...] | None  # None where there is no test.

    @property
    def name(self) -> str:
        return self.evaluation.model_title

    @property
    def cases(self) -> int:
        return sum(self.evaluation.case_count.answered)

    @property
    def may_be_best(self) -> bool:
        return self.beaten_by == ()


class Comparison:
    """Holds models against one another. Nothing in it depends on which of them is in view."""

    def __init__(self, subjects: Sequence[Evaluation], progress: Progress) -> None:
        self.subjects, self._progress = tuple(subjects), progress
        self._calls_of = cache(ModelCalls)
        self._pairs: dict[tuple[Evaluation, Evaluation], SameCases] = {}
        self._contrasts: dict[str, tuple[Contrast, ...]] = {}

    def pair(self, baseline: Evaluation, subject: Evaluation) -> SameCases:
        if (baseline, subject) not in self._pairs:
            self._pairs[baseline, subject] = SameCases(baseline, subject, self._calls_of)
        return self._pairs[baseline, subject]

    def contrasts(self, metric: Metric) -> tuple[Contrast, ...]:
        """Tests every pair: holding each against the leader alone would drop the best too often."""
        if metric.id not in self._contrasts:
            self._contrasts[metric.id] = self._contrasted(metric)
        return self._contrasts[metric.id]

    def contrast(self, pair: SameCases, metric: Metric) -> Contrast | None:
        """Returns that of the same two models, whichever way round it has them."""
        return next(
            (c for c in self.contrasts(metric) if set(c.pair.whole) == set(pair.whole)), None
        )

    def ranking(self, metric: Metric) -> tuple[Standing, ...]:
        """Puts the best first. A high figure on a few easy cases does not lead if it is beaten."""
        contrasts = self.contrasts(metric)
        is_tested = bool(contrasts) and all(each.corrected_p is not None for each in contrasts)
        standings = []
        for model in sorted(self.subjects, key=lambda each: each.model_title):
            own = model.worst_case
            estimate = own.estimate(metric) if metric in own.metrics else Estimate(metric, None)
            winners = (each.winner for each in contrasts if model in each.pair.whole)
            beaten_by = sorted(each.model_title for each in winners if each and each is not model)
            has_test = is_tested and estimate.value is not None
            standings.append(Standing(own, estimate, tuple(beaten_by) if has_test else None))
        standings.sort(key=lambda each: -_merit(each.estimate))
        if leader := next((each for each in standings if each.may_be_best), None):
            standings.sort(key=lambda each: each is not leader)
        return tuple(standings)

    def _contrasted(self, metric: Metric) -> tuple[Contrast, ...]:
        changes: dict[SameCases, Difference] = {}
        for subject, baseline in combinations(self.subjects, 2):
            self._progress.step()
            pair = self.pair(baseline, subject)
            if change := pair.difference(metric):
                changes[pair] = change
        raw = {pair: change.p for pair, change in changes.items() if change.p is not None}
        corrected = dict(zip(raw, holm(list(raw.values())), strict=True))
        return tuple(
            Contrast(pair, change, corrected.get(pair), _winner(pair, change, corrected.get(pair)))
            for pair, change in changes.items()
        )


def _winner(pair: SameCases, change: Difference, p: float | None) -> Evaluation | None:
    """On a metric of calls, a model must win with its own unanswered cases as wrong too."""
    alpha, metric = 1 - pair.first.project.intervals.level, change.metric
    if p is None or p >= alpha:
        return None
    side = 1 if (change.value > 0) == (metric.better == "higher") else -1
    if isinstance(metric, MatrixMetric):
        strict = pair.with_blanks_wrong(side).difference(metric)
        if not strict or strict.p is None or strict.p >= alpha or strict.value * change.value <= 0:
            return None
    return pair.whole[side > 0]


def _merit(estimate: Estimate) -> float:
    if estimate.value is None:
        return -math.inf
    return estimate.value if estimate.metric.better == "higher" else -estimate.value
