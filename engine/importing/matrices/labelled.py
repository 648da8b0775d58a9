"""Finds a matrix with class names on both sides, among titles, totals and metrics."""

import re
from collections.abc import Callable

from engine.data.spelling import is_fraction, is_number, loose_key, squeezed
from engine.importing.formats.grid import Row
from engine.importing.matrices import axes
from engine.importing.matrices.cells import (
    SEARCHED_ROWS,
    ZERO_MARKS,
    FoundMatrix,
    is_amount,
    names_roles,
    plain_amount,
    read_counts,
)
from engine.importing.matrices.printed import SEVERAL_MATRICES
from engine.importing.words.conventions import conventional_positive
from engine.importing.words.names import METRIC_NAMES, TOTALS
from engine.text import msg
from engine.text.errors import InputError
from engine.text.typed_numbers import parse_decimal

_SHARE = re.compile("[%％率]|percent", re.IGNORECASE)
_ALSO_CLASS_NAMES = {"all", "sum", "計"}


def labelled_matrix(rows: list[Row], printed: bool) -> FoundMatrix | None:
    for top in range(min(len(rows) - 1, SEARCHED_ROWS)):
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
    header += header > 2 and not rows[0][0]  # An unnamed index.
    is_caption = axes.rows_stated_in(" ".join(rows[0]))
    return header >= max(below) and names_roles(rows[:1]) and not is_caption


def _refuse_another(rows: list[Row], printed: bool) -> None:
    try:
        another = labelled_matrix(rows, printed)
    except InputError:
        return  # The same matrix again as shares, most likely.
    if another:
        raise InputError(SEVERAL_MATRICES)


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
        # Beside a table of cases it is only their summary, and may be out of date.
        if not columns or is_number(header[side]) or names_roles([header[:side]]):
            return None
        first = self.top + 1
        has_title_row = not any(self.rows[first][side + 1 :]) and not self._among(first, columns)
        body = self._body(first + has_title_row, columns)
        if len({header[place] for place in columns}) < len(columns) or not body:
            return None
        end = first + has_title_row + len(body)
        body = [row for row in body if row[side]]
        # Where every line begins "name:", the corner too speaks of what follows on its line.
        is_listing = all(row[side].endswith(":") for row in (header, *body))
        names = [row[side][: -1 if is_listing else None] for row in body]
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
        written = [cell for row in block for cell in row if cell not in ZERO_MARKS]
        others = [cell for cell in written if not is_amount(cell)]
        # With a few words among the counts it is still a matrix, and `read_counts` names them.
        if paired is None or not written or len(others) > (len(written) - 1) / 3:
            return None
        if self._is_part_of_cases(end, names):
            return None
        cells = read_counts(block)
        if is_listing:
            column_axis = axes.axis_named([header[side]])
        else:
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
            if not any(cell and is_amount(cell) for cell in cells) and (
                any(cells) or not self._among(place, columns)
            ):
                break
            if not is_amount(cells[0]) and len(body) != 0 and not self._among(place, columns):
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
            whole = not any(is_fraction(cell) or not is_amount(cell) for cell in set(cells))
            if METRIC_NAMES.fullmatch(word) and not (whole and name in opposite):
                continue
            if (
                len(kept) >= 2
                and (not whole or _SHARE.search(name))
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
        return float(parse_decimal(plain_amount(cell)) or 0)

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
    rows, columns = _outcomes(rows), _outcomes(columns)
    on_rows, on_columns = conventional_positive(rows), conventional_positive(columns)
    if on_rows is None or on_columns is None or shared:
        return None
    return (columns if on_rows == on_columns else columns[::-1]), columns


def _outcomes(labels: list[str]) -> list[str]:
    """`Biopsy positive (n=50)` and `Biopsy negative (n=50)` are `positive` and `negative`."""
    plain = [re.sub(r"\s*[(（][nN] ?= ?[\d,]+[)）]", "", label) for label in labels]
    if conventional_positive(plain) is not None:
        return plain
    return [
        re.sub(r"(?i).+?(?=(?:\bpositive|\bnegative|陽性|陰性)$)", "", label) for label in plain
    ]


def _orientation(row_axis: str | None, column_axis: str | None) -> str | None:
    if row_axis and row_axis == column_axis:
        return None
    return row_axis or (column_axis and axes.other_axis(column_axis))
