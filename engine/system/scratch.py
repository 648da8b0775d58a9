"""This run's working copies of the user's data. They go when it ends, however it ends."""

import atexit
import os
import re
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.system.locked_folder import LockedFolder

_PART_NAME = re.compile(r"\.fourfold-[0-9a-f]+\.part")
_PREFIX, _NOTE = "fourfold-scratch-", ".where"
_making = threading.Lock()
_folders: list["LockedFolder"] = []
_parts: set[Path] = set()


def scratch_folder() -> Path:
    from engine.system.locked_folder import LockedFolder

    with _making:
        if not _folders:
            _folders.append(LockedFolder.create(Path(tempfile.gettempdir()), _PREFIX))
            atexit.register(clear)
        return _folders[0].path


@contextmanager
def noting(part: Path) -> Iterator[None]:
    """Remembers a half-written file outside the scratch folder, and removes it afterwards."""
    note = None
    with suppress(OSError):  # A full temporary disk must not stop a save to another.
        note = scratch_folder() / f"{part.name}{_NOTE}"
        note.write_bytes(os.fsencode(part))
    _parts.add(part)
    try:
        yield
    finally:
        for path in filter(None, (part, note)):
            with suppress(OSError):
                path.unlink()
        _parts.discard(part)


def clear() -> None:
    for part in list(_parts):
        with suppress(OSError):
            part.unlink()
    while _folders:
        _folders.pop().remove()


def sweep() -> None:
    """Removes what killed runs left in the temporary folder, and their half-written files."""
    try:
        home = Path(tempfile.gettempdir())
    except OSError:  # There is none that can be written.
        return
    if not any(home.glob(f"{_PREFIX}*")):
        return
    from engine.system.locked_folder import LockedFolder

    for folder in LockedFolder.abandoned(home, _PREFIX):
        for note in folder.path.glob(f"*{_NOTE}"):
            with suppress(OSError):
                part = Path(os.fsdecode(note.read_bytes()))
                if _PART_NAME.fullmatch(part.name):
                    part.unlink()
        folder.remove()


def clear_on_signals(first: Callable[[], object] = lambda: None) -> None:
    """A request to end is still obeyed at once, and with the usual status."""

    def end(number: int, _: object) -> None:
        try:
            first()
        finally:
            clear()
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    for number in signal.Signals:
        is_ending = number.name in ("SIGTERM", "SIGHUP", "SIGBREAK")
        if is_ending and signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, end)
