"""Writes that never leave half a file, and file errors in the user's words."""

import errno
import hashlib
import os
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from engine.system.progress import Progress, running
from engine.system.scratch import noting
from engine.text import msg
from engine.text.errors import InputError

DATA_ENDINGS = (
    *("csv", "tsv", "txt", "xlsx", "xlsm", "xls", "ods", "html", "htm", "json", "jsonl", "ndjson"),
    *("parquet", "npy", "npz", "sav", "zsav", "dta", "sas7bdat", "xpt", "gz"),
)

_NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# On Windows, antivirus and sync programs hold a file for a moment after it is written.
_RETRY_SECONDS = (0.05, 0.1, 0.2, 0.4, 0.8) if sys.platform == "win32" else ()


class DataFile(NamedTuple):
    """Holds a file as a project knows it."""

    name: str
    sha256: str
    size: int | None = None  # It spares hashing every file in a folder to find this one.

    def is_at(self, path: Path, progress: Progress) -> bool:
        try:
            fits = path.is_file() and self.size in (None, path.stat().st_size)
            return fits and sha256_of(path, progress) == self.sha256
        except OSError:
            return False


@dataclass(frozen=True)
class Inputs:
    """Holds the files that some results came from. No output may replace one."""

    paths: tuple[Path, ...] = ()
    files: tuple[DataFile, ...] = ()

    def refuse_as_target(self, target: Path) -> None:
        """A file that was moved and then changed is known only by its name."""
        if not target.is_file():
            return
        present = [path for path in self.paths if path.exists()]
        unplaced = {file.name for file in self.files} - {file_name(p.name) for p in present}
        if (
            any(map(target.samefile, present))
            or file_name(target.name) in unplaced
            or any(file.is_at(target, running()) for file in self.files)
        ):
            problem = msg("“{name}” is the file that these results came from. Choose another name.")
            raise InputError(problem.fill(name=file_name(target.name)))


NO_INPUTS = Inputs()


@contextmanager
def replacing(path: Path, inputs: Inputs = NO_INPUTS) -> Iterator[Path]:
    """Yields a scratch file beside `path`, which takes its place only once it is whole."""
    target = path.resolve()
    scratch = target.with_name(f".fourfold-{secrets.token_hex(6)}.part")
    try:
        inputs.refuse_as_target(path)
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise PermissionError
        with noting(scratch):
            scratch.touch(exist_ok=False)
            mode_of_new_files = scratch.stat().st_mode
            _set_mode(scratch, 0o600)
            yield scratch
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
            if target.exists():
                _copy_access(target, scratch)
            else:
                _set_mode(scratch, mode_of_new_files)
            _rename(scratch, target)
    except OSError as error:
        raise _writing_problem(error, path) from None


def write_file(path: Path, content: bytes, inputs: Inputs = NO_INPUTS) -> None:
    with replacing(path, inputs) as scratch:
        scratch.write_bytes(content)


def _set_mode(path: Path, mode: int) -> None:
    with suppress(OSError):  # SMB mounts and FAT drives have no modes.
        path.chmod(stat.S_IMODE(mode))


def _copy_access(old: Path, new: Path) -> None:
    """Gives the new file the old one's owner, group, mode and access list, as far as allowed."""
    before = old.stat()
    if sys.platform != "win32":
        for owner, group in ((-1, before.st_gid), (before.st_uid, -1)):
            with suppress(OSError):
                os.chown(new, owner, group)
    with suppress(OSError):
        shutil.copystat(old, new)
    with suppress(OSError):
        os.utime(new)
    if new.stat().st_gid != before.st_gid:
        # What the old group was allowed must not pass to another one.
        _set_mode(new, before.st_mode & ~0o070 | (before.st_mode & 0o007) << 3)


def _rename(scratch: Path, target: Path) -> None:
    for seconds in _RETRY_SECONDS:
        with suppress(PermissionError):
            scratch.replace(target)
            return
        time.sleep(seconds)
    scratch.replace(target)


def data_files_in(folder: Path) -> list[Path]:
    """Leaves out hidden files, and those with which Excel locks a workbook."""
    shown = (path for path in folder.iterdir() if not path.name.startswith((".", "~$")))
    files = [path for path in shown if path.is_file()]
    known = [path for path in files if path.suffix.lower()[1:] in DATA_ENDINGS]
    return known or [path for path in files if path.suffix.lower() in (".log", ".dat")]


def stamp_of(path: Path) -> tuple[int, ...] | None:
    """It differs once anything has written the file. None where there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def sha256_of(path: Path, progress: Progress) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):  # Not file_digest, which cannot be cancelled.
            progress.step()
            digest.update(block)
    return digest.hexdigest()


def file_name(name: str) -> str:
    """Returns a name that can be written out, even if the file system's bytes were not valid text."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def reading_problem(error: OSError, path: Path) -> InputError:
    path = Path(error.filename) if error.filename else path
    if error.errno in _NO_SPACE:
        problem = msg("There is not enough memory or disk space to read this file.")
    elif path.is_dir():
        problem = msg("“{name}” is a folder. Choose a file inside it.")
    elif isinstance(error, FileNotFoundError):
        problem = msg("“{name}” was not found. Check the name and the folder.")
    else:
        problem = msg(
            "“{name}” could not be read. Close it in other programs, and check that you may read it."
        )
    return InputError(problem.fill(name=file_name(path.name)))


def _writing_problem(error: OSError, path: Path) -> InputError:
    if error.errno in _NO_SPACE:
        cause = msg("The disk is full. Free some space or choose another place.")
    elif isinstance(error, FileNotFoundError | NotADirectoryError):
        cause = msg("Its folder does not exist.")
    elif isinstance(error, PermissionError) or error.errno == errno.EROFS:
        cause = msg(
            "It is open in another program, such as Excel, or it or its folder is read-only. Close it or choose another place."
        )
    else:
        cause = msg("The system reported: {reason}.", reason=error.strerror or type(error).__name__)
    return InputError(
        msg(
            "“{name}” was not written, and any earlier version is unchanged. {cause}",
            name=file_name(path.name),
            cause=cause,
        )
    )
