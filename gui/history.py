"""Undo and redo. Not QUndoStack, which cannot forget old steps when they hold too much data."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from engine.project.project import Project

if TYPE_CHECKING:
    from engine.data.table import DataTable
    from engine.importing.importer import Importer

MAX_STEPS = 300
MAX_VALUES = 40_000_000
MAX_FILES = 12  # Each keeps a database open.


@dataclass(frozen=True, eq=False)
class DataFiles:
    """The files that a project's data came from."""

    importer: "Importer | None" = None
    table: "DataTable | None" = None
    paths: tuple[Path, ...] = ()  # The data file, then the truth file.


@dataclass(frozen=True, eq=False)
class Work:
    project: Project
    source: DataFiles = field(default_factory=DataFiles)
    path: Path | None = None
    keeps_columns: bool = False


class History:
    def __init__(self, first: Work) -> None:
        self._steps, self._place = [first], 0
        self._gesture: object = None

    @property
    def now(self) -> Work:
        return self._steps[self._place]

    def can_move(self, by: int) -> bool:
        return 0 <= self._place + by < len(self._steps)

    def move(self, by: int) -> None:
        self._place += by * self.can_move(by)
        self._gesture = None

    def push(self, work: Work, gesture: object = None) -> None:
        """Changes that share a gesture, such as one drag, make one step."""
        continues = gesture is not None and gesture is self._gesture
        self._steps[self._place + (not continues) :] = [work]
        self._gesture = gesture
        if not continues:
            self._forget_oldest()
        self._place = len(self._steps) - 1

    def abandon(self, gesture: object) -> None:
        if gesture is self._gesture and self._place:
            del self._steps[self._place :]
            self.move(-1)

    def amend(self, old: Work, new: Work) -> None:
        self._steps = [new if step is old else step for step in self._steps]
        self._gesture = None

    def _forget_oldest(self) -> None:
        sizes: dict[int, int] = {}
        files = set()
        for age, step in enumerate(reversed(self._steps)):
            cases, typed = step.project.cases, step.project.typed
            sizes[id(cases)] = 0 if cases is None else len(cases.actual)
            sizes[id(typed)] = 0 if typed is None else typed.size
            files.add(step.source.importer)
            is_heavy = sum(sizes.values()) > MAX_VALUES or len(files) > MAX_FILES
            if age > MAX_STEPS or (age > 1 and is_heavy):
                del self._steps[:-age]
                return
