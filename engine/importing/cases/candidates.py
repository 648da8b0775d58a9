"""The columns to offer as models."""

from collections import Counter
from typing import NamedTuple

from engine.data.dataset import Dataset
from engine.data.spelling import loose_key
from engine.importing.cases.profile import Profile
from engine.importing.choices import Choices
from engine.importing.undecided import undecided_among
from engine.importing.words.names import is_an_input, is_verdict

_MOST_COLUMNS = 500
_LEAST_AUC, _LEAST_KAPPA = 0.6, 0.2


class Candidates(NamedTuple):
    likely: list[str]  # They look like a model's output, by their name or their values.
    others: list[str]  # They could be judged as one, as an age can as a marker.


def rival_columns(dataset: Dataset) -> Candidates:
    """Leaves out the columns that are models already, or have another role."""
    table, record = dataset.table, dataset.record
    found = Candidates([], [])
    if table is None or record is None or (actual := table.find(record.roles["actual"][0])) is None:
        return found
    truth, choices = (
        Profile(actual, table.names[actual], table.sample),
        Choices.restored(record.choices),
    )
    taken = {*dataset.cases.model_names, *(n for names in record.roles.values() for n in names)}
    for place, name in enumerate(table.names[:_MOST_COLUMNS]):
        column = Profile(place, name, table.sample)
        if name in taken or column.is_id:
            continue
        if column.is_score_for(truth):
            is_likely = column.is_probability or column.ranks(truth) >= _LEAST_AUC
        elif (kappa := _kappa(column, truth, choices)) is not None:
            is_likely = kappa >= _LEAST_KAPPA
        else:
            continue
        is_other = column.name.role or is_an_input(name) or is_verdict(name)
        is_named = column.name.role in ("predicted", "score")
        (found.likely if is_named or (is_likely and not is_other) else found.others).append(name)
    return found


def _kappa(column: Profile, truth: Profile, choices: Choices) -> float | None:
    """Measures agreement where it decides. It is None unless most of those cells are classes."""
    undecided = undecided_among(set(column.cells), truth.keys, choices)
    relabel = {
        loose_key(old): new for old, new in (choices.relabel | choices.relabel_predicted).items()
    }
    actual = {
        loose_key(old): new for old, new in (choices.relabel | choices.relabel_actual).items()
    }

    def class_of(cell: str, mapping: dict[str, str]) -> str:
        return loose_key(mapping.get(loose_key(cell), cell))

    pairs = Counter(zip(column.cells, truth.cells, strict=True))
    own, theirs, agreeing = Counter[str](), Counter[str](), 0
    for (call, label), times in pairs.items():
        if call not in undecided:
            called, true = class_of(call, relabel), class_of(label, actual)
            own[called] += times
            theirs[true] += times
            agreeing += times * (called == true)
    total = own.total()
    if 2 * sum(own[key] for key in theirs) <= total:
        return None
    by_chance = sum(own[key] * theirs[key] for key in own) / total
    return (agreeing - by_chance) / (total - by_chance) if total > by_chance else 0.0
