"""Blocks for a terminal."""

from collections.abc import Iterable

from engine.present.blocks import Block, Bullets, Heading, Paragraph, Table, full_text, text_width


def render_blocks(blocks: Iterable[Block]) -> str:
    pieces = []
    for block in blocks:
        match block:
            case Heading():
                pieces.append(f"{block.text}\n{'-' * text_width(block.text)}")
            case Paragraph():
                pieces.append(block.text)
            case Bullets():
                pieces.append("\n".join(f"- {item}" for item in block.items))
            case Table(only_in_sheets=False):
                pieces.append(_table(block))
    return "\n\n".join(pieces) + "\n"


def _table(table: Table) -> str:
    rows = [
        [column.title for column in table.columns],
        *([full_text(c) for c in row] for row in table.rows),
    ]
    widths = [max(map(text_width, cells)) for cells in zip(*rows, strict=True)]

    def line(row: list[str]) -> str:
        gaps = (" " * (width - text_width(text)) for text, width in zip(row, widths, strict=True))
        cells = zip(row, gaps, table.columns, strict=True)
        return "  ".join(
            t + gap if column.kind == "text" else gap + t for t, gap, column in cells
        ).rstrip()

    return "\n".join(map(line, rows))
