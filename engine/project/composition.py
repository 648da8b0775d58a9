"""What the user has chosen, ordered and reworded in a brief."""

from collections.abc import Sequence
from dataclasses import dataclass, field

HEADLINE, OWN_POINT = "headline", "own-"
MOST_POINTS, MOST_PICTURES = 3, 2


@dataclass(frozen=True)
class OwnWords:
    text: str
    figures: str  # A digest of those that they were written about.


@dataclass(frozen=True)
class Selection:
    """Holds ids. What the user has not decided on is left to the draft."""

    ticked: tuple[str, ...] = ()
    unticked: tuple[str, ...] = ()

    def among(self, offered: Sequence[str], usual: Sequence[str], most: int) -> list[str]:
        wanted = (*self.ticked, *(name for name in usual if name not in self.unticked))
        return [name for name in dict.fromkeys(wanted) if name in offered][:most]

    def with_first(self, name: str) -> "Selection":
        others = tuple(each for each in self.unticked if each != name)
        return Selection(tuple(dict.fromkeys((name, *self.ticked))), others)


@dataclass(frozen=True)
class Composition:
    points: Selection = Selection()
    pictures: Selection = Selection()
    words: dict[str, OwnWords] = field(
        default_factory=dict
    )  # By the id of the headline or the point.
