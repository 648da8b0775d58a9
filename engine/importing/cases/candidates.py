"""The columns worth offering as groups and as rival models."""

from engine.data.limits import MAX_GROUPS
from engine.data.table import DataTable
from engine.importing.cases.profile import Profile
from engine.project.project import ImportRecord

_MOST_COLUMNS = 500


def _profiles(table: DataTable) -> list[Profile]:
    return [Profile(i, name, table.sample) for i, name in enumerate(table.names[:_MOST_COLUMNS])]


def group_columns(table: DataTable) -> list[str]:
    """Those whose values repeat."""
    distinct = {column.header: len(set(column.cells)) for column in _profiles(table)}
    return [name for name, n in distinct.items() if n <= min(MAX_GROUPS, 0.9 * len(table.sample))]


def rival_columns(table: DataTable, record: ImportRecord) -> list[str]:
    actual = table.names.index(record.roles["actual"][0])
    truth = Profile(actual, table.names[actual], table.sample)
    taken = {name for names in record.roles.values() for name in names}
    free = (c for c in _profiles(table) if c.header not in taken and not c.is_id)
    fitting = [c.header for c in free if c.is_score_for(truth) or c.keys & truth.keys]
    return [*record.roles.get("rivals", ()), *fitting]
