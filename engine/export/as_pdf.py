"""PDF through Typst. The blocks go in as JSON, so no text is ever read as Typst markup."""

import json
from functools import cache
from typing import Any

import typst
from matplotlib.ft2font import FT2Font

from engine import RESOURCES
from engine.present.blocks import (
    SHADES,
    Block,
    Bullets,
    Heading,
    Paragraph,
    Picture,
    Report,
    Table,
    column_lengths,
)
from engine.system.locations import font_files


def render(report: Report) -> bytes:
    pdf = _compile(report, format="pdf")
    assert isinstance(pdf, bytes)
    return pdf


def page_pictures(report: Report, ppi: float) -> list[bytes]:
    pages = _compile(report, format="png", ppi=ppi)
    return pages if isinstance(pages, list) else [pages]


def _compile(report: Report, **options: Any) -> Any:
    content = {
        "title": report.title,
        "author": report.author,
        "byline": report.byline,
        "language": report.words.language,
        "paper": report.paper,
        "shades": SHADES,
        "sections": [
            {
                "id": section.id,
                "title": section.title,
                "blocks": list(map(_block, section.page_blocks)),
            }
            for section in report.sections
        ],
    }
    data = json.dumps(content, ensure_ascii=False)
    compiled = typst.compile(
        RESOURCES / "report" / "report.typ",
        root=RESOURCES / "report",
        font_paths=sorted({font.parent for font in font_files()}),
        # Scanning the system's fonts is slow, and only other scripts need them.
        ignore_system_fonts=_bundled_characters().issuperset(data),
        sys_inputs={"report": data},
        **options,
    )
    # Typst keeps the work of its last ten runs, over 10 MB each, and has no call to let it go.
    for _ in range(11):
        typst.compile(b"", format="svg", ignore_system_fonts=True)
    return compiled


@cache
def _bundled_characters() -> frozenset[str]:
    return frozenset(
        chr(code) for font in font_files() for code in FT2Font(str(font)).get_charmap()
    )


def _block(block: Block) -> dict[str, Any]:
    match block:
        case Heading():
            return {"kind": "heading", "text": block.text}
        case Paragraph():
            return {"kind": block.tone, "text": block.text}
        case Bullets():
            return {"kind": "bullets", "items": block.items}
        case Picture():
            svg = block.render("svg").decode()
            return {"kind": "picture", "title": block.title, "caption": block.caption, "svg": svg}
        case Table():
            return {
                "kind": "table",
                "columns": [
                    {"title": column.title, "kind": column.kind, "length": length}
                    for column, length in zip(block.columns, column_lengths(block), strict=True)
                ],
                "rows": [
                    [[cell.text, cell.detail, cell.shade] for cell in row] for row in block.rows
                ],
            }
