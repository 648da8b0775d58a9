"""Chooses the estimator that suits how the cases were sampled: independently, in clusters or with weights."""

from dataclasses import replace

import numpy as np

from engine.data.matrix import Array, Counts, Matrix
from engine.stats.intervals import published
from engine.stats.intervals.estimates import (
    POSTERIOR_MAX_CLASSES,
    Clustering,
    Estimator,
    ManyClassEstimator,
    TwoClassEstimator,
    many_class_values,
    with_limits,
    withheld,
)
from engine.stats.intervals.methods import SEED, IntervalRule
from engine.stats.intervals.weighted import NO_WEIGHTED_FORM, WeightedCounts, many_class_draws
from engine.stats.metrics.many_class import ACCURACY, ERROR_RATE, NO_INFORMATION_RATE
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
        return WeightedEstimator(matrix, positive, beta, rule, seed)
    return TwoClassEstimator(matrix.against_rest(positive), beta, rule, seed, clustering)


class WeightedEstimator(TwoClassEstimator):
    def __init__(
        self, matrix: Matrix, positive: int, beta: float, rule: IntervalRule, seed: int
    ) -> None:
        self.cells = WeightedCounts.of(matrix, positive)
        super().__init__(self.cells.sums, beta, rule, seed)
        self._matrix, self._positive = matrix, positive

    def _published(self, plain: Estimate, metric: MatrixMetric) -> Estimate | None:
        """An empty cell would add nothing to the variance, however many it may stand for."""
        assert metric.formula and plain.value is not None
        if not all(self.counts):
            return None
        cells = np.array(self.counts.floats())
        moves = np.diag(published.STEP * cells)
        up, down = (
            metric.formula.evaluate(Counts(*(cells[:, None] + m)), self.beta)
            for m in (moves, -moves)
        )
        is_rest = (np.arange(self._matrix.size) != self._positive).astype(int)
        gradient = ((up - down) / (2 * published.STEP * cells)).reshape(2, 2)[
            np.ix_(is_rest, is_rest)
        ]
        return _by_delta_method(plain, self._matrix, gradient, self.rule)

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

    def _published(self, plain: Estimate, metric: MatrixMetric) -> Estimate | None:
        assert plain.value is not None
        matrix, cells = self.matrix, self._cells
        if metric is ERROR_RATE or metric.formula is ACCURACY.formula:
            is_counted = np.eye(matrix.size, dtype=bool) != (metric is ERROR_RATE)
            return _by_delta_method(
                plain, matrix, (is_counted - plain.value) / matrix.total, self.rule
            )
        if matrix.size > POSTERIOR_MAX_CLASSES:
            return None
        places = cells.actual, cells.predicted
        moves = published.tables_of(np.diag(published.STEP * cells.cases), places, matrix.size)
        up, down = (
            many_class_values(metric, Counts.per_class(tables), tables)
            for tables in (matrix.counts + moves, matrix.counts - moves)
        )
        gradient = np.zeros(matrix.counts.shape)
        gradient[places] = (up - down) / (2 * published.STEP * cells.cases)
        return _by_delta_method(plain, matrix, gradient, self.rule)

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
        draws = [many_class_values(metric, *each) for each in self._tables]
        if any(np.isnan(each).all() for each in draws):
            return withheld(plain, NO_WEIGHTED_FORM)
        lows, highs = zip(*(self.rule.of_draws(each, plain.value) for each in draws), strict=True)
        low, high = max(min(lows), metric.bounds[0]), min(max(highs), metric.bounds[1])
        return replace(plain, low=low, high=high, method="weighted")


def _by_delta_method(
    plain: Estimate, matrix: Matrix, gradient: Array, rule: IntervalRule
) -> Estimate | None:
    assert plain.value is not None
    metric, method = plain.metric, published.weighted_method(matrix)
    variance = published.weighted_variance(matrix, gradient)
    if not metric.bounds[0] < plain.value < metric.bounds[1]:
        return None
    if method == "olofsson":
        limits = published.normal_limits(plain.value, variance, rule.z, metric.bounds)
    else:
        limits = published.transformed_limits(metric, plain.value, variance, rule)
    return with_limits(plain, limits, method)
