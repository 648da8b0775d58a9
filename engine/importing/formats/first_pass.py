"""The one pass over a file's bytes that every import begins with."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np

from engine.data.limits import check_rows
from engine.importing.formats.text_files import BLOCK
from engine.system.progress import Progress

_AHEAD = 1 << 16
_INSIDE_CHARACTERS = bytes(range(0x30, 0x100))
_TO_BE_TIDIED = b"\r", b"\0", b"\x1a"


@dataclass(frozen=True)
class FirstPass:
    sha256: str
    signature: bytes  # The first bytes.
    sample: bytes  # The first block that says anything of the encoding.
    copied_lines: int | None  # None unless the text needed no tidying, and the copy is whole.


def _following(file: BinaryIO) -> bytes:
    """Reads a little ahead, as the only text that is not ASCII may be at the block's very end."""
    ahead = file.read(_AHEAD)
    file.seek(-len(ahead), os.SEEK_CUR)
    return ahead


def _whole_characters(sample: bytes) -> bytes:
    """Cuts after a byte that is never inside a character, and at an even length for UTF-16."""
    if len(sample) < BLOCK + _AHEAD:
        return sample
    return sample[: len(sample.rstrip(_INSIDE_CHARACTERS)) // 2 * 2] or sample


def first_pass(path: Path, copy: Path, progress: Progress) -> FirstPass:
    """Plain ASCII is copied on the way, so that nothing later depends on the user's file."""
    digest, signature, sample = hashlib.sha256(), b"", b""
    is_plain, lines, last, size = True, 0, b"\n", max(path.stat().st_size, 1)
    with path.open("rb") as file, copy.open("wb") as target, ThreadPoolExecutor(1) as hasher:
        hashing = hasher.submit(digest.update, b"")
        while block := file.read(BLOCK):
            hashing.result()
            hashing = hasher.submit(digest.update, block)
            signature, is_ascii = signature or block[:32], block.isascii()
            if not (sample or is_ascii):
                sample = _whole_characters(block + _following(file))
            is_plain = is_plain and is_ascii and not any(mark in block for mark in _TO_BE_TIDIED)
            progress.step(0.3 * min(file.tell() / size, 1) if is_plain else None)
            if is_plain:
                target.write(block)
                lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
                last = block[-1:]
                check_rows(lines - 1)
    copied_lines = lines + (last != b"\n") if is_plain else None
    return FirstPass(digest.hexdigest(), signature, sample, copied_lines)
