"""How a data file was read."""

from dataclasses import dataclass, field
from typing import Any

from engine.system.files import DataFile
from engine.text import Message, msg

# Where files are read as one, the first of these that they lack names each row's file.
FILE_COLUMNS = "file", "source file", "data set"
LABEL_COLUMN = "(label)"  # Where a case has several labels, the table has a row for each.
ROLE_NAMES = {
    "actual": msg("Actual class"),
    "predicted": msg("Predicted class"),
    "score": msg("Score"),
    "count": msg("Count"),
    "weight": msg("Sampling weight"),
    "cluster": msg("Patient or unit"),
}


@dataclass(frozen=True)
class LeftOut:
    reason: Message
    rows: int
    lines: tuple[int, ...]  # The first of them.
    cases: int  # How many the rows stand for.
    are_kept: bool = False  # They have no output and so no cell, but the data set holds them.
    by_label: dict[str, int] = field(default_factory=dict)  # Those of the cases that have a class.


@dataclass(frozen=True)
class Merge:
    label: str
    spellings: tuple[str, ...]


@dataclass(frozen=True)
class JoinedModel:
    """Holds a model that came from a file of its own."""

    name: str
    file_name: str
    sha256: str
    on: str  # The data's id column, or "" for the order of the rows.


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
    choices: dict[str, Any] = field(default_factory=dict)  # What the user said on import.
    # The choices with the guesses filled in, to read a later version of the file the same way.
    settled: dict[str, Any] = field(default_factory=dict)
    file_size: int | None = None
    range: str | None = None  # The block that was read, such as B2:D4.
    columns: int = 0  # How many the file has.
    joined: tuple[JoinedModel, ...] = ()
    # What was assumed and never confirmed, by the choice that would settle it.
    guesses: dict[str, Message] = field(default_factory=dict)
    missing_models: tuple[str, ...] = ()  # Rivals of earlier data that this file does not have.
    # Format 2 dropped rows with no output, and kept only their number.
    unanswered_without_class: int = 0
    parts: tuple[DataFile, ...] = ()  # Where several files were read as one.
    is_folder: bool = False  # They were all that a folder had, so a reload takes in new ones.
    is_pooled: bool = False  # It was made from the project's other data sets.

    @property
    def own_files(self) -> tuple[DataFile, ...]:
        """Returns the data files, and then any truth file."""
        if self.is_pooled:
            return ()
        data = self.parts or (DataFile(self.file_name, self.sha256, self.file_size),)
        if self.truth_file_name and self.truth_sha256:
            return *data, DataFile(self.truth_file_name, self.truth_sha256)
        return data

    @property
    def rows_left_out(self) -> int:
        return sum(entry.rows for entry in self.left_out)

    @property
    def dropped(self) -> tuple[LeftOut, ...]:
        """Returns the rows that the data set does not hold."""
        return tuple(entry for entry in self.left_out if not entry.are_kept)

    @property
    def cases_dropped(self) -> int:
        return sum(entry.cases for entry in self.dropped)
