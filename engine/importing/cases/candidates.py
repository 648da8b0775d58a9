"""The columns worth offering as groups and as rival models."""

from collections import Counter

from engine.data.dataset import Dataset
from engine.data.spelling import loose_key
from engine.data.table import DataTable
from engine.importing.cases.profile import Profile
from engine.importing.words.names import is_an_input, is_verdict

_MOST_COLUMNS = 500
_LEAST_AUC, _LEAST_KAPPA = 0.6, 0.2


def _profiles(table: DataTable) -> list[Profile]:
    return [Profile(i, name, table.sample) for i, name in enumerate(table.names[:_MOST_COLUMNS])]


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
    return [column.header for column in free if _may_be_a_model(column, truth)]


def _may_be_a_model(column: Profile, truth: Profile) -> bool:
    """By its name, or else by following the truth. A marker may be a model, and a date is none."""
    is_named = column.name.role in ("predicted", "score")
    if not is_named and (
        column.name.role or is_an_input(column.header) or is_verdict(column.header)
    ):
        return False
    if column.is_score_for(truth):
        return is_named or column.is_probability or column.ranks(truth) >= _LEAST_AUC
    if not column.shares_labels(truth):
        return False
    own, theirs = (Counter(map(loose_key, each.cells)) for each in (column, truth))
    by_chance = sum(own[key] * theirs[key] for key in own) / len(truth.cells)
    beyond_chance = column.times_equal_to(truth) - by_chance
    return is_named or beyond_chance >= _LEAST_KAPPA * (len(truth.cells) - by_chance)
