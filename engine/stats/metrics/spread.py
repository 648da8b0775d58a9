"""How the scores of each class are spread, and how the share of positives runs along them."""

import numpy as np

from engine.data.curve import Curve
from engine.data.matrix import Array
from engine.stats.metrics.plot_lines import Calibration

_BINS, _POINTS, _SPAN = 400, 60, 0.75


def quartiles(curve: Curve, of_positives: bool) -> Array:
    """Interpolates between the ordered scores, as R and Excel do. The class must occur."""
    running = (curve.tp if of_positives else curve.fp)[1:]
    ranks = np.array([0.25, 0.5, 0.75]) * (running[-1] - 1)
    below, above = (
        curve.scores[np.searchsorted(running, end(ranks), "right")] for end in (np.floor, np.ceil)
    )
    return np.sort(below + (above - below) * (ranks % 1))


def equal_groups(curve: Curve, most: int) -> Calibration:
    """Pools the cases in order of probability. Those with the same score stay together."""
    stated = curve.scores / curve.certainty
    stated = 1 - stated if curve.below else stated
    positives, cases = np.diff(curve.tp).astype(float), np.diff(curve.tp + curve.fp).astype(float)
    if len(stated) <= most:
        return Calibration(stated, positives, cases)
    middles = np.cumsum(cases) - cases / 2
    groups = (middles * (most / cases.sum())).astype(np.int64)
    sums = np.array([np.bincount(groups, each) for each in (stated * cases, positives, cases)])
    stated, positives, cases = sums[:, sums[2] > 0]
    return Calibration(stated / cases, positives, cases)


def smooth_calibration(curve: Curve) -> tuple[Array, Array]:
    """Returns stated probabilities, and the observed shares by local linear regression (loess)."""
    groups = equal_groups(curve, _BINS)
    places = np.linspace(groups.stated.min(), groups.stated.max(), _POINTS)
    fitted = [_fitted(groups.stated - at, groups.positives, groups.cases) for at in places]
    return places, np.clip(fitted, 0, 1)


def _fitted(offsets: Array, positives: Array, cases: Array) -> float:
    order = np.argsort(np.abs(offsets))
    last = np.searchsorted(np.cumsum(cases[order]), np.floor(_SPAN * cases.sum()))
    reach = abs(offsets[order[min(last, len(order) - 1)]]) * (1 + 1e-6) + 1e-12
    near = np.clip(1 - np.abs(offsets / reach) ** 3, 0, None) ** 3
    weights = near * cases
    centre, share = weights @ offsets / weights.sum(), near @ positives / weights.sum()
    spread = weights @ (offsets - centre) ** 2
    slope = (
        (near * positives) @ (offsets - centre) / spread if spread > 1e-12 * weights.sum() else 0
    )
    return float(share - slope * centre)
