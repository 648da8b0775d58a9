"""Recognises a finished matrix among a grid's cells, however it was laid out."""

import re
from dataclasses import replace

from engine.data.matrix import MAX_CLASSES
from engine.data.spelling import is_number, squeezed
from engine.importing.formats.grid import Grid, Row
from engine.importing.matrices import axes
from engine.importing.matrices.cells import (
    SEARCHED_ROWS,
    FoundMatrix,
    is_amount,
    names_roles,
    read_counts,
    too_many_classes,
)
from engine.importing.matrices.labelled import labelled_matrix
from engine.importing.matrices.printed import counts_by_name, printed_array, weka_table
from engine.text import msg
from engine.text.errors import InputError


def find_matrix(grid: Grid) -> FoundMatrix | None:
    found = _find(grid)
    if found is None:
        _refuse_metrics(grid.head[:SEARCHED_ROWS])
        return None
    lines = [" ".join(row[:20]) for row in grid.head]
    stated = next(filter(None, map(axes.rows_stated_in, lines)), None)
    positive = re.search(r"'Positive' Class : (.*\S)", grid.text)
    named = positive[1] if positive and positive[1] in (found.row_labels or ()) else None
    return replace(found, rows=found.rows or stated, positive=named)


def _refuse_metrics(rows: list[Row]) -> None:
    is_report = any({"precision", "recall", "support"} <= set(map(squeezed, r[:9])) for r in rows)
    if is_report and not names_roles(rows):
        raise InputError(
            msg(
                "This is a table of metrics, and holds no counts. Save the confusion matrix, or the actual and predicted class of each case."
            )
        )


def _find(grid: Grid) -> FoundMatrix | None:
    if block := printed_array(grid.text):
        return _bare(block)
    if weka := weka_table(grid.text):
        return FoundMatrix(read_counts(weka[1]), weka[0], weka[0], "actual")
    rows = [[cell.strip() for cell in row] for row in grid.head if "".join(row).strip()]
    if not rows:
        return None
    widest = max(map(len, rows))
    if not grid.complete or len(rows) > 2 * widest + 2 * SEARCHED_ROWS:
        if widest > MAX_CLASSES and all(map(is_number, rows[-1][1:])) and not names_roles(rows):
            raise too_many_classes(widest)
        return None
    printed = grid.delimiter == " "
    if found := labelled_matrix(_with_names_first(rows), printed):
        return found
    if grid.delimiter in (" ", "|"):
        # Labels with spaces in them are set apart by wider gaps, and bars may be mere rules.
        lines = (line.replace("|", " ").strip() for line in grid.text.split("\n"))
        wide = [re.split(r"\s{2,}", line) for line in lines if line.strip("-+")]
        if found := labelled_matrix(wide, printed=True):
            return found
    if names_roles(rows):
        return None
    if named := counts_by_name(rows):
        labels = ["positive", "negative"]
        return FoundMatrix(read_counts([named[:2], named[2:]]), labels, labels, "actual")
    return _square(_without_blank_columns(rows))


def _with_names_first(rows: list[Row]) -> list[Row]:
    """The classes' column may stand among the counts, or after them."""
    columns = list(zip(*rows[1:], strict=False))
    worded = [place for place, cells in enumerate(columns) if not any(map(is_amount, cells))]
    if len(worded) != 1 or not set(rows[0][: worded[0]]) & set(columns[worded[0]]):
        return rows
    [place] = worded
    return [row[place : place + 1] + row[:place] + row[place + 1 :] for row in rows]


def _without_blank_columns(rows: list[Row]) -> list[Row]:
    used = sorted({column for row in rows for column, cell in enumerate(row) if cell})
    return [[row[column] if column < len(row) else "" for column in used] for row in rows]


def _bare(block: list[Row]) -> FoundMatrix | None:
    if len(block) < 2 or any(len(row) != len(block) for row in block):
        return None
    cells = read_counts(block)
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
