"""Notices when one file holds several models' answers for the same cases."""

from engine.data.table import DataTable
from engine.data.workspace import literal
from engine.importing.cases.profile import Profile
from engine.system.progress import Progress

_MOST_MODELS = 30


def find_stacking(
    table: DataTable,
    columns: list[Profile],
    actual: int | None,
    outputs: set[int],
    progress: Progress,
) -> tuple[str, str] | None:
    """The id column, and the column for each of whose values an id occurs once."""
    others = [column for column in columns[:200] if column.index not in outputs | {actual}]
    ids = [column for column in others if column.is_id and column.values]
    models = [c for c in others if not c.is_id and 2 <= len(c.keys) <= _MOST_MODELS]
    if not ids or not models:
        return None
    with table.workspace.cursor(progress) as cursor:
        for case in ids[:3]:
            key = f"c{case.index}"
            first = f"SELECT count(*) FROM {table.source} WHERE {key} = {literal(case.values[0])}"
            if cursor.execute(first).fetchall()[0][0] < 2:
                continue
            models, truth = models[:10], "0" if actual is None else f"c{actual}"
            pairs = "".join(f", count(DISTINCT hash({key}, c{c.index}))" for c in models)
            [(rows, cases, truths, *distinct)] = cursor.execute(
                f"SELECT count(*), count(DISTINCT hash({key})), count(DISTINCT hash({key}, {truth})){pairs}"
                f" FROM {table.source} WHERE trim({key}) <> ''"
            ).fetchall()
            # Row numbers that start again in each fold repeat too, but not with the same truth.
            if truths > 1.02 * cases:
                continue
            for model, different in zip(models, distinct, strict=True):
                if different == rows and rows > 0.75 * cases * len(model.keys):
                    return case.header, model.header
    return None
