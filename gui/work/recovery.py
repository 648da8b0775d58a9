"""Keeps unsaved work where it can be offered back after a crash.

Each running copy has a private folder and holds a lock in it. The data is written there when it
changes, and the small description of everything else after each edit.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from engine.system.files import write_file
from engine.system.locked_folder import LockedFolder
from engine.system.progress import Progress
from engine.text.errors import InputError
from gui.work.history import Work
from gui.work.session import ProjectFile, Session
from gui.worker import Lane

if TYPE_CHECKING:
    from engine.storage.saved_work import SavedWork

_PREFIX, _PLACES, _STAMP = "run-", "places.json", "stamp.json"
_WHOLE_WORK = "work.fourfold"  # As version 1.0 left it.
_PAUSE_MS = 400


@dataclass(frozen=True)
class Snapshot:
    work: Work
    file: ProjectFile | None
    keeps_all_columns: bool | None


class RunFolder:
    def __init__(self, folder: LockedFolder) -> None:
        self._folder, self.path = folder, folder.path
        self._data_key: object = None
        self._serial = 0
        self._writing = threading.Lock()

    @classmethod
    def create(cls, home: Path) -> "RunFolder":
        return cls(LockedFolder.create(home, _PREFIX))

    @property
    def work(self) -> Path | None:
        """Returns the latest description. Its data is in the project file of the same stem."""
        written = [*self.path.glob(_WHOLE_WORK), *sorted(self.path.glob("work-*.json"))]
        return written[-1] if written else None

    def keep(self, snapshot: Snapshot, progress: Progress) -> None:
        from engine.storage.archive import save_description, save_project
        from engine.storage.saved_work import SavedWork

        work, file = snapshot.work, snapshot.file
        saved = SavedWork(work.project, snapshot.keeps_all_columns, work.without_files)
        with self._writing:
            if (key := saved.data_key()) != self._data_key:
                save_project(saved, self._data(self._serial + 1), progress=progress)
                self._data_key, self._serial = key, self._serial + 1
            # A project names no folder, so where its files are is kept beside it.
            places = [file and str(file.path), *map(str, work.paths)]
            write_file(self.path / _PLACES, json.dumps(places).encode())
            write_file(self.path / _STAMP, json.dumps(file and file.stamp).encode())
            data = self._data(self._serial)
            save_description(saved, data.with_suffix(".json"))
            for old in self.path.glob("work*"):
                if old.stem != data.stem:
                    old.unlink()

    def forget(self) -> None:
        """Nothing is unsaved. The data stays, so that the next edit is kept at once."""
        with self._writing:
            while work := self.work:
                work.unlink()

    def read(self, progress: Progress) -> "SavedWork":
        from engine.storage.archive import open_project

        work = self.work
        assert work
        return open_project(
            work.with_suffix(".fourfold"), progress, work if work.suffix == ".json" else None
        )

    def places(self) -> tuple[ProjectFile | None, list[Path]]:
        """Returns the project's own file, and the data files."""
        project, *paths = json.loads((self.path / _PLACES).read_bytes())
        stamp = None
        with suppress(FileNotFoundError):
            stamp = json.loads((self.path / _STAMP).read_bytes())
        return project and ProjectFile(Path(project), stamp and tuple(stamp)), list(
            map(Path, paths)
        )

    def take_over(self, crashed: "RunFolder") -> None:
        """Its work stays on the disk here until this copy has written it again."""
        self.forget()
        with self._writing:
            for path in crashed.path.iterdir():
                if path.name in (_PLACES, _STAMP) or path.name.startswith("work"):
                    path.replace(self.path / path.name)
            serials = (int(path.stem[-9:]) for path in self.path.glob("work-*"))
            self._data_key, self._serial = None, max(serials, default=0)
        crashed.remove()

    def release(self) -> None:
        self._folder.release()

    def remove(self) -> None:
        self._folder.remove()

    def crashed(self) -> "RunFolder | None":
        """Returns the newest folder with work in it, now held. Those with none are cleared away."""
        with_work = {}
        for folder in map(RunFolder, LockedFolder.abandoned(self.path.parent, _PREFIX)):
            if work := folder.work:
                with_work[folder] = work.stat().st_mtime
            else:
                folder.remove()
        newest = max(with_work, key=with_work.__getitem__, default=None)
        for older in with_work.keys() - {newest}:
            older.release()
        return newest

    def _data(self, serial: int) -> Path:
        return self.path / f"work-{serial:09}.fourfold"


class Autosave(QObject):
    def __init__(self, session: Session, folder: RunFolder) -> None:
        super().__init__(session)
        self._session, self._folder = session, folder
        self._written: Snapshot | None = None
        self.lane = Lane(self, queue=True)
        self.lane.refused.connect(session.said)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._write)
        session.changed.connect(self._schedule)
        self._schedule()

    def flush(self) -> None:
        """Writes at once and on this thread, as the program is about to be ended."""
        if snapshot := self._state():
            with suppress(InputError):
                self._folder.keep(snapshot, Progress())
        else:
            self._folder.remove()

    def _state(self) -> Snapshot | None:
        session = self._session
        return (
            Snapshot(session.work, session.file, session.keeps_all_columns)
            if session.is_unsaved
            else None
        )

    def _schedule(self) -> None:
        # Not restarted by further changes: steady typing must not put it off for ever.
        if self._state() != self._written and not self._pause.isActive():
            self._pause.start()

    def _write(self) -> None:
        if self.lane.jobs:
            self._pause.start()
            return
        snapshot = self._written = self._state()
        if snapshot:
            self.lane.start(partial(self._folder.keep, snapshot), lambda _: None)
        else:
            self._folder.forget()
