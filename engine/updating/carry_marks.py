"""Knows a marked case again when its file has been sorted, added to, corrected or scored anew."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.data.cases import Cases
from engine.data.dataset import Dataset
from engine.data.workspace import literal
from engine.importing.cases.profile import Profile
from engine.importing.words.names import is_id
from engine.project.marks import Mark, Marks, entries_of, marks_of
from engine.project.project import Project
from engine.system.progress import Progress
from engine.updating.same_cases import ABSENT, same_cases


def with_key(mark: Mark, dataset: Dataset) -> Mark:
    """Returns the mark as it is, where the file's columns are not at hand."""
    table = dataset.table
    if table is None or dataset.record is None or dataset.lacks_columns:
        return mark
    names = dataset.cases.memo.get(("known_by", table), lambda: _telling_columns(dataset))
    query = f"SELECT {_key_sql(dataset, names)} FROM {table.stored()} WHERE rowid = {mark.row}"
    with table.workspace.cursor() as cursor:
        [(key,)] = cursor.execute(query).fetchall()
    return replace(mark, known_by=names, key=key)


def with_marks_moved(project: Project, old: Dataset, progress: Progress) -> Project:
    """Moves review marks to their rows in the reloaded file. One that is not found stays as it was."""
    new = project.dataset
    assert new
    marks = marks_of(project, new)
    if all(mark.is_in(new) for mark in marks):
        return project
    strays = {
        mark: with_key(mark, old) if mark.is_in(old) and not mark.key else mark
        for mark in reversed(marks)  # Of two for one case, the later counts.
        if not mark.is_in(new)
    }
    found = dict(_found(list(strays.values()), new, progress))
    keyless = [
        mark for mark in strays.values() if mark.is_in(old) and not _can_be_sought(mark, new)
    ]
    if keyless:
        found |= _found_by_outputs(keyless, old, new)
    taken = {mark.row for mark in marks if mark.is_in(new)}
    for mark, keyed in strays.items():
        if keyed in found and found[keyed] not in taken:
            taken.add(found[keyed])
            moved = replace(keyed, version=new.version, row=found[keyed])
            strays[mark] = moved if _can_be_sought(moved, new) else with_key(moved, new)
    items = project.settings(Marks).items
    return project.with_settings(Marks(tuple(strays.get(mark, mark) for mark in items)))


def _can_be_sought(mark: Mark, dataset: Dataset) -> bool:
    return bool(mark.key) and set(mark.known_by) <= set(dataset.columns)


def _found_by_outputs(marks: list[Mark], old: Dataset, new: Dataset) -> dict[Mark, int]:
    """Finds marks that were made while the file was away, or whose id column has another name."""
    before, after = old.cases, new.cases
    entries = np.full(before.entries + 1, ABSENT)
    if (model := before.models[0].name) in after.model_names:
        entries[same_cases(old, new, model, with_truth=False)] = np.arange(after.entries)
    marked = entries_of(before, [mark.row for mark in marks])
    if (entries[:-1] == ABSENT).all() and _starts_alike(before, after, marked):
        entries = np.arange(before.entries)
    found = {}
    for mark, entry in zip(marks, entries[marked], strict=True):
        if entry != ABSENT and after.labels[after.actual[entry]] in (mark.label, *mark.truth):
            found[mark] = int(entry if after.rows is None else after.rows[entry])
    return found


def _starts_alike(before: Cases, after: Cases, marked: list[int]) -> bool:
    """Whether the old cases come first and in their order, judged by the labels not marked."""
    if after.entries < before.entries:
        return False
    codes = np.array([after.labels.index(x) if x in after.labels else -1 for x in before.labels])
    return bool(np.delete(codes[before.actual] == after.actual[: before.entries], marked).all())


def _telling_columns(dataset: Dataset) -> tuple[str, ...]:
    """Returns an id; or else what describes a case, if that tells the cases apart; or else its whole row."""
    table, record = dataset.table, dataset.record
    assert table and record
    judged = set(dataset.cases.model_names).union(*record.roles.values())
    columns = [Profile(place, name, table.sample) for place, name in enumerate(table.names)]
    # A tool that writes the rows' numbers gives them out afresh each time.
    columns = [c for c in columns if not (c.is_index or c.header.startswith("Unnamed: "))]
    describing = [column for column in columns if column.header not in judged]
    ids = [[c] for c in describing if is_id(c.header) and not c.is_row_number]
    for chosen in filter(None, (*ids, describing)):
        rows = Counter(zip(*(column.cells for column in chosen), strict=True))
        if len(rows) >= 0.99 * len(table.sample):
            return tuple(column.header for column in chosen)
    return tuple(column.header for column in columns)


def _key_sql(dataset: Dataset, names: tuple[str, ...]) -> str:
    assert dataset.record
    # A mark says nothing of the label in another column.
    truth = literal("".join(dataset.record.roles.get("actual", ())))
    cells = (f"trim(coalesce(c{dataset.columns.index(name)}, ''))" for name in names)
    return f"left(md5(concat_ws(chr(31), {truth}, {', '.join(cells)})), 16)"


def _found(marks: list[Mark], dataset: Dataset, progress: Progress) -> Iterator[tuple[Mark, int]]:
    """Returns each with its row. Among rows that look alike, only the one in its old place will do."""
    table, cases = dataset.table, dataset.cases
    if table is None:
        return
    label_codes = np.full(table.rows, -1, np.int16)
    label_codes[slice(None) if cases.rows is None else cases.rows] = cases.actual
    for names in {mark.known_by for mark in marks if mark.key}:
        if not set(names) <= set(table.names):
            continue
        alike = [mark for mark in marks if mark.known_by == names]
        keys = ", ".join(literal(mark.key) for mark in alike)
        query = f"SELECT {_key_sql(dataset, names)} AS key, rowid FROM {table.stored(progress)} WHERE key IN ({keys})"
        rows = defaultdict(list)
        with table.workspace.cursor(progress) as cursor:
            for key, row in cursor.execute(query).fetchall():
                rows[key].append(row)
        for mark in alike:
            row = rows[mark.key][0] if len(rows[mark.key]) == 1 else mark.row
            code = label_codes[row] if row in rows[mark.key] else -1
            if code >= 0 and cases.labels[code] in (mark.label, *mark.truth):
                yield mark, row
