"""Intervals for cases that come in clusters, such as the two eyes of one patient."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.data.matrix import Array
from engine.stats.intervals.methods import IntervalRule, effective_cases, share_limits
from engine.stats.intervals.published import normal_limits
from engine.stats.metrics.records import Estimate
from engine.text import msg

NOT_INDEPENDENT = msg(
    "Some cases share a patient or unit, so intervals and tests that need independent cases are left out."
)
NO_CLUSTERED_FORM = msg(
    "It has no interval, as none allows for cases that share a patient or unit."
)


def with_clustered_interval(
    estimate: Estimate, spread: "Callable[[], AucSpread] | None", rule: IntervalRule
) -> Estimate:
    """Gives the estimate that interval in place of its own.

    `spread` is known only of a ROC AUC.
    """
    if estimate.value is None or estimate.method is None:
        return estimate
    if spread is None:
        return Estimate(estimate.metric, estimate.value, note=NO_CLUSTERED_FORM)
    if rule.uses_delong and (limits := normal_limits(estimate.value, spread().variance, rule.z)):
        return Estimate(estimate.metric, estimate.value, *limits, "obuchowski")
    limits = share_limits(estimate.value, spread().cases, rule.z)
    return Estimate(estimate.metric, estimate.value, *limits, "clustered")


def ratio_variance(parts: Array, wholes: Array) -> float:
    """Returns Rao and Scott's variance of a share, from each cluster's part and whole."""
    total = float(wholes.sum())
    residuals = parts - float(parts.sum()) / total * wholes
    return _unbiased(int(np.count_nonzero(wholes))) * float((residuals**2).sum()) / total**2


def effective_sample_size(parts: Array, wholes: Array) -> float:
    """Returns how many independent cases a share is worth, from each cluster's part and whole."""
    parts, wholes = (each[wholes > 0].astype(np.float64) for each in (parts, wholes))
    clusters, total = len(wholes), float(wholes.sum())
    share = float(parts.sum()) / total
    variance = ratio_variance(parts, wholes)
    if_all_alike = total**2 / float((wholes**2).sum())
    return min(total, effective_cases(share, variance, clusters, if_all_alike))


class AucSpread(NamedTuple):
    variance: float  # Obuchowski's.
    cases: float  # The independent ones that it is worth.


def clustered_auc_spread(
    placements: Array, is_positive: Array, clusters: Array, weights: Array | None
) -> AucSpread:
    """Both classes must occur."""
    weight = np.ones(len(clusters)) if weights is None else weights.astype(np.float64)
    auc = float(np.average(placements[is_positive], weights=weight[is_positive]))
    pulls, sizes = [], []
    for side in (is_positive, ~is_positive):
        own = weight * side
        pulls.append(np.bincount(clusters, own * (placements - auc)) / own.sum())
        sizes.append(int(np.count_nonzero(np.bincount(clusters, own))))
    apart = [_unbiased(k) * float((pull**2).sum()) for pull, k in zip(pulls, sizes, strict=True)]
    in_all = int(np.count_nonzero(np.bincount(clusters, weight)))
    together = 2 * _unbiased(in_all) * float((pulls[0] * pulls[1]).sum())
    inflation = max(1 + together / sum(apart), 0) if sum(apart) else 0
    cases = 1 / sum(
        (k * (k - 1) * variance * inflation + 0.3) / ((k - 1) * auc * (1 - auc) + 0.5) / k
        for variance, k in zip(apart, sizes, strict=True)
    )
    return AucSpread(sum(apart) + together if min(sizes) > 1 else 0.0, cases)


def _unbiased(clusters: int) -> float:
    return clusters / max(clusters - 1, 1)
