"""Writes that never leave half a file, and file errors in the user's words."""

import errno
import hashlib
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.system.progress import Progress
from engine.system.scratch import noting
from engine.text import msg
from engine.text.errors import InputError

_NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def replacing(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a scratch file beside `path`, which takes its place only once it is whole."""
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(
            msg(
                "“{name}” is the file that these results came from. Choose another name.",
                name=file_name(path.name),
            )
        )
    target = path.resolve()
    scratch = target.with_name(f".fourfold-{secrets.token_hex(6)}.part")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise PermissionError
        with noting(scratch):
            scratch.touch(exist_ok=False)
            if target.exists():
                shutil.copymode(target, scratch)
            yield scratch
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
            scratch.replace(target)
    except OSError as error:
        raise _writing_problem(error, path) from None


def write_file(path: Path, content: bytes, inputs: Iterable[Path] = ()) -> None:
    with replacing(path, inputs) as scratch:
        scratch.write_bytes(content)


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
    """A name that can be written out, even if the file system's bytes were not valid text."""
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
