"""A matrix metric's value and interval. Each is worked out when first asked for."""

import math
from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from engine.data.matrix import Array, Counts, Matrix
from engine.stats.formula import ClassAverage, Operation
from engine.stats.intervals import SEED, IntervalRule, dirichlet_draws, prior
from engine.stats.jackknife import Cells
from engine.stats.records import Estimate, MatrixMetric
from engine.system.lazy import lazy
from engine.text import Message, msg

# Where the many-class posterior can be trusted. It serves only to compare independent matrices.
POSTERIOR_MAX_CLASSES = 12
POSTERIOR_MIN_CASES = 20

NO_CASES = msg("There are no cases.")


class Estimator(ABC):
    def __init__(self, total: int, rule: IntervalRule) -> None:
        self.total = total
        self.rule = rule
        self._known: dict[str, Estimate] = {}

    def estimate(self, metric: MatrixMetric) -> Estimate:
        if metric.id not in self._known:
            self._known[metric.id] = self._estimate(metric)
        return self._known[metric.id]

    def value(self, metric: MatrixMetric) -> float | None:
        value = self._value(metric)
        # Rounding can leave a perfect MCC a hair above 1.
        return None if math.isnan(value) else min(max(value, metric.bounds[0]), metric.bounds[1])

    @abstractmethod
    def quotient(self, metric: MatrixMetric) -> tuple[float, float]: ...

    @abstractmethod
    def draws(self, metric: MatrixMetric) -> Array | None:
        """The metric's posterior, or None where it cannot be trusted."""

    @abstractmethod
    def _value(self, metric: MatrixMetric) -> float: ...

    @abstractmethod
    def _reason(self, metric: MatrixMetric) -> Message: ...

    @abstractmethod
    def _each_class(self) -> Counts: ...

    @abstractmethod
    def _with_other_interval(self, plain: Estimate, metric: MatrixMetric) -> Estimate: ...

    def _estimate(self, metric: MatrixMetric) -> Estimate:
        value = self.value(metric)
        if value is None:
            return Estimate(
                metric, None, undefined=self._reason(metric) if self.total else NO_CASES
            )
        if metric.uncertainty == "proportion":
            low, high = map(float, self.rule.proportion(*self.quotient(metric)))
            return Estimate(metric, value, min(low, value), max(high, value), self.rule.method)
        return self._with_other_interval(Estimate(metric, value, note=self._note(metric)), metric)

    def _note(self, metric: MatrixMetric) -> Message | None:
        if not isinstance(metric.formula, ClassAverage):
            return None
        counts = self._each_class()
        counted = metric.formula.weight.evaluate(counts) > 0
        zeroed = int((np.isnan(metric.formula.term.evaluate(counts)) & counted).sum())
        if not zeroed:
            return None
        return msg("It is undefined for {n} {n:class|classes}, counted here as 0.", n=zeroed)


class TwoClassEstimator(Estimator):
    def __init__(self, counts: Counts, beta: float, rule: IntervalRule, seed: int = SEED) -> None:
        super().__init__(sum(counts), rule)
        self.counts = counts
        self.beta = beta
        self._seed = seed

    @lazy
    def posterior(self) -> Counts:
        return Counts(*dirichlet_draws(np.array(self.counts) + prior(2).ravel(), self._seed))

    def quotient(self, metric: MatrixMetric) -> tuple[float, float]:
        assert isinstance(metric.formula, Operation)
        part, whole = metric.formula.left, metric.formula.right
        return float(part.evaluate(self.counts)), float(whole.evaluate(self.counts))

    def draws(self, metric: MatrixMetric) -> Array:
        assert metric.formula
        return metric.formula.evaluate(self.posterior, self.beta)

    def _value(self, metric: MatrixMetric) -> float:
        assert metric.formula
        return float(metric.formula.evaluate(self.counts, self.beta))

    def _reason(self, metric: MatrixMetric) -> Message:
        return next(gap.reason for gap in metric.gaps if not gap.margin.evaluate(self.counts))

    def _each_class(self) -> Counts:
        return Counts.per_class(self.counts.table())

    def _with_other_interval(self, plain: Estimate, metric: MatrixMetric) -> Estimate:
        assert metric.formula and plain.value is not None
        if metric.log_variance is None:
            low, high = self.rule.of_draws(self.draws(metric), plain.value)
            low, high = max(low, metric.bounds[0]), min(high, metric.bounds[1])
            return replace(plain, low=low, high=high, method="bayesian")
        counts, note = self.counts, None
        if not all(counts):
            counts = Counts(*(count + 0.5 for count in counts))
            note = msg("A cell is zero, so 0.5 was added to every cell for the limits only.")
        low, high = self.rule.of_ratio(
            float(metric.formula.evaluate(counts)), float(metric.log_variance.evaluate(counts))
        )
        low, high = min(low, plain.value), max(high, plain.value)
        return replace(plain, low=low, high=high, method="log", note=note)


class ManyClassEstimator(Estimator):
    def __init__(self, matrix: Matrix, rule: IntervalRule, seed: int = SEED) -> None:
        super().__init__(matrix.total, rule)
        self.matrix = matrix
        self._seed = seed

    @lazy
    def occurring(self) -> Array:
        return np.flatnonzero(self.matrix.row_totals + self.matrix.column_totals)

    @lazy
    def _cells(self) -> Cells:
        return Cells.of(self.matrix)

    @lazy
    def has_posterior(self) -> bool:
        return (
            self.matrix.size <= POSTERIOR_MAX_CLASSES
            and len(self.occurring) >= 2
            and self.matrix.row_totals[self.occurring].min() >= POSTERIOR_MIN_CASES
        )

    @lazy
    def _posterior(self) -> tuple[Counts, Array]:
        shapes = self.matrix.counts.astype(np.float64)
        shapes[np.ix_(self.occurring, self.occurring)] += prior(len(self.occurring))
        tables = np.moveaxis(dirichlet_draws(shapes, self._seed), -1, 0)
        return Counts.per_class(tables), tables

    def quotient(self, metric: MatrixMetric) -> tuple[float, float]:
        part, whole = many_class_quotient(metric, self.matrix.per_class, self.matrix.counts)
        return float(part), float(whole)

    def draws(self, metric: MatrixMetric) -> Array | None:
        if not self.has_posterior:
            return None
        part, whole = many_class_quotient(metric, *self._posterior)
        return np.asarray(part / whole)

    def _value(self, metric: MatrixMetric) -> float:
        part, whole = self.quotient(metric)
        return part / whole if whole else math.nan

    def _reason(self, metric: MatrixMetric) -> Message:
        assert metric.many and metric.many.undefined
        return metric.many.undefined

    def _each_class(self) -> Counts:
        return self.matrix.per_class

    def _with_other_interval(self, plain: Estimate, metric: MatrixMetric) -> Estimate:
        assert metric.many and metric.many.jackknife and plain.value is not None
        jackknife = metric.many.jackknife
        if not jackknife.is_reliable(self.matrix):
            withheld = msg("No interval: too many classes have only one or two cases.")
            both = msg("{first} {second}", first=plain.note or "", second=withheld)
            return replace(plain, note=both if plain.note else withheld)
        low, high = jackknife.limits(self.matrix, self._cells, plain.value, self.rule.z)
        low, high = min(low, plain.value), max(high, plain.value)
        return replace(plain, low=low, high=high, method="jackknife")


def many_class_quotient(metric: MatrixMetric, counts: Counts, table: Array) -> tuple[Array, Array]:
    assert metric.many
    with np.errstate(divide="ignore", invalid="ignore"):
        return metric.many.quotient(counts, table)


def estimator_for(
    matrix: Matrix, positive: int | None, beta: float, rule: IntervalRule, seed: int = SEED
) -> Estimator:
    if positive is None:
        return ManyClassEstimator(matrix, rule, seed)
    return TwoClassEstimator(matrix.against_rest(positive), beta, rule, seed)
