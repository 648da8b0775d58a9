"""Measured data: one entry a row of the file, holding only the columns in use."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import numpy as np

from engine.data.matrix import Array

T = TypeVar("T")

_ROWS_A_PASS = 1 << 20
_REDUCTIONS_KEPT = 48


@dataclass(frozen=True, eq=False)
class Model:
    """What one classifier said. Classes are positions in `Cases.labels`."""

    name: str
    predicted: Array | None = None
    scores: dict[int, Array] = field(default_factory=dict)  # By the class each speaks for.
    confidence: Array | None = None  # In the predicted class; it only orders mistakes.

    def take(self, rows: Array) -> "Model":
        return Model(
            self.name,
            _take(self.predicted, rows),
            {code: scores[rows] for code, scores in self.scores.items()},
            _take(self.confidence, rows),
        )


@dataclass(frozen=True, eq=False)
class Grouping:
    column: str
    names: tuple[str, ...]
    codes: Array


@dataclass(frozen=True, eq=False)
class Cases:
    labels: tuple[str, ...]
    actual: Array
    models: tuple[Model, ...]  # The model under study, then its rivals.
    weights: Array | None = None  # How many cases each entry stands for.
    grouping: Grouping | None = None
    rows: Array | None = None  # Each entry's row in its table, where some rows were left out.
    _reductions: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def from_table(cls, labels: tuple[str, ...], table: Array) -> "Cases":
        actual, predicted = np.nonzero(table)
        model = Model("", predicted.astype(np.int16))
        return cls(labels, actual.astype(np.int16), (model,), table[actual, predicted])

    def remember(self, key: Hashable, reduce: Callable[[], T]) -> T:
        """Reduce the rows once for each way of asking, keeping the most recent answers."""
        result = self._reductions.get(key)
        if result is None:
            result = reduce()
        self._reductions.pop(key, None)
        self._reductions[key] = result
        for stale in list(self._reductions)[:-_REDUCTIONS_KEPT]:
            self._reductions.pop(stale, None)
        return cast(T, result)

    def in_group(self, name: str) -> "Cases":
        assert self.grouping
        rows = np.flatnonzero(self.grouping.codes == self.grouping.names.index(name))
        return Cases(
            self.labels,
            self.actual[rows],
            tuple(model.take(rows) for model in self.models),
            _take(self.weights, rows),
        )


def tally(columns: list[Array], shape: tuple[int, ...], weights: Array | None) -> Array:
    """Count the cases with each combination of codes."""
    table = np.zeros(int(np.prod(shape)), dtype=np.int64)
    for start in range(0, len(columns[0]), _ROWS_A_PASS):
        part = slice(start, start + _ROWS_A_PASS)
        cells = columns[0][part].astype(np.int64)
        for column, size in zip(columns[1:], shape[1:], strict=True):
            cells *= size
            cells += column[part]
        # Not bincount's weights: they are floats, and counts must stay exact.
        np.add.at(table, cells, 1 if weights is None else weights[part])
    return table.reshape(shape)


def _take(column: Array | None, rows: Array) -> Array | None:
    return None if column is None else column[rows]
