"""Whether samples of cases differ from one another."""

import math
from collections.abc import Sequence

import numpy as np

from engine.data.curve import Curve
from engine.data.matrix import Array
from engine.stats.comparing.significance import fisher_greater, normal_two_sided


def shares_differ(first: tuple[int, int], second: tuple[int, int]) -> float:
    """Returns the p of Fisher's test of two (part, whole), with the smaller tail doubled."""
    return min(1.0, 2 * min(fisher_greater(*first, *second), fisher_greater(*second, *first)))


def score_shift(first: Curve, second: Curve, of_positives: bool) -> tuple[float, float] | None:
    """Returns the Kolmogorov–Smirnov distance between one class's scores in two samples, and its p.

    The distance is positive where the second sample's scores are the higher ones there.
    """
    from scipy.special import kolmogorov

    sizes = [curve.positives if of_positives else curve.negatives for curve in (first, second)]
    if not all(sizes):
        return None
    scores = np.concatenate([curve.thresholds[curve.outline()] for curve in (first, second)])

    def share_reaching(curve: Curve) -> Array:
        running = curve.tp if of_positives else curve.fp
        if curve.below:
            return np.asarray(1 - running[np.searchsorted(curve.thresholds, scores)] / running[-1])
        points = len(curve) - 1 - np.searchsorted(curve.thresholds[::-1], scores)
        return np.asarray(running[points] / running[-1])

    gaps = share_reaching(second) - share_reaching(first)
    distance = float(gaps[np.abs(gaps).argmax()])
    return distance, float(kolmogorov(abs(distance) * math.sqrt(math.prod(sizes) / sum(sizes))))


def trend(shares: Sequence[tuple[float, float]]) -> tuple[float, float]:
    """Runs Cochran and Armitage's test of (part, whole) in equal steps: the slope for a step, and p."""
    parts, wholes = np.array(shares, dtype=np.float64).T
    if np.count_nonzero(wholes) < 2 or not 0 < parts.sum() < wholes.sum():
        return 0.0, 1.0
    steps = np.arange(len(shares)) - np.average(np.arange(len(shares)), weights=wholes)
    overall, squares = parts.sum() / wholes.sum(), (wholes * steps**2).sum()
    slope = float((steps * (parts - wholes * overall)).sum() / squares)
    return slope, normal_two_sided(slope / math.sqrt(overall * (1 - overall) / squares))


def departure_from_line(shares: Sequence[tuple[float, float]], slope: float) -> float:
    """Returns the p-value of what the trend leaves unexplained."""
    from scipy.special import chdtrc

    parts, wholes = np.array(shares, dtype=np.float64).T
    used = wholes > 0
    if used.sum() < 3 or not 0 < parts.sum() < wholes.sum():
        return 1.0
    steps = np.arange(len(shares)) - np.average(np.arange(len(shares)), weights=wholes)
    overall = parts.sum() / wholes.sum()
    misses = (parts - wholes * (overall + slope * steps))[used] ** 2 / wholes[used]
    return float(chdtrc(used.sum() - 2, misses.sum() / (overall * (1 - overall))))
