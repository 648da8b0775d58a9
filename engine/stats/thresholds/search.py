"""Finds the best threshold for a goal, exactly, over every distinct score."""

from bisect import bisect_left
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from engine.data.curve import BLOCK, Curve
from engine.data.matrix import MAX_TOTAL, Array, Counts
from engine.stats.intervals.methods import IntervalRule
from engine.stats.intervals.predictive import predictive_limits
from engine.stats.intervals.weighted import WeightedCounts
from engine.stats.metrics.catalogue import MATRIX_METRICS, METRICS
from engine.stats.metrics.formula import FN, FP, TN, TP, Operation
from engine.stats.metrics.many_class import MCC
from engine.stats.metrics.records import MatrixMetric, in_a_sentence
from engine.stats.metrics.two_class import (
    F1,
    FBETA,
    NPV_METRIC,
    PRECISION,
    RECALL,
    SPECIFICITY_METRIC,
    YOUDEN,
)
from engine.stats.thresholds.costs import ErrorCosts, Use
from engine.stats.thresholds.targets import COMPLEMENT, Target
from engine.text import Figure, Message, msg
from engine.text.errors import InputError


class Aim(StrEnum):
    F1 = "f1"
    FBETA = "fbeta"
    MCC = "mcc"
    YOUDEN = "youden"
    COST = "cost"
    MIN_RECALL = "min_recall"
    MIN_PRECISION = "min_precision"
    MIN_SPECIFICITY = "min_specificity"
    MIN_NPV = "min_npv"
    MAX_ALERTS = "max_alerts"
    MIN_ACCURACY = "min_accuracy"  # Of the cases that are confident enough to be answered.


_MAXIMISED = {
    Aim.F1: F1,
    Aim.FBETA: FBETA,
    Aim.MCC: MCC,
    Aim.YOUDEN: YOUDEN,
    Aim.MIN_RECALL: PRECISION,
    Aim.MIN_PRECISION: RECALL,
    Aim.MIN_SPECIFICITY: RECALL,
    Aim.MIN_NPV: SPECIFICITY_METRIC,
    Aim.MAX_ALERTS: RECALL,
}
FLOORED = {
    Aim.MIN_RECALL: RECALL,
    Aim.MIN_PRECISION: PRECISION,
    Aim.MIN_SPECIFICITY: SPECIFICITY_METRIC,
    Aim.MIN_NPV: NPV_METRIC,
}
_ACCURACY = MATRIX_METRICS["accuracy"]
_DEPEND_ON_PREVALENCE = Aim.COST, Aim.MIN_PRECISION, Aim.MIN_NPV, Aim.MAX_ALERTS
_IT_WOULD_TAKE = {
    Aim.MIN_RECALL: msg(
        "It would take {n} positive cases with none missed, and there {m:is|are} {m}."
    ),
    Aim.MIN_PRECISION: msg("At a precision of {rate} it would take {n} alarms."),
    Aim.MIN_SPECIFICITY: msg(
        "It would take {n} negative cases with no false alarm, and there {k:is|are} {k}."
    ),
    Aim.MIN_NPV: msg("At an NPV of {rate} it would take {n} cases called negative."),
}

# One division of exact products, so that equal values come out equal.
_YOUDEN_EXACTLY = (TP * TN - FP * FN) / ((TP + FN) * (FP + TN))
_ROUNDING = 4 * float(np.finfo(np.float64).eps)


@dataclass(frozen=True)
class Goal:
    kind: Aim
    limit: float = 0.0  # The floor, or the most alerts.
    assured: bool = False  # The floor is required of the interval's lower limit.
    as_errors: bool = False  # The user stated it as a ceiling on the rate of errors.

    @property
    def metric(self) -> MatrixMetric | None:
        """Returns what is maximised; None for cost."""
        return _MAXIMISED.get(self.kind)

    @property
    def floored(self) -> MatrixMetric | None:
        return _ACCURACY if self.kind is Aim.MIN_ACCURACY else FLOORED.get(self.kind)

    @classmethod
    def for_target(cls, target: Target, is_confidence: bool = False) -> "Goal | None":
        """Returns the search that meets the target, if a threshold can be chosen for it."""
        for kind, metric in ({Aim.MIN_ACCURACY: _ACCURACY} if is_confidence else FLOORED).items():
            floor, as_errors = target.limit_on(metric), target.metric != metric.id
            if floor is not None and as_errors == (target.sign == "<="):
                return cls(kind, floor, as_errors=as_errors)
        return None

    @property
    def target(self) -> Target | None:
        """Returns its floor in the terms in which the user stated it."""
        if self.floored is None:
            return None
        if self.as_errors:
            return Target(COMPLEMENT[self.floored.id], "<=", round(1 - self.limit, 12))
        return Target(self.floored.id, ">=", self.limit)

    @property
    def purpose(self) -> Message:
        """Goes on from "the threshold was chosen"."""
        if target := self.target:
            said = (
                msg("to keep {metric} {bound}, with a safety margin")
                if self.assured
                else msg("to keep {metric} {bound}")
            )
            return said.fill(metric=in_a_sentence(METRICS[target.metric]), bound=target.bound)
        if self.metric is None:
            return msg("for the least cost")
        if self.kind is Aim.MAX_ALERTS:
            return msg("to raise at most {n} {n:alarm|alarms}", n=int(self.limit))
        return msg("for the highest {metric}", metric=in_a_sentence(self.metric))


@dataclass(frozen=True)
class Best:
    index: int
    threshold: float
    ties: int  # How many other thresholds do as well.


@dataclass(frozen=True)
class Search:
    goal: Goal
    error_costs: ErrorCosts
    rule: IntervalRule
    use: Use = field(default_factory=Use)

    @property
    def is_in_use(self) -> bool:
        """Whether the goal is held to a stated share of positives, and not to that of the cases."""
        return self.use.prevalence is not None and self.goal.kind in _DEPEND_ON_PREVALENCE

    def best(self, curve: Curve) -> Best:
        merit = np.empty(len(curve))
        for start in range(0, len(curve), BLOCK):
            block = slice(start, start + BLOCK)
            merit[block] = self.merit(curve.counts(block).floats(), _weighted(curve, block))
        top = merit.max()
        if top == -np.inf:
            raise InputError(self._how_near(curve))
        tied = np.flatnonzero(
            merit >= top - abs(top) * (_ROUNDING if curve.tp.dtype.kind == "i" else 1e-12)
        )
        if self.goal.kind in (Aim.MIN_SPECIFICITY, Aim.MIN_NPV):
            # These tie in one class only, and one of them is the best in the other.
            tied = tied[-1:] if self.goal.kind is Aim.MIN_NPV else tied[:1]
        index = tied[0]
        if curve.below:
            # The highest threshold comes last here; it is not raised just to add false alarms.
            index = tied[curve.tp[tied] == curve.tp[tied[-1]]][0]
        return Best(int(index), float(curve.thresholds[index]), len(tied) - 1)

    def achieved(self, counts: Counts) -> Array:
        """Returns the goal's metric, or the cost a case."""
        if self.goal.metric is None:
            counts = self.use.expected(counts)
            with np.errstate(invalid="ignore"):
                return np.asarray(self.error_costs.cost(counts) / sum(counts.floats()))
        formula = _YOUDEN_EXACTLY if self.goal.kind is Aim.YOUDEN else self.goal.metric.formula
        assert formula
        return formula.evaluate(counts, self.error_costs.beta)

    def needed_to_assure(self, curve: Curve) -> tuple[int, float] | None:
        """Returns how many cases would bring the lower limit to the floor, and at what rate.

        They are cases of the class with no mistake, or calls at the most promising predictive value.
        """
        rate, floor = 1.0, self.goal.limit
        if curve.squares is not None or self.is_in_use:
            return None
        if self.goal.floored in (PRECISION, NPV_METRIC):
            hits, calls = self._floored_quotient(curve.counts(curve.outline()))
            above = hits > floor * calls
            if not above.any():
                return None
            hits, calls = hits[above], calls[above]
            rate = float((hits / calls)[self.rule.proportion(hits, calls)[0].argmax()])
        if rate <= floor:
            return None
        sizes = range(1, MAX_TOTAL // 1000)
        place = bisect_left(sizes, floor, key=lambda n: float(self.rule.proportion(rate * n, n)[0]))
        return place + 1, rate

    def merit(self, counts: Counts, weighted: WeightedCounts | None = None) -> Array:
        expected = self.use.expected(counts)
        merit = self.achieved(counts) if self.goal.metric else -self.error_costs.cost(expected)
        allowed = ~np.isnan(merit)
        if self.goal.floored:
            allowed &= self._floored_value(counts, weighted) >= self.goal.limit - 1e-12 * bool(
                weighted
            )
        elif self.goal.kind is Aim.MAX_ALERTS:
            allowed &= expected.tp + expected.fp <= self.goal.limit * (1 + 1e-12)
        return np.where(allowed, merit, -np.inf)

    def floored_values(self, curve: Curve, points: slice) -> Array:
        """Returns what is held to the floor: the metric, or with a safety margin its lower limit."""
        return self._floored_value(curve.counts(points).floats(), _weighted(curve, points))

    def _floored_quotient(self, counts: Counts) -> tuple[Array, Array]:
        formula = self.goal.floored and self.goal.floored.formula
        assert isinstance(formula, Operation)
        return formula.left.evaluate(counts), formula.right.evaluate(counts)

    def _floored_value(self, counts: Counts, weighted: WeightedCounts | None) -> Array:
        floored = self.goal.floored
        assert floored
        part, whole = self._floored_quotient(
            self.use.expected(counts) if self.is_in_use else counts
        )
        if not self.goal.assured:
            with np.errstate(invalid="ignore"):
                return np.asarray(part / whole)
        if self.is_in_use:
            assert self.use.prevalence is not None
            low = predictive_limits(floored, counts, weighted, self.use.prevalence, self.rule)[0]
        elif weighted:
            low = weighted.share(floored.formula).limits(self.rule)[0]
        else:
            low = self.rule.proportion(part, whole)[0]
        return np.where(whole > 0, low, np.nan)

    def _how_near(self, curve: Curve) -> Message:
        lacks_class = self.is_in_use and not (curve.positives and curve.negatives)
        reached = np.array(np.nan)
        if self.goal.floored and not lacks_class:
            reached = self.floored_values(curve, slice(None))
        if np.isnan(reached).all():
            return msg(
                "No threshold can be chosen for this goal: it needs cases of both classes and more than one score."
            )
        nearest = int(np.nanargmax(reached))
        target, best = self.goal.target, float(reached[nearest])
        assert target
        near = (
            msg("No threshold can prove {goal}. The best that can be proven is {value}.")
            if self.goal.assured
            else msg("No threshold gives {goal}. The nearest is {value}, at threshold {threshold}.")
        ).fill(
            goal=target.text,
            value=Figure(1 - best if self.goal.as_errors else best, "answered"),
            threshold=Figure(float(curve.thresholds[nearest]), "exact"),
        )
        needed = self.needed_to_assure(curve) if self.goal.assured else None
        if needed is None:
            return near
        takes = _IT_WOULD_TAKE[self.goal.kind].fill(
            n=needed[0], m=curve.positives, k=curve.negatives, rate=Figure(needed[1])
        )
        return msg("{first} {second}", first=near, second=takes)


def _weighted(curve: Curve, points: slice) -> WeightedCounts | None:
    if curve.squares is None:
        return None
    return WeightedCounts(curve.counts(points), curve.squares.counts(points), curve.strata)


def first_threshold(curve: Curve) -> tuple[float, Goal | None]:
    """Returns one half for probabilities, else the Youden point, with its goal to show that it was fitted."""
    if curve.is_probability:
        return curve.certainty / 2, None
    if not (curve.positives and curve.negatives):
        return float(curve.thresholds[len(curve) // 2]), None
    goal = Goal(Aim.YOUDEN)
    return Search(goal, ErrorCosts(), IntervalRule()).best(curve).threshold, goal
