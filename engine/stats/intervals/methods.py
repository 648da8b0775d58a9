"""Interval methods."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from engine.data.matrix import Array
from engine.text import Message, msg

DRAWS, RESAMPLES = 10_000, 2000
SEED = 2024

METHOD_NAMES = {
    "wilson": msg("Wilson"),
    "exact": msg("Clopper–Pearson"),
    "log": msg("Log method"),
    "bayesian": msg("Bayesian"),
    "delong": msg("DeLong"),
    "gwet": msg("Gwet"),
    "wald": msg("Wald"),
    "wilson_effective": msg("Wilson, effective cases"),
    "jackknife": msg("Wilson, by jackknife"),
    "wilson_positives": msg("Wilson, on the positives"),
    "weighted": msg("For weighted cases"),
    "clustered": msg("Wilson, by cluster"),
    "fleiss_cohen_everitt": msg("Fleiss, Cohen and Everitt"),
    "bootstrap": msg("Percentile bootstrap"),
    "normal": msg("Normal approximation"),
    "rao_scott": msg("Rao and Scott"),
    "obuchowski": msg("Obuchowski"),
    "begg_greenes": msg("Begg and Greenes"),
    "olofsson": msg("Olofsson et al."),
    "linearised": msg("Taylor linearisation"),
}
MethodSet: TypeAlias = Literal["conservative", "published"]
METHOD_SETS: dict[MethodSet, Message] = {
    "conservative": msg("Conservative, which hold with few cases"),
    "published": msg("Published, which a paper can cite"),
}


@dataclass(frozen=True)
class IntervalRule:
    method: Literal["wilson", "exact"] = "wilson"
    level: float = 0.95
    auc: Literal["wilson", "delong"] | None = None  # None follows the set of methods.
    methods: MethodSet = "conservative"
    are_methods_chosen: bool = False  # Until they are, the set follows the field.

    def __post_init__(self) -> None:
        if not 0 < self.level < 1:
            raise ValueError("the level must lie between 0 and 1")

    @property
    def is_published(self) -> bool:
        return self.methods == "published"

    @property
    def uses_delong(self) -> bool:
        return self.auc == "delong" if self.auc else self.is_published

    @property
    def tail(self) -> float:
        return (1 - self.level) / 2

    @property
    def z(self) -> float:
        return -NormalDist().inv_cdf(self.tail)

    def proportion(self, part: ArrayLike, whole: ArrayLike) -> tuple[Array, Array]:
        if self.method == "exact":
            return clopper_pearson(part, whole, self.tail)
        return wilson(part, whole, self.z)

    def of_draws(self, draws: Array, estimate: float) -> tuple[float, float]:
        """Returns equal tails of a posterior, widened to hold the estimate."""
        draws = draws[~np.isnan(draws)]
        outside = int(self.tail * len(draws))
        low = np.partition(draws, outside)[outside]
        high = np.partition(draws, -1 - outside)[-1 - outside]
        return min(float(low), estimate), max(float(high), estimate)

    def of_ratio(self, ratio: float, log_variance: float) -> tuple[float, float]:
        factor = math.exp(self.z * math.sqrt(log_variance))
        return ratio / factor, ratio * factor


def wilson(part: ArrayLike, whole: ArrayLike, z: float) -> tuple[Array, Array]:
    x, n = np.asarray(part, dtype=np.float64), np.asarray(whole, dtype=np.float64)
    with np.errstate(divide="ignore", invalid="ignore"):
        centre = (x + z * z / 2) / (n + z * z)
        half = z * np.sqrt(x * (n - x) / n + z * z / 4) / (n + z * z)
    return np.where(x == 0, 0.0, centre - half), np.where(x == n, 1.0, centre + half)


def share_limits(share: float, cases: float, z: float) -> tuple[float, float]:
    """Returns Wilson's interval, for a number of cases that need not be whole."""
    low, high = wilson(share * cases, cases, z)
    return max(min(float(low), share), 0.0), min(max(float(high), share), 1.0)


def effective_cases(share: float, variance: float, units: float, most: float) -> float:
    """Returns how many yes-or-no cases would vary as much.

    It tends to `most` as the variance vanishes.
    """
    return ((units - 1) * share * (1 - share) + 0.5) / ((units - 1) * variance + 0.5 / most)


def clopper_pearson(part: ArrayLike, whole: ArrayLike, tail: float) -> tuple[Array, Array]:
    from scipy.special import betainccinv, betaincinv

    x, n = np.asarray(part, dtype=np.float64), np.asarray(whole, dtype=np.float64)
    low, high = betaincinv(x, n - x + 1, tail), betainccinv(x + 1, n - x, tail)
    return np.where(x == 0, 0.0, low), np.where(x == n, 1.0, high)


def dirichlet_draws(shapes: Array, seed: int = SEED, draws: int = DRAWS) -> Array:
    """Returns one row of draws a cell. They are not normalised, as no metric depends on the total."""
    generator = np.random.default_rng(seed)
    result = np.empty((shapes.size, draws))
    flat = shapes.ravel()
    # In order of size, so that reordering or swapping classes leaves the limits as they were.
    for cell in np.argsort(flat, kind="stable"):
        generator.standard_gamma(flat[cell], out=result[cell])
    return result.reshape(*shapes.shape, draws)


def prior(classes: int) -> Array:
    """Returns one case spread over the diagonal and one over the errors: ½ a cell for two classes."""
    return np.where(np.eye(classes, dtype=bool), 1 / classes, 1 / (classes * (classes - 1)))
