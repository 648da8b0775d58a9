"""A row for each study or fold with its TP, FN, FP and TN, as four counted rows of cases."""

from dataclasses import replace

import numpy as np

from engine.data.matrix import Array
from engine.data.notices import NOTICES
from engine.data.number_cells import number_sql
from engine.data.table import DataTable, table_of_query
from engine.data.workspace import literal
from engine.importing.cases.exclusions import are_counts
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
from engine.text import msg
from engine.text.errors import InputError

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
    counts = table.fetch([number_sql(table, count)], progress)[0].reshape(-1, 4)
    rows = table.sample[::4]
    naming = [p for p in marks if len({row[p] for row in rows}) == len(rows)] or marks
    is_of_parts = any(names_a_part(table.names[place]) for place in marks)
    is_alike = not np.ptp(counts.reshape(-1, 2, 2).sum(axis=2), axis=0).any()
    if _is_a_sweep(counts, is_of_parts) or (is_alike and len(marks) == 1 and not is_of_parts):
        return table.names[naming[0]]
    # Each of several studies may have its own rows of cut-offs.
    for study in marks[:3] if len(rows) == len(counts) else ():
        codes = np.unique([row[study] for row in rows], return_inverse=True)[1]
        if any(_is_a_sweep(counts[codes == code], False) for code in range(codes.max() + 1)):
            return table.names[next((place for place in marks if place != study), study)]
    return None


def _is_a_sweep(counts: Array, may_be_parts: bool) -> bool:
    """A published table may be out by a case here and there."""
    tp, fn, fp, _ = counts.T
    if len(tp) < 3 or np.ptp(tp + fn) > (len(tp) > 3) * max(1, 0.01 * (tp + fn).max()):
        return False
    rises = (np.diff(fp[np.lexsort((fp, tp))]) >= 0).all() and np.ptp(fp) > 0 < np.ptp(tp)
    return bool(rises and (not may_be_parts or np.ptp(tp) > (tp + fn).max() / 2))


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
    is_bad = ~is_marked[:, None] & ~are_counts(rows) & ~np.isnan(rows).all(axis=1)[:, None]
    for row, column in np.argwhere(is_bad)[:1].tolist():
        problem = msg("On line {line}, “{name}” is not a whole count between 0 and 10¹⁵.")
        raise InputError(
            problem.fill(line=row + table.first_line, name=table.names[counted[column]])
        )
    return list(np.flatnonzero(is_marked).tolist())
