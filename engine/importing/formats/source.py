"""Opens any container, by what is in it rather than by its name."""

import gzip
import hashlib
import re
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from engine.data.limits import MAX_UNPACKED_BYTES
from engine.data.spelling import folded
from engine.data.table import DataTable
from engine.data.workspace import Workspace
from engine.importing.choices import Choices, Question
from engine.importing.formats.encodings import detect_encoding
from engine.importing.formats.first_pass import first_pass
from engine.importing.formats.grid import Grid
from engine.importing.formats.json_files import looks_like_json, read_json
from engine.importing.formats.parquet_files import read_parquet
from engine.importing.formats.text_files import BLOCK, copy_as_utf8, grid_of_text
from engine.importing.formats.workbooks import Workbook
from engine.importing.matrices.finding import survey
from engine.importing.words.names import name_of
from engine.system.progress import Progress
from engine.text import Message, msg
from engine.text.errors import InputError
from engine.text.messages import quoted

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNPACKED = ".unpacked"
_PACKED_SIGNATURES = (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd")
_NOT_A_TABLE = msg(
    "This file is corrupt, or is not a table. Fourfold opens CSV, TSV, text, xlsx, xls, ODS, JSON, JSON Lines and Parquet."
)


@dataclass(frozen=True)
class Source:
    name: str
    sha256: str
    content: Grid | DataTable
    encoding: str | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None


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
    digest, signature = passed.sha256, passed.signature
    if not signature:
        raise InputError(msg("The file is empty."))
    if signature.startswith(b"\x1f\x8b") and path.suffix != _UNPACKED:
        inner = open_source(
            _unpacked(path, workspace, progress), choices, legacy, workspace, progress
        )
        return replace(inner, name=path.name, sha256=digest)
    if signature.startswith(_WORKBOOK_SIGNATURES):
        book = Workbook(path, progress)
        sheet, grid = _choose_sheet(book, choices.sheet)
        return Source(path.name, digest, grid, sheets=book.sheets, sheet=sheet)
    if signature.startswith(b"PAR1"):
        return Source(path.name, digest, read_parquet(path, workspace, progress))
    if signature.startswith(_PACKED_SIGNATURES):
        raise InputError(msg("The file is compressed. Unpack it and open what is inside."))
    if signature.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8\xff")):
        raise InputError(_NOT_A_TABLE)
    encoding = choices.encoding or detect_encoding(passed.sample, legacy)
    lines = None if choices.encoding else passed.copied_lines
    if lines is None:
        lines = copy_as_utf8(path, encoding, copy, progress)
    return Source(path.name, digest, _read_text(copy, lines, workspace, progress), encoding)


def source_of_text(text: str, name: str, workspace: Workspace, progress: Progress) -> Source:
    path, copy = workspace.new_file(".txt"), workspace.new_file(".txt")
    path.write_bytes(content := text.encode(errors="replace"))
    table = _read_text(copy, copy_as_utf8(path, "utf_8", copy, progress), workspace, progress)
    return Source(name, hashlib.sha256(content).hexdigest(), table)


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
        raise InputError(msg("The file is corrupt or cut short. Export it again.")) from None


def _read_text(
    copy: Path, lines: int, workspace: Workspace, progress: Progress
) -> Grid | DataTable:
    with copy.open(encoding="utf-8") as file:
        start = file.read(BLOCK)
    if len(re.findall("[\x01-\x08\x0e-\x19\ue000-\uf8ff]", start[:4096])) > len(start[:4096]) / 50:
        raise InputError(_NOT_A_TABLE)
    if re.match(r"\s*<(?:!doctype|html|\?xml|table)", start, re.IGNORECASE):
        raise InputError(_NOT_A_TABLE)
    if looks_like_json(start):
        return read_json(copy, start, workspace, progress)
    return grid_of_text(copy, lines, start)


def _choose_sheet(book: Workbook, wanted: str | None) -> tuple[str, Grid]:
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
        raise InputError(msg("The file is empty."))
    likely = (
        filled if len(filled) == 1 else [name for name in filled if _holds_results(grids[name])]
    )
    if len(likely) != 1:
        message = msg(
            "The workbook has several sheets that may hold results: {sheets}. Choose one.",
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
