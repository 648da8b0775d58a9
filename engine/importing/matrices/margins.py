"""Tells a matrix's classes from the totals and rates around them, by their arithmetic."""

from dataclasses import dataclass

import numpy as np

from engine.data.matrix import MAX_TOTAL, Array
from engine.data.spelling import loose_key, squeezed
from engine.importing.choices import Question
from engine.importing.formats.grid import Row
from engine.importing.matrices.cells import is_share, plain_amount
from engine.importing.matrices.pairing import is_of_a_kind
from engine.importing.words.names import is_metric, is_total
from engine.text import msg
from engine.text.errors import InputError
from engine.text.typed_numbers import parse_decimal

ROWS, COLUMNS = 0, 1
MOST_MARGINS = 12


@dataclass
class _Side:
    names: list[str]
    kept: list[int]
    has_total: bool = False

    @property
    def labels(self) -> list[str]:
        return [self.names[place] for place in self.kept]

    @property
    def first_labels(self) -> list[str]:
        return [self.names[place] for place in self.kept[:2]]


class Margins:
    """Starts with every line as a class, and sets aside those that follow from the others."""

    def __init__(self, rows: list[str], columns: list[str], cells: list[Row]) -> None:
        self.sides = [_Side(names, list(range(len(names)))) for names in (rows, columns)]
        self.problem: InputError | None = None
        self._cells = cells
        distinct = {cell for row in cells for cell in row}
        value_of = {cell: _value(cell) for cell in distinct}
        shares = set(filter(is_share, distinct))
        self._values = np.array([[value_of[cell] for cell in row] for row in cells])
        self._shares = np.array([[cell in shares for cell in row] for row in cells])
        self._drop_named_rates()
        self._drop_fractions()
        if all(side.kept for side in self.sides):
            self._drop_totals()

    @property
    def block(self) -> list[Row]:
        rows, columns = (side.kept for side in self.sides)
        return [[self._cells[row][column] for column in columns] for row in rows]

    def lines(self, axis: int, of: Array | None = None) -> Array:
        """Returns what is kept, with the lines of this axis as rows."""
        table = (self._values if of is None else of)[np.ix_(*(side.kept for side in self.sides))]
        return table.T if axis == COLUMNS else table

    def _is_on_both(self, axis: int, name: str) -> bool:
        return loose_key(name) in map(loose_key, self.sides[1 - axis].labels)

    def _looks_like_a_class(self, axis: int, name: str) -> bool:
        return self._is_on_both(axis, name) or is_of_a_kind(name, self.sides[axis].first_labels)

    def _drop_named_rates(self) -> None:
        for axis, side in enumerate(self.sides):
            has_shares = np.asarray(self.lines(axis, self._shares).any(axis=1))
            side.kept = [
                place
                for place, name, fractional in zip(side.kept, side.labels, has_shares, strict=True)
                if not is_metric(name) or (self._is_on_both(axis, name) and not fractional)
            ]

    def _drop_fractions(self) -> None:
        """Drops lines of rates in any language, if whole counts are what is left without them."""
        before = [list(side.kept) for side in self.sides]
        if self.lines(ROWS, self._shares).sum() > MOST_MARGINS * max(map(len, before)):
            return  # So few lines cannot hold them all.
        for _ in range(MOST_MARGINS):
            if not self.lines(ROWS, self._shares).any():
                return
            rates = [
                (share, axis, place)
                for axis, side in enumerate(self.sides)
                for place, share in zip(
                    side.kept, self.lines(axis, self._shares).mean(axis=1), strict=True
                )
                if share and len(side.kept) > 2 and not self._is_class(axis, place, share)
            ]
            if not rates:
                break
            _, axis, place = max(rates)
            self.sides[axis].kept.remove(place)
        for side, kept in zip(self.sides, before, strict=True):
            side.kept = kept

    def _is_class(self, axis: int, place: int, share: float) -> bool:
        side = self.sides[axis]
        name = side.names[place]
        if place in side.kept[:2]:
            return share < 1 or self._is_on_both(axis, name)
        return is_of_a_kind(name, side.first_labels) or (
            share < 0.5 and self._is_on_both(axis, name)
        )

    def _drop_totals(self) -> None:
        found = [self._total(axis) for axis in (ROWS, COLUMNS)]
        classes = [
            len(side.kept) if place is None else place or len(side.kept) - 1
            for side, place in zip(self.sides, found, strict=True)
        ]
        for axis, side in enumerate(self.sides):
            # A line named like a class is one, if the other axis has a class to go with it.
            place, is_needed = found[axis], classes[axis] < classes[1 - axis]
            if (
                place is not None
                and is_needed
                and self._looks_like_a_class(axis, side.labels[place])
            ):
                found[axis] = None
        if found.count(0) == 1 and len({len(side.kept) for side in self.sides}) == 1:
            found[found.index(0)] = (
                None  # A square has its totals first on both axes or on neither.
            )
        for side, place in zip(self.sides, found, strict=True):
            if place is not None:
                side.kept = side.kept[:place] or side.kept[1:]
                side.has_total = True
        self._check_last_lines()

    def _total(self, axis: int) -> int | None:
        """Returns the line that is the sum of all before it, or the first if it is the sum of the rest."""
        lines, names = self.lines(axis), self.sides[axis].labels
        sums = np.cumsum(lines, axis=0)
        for place in range(1, len(lines))[: -MOST_MARGINS - 1 : -1]:
            # Past the square, the other axis may hold margins of its own.
            agrees = lines[place] == sums[place - 1]
            is_sum = agrees[:place].all() and lines[place, :place].any()
            if is_sum and any(self._looks_like_a_class(axis, name) for name in names[place + 1 :]):
                continue
            is_beyond_chance = (
                place > 2 or agrees[2:3].all() or not self._cells_at(axis, place)[2].isdigit()
            )
            if is_sum and (is_total(names[place]) or (place > 1 and is_beyond_chance)):
                return place
        is_first = len(lines) > 2 and lines[0].any() and (2 * lines[0] == sums[-1]).all()
        return 0 if is_first else None

    def _cells_at(self, axis: int, place: int) -> Row:
        return self.block[place] if axis == ROWS else [row[place] for row in self.block]

    def drop_derived(self) -> None:
        """Drops last lines that follow from a square of counts, whose classes must be in one order."""
        size = min(len(side.kept) for side in self.sides)
        for axis, side in enumerate(self.sides):
            lines = self.lines(axis)
            if size > 1 and all(follows_from(line, lines[:size]) for line in lines[size:]):
                del side.kept[size:]

    def _check_last_lines(self) -> None:
        """A last line that is called a total, or that nearly is one, shows a slip in the counts."""
        stated, summed, names = [], [], []
        is_named = False
        for axis, side in enumerate(self.sides):
            if len(side.kept) > 2 and not side.has_total:
                lines, name = self.lines(axis), side.labels[-1]
                is_lone = not self._is_on_both(axis, name)
                if is_lone and is_total(name) and not (lines[-1] > 0).any():
                    side.kept.pop()  # Never filled in.
                    continue
                is_named |= is_lone and is_total(name) and squeezed(name) not in ("all", "sum")
                is_like_the_rest = is_of_a_kind(name, side.first_labels)
                is_as_large = lines[-1].sum() > 0.9 * lines[:-1].sum()
                if is_total(name) or (is_as_large and not is_like_the_rest):
                    names += self.sides[1 - axis].labels
                    stated += lines[-1].tolist()
                    summed += lines[:-1].sum(axis=0).tolist()
        pairs = [each for each in zip(stated, summed, names, strict=True) if each[0] > 0]
        wrong = [(a, b, name) for a, b, name in pairs if a != b and np.isfinite(b)]
        wrong.sort(key=lambda each: is_total(each[2]))  # A class's own line shows the slip best.
        if wrong and (is_named or len(pairs) - len(wrong) >= max(len(pairs) - 4, len(wrong), 3)):
            message = msg(
                "The counts of “{name}” add up to {sum}, but their total says {total}. Correct the counts or the total, or choose the range to read.",
                name=wrong[0][2],
                sum=int(wrong[0][1]),
                total=int(wrong[0][0]),
            )
            self.problem = Question(message, "range")


def follows_from(line: Array, square: Array) -> bool:
    """Whether a line holds each row's or column's mistakes, or its rate as a whole percentage."""
    right = np.diagonal(square)
    for totals in (square.sum(axis=0), square.sum(axis=1)):
        percent = 100 * right / np.maximum(totals, 1)
        if (line == totals).all() or (line == totals - right).all():
            return bool(line.any())
        for rate in (percent, 100 - percent):
            if line.any() and (np.abs(line - rate) <= 0.5).all():
                return True
    return False


def _value(cell: str) -> float:
    number = parse_decimal(plain_amount(cell))
    return np.nan if number is None or abs(number) > MAX_TOTAL else float(number)
