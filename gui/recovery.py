"""Keeps unsaved work where it can be offered back after a crash.

Each running copy has a private folder and holds a lock in it. A folder whose lock is free
was left by a crash.
"""

import json
import shutil
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from engine.system.files import write_file
from engine.system.progress import Progress
from gui.history import Work
from gui.saving import write_project
from gui.session import Session
from gui.worker import Lane

_WORK, _PLACES, _LOCK, _SCRATCH = "work.fourfold", "places.json", "lock", "scratch"
_PAUSE_MS, _LARGE_PAUSE_MS = 1000, 20_000


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.work = path, path / _WORK
        self._lock = QLockFile(str(path / _LOCK))
        self._lock.setStaleLockTime(0)  # Only a dead owner frees it, however old it is.

    @classmethod
    def create(cls, home: Path) -> "RunFolder":
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = cls(Path(tempfile.mkdtemp(dir=home, prefix="run-")))
        folder.take()
        folder.scratch.mkdir()
        return folder

    @property
    def scratch(self) -> Path:
        """For working copies of opened files, so that a crash leaves none lying about."""
        return self.path / _SCRATCH

    def keep(self, work: Work, progress: Progress) -> None:
        """A project names no folder, so where its files are is kept beside it."""
        places = [work.path and str(work.path), *map(str, work.source.paths)]
        write_file(self.path / _PLACES, json.dumps(places).encode())
        write_project(work, self.work, progress)

    def take_over(self, crashed: "RunFolder", work: Work) -> Work:
        """Returns the recovered work, back in its places."""
        for name in (_PLACES, _WORK):
            (crashed.path / name).replace(self.path / name)
        crashed.remove()
        project, *paths = json.loads((self.path / _PLACES).read_bytes())
        source = replace(work.source, paths=tuple(map(Path, paths)))
        return replace(work, source=source, path=project and Path(project))

    def take(self) -> bool:
        return self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def remove(self) -> None:
        self.work.unlink(missing_ok=True)
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.release()
        shutil.rmtree(self.path, ignore_errors=True)

    def crashed(self) -> "RunFolder | None":
        """The newest folder with work in it, now held. Those with none are cleared away."""
        # Without its scratch folder or work, a folder may be one that is just being made.
        others = (RunFolder(path) for path in self.path.parent.glob("run-*") if path != self.path)
        left = [f for f in others if (f.scratch.exists() or f.work.exists()) and f.take()]
        with_work = sorted(
            (f for f in left if f.work.exists()), key=lambda f: f.work.stat().st_mtime
        )
        for folder in left:
            shutil.rmtree(folder.scratch, ignore_errors=True)
            if folder not in with_work:
                folder.remove()
        for folder in with_work[:-1]:
            folder.release()
        return with_work[-1] if with_work else None


class Autosave(QObject):
    def __init__(self, session: Session, folder: RunFolder) -> None:
        super().__init__(session)
        self._session, self._folder = session, folder
        self._written = session.work
        self.lane = Lane(self, queue=True)
        self.lane.refused.connect(session.said)
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._write)
        session.changed.connect(self._schedule)

    def _schedule(self) -> None:
        # Not restarted by further changes: steady typing must not put it off for ever.
        if self._session.work is not self._written and not self._pause.isActive():
            self._pause.start(_LARGE_PAUSE_MS if self._session.is_large else _PAUSE_MS)

    def _write(self) -> None:
        work = self._session.work
        if self.lane.jobs:
            self._pause.start()
            return
        self._written = work
        if self._session.is_unsaved:
            self.lane.start(partial(self._folder.keep, work), lambda _: None)
        else:
            self._folder.work.unlink(missing_ok=True)
