"""How many cases of one class a study needs. Sizes use the interval that will judge it."""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from engine.data.matrix import Array
from engine.stats.comparing.paired import tango_parts
from engine.stats.intervals.methods import IntervalRule
from engine.text import msg
from engine.text.errors import InputError

MOST_CASES = 1_000_000
_TOO_MANY = msg("That would take more than {n} cases. Ask for less.", n=MOST_CASES)
_SCANNED = 256
_BELL = NormalDist()


def cases_for_width(expected: float, width: float, rule: IntervalRule) -> int:
    def is_narrow(n: int) -> bool:
        low, high = rule.proportion(expected * n, n)
        return bool(high - low <= width)

    return _least(is_narrow)


def cases_with_misses(floor: float, misses: int, rule: IntervalRule) -> int:
    return _least(lambda n: n > misses and bool(_shows(n - misses, n, floor, rule)), misses + 1)


def cases_for_floor(floor: float, expected: float, power: float, rule: IntervalRule) -> int:
    """Power rises in a saw-tooth, so this is the size from which it stays high enough."""

    def is_safe(n: int) -> bool:
        # A pass mark two higher takes more power away than any tooth does.
        return bool(chance_of_passing(pass_marks(n, floor, rule) + 2, n, expected) >= power)

    spreads = math.sqrt(floor * (1 - floor)), math.sqrt(expected * (1 - expected))
    top = _least(is_safe, _normal_size(*spreads, expected - floor, power, rule))
    while True:
        sizes = np.arange(max(top - _SCANNED, 0), top)
        is_weak = chance_of_passing(pass_marks(sizes, floor, rule), sizes, expected) < power
        if is_weak.any():
            return int(sizes[is_weak][-1]) + 1
        top -= _SCANNED


def pass_marks(cases: ArrayLike, floor: float, rule: IntervalRule) -> Array:
    """Returns the least count whose lower limit meets the floor; one more than the cases if none does."""
    n = np.asarray(cases, dtype=np.float64)
    near = n * floor + rule.z * np.sqrt(n * floor * (1 - floor))
    marks = np.clip(np.floor(near) - 2, 1, n + 1)
    while (is_short := (marks <= n) & ~_shows(np.minimum(marks, n), n, floor, rule)).any():
        marks = marks + is_short
    return np.asarray(marks)


def chance_of_passing(marks: ArrayLike, cases: ArrayLike, share: float) -> Array:
    from scipy.special import betainc

    spare = np.subtract(cases, marks)
    chances = betainc(np.maximum(marks, 1), np.maximum(spare, 0) + 1, share)
    return np.select([spare < 0, np.equal(marks, 0)], [0.0, 1.0], chances)


def positives_for_auc(
    floor: float, expected: float, ratio: float, power: float, rule: IntervalRule
) -> float:
    """Follows Obuchowski (1994), with `ratio` negatives for each positive.

    The result is not rounded.
    """

    def spread(auc: float) -> float:
        squared = (1.414 * _BELL.inv_cdf(auc)) ** 2
        return math.sqrt(
            0.0099 * math.exp(-squared / 2) * (5 * squared + 8 + (squared + 8) / ratio)
        )

    return _normal_size(spread(floor), spread(expected), expected - floor, power, rule)


def cases_for_pair(fixed: float, broke: float, power: float, rule: IntervalRule) -> int:
    """Returns the size for the exact McNemar test, where these shares are right under one test only."""
    differing, gap = fixed + broke, abs(fixed - broke)
    spreads = math.sqrt(differing), math.sqrt(differing - gap**2)
    return _least(
        lambda n: power_of_pair(n, fixed, broke, rule) >= power,
        _normal_size(*spreads, gap, power, rule),
    )


def power_of_pair(cases: int, fixed: float, broke: float, rule: IntervalRule) -> float:
    share = min(fixed + broke, 1.0)
    differing, chances = _likely_counts(cases, share)
    # The test rejects just when the exact interval of the larger share clears a half.
    marks = pass_marks(differing, 0.5, IntervalRule("exact", rule.level))
    return float(chances @ chance_of_passing(marks, differing, max(fixed, broke) / share))


def cases_for_margin(
    margin: float, fixed: float, broke: float, power: float, rule: IntervalRule
) -> int:
    """Returns the size for Tango's lower limit to lie above minus the margin."""
    spread = math.sqrt(max(fixed + broke - (fixed - broke) ** 2, 0))
    spread_if_not = math.sqrt(max(spread**2, margin * (1 - margin)))
    return _least(
        lambda n: power_of_margin(n, margin, fixed, broke, rule) >= power,
        _normal_size(spread_if_not, spread, fixed - broke + margin, power, rule),
    )


def power_of_margin(
    cases: int, margin: float, fixed: float, broke: float, rule: IntervalRule
) -> float:
    """Returns, for each number of cases broken, the chance that enough of the others are fixed."""
    broken, chances = _likely_counts(cases, broke)
    too_few, enough = np.full(len(broken), -1), cases - broken + 1
    while (enough - too_few > 1).any():
        middle = np.maximum((too_few + enough) // 2, 0)
        gap, variance = tango_parts(cases, middle, broken, -margin)
        is_shown = (gap > 0) & (gap**2 > rule.z**2 * variance)
        too_few, enough = np.where(is_shown, too_few, middle), np.where(is_shown, middle, enough)
    share = min(fixed / (1 - broke), 1.0)
    return float(chances @ chance_of_passing(enough, cases - broken, share))


def _likely_counts(cases: int, share: float) -> tuple[Array, Array]:
    """Returns those of a binomial that have any chance to speak of, and their chances."""
    reach = 7 * math.sqrt(cases * share * (1 - share)) + 10
    least, most = max(int(cases * share - reach), 0), min(int(cases * share + reach), cases)
    counts = np.arange(least, most + 2)
    return counts[:-1], -np.diff(chance_of_passing(counts, cases, share))


def _shows(hits: ArrayLike, cases: ArrayLike, floor: float, rule: IntervalRule) -> Array:
    if rule.method == "exact":  # The same as asking for the limit, and many times quicker.
        return np.asarray(chance_of_passing(hits, cases, floor) <= rule.tail)
    return np.asarray(rule.proportion(hits, cases)[0] >= floor)


def _normal_size(
    spread_if_not: float, spread_if_so: float, gap: float, power: float, rule: IntervalRule
) -> float:
    reach = rule.z * spread_if_not + _BELL.inv_cdf(power) * spread_if_so
    if reach > gap * math.sqrt(MOST_CASES):
        raise InputError(_TOO_MANY)
    return (reach / gap) ** 2


def _least(is_enough: Callable[[int], bool], guess: float = 1) -> int:
    """Steps out from the guess until the answer is bracketed, and then halves."""
    high = max(int(guess), 1)
    low, step = high - 1, 1
    while not is_enough(high):
        if high >= MOST_CASES:
            raise InputError(_TOO_MANY)
        low, high, step = high, min(high + step, MOST_CASES), 2 * step
    while low and is_enough(low):
        low, high, step = max(low - step, 0), low, 2 * step
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return high
