"""Where each count stands on the screen or the page. A layout never changes a number."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from engine.data.matrix import CELLS, Amount, Array, Matrix, amount
from engine.text import Message, Text, msg
from engine.text.figures import format_count

Layout: TypeAlias = Literal["positive_first", "sklearn", "clinical"]

LAYOUTS: dict[Layout, Message] = {
    "positive_first": msg("Positive first"),
    "sklearn": msg("scikit-learn (negative first)"),
    "clinical": msg("Clinical (test result on rows)"),
}


CALLED_IN_ALL = msg("In all, called")
UNDECIDED, UNDECIDED_CELL = msg("Undecided"), "?"


@dataclass(frozen=True)
class Arrangement:
    """Undecided cases stand after the predicted classes, as if of one more. Totals include them."""

    matrix: Matrix
    positive: int | None
    order: tuple[int, ...]  # The class at each row, and at each column.
    transposed: bool  # Predicted on rows.
    axis_names: tuple[str, str] = ("", "")
    undecided: tuple[Amount, ...] | None = None  # For each actual class.
    called: tuple[float | None, ...] | None = None  # The totals of a checked sample, as typed.

    @classmethod
    def of(
        cls,
        matrix: Matrix,
        positive: int | None,
        layout: Layout,
        axis_names: tuple[str, str] = ("", ""),
        undecided: tuple[Amount, ...] | None = None,
    ) -> "Arrangement":
        if positive is None:
            order = tuple(range(matrix.size))
        else:
            order = (1 - positive, positive) if layout == "sklearn" else (positive, 1 - positive)
        return cls(matrix, positive, order, layout == "clinical", axis_names, undecided)

    @property
    def shape(self) -> tuple[int, int]:
        actual, predicted = self.matrix.size, self.matrix.size + (self.undecided is not None)
        return (predicted, actual) if self.transposed else (actual, predicted)

    @property
    def typed_shape(self) -> tuple[int, int]:
        """Includes the totals called in all, which stand where the predicted classes' totals do."""
        (rows, columns), more = self.shape, self.called is not None
        return (rows, columns + more) if self.transposed else (rows + more, columns)

    def called_at(self, row: int, column: int) -> int | None:
        """Returns the predicted class whose total in all is typed at a place."""
        along, beyond = (row, column) if self.transposed else (column, row)
        is_there = self.called is not None and along < beyond == self.matrix.size
        return self.order[along] if is_there else None

    def typed_text(self, row: int, column: int) -> str:
        if self.called and (index := self.called_at(row, column)) is not None:
            total = self.called[index]
            return "" if total is None else f"{total:,}".removesuffix(".0")
        return format_count(self.count(row, column))

    @property
    def places(self) -> list[tuple[int, int]]:
        """Returns every row and column, in reading order."""
        rows, columns = self.shape
        return [(row, column) for row in range(rows) for column in range(columns)]

    @property
    def total(self) -> Amount:
        return self.matrix.total + sum(self.undecided or ())

    def is_undecided(self, row: int, column: int) -> bool:
        return max(row, column) == self.matrix.size

    @property
    def labels(self) -> list[str]:
        return [self.matrix.labels[index] for index in self.order]

    @property
    def titles(self) -> tuple[Text, Text]:
        """Returns the titles of the rows, and of the columns."""
        titles = self.axis_names[0] or msg("Actual"), self.axis_names[1] or msg("Predicted")
        return titles[::-1] if self.transposed else titles

    def cell(self, row: int, column: int) -> tuple[int, int]:
        """Returns the actual and the predicted class at a place."""
        classes = self._class_at(row), self._class_at(column)
        return classes[::-1] if self.transposed else classes

    def cell_name(self, row: int, column: int) -> str:
        if self.is_undecided(row, column):
            return UNDECIDED_CELL
        actual, predicted = self.cell(row, column)
        return CELLS[2 * (actual != self.positive) + (predicted != self.positive)]

    def count(self, row: int, column: int) -> Amount:
        actual, predicted = self.cell(row, column)
        if self.undecided and self.is_undecided(row, column):
            return self.undecided[actual]
        return amount(self.matrix.counts[actual, predicted])

    def share(self, row: int, column: int, of: str) -> float | None:
        """Returns a cell as a share of its "row", its "column" or "all"."""
        wholes = {"row": self.row_total(row), "column": self.column_total(column)}
        whole = wholes.get(of, self.total)
        return self.count(row, column) / whole if whole else None

    def row_total(self, row: int) -> Amount:
        return self._called(row) if self.transposed else self._actual(row)

    def column_total(self, column: int) -> Amount:
        return self._actual(column) if self.transposed else self._called(column)

    def with_block(self, block: Array, row: int = 0, column: int = 0) -> Array:
        """Returns the counts, and any undecided after them, with a block's corner at a visible place."""
        counts = self.matrix.counts
        table = (
            counts.copy() if self.undecided is None else np.column_stack([counts, self.undecided])
        )
        rows = [[self._class_at(row + place)] for place in range(block.shape[0])]
        columns = [self._class_at(column + place) for place in range(block.shape[1])]
        (table.T if self.transposed else table)[rows, columns] = block
        return table

    def _class_at(self, place: int) -> int:
        return self.order[place] if place < self.matrix.size else place

    def _actual(self, place: int) -> Amount:
        index = self.order[place]
        return amount(self.matrix.row_totals[index]) + (
            self.undecided[index] if self.undecided else 0
        )

    def _called(self, place: int) -> Amount:
        if place == self.matrix.size:
            return sum(self.undecided or ())
        return amount(self.matrix.column_totals[self.order[place]])
