"""The probability of being positive before a test, and after each of its results."""

from dataclasses import dataclass

from engine.stats.catalogue import MATRIX_METRICS
from engine.stats.estimates import Estimator, TwoClassEstimator
from engine.stats.forecast import Limits, Use, forecast
from engine.stats.records import Estimate
from engine.stats.thresholds import Stakes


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


def post_test(estimator: Estimator, before: float | None) -> PostTest | None:
    """With no probability given it starts from the data's own. None unless both classes occur."""
    if not isinstance(estimator, TwoClassEstimator):
        return None
    if (found := forecast(estimator, Use(before), Stakes())) is None:
        return None
    rising, falling = (estimator.estimate(MATRIX_METRICS[name]) for name in ("lr_pos", "lr_neg"))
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
