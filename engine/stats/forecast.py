"""What a classifier will do where positives are rarer or commoner than in the test."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from engine.data.matrix import Counts
from engine.stats.catalogue import MATRIX_METRICS
from engine.stats.estimates import TwoClassEstimator
from engine.stats.thresholds import Stakes
from engine.text import Figure, Message, msg

Limits: TypeAlias = tuple[float, float]


@dataclass(frozen=True)
class Use:
    """The cases that are expected once the classifier is in use."""

    prevalence: float | None = None  # None means as in the data.
    volume: int = 10_000

    def __post_init__(self) -> None:
        if not (0 <= (self.prevalence or 0) <= 1 and self.volume > 0):
            raise ValueError("the prevalence must lie within 0–1, and the volume above 0")


@dataclass(frozen=True)
class Forecast:
    volume: int
    prevalence: float
    alerts: float
    false_alerts: float
    misses: float
    cost: float
    precision: float | None
    npv: float | None
    precision_interval: Limits | None
    npv_interval: Limits | None
    false_alerts_interval: Limits | None
    misses_interval: Limits | None

    @property
    def answer(self) -> Message:
        """No miss in the test is no promise of none in use."""
        misses, false = (
            msg("about {n}", n=Figure(n, "amount"))
            if n or not (limits and limits[1])
            else msg("up to {n}", n=Figure(limits[1], "amount"))
            for n, limits in (
                (self.misses, self.misses_interval),
                (self.false_alerts, self.false_alerts_interval),
            )
        )
        return msg(
            "With {prevalence} positive, expect {misses} missed and {false} flagged wrongly in {volume} cases.",
            prevalence=Figure(self.prevalence, "percent"),
            volume=self.volume,
            false=false,
            misses=misses,
        )

    @property
    def sentence(self) -> Message:
        return msg(
            "Per {volume} cases: {alerts} alerts, {false} of them false, and {misses} misses, costing about {cost}.",
            volume=self.volume,
            alerts=Figure(self.alerts, "amount"),
            false=Figure(self.false_alerts, "amount"),
            misses=Figure(self.misses, "amount"),
            cost=Figure(self.cost, "amount"),
        )

    @property
    def predictive_values(self) -> Message:
        return msg(
            "With {prevalence} of cases positive, precision would be {precision} and NPV {npv}, if recall and specificity stay as they are here.",
            prevalence=Figure(self.prevalence, "percent"),
            precision=Figure(self.precision),
            npv=Figure(self.npv),
        )


def at_prevalence(counts: Counts, prevalence: ArrayLike) -> Counts:
    """Shares of all cases, with recall and specificity kept."""
    share = np.asarray(prevalence, dtype=np.float64)
    positive, negative = share / (counts.tp + counts.fn), (1 - share) / (counts.fp + counts.tn)
    return Counts(
        counts.tp * positive, counts.fn * positive, counts.fp * negative, counts.tn * negative
    )


def forecast(estimator: TwoClassEstimator, use: Use, stakes: Stakes) -> Forecast | None:
    """None unless both classes were measured."""
    counts = estimator.counts
    if not (counts.tp + counts.fn and counts.fp + counts.tn):
        return None
    prevalence = use.prevalence
    if prevalence is None:
        prevalence = (counts.tp + counts.fn) / sum(counts)
    c = Counts(*(float(share) * use.volume for share in at_prevalence(counts, prevalence)))

    def among(cases: float, name: str) -> Limits | None:
        rate = estimator.estimate(MATRIX_METRICS[name])
        if rate.low is None or rate.high is None:
            return None
        return cases * rate.low, cases * rate.high

    return Forecast(
        use.volume,
        prevalence,
        alerts=c.tp + c.fp,
        false_alerts=c.fp,
        misses=c.fn,
        cost=float(stakes.cost(c)),
        precision=c.tp / (c.tp + c.fp) if c.tp + c.fp else None,
        npv=c.tn / (c.tn + c.fn) if c.tn + c.fn else None,
        precision_interval=_interval(estimator, "precision", use) if c.tp + c.fp else None,
        npv_interval=_interval(estimator, "npv", use) if c.tn + c.fn else None,
        false_alerts_interval=among(c.fp + c.tn, "fpr"),
        misses_interval=among(c.tp + c.fn, "fnr"),
    )


def _interval(estimator: TwoClassEstimator, name: str, use: Use) -> Limits | None:
    """A given prevalence has no error, so the likelihood ratio's limits carry over (Mercaldo 2007)."""
    share, ratio = use.prevalence, {"precision": "lr_pos", "npv": "lr_neg"}[name]
    estimate = estimator.estimate(MATRIX_METRICS[name if share is None else ratio])
    if estimate.low is None or estimate.high is None or share in (0, 1):
        return None
    if share is None:
        return estimate.low, estimate.high
    low, high = (1 - (1 - share) / (1 - share + share * lr) for lr in (estimate.low, estimate.high))
    return (low, high) if name == "precision" else (1 - high, 1 - low)
