"""What each column is for, and the columns that are still without a role."""

from dataclasses import dataclass, field

from engine.data.notices import NOTICES
from engine.data.record import ROLE_NAMES
from engine.data.table import DataTable
from engine.importing.cases.class_scores import Family
from engine.importing.cases.profile import Profile
from engine.importing.choices import Choices, column_named
from engine.importing.words import names
from engine.text import Message, msg
from engine.text.errors import InputError


@dataclass
class Roles:
    """Holds the columns by their places.

    It is filled in step by step, so a question can show what is settled.
    """

    actual: int | None = None
    predicted: int | None = None
    score: int | None = None
    class_scores: Family = field(default_factory=dict)
    count: int | None = None
    weight: int | None = None
    cluster: int | None = None
    # Columns that the user has other plans for: groups, filters and rivals.
    set_aside: set[int] = field(default_factory=set)
    # Predictions that are not to be used, but may tell what the score means.
    unused_predicted: int | None = None
    # Those that the user is asked to choose a score from.
    score_candidates: list[int] = field(default_factory=list)

    def by_role(self) -> dict[str, list[int]]:
        columns: dict[str, list[int | None]] = {
            "actual": [self.actual],
            "predicted": [self.predicted],
            "score": [self.score, *self.class_scores],
            "count": [self.count],
            "weight": [self.weight],
            "cluster": [self.cluster],
        }
        used = {role: [i for i in places if i is not None] for role, places in columns.items()}
        return {role: places for role, places in used.items() if places}

    def used(self) -> set[int]:
        return {index for places in self.by_role().values() for index in places}


class RoleAssignment:
    """Holds a table's columns while their roles are being given out, the user's own choices first."""

    def __init__(
        self, table: DataTable, sample: list[list[str]], choices: Choices, roles: Roles
    ) -> None:
        self.table, self.choices, self.roles = table, choices, roles
        self.columns = [Profile(i, name, sample) for i, name in enumerate(table.names)]
        self.notices: list[Message] = []
        self.to_confirm: dict[str, Message] = {}
        for role in ROLE_NAMES:
            if name := getattr(choices, role):
                setattr(roles, role, column_named(table, name, role))
        rivals = [column_named(table, name, "rivals") for name in choices.rivals]
        places = [i for each in roles.by_role().values() for i in each] + rivals
        if twice := [table.names[index] for index in places if places.count(index) > 1]:
            raise InputError(msg("The column “{name}” cannot have two roles.", name=twice[0]))
        self.split_by = {
            column_named(table, name, "split_by") for name in (*choices.split_by, *choices.only)
        }
        # A filter may also be on the truth or the score, which its name then shows.
        roles.set_aside = {*rivals, *(i for i in self.split_by if not self.columns[i].name.role)}

    def free(self) -> list[Profile]:
        taken = self.roles.used() | self.roles.set_aside | {self.roles.unused_predicted}
        return [column for column in self.columns if column.index not in taken]

    def named(self, role: str) -> list[Profile]:
        return [column for column in self.free() if column.name.role == role]

    def unexplained(self) -> list[Profile]:
        return [
            column
            for column in self.free()
            if column.values and not (column.is_id or names.is_verdict(column.header))
        ]

    def found_by_values(self, column: Profile, role: str) -> None:
        """No name supports it, so the window asks."""
        self.to_confirm[role] = NOTICES["role_by_values"].fill(
            name=column.header, role=ROLE_NAMES[role]
        )
