"""What the sampled values of a column look like."""

from collections.abc import Sequence

import numpy as np

from engine.data.matrix import Array
from engine.data.spelling import is_missing, loose_key, tidy
from engine.importing.words.names import Name, is_id, name_of
from engine.system.lazy import lazy
from engine.text.typed_numbers import parse_decimal


class Profile:
    def __init__(self, index: int, header: str, rows: Sequence[Sequence[str]]) -> None:
        self.index, self.header = index, header
        self._rows = rows
        self._unnamed = header.startswith("#") and header[1:].isdigit()
        self.name = Name(None) if self._unnamed else name_of(header)

    @lazy
    def cells(self) -> list[str]:
        return [row[self.index] for row in self._rows]

    @lazy
    def values(self) -> list[str]:
        missing = {cell for cell in set(self.cells) if is_missing(cell)}
        return [cell for cell in self.cells if cell not in missing]

    @lazy
    def keys(self) -> set[str]:
        return {loose_key(value) for value in set(self.values)}

    @lazy
    def numbers(self) -> Array:
        """One a sampled row; NaN where the cell is no number."""
        number_of = {cell: parse_decimal(tidy(cell)) for cell in set(self.cells)}
        return np.array([np.nan if (n := number_of[c]) is None else float(n) for c in self.cells])

    @lazy
    def finite(self) -> Array:
        return np.asarray(self.numbers[np.isfinite(self.numbers)])

    @lazy
    def is_numeric(self) -> bool:
        return len(self.finite) > len(self.values) / 2

    @lazy
    def has_fractions(self) -> bool:
        return self.is_numeric and bool((self.finite % 1).any())

    @lazy
    def is_counts(self) -> bool:
        return self.is_numeric and not self.has_fractions and self.finite.min() >= 0

    @lazy
    def is_row_number(self) -> bool:
        steps = np.diff(self.finite)
        return self.is_counts and len(steps) > 1 and (steps == 1).mean() > 0.9

    @lazy
    def rises(self) -> bool:
        return bool((np.diff(self.finite) > 0).all())

    @lazy
    def is_id(self) -> bool:
        if self.name.role is None and not self._unnamed and is_id(self.header):
            return True
        all_differ = len(self.keys) == len(self.values) > 2
        return self.name.role is None and all_differ and (self.is_row_number or not self.is_numeric)

    @lazy
    def may_be_labels(self) -> bool:
        return bool(self.values) and not self.has_fractions and not self.is_id

    def shares_labels(self, other: "Profile") -> bool:
        shared = len(self.keys & other.keys)
        return shared > 0 and 2 * shared >= max(len(self.keys), len(other.keys))

    def times_equal_to(self, other: "Profile") -> int:
        pairs = zip(self.cells, other.cells, strict=True)
        return sum(loose_key(own) == loose_key(theirs) for own, theirs in pairs)

    def marks_agreement(self, first: "Profile", second: "Profile") -> bool:
        """Whether it has one value where the two columns agree, and another where they do not."""
        pairs = {
            (loose_key(own), loose_key(a) == loose_key(b))
            for own, a, b in set(zip(self.cells, first.cells, second.cells, strict=True))
            if not any(map(is_missing, (own, a, b)))
        }
        return len(pairs) == len(self.keys) == len({agree for _, agree in pairs}) == 2

    def is_score_for(self, actual: "Profile") -> bool:
        """Whether the values are numbers that cannot be the actual column's classes."""
        if not self.is_numeric:
            return False
        if self.has_fractions:
            return not (actual.has_fractions and self.shares_labels(actual))
        return len(actual.keys) <= 2 < len(self.keys - actual.keys)
