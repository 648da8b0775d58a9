"""A private folder that shows whether the program that made it is still running."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

_LOCK, _READY = "lock", "ready"


class LockedFolder:
    """The lock is the system's own: it ends with its process, and needs no space on the disk."""

    def __init__(self, path: Path) -> None:
        from filelock import FileLock  # The window is shown before it needs a folder.

        self.path = path
        self._lock = FileLock(path / _LOCK, blocking=False, thread_local=False)

    @classmethod
    def create(cls, home: Path, prefix: str) -> "LockedFolder":
        """Raises OSError rather than give a folder that another program would take as abandoned."""
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = cls(Path(tempfile.mkdtemp(dir=home, prefix=prefix)))
        try:
            folder._lock.acquire()
            (folder.path / _READY).touch()
        except OSError:
            folder.remove()
            raise
        return folder

    @classmethod
    def abandoned(cls, home: Path, prefix: str) -> Iterator["LockedFolder"]:
        """Returns the folders that nobody holds, and holds them.

        One with nothing but its lock may be just being made.
        """
        for path in home.glob(f"{prefix}*"):
            folder = cls(path)
            try:
                is_mine = not path.is_symlink() and path.stat().st_uid == _user()
                if not (is_mine and any(entry.name != _LOCK for entry in path.iterdir())):
                    continue
                folder._lock.acquire()
            except OSError:  # Its program holds it, or has just removed it.
                continue
            yield folder

    def release(self) -> None:
        self._lock.release()

    def remove(self) -> None:
        # First while it is held, and again for the lock's own file, which Windows keeps till then.
        shutil.rmtree(self.path, ignore_errors=True)
        self.release()
        shutil.rmtree(self.path, ignore_errors=True)


def _user() -> int:
    if sys.platform == "win32":
        return 0
    return os.getuid()
