"""What the sampled values of a column look like."""

import re
from collections.abc import Sequence

import numpy as np

from engine.data.matrix import Array
from engine.data.spelling import is_missing, loose_key, score_in
from engine.importing.words.names import Name, is_id, is_probability, name_of
from engine.system.lazy import lazy

_MANY_CODES = 20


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
        """Returns a number for each sampled row, with NaN where the cell is none."""
        number_of = {cell: score_in(cell) for cell in set(self.cells)}
        return np.array([np.nan if (n := number_of[c]) is None else n for c in self.cells])

    @lazy
    def finite(self) -> Array:
        return np.asarray(self.numbers[np.isfinite(self.numbers)])

    @lazy
    def is_numeric(self) -> bool:
        return len(self.finite) > len(self.values) / 2

    @lazy
    def has_fractions(self) -> bool:
        fractions = self.finite % 1 != 0
        # One among the last rows of many may be a figure worked out under the table.
        is_footer = len(fractions) > 6 and fractions.sum() == fractions[-3:].sum() == 1
        return self.is_numeric and bool(fractions.any()) and not is_footer

    @lazy
    def may_be_shares(self) -> bool:
        """Stops at the first cell that tells, which spares a wide table most of its reading."""
        numbers = (score_in(row[self.index]) for row in self._rows)
        return all(0 <= number <= 1 for number in numbers if number) and self.has_fractions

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
    def may_be_id(self) -> bool:
        never_repeats = len(self.keys) == len(self.values) > 3
        return self.is_id or (never_repeats and not (self.name.role or self.has_fractions))

    @property
    def repeats(self) -> bool:
        return len(self.values) > 4 * len(self.keys)

    @lazy
    def is_serial(self) -> bool:
        """Whether it holds many codes of one form, as R001 and R002 are."""
        first = next((cell for row in self._rows if not is_missing(cell := row[self.index])), "")
        if not first[:1].isalpha():
            return False
        forms = {re.sub(r"\d+", "0", value) for value in set(self.values)}
        is_code = len(forms) == 1 and re.fullmatch(r"[A-Za-z]+[-_ ]?0(?:[-_]0)?", forms.pop())
        return bool(is_code) and len(self.keys) >= _MANY_CODES

    @lazy
    def is_index(self) -> bool:
        """Whether it is the unnamed first column that pandas writes, in this file or the one joined to it."""
        return self.header.partition(" ")[0] == "#1" and len(self.keys) == len(self.values)

    @lazy
    def may_be_labels(self) -> bool:
        return bool(self.values) and not (self.has_fractions or self.is_id or self.is_free_text)

    @lazy
    def is_free_text(self) -> bool:
        """Sentences that hardly ever come twice."""
        texts = [cell for cell in self.cells if len(cell) > 12]
        long = sum(
            len(text.split()) > 4 or len(text.encode(errors="replace")) > 36 for text in texts
        )
        return long > 0 and long > len(self.values) / 2 and len(self.keys) > 0.7 * len(self.values)

    @lazy
    def is_lists(self) -> bool:
        """Whether the cells hold lists of scores that were already split into columns."""
        return any(re.search(r"\[ *[-\d]*\.\d+[, ]", value) for value in self.values[:20])

    @lazy
    def is_probability(self) -> bool:
        return self.is_numeric and is_probability(self.header, self.finite.min(), self.finite.max())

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

    def ranks(self, classes: "Profile") -> float:
        """Returns the area under the ROC curve for whichever of two classes makes it larger."""
        keys = np.array([loose_key(cell) for cell in classes.cells])
        sides = [self.numbers[(keys == key) & np.isfinite(self.numbers)] for key in classes.keys]
        if len(sides) != 2 or not all(map(len, sides)):
            return 0.5
        area = area_under_curve(*sides)
        return max(area, 1 - area)

    def is_score_for(self, actual: "Profile") -> bool:
        """Whether the values are numbers that cannot be the actual column's classes."""
        if not self.is_numeric:
            return False
        if self.has_fractions:
            return not (actual.has_fractions and self.shares_labels(actual))
        return len(actual.keys) <= 2 < len(self.keys - actual.keys)


def area_under_curve(high: Array, low: Array) -> float:
    """Returns how often a value of `high` lies above one of `low`, with ties as halves."""
    ordered = np.sort(low)
    below = np.searchsorted(ordered, high, "left") + np.searchsorted(ordered, high, "right")
    return float(below.sum()) / (2 * len(high) * len(low))
