"""Two models' calls on the same cases. A change is the second model's value less the first's."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.data.cases import tally
from engine.data.matrix import Array, Counts, Matrix
from engine.stats.comparing.significance import mcnemar, normal_two_sided
from engine.stats.intervals import published
from engine.stats.intervals.estimates import many_class_values
from engine.stats.intervals.jackknife import Cells, variance_and_bias
from engine.stats.intervals.methods import IntervalRule, dirichlet_draws
from engine.stats.intervals.weighted import Gamma, typical_weight
from engine.stats.metrics.formula import Formula
from engine.stats.metrics.many_class import ACCURACY, ERROR_RATE
from engine.stats.metrics.records import Difference, MatrixMetric
from engine.system.lazy import lazy

_MOST_DENSE_CELLS = 1 << 21


def tango_parts(n: int, fixed: Any, broke: Any, change: float) -> tuple[Any, Any]:
    """Returns the numerator of Tango's score for a change, and its variance.

    The counts may be arrays.
    """
    slope = (2 * n - fixed + broke) * change - fixed - broke
    squared = slope**2 + 8.0 * n * broke * change * (1 - change)
    root = ((squared + abs(squared)) / 2) ** 0.5  # Rounding may leave it just under 0.
    return fixed - broke - n * change, (root - slope) / 2 + n * change * (1 - change)


def change_between(before: float, after: float) -> float:
    """Subtracts without the rounding error that would write 3.75% as 3.7%."""
    return float(f"{after - before:.13g}")


@dataclass(frozen=True)
class Switches:
    """Holds of some cases, how many only the second model gets right, and how many only the first."""

    cases: int
    fixed: int
    broke: int

    @property
    def p(self) -> float:
        return mcnemar(self.broke, self.fixed)

    @property
    def score_p(self) -> float:
        """Is McNemar's own test, which Tango's interval inverts."""
        differing = self.fixed + self.broke
        return (
            normal_two_sided((self.fixed - self.broke) / math.sqrt(differing)) if differing else 1.0
        )

    def limits(self, z: float) -> tuple[float, float]:
        """Returns Tango's score interval, for the change in the share that is right."""
        n, b, c = self.cases, self.fixed, self.broke

        def is_plausible(change: float) -> bool:
            gap, variance = tango_parts(n, b, c, change)
            return bool(gap**2 <= z * z * variance)

        def limit(outside: float) -> float:
            inside = (b - c) / n
            for _ in range(60):
                middle = (inside + outside) / 2
                inside, outside = (middle, outside) if is_plausible(middle) else (inside, middle)
            return inside

        return limit(-1.0), limit(1.0)


@dataclass(frozen=True)
class Joint:
    """Holds the cases with each combination of actual class and two calls that occurs."""

    classes: int
    actual: Array
    first: Array
    second: Array
    cases: Array

    @classmethod
    def of(cls, classes: int, columns: list[Array], weights: Array | None) -> "Joint":
        """`columns` are each case's actual class, first call and second call."""
        shape = (classes,) * 3
        if classes**3 <= _MOST_DENSE_CELLS:
            cases = tally(columns, shape, weights).ravel()
            cells = np.arange(len(cases))
        else:
            cells, places = np.unique(np.ravel_multi_index(columns, shape), return_inverse=True)
            cases = tally([places], (len(cells),), weights)
        actual, first, second = np.unravel_index(cells[cases > 0], shape)
        return cls(classes, actual, first, second, cases[cases > 0])

    @lazy
    def by_class(self) -> tuple[Switches, ...]:
        was_right, is_right = self.first == self.actual, self.second == self.actual
        counts = tally([self.actual, was_right, is_right], (self.classes, 2, 2), self.cases)
        return tuple(Switches(int(c.sum()), int(c[0, 1]), int(c[1, 0])) for c in counts)

    @lazy
    def overall(self) -> Switches:
        fixed, broke = zip(*((each.fixed, each.broke) for each in self.by_class), strict=True)
        return Switches(int(self.cases.sum()), sum(fixed), sum(broke))


def _of_draws(metric: MatrixMetric, change: float, draws: Array, rule: IntervalRule) -> Difference:
    """Reads the interval and the p from the same tails, so that the two agree."""
    draws = draws[~np.isnan(draws)]
    beyond = int(np.count_nonzero(draws * change <= 0))
    # Beyond the last draw, the tail is taken as a normal one.
    p = 2 * beyond / len(draws) or min(normal_two_sided(change / draws.std()), 1 / len(draws))
    return Difference(metric, change, *rule.of_draws(draws, change), min(p, 1.0))


class PairedMatrices:
    def __init__(
        self,
        joint: Joint,
        matrices: tuple[Matrix, Matrix],
        positive: int | None,
        beta: float,
        rule: IntervalRule,
    ) -> None:
        self._joint, self._matrices = joint, matrices
        self._positive, self._beta, self._rule = positive, beta, rule

    def difference(self, metric: MatrixMetric, before: float, after: float) -> Difference:
        if switches := self.switches(metric):
            low, high = switches.limits(self._rule.z)
            low, high = (-high, -low) if metric.better == "lower" else (low, high)
            p = switches.score_p if self._rule.is_published else switches.p
            return Difference(metric, change_between(before, after), low, high, p)
        if self._positive is None and self._rule.is_published:
            return self._by_bootstrap(metric, change_between(before, after))
        if self._positive is None:
            return self._by_jackknife(metric, before, after)
        return self._by_posterior(metric, change_between(before, after))

    def switches(self, metric: MatrixMetric) -> Switches | None:
        """Returns the switches for a metric that is the share of some cases that are right, or wrong."""
        if metric is ERROR_RATE or metric.formula is ACCURACY.formula:
            return self._joint.overall
        if self._positive is not None and metric.id in ("recall", "fnr"):
            return self._joint.by_class[self._positive]
        if self._positive is not None and metric.id in ("specificity", "fpr"):
            return self._joint.by_class[1 - self._positive]
        return None

    def _by_jackknife(self, metric: MatrixMetric, before: float, after: float) -> Difference:
        assert metric.many and metric.many.jackknife
        joint, jackknife, change = self._joint, metric.many.jackknife, after - before
        if not all(map(jackknife.is_reliable, self._matrices)):
            return Difference(metric, change)
        first, second = (
            jackknife.changes(matrix, Cells(joint.actual, calls, joint.cases), value)
            for matrix, calls, value in zip(
                self._matrices, (joint.first, joint.second), (before, after), strict=True
            )
        )
        variance, bias = variance_and_bias(second - first, joint.cases)
        error = math.sqrt(variance + 2 / jackknife.paired_cases(self._matrices[0]) ** 2)
        least, most = sorted((change, change - bias))
        reach, span = self._rule.z * error, metric.bounds[1] - metric.bounds[0]
        p = normal_two_sided(max(least, -most, 0) / error)
        return Difference(metric, change, max(least - reach, -span), min(most + reach, span), p)

    def _by_bootstrap(self, metric: MatrixMetric, change: float) -> Difference:
        if self._joint.classes > published.MOST_RESAMPLED_CLASSES:
            return Difference(metric, change)
        first, second = (many_class_values(metric, *each) for each in self._resampled)
        draws = second - first
        if published.percentile_limits(draws, change, self._rule) is None:
            return Difference(metric, change)
        return _of_draws(metric, change, draws, self._rule)

    @lazy
    def _resampled(self) -> list[tuple[Counts, Array]]:
        joint, drawn = self._joint, published.resampled(self._joint.cases)
        calls = joint.first, joint.second
        tables = (published.tables_of(drawn, (joint.actual, each), joint.classes) for each in calls)
        return [(Counts.per_class(each), each) for each in tables]

    def _by_posterior(self, metric: MatrixMetric, change: float) -> Difference:
        assert metric.formula
        if metric.scale == "ratio":  # A difference of two ratios has too heavy a tail.
            return Difference(metric, change)
        first, second = (metric.formula.evaluate(c, self._beta) for c in self._posterior)
        draws = second - first
        if self._rule.is_published:
            return _of_draws(metric, change, draws, self._rule)
        p = normal_two_sided(change / float(np.nanstd(draws)))
        return Difference(metric, change, *self._rule.of_draws(draws, change), p)

    @lazy
    def _posterior(self) -> list[Counts]:
        joint = self._joint
        cases = tally([joint.actual, joint.first, joint.second], (2, 2, 2), joint.cases)
        # A quarter in each cell gives each model's own table its usual half.
        draws = dirichlet_draws(cases + 0.25)
        tables = [Counts(*draws.sum(axis=other).reshape(4, -1)) for other in (2, 1)]
        return [counts.swapped() if self._positive else counts for counts in tables]


class WeightedPair:
    """Takes each case's actual class and two calls, with its weight and the square of that."""

    def __init__(
        self,
        columns: list[Array],
        amounts: tuple[Array | None, Array | None],
        matrix: Matrix,
        positive: int | None,
        beta: float,
        rule: IntervalRule,
    ) -> None:
        self._columns, self._amounts, self._strata = columns, amounts, matrix.strata
        self._positive, self._beta, self._rule = positive, beta, rule

    def difference(self, metric: MatrixMetric, before: float, after: float) -> Difference:
        change, formula = change_between(before, after), metric.formula
        is_of_errors = metric is ERROR_RATE or formula is ACCURACY.formula
        if metric.scale == "ratio" or not formula or (self._positive is None and not is_of_errors):
            return Difference(metric, change)
        if self.is_linearised and (error := self._linearised_error(formula)):
            reach, p = self._rule.z * error, normal_two_sided(change / error)
            return Difference(metric, change, change - reach, change + reach, p)
        return _of_draws(metric, change, self._changes(formula, self._posterior), self._rule)

    @property
    def is_linearised(self) -> bool:
        """An empty cell would add nothing to the variance, however many it may stand for."""
        in_use = self._cells[0][: 1 if self._positive is None else 2]
        return bool(self._rule.is_published and in_use[:, 0, 1].all() and in_use[:, 1, 0].all())

    def _changes(self, formula: Formula, cells: Array) -> Array:
        """Returns the difference in each joint table. The last axis runs over the tables."""
        first, second = (Counts(*cells.sum(axis=other).reshape(4, -1)) for other in (2, 1))
        return formula.evaluate(second, self._beta) - formula.evaluate(first, self._beta)

    def _linearised_error(self, formula: Formula) -> float | None:
        sums, squares = self._cells
        step = published.STEP * sums[sums > 0].min()
        moves = step * np.eye(8).reshape(2, 2, 2, 8)
        up, down = (self._changes(formula, sums[..., None] + each) for each in (moves, -moves))
        variance = float(((up - down) / (2 * step)) ** 2 @ squares.ravel())
        return math.sqrt(variance) if 0 < variance < math.inf else None

    @lazy
    def _cells(self) -> list[Array]:
        """Returns the sums of the weights, and of their squares."""
        actual, first, second = self._columns
        if self._positive is None:  # Every case stands as a positive that is found or missed.
            columns = [np.zeros_like(actual), first != actual, second != actual]
        else:
            columns = [each != self._positive for each in self._columns]
        return [tally(columns, (2, 2, 2), each) for each in self._amounts]

    @lazy
    def _posterior(self) -> Array:
        sums, squares = self._cells
        typical = [
            typical_weight(
                sums.sum(axis=others, keepdims=True), squares.sum(axis=others, keepdims=True)
            )
            for others in ((1, 2), (0, 2), (0, 1))
        ]
        unseen = np.maximum(typical[0], np.maximum(*typical[1:]))
        if self._strata == "actual" and self._positive is not None:
            unseen = np.broadcast_to(typical[0], sums.shape)
        return Gamma.of(sums, squares, unseen, 0.5 * (typical[0] > 0)).draws()
