"""PDF through Typst. The blocks go in as JSON, so no text is ever read as Typst markup."""

import json
from dataclasses import asdict
from typing import Any

import typst

from engine import RESOURCES
from engine.present.blocks import (
    SHADE_INKS,
    SHADES,
    Block,
    Brief,
    Bullets,
    Cell,
    Column,
    Heading,
    Paragraph,
    Picture,
    Report,
    Table,
    column_lengths,
    emphasised,
)
from engine.present.charts.fonts import is_bundled
from engine.present.palette import LIGHT
from engine.present.typeset import typeset
from engine.system.locations import font_files, screen_font_files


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
        "kind": report.kind,
        "colours": asdict(LIGHT),
        "shades": SHADES,
        "inks": SHADE_INKS,
        "brief": report.brief and _brief(report.brief),
        "contents": report.contents_title,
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
        font_paths=sorted({font.parent for font in (*screen_font_files(), *font_files())}),
        # Scanning the system's fonts is slow, and only other scripts need them.
        ignore_system_fonts=all(map(is_bundled, set(data))),
        sys_inputs={"report": data},
        **options,
    )
    # Typst keeps the work of its last ten runs, over 10 MB each, and has no call to let it go.
    for _ in range(11):
        typst.compile(b"", format="svg", ignore_system_fonts=True)
    return compiled


def _brief(brief: Brief) -> dict[str, Any]:
    return {
        **{
            name: getattr(brief, name) for name in ("headline", "limits", "tiles", "note", "footer")
        },
        "about": brief.context,
        "points": [brief.points.title, list(map(emphasised, brief.points.items))],
        "panels": [
            _block(each.content) | {"title": each.title, "cards": each.has_cards}
            for each in brief.panels
        ],
    }


def _cell(column: Column, cell: Cell) -> list[Any]:
    text = list(map(typeset, cell.text.split("\n"))) if column.has_formulas else cell.text
    return [text, cell.detail, cell.shade]


def _block(block: Block) -> dict[str, Any]:
    match block:
        case Heading():
            return {"kind": "heading", "text": block.text}
        case Paragraph():
            return {"kind": block.tone, "text": block.text}
        case Bullets():
            return {"kind": "bullets", "items": block.items}
        case Picture():
            return {
                "kind": "picture",
                "title": block.title,
                "caption": block.caption,
                "svg": block.render("svg").decode(),
                "inches": block.size[0],
            }
        case Table():
            return {
                "kind": "table",
                "caption": block.caption,
                "columns": [
                    {"title": column.title, "kind": column.kind, "length": length}
                    for column, length in zip(block.columns, column_lengths(block), strict=True)
                ],
                "rows": [list(map(_cell, block.columns, row)) for row in block.rows],
            }
