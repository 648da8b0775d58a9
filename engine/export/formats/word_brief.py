"""The brief in Word. Its lines have fixed heights, so that no choice of font makes it two pages."""

from docx.document import Document
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt
from docx.table import Table, _Cell
from docx.text.paragraph import Paragraph

from engine.export.formats import word_parts as parts
from engine.export.formats.word_parts import write
from engine.present.blocks import SHADE_INKS, SHADES, Brief, Panel, Picture, emphasised, text_width
from engine.present.palette import LIGHT

_POINT, _BODY, _SMALL = 10.5, 9, 7.5
_SIDES = ("top", "left", "bottom", "right", "insideH", "insideV")


def add_brief(document: Document, brief: Brief, width: int) -> None:
    _line(document, brief.context, _BODY, LIGHT.muted, after=6)
    title = _spaced(document.add_paragraph(style="Title"), 22, after=6)
    write(title, brief.headline, 18 if text_width(brief.headline) < 54 else 15.5)
    if brief.limits:
        _line(document, brief.limits, _BODY, LIGHT.mark, after=6)
    _tiles(document, brief, width)
    if brief.points.items:
        _heading(document.add_paragraph(), brief.points.title)
    for first, rest in map(emphasised, brief.points.items):
        style = "List Number" if len(brief.points.items) > 1 else None
        paragraph = _spaced(document.add_paragraph(style=style), 14)
        write(paragraph, first, _POINT, bold=True)
        write(paragraph, rest, _POINT)
    _line(
        document, brief.note, _POINT if brief.note else 2
    )  # Word would join two tables that touch.
    halves = document.add_table(1, 2)
    parts.set_widths(halves, [1, 1], width)
    parts.pad(halves, 3)
    for cell, panel in zip(halves.rows[0].cells, brief.panels, strict=False):
        _heading(cell.paragraphs[0], panel.title)
        if isinstance(panel.content, Picture):
            parts.add_plot(_spaced(cell.add_paragraph(), 12, after=0), panel.content)
            _line(cell, panel.content.caption, _SMALL, LIGHT.muted, after=0)
        else:
            _table(cell, panel, width // 2 - Pt(14))
    footer = _line(document, brief.footer, _SMALL, LIGHT.muted, after=0)
    footer.paragraph_format.space_before = Pt(8)


def _spaced(paragraph: Paragraph, height: float, after: float = 3) -> Paragraph:
    look = paragraph.paragraph_format
    look.line_spacing, look.space_before, look.space_after = Pt(height), Pt(0), Pt(after)
    return paragraph


def _line(
    place: Document | _Cell,
    text: str,
    size: float,
    colour: str = "",
    bold: bool = False,
    after: float = 3,
) -> Paragraph:
    is_fresh = (
        isinstance(place, _Cell) and len(place.paragraphs) == 1 and not place.paragraphs[0].runs
    )
    paragraph = place.paragraphs[0] if is_fresh else place.add_paragraph()
    write(_spaced(paragraph, size + 3.5, after), text, size, colour, bold)
    return paragraph


def _heading(paragraph: Paragraph, text: str) -> None:
    paragraph.style = "Heading 2"
    look = _spaced(paragraph, 14).paragraph_format
    look.space_before, look.keep_with_next = Pt(7), False
    paragraph.add_run(text)


def _gapped(table: Table, eighths: int, padding: float) -> None:
    """White rules part the shaded cells."""
    parts.rule(table, LIGHT.paper, eighths, *_SIDES)
    parts.pad(table, padding)


def _tiles(document: Document, brief: Brief, width: int) -> None:
    table = document.add_table(1, len(brief.tiles))
    parts.set_widths(table, [1] * len(brief.tiles), width)
    _gapped(table, 32, 7)
    for cell, tile in zip(table.rows[0].cells, brief.tiles, strict=True):
        parts.shade(cell, LIGHT.ground)
        _line(cell, tile.name, 8.5, LIGHT.muted, after=1).paragraph_format.space_before = Pt(4)
        _line(cell, tile.value, 19, LIGHT.mark if tile.is_missed else "", bold=True, after=0)
        for text in filter(None, (tile.counts, tile.remark)):
            _line(cell, text, _SMALL, LIGHT.muted, after=2)


def _table(place: _Cell, panel: Panel, width: int) -> None:
    assert panel.table
    matrix, has_cards = panel.table, panel.has_cards
    rows, count = panel.rows, len(matrix.columns) - 1
    labels, length = panel.lengths
    size = 8.5 if has_cards else max(min(8, int(2 * 400 / length) / 2), 4)
    if matrix.caption:
        title = _line(place, matrix.caption, 8, LIGHT.muted, after=0)
        title.alignment, title.paragraph_format.left_indent = (
            WD_ALIGN_PARAGRAPH.CENTER,
            Pt(4 * labels),
        )
    table = place.add_table(len(rows), count + 1)
    first = min(labels * size * 0.62 + 8, 84 if matrix.caption else 110)
    parts.set_widths(table, [first, *[(width / Pt(1) - first) / count] * count], width)
    _gapped(table, 24 if has_cards else 6, 4 if has_cards else 0.5)
    for number, (row, cells) in enumerate(zip(table.rows, rows, strict=True)):
        for column, (target, cell) in enumerate(zip(row.cells, cells, strict=True)):
            is_label = not (number and column)
            if cell.shade or (has_cards and not is_label):
                parts.shade(target, SHADES[cell.shade or "total"])
            target.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
            if has_cards and not is_label:
                _line(target, cell.detail, _SMALL, SHADE_INKS[cell.shade or "total"], after=2)
                figure = _line(
                    target, cell.text, 14 if length - labels < 24 else 8, bold=True, after=2
                )
                figure.alignment = WD_ALIGN_PARAGRAPH.RIGHT
                continue
            colour = "" if number or column else LIGHT.muted
            # A heading must not break inside a word.
            room = (width / Pt(1) - first) / count - (9 if has_cards else 2) if column else first
            longest = max(map(text_width, cell.text.split()), default=1)
            own = max(min(size, int(2 * room / (0.62 * longest)) / 2), 4) if is_label else size
            line = _line(target, cell.text, own, colour, bold=is_label and not colour, after=0)
            line.alignment = WD_ALIGN_PARAGRAPH.CENTER if column else WD_ALIGN_PARAGRAPH.LEFT
    _spaced(place.paragraphs[-1], 1, after=0)
