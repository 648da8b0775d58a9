"""What a classifier will do where positives are rarer or commoner than in the test."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.data.matrix import Counts
from engine.stats.thresholds import Stakes
from engine.text import Figure, Message, msg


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


def forecast(counts: Counts, use: Use, stakes: Stakes) -> Forecast | None:
    """None unless both classes were measured."""
    if not (counts.tp + counts.fn and counts.fp + counts.tn):
        return None
    prevalence = use.prevalence
    if prevalence is None:
        prevalence = (counts.tp + counts.fn) / sum(counts)
    c = Counts(*(float(share) * use.volume for share in at_prevalence(counts, prevalence)))
    return Forecast(
        use.volume,
        prevalence,
        alerts=c.tp + c.fp,
        false_alerts=c.fp,
        misses=c.fn,
        cost=float(stakes.cost(c)),
        precision=c.tp / (c.tp + c.fp) if c.tp + c.fp else None,
        npv=c.tn / (c.tn + c.fn) if c.tn + c.fn else None,
    )
