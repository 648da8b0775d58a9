"""Opens any container, by what is in it rather than by its name."""

import gzip
import hashlib
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from engine.data.limits import MAX_UNPACKED_BYTES
from engine.data.spelling import folded
from engine.data.table import DataTable
from engine.data.workspace import Workspace
from engine.importing.choices import Choices, Question
from engine.importing.formats.array_files import read_arrays
from engine.importing.formats.encodings import detect_encoding
from engine.importing.formats.first_pass import first_pass
from engine.importing.formats.grid import Grid
from engine.importing.formats.json_files import looks_like_json, read_json
from engine.importing.formats.kinds import COMPRESSED, NOT_A_TABLE, kind_of
from engine.importing.formats.parquet_files import read_parquet
from engine.importing.formats.printouts import tidy_printout
from engine.importing.formats.text_files import BLOCK, copy_as_utf8, grid_of_text
from engine.importing.formats.workbooks import Workbook
from engine.importing.matrices.finding import survey
from engine.importing.words.names import name_of
from engine.system.files import DataFile
from engine.system.progress import Progress
from engine.text import Message, msg
from engine.text.errors import CORRUPT, EMPTY, InputError
from engine.text.messages import quoted

if TYPE_CHECKING:
    from engine.importing.formats.html_files import Page

_UNPACKED = ".unpacked"


@dataclass(frozen=True)
class Source:
    name: str
    sha256: str
    content: Grid | DataTable
    encoding: str | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    parts: tuple[DataFile, ...] = ()  # The files that were stacked to make it.
    is_folder: bool = False  # Those are all that their folder had.


class SheetQuestion(Question):
    def __init__(self, message: Message, sheets: tuple[str, ...]) -> None:
        super().__init__(message, "sheet")
        self.sheets = sheets


def open_source(
    path: Path, choices: Choices, legacy: tuple[str, ...], workspace: Workspace, progress: Progress
) -> Source:
    """`legacy` are the encodings to expect besides Unicode."""
    copy = workspace.new_file(".txt")
    passed = first_pass(path, copy, progress)
    if not passed.signature:
        raise InputError(EMPTY)
    kind, named = kind_of(path, passed.signature), partial(Source, path.name, passed.sha256)
    # The readers of the rarer formats are loaded only when they are needed.
    match kind:
        case "gzip" if path.suffix == _UNPACKED:
            raise InputError(COMPRESSED)
        case "gzip":
            inner = open_source(
                _unpacked(path, workspace, progress), choices, legacy, workspace, progress
            )
            return replace(inner, name=path.name, sha256=passed.sha256)
        case "workbook":
            return _of_sheet(named, Workbook(path, progress), choices.sheet)
        case "parquet":
            return named(read_parquet(path, workspace, progress))
        case "npy" | "npz":
            return named(read_arrays(path, path.stem, workspace, progress))
        case "sav" | "dta" | "sas7bdat" | "xport":
            from engine.importing.formats.statistics_files import read_statistics_file

            encoding = choices.encoding
            return named(read_statistics_file(path, kind, encoding, workspace, progress), encoding)
    encoding = choices.encoding or detect_encoding(passed.sample, legacy)
    lines = None if choices.encoding else passed.copied_lines
    if lines is None:
        lines = copy_as_utf8(path, encoding, copy, progress)
    source = _of_text(named, copy, lines, choices.sheet, workspace, progress)
    return replace(source, encoding=encoding)


def source_of_text(
    text: str, name: str, sheet: str | None, workspace: Workspace, progress: Progress
) -> Source:
    path, copy = workspace.new_file(".txt"), workspace.new_file(".txt")
    path.write_bytes(content := text.encode(errors="replace"))
    named = partial(Source, name, hashlib.sha256(content).hexdigest())
    lines = copy_as_utf8(path, "utf_8", copy, progress)
    return _of_text(named, copy, lines, sheet, workspace, progress)


def stored(stream: BinaryIO | gzip.GzipFile, target: Path, progress: Progress) -> Path:
    """A stream can be read only once, and need not end."""
    with target.open("wb") as file:
        while block := stream.read(BLOCK):
            progress.step()
            file.write(block)
            if file.tell() > MAX_UNPACKED_BYTES:
                raise InputError(
                    msg(
                        "Compressed or piped input can be at most 8 GB. Save it as a plain file and open that."
                    )
                )
    return target


def _unpacked(path: Path, workspace: Workspace, progress: Progress) -> Path:
    try:
        with gzip.open(path) as stream:
            return stored(stream, workspace.new_file(_UNPACKED), progress)
    except (gzip.BadGzipFile, zlib.error, EOFError):
        raise InputError(CORRUPT) from None


def _of_text(
    named: Callable[..., Source],
    copy: Path,
    lines: int,
    sheet: str | None,
    workspace: Workspace,
    progress: Progress,
) -> Source:
    start = _start_of(copy)
    if len(re.findall("[\x01-\x08\x0e-\x19\ue000-\uf8ff]", start[:4096])) > len(start[:4096]) / 50:
        raise InputError(NOT_A_TABLE)
    if re.match(r"\s*<(?:!doctype|!--|html|\?xml|table|div|style|meta|body)", start, re.IGNORECASE):
        from engine.importing.formats.html_files import Page

        return _of_sheet(named, Page(copy), sheet)
    if looks_like_json(start):
        return named(read_json(copy, start, workspace, progress))
    return named(
        grid_of_text(copy, lines, _start_of(copy) if tidy_printout(copy, start) else start)
    )


def _start_of(copy: Path) -> str:
    with copy.open(encoding="utf-8") as file:
        return file.read(BLOCK)


def _of_sheet(named: Callable[..., Source], book: "Workbook | Page", wanted: str | None) -> Source:
    sheet, grid = _choose_sheet(book, wanted)
    return named(grid, sheets=book.sheets, sheet=sheet)


def _choose_sheet(book: "Workbook | Page", wanted: str | None) -> tuple[str, Grid]:
    if wanted is not None:
        for name in (*(s for s in book.sheets if s == wanted), *book.sheets):
            if folded(name) == folded(wanted):
                return name, book.grid(name)
        message = msg(
            "There is no sheet “{name}”. The sheets are {sheets}.",
            name=wanted,
            sheets=quoted(book.sheets, 12),
        )
        raise SheetQuestion(message, book.sheets)
    grids = {name: book.grid(name) for name in book.visible or book.sheets}
    filled = [name for name, grid in grids.items() if any(map(any, grid.head))]
    if not filled:
        raise InputError(EMPTY)
    likely = (
        filled if len(filled) == 1 else [name for name in filled if _holds_results(grids[name])]
    )
    if len(likely) != 1:
        message = msg(
            "The file has several sheets or tables that may hold results: {sheets}. Choose one.",
            sheets=quoted(likely or filled, 12),
        )
        raise SheetQuestion(message, book.sheets)
    return likely[0], grids[likely[0]]


def _holds_results(grid: Grid) -> bool:
    try:
        if survey(grid).matrices:
            return True
    except InputError:
        return False
    return any(len({name_of(cell).role for cell in row} - {None}) > 1 for row in grid.head[:30])
