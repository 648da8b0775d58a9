"""The probability of being positive before a test, and after each of its results."""

from dataclasses import dataclass

from engine.stats.forecast import Limits, Use, forecast
from engine.stats.records import Estimate
from engine.stats.thresholds import Stakes
from engine.stats.undecided import UndecidedFigures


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


def post_test(figures: UndecidedFigures, before: float | None) -> PostTest | None:
    """With no probability given it starts from the data's own. None unless both classes occur."""
    if (found := forecast(figures, Use(before), Stakes())) is None:
        return None
    rising, _, falling = (zone.ratio for zone in figures.each_zone)
    cleared = found.npv_interval
    return PostTest(
        found.prevalence,
        After(rising, found.precision, found.precision_interval),
        After(
            falling,
            None if found.npv is None else 1 - found.npv,
            (1 - cleared[1], 1 - cleared[0]) if cleared else None,
        ),
    )
