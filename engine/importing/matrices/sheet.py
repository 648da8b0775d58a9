"""A grid's filled rows as one rectangle, which remembers where each cell came from."""

from dataclasses import dataclass

from engine.importing.formats.area import CellRange
from engine.importing.formats.grid import Grid, Row


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]  # All of one width, and none of them blank.
    lines: list[int]  # Each row's place in the grid.
    left: int
    is_printed: bool

    @classmethod
    def of(cls, grid: Grid) -> "Sheet":
        stripped = ([cell.strip() for cell in row] for row in grid.head)
        filled = {line: row for line, row in enumerate(stripped) if any(row)}
        width = max(map(len, filled.values()), default=0)
        rows = [row + [""] * (width - len(row)) for row in filled.values()]
        return cls(rows, list(filled), grid.left, grid.delimiter == " ")

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else 0

    def area(self, top: int, left: int, bottom: int, right: int) -> CellRange:
        return CellRange(self.lines[top], left + self.left, self.lines[bottom], right + self.left)

    def is_within(self, area: CellRange, row: int, column: int) -> bool:
        return area.holds(self.lines[row], column + self.left)
