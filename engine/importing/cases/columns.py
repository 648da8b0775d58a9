"""Reads the columns in use out of a table: labels as small codes, and numbers as floats."""

from dataclasses import dataclass

import numpy as np

from engine.data.matrix import MAX_CLASSES, Array
from engine.data.number_cells import number_sql
from engine.data.table import DataTable
from engine.data.text_cells import Coded, all_spellings, code_sql
from engine.importing.choices import Question
from engine.system.progress import Progress
from engine.text import msg


@dataclass
class Columns:
    labels: dict[int, Coded]
    numbers: dict[int, Array]  # NaN where a cell is no finite number.
    is_summary: Array | None


def read_columns(
    table: DataTable,
    labels: dict[int, str],
    numbers: list[int],
    summary: str | None,
    progress: Progress,
) -> Columns:
    """`labels` gives, for each column of labels, the choice to question if it holds none."""
    spellings = {column: sorted({row[column] for row in table.sample} | {""}) for column in labels}
    as_numbers = [number_sql(table, column) for column in numbers]
    extra = [summary] if summary else []
    progress.step(0.35)
    arrays = table.fetch(
        [code_sql(c, known) for c, known in spellings.items()] + as_numbers + extra, progress
    )
    coded = {}
    for (column, known), codes in zip(spellings.items(), arrays, strict=False):
        # The sample nearly always has every spelling, which saves a pass over the file.
        if len(codes) and codes.min() < 0:
            known = all_spellings(table, column, progress)
            if not known:
                raise too_many_values(table.names[column], labels[column])
            codes[:] = table.fetch([code_sql(column, known)], progress)[0]
        coded[column] = Coded(known, codes)
    values = dict(zip(numbers, arrays[len(labels) :], strict=False))
    for array in values.values():
        array[np.isinf(array)] = np.nan
    return Columns(coded, values, arrays[-1] if summary else None)


def too_many_values(name: str, choice: str) -> Question:
    message = msg(
        "“{name}” has too many different values: the limit is {limit} classes. It may be an id or a continuous measurement; choose a column of classes.",
        name=name,
        limit=MAX_CLASSES,
    )
    return Question(message, choice)
