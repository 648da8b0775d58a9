"""The confusion matrix, and each class's four counts within it."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.system.lazy import lazy
from engine.text import msg
from engine.text.errors import InputError

Array: TypeAlias = NDArray[Any]
# A whole number is a count of cases that were seen. A float is an estimate: a sum of weights.
Amount: TypeAlias = int | float
# The side of the matrix within whose classes the cases were sampled, each at one rate.
Strata: TypeAlias = Literal["actual", "predicted"] | None

MAX_CLASSES = 2000
MAX_TOTAL = 10**18
CELLS = ("TP", "FN", "FP", "TN")


class Counts(NamedTuple):
    """Holds four counts, or four arrays of them: one entry a class, a threshold or a draw."""

    tp: Any
    fn: Any
    fp: Any
    tn: Any

    @classmethod
    def per_class(cls, table: Array) -> "Counts":
        """Returns each class against the rest, for tables on the last two axes."""
        tp = np.diagonal(table, axis1=-2, axis2=-1)
        actual, predicted = table.sum(axis=-1), table.sum(axis=-2)
        fp = predicted - tp
        total = actual.sum(axis=-1, keepdims=True)
        tn = total - actual - fp
        if table.dtype.kind == "f":  # Rounding must not leave a trace in an empty cell.
            tn[tn < 1e-14 * total] = 0
        return cls(tp, actual - tp, fp, tn)

    def swapped(self) -> "Counts":
        return Counts(self.tn, self.fp, self.fn, self.tp)

    def floats(self) -> "Counts":
        """Returns the counts as floats for arithmetic: products of counts overflow 64-bit integers."""
        return Counts(*(np.asarray(count, dtype=np.float64) for count in self))

    def table(self) -> Array:
        return np.array([[self.tp, self.fn], [self.fp, self.tn]])


@dataclass(frozen=True, eq=False)
class Matrix:
    """Rows are actual classes and columns predicted ones."""

    labels: tuple[str, ...]
    counts: Array
    squares: "Matrix | None" = (
        None  # Where the counts are sums of weights, the sums of their squares.
    )
    strata: Strata = None

    @classmethod
    def of(cls, labels: tuple[str, ...], counts: ArrayLike) -> "Matrix":
        return cls(labels, checked_counts(counts))

    @property
    def size(self) -> int:
        return len(self.labels)

    @lazy
    def total(self) -> Amount:
        return amount(self.counts.sum())

    @lazy
    def right(self) -> Amount:
        return amount(self.counts.trace())

    @lazy
    def wrong(self) -> Amount:
        return amount((self.row_totals - self.counts.diagonal()).sum())

    @lazy
    def row_totals(self) -> Array:
        return np.asarray(self.counts.sum(axis=1))

    @lazy
    def column_totals(self) -> Array:
        return np.asarray(self.counts.sum(axis=0))

    @lazy
    def per_class(self) -> Counts:
        return Counts.per_class(self.counts)

    def against_rest(self, index: int) -> Counts:
        return Counts(*(amount(count[index]) for count in self.per_class))

    def share(self, actual: int, predicted: int, of: str) -> float | None:
        """Returns a cell as a share of its "actual" class, its "predicted" class or "all" cases."""
        wholes = {"actual": self.row_totals[actual], "predicted": self.column_totals[predicted]}
        whole = amount(wholes.get(of, self.total))
        return amount(self.counts[actual, predicted]) / whole if whole else None

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Matrix)
            and self.labels == other.labels
            and np.array_equal(self.counts, other.counts)
        )


def amount(number: Any) -> Amount:
    """Returns one of numpy's numbers as Python's, of the same kind."""
    return float(number) if isinstance(number, float) else int(number)


def checked_counts(counts: ArrayLike) -> Array:
    """Returns a read-only copy whose sums are sure to fit in 64 bits."""
    table = np.array(counts, dtype=np.int64)
    if not np.array_equal(table, counts):
        raise ValueError("a count must be a whole number")
    if table.sum(dtype=np.float64) > MAX_TOTAL:
        raise InputError(msg("The counts add up to more than 10¹⁸, which is the limit."))
    table.flags.writeable = False
    return table
