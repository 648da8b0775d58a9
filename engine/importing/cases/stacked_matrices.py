"""Matrices under one another, each marked by the columns on its left, as counted rows of cases."""

from dataclasses import replace
from itertools import islice

from engine.data.notices import NOTICES
from engine.data.spelling import is_number, loose_key
from engine.data.table import DataTable
from engine.importing.cases.count_rows import ADDED
from engine.importing.choices import Choices
from engine.importing.formats.grid import table_of_rows
from engine.importing.matrices import axes
from engine.importing.matrices.cells import is_amount, is_share, plain_amount
from engine.importing.reading import Reading
from engine.importing.words.names import is_total
from engine.system.progress import Progress

_MOST_INDEXES = 5


def with_matrices_unfolded(
    table: DataTable, choices: Choices, reading: Reading, progress: Progress
) -> DataTable:
    """Any other table comes back as it is."""
    is_whole = table.rows <= len(table.sample) + 100
    if not is_whole or choices.actual not in (None, ADDED[0]) or len(table.names) < 4:
        return table
    for side in range(min(_MOST_INDEXES, len(table.names) - 2)):
        rows = [row for row in table.sample if row[side].strip() and not is_total(row[side])]
        labels, row_axis = axes.strip_axis([row[side] for row in rows])
        keys = list(map(loose_key, labels))
        places = list(
            islice(
                (p for p in range(side + 1, len(table.names)) if not is_total(table.names[p])),
                len(set(keys)),
            )
        )
        classes, column_axis = axes.strip_axis([table.names[place] for place in places])
        size = len(places)
        is_repeated = 1 < size < len(keys) and keys == keys[:size] * (len(keys) // size)
        if not is_repeated or set(keys) != set(map(loose_key, classes)):
            continue
        if not all(is_amount(row[p]) and not is_share(row[p]) for row in rows for p in places):
            continue
        others = [p for p in range(len(table.names)) if p != side and p not in places]
        marks = _marks(rows, [p for p in others if p < side or not is_number(rows[0][p])], size)
        if not marks:
            continue
        named = row_axis or axes.rows_named_by_corner(table.names[side])
        reading.rows = choices.rows or named or (column_axis and axes.other_axis(column_axis))
        if reading.rows is None:
            reading.rows = "actual"
            reading.ask("rows", NOTICES["axes_assumed"])
        step = 1 if reading.rows == "actual" else -1
        cells = (
            [
                *(each[at // size] for each in marks.values()),
                *(label, call)[::step],
                plain_amount(row[p]),
            ]
            for at, (row, label) in enumerate(zip(rows, labels, strict=True))
            for p, call in zip(places, classes, strict=True)
        )
        names = [*(table.names[place] for place in marks), *ADDED]
        notice = NOTICES["stacked_matrices"].fill(n=len(rows) // size)
        unfolded = table_of_rows(names, cells, table.workspace, progress)
        return replace(unfolded, notices=(*table.notices, notice))
    return table


def _marks(rows: list[list[str]], columns: list[int], size: int) -> dict[int, list[str]]:
    """Returns each matrix's value in the columns that have just one for it. It may be written once."""
    marks = {}
    for column in columns:
        found: list[str] = []
        for top in range(0, len(rows), size):
            values = {row[column].strip() for row in rows[top : top + size]} - {""}
            if len(values) > 1:
                break
            found.append(values.pop() if values else "".join(found[-1:]))
        else:
            marks[column] = found
    return marks if len(set(zip(*marks.values(), strict=True))) > 1 else {}
