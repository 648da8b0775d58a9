"""One thing that is wrong, with its evidence and the place to see it."""

from dataclasses import dataclass
from typing import Literal

from engine.data.slices import ALL, Slice
from engine.text import Message, msg

PROBLEM, CAUTION, REMARK = "problem", "caution", "remark"
SEVERITY_NAMES = {PROBLEM: msg("Problem"), CAUTION: msg("Caution"), REMARK: msg("Remark")}


@dataclass(frozen=True)
class Place:
    """Holds where a finding can be seen."""

    kind: Literal[
        "metric",
        "plot",
        "cell",
        "classes",
        "groups",
        "in_use",
        "import",
        "rivals",
        "other_cases",
        "group_thresholds",
        "marks",
        "paper",
    ]
    target: str = ""
    cell: tuple[int, int] | None = None


@dataclass(frozen=True)
class Finding:
    id: str
    severity: str
    text: Message
    place: Place
    remedy: Literal["flip", "best_mcc"] | None = None
    conditions: Slice = ALL  # The cases that it is about. One click adds these to the filter.
    comes_first: bool = False  # Whatever its severity.
    repeats: bool = False  # Another finding says the same, so only JSON lists this one.

    @property
    def rank(self) -> tuple[bool, int]:
        return not self.comes_first, list(SEVERITY_NAMES).index(self.severity)
