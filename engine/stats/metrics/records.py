"""What is known about a metric. Tables, help, reports and law tests iterate over these records."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from engine.data.matrix import Array, Counts
from engine.stats.intervals.jackknife import Jackknife
from engine.stats.metrics.formula import Formula
from engine.text import Figure, Message, Text, msg
from engine.text.messages import Scale, lowered

Uncertainty: TypeAlias = Literal["proportion", "ratio", "posterior"]


@dataclass(frozen=True, kw_only=True)
class Metric:
    id: str
    name: Message
    synonyms: Message | None = None
    # A sentence about the present result, with places for {value}, {positive} and {negative};
    # a proportion also has {part} and {whole}.
    meaning: Message
    advice: Message
    bounds: tuple[float, float] = (0.0, 1.0)
    better: Literal["higher", "lower"] | None = "higher"
    symmetric: bool = False  # Unchanged when the other class is made the positive one.

    @property
    def scale(self) -> Scale:
        if self.bounds == (0.0, 1.0):
            return "share"
        return "ratio" if math.isinf(self.bounds[1]) else "index"

    @property
    def direction(self) -> int:
        """Returns 1 if more is better, −1 if less is, and 0 if neither."""
        return {"higher": 1, "lower": -1, None: 0}[self.better]


@dataclass(frozen=True)
class Gap:
    """The metric is undefined, for this reason, when `margin` is zero."""

    margin: Formula
    reason: Message


@dataclass(frozen=True)
class ManyClassForm:
    """Holds a metric as a quotient of two sums over any number of classes."""

    text: Message
    # From each class's counts (last axis) and the whole table (last two axes).
    quotient: Callable[[Counts, Array], tuple[Array, Array]]
    undefined: Message | None = None
    jackknife: Jackknife | None = None  # For the interval of whatever is no proportion.


@dataclass(frozen=True, kw_only=True)
class MatrixMetric(Metric):
    formula: Formula | None = None  # For two classes.
    many: ManyClassForm | None = None
    gaps: tuple[Gap, ...] = ()
    uncertainty: Uncertainty = "posterior"
    log_variance: Formula | None = None  # For a ratio's interval.


@dataclass(frozen=True)
class Estimate:
    """Holds a metric's value, or why it has none, with its interval or why that is withheld."""

    metric: Metric
    value: float | None
    low: float | None = None
    high: float | None = None
    method: str | None = None
    undefined: Message | None = None
    note: Message | None = None

    @property
    def figure(self) -> Figure:
        return Figure(self.value, self.metric.scale)

    @property
    def interval(self) -> Text:
        return interval_text(self.low, self.high, self.metric.scale, needs_brackets([self]))


@dataclass(frozen=True)
class Difference:
    metric: Metric
    value: float
    low: float | None = None
    high: float | None = None
    p: float | None = None  # Two-sided and uncorrected, where there is a test.

    @property
    def side(self) -> int:
        """Returns 1 if the whole interval lies above 0, −1 if below, else 0."""
        if self.low is None or self.high is None or self.low <= 0 <= self.high:
            return 0
        return 1 if self.low > 0 else -1

    @property
    def figure(self) -> Figure:
        return Figure(self.value, self.metric.scale, signed=True)

    @property
    def interval(self) -> Text:
        if self.low is None:
            return ""
        low, high = (change_figure(self.metric, end) for end in (self.low, self.high))
        return msg("{low} to {high}", low=low, high=high)

    @property
    def merit(self) -> int:
        """Returns 1 if it is clearly for the better, −1 if clearly for the worse, else 0."""
        return self.side * self.metric.direction


def in_a_sentence(metric: Metric) -> Message:
    return lowered(metric.name)


def change_figure(metric: Metric, change: float | None) -> Figure:
    """Writes a change without its unit, for a column or an interval that has given it already."""
    return Figure(change, "points" if metric.scale == "share" else metric.scale, signed=True)


def difference_limits(first: Estimate, second: Estimate) -> tuple[float, float] | tuple[None, None]:
    """Combines two independent intervals by Newcombe's method, for the second less the first."""
    if not (first.value is not None and first.low is not None and first.high is not None):
        return None, None
    if not (second.value is not None and second.low is not None and second.high is not None):
        return None, None
    change = second.value - first.value
    below = math.hypot(second.value - second.low, first.high - first.value)
    above = math.hypot(second.high - second.value, first.value - first.low)
    return change - below, change + above


def needs_brackets(estimates: Iterable[Estimate]) -> bool:
    """A dash beside a minus sign would be misread, and a table keeps to one style."""
    return any((estimate.low or 0) < 0 for estimate in estimates)


def interval_text(low: float | None, high: float | None, scale: Scale, bracketed: bool) -> Text:
    if low is None:
        return ""
    template = "[{low}, {high}]" if bracketed else "{low}–{high}"
    return Message(template, {"low": Figure(low, scale), "high": Figure(high, scale)})
