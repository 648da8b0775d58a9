"""What a classifier will do where positives are rarer or commoner than in the test."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from engine.data.matrix import Counts
from engine.data.zones import Zones
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.undecided import UndecidedFigures
from engine.stats.thresholds.costs import Use, scaled
from engine.text import Figure, Message, msg

Limits: TypeAlias = tuple[float, float]


@dataclass(frozen=True)
class Forecast:
    volume: int
    prevalence: float
    alerts: float
    false_alerts: float
    misses: float
    cost: float | None
    precision: float | None
    npv: float | None
    precision_interval: Limits | None
    npv_interval: Limits | None
    false_alerts_interval: Limits | None
    misses_interval: Limits | None
    undecided: float
    undecided_positives: float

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
        said = msg(
            "If {prevalence} are positive, {volume} cases would have {misses} missed and {false} false alarms."
        )
        if self.undecided:
            said = msg(
                "If {prevalence} are positive, {volume} cases would have {misses} missed, {false} false alarms and about {undecided} undecided."
            )
        return said.fill(
            undecided=Figure(self.undecided, "amount"),
            prevalence=Figure(self.prevalence, "percent"),
            volume=self.volume,
            false=false,
            misses=misses,
        )

    @property
    def sentence(self) -> Message:
        return msg(
            "In {volume} cases there would be {alerts} alarms, {false} of them false, and {misses} misses.",
            volume=self.volume,
            alerts=Figure(self.alerts, "amount"),
            false=Figure(self.false_alerts, "amount"),
            misses=Figure(self.misses, "amount"),
        )

    @property
    def predictive_values(self) -> Message:
        return msg(
            "With {prevalence} of cases positive, precision would be {precision} and NPV {npv}, if recall and specificity stay as they are here.",
            prevalence=Figure(self.prevalence, "percent"),
            precision=Figure(self.precision),
            npv=Figure(self.npv),
        )


def at_prevalence(zones: Zones, prevalence: ArrayLike) -> Counts:
    """Returns shares of all cases, with each class called as it was.

    The undecided are the remainder.
    """
    share = np.asarray(prevalence, dtype=np.float64)
    return scaled(zones.decided(), share / zones.positives, (1 - share) / zones.negatives)


def forecast(figures: UndecidedFigures, use: Use, money: Counts | None) -> Forecast | None:
    """Makes a forecast of two classes, if both were measured. `money` is what each cell costs."""
    zones = figures.zones
    if not (zones.positives and zones.negatives):
        return None
    prevalence = use.prevalence
    if prevalence is None:
        prevalence = zones.positives / (zones.positives + zones.negatives)
    c = Counts(*(float(share) * use.volume for share in at_prevalence(zones, prevalence)))
    positives, negatives = prevalence * use.volume, (1 - prevalence) * use.volume

    def among(cases: float, name: str) -> Limits | None:
        rate = figures.counting(Zones.as_right).estimate(MATRIX_METRICS[name])
        if rate.low is None or rate.high is None:
            return None
        return cases * rate.low, cases * rate.high

    return Forecast(
        use.volume,
        prevalence,
        alerts=c.tp + c.fp,
        false_alerts=c.fp,
        misses=c.fn,
        cost=money
        and positives * money.fn / zones.positives + negatives * money.fp / zones.negatives,
        precision=c.tp / (c.tp + c.fp) if c.tp + c.fp else None,
        npv=c.tn / (c.tn + c.fn) if c.tn + c.fn else None,
        precision_interval=_interval(figures, "precision", use) if c.tp + c.fp else None,
        npv_interval=_interval(figures, "npv", use) if c.tn + c.fn else None,
        false_alerts_interval=among(negatives, "fpr"),
        misses_interval=among(positives, "fnr"),
        undecided=positives * zones.undecided_positives / zones.positives
        + negatives * zones.undecided_negatives / zones.negatives,
        undecided_positives=positives * zones.undecided_positives / zones.positives,
    )


def after_result(before: float, likelihood_ratio: float) -> float:
    return 1 - (1 - before) / (1 - before + before * likelihood_ratio)


def _interval(figures: UndecidedFigures, name: str, use: Use) -> Limits | None:
    """A given prevalence has no error, so the likelihood ratio's limits carry over (Mercaldo 2007)."""
    share, estimate = use.prevalence, figures.each_zone[0 if name == "precision" else -1].ratio
    if share is None:
        estimate = figures.counting(Zones.decided).estimate(MATRIX_METRICS[name])
    if estimate.low is None or estimate.high is None or share in (0, 1):
        return None
    if share is None:
        return estimate.low, estimate.high
    low, high = (after_result(share, ratio) for ratio in (estimate.low, estimate.high))
    return (low, high) if name == "precision" else (1 - high, 1 - low)
