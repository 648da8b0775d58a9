"""Sheets of xlsx, xls and ODS workbooks."""

import datetime
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

import python_calamine as calamine

from engine.data.limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES
from engine.importing.formats.grid import Grid, Row
from engine.importing.formats.ods_merges import Span, merged_down
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError

_CELL_REFERENCE = re.compile(rb' r="([A-Z]{1,3})(\d+)"[^>]*[^/]>')


class Workbook:
    def __init__(self, path: Path, progress: Progress) -> None:
        self._ods_merges = None
        with _explained():
            if not zipfile.is_zipfile(path):
                self._book = _load(path)
            else:
                with zipfile.ZipFile(path) as archive:
                    _check_size(archive, progress)
                    self._book = _load(path)
                    if "content.xml" in archive.namelist():
                        with archive.open("content.xml") as content:
                            self._ods_merges = merged_down(content, progress)
        sheets = [
            s for s in self._book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        self.sheets = tuple(sheet.name for sheet in sheets)
        self.visible = tuple(
            s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible
        )

    def grid(self, name: str) -> Grid:
        with _explained():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=self._ods_merges is None)
            merges = (
                sheet.merged_cell_ranges if self._ods_merges is None else self._ods_merges[name]
            )
        return Grid.of_rows(lambda: _rows(sheet, merges))


def _load(path: Path) -> calamine.CalamineWorkbook:
    """From its bytes, so that the content decides the format and the file is not held open."""
    try:
        with path.open("rb") as file:
            return calamine.CalamineWorkbook.from_filelike(file)
    except calamine.CalamineError:
        calamine.CalamineWorkbook.from_path(path).close()  # Only this way is a password reported.
        raise


def cell_text(value: object) -> str:
    match value:
        case str():
            return value.replace("\0", "").replace("\r", "")
        case bool():
            return str(value).upper()
        case float() if value.is_integer() and abs(value) < 1e16:
            return str(int(value))
        case datetime.datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case calamine.CellError():
            return "#N/A"
    return "" if value is None else str(value)


def _rows(sheet: calamine.CalamineSheet, merges: list[Span]) -> Iterator[Row]:
    if sheet.start is None:
        return
    first_column = sheet.start[1]
    # A value merged down a column belongs to every row that it spans.
    merged_from_above: dict[int, list[int]] = {}
    for (top, left), (bottom, _) in merges:
        for place in range(top + 1, min(bottom, sheet.total_height) + 1):
            merged_from_above.setdefault(place, []).append(left - first_column)
    above: Row = []
    rows: Iterable[Any] = sheet.iter_rows(preserve_errors=True)
    for place, values in enumerate(rows):
        row = list(map(cell_text, values))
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
        ValueError,
    ):
        raise InputError(
            msg(
                "The file is corrupt, or is not a workbook. Open it in its own program and save it again as xlsx or CSV."
            )
        ) from None


def _check_size(archive: zipfile.ZipFile, progress: Progress) -> None:
    if sum(entry.file_size for entry in archive.infolist()) > MAX_WORKBOOK_BYTES:
        raise InputError(
            msg(
                "The workbook unpacks to more than 2 GB, which is the limit. Save the sheet as CSV."
            )
        )
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            _check_extent(archive, name, progress)


def _check_extent(archive: zipfile.ZipFile, name: str, progress: Progress) -> None:
    # The reader allocates the whole rectangle, so one stray far-off cell could end the process.
    columns, last_row = {b"A"}, 0
    with archive.open(name) as file:
        while block := file.read(1 << 18):
            progress.step()
            if cells := _CELL_REFERENCE.findall(block):
                columns.update(column for column, _ in cells)
                last_row = max(last_row, int(cells[-1][1]))
    widest = max(columns, key=lambda letters: (len(letters), letters))
    width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(widest)))
    if width * last_row > MAX_SHEET_CELLS:
        raise InputError(
            msg(
                "A sheet reaches to column {column} and row {row}, which is over the limit of {limit} cells. Delete stray cells, or save the sheet as CSV.",
                column=widest.decode(),
                row=last_row,
                limit=MAX_SHEET_CELLS,
            )
        )
