"""What a search for weak slices gives."""

from dataclasses import dataclass

import numpy as np

from engine.data.matrix import Array
from engine.data.slices import Slice


@dataclass(frozen=True, eq=False)
class WeakSlice:
    conditions: Slice
    actual: int | None  # The class whose errors stand out; None if those of all do.
    # By actual class: the slice's cases and errors, then those of all the cases in view.
    cases: Array
    wrong: Array
    all_cases: Array
    all_wrong: Array
    p: float

    @property
    def total(self) -> int:
        return int(self.cases.sum())

    @property
    def errors(self) -> int:
        return int(self.wrong.sum())

    @property
    def expected(self) -> float:
        """The errors that its mix of classes would give."""
        return float((self.cases * (self.all_wrong / np.maximum(self.all_cases, 1))).sum())

    def rates(self, actual: int) -> tuple[float, float] | None:
        """That class's error rate here and elsewhere, if it has cases in both."""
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
    unclear: tuple[
        str, ...
    ] = ()  # Columns whose dates were left out, as day and month are unclear.
