"""The result as strict JSON."""

import io
import json
import re
import sys
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

from engine import __version__
from engine.studies.study import Json, ReportPage
from engine.system.progress import Progress
from engine.text.strict_json import finite

_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False)
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")


def render(page: ReportPage) -> bytes:
    buffer = io.BytesIO()
    write(page, buffer)
    return buffer.getvalue()


def write(page: ReportPage, file: BinaryIO) -> None:
    for piece in _pieces(data_of(page), "\n", page.results.progress):
        file.write(piece.encode(errors="replace"))
    file.write(b"\n")


def print_out(data: Json) -> None:
    """Prints in ASCII: a console on Windows reads a pipe in its own code page, and not as UTF-8."""
    for piece in _pieces(data, "\n", Progress()):
        sys.stdout.write(_BEYOND_ASCII.sub(lambda found: json.dumps(found[0])[1:-1], piece))
    sys.stdout.write("\n")


def data_of(page: ReportPage) -> Json:
    """Whatever a study refuses, it refuses here, before the first byte is written."""
    data: Json = {"version": __version__}
    for study in page.results:
        page.results.progress.step()
        data |= study.json(page.words)
    return data


def _pieces(value: Any, margin: str, progress: Progress) -> Iterator[str]:
    """A large part may come as a function, which is called only when its turn comes."""
    progress.step()
    value, inner = value() if callable(value) else value, margin + " "
    if isinstance(value, np.ndarray) and value.ndim == 1:
        yield _ENCODER.encode(value.tolist()).replace(" ", "")
    elif isinstance(value, dict) and not _is_flat(value.values()):
        for place, (key, each) in enumerate(value.items()):
            yield f"{',' if place else '{'}{inner}{_ENCODER.encode(str(key))}: "
            yield from _pieces(each, inner, progress)
        yield margin + "}"
    elif isinstance(value, list | tuple | np.ndarray) and not _is_flat(value):
        for place, each in enumerate(value):
            yield f"{',' if place else '['}{inner}"
            yield from _pieces(each, inner, progress)
        yield margin + "]"
    else:
        yield _ENCODER.encode(finite(value))


def _is_flat(values: Any) -> bool:
    return all(each is None or isinstance(each, str | int | float) for each in values)
