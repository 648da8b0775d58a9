"""Cells as a person laid them out, before it is known whether they are cases or a matrix."""

import csv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from engine.data.limits import check_columns, check_rows
from engine.data.matrix import MAX_CLASSES
from engine.data.spelling import squeezed
from engine.data.table import TAIL_ROWS, DataTable, sample_size, table_of_query, unique_names
from engine.data.workspace import Workspace, literal, path_literal
from engine.importing.formats.area import CellRange
from engine.importing.formats.header import Header, find_header
from engine.importing.words import tools
from engine.importing.words.names import SUMMARIES
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError

Row = list[str]

_HEAD_ROWS = MAX_CLASSES + 100
_HEAD_CELLS = _HEAD_ROWS**2
_LONGEST_LINE = 32_000_000
LONGEST_CELL = 32_767  # As in Excel. No label or score is longer.


@dataclass(frozen=True)
class PlainText:
    """Holds a UTF-8 copy of delimited text, which DuckDB can read as it is if it proves regular."""

    path: Path
    delimiter: str
    lines: int
    tail: list[Row]


@dataclass(frozen=True)
class Grid:
    head: list[Row]  # Row i is line i + 1.
    complete: bool
    all_rows: Callable[[], Iterator[Row]]
    text: str = ""  # The start of a text file, for tables that were printed.
    plain: PlainText | None = None
    delimiter: str = ""
    left: int = 0  # The sheet's column of each row's first cell.
    hidden: frozenset[int] = frozenset()  # The rows that a sheet hides, and that are not empty.
    uncalculated: int = 0  # How many cells hold a formula with no result.

    @staticmethod
    def head_of(rows: Iterator[Row]) -> tuple[list[Row], bool]:
        """Returns enough rows to hold the largest matrix, and whether they are all there is."""
        head: list[Row] = []
        cells = filled = 0
        for row in rows:
            check_columns(len(row))
            head.append(row)
            cells += len(row) + 1
            filled += any(row)
            if filled > _HEAD_ROWS or cells > _HEAD_CELLS:
                return head, False
        return head, True

    @classmethod
    def of_rows(cls, all_rows: Callable[[], Iterator[Row]]) -> "Grid":
        return cls(*cls.head_of(all_rows()), all_rows)

    def without_hidden_rows(self) -> "Grid":
        """They stay as blank rows, so that line numbers hold."""

        def all_rows() -> Iterator[Row]:
            return ([] if line in self.hidden else row for line, row in enumerate(self.all_rows()))

        head, complete = self.head_of(all_rows())
        return replace(self, head=head, complete=complete, all_rows=all_rows)

    def within(self, area: CellRange) -> "Grid":
        """The rows above the area stay as blank ones, so that line numbers hold."""
        columns = slice(max(area.left - self.left, 0), max(area.right + 1 - self.left, 0))

        def all_rows() -> Iterator[Row]:
            for line, row in enumerate(islice(self.all_rows(), area.bottom + 1)):
                yield row[columns] if line >= area.top else []

        left = max(area.left, self.left)
        return replace(Grid.of_rows(all_rows), delimiter=self.delimiter, left=left)


def table_of_grid(
    grid: Grid, workspace: Workspace, has_header: bool | None, progress: Progress, tidy: bool
) -> DataTable:
    """With `tidy` the rows are always rewritten, which copes with any irregular text."""
    has_gap = any(row[1:] and set(map(str.strip, row)) <= tools.ELLIPSES for row in grid.head)
    if has_gap or (grid.delimiter in (" ", "|") and tools.CUT_SHORT.search(grid.text)):
        raise InputError(
            msg("This printed table leaves out some of its rows. Save the whole table as CSV.")
        )
    header = find_header(grid.head, has_header)
    width, plain = len(header.names), grid.plain
    body = [row for row in grid.head[header.first_row :] if _has_text(row)][: sample_size(width)]
    if plain and not (tidy or grid.complete) and all(len(row) == width for row in grid.head):
        source = _read_csv(plain.path, plain.delimiter, width, header.first_row, False)
        rows, tail = plain.lines - header.first_row, plain.tail
    else:
        path = workspace.new_file(".csv")
        rows, filled, tail = _rewrite(grid, header, path, progress)
        source = _read_csv(path, ",", width, 0, tidy)
        tail = tail[len(tail) - min(filled - len(body), len(tail)) :]
    return DataTable(
        workspace,
        source,
        unique_names(header.names),
        rows,
        [_fitted(row, width) for row in body + tail],
        first_line=header.first_row + 1,
        has_header=header.is_named,
        decimal_comma_likely=grid.delimiter == ";",
        notices=header.notices,
    )


def table_of_rows(
    names: Sequence[str], rows: Iterator[Sequence[str]], workspace: Workspace, progress: Progress
) -> DataTable:
    """Takes rows that are known to be as wide as the names."""
    check_columns(len(names))
    grid, path = Grid([], False, lambda: map(list, rows)), workspace.new_file(".csv")
    _rewrite(grid, Header(list(names), 0, True, ()), path, progress)
    query = f"SELECT * FROM {_read_csv(path, ',', len(names), 0, True)}"
    return table_of_query(workspace, query, names, progress)


def _has_text(row: Row) -> bool:
    return bool("".join(row).strip())


def _fitted(row: Row, width: int) -> Row:
    return row if len(row) == width else (row + [""] * width)[:width]


def _read_csv(path: Path, delimiter: str, width: int, skip: int, is_tidied: bool) -> str:
    columns = ", ".join(f"c{i}: 'VARCHAR'" for i in range(width))
    # Left to itself, DuckDB would give each thread a buffer of 16 such lines.
    sizes = f", max_line_size = {_LONGEST_LINE}, buffer_size = {_LONGEST_LINE + 1}"
    longest = sizes if is_tidied else ""
    return (
        f"read_csv({path_literal(path)}, auto_detect = false, header = false, skip = {skip},"
        f" delim = {literal(delimiter)}, quote = '\"', escape = '\"', new_line = '\\n',"
        f" strict_mode = true, columns = {{{columns}}}{longest})"
    )


def _rewrite(
    grid: Grid, header: Header, path: Path, progress: Progress
) -> tuple[int, int, list[Row]]:
    """Writes rows of one width. Returns how many, how many are not blank, and the last of those."""
    width = len(header.names)
    written = filled = 0
    tail: list[Row] = []
    rows = islice(grid.head if grid.complete else grid.all_rows(), header.first_row, None)
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_ALL)
        while block := list(islice(rows, max(20_000 // width, 1))):
            progress.step()
            for place, row in enumerate(block):
                if len(row) != width:
                    line = header.first_row + written + place + 1
                    _refuse_if_shifted(row, width, line, is_spaced=grid.delimiter == " ")
                    block[place] = _fitted(row, width)
            if max(map(len, chain.from_iterable(block)), default=0) > LONGEST_CELL:
                block = [[cell[:LONGEST_CELL] for cell in row] for row in block]
            writer.writerows(block)
            written += len(block)
            check_rows(written)
            kept = list(filter(_has_text, block))
            filled += len(kept)
            tail = (tail + kept)[-min(TAIL_ROWS, sample_size(width)) :]
    return written, filled, tail


def _refuse_if_shifted(row: Row, width: int, line: int, is_spaced: bool) -> None:
    if is_spaced and len(row) > 1 and squeezed(row[0]) not in SUMMARIES:
        raise InputError(
            msg(
                "Line {line} has {cells} values, but the table has {columns} columns, and spaces do not show which value belongs where. Save the table as CSV.",
                line=line,
                cells=len(row),
                columns=width,
            )
        )
    if _has_text(row[width:]) and _has_text(row[:width]):
        raise InputError(
            msg(
                "Line {line} has {cells} cells, but the table has {columns} columns. A separator inside a value, such as a decimal comma, needs quotation marks around the value.",
                line=line,
                cells=len(row),
                columns=width,
            )
        )
