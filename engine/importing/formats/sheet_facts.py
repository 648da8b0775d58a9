"""What a workbook says of its sheets, and its reader does not report."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from engine.data.limits import MAX_SHEET_CELLS
from engine.importing.formats.area import column_number
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError

Place: TypeAlias = tuple[int, int]  # Row and column.
Span: TypeAlias = tuple[Place, Place]

_LAST_ROW = 1 << 20
_COLUMN = re.compile(rb' r="([A-Z]{1,3})[^>]*+(?<!/)>')
_LAST_CELL = re.compile(rb'(?s:.*) r="[A-Z]{1,3}(\d+)"[^>]*+(?<!/)>')
_FORMULA = re.compile(
    rb'<c r="([A-Z]{1,3})(\d+)"([^>]*)>\s*<f(?:[^>]*/>|[^>]*>[^<]*</f>)\s*(?:<v>([^<]*)</v>)?'
)
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row (?=[^>]*hidden="(?:1|true)")[^>]*?\br="(\d+)"')


@dataclass
class SheetFacts:
    merges: list[Span] = field(default_factory=list)  # Only for ODS.
    uncalculated: list[Place] = field(default_factory=list)  # Formulas with no result.
    hidden_rows: list[range] = field(default_factory=list)


def sheet_facts(archive: ZipFile, progress: Progress) -> dict[str, SheetFacts]:
    """Returns the facts by the sheets' names."""
    parts = archive.namelist()
    if "content.xml" in parts:
        return _of_ods(archive, progress)
    if "xl/workbook.xml" not in parts:
        return {}
    book = archive.read("xl/workbook.xml")
    awaits_calculation = bool(re.search(rb'fullCalcOnLoad="(?:1|true)"', book))
    by_file = {
        part.rpartition("/")[2]: _of_xlsx(archive, part, awaits_calculation, progress)
        for part in parts
        if part.startswith("xl/worksheets/") and part.endswith(".xml")
    }
    files = {
        link.get("Id"): link.get("Target", "").rpartition("/")[2]
        for link in ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    }
    return {
        sheet.get("name", ""): by_file.get(files.get(link, ""), SheetFacts())
        for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet")
        for name, link in sheet.items()
        if name.endswith("}id")
    }


def xls_facts(path: Path) -> dict[str, SheetFacts]:
    """Only xlrd tells which rows of an xls file are hidden."""
    import xlrd

    try:
        book = xlrd.open_workbook(path, logfile=io.StringIO(), formatting_info=True, use_mmap=False)
    except Exception:  # Its errors have no common class, and calamine has read the cells.
        return {}
    return {
        sheet.name: SheetFacts(
            hidden_rows=[range(n, n + 1) for n, row in sheet.rowinfo_map.items() if row.hidden]
        )
        for sheet in book.sheets()
    }


def _whole_rows(archive: ZipFile, part: str, progress: Progress) -> Iterator[bytes]:
    rest = b""
    with archive.open(part) as file:
        while block := file.read(1 << 18):
            progress.step()
            rows, _, rest = (rest + block).rpartition(b"</row>")
            if len(rest) > 1 << 22:
                rows, rest = rows + rest, b""
            yield rows
    yield rest


def _of_xlsx(
    archive: ZipFile, part: str, awaits_calculation: bool, progress: Progress
) -> SheetFacts:
    facts = SheetFacts()
    columns, last_row = {b"A"}, 0
    # A program that cannot calculate leaves no result, or 0 for every formula.
    zeros: list[Place] = []
    for rows in _whole_rows(archive, part, progress):
        if last := _LAST_CELL.match(rows):
            columns.update(_COLUMN.findall(rows))
            last_row = max(last_row, int(last[1]))
        if b"hidden=" in rows:
            facts.hidden_rows += (range(int(n) - 1, int(n)) for n in _HIDDEN_ROW.findall(rows))
        for column, row, kind, value in _FORMULA.findall(rows) if b"<f" in rows else ():
            place = int(row) - 1, column_number(column.decode())
            if not value and b't="str"' not in kind:
                facts.uncalculated.append(place)
            elif value == b"0" and awaits_calculation:
                zeros.append(place)
            else:
                awaits_calculation = False
    if awaits_calculation:
        facts.uncalculated += zeros
    # The reader allocates the whole rectangle, so one stray far-off cell could end the process.
    widest = max((letters.decode() for letters in columns), key=column_number)
    if (column_number(widest) + 1) * last_row > MAX_SHEET_CELLS:
        raise InputError(
            msg(
                "A sheet reaches to column {column} and row {row}, which is over the limit of {limit} cells. Delete stray cells, or save the sheet as CSV.",
                column=widest,
                row=last_row,
                limit=MAX_SHEET_CELLS,
            )
        )
    return facts


def _of_ods(archive: ZipFile, progress: Progress) -> dict[str, SheetFacts]:
    sheets: dict[str, SheetFacts] = defaultdict(SheetFacts)
    facts, row, next_row, column = SheetFacts(), 0, 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal facts, row, next_row, column
        if tag == "table:table":
            facts, next_row = sheets[attributes.get("table:name", "")], 0
        elif tag == "table:table-row":
            row, column = next_row, 0
            next_row += int(attributes.get("table:number-rows-repeated", 1))
            if attributes.get("table:visibility", "visible") != "visible":
                facts.hidden_rows.append(range(row, min(next_row, _LAST_ROW)))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if (rows := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                facts.merges.append(((row, column), (row + rows - 1, column)))
            column += int(attributes.get("table:number-columns-repeated", 1))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with archive.open("content.xml") as content:
        while block := content.read(1 << 16):
            progress.step()
            parser.Parse(block)
    return sheets
