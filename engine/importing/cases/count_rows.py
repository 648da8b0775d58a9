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
from engine.importing.words.names import (
    SPREADS,
    SUMMARIES,
    count_columns,
    names_a_part,
    names_roles,
)
from engine.system.progress import Progress

ADDED = ("(actual)", "(predicted)", "(count)")
_SUMMED_ROWS = 2000


def as_counted_cases(
    table: DataTable, choices: Choices, progress: Progress
) -> tuple[DataTable, Choices]:
    """Any other table comes back as it is."""
    counted = count_columns(table.names)
    others = [place for place in range(len(table.names)) if place not in counted]
    # Beside labels, such columns only mark each case's cell.
    has_labels = names_roles([table.names[place] for place in others])
    if counted and not has_labels and choices.actual in (None, ADDED[0]):
        table = _unfolded(table, counted, others, progress)
    if not is_unfolded(table):
        return table, choices
    actual, predicted, count = ADDED
    return table, replace(choices, actual=actual, predicted=predicted, count=count, score=NO_COLUMN)


def is_unfolded(table: DataTable) -> bool:
    return table.names[-3:] == ADDED


def _unfolded(
    table: DataTable, counted: list[int], others: list[int], progress: Progress
) -> DataTable:
    pairs = [(actual, predicted) for actual in OUTCOMES for predicted in OUTCOMES]
    cells = ", ".join(f"({i}, {literal(a)}, {literal(p)})" for i, (a, p) in enumerate(pairs))
    counts = ", ".join(f"c{place}" for place in counted)
    # Each row needs something that names it, so that the user can choose one.
    marks = {tuple(row[place] for place in others[:1]) for row in table.sample}
    line = ["(line)"] if len(marks) < len(table.sample) else []
    selected = [
        *(f"t.c{place}" for place in others),
        *(f"(t.rowid + {table.first_line})::VARCHAR" for _ in line),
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
    names = [*(table.names[place] for place in others), *line, *ADDED]
    unfolded = table_of_query(table.workspace, query, names, progress)
    notices = [NOTICES["rows_of_counts"].fill(n=unfolded.rows // 4)]
    notices += [NOTICES["summary_rows"].fill(n=len(summaries))] if summaries else []
    return replace(unfolded, notices=(*table.notices, *notices))


def cut_off_column(table: DataTable, progress: Progress) -> str | None:
    """Returns the column that names the rows, if each row is the same cases at another cut-off.

    Folds may all be of one size too, but their TP and FP do not rise and fall together.
    """
    *marks, _, _, count = range(len(table.names))
    if not marks or table.rows % 4 or table.rows < 8:
        return None
    tp, fn, fp, tn = table.fetch([number_sql(table, count)], progress)[0].reshape(-1, 4).T
    order = np.lexsort((fp, tp))
    is_a_curve = len(tp) > 2 and (np.diff(fp[order]) >= 0).all() and np.ptp(fp) > 0 < np.ptp(tp)
    rows = table.sample[::4]
    naming = [p for p in marks if len({row[p] for row in rows}) == len(rows)] or marks
    name = table.names[naming[0]]
    is_a_part = any(names_a_part(table.names[place]) for place in marks)
    is_alike = np.ptp(fp + tn) == 0 and not is_a_part
    is_swept = is_a_curve and (not is_a_part or np.ptp(tp) > (tp + fn).max() / 2)
    return name if np.ptp(tp + fn) == 0 and (is_swept or (is_alike and len(marks) == 1)) else None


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
