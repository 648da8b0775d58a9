"""Sheets of xlsx, xls and ODS workbooks."""

import datetime
import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import python_calamine as calamine

from engine.data.limits import MAX_WORKBOOK_BYTES
from engine.data.spelling import UNCALCULATED
from engine.importing.formats.grid import Grid, Row
from engine.importing.formats.sheet_facts import SheetFacts, sheet_facts, xls_facts
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError

_STYLES = "xl/styles.xml"
# Built-in format 46 is [h]:mm:ss.
_DURATION_FORMAT = re.compile(rb'(?<=numFmtId=")46(?=")|\[(?:h+|m+|s+)\]', re.IGNORECASE)


class Workbook:
    def __init__(self, path: Path, progress: Progress) -> None:
        self._path = path
        self._facts: dict[str, SheetFacts] = {}
        self._is_ods = self._has_durations = False
        with _explained():
            if zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as archive:
                    _check_size(archive)
                    self._facts = sheet_facts(archive, progress)
                    self._is_ods = "content.xml" in archive.namelist()
                    styles = archive.read(_STYLES) if _STYLES in archive.namelist() else b""
                    self._has_durations = bool(_DURATION_FORMAT.search(styles))
            self._book = _load(path)
            if not zipfile.is_zipfile(path):
                self._facts = xls_facts(path)
        sheets = [
            s for s in self._book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        self.sheets = tuple(sheet.name for sheet in sheets)
        self.visible = tuple(
            s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible
        )

    def grid(self, name: str) -> Grid:
        facts = self._facts.get(name, SheetFacts())
        with _explained():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=not self._is_ods)
            if self._has_durations and _overflows(sheet):
                book = _without_durations(self._path)
                sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            if not self._is_ods:
                facts = replace(facts, merges=sheet.merged_cell_ranges)
            left = min(c for _, c in (sheet.start or (0, 0), *facts.uncalculated))
            grid = Grid.of_rows(lambda: _rows(sheet, facts, left))
        hidden = _with_text(grid, facts.hidden_rows)
        return replace(grid, left=left, hidden=hidden, uncalculated=len(facts.uncalculated))


def _with_text(grid: Grid, spans: list[range]) -> frozenset[int]:
    """People also hide the empty rows under a table."""
    hidden = {row for span in spans for row in span}
    rows = enumerate(islice(grid.all_rows(), max(hidden, default=-1) + 1))
    return frozenset(line for line, row in rows if line in hidden and any(row))


def _load(path: Path) -> calamine.CalamineWorkbook:
    """Loads the workbook from its bytes, so that the content decides the format and the file is not
    held open.
    """
    try:
        with path.open("rb") as file:
            return calamine.CalamineWorkbook.from_filelike(file)
    except calamine.CalamineError:
        calamine.CalamineWorkbook.from_path(path).close()  # Only this way is a password reported.
        raise


def _overflows(sheet: calamine.CalamineSheet) -> bool:
    """One duration that is too long for Python costs the reader its whole row."""
    try:
        for _ in sheet.iter_rows() if sheet.start else ():
            pass
    except OverflowError:
        return True
    return False


def _without_durations(path: Path) -> calamine.CalamineWorkbook:
    """Returns the workbook with durations as the plain numbers that they are stored as."""
    copy = io.BytesIO()
    with (
        zipfile.ZipFile(path) as old,
        zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for part in old.namelist():
            content = old.read(part)
            if part == _STYLES:
                content = re.sub(rb'formatCode="[^"]*"', _plain_if_duration, content)
                content = _DURATION_FORMAT.sub(b"0", content)
            new.writestr(part, content)
    copy.seek(0)
    return calamine.CalamineWorkbook.from_filelike(copy)


def _plain_if_duration(code: re.Match[bytes]) -> bytes:
    return b'formatCode="0"' if _DURATION_FORMAT.search(code[0]) else code[0]


def cell_text(value: object) -> str:
    if isinstance(value, str):  # Nearly all cells are these two, and `match` is slow.
        return value.replace("\0", "").replace("\r", "")
    if isinstance(value, float):
        return str(int(value) if value.is_integer() and abs(value) < 1e16 else value)
    match value:
        case bool():
            return str(value).upper()
        case datetime.datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case calamine.CellError():
            return "#N/A"
    return "" if value is None else str(value)


def _rows(sheet: calamine.CalamineSheet, facts: SheetFacts, left: int) -> Iterator[Row]:
    """`left` is the sheet's column at which each row starts."""
    if sheet.start is None:
        return
    # A value merged down a column belongs to every row that it spans.
    merged_from_above: dict[int, list[int]] = defaultdict(list)
    for (top, column), (bottom, _) in facts.merges:
        for place in range(top + 1, min(bottom, sheet.total_height) + 1):
            merged_from_above[place].append(column - left)
    formulas: dict[int, list[int]] = defaultdict(list)
    for place, column in facts.uncalculated:
        formulas[place].append(column - left)
    # The reader's rectangle leaves out formulas that have no result.
    bottom, right = map(max, zip(sheet.end or (0, 0), *facts.uncalculated, strict=True))
    before, width = [""] * (sheet.start[1] - left), right + 1 - left
    above: Row = []
    rows: Iterable[Any] = chain(sheet.iter_rows(preserve_errors=True), repeat([]))
    for place, values in zip(range(bottom + 1), rows, strict=False):
        row = [*before, *map(cell_text, values)]
        row += [""] * (width - len(row))
        for column in formulas.get(place, ()):
            row[column] = UNCALCULATED
        for column in merged_from_above.get(place, ()):
            if 0 <= column < len(above):
                row[column] = above[column]
        yield row
        above = row


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except calamine.PasswordError:
        raise InputError(
            msg("The workbook is protected by a password. Save a copy without one and open that.")
        ) from None
    except (
        calamine.CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        RuntimeError,
        EOFError,
        ExpatError,
        ParseError,
        KeyError,
        OverflowError,
        ValueError,
    ):
        raise InputError(
            msg(
                "The file is corrupt, or is not a workbook. Open it in its own program and save it again as xlsx or CSV."
            )
        ) from None


def _check_size(archive: zipfile.ZipFile) -> None:
    if sum(entry.file_size for entry in archive.infolist()) > MAX_WORKBOOK_BYTES:
        raise InputError(
            msg(
                "The workbook unpacks to more than 2 GB, which is the limit. Save the sheet as CSV."
            )
        )
