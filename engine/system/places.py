"""Where each data file was last seen, by its hash.

A project is passed on, and so names no folder. The places are kept in the user's own settings.
"""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from engine.system.files import DataFile, sha256_of
from engine.system.locations import settings_folder
from engine.system.progress import Progress


def place_of(sha256: str) -> Path | None:
    """The file may have moved or changed since."""
    if sha256.isalnum():  # A damaged project must not name some other file of the user's.
        with suppress(OSError):
            return Path(os.fsdecode((_folder() / sha256).read_bytes()))
    return None


def remember_place(sha256: str, path: Path) -> None:
    """Settings that cannot be written must not stop the work."""
    with suppress(OSError):
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        (_folder() / sha256).write_bytes(os.fsencode(path.absolute()))


def remember_places(files: Collection[DataFile], paths: Iterable[Path], progress: Progress) -> None:
    """Notes the place of each of the files that is among the paths."""
    hashes = {file.sha256 for file in files}
    for path in {path.absolute() for path in paths} - set(map(place_of, hashes)):
        with suppress(OSError):
            if path.is_file() and (digest := sha256_of(path, progress)) in hashes:
                remember_place(digest, path)


def _folder() -> Path:
    return settings_folder() / "places"
