"""The interval of precision or NPV where the share of positives is stated, and so has no error."""

import numpy as np

from engine.data.matrix import Array, Counts
from engine.stats.intervals.methods import IntervalRule
from engine.stats.intervals.weighted import WeightedCounts
from engine.stats.metrics.records import MatrixMetric
from engine.stats.metrics.two_class import PRECISION


def predictive_limits(
    metric: MatrixMetric,
    counts: Counts,
    weighted: WeightedCounts | None,
    prevalence: float,
    rule: IntervalRule,
) -> tuple[Array, Array]:
    """Carries over the log interval of the likelihood ratio (Mercaldo 2007). Counts may be arrays."""
    cells = np.array(counts.floats())
    if weighted:
        unseen = np.array(weighted.unseen)
        cells, variances = cells + unseen / 2, np.array(weighted.squares) + unseen**2 / 2
    else:
        variances = cells = cells + 0.5 * (cells == 0).any(axis=0)
    if metric is not PRECISION:
        cells, variances, prevalence = cells[::-1], variances[::-1], 1 - prevalence
    wholes = cells[[0, 2]] + cells[[1, 3]]
    parts, rests = cells[[0, 2]], cells[[1, 3]]
    of_logs = (variances[[0, 2]] * (rests / parts) ** 2 + variances[[1, 3]]) / wholes**2
    reach = np.exp(rule.z * np.sqrt(of_logs.sum(axis=0)))
    right, wrong = parts / wholes
    low, high = (
        prevalence * ratio / (prevalence * ratio + 1 - prevalence)
        for ratio in (right / wrong / reach, right / wrong * reach)
    )
    return low, high
