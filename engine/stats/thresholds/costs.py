"""What each error costs, and the cases on which a classifier is to be used."""

import math
from dataclasses import dataclass

import numpy as np

from engine.data.matrix import Array, Counts
from engine.text import Figure, Message, Text, msg
from engine.text.messages import shorten

_SIGNS = ("$", "¥", "￥", "€", "£", "₩", "₹")


@dataclass(frozen=True)
class Use:
    """Holds the cases that are expected once the classifier is in use."""

    prevalence: float | None = None  # None means as in the data.
    volume: int = 10_000

    def __post_init__(self) -> None:
        if not (0 <= (self.prevalence or 0) <= 1 and self.volume > 0):
            raise ValueError("the prevalence must lie within 0–1, and the volume above 0")

    def scales(self, positives: Array | float, negatives: Array | float) -> tuple[Array, Array]:
        """Returns how many cases in use each positive and each negative stands for."""
        assert self.prevalence is not None
        shares = self.prevalence, 1 - self.prevalence
        with np.errstate(divide="ignore", invalid="ignore"):
            first, second = (
                np.divide(self.volume * share, cases)
                for share, cases in zip(shares, (positives, negatives), strict=True)
            )
        return first, second

    def expected(self, counts: Counts) -> Counts:
        """Returns the counts at the stated share of positives, or as they are if none is stated."""
        if self.prevalence is None:
            return counts
        positive, negative = self.scales(counts.tp + counts.fn, counts.fp + counts.tn)
        with np.errstate(invalid="ignore"):
            return scaled(counts, positive, negative)


@dataclass(frozen=True)
class CostColumn:
    """A case costs the number in this column, or else what `by_value` gives for its value there."""

    name: str
    by_value: tuple[tuple[str, float], ...] = ()

    def __post_init__(self) -> None:
        if not all(0 <= cost < math.inf for _, cost in self.by_value):
            raise ValueError("a cost cannot be negative")


@dataclass(frozen=True)
class ErrorCosts:
    """Holds what the two kinds of error are worth."""

    beta: float = 2.0
    cost_fp: float | CostColumn = 1.0
    cost_fn: float | CostColumn = 1.0
    unit: str = ""

    def __post_init__(self) -> None:
        flat = (cost for cost in (self.cost_fp, self.cost_fn) if not isinstance(cost, CostColumn))
        if not (0 < self.beta < math.inf and all(0 <= cost < math.inf for cost in flat)):
            raise ValueError("β must be above 0, and a cost cannot be negative")

    @property
    def has_costs(self) -> bool:
        return (self.cost_fp, self.cost_fn, self.unit) != (1, 1, "")

    @property
    def columns(self) -> list[str]:
        return [c.name for c in (self.cost_fn, self.cost_fp) if isinstance(c, CostColumn)]

    @property
    def sentence(self) -> Message:
        return msg("A false alarm costs {fp} and a miss costs {fn}.", **self.each)

    @property
    def each(self) -> dict[str, Text]:
        return {"fp": self._text(self.cost_fp), "fn": self._text(self.cost_fn)}

    def money(self, size: float) -> Text:
        return self._in_units(Figure(size, "money"))

    def cost(self, counts: Counts) -> Array:
        """It is for costs that are numbers. `Pricing` reads those of a column."""
        assert not (isinstance(self.cost_fp, CostColumn) or isinstance(self.cost_fn, CostColumn))
        c = counts.floats()
        return np.asarray(self.cost_fp * c.fp + self.cost_fn * c.fn)

    def _text(self, cost: float | CostColumn) -> Text:
        if not isinstance(cost, CostColumn):
            return self._in_units(int(cost) if cost % 1 == 0 else Figure(cost, "exact"))
        said = msg("the amount for its “{name}”") if cost.by_value else msg("its “{name}”")
        return said.fill(name=shorten(cost.name, 24))

    def _in_units(self, figure: Text) -> Text:
        if self.unit.endswith(_SIGNS):
            return Message("{unit}{n}", {"unit": self.unit, "n": figure})
        if not self.unit.isascii():
            return Message("{n}{unit}", {"unit": self.unit, "n": figure})
        return msg("{n} {unit}", n=figure, unit=self.unit) if self.unit else figure


def scaled(counts: Counts, positive: Array | float, negative: Array | float) -> Counts:
    return Counts(
        counts.tp * positive, counts.fn * positive, counts.fp * negative, counts.tn * negative
    )
