"""A matrix metric's value and interval. Each is worked out when first asked for."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from engine.data.matrix import Amount, Array, Counts, Matrix
from engine.stats.intervals import published
from engine.stats.intervals.clustered import (
    NO_CLUSTERED_FORM,
    effective_sample_size,
    ratio_variance,
)
from engine.stats.intervals.jackknife import Cells
from engine.stats.intervals.methods import SEED, IntervalRule, dirichlet_draws, prior, share_limits
from engine.stats.metrics.formula import ClassAverage, Operation
from engine.stats.metrics.many_class import ACCURACY, NO_INFORMATION_RATE, NO_ORDER, ORDERED, PABAK
from engine.stats.metrics.records import Estimate, MatrixMetric
from engine.system.lazy import lazy
from engine.text import Message, msg

# Where the many-class posterior can be trusted. It serves only to compare independent matrices.
POSTERIOR_MAX_CLASSES = 12
POSTERIOR_MIN_CASES = 20

NO_CASES = msg("There are no cases.")
NO_PUBLISHED_FORM = msg("It has an interval only by the conservative methods.")


@dataclass(frozen=True)
class Clustering:
    """Says that the cases are not independent. Without `count` nothing has an interval."""

    count: Callable[[], Counts] | None = None  # For each cluster, laid out as `Zones` are.

    @lazy
    def counts(self) -> Counts | None:
        return self.count() if self.count else None


class Estimator(ABC):
    def __init__(
        self, total: Amount, classes: int, rule: IntervalRule, clustering: Clustering | None
    ) -> None:
        self.total = total
        self.rule = rule
        self.clustering = clustering
        self._classes = classes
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
        """Returns the metric's posterior, or None where it cannot be trusted."""

    @abstractmethod
    def _of_clusters(self, metric: MatrixMetric, counts: Counts) -> tuple[Array, Array]:
        """Returns each cluster's part and whole of a proportion."""

    @abstractmethod
    def _value(self, metric: MatrixMetric) -> float: ...

    @abstractmethod
    def _reason(self, metric: MatrixMetric) -> Message: ...

    @abstractmethod
    def _each_class(self) -> Counts: ...

    @abstractmethod
    def _published(self, plain: Estimate, metric: MatrixMetric) -> Estimate | None:
        """Returns None where the usual interval is a published one, or must stand in for it."""

    @abstractmethod
    def _with_other_interval(self, plain: Estimate, metric: MatrixMetric) -> Estimate: ...

    def _estimate(self, metric: MatrixMetric) -> Estimate:
        value = self.value(metric)
        if value is None:
            return Estimate(
                metric, None, undefined=self._reason(metric) if self.total else NO_CASES
            )
        if metric is PABAK:
            return self._from_accuracy(value)
        if self.clustering:
            return self._clustered(Estimate(metric, value, note=self._note(metric)), metric)
        plain = Estimate(metric, value, note=self._note(metric))
        if self.rule.is_published and (found := self._published(plain, metric)):
            return found
        if metric.uncertainty == "proportion":
            return self._proportion(metric, value)
        return self._with_other_interval(plain, metric)

    def _proportion(self, metric: MatrixMetric, value: float) -> Estimate:
        low, high = map(float, self.rule.proportion(*self.quotient(metric)))
        return Estimate(metric, value, min(low, value), max(high, value), self.rule.method)

    def _from_accuracy(self, value: float) -> Estimate:
        accuracy, k = self.estimate(ACCURACY), self._classes
        if accuracy.low is None or accuracy.high is None:
            return Estimate(PABAK, value, note=accuracy.note)
        low, high = ((k * limit - 1) / (k - 1) for limit in (accuracy.low, accuracy.high))
        return Estimate(PABAK, value, min(low, value), max(high, value), accuracy.method)

    def _clustered(self, plain: Estimate, metric: MatrixMetric) -> Estimate:
        assert self.clustering and plain.value is not None
        # Which class is the largest is not a matter of any one cluster.
        is_share = metric.uncertainty == "proportion" and metric is not NO_INFORMATION_RATE
        if not is_share or self.clustering.counts is None:
            return withheld(plain, NO_CLUSTERED_FORM)
        clusters = self._of_clusters(metric, self.clustering.counts)
        variance = ratio_variance(*clusters) if self.rule.is_published else 0
        if limits := published.normal_limits(plain.value, variance, self.rule.z):
            return Estimate(metric, plain.value, *limits, "rao_scott")
        cases = effective_sample_size(*clusters)
        return Estimate(
            metric, plain.value, *share_limits(plain.value, cases, self.rule.z), "clustered"
        )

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
    def __init__(
        self,
        counts: Counts,
        beta: float,
        rule: IntervalRule,
        seed: int = SEED,
        clustering: Clustering | None = None,
    ) -> None:
        super().__init__(sum(counts), 2, rule, clustering)
        self.counts = counts
        self.beta = beta
        self._seed = seed

    @lazy
    def posterior(self) -> Counts:
        return Counts(*dirichlet_draws(np.array(self.counts) + prior(2).ravel(), self._seed))

    def quotient(self, metric: MatrixMetric) -> tuple[float, float]:
        part, whole = self._of_clusters(metric, self.counts)
        return float(part), float(whole)

    def draws(self, metric: MatrixMetric) -> Array | None:
        assert metric.formula
        return None if self.clustering else metric.formula.evaluate(self.posterior, self.beta)

    def _of_clusters(self, metric: MatrixMetric, counts: Counts) -> tuple[Array, Array]:
        assert isinstance(metric.formula, Operation)
        return metric.formula.left.evaluate(counts), metric.formula.right.evaluate(counts)

    def _value(self, metric: MatrixMetric) -> float:
        assert metric.formula
        return float(metric.formula.evaluate(self.counts, self.beta))

    def _reason(self, metric: MatrixMetric) -> Message:
        return next(gap.reason for gap in metric.gaps if not gap.margin.evaluate(self.counts))

    def _each_class(self) -> Counts:
        return Counts.per_class(self.counts.table())

    def _published(self, plain: Estimate, metric: MatrixMetric) -> Estimate | None:
        return _of_kappa(plain, self.counts.table(), self.rule)

    def _with_other_interval(self, plain: Estimate, metric: MatrixMetric) -> Estimate:
        assert metric.formula and plain.value is not None
        if metric.log_variance is None:
            draws = metric.formula.evaluate(self.posterior, self.beta)
            low, high = self.rule.of_draws(draws, plain.value)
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
    """`order` lists the classes from lowest to highest. Empty is as they stand, and None is no order."""

    def __init__(
        self,
        matrix: Matrix,
        rule: IntervalRule,
        seed: int = SEED,
        clustering: Clustering | None = None,
        order: tuple[int, ...] | None = (),
    ) -> None:
        super().__init__(matrix.total, matrix.size, rule, clustering)
        if order and order != tuple(range(matrix.size)):
            labels = tuple(matrix.labels[index] for index in order)
            cells, squares = np.ix_(order, order), matrix.squares
            squares = squares and Matrix(labels, squares.counts[cells])
            matrix = Matrix(labels, matrix.counts[cells], squares, matrix.strata)
        self.matrix, self._is_ordered = matrix, order is not None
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
        if self.clustering or not self.has_posterior:
            return None
        part, whole = many_class_quotient(metric, *self._posterior)
        return np.asarray(part / whole)

    def _of_clusters(self, metric: MatrixMetric, counts: Counts) -> tuple[Array, Array]:
        as_one_class = Counts(*(count[:, None] for count in counts))
        return many_class_quotient(metric, as_one_class, self.matrix.counts)

    def _lacks_order(self, metric: MatrixMetric) -> bool:
        return not self._is_ordered and any(metric is each for each in ORDERED)

    def _value(self, metric: MatrixMetric) -> float:
        if self._lacks_order(metric):
            return math.nan
        part, whole = self.quotient(metric)
        return part / whole if whole else math.nan

    def _reason(self, metric: MatrixMetric) -> Message:
        assert metric.many and metric.many.undefined
        return NO_ORDER if self._lacks_order(metric) else metric.many.undefined

    def _each_class(self) -> Counts:
        return self.matrix.per_class

    def _published(self, plain: Estimate, metric: MatrixMetric) -> Estimate | None:
        assert plain.value is not None
        if metric.uncertainty == "proportion" or metric.id in published.KAPPA_POWERS:
            return _of_kappa(plain, self.matrix.counts, self.rule)
        if self.matrix.size > published.MOST_RESAMPLED_CLASSES:
            return withheld(plain, NO_PUBLISHED_FORM)
        draws = many_class_values(metric, *self._resampled)
        return with_limits(
            plain, published.percentile_limits(draws, plain.value, self.rule), "bootstrap"
        )

    @lazy
    def _resampled(self) -> tuple[Counts, Array]:
        cells = self._cells
        drawn = published.resampled(cells.cases, self._seed)
        tables = published.tables_of(drawn, (cells.actual, cells.predicted), self.matrix.size)
        return Counts.per_class(tables), tables

    def _with_other_interval(self, plain: Estimate, metric: MatrixMetric) -> Estimate:
        assert metric.many and metric.many.jackknife and plain.value is not None
        jackknife = metric.many.jackknife
        if not jackknife.is_reliable(self.matrix):
            return withheld(
                plain, msg("It has no interval, as too many classes have only one or two cases.")
            )
        low, high = jackknife.limits(self.matrix, self._cells, plain.value, self.rule.z)
        low, high = min(low, plain.value), max(high, plain.value)
        return replace(plain, low=low, high=high, method="jackknife")


def many_class_quotient(metric: MatrixMetric, counts: Counts, table: Array) -> tuple[Array, Array]:
    assert metric.many
    with np.errstate(divide="ignore", invalid="ignore"):
        return metric.many.quotient(counts, table)


def many_class_values(metric: MatrixMetric, counts: Counts, tables: Array) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.divide(*many_class_quotient(metric, counts, tables)))


def _of_kappa(plain: Estimate, table: Array, rule: IntervalRule) -> Estimate | None:
    if plain.value is None or plain.metric.id not in published.KAPPA_POWERS:
        return None
    limits = published.kappa_limits(table, plain.metric, plain.value, rule.z)
    return with_limits(plain, limits, "fleiss_cohen_everitt")


def with_limits(plain: Estimate, limits: published.Limits | None, method: str) -> Estimate | None:
    return limits and replace(plain, low=limits[0], high=limits[1], method=method)


def withheld(plain: Estimate, reason: Message) -> Estimate:
    both = msg("{first} {second}", first=plain.note or "", second=reason)
    return replace(plain, note=both if plain.note else reason)
