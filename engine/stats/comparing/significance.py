"""Significance tests."""

import math
from collections.abc import Sequence

import numpy as np

ALPHA = 0.05
_UNDERFLOW = 750  # exp(−750) is 0.


def binomial_at_least(successes: int, trials: int, chance: float) -> float:
    if successes <= 0:
        return 1.0
    # By Hoeffding's bound one tail is too small for a float, and scipy is slow to load.
    excess = successes - trials * chance
    if 2 * (abs(excess) - 1) ** 2 > _UNDERFLOW * trials:
        return 0.0 if excess > 0 else 1.0
    from scipy.special import betainc

    return float(betainc(float(successes), float(trials - successes + 1), chance))


def normal_two_sided(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def mcnemar(only_first_right: int, only_second_right: int) -> float:
    """The test is exact and two-sided."""
    larger = max(only_first_right, only_second_right)
    return min(1.0, 2 * binomial_at_least(larger, only_first_right + only_second_right, 0.5))


def fisher_greater(part: int, whole: int, other_part: int, other_whole: int) -> float:
    """Returns the p of a one-sided Fisher test that the first rate is the higher one."""
    marked, total = part + other_part, whole + other_whole
    if not (whole and other_whole and 0 < marked < total):
        return 1.0
    mean = whole * marked / total
    spread = math.sqrt(mean * (total - marked) / total * other_whole / (total - 1))
    if spread > 1000:
        tail = normal_two_sided((part - 0.5 - mean) / spread) / 2
        return tail if part - 0.5 > mean else 1 - tail
    reach = int(40 * spread) + 200
    first = max(0, marked - other_whole, int(mean) - reach)
    last = min(whole, marked, int(mean) + reach)
    # Each chance from the one before, as factorials of large counts lose all their digits.
    x = np.arange(first, last, dtype=np.float64)
    ratios = (whole - x) * (marked - x) / ((x + 1) * (other_whole - marked + x + 1))
    logs = np.append(0.0, np.cumsum(np.log(ratios)))
    chances = np.exp(logs - logs.max())
    return float(chances[max(part - first, 0) :].sum() / chances.sum())


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted = [0.0] * len(p_values)
    running = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        running = max(running, (len(p_values) - rank) * p_values[index])
        adjusted[index] = min(running, 1.0)
    return adjusted
