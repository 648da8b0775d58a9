"""The tables of an HTML page, each as a sheet."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree, html

from engine.data.limits import MAX_COLUMNS, MAX_DOCUMENT_BYTES, check_columns
from engine.importing.formats.grid import Grid, Row
from engine.importing.formats.kinds import NOT_A_TABLE
from engine.text import msg
from engine.text.errors import InputError


class Page:
    """Has the sheets and the grids of a workbook. Nothing that the page links to is read."""

    def __init__(self, path: Path) -> None:
        if path.stat().st_size > MAX_DOCUMENT_BYTES:
            raise InputError(msg("An HTML file can be at most 256 MB. Save the table as CSV."))
        root = etree.fromstring(path.read_bytes(), html.HTMLParser(encoding="utf-8"))
        tables = [] if root is None else root.xpath("//table[not(.//table)]")
        if not tables:
            raise InputError(NOT_A_TABLE)
        etree.strip_elements(root, "script", "style", with_tail=False)
        for line_break in root.iter("br"):
            line_break.text = " "
        self._tables = {str(number): table for number, table in enumerate(tables, 1)}
        self.sheets = self.visible = tuple(self._tables)

    def grid(self, name: str) -> Grid:
        return Grid.of_rows(lambda: _rows(self._tables[name]))


def _rows(table: Any) -> Iterator[Row]:
    """A cell that spans rows belongs to each of them, as a merged one does in a workbook."""
    from_above: dict[int, tuple[str, int]] = {}
    for line in table.iter("tr"):
        cells = {place: text for place, (text, _) in from_above.items()}
        from_above = {place: (text, n - 1) for place, (text, n) in from_above.items() if n > 1}
        place = 0
        for cell in line.iterchildren("td", "th"):
            while place in cells:
                place += 1
            check_columns(end := place + _span(cell, "colspan"))
            text = " ".join(cell.text_content().split())
            own = dict.fromkeys(range(place, end), "") | {place: text}
            cells |= own
            if below := _span(cell, "rowspan") - 1:
                from_above |= {at: (each, below) for at, each in own.items()}
        yield [cells.get(at, "") for at in range(max(cells, default=-1) + 1)]


def _span(cell: Any, name: str) -> int:
    text = cell.get(name, "1")[:9]
    return min(max(int(text), 1), MAX_COLUMNS) if text.isdecimal() else 1
