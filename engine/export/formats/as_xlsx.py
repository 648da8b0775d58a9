"""Excel, with real numbers. A 2×2's point metrics are live formulas over its four cells."""

import io
import re
from typing import Any

import xlsxwriter
from xlsxwriter.utility import quote_sheetname, xl_rowcol_to_cell

from engine.data.matrix import CELLS
from engine.export.formats.sheet_cells import is_large_matrix, number_in, spread
from engine.export.formats.sheet_pages import Pages
from engine.present.blocks import (
    SHADES,
    Bullets,
    Cell,
    Heading,
    Paragraph,
    Picture,
    Report,
    Section,
    Table,
    text_width,
)
from engine.present.palette import LIGHT
from engine.stats.metrics.formula import ALL, other_class
from engine.text import msg

_MUTED = LIGHT.muted
_TEXT_COLUMNS = 5
_LIVE = msg(
    "Change a count in the matrix and the black figures follow. Grey italic figures, text and plots are static: they describe the counts as exported."
)


def render(report: Report) -> bytes:
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        book.set_properties({"title": report.title, "author": report.author})
        writer = _Writer(book, report)
        for section in report.all_sections:
            writer.add_sheet(section)
    return buffer.getvalue()


class _Writer:
    def __init__(self, book: Any, report: Report) -> None:
        self.book, self.report, self.words = book, report, report.words
        self.addresses: dict[str, str] = {}  # Of the four cells and β, once they are written.
        self.formats: dict[str, Any] = {}
        self.sheet: Any = None
        self.row, self.is_live = 0, False

    def add_sheet(self, section: Section) -> None:
        is_first = self.sheet is None
        self.sheet = self.book.add_worksheet(re.sub(r"[\[\]:*?/\\]", " ", section.title)[:31])
        self.sheet.hide_gridlines(2)
        blocks = [spread(b, self.words) if isinstance(b, Table) else b for b in section.blocks]
        columns = [len(b.columns) if isinstance(b, Table) else _TEXT_COLUMNS for b in blocks]
        has_formulas = section.id == "formulas"
        self.pages = Pages(self.sheet, self.report.paper, max(columns, default=1), has_formulas)
        self.row = 0
        self.pages.set_height(0, 24)
        self._line(self.report.title if is_first else section.title, bold=True, font_size=15)
        if is_first:
            self._line(self.report.byline, font_color=_MUTED)
        self.row += 1
        for block in blocks:
            match block:
                case Heading():
                    self._line(block.text, bold=True, font_size=12)
                case Paragraph():
                    self._text(block.text, block.tone == "warning")
                case Bullets():
                    for item in block.items:
                        self._text(item)
                case Table():
                    self._table(block)
                case Picture():
                    self._picture(block)
        self.pages.finish(self.row, is_one_page=section.id == "brief")

    def _format(self, **properties: Any) -> Any:
        key = repr(sorted(properties.items()))
        if key not in self.formats:
            self.formats[key] = self.book.add_format({"valign": "top", **properties})
        return self.formats[key]

    def _line(self, text: str, **look: Any) -> None:
        self.sheet.write_string(self.row, 0, text, self._format(**look))
        self.row += 1

    def _text(self, text: str, warning: bool = False) -> None:
        look = {"text_wrap": True} | ({"bold": True, "font_color": LIGHT.mark} if warning else {})
        self.sheet.merge_range(self.row, 0, self.row, _TEXT_COLUMNS - 1, "", self._format(**look))
        # Excel never fits the height of a merged row by itself.
        self.pages.set_height(self.row, _height(text, self.pages.width_of(*range(_TEXT_COLUMNS))))
        self._line(text, **look)

    def _picture(self, picture: Picture) -> None:
        first = self.row
        self._text(picture.legend)
        image = {"image_data": io.BytesIO(picture.render("png")), "description": picture.title}
        self.sheet.insert_image(self.row, 0, "plot.png", image)
        self.row += self.pages.rows_for(picture.size[1]) + 1
        self.pages.keep_together(first, self.row)

    def _table(self, table: Table) -> None:
        if table.caption:
            self._line(table.caption, bold=True)
        if is_sparse := is_large_matrix(table):
            self._text(self.words(msg("An empty cell is 0.")))
        is_main_matrix = self._find_cells(table)
        for place, column in enumerate(table.columns):
            title = column.title
            if self.addresses and column.kind == "interval":
                title = self.words(msg("{title} (static)", title=title))
            side = _side(column.kind == "text", place)
            look = self._format(
                bold=True, bottom=1, text_wrap=True, bg_color=SHADES["total"], **side
            )
            self.sheet.write_string(self.row, place, title, look)
            self.pages.set_height(self.row, _height(title, self.pages.width_of(place)))
        texts = [place for place, column in enumerate(table.columns) if column.kind == "text"]
        for row in table.rows:
            self.row += 1
            heights = (_height(row[place].text, self.pages.width_of(place)) for place in texts)
            self.pages.set_height(self.row, max(heights, default=0))
            for place, cell in enumerate(row):
                if not (is_sparse and cell.value == 0 and not cell.shade):
                    self._cell(place, cell, place in texts)
        self.row += 1
        if is_main_matrix:
            self.is_live = True
        if is_main_matrix and self.report.kind != "brief":
            self.addresses["β"] = self._address(self.row, 1)
            self.sheet.write_number(self.row, 1, self.report.beta)
            self._line(self.words(msg("β of the Fβ score")))
            self._text(self.words(_LIVE))
        self.row += 1

    def _find_cells(self, table: Table) -> bool:
        found = {
            cell.names[0]: self._address(self.row + 1 + row, place)
            for row, cells in enumerate(table.rows[:2])
            for place, cell in enumerate(cells)
            if len(cell.names) == 1
        }
        self.addresses |= found
        return len(found) == len(CELLS)

    def _address(self, row: int, column: int) -> str:
        return f"{quote_sheetname(self.sheet.name)}!{xl_rowcol_to_cell(row, column, True, True)}"

    def _cell(self, place: int, cell: Cell, is_text: bool) -> None:
        number, formula = number_in(cell), self._formula(cell)
        look = _side(is_text, place)
        if cell.shade:
            look["bg_color"] = SHADES[cell.shade]
        if number is None and formula is None:
            self.sheet.write_string(
                self.row, place, cell.text, self._format(**look, text_wrap=is_text)
            )
            return
        look["num_format"] = self._number_format(cell)
        if len(cell.names) == 1:
            look["num_format"] = f'"{cell.names[0]}  "#,##0'
        if formula:
            self.sheet.write_formula(
                self.row,
                place,
                formula,
                self._format(**look),
                cell.text if number is None else number,
            )
            return
        if self.addresses and not cell.names:
            look |= {"italic": True, "font_color": _MUTED}
        self.sheet.write_number(self.row, place, number, self._format(**look))

    def _number_format(self, cell: Cell) -> str:
        digits = self.words.digits
        if cell.scale is None:
            return "#,##0"
        if cell.scale == "share" and (cell.text.endswith("%") or self.words.percent):
            return f"0.{'0' * (digits - 2)}".rstrip(".") + "%"
        return "General" if cell.scale == "exact" else f"0.{'0' * digits}"

    def _formula(self, cell: Cell) -> str | None:
        if not self.is_live and not (self.addresses and cell.names):
            return None
        names = other_class(self.addresses) if cell.swapped else self.addresses
        if len(cell.names) > 1:
            return "=" + "+".join(names[name] for name in cell.names)
        if cell.metric is None or cell.metric.formula is None:
            return None
        margins = (ALL, *(gap.margin for gap in cell.metric.gaps))
        empty = ",".join(f"{margin.write(names, sheet=True)}=0" for margin in margins)
        value = cell.metric.formula.write(names, sheet=True)
        value = f'IFERROR({value},"∞")' if cell.metric.scale == "ratio" else value
        undefined = self.words(msg("undefined"))
        return f'=IF(OR({empty}),"{undefined}",{value})'


def _height(text: str, width: int) -> int:
    lines = sum(int(text_width(line) / (0.92 * width)) + 1 for line in text.split("\n"))
    return min(15 * lines + 2, 409)


def _side(is_text: bool, place: int) -> dict[str, Any]:
    return {"align": "left", "indent": min(place, 1)} if is_text else {"align": "right"}
