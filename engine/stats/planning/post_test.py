"""The probability of being positive before a test, and after each of its results."""

from dataclasses import dataclass

from engine.data.matrix import Counts
from engine.data.zones import Zones
from engine.stats.metrics.records import Estimate
from engine.stats.metrics.two_class import PRECISION
from engine.stats.metrics.undecided import UndecidedFigures
from engine.stats.planning.forecast import Limits, after_result, forecast
from engine.stats.thresholds.costs import Use


@dataclass(frozen=True)
class After:
    ratio: Estimate  # The result's likelihood ratio.
    probability: float | None  # None for a result that never occurs.
    limits: Limits | None


@dataclass(frozen=True)
class PostTest:
    before: float
    positive: After
    negative: After
    undecided: After | None


def post_test(figures: UndecidedFigures, before: float | None) -> PostTest | None:
    """With no probability given it starts from the data's own. None unless both classes occur."""
    if (found := forecast(figures, Use(before), None)) is None:
        return None
    rising, between, falling = (zone.ratio for zone in figures.each_zone)
    cleared = found.npv_interval
    return PostTest(
        found.prevalence,
        After(rising, found.precision, found.precision_interval),
        After(
            falling,
            None if found.npv is None else 1 - found.npv,
            (1 - cleared[1], 1 - cleared[0]) if cleared else None,
        ),
        _after_undecided(figures, before, between) if figures.zones.undecided else None,
    )


def _after_undecided(figures: UndecidedFigures, before: float | None, ratio: Estimate) -> After:
    if before is None:
        share = figures.counting(_with_undecided_as_the_call).estimate(PRECISION)
        value, low, high = share.value, share.low, share.high
    elif 0 < before < 1:
        ratios = ratio.value, ratio.low, ratio.high
        value, low, high = (None if each is None else after_result(before, each) for each in ratios)
    else:
        value, low, high = before, None, None
    return After(ratio, value, None if low is None or high is None else (low, high))


def _with_undecided_as_the_call(z: Zones) -> Counts:
    return Counts(z.undecided_positives, z.tp + z.fn, z.undecided_negatives, z.fp + z.tn)
