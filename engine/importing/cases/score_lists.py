"""Spark and pandas write one score a class into a single cell, as `[0.2, 0.8]`."""

import re
from dataclasses import replace

from engine.data.matrix import MAX_CLASSES
from engine.data.table import DataTable
from engine.importing.words.names import name_of
from engine.text.typed_numbers import NUMBER

_LIST = re.compile(rf"\[ *{NUMBER}(?:[, ]+{NUMBER})+ *\]")


def with_score_lists_spread(table: DataTable) -> DataTable:
    """With a further column for each place in such a list."""
    for column, name in enumerate(table.names):
        if name_of(name).role != "score" or f"{name}.0" in table.names:
            continue
        cells = [row[column] for row in table.sample]
        sizes = {len(re.findall(NUMBER, cell)) for cell in cells if _LIST.fullmatch(cell)}
        if len(sizes) == 1 and (size := sizes.pop()) <= MAX_CLASSES:
            table = _spread(table, column, size)
    return table


def _spread(table: DataTable, column: int, size: int) -> DataTable:
    width, numbers = len(table.names), f"regexp_extract_all(c{column}, '{NUMBER}')"
    added = ", ".join(f"numbers[{place + 1}] AS c{width + place}" for place in range(size))
    listed = f"(SELECT *, {numbers} AS numbers FROM {table.source})"
    return replace(
        table,
        source=f"(SELECT * EXCLUDE numbers, {added} FROM {listed})",
        names=(*table.names, *(f"{table.names[column]}.{place}" for place in range(size))),
        sample=[
            row + (re.findall(NUMBER, row[column]) + [""] * size)[:size] for row in table.sample
        ],
    )
