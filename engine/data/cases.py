"""Measured data: one entry for each row of the file, holding only the columns in use."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from engine.data.matrix import Array
from engine.system.lazy import Memo, lazy

NO_CALL = -1  # In place of a predicted class. A missing score is NaN.
MAX_WEIGHT = 1e15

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
class Checks:
    """Says that only some cases of each call had their truth checked, which gave the weights."""

    strata: Array  # Each entry's call at the time of checking, as a place in `totals`.
    totals: tuple[float, ...]  # How many cases, or how much area, got each call in all.
    # From a file that lists the unchecked cases too: every case, with its stratum as `actual`.
    listed: "Cases | None" = None

    def take(self, entries: Array) -> "Checks":
        return replace(self, strata=self.strata[entries])


@dataclass(frozen=True, eq=False)
class Cases:
    labels: tuple[str, ...]
    actual: Array
    models: tuple[Model, ...]
    repeats: Array | None = None  # How many cases each entry is.
    rows: Array | None = None  # Each entry's row in its table, where some rows are left out.
    clusters: Array | None = None  # Entries with the same code, such as a patient's, are related.
    # How many cases of the population each case stands for. Where all stand for as many, the
    # ordinary methods hold, and there is only `common_weight`.
    weights: Array | None = None
    common_weight: float = 1.0
    checks: Checks | None = None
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
        """Counts the cases that were seen."""
        return self.entries if self.repeats is None else int(self.repeats.sum())

    @lazy
    def amounts(self) -> Array | None:
        """Returns what each entry adds to a cell, unless that is 1."""
        if self.weights is None or self.repeats is None:
            return self.repeats if self.weights is None else self.weights
        return np.asarray(self.repeats * self.weights)

    @lazy
    def seen(self) -> "Cases":
        """Returns the cases without their weights."""
        return self if self.weights is None else replace(self, weights=None, checks=None)

    @lazy
    def squared(self) -> "Cases":
        """Returns the cases such that each cell is a sum of squared weights, which is its variance."""
        assert self.weights is not None
        return self.times(self.weights)

    def times(self, factors: Array) -> "Cases":
        """Returns plain cases, whose cells are sums of each one's amount times its factor."""
        amounts = factors if self.amounts is None else self.amounts * factors
        return replace(self, repeats=amounts.astype(np.float64), weights=None, checks=None)

    def with_weights(self, weights: Array | None, checks: Checks | None = None) -> "Cases":
        common = 1.0 if weights is None else common_weight(weights)
        own = weights if common is None else None
        return replace(self, weights=own, common_weight=common or 1.0, checks=checks)

    def with_checks(self, checks: Checks) -> "Cases":
        """Each stratum that has a total must have a checked case."""
        checked = tally([checks.strata], (len(checks.totals),), self.repeats)
        weights = np.array(checks.totals, np.float64) / np.maximum(checked, 1)
        return self.with_weights(weights[checks.strata], checks)

    @property
    def listed(self) -> "Cases | None":
        return self.checks.listed if self.checks else None

    def standing_for(self, is_listed: Array) -> "Cases":
        """Weights these checked cases to stand for some of the listed ones, as a group's do.

        If a call among those has no checked case, nothing can be estimated, and all weights are 0.
        """
        listed = self.listed
        assert self.checks and listed
        size, repeats = (len(self.checks.totals),), _take(listed.repeats, is_listed)
        totals = tally([listed.actual[is_listed]], size, repeats)
        checked = tally([self.checks.strata], size, self.repeats)
        weights = totals / np.maximum(checked, 1) * checked[totals > 0].all()
        checks = Checks(self.checks.strata, tuple(totals.astype(float).tolist()))
        return replace(self, weights=weights[checks.strata], checks=checks)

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
            _take(self.repeats, entries),
            entries.astype(np.int32) if self.rows is None else self.rows[entries],
            _take(self.clusters, entries),
            _take(self.weights, entries),
            self.common_weight,
            self.checks and self.checks.take(entries),
        )

    def pick(self, by_row: Array) -> Array:
        """Returns these cases' values, from one value for each row of the table."""
        return by_row if self.rows is None else by_row[self.rows]


def common_weight(weights: Array) -> float | None:
    """Returns the weight that all have, if they have one."""
    least, most = float(weights.min(initial=np.inf)), float(weights.max(initial=0))
    return most if most and most - least <= 1e-12 * most else None


def tally(columns: list[Array], shape: tuple[int, ...], amounts: Array | None) -> Array:
    """Counts the cases with each combination of codes. Whole amounts give whole counts."""
    is_weighted = amounts is not None and amounts.dtype.kind == "f"
    table = np.zeros(int(np.prod(shape)), dtype=np.float64 if is_weighted else np.int64)
    for start in range(0, len(columns[0]), _ROWS_A_PASS):
        part = slice(start, start + _ROWS_A_PASS)
        cells = columns[0][part].astype(np.int64)
        for column, size in zip(columns[1:], shape[1:], strict=True):
            cells *= size
            cells += column[part]
        if amounts is None and len(table) <= len(cells):
            table += np.bincount(cells, minlength=len(table))
        else:  # Not bincount's weights: they are floats, and counts must stay exact.
            np.add.at(table, cells, 1 if amounts is None else amounts[part])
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
