"""Two subjects side by side, on the same cases or as separate samples.

The first is the baseline, and a difference is the second's value less the first's.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from engine.data.cases import Cases
from engine.data.curve import Curve
from engine.data.matrix import Array
from engine.data.slices import AnsweredBy
from engine.present.tables import short_name
from engine.project.classes import Class, Classes
from engine.project.edits.counts import as_counts
from engine.project.evaluation import Evaluation
from engine.project.unanswered import blanks_counted, with_uncalled_wrong
from engine.stats.comparing.paired import (
    Joint,
    PairedMatrices,
    Switches,
    WeightedPair,
    change_between,
)
from engine.stats.comparing.paired_auc import AucChange, Placed
from engine.stats.intervals.estimates import Estimator
from engine.stats.intervals.methods import SEED
from engine.stats.metrics.areas import placements
from engine.stats.metrics.many_class import ACCURACY, BALANCED_ACCURACY
from engine.stats.metrics.records import Difference, MatrixMetric, Metric, difference_limits
from engine.stats.metrics.scores import ROC_AUC
from engine.stats.metrics.two_class import RECALL, SPECIFICITY_METRIC
from engine.stats.metrics.undecided import WORST_CASE, UndecidedMetric
from engine.system.lazy import lazy
from engine.text import Message, Text

Verdict: TypeAlias = Literal["better", "worse", "trade_off", "cannot_tell"]

_BY_SIDE: dict[int, Verdict] = {1: "better", -1: "worse", 0: "cannot_tell"}
# They cost a sort, and no threshold changes them.
_placed: WeakKeyDictionary[Curve, list[Placed]] = WeakKeyDictionary()
_changes: WeakKeyDictionary[Curve, WeakKeyDictionary[Curve, AucChange]] = WeakKeyDictionary()


def on_common_cases(models: Sequence[Evaluation], by_score: bool = False) -> list[Evaluation]:
    """Narrows the models to the cases that all have called, or scored. Undecided is wrong."""
    models = [each.worst_case for each in models]
    view, dataset = models[0].view, models[0].dataset
    assert view and dataset
    conditions = list(view.slice)
    for each in models:
        assert each.predictions
        is_by_score = by_score or each.predictions.reads_scores
        needed = AnsweredBy(each.model_name, is_by_score, each.as_wrong and not by_score)
        has_any = bool(each.predictions.model.scores) or not needed.by_score
        if has_any and dataset.cases_in((needed,)) is not dataset.cases:
            conditions.append(needed)
    common = tuple(dict.fromkeys(conditions))
    return list(models) if common == view.slice else [each.narrowed(common) for each in models]


class ModelCalls:
    """Holds what each comparison reads of a model, so that ten models cost ten passes."""

    def __init__(self, evaluation: Evaluation) -> None:
        assert evaluation.predictions
        self.evaluation, self.predictions = evaluation, evaluation.predictions

    @lazy
    def actual(self) -> Array:
        return self.predictions.actual()

    @lazy
    def called(self) -> Array:
        return self.predictions.called()

    @property
    def placed(self) -> list[Placed]:
        curve, weights = self.predictions.curve, self.predictions.cases.repeats
        assert curve is not None
        if curve not in _placed:
            is_positive = self.actual == self.evaluation.positive
            each = placements(curve, self.predictions.scores(), is_positive)
            _placed[curve] = [
                Placed(each[side], None if weights is None else weights[side])
                for side in (is_positive, ~is_positive)
            ]
        return _placed[curve]


class Pair(ABC):
    """Gives one verdict by one rule, whatever the two subjects are."""

    def __init__(self, first: Evaluation, second: Evaluation, names: tuple[Text, Text]) -> None:
        self.first, self.second, self.names = first, second, names
        self.whole = first, second  # Each on all of its cases.

    @abstractmethod
    def difference(self, metric: Metric) -> Difference | None: ...

    @abstractmethod
    def values(self, metric: Metric) -> list[float | None]: ...

    @property
    @abstractmethod
    def is_at_worst(self) -> bool:
        """Whether either has undecided cases, which count as wrong."""

    @abstractmethod
    def with_blanks_wrong(self, side: int) -> "Pair":
        """Counts as wrong the unanswered cases of the second (side 1) or of the first (−1)."""

    @property
    def why_untested(self) -> Message | None:
        return self.first.why_untested or self.second.why_untested

    @lazy
    def judged(self) -> list[Difference]:
        """Pooled errors would reward a model for ignoring a rare class, so two classes stay apart."""
        metrics = (ACCURACY,) if self.first.positive is None else (RECALL, SPECIFICITY_METRIC)
        return list(filter(None, map(self.at_worst, metrics)))

    @lazy
    def verdict_as_answered(self) -> Verdict:
        """Reads the intervals that are shown with it, so that the two cannot disagree."""
        sides = {each.side for each in self.judged} - {0}
        if len(sides) != 1:
            return "trade_off" if sides else "cannot_tell"
        [side] = sides
        if self.first.positive is None:
            balanced = self.difference(BALANCED_ACCURACY)
            is_offset = balanced is not None and balanced.side == -side
        else:
            # A class may be too small to prove a loss that still outweighs the gain in the other.
            is_offset = side * sum(each.value for each in self.judged) <= 1e-12
        return "trade_off" if is_offset else _BY_SIDE[side]

    @lazy
    def verdict(self) -> Verdict | None:
        """A subject wins only if it still does with its own unanswered cases as wrong."""
        if self.why_untested:
            return None
        verdict = self.verdict_as_answered
        if verdict not in ("better", "worse"):
            return verdict
        strict = self.with_blanks_wrong(1 if verdict == "better" else -1)
        return verdict if strict.verdict_as_answered == verdict else "cannot_tell"

    @property
    def ranking_verdict(self) -> Verdict | None:
        change = self.difference(ROC_AUC)
        return _BY_SIDE[change.side] if change and change.low is not None else None

    def is_non_inferior(self, change: Difference, margin: float) -> bool:
        """Takes one of the judged differences. The second's unanswered cases count against it."""
        strict = (each for each in self.with_blanks_wrong(1).judged if each.metric is change.metric)
        return all(each.low is not None and each.low > -margin for each in (change, *strict))

    def at_worst(self, metric: MatrixMetric) -> Difference | None:
        """Gives the difference with any undecided cases as wrong."""
        return self.difference(metric)

    @property
    def is_worse_with_blanks(self) -> bool:
        """Whether the second is worse once its unanswered cases count as wrong."""
        strict = self.with_blanks_wrong(1)
        return strict is not self and strict.verdict_as_answered == "worse"

    def is_no_worse(self, margin: float | None) -> bool:
        if margin is None:
            return self.verdict != "worse" and not self.is_worse_with_blanks
        return bool(self.judged) and all(self.is_non_inferior(c, margin) for c in self.judged)


class SameCases(Pair):
    """Compares two models on the cases that both have answered, whichever is named first."""

    def __init__(
        self,
        first: Evaluation,
        second: Evaluation,
        calls_of: Callable[[Evaluation], ModelCalls] = ModelCalls,
    ) -> None:
        super().__init__(first, second, (first.model_title, second.model_title))
        self.first, self.second = on_common_cases(self.whole)
        self._calls_of = calls_of
        self._differences: dict[str, Difference | None] = {}
        self._strict: dict[int, Pair] = {}

    @lazy
    def joint(self) -> Joint:
        """Counts the cases as they were seen, whatever their weights."""
        return Joint.of(self.first.matrix.size, self._columns, self._cases.repeats)

    @property
    def _columns(self) -> list[Array]:
        first, second = map(self._calls_of, (self.first, self.second))
        return [first.actual, first.called, second.called]

    @property
    def _cases(self) -> Cases:
        return self._calls_of(self.first).predictions.cases

    @property
    def switches(self) -> Switches:
        return self.joint.overall

    @property
    def is_at_worst(self) -> bool:
        return self.first.as_wrong or self.second.as_wrong

    def with_blanks_wrong(self, side: int) -> Pair:
        own, other = self.whole[::-side]
        if not blanks_counted(own, ACCURACY):
            return self
        if side not in self._strict:
            [other] = on_common_cases([other])
            assert other.view
            strict = self._strict[side] = SameCases(*self.whole)
            both = with_uncalled_wrong(own.narrowed(other.view.slice)), other
            strict.first, strict.second = both[::-side]
        return self._strict[side]

    def values(self, metric: Metric) -> list[float | None]:
        return [each.estimate(metric).value for each in (self.first, self.second)]

    def name_of(self, metric: Metric) -> Text:
        if self.is_at_worst and metric.id in WORST_CASE:
            return WORST_CASE[metric.id].name
        return short_name(self.first, metric)

    def switches_in(self, metric: Metric) -> Switches | None:
        """Counts among the cases that the metric is a share of, if both models have the same ones."""
        return self._matrices.switches(metric) if isinstance(metric, MatrixMetric) else None

    def cases_for(self, metric: Metric) -> int:
        if metric is ROC_AUC and self.auc_change:
            return sum(self.auc_change.sizes)
        return (self.switches_in(metric) or self.switches).cases

    @lazy
    def auc_change(self) -> AucChange | None:
        change = self._score_change(ROC_AUC)
        if change is None or self.first.is_weighted:
            return None
        first, second = map(ModelCalls, self._ranked)
        before, after = first.predictions.curve, second.predictions.curve
        assert before is not None and after is not None
        known = _changes.setdefault(before, WeakKeyDictionary()).get(after)
        known = _changes[before][after] = known or AucChange.of(change, first.placed, second.placed)
        _changes.setdefault(after, WeakKeyDictionary())[before] = replace(known, value=-change)
        return known

    @lazy
    def differences(self) -> dict[str, Difference]:
        scores = (estimate.metric for estimate in self.first.score_estimates.values())
        metrics = {metric.id: metric for metric in (*self.first.first_metrics, *scores)}
        return {each.metric.id: each for each in map(self.difference, metrics.values()) if each}

    def difference(self, metric: Metric) -> Difference | None:
        if metric.id not in self._differences:
            self._differences[metric.id] = self._difference(metric)
        return self._differences[metric.id]

    def _difference(self, metric: Metric) -> Difference | None:
        if isinstance(metric, MatrixMetric):
            before, after = (each.estimator.value(metric) for each in (self.first, self.second))
            # Two tests with no false alarm both have an infinite likelihood ratio.
            if before is None or after is None or np.isnan(after - before):
                return None
            if self.why_untested:
                return Difference(metric, change_between(before, after))
            paired = self.weighted if self.first.is_weighted else self._matrices
            return paired.difference(metric, before, after)
        if metric is ROC_AUC and not self.why_untested and self.auc_change:
            return self.auc_change.difference(self.first.project.intervals)
        change = self._score_change(metric)
        return None if change is None else Difference(metric, change)

    @lazy
    def _matrices(self) -> PairedMatrices:
        project, matrices = self.first.project, (self.first.matrix, self.second.matrix)
        return PairedMatrices(
            self.joint, matrices, self.first.positive, project.error_costs.beta, project.intervals
        )

    @lazy
    def weighted(self) -> WeightedPair:
        first, amounts = self.first, (self._cases.amounts, self._cases.squared.amounts)
        beta, rule = first.project.error_costs.beta, first.project.intervals
        return WeightedPair(self._columns, amounts, first.matrix, first.positive, beta, rule)

    @lazy
    def _ranked(self) -> list[Evaluation]:
        return on_common_cases(self.whole, by_score=True)

    def _score_change(self, metric: Metric) -> float | None:
        before, after = (each.score_estimates.get(metric.id) for each in self._ranked)
        if not (before and after) or before.value is None or after.value is None:
            return None
        return change_between(before.value, after.value)


class SeparateCases(Pair):
    """Compares two matrices as independent samples. The first must have a seed of its own."""

    @property
    def is_comparable(self) -> bool:
        """A 2×2 and a matrix of many classes measure different tasks."""
        return (self.first.positive is None) == (self.second.positive is None)

    @property
    def is_at_worst(self) -> bool:
        return self.first.has_undecided or self.second.has_undecided

    def with_blanks_wrong(self, side: int) -> Pair:
        own, other = (self.first, self.second)[::-side]
        blanks = own.case_count.unanswered
        if not any(blanks) or (own.dataset and own.dataset.omits_blanks):
            return self

        def filled(table: Array) -> Array:
            table, rows = table.copy(), np.arange(len(table))
            table[rows, (rows - 1) % len(rows)] += table[:, -1]
            table[:, -1] = 0
            return table

        classes = Classes(tuple(map(Class, own.matrix.labels)), own.positive)
        typed = as_counts(own, classes, filled)
        first, second = (Evaluation(own.project, typed, SEED + 2), other)[::-side]
        return SeparateCases(first, second, self.names)

    def change(self, metric: Metric) -> float | None:
        """Gives the difference alone, which is quick enough for a keystroke."""
        before, now = self.values(metric)
        if before is None or now is None or np.isnan(now - before):
            return None
        return change_between(before, now)

    def values(self, metric: Metric) -> list[float | None]:
        if not (isinstance(metric, MatrixMetric | UndecidedMetric) and self.is_comparable):
            return [None, None]
        return [each.value(base) for each, base in self._estimators(metric)]

    def difference(self, metric: Metric) -> Difference | None:
        change = self.change(metric)
        if change is None or not isinstance(metric, MatrixMetric | UndecidedMetric):
            return None
        if self.why_untested:
            return Difference(metric, change)
        (first, base), (second, _) = self._estimators(metric)
        if base.uncertainty == "proportion" or self.first.positive is None:
            before, now = first.estimate(base), second.estimate(base)
            return Difference(metric, change, *difference_limits(before, now))
        earlier, later = first.draws(base), second.draws(base)
        assert earlier is not None and later is not None
        limits = self.second.project.intervals.of_draws(later - earlier, change)
        return Difference(metric, change, *limits)

    def at_worst(self, metric: MatrixMetric) -> Difference | None:
        change = self.difference(WORST_CASE[metric.id] if self.is_at_worst else metric)
        return change and replace(change, metric=metric)

    def _estimators(
        self, metric: MatrixMetric | UndecidedMetric
    ) -> list[tuple[Estimator, MatrixMetric]]:
        both = self.first, self.second
        if isinstance(metric, UndecidedMetric):
            return [(each.undecided_figures.counting(metric.recount), metric.base) for each in both]
        return [(each.estimator, metric) for each in both]
