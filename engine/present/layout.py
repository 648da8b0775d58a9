"""Where each count stands on the screen or the page. A layout never changes a number."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from engine.data.matrix import CELLS, Array, Matrix
from engine.text import Message, Text, msg

Layout: TypeAlias = Literal["positive_first", "sklearn", "clinical"]

LAYOUTS: dict[Layout, Message] = {
    "positive_first": msg("Positive first"),
    "sklearn": msg("scikit-learn (negative first)"),
    "clinical": msg("Clinical (test result on rows)"),
}


UNDECIDED, UNDECIDED_CELL = msg("Undecided"), "?"


@dataclass(frozen=True)
class Arrangement:
    """Undecided cases stand after the predicted classes, as if of one more. Totals include them."""

    matrix: Matrix
    positive: int | None
    order: tuple[int, ...]  # The class at each row, and at each column.
    transposed: bool  # Predicted on rows.
    axis_names: tuple[str, str] = ("", "")
    undecided: tuple[int, ...] | None = None  # For each actual class.

    @classmethod
    def of(
        cls,
        matrix: Matrix,
        positive: int | None,
        layout: Layout,
        axis_names: tuple[str, str] = ("", ""),
        undecided: tuple[int, ...] | None = None,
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
    def places(self) -> list[tuple[int, int]]:
        """Returns every row and column, in reading order."""
        rows, columns = self.shape
        return [(row, column) for row in range(rows) for column in range(columns)]

    @property
    def total(self) -> int:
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

    def count(self, row: int, column: int) -> int:
        actual, predicted = self.cell(row, column)
        if self.undecided and self.is_undecided(row, column):
            return self.undecided[actual]
        return int(self.matrix.counts[actual, predicted])

    def share(self, row: int, column: int, of: str) -> float | None:
        """Returns a cell as a share of its "row", its "column" or "all"."""
        wholes = {"row": self.row_total(row), "column": self.column_total(column)}
        whole = wholes.get(of, self.total)
        return self.count(row, column) / whole if whole else None

    def row_total(self, row: int) -> int:
        return self._called(row) if self.transposed else self._actual(row)

    def column_total(self, column: int) -> int:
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

    def _actual(self, place: int) -> int:
        index = self.order[place]
        return int(self.matrix.row_totals[index]) + (self.undecided[index] if self.undecided else 0)

    def _called(self, place: int) -> int:
        if place == self.matrix.size:
            return sum(self.undecided or ())
        return int(self.matrix.column_totals[self.order[place]])
