"""Brings a table that a tool wrote in its own way into the usual form: one value in each cell.

A table that has been through here comes through again unchanged, as projects keep it.
"""

import re
from dataclasses import replace

from engine.data.matrix import MAX_CLASSES
from engine.data.notices import NOTICES
from engine.data.table import DataTable
from engine.data.workspace import literal
from engine.importing.words import tools
from engine.importing.words.names import EXACT, name_of
from engine.text.typed_numbers import NUMBER

_ITEM = rf"\*?{NUMBER}"
# `[0.2, 0.8]`, `tensor([0.2, 0.8])`, or `0.2,*0.8` with a star on the largest.
_LIST = re.compile(
    rf"(?:\w+\()?\[ *{_ITEM}(?:[, ]+{_ITEM})+ *\](?:.*\))?|(?=.*\*){_ITEM}(?:,{_ITEM})+"
)


def reshaped(table: DataTable) -> DataTable:
    table = _with_lists_spread(_with_labels_filled_down(table))
    if table.names[:3] == tools.NUMBERED_LABELS_HEADER:
        table = _without_label_numbers(_with_distribution_named(table))
    return table


def _with_labels_filled_down(table: DataTable) -> DataTable:
    """A pivot table in tabular form writes each outer label once, and leaves it blank below."""
    is_counted = [name_of(name) == ("count", EXACT) for name in table.names]
    inner = is_counted.index(True) - 1 if any(is_counted) else 0
    if inner < 1 or table.rows > len(table.sample) + 100:
        return table
    rows, above, filled = [list(row) for row in table.sample], [""] * inner, 0
    outer = [row[0] for row in rows if row[0].strip() and row[inner].strip()]
    for row in (row for row in rows if row[inner].strip()):
        blanks = next(place for place, cell in enumerate(row) if cell.strip())
        row[:blanks] = above[:blanks]
        above, filled = row[:inner], filled + bool(blanks)
        if not all(map(str.strip, above)):
            return table
    keys = [tuple(row[: inner + 1]) for row in rows if row[inner].strip()]
    # Where labels do come again, a blank is a missing one.
    if not filled or len(set(outer)) < len(outer) or len(set(keys)) < len(keys):
        return table
    # Blanks that no label follows, not even a total's, may be a tally's missing labels, sorted last.
    is_labelled = [bool(row[0].strip()) for row in table.sample if any(map(str.strip, row))]
    if inner == 1 and is_labelled == sorted(is_labelled, reverse=True):
        return table
    cells = ", ".join(
        f"if(trim(c{inner}) <> '', last_value(nullif(trim(c{place}), '') IGNORE NULLS) OVER (ORDER BY rowid), c{place}) AS c{place}"
        for place in range(inner)
    )
    source = f"(SELECT * REPLACE ({cells}) FROM {table.stored()} ORDER BY rowid)"
    notices = (*table.notices, NOTICES["filled_down"].fill(n=filled))
    return replace(table, source=source, sample=rows, notices=notices)


def _with_lists_spread(table: DataTable) -> DataTable:
    """Returns the table with a further column for each place in a list of scores."""
    for column, name in enumerate(table.names):
        is_output = name_of(name).role in ("score", "predicted") or name == tools.DISTRIBUTION
        if not is_output or f"{name}.0" in table.names:
            continue
        lists = [cell for row in table.sample if _LIST.fullmatch(cell := row[column])]
        sizes = {len(_numbers_in(cell)) for cell in lists}
        is_scores = name_of(name).role == "score" or any(re.search(r"\.\d*[1-9]", c) for c in lists)
        if is_scores and len(sizes) == 1 and (size := sizes.pop()) <= MAX_CLASSES:
            table = _spread(table, column, size)
    return table


def _numbers_in(cell: str) -> list[str]:
    return re.findall(NUMBER, cell.partition("]")[0])


def _spread(table: DataTable, column: int, size: int) -> DataTable:
    width, numbers = len(table.names), f"regexp_extract_all(c{column}, '{NUMBER}')"
    added = ", ".join(f"numbers[{place + 1}] AS c{width + place}" for place in range(size))
    listed = f"(SELECT *, {numbers} AS numbers FROM {table.source})"
    return replace(
        table,
        source=f"(SELECT * EXCLUDE numbers, {added} FROM {listed})",
        names=(*table.names, *(f"{table.names[column]}.{place}" for place in range(size))),
        sample=[row + (_numbers_in(row[column]) + [""] * size)[:size] for row in table.sample],
    )


def _with_distribution_named(table: DataTable) -> DataTable:
    """The scores stand under one name, in the order of the labels' numbers."""
    if tools.DISTRIBUTION not in table.names:
        return table
    first = table.names.index(tools.DISTRIBUTION)
    places = [i for i, name in enumerate(table.names) if name.startswith(f"{tools.DISTRIBUTION}.")]
    if not places:
        places = [first]
        while table.names[places[-1] + 1 :][:1] == (f"#{places[-1] + 2}",):
            places.append(places[-1] + 1)
    numbered = (re.match(tools.NUMBERED_LABEL, cell) for row in table.sample for cell in row[1:3])
    label_of = {int(found[1]): found[2] for found in numbered if found}
    if not label_of:
        return table
    names = list(table.names)
    for number, place in enumerate(places, 1):
        if any(row[place].strip() for row in table.sample):
            names[place] = f"prob_{label_of.get(number, f'#{number}')}"
    return replace(table, names=tuple(names))


def _without_label_numbers(table: DataTable) -> DataTable:
    def plain(cell: str) -> str:
        return re.sub(tools.NUMBERED_LABEL, r"\2", re.sub(tools.NO_LABEL, "", cell))

    if not any(re.match(tools.NUMBERED_LABEL, row[2]) for row in table.sample):
        return table
    no_label, numbered = literal(tools.NO_LABEL), literal(tools.NUMBERED_LABEL)
    cells = ", ".join(
        rf"regexp_replace(regexp_replace(c{i}, {no_label}, ''), {numbered}, '\2') AS c{i}"
        for i in (1, 2)
    )
    return replace(
        table,
        source=f"(SELECT * REPLACE ({cells}) FROM {table.source})",
        sample=[[row[0], plain(row[1]), plain(row[2]), *row[3:]] for row in table.sample],
    )
