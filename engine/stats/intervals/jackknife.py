"""Intervals for three or more classes: Wilson's, on the number of cases that a jackknife implies."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.data.matrix import CELLS, Array, Counts, Matrix
from engine.stats.intervals.methods import share_limits
from engine.stats.metrics.formula import ClassAverage

# One case among more than this changes a metric by less than its rounding, so several are taken.
_FINEST = 1e8
_MANY_CLASSES, _FEW_CASES = 30, 2


@dataclass(frozen=True)
class Cells:
    """Holds the cells of a matrix that have cases. A cell may be listed in several parts."""

    actual: Array
    predicted: Array
    cases: Array

    @classmethod
    def of(cls, matrix: Matrix) -> "Cells":
        actual, predicted = np.nonzero(matrix.counts)
        return cls(actual, predicted, matrix.counts[actual, predicted])


def variance_and_bias(changes: Array, cases: Array) -> tuple[float, float]:
    """`changes` is what taking one case from each cell does to a statistic."""
    total = float(cases.sum())
    mean = float((cases * changes).sum()) / total
    return (total - 1) / total * float((cases * (changes - mean) ** 2).sum()), (total - 1) * mean


class Jackknife(ABC):
    """Holds how one metric answers to the loss of a case, at a constant cost for each cell."""

    least = 0.0  # Of the metric's range, which ends at 1.

    def changes(self, matrix: Matrix, cells: Cells, value: float) -> Array:
        taken = np.maximum(cells.cases / _FINEST, 1.0)
        with np.errstate(divide="ignore", invalid="ignore"):
            part, whole = self._without(matrix, cells, taken)
            return np.asarray((np.where(whole > 0, part / whole, 0.0) - value) / taken)

    def limits(self, matrix: Matrix, cells: Cells, value: float, z: float) -> tuple[float, float]:
        span = 1 - self.least
        share = (value - self.least) / span
        variance, bias = variance_and_bias(self.changes(matrix, cells, value) / span, cells.cases)
        centres = np.clip([share, share - bias, share - self._further_bias(matrix)], 0, 1)
        for_low, for_high = self._sizes(share, variance, max(self._most_cases(matrix), 1))
        low = share_limits(float(centres.min()), for_low, z)[0]
        high = share_limits(float(centres.max()), for_high, z)[1]
        return self.least + span * low, self.least + span * high

    def is_reliable(self, matrix: Matrix) -> bool:
        return True

    def paired_cases(self, matrix: Matrix) -> float:
        """Returns about how many cases a difference between two models rests on."""
        actual = matrix.row_totals.astype(np.float64)
        return max(float((actual * (matrix.total - matrix.row_totals)).sum()) / matrix.total, 1)

    @abstractmethod
    def _without(self, matrix: Matrix, cells: Cells, taken: Array) -> tuple[Array, Array]:
        """Returns the metric as a quotient, with `taken` cases gone from each cell in turn."""

    @abstractmethod
    def _most_cases(self, matrix: Matrix) -> float:
        """Returns the most that the matrix can be worth, however little the metric seems to vary."""

    def _further_bias(self, matrix: Matrix) -> float:
        return 0.0

    def _sizes(self, share: float, variance: float, most: float) -> tuple[float, float]:
        """Returns the effective number of cases, for the lower limit and for the upper."""
        spread = share * (1 - share)
        size = min(most, spread / variance) if variance and spread else most
        return size, size


@dataclass(frozen=True)
class OfAverage(Jackknife):
    average: ClassAverage
    of: Literal["precision", "recall", "f1"]

    def is_reliable(self, matrix: Matrix) -> bool:
        if self.of == "recall" or (self.of == "f1" and self.average.weighted):
            return True
        sizes = matrix.row_totals[matrix.row_totals + matrix.column_totals > 0]
        return len(sizes) < _MANY_CLASSES or bool((sizes <= _FEW_CASES).mean() < 0.1)

    def paired_cases(self, matrix: Matrix) -> float:
        actual = matrix.row_totals[matrix.row_totals > 0]
        return len(actual) ** 2 / float((1 / actual).sum())

    def _without(self, matrix: Matrix, cells: Cells, taken: Array) -> tuple[Array, Array]:
        c, row, column = matrix.per_class.floats(), cells.actual, cells.predicted
        right = np.where(row == column, taken, 0.0)
        wrong = taken - right
        of_row = self._parts(Counts(c.tp[row] - right, c.fn[row] - wrong, c.fp[row], 0))
        of_column = self._parts(Counts(c.tp[column], c.fn[column], c.fp[column] - wrong, 0))
        part, whole = (
            before.sum() + (in_row - before[row]) + (in_column - before[column])
            for before, in_row, in_column in zip(self._parts(c), of_row, of_column, strict=True)
        )
        return part, whole

    def _most_cases(self, matrix: Matrix) -> float:
        actual, called = matrix.row_totals, matrix.column_totals
        sizes = {"recall": actual, "precision": called, "f1": (actual + called) / 2}[self.of]
        return 1 / float((self._weights(matrix) ** 2 / np.maximum(sizes, 1)).sum())

    def _further_bias(self, matrix: Matrix) -> float:
        """Returns the bias of each class's own ratio, which the jackknife misses in small classes."""
        if self.of == "recall":
            return 0.0
        tp, fn, fp, _ = matrix.per_class.floats()
        actual, called = tp + fn, tp + fp
        with np.errstate(divide="ignore", invalid="ignore"):
            if self.of == "precision":
                each = fp * tp**2 / (actual * called**3)
            else:
                each = 2 * (tp * fp - (actual + fp) * tp * fn / actual) / (actual + called) ** 3
        return float(np.nansum(self._weights(matrix) * each))

    def _parts(self, counts: Counts) -> tuple[Array, Array]:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.average.parts(dict(zip(CELLS, counts, strict=True)))

    def _weights(self, matrix: Matrix) -> Array:
        weights = self._parts(matrix.per_class.floats())[1]
        return np.asarray(weights / weights.sum())


class _OfAgreement(Jackknife):
    least = -1.0

    def _most_cases(self, matrix: Matrix) -> float:
        return 2 * _unlike_pairs(matrix.row_totals, matrix.column_totals) / matrix.total

    def _covariance_without(self, matrix: Matrix, cells: Cells, taken: Array) -> Array:
        c = matrix.per_class.floats()
        lost = (
            np.where(cells.actual == cells.predicted, matrix.total, 0)
            + matrix.counts.trace()
            - matrix.column_totals[cells.actual]
            - matrix.row_totals[cells.predicted]
        )
        return np.asarray((c.tp * c.tn - c.fp * c.fn).sum() - taken * lost)


class OfMcc(_OfAgreement):
    def _without(self, matrix: Matrix, cells: Cells, taken: Array) -> tuple[Array, Array]:
        actual, called = (
            _unlike_pairs(totals, totals) - 2 * taken * (matrix.total - totals[places])
            for totals, places in (
                (matrix.row_totals, cells.actual),
                (matrix.column_totals, cells.predicted),
            )
        )
        return self._covariance_without(matrix, cells, taken), np.sqrt(actual * called)


class OfKappa(_OfAgreement):
    def _without(self, matrix: Matrix, cells: Cells, taken: Array) -> tuple[Array, Array]:
        rows, columns = matrix.row_totals, matrix.column_totals
        lost = 2 * matrix.total - columns[cells.actual] - rows[cells.predicted]
        twice_lost = taken**2 * (cells.actual != cells.predicted)
        by_chance = _unlike_pairs(rows, columns) - taken * lost + twice_lost
        return self._covariance_without(matrix, cells, taken), by_chance


class OfAc1(Jackknife):
    least = -1.0

    def _without(self, matrix: Matrix, cells: Cells, taken: Array) -> tuple[Array, Array]:
        both, is_wrong = matrix.row_totals + matrix.column_totals, cells.actual != cells.predicted
        lost = 2 * (4.0 * matrix.total - both[cells.actual] - both[cells.predicted])
        unlike = _unlike_pairs(both, both) - taken * lost + 2 * taken**2 * is_wrong
        cases = matrix.total - taken
        beyond_chance = cases - unlike / (4 * cases * (matrix.size - 1))
        wrong = matrix.total - matrix.counts.trace() - taken * is_wrong
        return beyond_chance - wrong, beyond_chance

    def _most_cases(self, matrix: Matrix) -> float:
        both = matrix.row_totals + matrix.column_totals
        return 2 * matrix.total - _unlike_pairs(both, both) / (2 * matrix.total * (matrix.size - 1))


class OfPabak(Jackknife):
    least = -1.0

    def _without(self, matrix: Matrix, cells: Cells, taken: Array) -> tuple[Array, Array]:
        right = matrix.counts.trace() - taken * (cells.actual == cells.predicted)
        cases = matrix.total - taken
        return matrix.size * right - cases, (matrix.size - 1) * cases

    def _most_cases(self, matrix: Matrix) -> float:
        return matrix.total


@dataclass(frozen=True)
class OfOrderedKappa(Jackknife):
    power: int
    least = -1.0

    def _without(self, matrix: Matrix, cells: Cells, taken: Array) -> tuple[Array, Array]:
        from_row, from_column = map(self._distances_to, (matrix.column_totals, matrix.row_totals))
        own = np.abs(cells.actual - cells.predicted).astype(np.float64) ** self.power
        lost = from_row[cells.actual] + from_column[cells.predicted]
        expected = (matrix.row_totals * from_row).sum() - taken * lost + taken**2 * own
        observed = ((cells.cases * own).sum() - taken * own) * (matrix.total - taken)
        return expected - observed, expected

    def _most_cases(self, matrix: Matrix) -> float:
        expected = float((matrix.row_totals * self._distances_to(matrix.column_totals)).sum())
        return 2 * expected / float((matrix.size - 1) ** self.power * matrix.total)

    def _sizes(self, share: float, variance: float, most: float) -> tuple[float, float]:
        if not (variance and 0 < share < 1):
            return most, most
        # The lower limit allows for a distant error that the sample happens to lack.
        for_low = share * (1 - share + 0.25 / most) / (variance + 0.25 / most**2)
        return for_low, share * (1 - share) / variance

    def _distances_to(self, totals: Array) -> Array:
        """Returns the distances from each class, summed over the cases counted in `totals`."""
        places = np.arange(len(totals), dtype=np.float64)
        distance = np.abs(places[:, None] - places) ** self.power
        return np.asarray(np.einsum("ij,j->i", distance, totals.astype(np.float64)))


def _unlike_pairs(first: Array, second: Array) -> float:
    """Returns N² − Σ first × second, in a form that keeps its digits."""
    return float((first.astype(np.float64) * (second.sum() - second)).sum())
