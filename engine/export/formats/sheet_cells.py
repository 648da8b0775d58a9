"""Tables as spreadsheets hold them: one number a cell, so an interval takes two columns."""

import math
from dataclasses import replace

from engine.present.blocks import Cell, Column, Table
from engine.text import Figure, Wording, msg

_MOST_DENSE_COLUMNS = 200


def is_large_matrix(table: Table) -> bool:
    """Nearly all of its cells are 0."""
    columns = table.columns
    return len(columns) > _MOST_DENSE_COLUMNS and all(each.kind == "number" for each in columns[1:])


def spread(table: Table, words: Wording) -> Table:
    if is_large_matrix(table):
        return table
    columns: list[Column] = []
    for column in table.columns:
        if column.kind != "interval":
            columns.append(column if column.kind == "text" else Column(column.title))
        if column.kind in ("interval", "estimate"):
            titles = (
                msg("{title}, lower", title=column.title),
                msg("{title}, upper", title=column.title),
            )
            columns += [Column(words(title), "interval") for title in titles]
    rows = []
    for row in table.rows:
        cells = []
        for column, cell in zip(table.columns, row, strict=True):
            if column.kind != "interval":
                cells.append(replace(cell, detail="") if cell.detail else cell)
            if column.kind in ("interval", "estimate"):
                ends = [
                    Cell(words(Figure(end, cell.scale or "share")), end, cell.scale)
                    for end in cell.limits or ()
                ]
                cells += ends or [Cell(""), Cell("")]
        rows.append(tuple(cells))
    return replace(table, columns=tuple(columns), rows=tuple(rows))


def number_in(cell: Cell) -> float | None:
    return cell.value if cell.value is not None and math.isfinite(cell.value) else None
