"""Reads the columns in use out of a table: labels as small codes, and numbers as floats."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from engine.data.cases import tally
from engine.data.matrix import MAX_CLASSES, Array
from engine.data.notices import NOTICES
from engine.data.number_cells import number_sql, score_sql, within_range
from engine.data.table import DataTable
from engine.data.text_cells import Coded, all_spellings, code_sql, likely_spellings
from engine.importing.choices import Question
from engine.system.progress import Progress
from engine.text import Message, msg


@dataclass
class Columns:
    labels: dict[int, Coded]
    numbers: dict[int, Array]  # NaN where a cell is no number.
    is_summary: Array | None
    notices: list[Message]


def read_columns(
    table: DataTable,
    labels: dict[int, str],
    scores: list[int],
    count: int | None,
    summary: str | None,
    progress: Progress,
) -> Columns:
    """`labels` gives, for each column of labels, the choice to question if it holds none."""
    spellings = {column: likely_spellings(table, column, progress) for column in labels}
    for column in (column for column, known in spellings.items() if not known):
        raise too_many_values(table.names[column], labels[column])
    numbers = {column: score_sql(table, column) for column in scores}
    if count is not None:
        numbers[count] = number_sql(table, count)
    progress.step(0.35)
    as_codes = [code_sql(column, known) for column, known in spellings.items()]
    arrays = table.fetch([*as_codes, *numbers.values(), *filter(None, [summary])], progress)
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
    notices = []
    for column in scores:
        if beyond := int(np.count_nonzero(np.isinf(values[column]))):
            within_range(values[column], table, column, progress)
            notices.append(NOTICES["beyond_limits"].fill(n=beyond, name=table.names[column]))
    return Columns(coded, values, arrays[-1] if summary else None, notices[:1])


def spelling_counts(coded: Coded) -> Counter[str]:
    times = tally([coded.codes], (len(coded.spellings),), None).tolist()
    return +Counter(dict(zip(coded.spellings, times, strict=True)))


def too_many_values(name: str, choice: str) -> Question:
    message = msg(
        "“{name}” has too many different values: the limit is {limit} classes. It may be an id or a continuous measurement; choose a column of classes.",
        name=name,
        limit=MAX_CLASSES,
    )
    return Question(message, choice)
