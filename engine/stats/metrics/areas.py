"""Summaries of a whole curve, and their intervals."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.data.curve import Curve, in_halves
from engine.data.matrix import Array
from engine.stats.intervals.methods import IntervalRule, effective_cases, share_limits, wilson
from engine.stats.intervals.published import normal_limits
from engine.system.lazy import kept

CLIP = float(np.finfo(np.float64).eps)


@dataclass(frozen=True)
class CurveSummary:
    """NaN stands for undefined."""

    auc: float
    auc_variance: float
    # For the positives and the negatives, the sum of squares of their placements about the AUC.
    auc_spreads: tuple[float, float]
    average_precision: float
    ks: float
    ties: float  # The sum of the cubes of each score's share of the cases.
    brier: float
    brier_variance: float
    log_loss: float
    clipped: int


@kept
def summarise(curve: Curve) -> CurveSummary:
    with np.errstate(divide="ignore", invalid="ignore"):
        return _summarise(curve)


def _sums(curve: Curve, part: int) -> Array:
    """Sums over one part of the curve. The first is a maximum."""
    p, n = np.float64(curve.positives), np.float64(curve.negatives)
    # Sums over the cases of their DeLong placements, as losses: 1 − the usual placement.
    lost = lost_squared_pos = lost_squared_neg = precisions = ks = ties = np.float64(0)
    squared_error = fourth_powers = surprise = clipped = np.float64(0)
    for score, pos, neg, tp, fp in curve.steps(part, 2):
        negatives_ahead, positives_behind = fp - neg / 2, p - tp + pos / 2
        weighted = pos * negatives_ahead
        lost += weighted.sum()
        lost_squared_pos += (weighted * negatives_ahead).sum()
        lost_squared_neg += (neg * positives_behind**2).sum()
        precisions += (pos * tp / (tp + fp)).sum()
        share = (pos + neg) / (p + n)
        ties += (share * share * share).sum()
        ks = np.maximum(ks, np.abs(tp * n - fp * p).max())
        if curve.is_probability:
            own, other = (neg, pos) if curve.below else (pos, neg)
            rest = 1 - score
            for cases, squares in ((own, rest**2), (other, score**2)):
                errors = cases * squares
                squared_error += errors.sum()
                fourth_powers += (errors * squares).sum()
            for cases, probability in ((own, score), (other, rest)):
                surprise -= (cases * np.log(np.clip(probability, CLIP, 1 - CLIP))).sum()
                clipped += cases[probability < CLIP].sum()
    of_ranks = lost, lost_squared_pos, lost_squared_neg, precisions, ties
    return np.array([ks, *of_ranks, squared_error, fourth_powers, surprise, clipped])


def _summarise(curve: Curve) -> CurveSummary:
    p, n = np.float64(curve.positives), np.float64(curve.negatives)
    parts = np.array(in_halves(partial(_sums, curve), (0, 1), len(curve)))
    ks, sums = parts[:, 0].max(), parts[:, 1:].sum(axis=0)
    lost, lost_squared_pos, lost_squared_neg, precisions, ties = sums[:5]
    squared_error, fourth_powers, surprise, clipped = sums[5:]
    loss = lost / (p * n)
    of_positives = np.maximum(lost_squared_pos / (n * n) - p * loss**2, 0)
    of_negatives = np.maximum(lost_squared_neg / (p * p) - n * loss**2, 0)
    brier = squared_error / (p + n)
    return CurveSummary(
        auc=float((p * n - lost) / (p * n)),
        auc_variance=float(of_positives / (p * (p - 1)) + of_negatives / (n * (n - 1))),
        auc_spreads=(float(of_positives), float(of_negatives)),
        average_precision=float(precisions / p),
        ks=float(ks / (p * n)),
        ties=float(ties),
        brier=float(brier),
        brier_variance=float(np.maximum(fourth_powers / (p + n) - brier**2, 0) / max(p + n - 1, 1)),
        log_loss=float(surprise / (p + n)),
        clipped=int(clipped),
    )


def auc_interval(curve: Curve, rule: IntervalRule) -> tuple[float, float, str]:
    """DeLong's has no width where the classes do not overlap, so the other stands in there."""
    summary = summarise(curve)
    auc, sizes = summary.auc, (curve.positives, curve.negatives)
    if (
        rule.uses_delong
        and 0 < auc < 1
        and (limits := normal_limits(auc, summary.auc_variance, rule.z))
    ):
        return *limits, "delong"
    # Each class's spread as a share of the most it can be, drawn toward 0.6 when cases are few.
    per_case = sum(
        (spread + 0.3) / ((size - 1) * auc * (1 - auc) + 0.5) / size
        for spread, size in zip(summary.auc_spreads, sizes, strict=True)
    )
    return *share_limits(auc, max(min(sizes), 1 / per_case), rule.z), "wilson_effective"


def brier_interval(curve: Curve, rule: IntervalRule) -> tuple[float, float, str]:
    summary, total = summarise(curve), curve.positives + curve.negatives
    if rule.is_published and (
        limits := normal_limits(summary.brier, summary.brier_variance, rule.z)
    ):
        return *limits, "normal"
    cases = effective_cases(summary.brier, summary.brier_variance, total, total)
    return *share_limits(summary.brier, cases, rule.z), "wilson_effective"


def average_precision_interval(curve: Curve, rule: IntervalRule) -> tuple[float, float, str]:
    """AP is a mean over the positives of values within 0–1, so it is treated as their share."""
    value = min(summarise(curve).average_precision, 1.0)
    low, high = wilson(value * curve.positives, curve.positives, rule.z)
    return float(low), float(high), "wilson_positives"


def placements(curve: Curve, scores: Array, is_positive: Array) -> Array:
    """Returns, for each case, the share of the other class that it is ranked rightly against."""
    order = np.argsort(scores)
    # Looked up in order: ten million random binary searches would take seconds.
    ascending = curve.scores if curve.below else curve.scores[::-1]
    step = np.empty(len(scores), dtype=np.int64)
    step[order] = np.minimum(np.searchsorted(ascending, scores[order]), len(ascending) - 1)
    if not curve.below:
        step = len(ascending) - 1 - step
    tp, fp = curve.tp.astype(np.float64), curve.fp.astype(np.float64)
    of_positive = 1 - (fp[:-1] + fp[1:]) / (2 * curve.negatives)
    of_negative = (tp[:-1] + tp[1:]) / (2 * curve.positives)
    return np.where(is_positive, of_positive[step], of_negative[step])
