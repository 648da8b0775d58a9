"""Undo and redo. Not QUndoStack, which cannot forget old steps when they hold too much data."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from engine.project.project import Project
from engine.project.subject import Typed

if TYPE_CHECKING:
    from engine.importing.importer import Importer

MAX_STEPS = 300
MAX_VALUES = 40_000_000
MAX_FILES = 12  # Each keeps a database open.


@dataclass(frozen=True, eq=False)
class DataFiles:
    """Holds what a data set was read from."""

    importer: "Importer | None" = None
    paths: tuple[Path, ...] = ()  # The data file, then the truth file.
    changed: tuple[Path, ...] = ()  # In their place, where the files have changed since the save.


@dataclass(frozen=True, eq=False)
class Work:
    """Holds one step of the history. Where it is saved is no part of it, so Undo cannot change that."""

    project: Project
    files: dict[str, DataFiles] = field(default_factory=dict)  # By the data set's name.
    rival_files: tuple[Path, ...] = ()

    @property
    def files_in_view(self) -> DataFiles:
        view = self.project.view
        return self.files.get(view.dataset, DataFiles()) if view else DataFiles()

    @property
    def paths(self) -> tuple[Path, ...]:
        own = (path for files in self.files.values() for path in (*files.paths, *files.changed))
        return *own, *self.rival_files

    @property
    def without_files(self) -> frozenset[str]:
        """Returns the data sets whose columns exist nowhere else, such as those that were pasted."""
        whole = (d.name for d in self.project.datasets if d.record and not d.lacks_columns)
        return frozenset(name for name in whole if not self.files.get(name, DataFiles()).paths)

    def with_files(self, project: Project, files: DataFiles) -> "Work":
        """They are those of the data set in view."""
        assert project.view
        return Work(project, self.files | {project.view.dataset: files}, self.rival_files)


class UndoHistory:
    def __init__(self, first: Work) -> None:
        self._steps, self._place = [first], 0
        self._gesture: object = None

    @property
    def now(self) -> Work:
        return self._steps[self._place]

    @property
    def before(self) -> Work:
        return self._steps[max(self._place - 1, 0)]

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

    def _forget_oldest(self) -> None:
        sizes: dict[int, int] = {}
        files: set[object] = set()
        for age, step in enumerate(reversed(self._steps)):
            shown = step.project.shown
            sizes[id(shown)] = shown.counts.size if isinstance(shown, Typed) else 0
            sizes |= {id(d.cases): d.cases.entries for d in step.project.datasets}
            files.update(each.importer for each in step.files.values())
            is_heavy = sum(sizes.values()) > MAX_VALUES or len(files) > MAX_FILES + len(
                self._steps[-1].files
            )
            if age > MAX_STEPS or (age > 1 and is_heavy):
                del self._steps[:-age]
                return
