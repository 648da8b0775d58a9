"""Summaries of a whole curve, and their intervals."""

import math
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from engine.data.curve import Curve
from engine.stats.intervals import IntervalRule, wilson

CLIP = float(np.finfo(np.float64).eps)


@dataclass(frozen=True)
class Summary:
    """NaN stands for undefined."""

    auc: float
    auc_variance: float
    average_precision: float
    ks: float
    brier: float
    log_loss: float
    clipped: int


_summaries: WeakKeyDictionary[Curve, Summary] = WeakKeyDictionary()


def summarise(curve: Curve) -> Summary:
    if curve not in _summaries:
        with np.errstate(divide="ignore", invalid="ignore"):
            _summaries[curve] = _summarise(curve)
    return _summaries[curve]


def _summarise(curve: Curve) -> Summary:
    p, n = np.float64(curve.positives), np.float64(curve.negatives)
    # Sums over the cases of their DeLong placements, as losses: 1 − the usual placement.
    lost = lost_squared_pos = lost_squared_neg = precisions = ks = np.float64(0)
    squared_error = surprise = clipped = np.float64(0)
    for score, pos, neg, tp, fp in curve.steps():
        negatives_ahead, positives_behind = fp - neg / 2, p - tp + pos / 2
        weighted = pos * negatives_ahead
        lost += weighted.sum()
        lost_squared_pos += (weighted * negatives_ahead).sum()
        lost_squared_neg += (neg * positives_behind**2).sum()
        precisions += (pos * tp / (tp + fp)).sum()
        ks = np.maximum(ks, np.abs(tp * n - fp * p).max())
        if curve.is_probability:
            own, other = (neg, pos) if curve.below else (pos, neg)
            rest = 1 - score
            squared_error += (own * rest**2 + other * score**2).sum()
            for cases, probability in ((own, score), (other, rest)):
                surprise -= (cases * np.log(np.clip(probability, CLIP, 1 - CLIP))).sum()
                clipped += cases[probability < CLIP].sum()
    loss = lost / (p * n)
    variance = (lost_squared_pos / (n * n * p) - loss**2) / (p - 1)
    variance += (lost_squared_neg / (p * p * n) - loss**2) / (n - 1)
    return Summary(
        auc=float((p * n - lost) / (p * n)),
        auc_variance=float(variance),
        average_precision=float(precisions / p),
        ks=float(ks / (p * n)),
        brier=float(squared_error / (p + n)),
        log_loss=float(surprise / (p + n)),
        clipped=int(clipped),
    )


def auc_interval(curve: Curve, rule: IntervalRule) -> tuple[float, float, str]:
    summary = summarise(curve)
    auc, variance = summary.auc, summary.auc_variance
    if not (0 < auc < 1 and 0 < variance < math.inf):
        return *_score_interval(auc, curve.positives, curve.negatives, rule.z), "newcombe"
    odds = auc / (1 - auc)
    low, high = rule.of_ratio(odds, variance / (auc * (1 - auc)) ** 2)
    return low / (1 + low), high / (1 + high), "delong_logit"


def average_precision_interval(curve: Curve, rule: IntervalRule) -> tuple[float, float, str]:
    """AP is a mean over the positives of values within 0–1, so it is treated as their share."""
    value = min(summarise(curve).average_precision, 1.0)
    low, high = wilson(value * curve.positives, curve.positives, rule.z)
    return float(low), float(high), "wilson_positives"


def _score_interval(auc: float, positives: int, negatives: int, z: float) -> tuple[float, float]:
    """Every true area whose Hanley–McNeil variance leaves the observed one within z."""
    mean_size = (positives + negatives) / 2 - 1

    def plausible(t: float) -> bool:
        shape = 1 + mean_size * ((1 - t) / (2 - t) + t / (1 + t))
        return (t - auc) ** 2 <= z * z * t * (1 - t) * shape / (positives * negatives)

    def limit(outside: float) -> float:
        inside = auc
        for _ in range(60):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if plausible(middle) else (inside, middle)
        return inside

    return limit(0.0), limit(1.0)
