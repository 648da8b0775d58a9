"""The lines and bins that plots draw."""

from dataclasses import dataclass

import numpy as np

from engine.data.curve import Curve
from engine.data.matrix import Array, Counts
from engine.system.lazy import kept


def reachable(counts: Counts, steps: int = 40) -> Counts:
    """Returns what turning calls at random gives: from no positives, through this matrix, to all."""
    c = counts.floats()
    kept, turned = np.linspace(0, 1, steps)[1:], np.linspace(0, 1, steps) ** 3
    tp = np.concatenate(([c.tp * 1e-9], c.tp * kept, c.tp + c.fn * turned))
    fp = np.concatenate(([c.fp * 1e-9], c.fp * kept, c.fp + c.tn * turned))
    return Counts(tp, c.tp + c.fn - tp, fp, c.fp + c.tn - fp)


def iso_f(level: float, beta: float) -> tuple[Array, Array]:
    """Returns the recalls and precisions that give one Fβ."""
    # In reciprocals the line is straight, and both of its ends are exact for any β.
    weight = beta**2 / (1 + beta**2)
    along = np.concatenate(([0.0], np.geomspace(1e-4, 0.5, 60)))
    along = np.concatenate((along, 1 - along[::-1]))
    excess = 1 / level - 1
    return 1 / (1 + excess * along / weight), 1 / (1 + excess * (1 - along) / (1 - weight))


def net_benefit(counts: Counts, risk: Array) -> Array:
    c = counts.floats()
    return np.asarray((c.tp - c.fp * risk / (1 - risk)) / sum(c))


def decision_curve(curve: Curve, risks: Array) -> Array:
    """Returns the net benefit of acting on the cases whose probability of being positive reaches
    each risk.
    """
    cuts = np.round((1 - risks if curve.below else risks) * curve.certainty, 12)
    cuts = np.nextafter(cuts, np.inf) if curve.below else cuts
    return net_benefit(curve.counts(np.array([curve.index_at(cut) for cut in cuts])), risks)


def histogram(curve: Curve, bins: int) -> tuple[Array, Array, Array]:
    """Returns bin edges, with the positives and the negatives in each bin."""
    low, high = curve.possible_range
    edges = np.linspace(low, high if high > low else low + 1, bins + 1)
    # An edge meant as 0.15 must be 0.15 exactly, or that score falls in the bin below.
    edges[1:-1] = np.clip([float(f"{edge:.14g}") for edge in edges[1:-1]], low, edges[-1])
    return edges, *cases_between(curve, edges)


def cases_between(curve: Curve, edges: Array) -> tuple[Array, Array]:
    """Returns the positives and the negatives. The last bin holds its upper edge."""
    points = np.array([curve.index_at(edge) for edge in (*edges[:-1], np.inf)])
    return np.abs(np.diff(curve.tp[points])), np.abs(np.diff(curve.fp[points]))


@dataclass(frozen=True)
class Calibration:
    """It has a row for each group of cases with similar probabilities."""

    stated: Array  # Mean probability of being positive.
    positives: Array
    cases: Array

    @property
    def observed(self) -> Array:
        return np.asarray(self.positives / self.cases)


@kept
def calibration(curve: Curve, bins: int = 10) -> Calibration:
    edges, positives, negatives = histogram(curve, bins)
    points = [curve.index_at(edge) for edge in (*edges[:-1], np.inf)]
    sums = np.zeros(bins)
    for place in range(bins):
        first, last = sorted(points[place : place + 2])
        at_each = np.diff(curve.tp[first : last + 1] + curve.fp[first : last + 1])
        sums[place] = (curve.scores[first:last] * at_each).sum()
    cases = positives.astype(np.result_type(positives, np.int64)) + negatives
    used = cases > 0
    stated = sums[used] / cases[used] / curve.certainty
    return Calibration(1 - stated if curve.below else stated, positives[used], cases[used])


def gain(counts: Counts) -> tuple[Array, Array]:
    """Returns the share of all cases called positive, and the share of the positives found."""
    c = counts.floats()
    with np.errstate(invalid="ignore"):
        return (c.tp + c.fp) / sum(c), c.tp / (c.tp + c.fn)


def lift(counts: Counts) -> tuple[Array, Array]:
    called, found = gain(counts)
    with np.errstate(invalid="ignore"):
        return called, found / called
