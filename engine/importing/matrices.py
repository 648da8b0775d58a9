"""Recognises a finished matrix among a grid's cells, however it was laid out."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from engine.errors import InputError
from engine.importing import axes
from engine.importing.conventions import conventional_positive
from engine.importing.grid import Grid, Row
from engine.importing.names import EXACT, METRIC_NAMES, TOTALS, name_of, squeezed
from engine.importing.printed import counts_by_name, printed_array, weka_table
from engine.importing.spelling import is_fraction, is_number, loose_key
from engine.matrix import MAX_CLASSES
from engine.parsing import parse_count, parse_decimal
from engine.text import msg

_SEARCHED_ROWS = 40
_ZERO_MARKS = ("", "-", ".", "－", "—")
# A count with a note beside it: 47 (94%), 47件, TP = 47.
_ANNOTATED = re.compile(r"(?:[TF][PN]\W*)?([\d,]+)\s*(?:[件人例個]|[(（].*[)）])?")
_ALSO_CLASS_NAMES = {"all", "sum", "計"}


@dataclass(frozen=True)
class FoundMatrix:
    cells: list[list[int]]
    row_labels: list[str] | None = None  # None for a bare block.
    column_labels: list[str] | None = None
    rows: str | None = None  # "actual" or "predicted", where the file says.
    totals_dropped: bool = False
    blanks: int = 0


def find_matrix(grid: Grid) -> FoundMatrix | None:
    if block := printed_array(grid.text):
        return _bare(block)
    if weka := weka_table(grid.text):
        return FoundMatrix(_counts(weka[1]), weka[0], weka[0], "actual")
    rows = [[cell.strip() for cell in row] for row in grid.head if "".join(row).strip()]
    if not rows:
        return None
    widest = max(map(len, rows))
    if not grid.complete or len(rows) > 2 * widest + 2 * _SEARCHED_ROWS:
        if widest > MAX_CLASSES and all(map(is_number, rows[-1][1:])) and not _names_roles(rows):
            raise too_many_classes(widest)
        return None
    printed = grid.delimiter == " "
    if found := _labelled(rows, printed):
        return found
    if printed:
        # Labels with spaces in them are set apart by wider gaps.
        wide = [re.split(r"\s{2,}", line.strip()) for line in grid.text.split("\n") if line.strip()]
        if found := _labelled(wide, printed):
            return found
    if _names_roles(rows):
        return None
    has_names_last = not any(_is_amount(row[-1]) for row in rows[1:])
    if has_names_last and (found := _labelled([row[-1:] + row[:-1] for row in rows], printed)):
        return found
    if named := counts_by_name(rows):
        labels = ["positive", "negative"]
        return FoundMatrix(_counts([named[:2], named[2:]]), labels, labels, "actual")
    return _square(_without_blank_columns(rows))


def too_many_classes(classes: int) -> InputError:
    return InputError(
        msg(
            "There are about {n} classes, and the limit is {limit}. Merge classes before opening the file.",
            n=classes,
            limit=MAX_CLASSES,
        )
    )


def _names_roles(rows: list[Row]) -> bool:
    """Whether some row is the header of a table of cases."""
    for row in rows[:_SEARCHED_ROWS]:
        names = [name_of(cell) for cell in row if not is_number(cell)]
        roles = {name.role for name in names}
        if "actual" in roles and roles & {"predicted", "score"}:
            return True
        if any(name == ("actual", EXACT) for name in names) and len(names) == len(row) > 2:
            return True
    return False


def _without_blank_columns(rows: list[Row]) -> list[Row]:
    used = sorted({column for row in rows for column, cell in enumerate(row) if cell})
    return [[row[column] if column < len(row) else "" for column in used] for row in rows]


def _plain(cell: str) -> str:
    if cell.isdigit():
        return cell
    annotated = _ANNOTATED.fullmatch(cell)
    return "0" if cell in _ZERO_MARKS else annotated[1] if annotated else cell


def _is_amount(cell: str) -> bool:
    return cell.isdigit() or is_number(_plain(cell))


def _counts(block: list[Row]) -> list[list[int]]:
    if len(block) > MAX_CLASSES:
        raise too_many_classes(len(block))
    read = {cell: _plain(cell) for row in block for cell in row}
    if share := next((c for c in read.values() if is_fraction(c) or c.endswith(("%", "％"))), None):
        raise InputError(
            msg(
                "The matrix holds shares or fractions, such as {value}. Intervals and most metrics need whole counts: save the matrix without normalising it.",
                value=share,
            )
        )
    try:
        count_of = {cell: parse_count(plain) for cell, plain in read.items()}
    except InputError as error:
        raise InputError(msg("In the matrix: {problem}", problem=error.message)) from None
    return [[count_of[cell] for cell in row] for row in block]


def _bare(block: list[Row]) -> FoundMatrix | None:
    if len(block) < 2 or any(len(row) != len(block) for row in block):
        return None
    cells = _counts(block)
    sums_match = all(sum(line[:-1]) == line[-1] for line in (*cells, *zip(*cells, strict=True)))
    if len(cells) > 2 and cells[-1][-1] and sums_match:
        return FoundMatrix([row[:-1] for row in cells[:-1]], totals_dropped=True)
    return FoundMatrix(cells)


def _square(rows: list[Row]) -> FoundMatrix | None:
    """A block of counts with labels on one side only, or none."""
    full = [row for row in rows if sum(map(bool, row)) > 1]
    while len(full) > 2 and not any(map(is_number, full[0][1:] + full[1][1:])):
        full = full[1:]
    full = _without_blank_columns(full)
    if len(full) < 2:
        return None

    def numeric(block: list[Row]) -> bool:
        return all(cell.isdigit() or is_number(cell) for row in block for cell in row)

    def named(block: list[Row], labels: list[str], on_rows: bool) -> FoundMatrix | None:
        if len(block) != len(labels) or len(set(labels)) < len(labels) or not numeric(block):
            return None
        if (found := _bare(block)) is None:
            return None
        labels, axis = axes.strip_axis(labels[: len(found.cells)])
        rows = axis if on_rows or axis is None else axes.other_axis(axis)
        return replace(found, row_labels=labels, column_labels=labels, rows=rows)

    first, below = full[0], full[1:]
    if not numeric([first[:1]]) and numeric([first[1:]]):
        return named([row[1:] for row in full], [row[0] for row in full], on_rows=True)
    if not any(map(is_number, first)) and all(first):
        return named(below, first, on_rows=False)
    # pandas heads an unnamed block with 0, 1, …
    is_index = first == [str(place) for place in range(len(first))] and len(below) == len(first)
    if is_index and any(cell not in first for row in below for cell in row):
        return named(below, first, on_rows=False)
    return _bare(full) if numeric(full) else None


def _labelled(rows: list[Row], printed: bool) -> FoundMatrix | None:
    for top in range(min(len(rows) - 1, _SEARCHED_ROWS)):
        if top and _heads_cases(rows[top - 1 : top + 2]):
            return None
        for side in range(min(len(rows[top + 1]) + 1, 6)):
            if attempt := _Block(rows, top, side, printed).read():
                found, end = attempt
                _refuse_another(rows[end:], printed)
                return found
    return None


def _heads_cases(rows: list[Row]) -> bool:
    """Unlike the titles of a matrix's axes, such a header has a name over every cell."""
    header, *below = (sum(map(bool, row)) for row in rows)
    return header >= max(below) and _names_roles(rows[:1])


def _refuse_another(rows: list[Row], printed: bool) -> None:
    try:
        another = _labelled(rows, printed)
    except InputError:
        return  # The same matrix again as shares, most likely.
    if another:
        raise InputError(
            msg(
                "The file holds more than one matrix. Copy the one you want and paste it, or save it alone."
            )
        )


class _Block:
    """One guess: the class names of the columns are in row `top`, those of the rows in column `side`."""

    def __init__(self, rows: list[Row], top: int, side: int, printed: bool) -> None:
        self.rows, self.top, self.side, self.printed = rows, top, side, printed
        header = rows[top]
        # A printed table leaves out its corner.
        lacks_corner = len(rows[top + 1]) == len(header) + 1 and rows[top + 1][-1]
        self.header = ["", *header] if lacks_corner else header

    def read(self) -> tuple[FoundMatrix, int] | None:
        """The matrix and the row after it, if the guess is right."""
        side, header = self.side, self.header
        columns = [place for place in range(side + 1, len(header)) if header[place]]
        if not columns or is_number(header[side]):
            return None
        first = self.top + 1
        has_title_row = not any(self.rows[first][side + 1 :]) and not self._among(first, columns)
        body = self._body(first + has_title_row, columns)
        if len({header[place] for place in columns}) < len(columns) or not body:
            return None
        end = first + has_title_row + len(body)
        body = [row for row in body if row[side]]
        names = [row[side] for row in body]
        if len(set(names)) < len(names):
            return None
        kept_columns = self._classes(
            {p: header[p] for p in columns}, lambda p: [r[p] for r in body], names
        )
        kept_rows = self._classes(
            dict(enumerate(names)), lambda i: [body[i][p] for p in kept_columns], header
        )
        column_labels, column_axis = axes.strip_axis([header[place] for place in kept_columns])
        row_labels, row_axis = axes.strip_axis([names[place] for place in kept_rows])
        block = [[body[row][place] for place in kept_columns] for row in kept_rows]
        paired = _paired(row_labels, column_labels)
        written = [cell for row in block for cell in row if cell not in _ZERO_MARKS]
        others = [cell for cell in written if not _is_amount(cell)]
        # With a few words among the counts it is still a matrix, and `_counts` names them.
        if paired is None or not written or len(others) > (len(written) - 1) / 3:
            return None
        if self._is_part_of_cases(end, names):
            return None
        cells = _counts(block)
        row_axis = row_axis or self._row_title(body, has_title_row)
        column_axis = column_axis or self._column_title(has_title_row)
        rows = _orientation(row_axis, column_axis) or axes.rows_implied_by_metrics(
            header[side + 1 :]
        )
        found = FoundMatrix(cells, *paired, rows, blanks=sum(row.count("") for row in block))
        self._check_totals(body, kept_rows, kept_columns, cells)
        return found, end

    def _among(self, row: int, columns: list[int]) -> bool:
        """Whether a row's first cell is one of the columns' classes."""
        name = "".join(self.rows[row][self.side : self.side + 1])
        return loose_key(name) in {loose_key(self.header[place]) for place in columns}

    def _body(self, first: int, columns: list[int]) -> list[Row]:
        body: list[Row] = []
        for place in range(first, len(self.rows)):
            row = self.rows[place] + [""] * (len(self.header) - len(self.rows[place]))
            cells = [row[column] for column in columns]
            if row == self.header or (self.printed and len(self.rows[place]) != len(self.header)):
                break
            if not any(cell and _is_amount(cell) for cell in cells) and (
                any(cells) or not self._among(place, columns)
            ):
                break
            if not _is_amount(cells[0]) and len(body) != 0 and not self._among(place, columns):
                break
            body.append(row)
        return body

    def _is_part_of_cases(self, end: int, names: list[str]) -> bool:
        """Whether a row next to the block goes on in the same way, as in a longer table."""
        neighbours = self.rows[max(self.top - 1, 0) : self.top] + self.rows[end : end + 1]
        return any(
            len(row) > self.side + 1 and row[self.side] in names and row != self.header
            for row in neighbours
        )

    def _classes(
        self, names: dict[int, str], cells_of: Callable[[int], Row], opposite: Row
    ) -> list[int]:
        """The rows or columns that are classes, not totals or metrics."""
        kept: list[int] = []
        for place, name in names.items():
            word, cells = squeezed(name), cells_of(place)
            if word in TOTALS and (
                word not in _ALSO_CLASS_NAMES or _are_sums(cells, [cells_of(p) for p in kept])
            ):
                continue
            whole = not any(is_fraction(cell) or not _is_amount(cell) for cell in set(cells))
            if METRIC_NAMES.fullmatch(word) and not (whole and name in opposite):
                continue
            if (
                len(kept) >= 2
                and not whole
                and name not in opposite
                and not axes.strip_axis([name])[1]
            ):
                continue
            kept.append(place)
        return kept

    def _check_totals(
        self, body: list[Row], rows: list[int], columns: list[int], cells: list[list[int]]
    ) -> None:
        stated = [
            (body[row][place], sum(counts))
            for place, name in enumerate(self.header)
            if place > self.side and place not in columns and squeezed(name) in TOTALS
            for row, counts in zip(rows, cells, strict=True)
        ]
        for cell, total in stated:
            if cell.isascii() and cell.isdigit() and int(cell) != total:
                raise InputError(
                    msg(
                        "A row of the matrix adds up to {sum}, but its total says {total}. Correct the counts or the total.",
                        sum=total,
                        total=int(cell),
                    )
                )

    def _row_title(self, body: list[Row], has_title_row: bool) -> str | None:
        beside = [cell for row in body for cell in row[: self.side]]
        if has_title_row:
            return axes.axis_named(beside + self.rows[self.top + 1])
        return (
            axes.axis_named(beside)
            or axes.rows_named_by_corner(self.header[self.side])
            or self._corner_above()
        )

    def _corner_above(self) -> str | None:
        """A title in the row above that shares it with the columns' title."""
        above = self.rows[self.top - 1] if self.top and not self.printed else []
        return axes.axis_named(above[: self.side + 1]) if any(above[self.side + 1 :]) else None

    def _column_title(self, has_title_row: bool) -> str | None:
        # pandas prints the columns' name in the corner, and the rows' name on a line below it.
        if has_title_row and (axis := axes.axis_named([self.header[self.side]])):
            return axis
        above = self.rows[self.top - 1] if self.top else []
        if self.printed:
            return axes.axis_named([" ".join(above)])
        return axes.axis_named(above[self.side + 1 :])


def _are_sums(cells: Row, parts: list[Row]) -> bool:
    def value(cell: str) -> float:
        return float(parse_decimal(_plain(cell)) or 0)

    # Only the first two: further on, the rows may be metrics.
    sums = [sum(value(part[place]) for part in parts) for place in range(min(len(cells), 2))]
    return bool(parts) and sums == [value(cell) for cell in cells[:2]]


def _paired(rows: list[str], columns: list[str]) -> tuple[list[str], list[str]] | None:
    """The labels of both axes, if they name the same classes."""
    shared = {loose_key(label) for label in rows} & {loose_key(label) for label in columns}
    if (
        max(len(rows), len(columns)) >= 2
        and shared
        and 2 * len(shared) > min(len(rows), len(columns))
    ):
        return rows, columns
    # A clinical table: positive and negative against present and absent.
    on_rows, on_columns = conventional_positive(rows), conventional_positive(columns)
    if on_rows is None or on_columns is None or shared:
        return None
    return (columns if on_rows == on_columns else columns[::-1]), columns


def _orientation(row_axis: str | None, column_axis: str | None) -> str | None:
    if row_axis and row_axis == column_axis:
        return None
    return row_axis or (column_axis and axes.other_axis(column_axis))
