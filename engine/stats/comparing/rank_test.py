"""Whether a score ranks the cases any differently from guessing."""

import math

from engine.data.curve import Curve
from engine.stats.comparing.significance import normal_two_sided
from engine.stats.metrics.areas import summarise


def p_against_guessing(curve: Curve, by_delong: bool = False) -> float | None:
    """Returns the p of Mann–Whitney's two-sided test of an AUC of 0.5, corrected for ties and for
    continuity. DeLong's test in its place agrees with DeLong's interval.
    """
    if not (curve.positives and curve.negatives):
        return None
    summary = summarise(curve)
    if by_delong:
        return normal_two_sided((summary.auc - 0.5) / math.sqrt(summary.auc_variance))
    pairs, n = float(curve.positives * curve.negatives), curve.positives + curve.negatives
    variance = pairs / 12 * n * n / (n - 1) * (1 - summary.ties)
    gap = max(abs(summary.auc - 0.5) * pairs - 0.5, 0)
    return normal_two_sided(gap / math.sqrt(variance)) if variance > 0 else 1.0
