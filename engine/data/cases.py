"""Measured data: one entry for each row of the file, holding only the columns in use."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from engine.data.matrix import Array
from engine.system.lazy import Memo

NO_CALL = -1  # In place of a predicted class. A missing score is NaN.

_ROWS_A_PASS = 1 << 17


@dataclass(frozen=True, eq=False)
class Model:
    """Holds what one classifier said. Classes are positions in `Cases.labels`."""

    name: str
    predicted: Array | None = None
    scores: dict[int, Array] = field(default_factory=dict)  # By the class each speaks for.
    confidence: Array | None = None  # In the predicted class; it only orders mistakes.
    is_measurement: bool = False  # Its scores are no probabilities, even if they lie in 0–1.
    undecided: Array | None = None  # Of the cases with no call, those that it chose to defer.
    is_percent: bool = False  # Its scores are probabilities from 0 to 100.

    @property
    def certainty(self) -> float:
        return 100.0 if self.is_percent else 1.0

    def undecided_in(self, scores: bool) -> Array | None:
        """Marks the undecided cases in its scores, or else its predictions.

        The mask is of the scores only if they are all it has.
        """
        return self.undecided if scores == (self.predicted is None) else None

    def take(self, entries: Array) -> "Model":
        return replace(
            self,
            predicted=_take(self.predicted, entries),
            scores={code: scores[entries] for code, scores in self.scores.items()},
            confidence=_take(self.confidence, entries),
            undecided=_take(self.undecided, entries),
        )


@dataclass(frozen=True, eq=False)
class Cases:
    labels: tuple[str, ...]
    actual: Array
    models: tuple[Model, ...]
    weights: Array | None = None  # How many cases each entry stands for.
    rows: Array | None = None  # Each entry's row in its table, where some rows are left out.
    clusters: Array | None = None  # Entries with the same code, such as a patient's, are related.
    memo: Memo = field(default_factory=partial(Memo, 48), init=False, repr=False)

    @classmethod
    def from_table(cls, labels: tuple[str, ...], table: Array) -> "Cases":
        """Two columns beyond those of the labels hold the undecided and the unanswered cases."""
        actual, predicted = np.nonzero(table)
        undecided = predicted == len(labels)
        calls = np.where(predicted < len(labels), predicted, NO_CALL).astype(np.int16)
        model = Model("", calls, undecided=undecided if undecided.any() else None)
        return cls(labels, actual.astype(np.int16), (model,), table[actual, predicted])

    @property
    def entries(self) -> int:
        return len(self.actual)

    @property
    def total(self) -> int:
        return self.entries if self.weights is None else int(self.weights.sum())

    @property
    def cluster_count(self) -> int:
        clusters = self.clusters
        if clusters is None:
            return self.total
        return self.memo.get("clusters", lambda: int(np.count_nonzero(np.bincount(clusters))))

    @property
    def model_names(self) -> tuple[str, ...]:
        return tuple(model.name for model in self.models)

    def model(self, name: str) -> Model:
        return self.models[self.model_names.index(name)]

    def take(self, entries: Array) -> "Cases":
        return Cases(
            self.labels,
            self.actual[entries],
            tuple(model.take(entries) for model in self.models),
            _take(self.weights, entries),
            entries.astype(np.int32) if self.rows is None else self.rows[entries],
            _take(self.clusters, entries),
        )

    def pick(self, by_row: Array) -> Array:
        """Returns these cases' values, from one value for each row of the table."""
        return by_row if self.rows is None else by_row[self.rows]


def tally(columns: list[Array], shape: tuple[int, ...], weights: Array | None) -> Array:
    """Counts the cases with each combination of codes."""
    table = np.zeros(int(np.prod(shape)), dtype=np.int64)
    for start in range(0, len(columns[0]), _ROWS_A_PASS):
        part = slice(start, start + _ROWS_A_PASS)
        cells = columns[0][part].astype(np.int64)
        for column, size in zip(columns[1:], shape[1:], strict=True):
            cells *= size
            cells += column[part]
        if weights is None and len(table) <= len(cells):
            table += np.bincount(cells, minlength=len(table))
        else:  # Not bincount's weights: they are floats, and counts must stay exact.
            np.add.at(table, cells, 1 if weights is None else weights[part])
    return table.reshape(shape)


def mixed(*columns: Array) -> Array:
    """Hashes each row of some columns of whole numbers to 64 bits."""
    hashes = np.ones(len(columns[0]), np.uint64)
    for column in columns:
        np.add(hashes, column, out=hashes, dtype=np.uint64, casting="unsafe")
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(32)
    return hashes


def _take(column: Array | None, entries: Array) -> Array | None:
    return None if column is None else column[entries]
