"""What can be evaluated: a model on some cases under a rule, or counts that were typed."""

from typing import TypeAlias

from msgspec import Struct, structs

from engine.data.matrix import Array
from engine.data.slices import ALL, Slice, group_in
from engine.project.classes import Classes
from engine.project.rule import ByGroup, Rule


class View(Struct, frozen=True, tag="view"):
    """Holds a model on some cases. The project knows its rule."""

    dataset: str
    model: str
    slice: Slice = ALL


class Measured(Struct, frozen=True):
    view: View
    rule: Rule
    of_groups: ByGroup | None = None  # Where the view is of one group: the rule of them all.

    @classmethod
    def under(cls, view: View, rule: Rule) -> "Measured":
        if isinstance(rule, ByGroup) and (group := group_in(view.slice, rule.column)) is not None:
            return cls(view, rule.rule_of(group) or rule, rule)
        return cls(view, rule)

    def on(self, conditions: Slice) -> "Measured":
        """Returns it on other cases, where each group has its own threshold again."""
        return self.under(structs.replace(self.view, slice=conditions), self.of_groups or self.rule)


class Weighed(Struct, frozen=True):
    """Holds the sums of weights behind counts that were kept from weighted cases, and of their squares.

    Each row ends with the undecided and the unanswered cases.
    """

    sums: tuple[tuple[float, ...], ...]
    squares: tuple[tuple[float, ...], ...]
    is_checked: bool = False


class Typed(Struct, frozen=True, eq=False, tag="typed"):
    classes: Classes
    counts: Array
    based_on: View | None = None  # Counts typed over a measurement are a what-if.
    moved_from: Array | None = None  # So are those moved along the likely curve of these.
    # For each actual class, where the grid has the column.
    undecided: tuple[int, ...] | None = None
    unanswered: tuple[int, ...] | None = None  # A pin remembers these of its model.
    is_clustered: bool = False  # They were counted from cases that are not independent.
    # Where the counts are only of the cases that were checked: how many got each call in all.
    # None for a class means that all of them were checked.
    called: tuple[float | None, ...] | None = None
    weighed: Weighed | None = None

    @property
    def is_what_if(self) -> bool:
        return self.based_on is not None or self.moved_from is not None

    def with_table(self, table: Array) -> "Typed":
        """Returns plain counts from a table that ends with the undecided and the unanswered."""
        undecided, unanswered = map(tuple, table[:, -2:].T.tolist())
        return structs.replace(
            self,
            counts=table[:, :-2],
            undecided=self.undecided and undecided,
            unanswered=self.unanswered and unanswered,
            called=None,
            weighed=None,
        )


class Pin(Struct, frozen=True):
    name: str
    subject: Typed
    is_what_if: bool = False


Subject: TypeAlias = Measured | Typed
