"""Whether a score ranks the cases any differently from guessing."""

import math
from weakref import WeakKeyDictionary

from engine.data.curve import Curve
from engine.stats.areas import summarise
from engine.stats.significance import normal_two_sided

_known: WeakKeyDictionary[Curve, float] = WeakKeyDictionary()


def p_against_guessing(curve: Curve) -> float | None:
    """Mann–Whitney's two-sided test of an AUC of 0.5, corrected for ties and for continuity."""
    if not (curve.positives and curve.negatives):
        return None
    if curve not in _known:
        pairs, n = float(curve.positives * curve.negatives), curve.positives + curve.negatives
        tied = ((positives + negatives) / n for _, positives, negatives, _, _ in curve.steps())
        untied = 1 - sum(float((shares**3).sum()) for shares in tied)
        variance = pairs / 12 * n * n / (n - 1) * untied
        gap = max(abs(summarise(curve).auc - 0.5) * pairs - 0.5, 0)
        _known[curve] = normal_two_sided(gap / math.sqrt(variance)) if variance > 0 else 1.0
    return _known[curve]
