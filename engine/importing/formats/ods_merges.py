"""The cells that an ODS workbook merges down a column, which its reader does not report."""

from collections import defaultdict
from typing import IO, TypeAlias
from xml.parsers import expat

from engine.system.progress import Progress

Span: TypeAlias = tuple[tuple[int, int], tuple[int, int]]  # The first and the last (row, column).


def merged_down(content: IO[bytes], progress: Progress) -> dict[str, list[Span]]:
    """By sheet, from `content.xml`."""
    spans: dict[str, list[Span]] = defaultdict(list)
    sheet, row, next_row, column = "", 0, 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal sheet, row, next_row, column
        if tag == "table:table":
            sheet, next_row = attributes.get("table:name", ""), 0
        elif tag == "table:table-row":
            row, column = next_row, 0
            next_row += int(attributes.get("table:number-rows-repeated", 1))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if (rows := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                spans[sheet].append(((row, column), (row + rows - 1, column)))
            column += int(attributes.get("table:number-columns-repeated", 1))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    while block := content.read(1 << 16):
        progress.step()
        parser.Parse(block)
    return spans
