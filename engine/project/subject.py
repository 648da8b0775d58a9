"""What can be evaluated: a model on some cases under a rule, or counts that were typed."""

from typing import TypeAlias

from msgspec import Struct

from engine.data.matrix import Array
from engine.data.slices import ALL, Slice
from engine.project.classes import Classes
from engine.project.rule import Rule


class View(Struct, frozen=True, tag="view"):
    """Holds a model on some cases. The project knows its rule."""

    dataset: str
    model: str
    slice: Slice = ALL


class Measured(Struct, frozen=True):
    view: View
    rule: Rule


class Typed(Struct, frozen=True, eq=False, tag="typed"):
    classes: Classes
    counts: Array
    based_on: View | None = None  # Counts typed over a measurement are a what-if.
    moved_from: Array | None = None  # So are those moved along the likely curve of these.
    undecided: tuple[int, ...] | None = (
        None  # For each actual class, where the grid has the column.
    )
    unanswered: tuple[int, ...] | None = None  # A pin remembers these of its model.
    is_clustered: bool = False  # They were counted from cases that are not independent.

    @property
    def is_what_if(self) -> bool:
        return self.based_on is not None or self.moved_from is not None


class Pin(Struct, frozen=True):
    name: str
    subject: Typed
    is_what_if: bool = False


Subject: TypeAlias = Measured | Typed
