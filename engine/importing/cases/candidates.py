"""The columns worth offering as groups and as rival models."""

from engine.data.dataset import Dataset
from engine.data.limits import MAX_GROUPS
from engine.data.table import DataTable
from engine.importing.cases.profile import Profile

_MOST_COLUMNS = 500


def _profiles(table: DataTable) -> list[Profile]:
    return [Profile(i, name, table.sample) for i, name in enumerate(table.names[:_MOST_COLUMNS])]


def group_columns(table: DataTable) -> list[str]:
    """Those whose values repeat."""
    distinct = {column.header: len(set(column.cells)) for column in _profiles(table)}
    return [name for name, n in distinct.items() if n <= min(MAX_GROUPS, 0.9 * len(table.sample))]


def rival_columns(dataset: Dataset) -> list[str]:
    """Those that are not yet models."""
    table, record = dataset.table, dataset.record
    if table is None or record is None or (actual := table.find(record.roles["actual"][0])) is None:
        return []
    truth = Profile(actual, table.names[actual], table.sample)
    taken = {
        *dataset.cases.model_names,
        *(name for names in record.roles.values() for name in names),
    }
    free = (c for c in _profiles(table) if c.header not in taken and not c.is_id)
    return [c.header for c in free if c.is_score_for(truth) or c.keys & truth.keys]
