"""Reads a column's cells as small codes for their spellings."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from engine.data.matrix import MAX_CLASSES, Array
from engine.data.spelling import is_missing
from engine.data.table import DataTable
from engine.data.workspace import literal
from engine.system.progress import Progress

_MOST_SPELLINGS = 8 * MAX_CLASSES
_FEW_RARE = 20
_QUICKER_ONE_BY_ONE = 4


@dataclass
class Coded:
    spellings: list[str]
    codes: Array


def read_coded(table: DataTable, column: int, progress: Progress) -> Coded | None:
    """Returns None if it has too many different values."""
    if not (spellings := likely_spellings(table, column, progress)):
        return None
    [codes] = table.fetch([code_sql(column, spellings)], progress)
    # The sample nearly always has every spelling, which saves a pass over the file.
    if len(codes) and codes.min() < 0:
        if not (spellings := all_spellings(table, column, progress)):
            return None
        [codes] = table.fetch([code_sql(column, spellings)], progress)
    return Coded(spellings, codes)


def likely_spellings(table: DataTable, column: int, progress: Progress) -> list[str]:
    """Returns the sample's spellings, unless it shows that there are many more: DuckDB is slow to
    miss one of many.
    """
    times = Counter(row[column] for row in table.sample)
    is_partial = table.rows > 2 * len(table.sample) and list(times.values()).count(1) > _FEW_RARE
    return all_spellings(table, column, progress) if is_partial else sorted({*times, ""})


def code_sql(column: int, spellings: list[str]) -> str:
    """Returns each cell's place among the spellings, or −1."""
    if len(spellings) <= _QUICKER_ONE_BY_ONE:
        tests = " ".join(f"WHEN {literal(s)} THEN {code}" for code, s in enumerate(spellings))
        return f"(CASE coalesce(c{column}, '') {tests} ELSE -1 END)::SMALLINT"
    known = ", ".join(map(literal, spellings))
    return f"coalesce(enum_code(TRY_CAST(coalesce(c{column}, '') AS ENUM({known})))::SMALLINT, -1)"


def all_spellings(table: DataTable, column: int, progress: Progress) -> list[str]:
    """Returns nothing if there are too many."""
    with table.workspace.cursor(progress) as cursor:
        [(about,)] = cursor.execute(
            f"SELECT approx_count_distinct(c{column}) FROM {table.source}"
        ).fetchall()
        if about > _MOST_SPELLINGS:
            return []
        found = cursor.execute(
            f"SELECT DISTINCT coalesce(c{column}, '') FROM {table.source}"
        ).fetchall()
    return sorted({spelling for (spelling,) in found} | {""})


def filled_cells(table: DataTable, column: int, progress: Progress) -> Array:
    if coded := read_coded(table, column, progress):
        return np.asarray(~np.array(list(map(is_missing, coded.spellings)))[coded.codes])
    return table.fetch([f"coalesce(trim(c{column}), '') <> ''"], progress)[0]
