"""Chooses the estimator that suits how the cases were sampled: independently, in clusters or with weights."""

from dataclasses import replace

import numpy as np

from engine.data.matrix import Array, Counts, Matrix
from engine.stats.intervals.estimates import (
    POSTERIOR_MAX_CLASSES,
    Clustering,
    Estimator,
    ManyClassEstimator,
    TwoClassEstimator,
    many_class_quotient,
    withheld,
)
from engine.stats.intervals.methods import SEED, IntervalRule
from engine.stats.intervals.weighted import NO_WEIGHTED_FORM, WeightedCounts, many_class_draws
from engine.stats.metrics.many_class import ERROR_RATE, NO_INFORMATION_RATE
from engine.stats.metrics.records import Estimate, MatrixMetric
from engine.stats.metrics.two_class import RECALL
from engine.system.lazy import lazy
from engine.text import msg

_MANY_CLASS_DRAWS = 2000


def estimator_for(
    matrix: Matrix,
    positive: int | None,
    beta: float,
    rule: IntervalRule,
    seed: int = SEED,
    clustering: Clustering | None = None,
    order: tuple[int, ...] | None = (),
) -> Estimator:
    is_weighted = matrix.squares is not None
    if is_weighted and clustering:  # No method allows for both.
        clustering, is_weighted = Clustering(), False
    if positive is None:
        kind = WeightedManyClassEstimator if is_weighted else ManyClassEstimator
        return kind(matrix, rule, seed, clustering, order)
    if is_weighted:
        return WeightedEstimator(WeightedCounts.of(matrix, positive), beta, rule, seed)
    return TwoClassEstimator(matrix.against_rest(positive), beta, rule, seed, clustering)


class WeightedEstimator(TwoClassEstimator):
    def __init__(self, cells: WeightedCounts, beta: float, rule: IntervalRule, seed: int) -> None:
        super().__init__(cells.sums, beta, rule, seed)
        self.cells = cells

    @lazy
    def posterior(self) -> Counts:
        return self.cells.draws(self._seed)

    def _proportion(self, metric: MatrixMetric, value: float) -> Estimate:
        if metric is NO_INFORMATION_RATE:
            return self._with_other_interval(Estimate(metric, value), metric)
        low, high = self.cells.share(metric.formula).limits(self.rule)
        return Estimate(metric, value, float(low), float(high), "weighted")

    def _with_other_interval(self, plain: Estimate, metric: MatrixMetric) -> Estimate:
        draws = self.draws(metric)
        assert draws is not None and plain.value is not None
        low, high = self.rule.of_draws(draws, plain.value)
        low, high = max(low, metric.bounds[0]), min(high, metric.bounds[1])
        return replace(plain, low=low, high=high, method="weighted")


class WeightedManyClassEstimator(ManyClassEstimator):
    @lazy
    def _tables(self) -> list[tuple[Counts, Array]]:
        drawn = many_class_draws(self.matrix, self._seed, _MANY_CLASS_DRAWS)
        return [(Counts.per_class(tables), tables) for tables in drawn]

    def draws(self, metric: MatrixMetric) -> Array | None:
        return None

    def _proportion(self, metric: MatrixMetric, value: float) -> Estimate:
        if metric is NO_INFORMATION_RATE:
            return self._with_other_interval(Estimate(metric, value), metric)
        assert self.matrix.squares
        cells = (Counts(m.right, m.wrong, 0, 0) for m in (self.matrix, self.matrix.squares))
        low, high = WeightedCounts(next(cells), next(cells)).share(RECALL.formula).limits(self.rule)
        low, high = (1 - high, 1 - low) if metric is ERROR_RATE else (low, high)
        return Estimate(metric, value, min(float(low), value), max(float(high), value), "weighted")

    def _with_other_interval(self, plain: Estimate, metric: MatrixMetric) -> Estimate:
        assert plain.value is not None
        if self.matrix.size > POSTERIOR_MAX_CLASSES:
            reason = msg("It has no interval for weighted cases in more than {n} classes.")
            return withheld(plain, reason.fill(n=POSTERIOR_MAX_CLASSES))
        with np.errstate(divide="ignore", invalid="ignore"):
            draws = [np.divide(*many_class_quotient(metric, *each)) for each in self._tables]
        if any(np.isnan(each).all() for each in draws):
            return withheld(plain, NO_WEIGHTED_FORM)
        lows, highs = zip(*(self.rule.of_draws(each, plain.value) for each in draws), strict=True)
        low, high = max(min(lows), metric.bounds[0]), min(max(highs), metric.bounds[1])
        return replace(plain, low=low, high=high, method="weighted")
