"""How the scores of each class are spread, and how the share of positives runs along them."""

import numpy as np

from engine.data.curve import Curve
from engine.data.matrix import Array

_BINS, _POINTS, _SPAN = 400, 60, 0.75


def quartiles(curve: Curve, of_positives: bool) -> Array:
    """Interpolates between the ordered scores, as R and Excel do. The class must occur."""
    running = (curve.tp if of_positives else curve.fp)[1:]
    ranks = np.array([0.25, 0.5, 0.75]) * (running[-1] - 1)
    below, above = (
        curve.scores[np.searchsorted(running, end(ranks), "right")] for end in (np.floor, np.ceil)
    )
    return np.sort(below + (above - below) * (ranks % 1))


def smooth_calibration(curve: Curve) -> tuple[Array, Array]:
    """Returns stated probabilities, and the observed shares by local linear regression (loess)."""
    stated = curve.scores / curve.certainty
    stated = 1 - stated if curve.below else stated
    positives, cases = np.diff(curve.tp).astype(float), np.diff(curve.tp + curve.fp).astype(float)
    if len(stated) > _BINS:
        bins = (np.cumsum(cases) * (_BINS / cases.sum())).astype(np.int64)
        sums = np.array([np.bincount(bins, each) for each in (stated * cases, positives, cases)])
        stated, positives, cases = sums[:, sums[2] > 0]
        stated = stated / cases
    places = np.linspace(stated.min(), stated.max(), _POINTS)
    return places, np.clip([_fitted(stated - at, positives, cases) for at in places], 0, 1)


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
