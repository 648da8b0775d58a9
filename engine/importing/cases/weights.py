"""Asks about a column of sampling weights, and reads it."""

import numpy as np

from engine.data.cases import MAX_WEIGHT, Model
from engine.data.matrix import Array
from engine.data.notices import NOTICES
from engine.data.number_cells import number_sql
from engine.data.spelling import loose_key
from engine.importing.cases.profile import Profile
from engine.importing.cases.roles import RoleAssignment
from engine.importing.choices import Question
from engine.importing.reading import Reading
from engine.importing.words import names
from engine.system.progress import Progress
from engine.text import msg

_LEAST_WEIGHT = 1e-100  # Its square must still be a number.


def ask_about_weights(assignment: RoleAssignment, reading: Reading) -> None:
    """Comes before the count is guessed, so that weights never pass for cases that were seen."""
    roles, is_open = assignment.roles, assignment.choices.weight is None
    as_count = [] if roles.count is None else [assignment.columns[roles.count]]
    for column in (*as_count, *assignment.free()):
        if not (names.is_weight(column.header) and column.is_numeric and len(column.keys) > 1):
            continue
        is_likely = names.names_sampling_weights(column.header)
        if column not in as_count:
            is_likely = is_likely or _follows_the_classes(assignment, column)
            roles.set_aside.add(column.index)
        if is_likely and is_open:
            reading.weight_candidate = column.header
            message = msg(
                "“{name}” looks like sampling weights, which say how many cases of the population each case stands for. Choose it as the sampling weight, or choose none to count the cases equally.",
                name=column.header,
            )
            raise Question(message, "weight")
        if roles.weight is None and column not in as_count:
            assignment.notices.append(NOTICES["unused_weights"].fill(name=column.header))


def read_weights(
    assignment: RoleAssignment,
    rows: Array | None,
    model: Model,
    reading: Reading,
    progress: Progress,
) -> Array | None:
    table, column = assignment.table, assignment.roles.weight
    if column is None:
        return None
    [weights], name = table.fetch([number_sql(table, column)], progress), table.names[column]
    weights = np.asarray(weights if rows is None else weights[rows], np.float64)
    is_sound = (weights == 0) | ((weights >= _LEAST_WEIGHT) & (weights <= MAX_WEIGHT))
    if not is_sound.all():
        first = int(is_sound.argmin())
        message = msg(
            "On line {line}, “{name}” is not a weight between 0 and 10¹⁵.",
            line=(first if rows is None else int(rows[first])) + table.first_line,
            name=name,
        )
        raise Question(message, "weight")
    if not weights.any():
        raise Question(msg("Every weight in “{name}” is 0.", name=name), "weight")
    if model.predicted is None and all(
        np.isnan(s[weights > 0]).all() for s in model.scores.values()
    ):
        said = msg("Every case that has a score has a weight of 0 in “{name}”.", name=name)
        raise Question(said, "weight")
    reading.notices.append(NOTICES["weight_column"].fill(name=name))
    return weights


def _follows_the_classes(assignment: RoleAssignment, column: Profile) -> bool:
    """No body's weight is the same for every case of a class, or of a call."""
    roles = assignment.roles
    for place in (place for place in (roles.actual, roles.predicted) if place is not None):
        labels = map(loose_key, assignment.columns[place].cells)
        pairs = set(zip(labels, column.cells, strict=True))
        if len(pairs) == len({label for label, _ in pairs}) <= len(column.cells) / 4:
            return True
    return False
