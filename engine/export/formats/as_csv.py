"""CSV with a byte-order mark, without which Japanese Excel takes UTF-8 for Shift_JIS."""

import csv
import io
import re

from engine.export.formats.sheet_cells import number_in, spread
from engine.present.blocks import Bullets, Cell, Heading, Paragraph, Report, Table

ENCODING = "utf-8-sig"

_HARMLESS = re.compile(r"[-+＋－]|[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?%?")


def as_text(text: str) -> str:
    """An apostrophe stops a spreadsheet from running the text as a formula."""
    starts_formula = text.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{text}" if starts_formula and not _HARMLESS.fullmatch(text.strip()) else text


def render(report: Report) -> bytes:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerows([[as_text(report.title)], [as_text(report.byline)]])
    for section in report.all_sections:
        rows: list[list[str]] = []
        for block in section.blocks:
            match block:
                case Heading() | Paragraph():
                    rows.append([as_text(block.text)])
                case Bullets():
                    rows += [[as_text(item)] for item in block.items]
                case Table():
                    rows += [[as_text(block.caption)]] if block.caption else []
                    table = spread(block, report.words)
                    rows.append([as_text(column.title) for column in table.columns])
                    rows += [*(list(map(_field, row)) for row in table.rows), []]
        if rows:
            writer.writerows([[], [as_text(section.title)], *rows])
    return buffer.getvalue().encode(ENCODING)


def _field(cell: Cell) -> str:
    number = number_in(cell)
    return as_text(cell.text) if number is None else repr(number)
