"""The columns worth offering as groups and as rival models."""

from engine.document import ImportRecord
from engine.importing.limits import MAX_GROUPS
from engine.importing.profile import Profile
from engine.importing.table import Table

_MOST_COLUMNS = 500


def _profiles(table: Table) -> list[Profile]:
    return [Profile(i, name, table.sample) for i, name in enumerate(table.names[:_MOST_COLUMNS])]


def group_columns(table: Table) -> list[str]:
    """Those whose values repeat."""
    distinct = {column.header: len(set(column.cells)) for column in _profiles(table)}
    return [name for name, n in distinct.items() if n <= min(MAX_GROUPS, 0.9 * len(table.sample))]


def rival_columns(table: Table, record: ImportRecord) -> list[str]:
    actual = table.names.index(record.roles["actual"][0])
    truth = Profile(actual, table.names[actual], table.sample)
    taken = {name for names in record.roles.values() for name in names}
    free = (c for c in _profiles(table) if c.header not in taken and not c.is_id)
    fitting = [c.header for c in free if c.is_score_for(truth) or c.keys & truth.keys]
    return [*record.roles.get("rivals", ()), *fitting]
