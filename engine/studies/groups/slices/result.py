"""What a search for weak slices gives."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.data.matrix import Array
from engine.data.slices import Slice


class Errors(NamedTuple):
    n: int
    errors: int
    expected: float  # What the rates of the cases' classes would give.


@dataclass(frozen=True, eq=False)
class WeakSlice:
    conditions: Slice
    actual: int | None  # The class whose errors stand out; None if those of all do.
    # By actual class: the slice's cases and errors, then those of all the cases that it was held
    # against, which are its own and those that lie in no weaker slice.
    cases: Array
    wrong: Array
    all_cases: Array
    all_wrong: Array
    p: float

    @property
    def total(self) -> int:
        return int(self.cases.sum())

    def errors(self, actual: int | None = None) -> Errors:
        """Counts those of one actual class, or of all."""
        part = slice(None) if actual is None else [actual]
        expected = self.cases * (self.all_wrong / np.maximum(self.all_cases, 1))
        return Errors(
            int(self.cases[part].sum()), int(self.wrong[part].sum()), float(expected[part].sum())
        )

    @property
    def weakness(self) -> Errors:
        return self.errors(self.actual)

    def rates(self, actual: int) -> tuple[float, float] | None:
        """Returns that class's error rate here and elsewhere, if it has cases in both."""
        here, elsewhere = int(self.cases[actual]), int(self.all_cases[actual] - self.cases[actual])
        if not (here and elsewhere):
            return None
        wrong = int(self.wrong[actual])
        return wrong / here, (int(self.all_wrong[actual]) - wrong) / elsewhere


@dataclass(frozen=True)
class Searched:
    columns: tuple[str, ...]
    slices: tuple[WeakSlice, ...] = ()  # Worst first.
    is_sampled: bool = False
    unclear: tuple[str, ...] = ()  # Dates that were left out, as day and month are unclear.
