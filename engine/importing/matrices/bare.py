"""Square blocks of counts with class names on one side only, or none."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

import numpy as np

from engine.data.matrix import Array
from engine.data.spelling import is_number
from engine.importing.formats.area import CellRange
from engine.importing.formats.grid import Row
from engine.importing.matrices import axes
from engine.importing.matrices.cells import FoundMatrix, is_share
from engine.importing.matrices.sheet import Sheet
from engine.importing.words.conventions import counterpart
from engine.importing.words.names import is_metric, name_of
from engine.text.typed_numbers import parse_decimal


def bare_matrices(sheet: Sheet) -> list[FoundMatrix]:
    """Returns all the sheet's numbers as one block, or else each block that blank lines set apart."""
    full = [
        place
        for place, row in enumerate(sheet.rows)
        if sum(map(bool, row)) > 1 and not is_metric(next(filter(None, row)))
    ]
    if whole := _square(sheet, full, range(sheet.width)):
        return [whole]
    found = []
    for rows in _runs(full, [sheet.lines[place] for place in full]):
        used = _used(sheet, rows, range(sheet.width))
        for columns in _runs(used, used):
            if square := _square(sheet, rows, columns):
                found.append(square)
    # A table of zeros and ones may well have blank lines in it.
    return [each for each in found if {cell for row in each.block for cell in row} - {"0", "1"}]


def _runs(places: list[int], positions: list[int]) -> list[list[int]]:
    runs = groupby(range(len(places)), key=lambda index: positions[index] - index)
    return [[places[index] for index in run] for _, run in runs]


def _used(sheet: Sheet, rows: list[int], columns: Iterable[int]) -> list[int]:
    return [column for column in columns if any(sheet.rows[row][column] for row in rows)]


def _numeric(cells: Iterable[str]) -> bool:
    return all(cell.isdigit() or is_number(cell) for cell in cells)


def _square(sheet: Sheet, rows: list[int], columns: Iterable[int]) -> FoundMatrix | None:
    def is_words(row: int) -> bool:
        return not any(is_number(sheet.rows[row][column]) for column in columns)

    while len(rows) > 2 and is_words(rows[0]) and is_words(rows[1]):
        rows = rows[1:]
    while rows and is_words(rows[-1]):
        rows = rows[:-1]
    used = _used(sheet, rows, columns)
    if len(rows) < 2 or len(used) < 2:
        return None
    area = sheet.area(rows[0], used[0], rows[-1], used[-1])
    cells = [[sheet.rows[row][column] for column in used] for row in rows]
    first, *below = cells
    if not _numeric(first[:1]) and _numeric(first[1:]):
        return _named(area, [row[1:] for row in cells], [row[0] for row in cells], on_rows=True)
    if not any(map(is_number, first)):
        # Printed, a title of several words fills several cells.
        is_one_title = sheet.is_printed or sum(map(bool, first)) == 1
        is_title = is_one_title and not all(first) and _square(sheet, rows[1:], columns)
        return is_title or (
            None if _heads_cases(first) else _named(area, below, first, on_rows=False)
        )
    # pandas heads an unnamed block with 0, 1, …
    is_index = first == [str(place) for place in range(len(first))] and len(below) == len(first)
    if is_index and any(cell not in first for row in below for cell in row):
        return _named(area, below, first, on_rows=False)
    found = _counts(area, cells)
    # Class numbers on both sides, around a corner that is a number too.
    side = [row[0] for row in below]
    is_numbered = side == [str(place) for place in range(len(side))] and side in (
        first[1:],
        first[:-1],
    )
    return replace(found, is_only_square=len(side) > 1 and is_numbered) if found else None


def _heads_cases(header: Row) -> bool:
    roles = [name_of(cell).role for cell in header if not counterpart(cell)]
    return roles.count("actual") == 1


def _counts(area: CellRange, block: list[Row]) -> FoundMatrix | None:
    distinct = {cell for row in block for cell in row}
    if len(block) < 2 or len(block) != len(block[0]) or not _numeric(distinct):
        return None
    value_of = {cell: float(parse_decimal(cell) or 0) for cell in distinct}
    table = np.array([[value_of[cell] for cell in row] for row in block])
    if len(block) > 2 and table[-1, -1] and has_totals(table):
        return FoundMatrix(area, [row[:-1] for row in block[:-1]], totals_dropped=True)
    return FoundMatrix(area, block, holds_shares=any(map(is_share, distinct)))


def has_totals(table: Array) -> bool:
    return all(np.array_equal(side[:-1].sum(axis=0), side[-1]) for side in (table, table.T))


def _named(
    area: CellRange, block: list[Row], labels: list[str], on_rows: bool
) -> FoundMatrix | None:
    found = _counts(area, block) if all(labels) and len(set(labels)) == len(labels) else None
    if found is None:
        return None
    labels, axis = axes.strip_axis(labels[: len(found.block)])
    rows = axis if on_rows or axis is None else axes.other_axis(axis)
    return replace(found, row_labels=labels, column_labels=labels, rows=rows)
