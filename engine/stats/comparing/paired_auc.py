"""Two models' ROC AUCs on the same cases."""

import math
from dataclasses import dataclass

import numpy as np

from engine.data.matrix import Array
from engine.stats.comparing.significance import normal_two_sided
from engine.stats.intervals.methods import IntervalRule
from engine.stats.metrics.records import Difference
from engine.stats.metrics.scores import ROC_AUC

_ROUNDING = 1e-28


@dataclass(frozen=True)
class Placed:
    """Holds the placements of one class's cases under one model."""

    placements: Array
    weights: Array | None


@dataclass(frozen=True)
class AucChange:
    value: float
    sizes: tuple[int, ...]  # Of the two classes.
    variances: tuple[float, ...]  # Each class's part of DeLong's variance.

    @classmethod
    def of(cls, value: float, first: list[Placed], second: list[Placed]) -> "AucChange":
        sizes, variances = [], []
        for before, after in zip(first, second, strict=True):
            weights = before.weights
            size = len(before.placements) if weights is None else int(weights.sum())
            squares = after.placements - before.placements
            squares -= value
            squares *= squares
            variance = float(np.average(squares, weights=weights)) / max(size - 1, 1)
            sizes.append(size)
            variances.append(variance if variance > _ROUNDING else 0.0)
        return cls(value, tuple(sizes), tuple(variances))

    @property
    def delong_p(self) -> float | None:
        if min(self.sizes) < 2 or not any(self.variances):
            return None
        return normal_two_sided(self.value / math.sqrt(sum(self.variances)))

    def difference(self, rule: IntervalRule) -> Difference:
        """DeLong's own interval is too narrow for high AUCs at any size, and so is widened."""
        from scipy.special import stdtr, stdtrit

        variance = sum(self.variances)
        if min(self.sizes) < 2:
            reach, p = math.inf, 1.0
        elif rule.uses_delong and variance:
            error = math.sqrt(variance)
            reach, p = rule.z * error, normal_two_sided(self.value / error)
        else:
            error = math.sqrt(variance + sum(1 / size**2 for size in self.sizes) / 16)
            freedom = float(min(self.sizes) - 1)
            if variance:
                parts = zip(self.variances, self.sizes, strict=True)
                freedom = variance**2 / sum(part**2 / (size - 1) for part, size in parts)
            reach = -float(stdtrit(freedom, rule.tail)) * error
            p = 2 * float(stdtr(freedom, -abs(self.value) / error))
        low, high = max(self.value - reach, -1.0), min(self.value + reach, 1.0)
        return Difference(ROC_AUC, self.value, low, high, p)
