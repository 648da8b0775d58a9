"""Everything the user has entered or opened, as one frozen value."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from engine.data.cases import Cases
from engine.data.matrix import Array, Matrix
from engine.stats.forecast import Service
from engine.stats.intervals import IntervalRule
from engine.stats.thresholds import Goal, Stakes
from engine.text import Message, msg

ROLE_NAMES = {
    "actual": msg("Actual class"),
    "predicted": msg("Predicted class"),
    "score": msg("Score"),
    "count": msg("Count"),
    "group": msg("Group"),
    "rivals": msg("Rival models"),
}
DEFAULT_SECTIONS = (
    "summary",
    "metrics",
    "classes",
    "plots",
    "pins",
    "groups",
    "rivals",
    "formulas",
    "methods",
)


@dataclass(frozen=True)
class Class:
    name: str
    members: tuple[str, ...] = ()  # The labels in the data that it stands for.


@dataclass(frozen=True)
class Pin:
    name: str
    matrix: Matrix
    positive: int | None
    what_if: bool = False


@dataclass(frozen=True)
class Fit:
    """How the threshold was chosen on the data, and in which view of it."""

    goal: Goal
    ties: int
    positive: tuple[str, ...]
    group: str | None


@dataclass(frozen=True)
class LeftOut:
    reason: Message
    rows: int
    lines: tuple[int, ...]  # The first of them.


@dataclass(frozen=True)
class Merge:
    label: str
    spellings: tuple[str, ...]


@dataclass(frozen=True)
class ImportRecord:
    """It names no folder, as projects and reports are passed on."""

    file_name: str
    sha256: str
    rows_used: int
    first_line: int = 1  # Of the table's rows, in the file.
    encoding: str | None = None
    sheet: str | None = None
    roles: dict[str, tuple[str, ...]] = field(default_factory=dict)
    left_out: tuple[LeftOut, ...] = ()
    merges: tuple[Merge, ...] = ()
    notices: tuple[Message, ...] = ()
    truth_file_name: str | None = None
    truth_sha256: str | None = None
    stacked_by: str | None = None  # The column that tells stacked models apart.
    choices: dict[str, Any] = field(default_factory=dict)  # To read the file the same way again.

    @property
    def rows_left_out(self) -> int:
        return sum(entry.rows for entry in self.left_out)


@dataclass(frozen=True)
class ReportOptions:
    title: str = ""
    author: str = ""
    notes: str = ""
    sections: tuple[str, ...] = DEFAULT_SECTIONS
    paper: Literal["a4", "us-letter"] = "a4"
    language: str | None = None  # None follows the window.
    clinical: bool | None = None


@dataclass(frozen=True, eq=False)
class Project:
    """Typed counts, measured cases, or both: counts typed over cases are a what-if."""

    classes: tuple[Class, ...]
    positive: int | None  # With more than two classes, the one studied against the rest.
    typed: Array | None = None
    cases: Cases | None = None
    threshold: float | None = None  # None uses the predictions that came with the data.
    fit: Fit | None = None
    flipped: bool = False  # The score speaks for the other class than the file implied.
    group: str | None = None  # The only group in view.
    stakes: Stakes = field(default_factory=Stakes)
    intervals: IntervalRule = field(default_factory=IntervalRule)
    service: Service = field(default_factory=Service)
    pins: tuple[Pin, ...] = ()
    sample: str | None = None  # The built-in example that these figures are.
    record: ImportRecord | None = None
    report: ReportOptions = field(default_factory=ReportOptions)

    @classmethod
    def of_matrix(cls, matrix: Matrix, positive: int | None) -> "Project":
        return cls(tuple(map(Class, matrix.labels)), positive, typed=matrix.counts)

    @classmethod
    def of_cases(cls, cases: Cases, positive: int | None) -> "Project":
        return cls(tuple(Class(label, (label,)) for label in cases.labels), positive, cases=cases)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.classes)

    @property
    def is_what_if(self) -> bool:
        return self.typed is not None and self.cases is not None

    def as_measured(self) -> "Project":
        """Without the what-if: classes it added go, and classes it removed come back."""
        if not self.is_what_if:
            return self
        assert self.cases
        classes = [each for each in self.classes if each.members]
        placed = {member for each in classes for member in each.members}
        classes += [Class(label, (label,)) for label in self.cases.labels if label not in placed]
        if len(classes) < 2 or len({each.name for each in classes}) < len(classes):
            classes = [Class(label, (label,)) for label in self.cases.labels]
        studied = None if self.positive is None else self.classes[self.positive]
        positive = classes.index(studied) if studied in classes else None
        if positive is None and len(classes) == 2:
            positive = 0
        threshold = None if positive is None else self.threshold
        return replace(
            self, classes=tuple(classes), positive=positive, typed=None, threshold=threshold
        )
