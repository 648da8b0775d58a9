"""Two models judged on the same cases."""

import math
from dataclasses import dataclass

import numpy as np

from engine.data.matrix import Array, Counts
from engine.stats.estimates import many_class_quotient
from engine.stats.intervals import dirichlet_draws
from engine.stats.records import MatrixMetric
from engine.stats.significance import normal_two_sided

_MANY_CLASS_DRAWS = 4000


@dataclass(frozen=True)
class AucDifference:
    value: float
    standard_error: float

    @property
    def p(self) -> float:
        if not self.standard_error:
            return 0.0 if self.value else 1.0
        return normal_two_sided(self.value / self.standard_error)


def paired_delong(change: Array, is_positive: Array, weights: Array | None) -> AucDifference | None:
    """`change` is each case's placement under one model less that under the other."""
    variance = 0.0
    for side in (is_positive, ~is_positive):
        values, counted = change[side], None if weights is None else weights[side]
        cases = len(values) if counted is None else int(counted.sum())
        if cases < 2:
            return None
        mean = float(np.average(values, weights=counted))
        variance += float(np.average((values - mean) ** 2, weights=counted)) / (cases - 1)
    return AucDifference(mean, math.sqrt(variance))


class PairedPosterior:
    """A Dirichlet posterior over (actual, first model's call, second model's call)."""

    def __init__(self, joint: Array, positive: int | None, beta: float) -> None:
        self._positive, self._beta = positive, beta
        if positive is None:
            draws = dirichlet_draws(joint.astype(np.float64), draws=_MANY_CLASS_DRAWS)
        else:
            # A quarter a cell gives each model's own table its usual half a cell.
            draws = dirichlet_draws(joint + 0.25)
        self._tables = [np.moveaxis(draws.sum(axis=other), -1, 0) for other in (2, 1)]
        self._counts = [Counts.per_class(tables) for tables in self._tables]

    def change(self, metric: MatrixMetric) -> Array:
        """Draws of the second model's value less the first's."""
        first, second = (self._draws(metric, side) for side in (0, 1))
        return np.asarray(second - first)

    def _draws(self, metric: MatrixMetric, side: int) -> Array:
        counts = self._counts[side]
        if self._positive is None:
            part, whole = many_class_quotient(metric, counts, self._tables[side])
            with np.errstate(invalid="ignore"):
                return np.asarray(part / whole)
        assert metric.formula
        return metric.formula.evaluate(Counts(*(c[:, self._positive] for c in counts)), self._beta)


def accuracy_change(both_or_neither: int, only_first: int, only_second: int) -> Array:
    """Draws of the change in accuracy, for any number of classes."""
    same, lost, won = dirichlet_draws(
        np.array([both_or_neither + 1, only_first + 0.5, only_second + 0.5])
    )
    return np.asarray((won - lost) / (same + lost + won))
