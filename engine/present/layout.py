"""Where each count stands on the screen or the page. A layout never changes a number."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from engine.data.matrix import CELLS, Array, Matrix
from engine.text import Message, Text, msg

Layout: TypeAlias = Literal["positive_first", "sklearn", "clinical"]

LAYOUTS: dict[Layout, Message] = {
    "positive_first": msg("Positive first"),
    "sklearn": msg("scikit-learn (negative first)"),
    "clinical": msg("Clinical (test result on rows)"),
}


@dataclass(frozen=True)
class Arrangement:
    matrix: Matrix
    positive: int | None
    order: tuple[int, ...]  # The class at each row, and at each column.
    transposed: bool  # Predicted on rows.
    axis_names: tuple[str, str] = ("", "")

    @classmethod
    def of(
        cls,
        matrix: Matrix,
        positive: int | None,
        layout: Layout,
        axis_names: tuple[str, str] = ("", ""),
    ) -> "Arrangement":
        if positive is None:
            order = tuple(range(matrix.size))
        else:
            order = (1 - positive, positive) if layout == "sklearn" else (positive, 1 - positive)
        return cls(matrix, positive, order, layout == "clinical", axis_names)

    @property
    def labels(self) -> list[str]:
        return [self.matrix.labels[index] for index in self.order]

    @property
    def titles(self) -> tuple[Text, Text]:
        """Of the rows, and of the columns."""
        titles = self.axis_names[0] or msg("Actual"), self.axis_names[1] or msg("Predicted")
        return titles[::-1] if self.transposed else titles

    def cell(self, row: int, column: int) -> tuple[int, int]:
        """The actual and the predicted class at a place."""
        classes = self.order[row], self.order[column]
        return classes[::-1] if self.transposed else classes

    def cell_name(self, row: int, column: int) -> str:
        actual, predicted = self.cell(row, column)
        return CELLS[2 * (actual != self.positive) + (predicted != self.positive)]

    def count(self, row: int, column: int) -> int:
        return int(self.matrix.counts[self.cell(row, column)])

    def share(self, row: int, column: int, of: str) -> float | None:
        """A cell as a share of its "row", its "column" or "all"."""
        wholes = ("predicted", "actual") if self.transposed else ("actual", "predicted")
        whole = dict(zip(("row", "column"), wholes, strict=True)).get(of, of)
        return self.matrix.share(*self.cell(row, column), whole)

    def row_total(self, row: int) -> int:
        totals = self.matrix.column_totals if self.transposed else self.matrix.row_totals
        return int(totals[self.order[row]])

    def column_total(self, column: int) -> int:
        totals = self.matrix.row_totals if self.transposed else self.matrix.column_totals
        return int(totals[self.order[column]])

    def with_block(self, block: Array, row: int = 0, column: int = 0) -> Array:
        """The counts after pasting a block with its corner at a visible place."""
        counts = self.matrix.counts.copy()
        rows = [[index] for index in self.order[row : row + block.shape[0]]]
        columns = list(self.order[column : column + block.shape[1]])
        (counts.T if self.transposed else counts)[rows, columns] = block
        return counts
