"""Brings a table that a tool wrote in its own way into the usual form: one value in each cell.

A table that has been through here comes through again unchanged, as projects keep it.
"""

import re
from dataclasses import replace

from engine.data.matrix import MAX_CLASSES
from engine.data.table import DataTable
from engine.data.workspace import literal
from engine.importing.words import tools
from engine.importing.words.names import name_of
from engine.text.typed_numbers import NUMBER

_ITEM = rf"\*?{NUMBER}"
# `[0.2, 0.8]`, `tensor([0.2, 0.8])`, or `0.2,*0.8` with a star on the largest.
_LIST = re.compile(
    rf"(?:\w+\()?\[ *{_ITEM}(?:[, ]+{_ITEM})+ *\](?:.*\))?|(?=.*\*){_ITEM}(?:,{_ITEM})+"
)


def reshaped(table: DataTable) -> DataTable:
    table = _with_lists_spread(table)
    if table.names[:3] == tools.NUMBERED_LABELS_HEADER:
        table = _without_label_numbers(_with_distribution_named(table))
    return table


def _with_lists_spread(table: DataTable) -> DataTable:
    """With a further column for each place in a list of scores."""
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
