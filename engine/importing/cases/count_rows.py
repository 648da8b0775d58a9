"""A row for each study or fold with its TP, FN, FP and TN, as four counted rows of cases."""

from dataclasses import replace

import numpy as np

from engine.data.notices import NOTICES
from engine.data.number_cells import number_sql
from engine.data.table import DataTable, table_of_query
from engine.data.workspace import literal
from engine.importing.cases.summary_rows import SummaryRows
from engine.importing.choices import NO_COLUMN, Choices
from engine.importing.matrices.named_counts import OUTCOMES
from engine.importing.words.names import SPREADS, SUMMARIES, count_columns, names_roles
from engine.system.progress import Progress

_ADDED = ("(actual)", "(predicted)", "(count)")
_SUMMED_ROWS = 2000


def as_counted_cases(
    table: DataTable, choices: Choices, progress: Progress
) -> tuple[DataTable, Choices]:
    """Any other table comes back as it is."""
    counted = count_columns(table.names)
    others = [place for place in range(len(table.names)) if place not in counted]
    # Beside labels, such columns only mark each case's cell.
    has_labels = names_roles([table.names[place] for place in others])
    if counted and not has_labels and choices.actual in (None, _ADDED[0]):
        table = _unfolded(table, counted, others, progress)
    if not is_unfolded(table):
        return table, choices
    actual, predicted, count = _ADDED
    return table, replace(choices, actual=actual, predicted=predicted, count=count, score=NO_COLUMN)


def is_unfolded(table: DataTable) -> bool:
    return table.names[-3:] == _ADDED


def _unfolded(
    table: DataTable, counted: list[int], others: list[int], progress: Progress
) -> DataTable:
    pairs = [(actual, predicted) for actual in OUTCOMES for predicted in OUTCOMES]
    cells = ", ".join(f"({i}, {literal(a)}, {literal(p)})" for i, (a, p) in enumerate(pairs))
    counts = ", ".join(f"c{place}" for place in counted)
    selected = [
        *(f"t.c{place}" for place in others),
        "actual",
        "predicted",
        f"[{counts}][cell + 1]",
    ]
    summaries = _summary_rows(table, counted, progress)
    query = (
        f"SELECT {', '.join(f'{sql} AS c{i}' for i, sql in enumerate(selected))}"
        f" FROM {table.stored(progress)} t, (VALUES {cells}) cells(cell, actual, predicted)"
        f" WHERE trim(concat({counts})) <> '' AND t.rowid NOT IN ({', '.join(map(str, [-1, *summaries]))})"
        " ORDER BY t.rowid, cell"
    )
    names = [*(table.names[place] for place in others), *_ADDED]
    unfolded = table_of_query(table.workspace, query, names, progress)
    notices = [NOTICES["rows_of_counts"].fill(n=unfolded.rows // 4)]
    notices += [NOTICES["summary_rows"].fill(n=len(summaries))] if summaries else []
    return replace(unfolded, notices=(*table.notices, *notices))


def _summary_rows(table: DataTable, counted: list[int], progress: Progress) -> list[int]:
    """Returns those marked by a word, and those whose four counts are the sums of the rows just above."""
    words = ", ".join(map(literal, SUMMARIES - {"all"} | SPREADS))
    marked = SummaryRows(table, progress).condition(counted[0]) or "false"
    is_marked, *counts = table.fetch(
        [
            f"{marked} OR coalesce(lower(trim(c0)) IN ({words}), false)",
            *(number_sql(table, place) for place in counted),
        ],
        progress,
    )
    rows, is_marked = np.column_stack(counts), np.array(is_marked)
    plain: list[int] = []
    for place in np.flatnonzero(rows.sum(axis=1) > 0)[:_SUMMED_ROWS]:
        running = np.cumsum(rows[plain[::-1]], axis=0)[1:]
        is_marked[place] |= (running == rows[place]).all(axis=1).any()
        plain += [] if is_marked[place] else [place]
    return list(np.flatnonzero(is_marked).tolist())
