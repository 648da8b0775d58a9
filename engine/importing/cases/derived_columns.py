"""Columns that are worked out from others, in the table and in its sample alike."""

import json
from collections.abc import Collection
from dataclasses import replace

from engine.data.table import DataTable
from engine.data.workspace import literal


def with_columns(table: DataTable, sql_of: dict[str, str], inputs: Collection[int]) -> DataTable:
    """A name that the table has is replaced, and any other is added. The SQL reads `inputs`."""
    if not (sql_of and table.sample):
        return table
    names = list(dict.fromkeys([*table.names, *sql_of]))
    place_of = {name: place for place, name in enumerate(names)}
    cells = [f"{sql_of.get(name, f'c{place}')} AS c{place}" for name, place in place_of.items()]
    rows = json.dumps([[row[column] for column in inputs] for row in table.sample])
    read = ", ".join(f"cells[{at}] AS c{column}" for at, column in enumerate(inputs, 1))
    sampled = f"SELECT {read} FROM (SELECT unnest({literal(rows)}::JSON::VARCHAR[][]) AS cells)"
    with table.workspace.cursor() as cursor:
        found = cursor.execute(f"SELECT {', '.join(sql_of.values())} FROM ({sampled})").fetchall()
    sample = [row + [""] * (len(names) - len(row)) for row in table.sample]
    for row, values in zip(sample, found, strict=True):
        for name, value in zip(sql_of, values, strict=True):
            row[place_of[name]] = value or ""
    source = f"(SELECT {', '.join(cells)} FROM {table.source})"
    return replace(table, source=source, names=tuple(names), sample=sample)
