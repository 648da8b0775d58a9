"""The brief as one PowerPoint slide, with text and tables that can be edited."""

import datetime
import io
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pptx
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.oxml.ns import qn
from pptx.oxml.xmlchemy import OxmlElement
from pptx.util import Inches, Pt

from engine.export.documents.brief.room import lines_of
from engine.present.blocks import (
    SHADE_INKS,
    SHADES,
    Brief,
    Panel,
    Picture,
    Report,
    emphasised,
    text_width,
)
from engine.present.palette import LIGHT

# Lengths are in inches.
_WIDTH, _HEIGHT, _MARGIN, _GAP = 13.333, 7.5, 0.45, 0.25
_POINTS, _HEADING, _TILES, _BOTTOM = 3.9, 0.32, 1.3, 6.85
_TITLE_ONLY = 5  # Among the template's layouts.
_LETTER, _LINE = 0.53 / 72, 1.25 / 72  # For each point of the type's size.


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def place(self) -> list[Any]:
        return [Inches(length) for length in self]


def render(report: Report) -> bytes:
    brief = report.brief
    assert brief
    deck = _widescreen(report)
    shapes, whole = (
        deck.slides.add_slide(deck.slide_layouts[_TITLE_ONLY]).shapes,
        _WIDTH - 2 * _MARGIN,
    )
    _text(shapes, Box(_MARGIN, 0.3, whole, 0.3), brief.context, 12, LIGHT.muted)
    is_long = text_width(brief.headline) > 72
    title, box = shapes.title, Box(_MARGIN, 0.58, whole, 0.9 if is_long else 0.55)
    title.left, title.top, title.width, title.height = box.place
    _fill(title.text_frame, box, brief.headline, 24 if is_long else 28, LIGHT.ink, bold=True)
    top = box.top + box.height + 0.08
    if brief.limits:
        height = 0.24 * min(lines_of([brief.limits], 135), 3)
        _text(shapes, Box(_MARGIN, top, whole, height), brief.limits, 12, LIGHT.mark)
        top += height + 0.08
    _tiles(shapes, Box(_MARGIN, top, whole, _TILES), brief)
    top += _TILES + 0.2
    has_text = bool(brief.points.items or brief.note)
    share = min((whole + _GAP - has_text * (_POINTS + _GAP)) / max(len(brief.panels), 1), 6.3)
    for place, panel in enumerate(brief.panels):
        box = Box(_MARGIN + place * share, top, share - _GAP, _BOTTOM - top)
        _panel(shapes, _under(shapes, box, panel.title), panel)
    if has_text:
        left = len(brief.panels) * share
        _points(shapes, Box(_MARGIN + left, top, whole - left, _BOTTOM - top), brief)
    _text(shapes, Box(_MARGIN, 6.95, whole, 0.4), brief.footer, 10, LIGHT.muted)
    buffer = io.BytesIO()
    deck.save(buffer)
    return buffer.getvalue()


def _widescreen(report: Report) -> Any:
    deck: Any = pptx.Presentation()
    stretch = Inches(_WIDTH) / deck.slide_width
    deck.slide_width, deck.slide_height = Inches(_WIDTH), Inches(_HEIGHT)
    deck.element.sldSz.attrib.pop("type", None)
    # So that the layouts suit any slide that the user adds.
    for sheet in (deck.slide_master, *deck.slide_layouts):
        for frame in sheet.element.xpath(".//p:sp//a:xfrm"):
            frame.x, frame.cx = int(frame.x * stretch), int(frame.cx * stretch)
    properties = deck.core_properties
    properties.title, properties.author = report.title[:255], report.author[:255]
    properties.comments = properties.last_modified_by = ""
    properties.created = properties.modified = datetime.datetime.now(datetime.UTC)
    return deck


def _fitting(texts: Sequence[str], box: Box, largest: float, spare_lines: float = 0) -> float:
    """Returns the largest size of type in which the texts fill no more than the box."""
    size = largest
    while size > 5:
        lines = lines_of(texts, box.width / (size * _LETTER)) + spare_lines
        if lines * size * _LINE <= box.height:
            break
        size -= 0.5
    return size


def _run(
    paragraph: Any, text: str, size: float, colour: str = LIGHT.ink, bold: bool = False
) -> None:
    run = paragraph.add_run()
    run.text = text.replace("\n", " ")
    font = run.font
    font.size, font.bold, font.name = Pt(size), bold, "Arial"
    font.color.rgb = _rgb(colour)
    japanese = OxmlElement("a:ea")
    japanese.set("typeface", "Yu Gothic")
    font._element.find(qn("a:latin")).addnext(japanese)
    paragraph.line_spacing = Pt(size * _LINE * 72)


def _rgb(colour: str) -> RGBColor:
    return RGBColor.from_string(colour[1:].upper())  # type: ignore[no-untyped-call,no-any-return]


def _plain(frame: Any) -> Any:
    frame.word_wrap, frame.auto_size, frame.vertical_anchor = (
        True,
        MSO_AUTO_SIZE.NONE,
        MSO_ANCHOR.TOP,
    )
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    frame.paragraphs[0].alignment = PP_ALIGN.LEFT
    return frame


def _fill(frame: Any, box: Box, text: str, size: float, colour: str, bold: bool) -> None:
    room = box._replace(width=box.width / 1.06) if bold else box
    _run(_plain(frame).paragraphs[0], text, _fitting([text], room, size), colour, bold)


def _text(
    shapes: Any, box: Box, text: str, size: float, colour: str = LIGHT.ink, bold: bool = False
) -> None:
    if text:
        _fill(shapes.add_textbox(*box.place).text_frame, box, text, size, colour, bold)


def _under(shapes: Any, box: Box, heading: str) -> Box:
    """Writes a heading, and returns the room below it."""
    _text(shapes, box._replace(height=_HEADING), heading, 14, bold=True)
    return box._replace(top=box.top + _HEADING, height=box.height - _HEADING)


def _tiles(shapes: Any, box: Box, brief: Brief) -> None:
    share = (box.width + 0.1) / len(brief.tiles)
    line = Box(0, 0, share - 0.35, 0.22)
    for place, tile in enumerate(brief.tiles):
        shape = shapes.add_textbox(
            *Box(box.left + place * share, box.top, share - 0.1, box.height).place
        )
        shape.fill.solid()
        shape.fill.fore_color.rgb = _rgb(LIGHT.ground)
        frame = _plain(shape.text_frame)
        frame.margin_left, frame.vertical_anchor = Inches(0.14), MSO_ANCHOR.TOP
        frame.margin_top = Inches(0.09)
        _run(frame.paragraphs[0], tile.name, _fitting([tile.name], line, 12), LIGHT.muted)
        _run(
            frame.add_paragraph(), tile.value, 28, LIGHT.mark if tile.is_missed else LIGHT.ink, True
        )
        for text in filter(None, (tile.counts, tile.remark)):
            _run(frame.add_paragraph(), text, _fitting([text], line, 11), LIGHT.muted)


def _panel(shapes: Any, box: Box, panel: Panel) -> None:
    if not isinstance(picture := panel.content, Picture):
        _table(shapes, box, panel)
        return
    plot = box._replace(height=box.height - 0.22 * bool(picture.caption))
    png = replace(picture, size=(plot.width, plot.height)).render("png")
    shape = shapes.add_picture(io.BytesIO(png), *plot.place)
    shape._element.nvPicPr.cNvPr.set("descr", picture.title)
    _text(
        shapes,
        box._replace(top=plot.top + plot.height, height=0.22),
        picture.caption,
        10,
        LIGHT.muted,
    )


def _table(shapes: Any, box: Box, panel: Panel) -> None:
    assert panel.table
    matrix, has_cards = panel.table, panel.has_cards
    rows, count = panel.rows, len(matrix.columns) - 1
    labels, length = panel.lengths
    tallest = (box.height - 0.6) / max(len(matrix.rows), 1) / _LINE
    size = 11 if has_cards else max(min(12, box.width / length / _LETTER / 1.1, tallest), 5)
    first = min(labels * size * _LETTER * 1.15, box.width / (3 if matrix.caption else 2.2))
    title = Box(box.left + first, box.top, box.width - first, 0.24)
    if matrix.caption:
        _text(shapes, title, matrix.caption, 11, LIGHT.muted)
        shapes[-1].text_frame.paragraphs[0].alignment = PP_ALIGN.CENTER
    height = min(1.3 if has_cards else 0.5, (box.height - 0.6) / max(len(matrix.rows), 1))
    detail = max((cell.detail for row in rows for cell in row), key=text_width)
    small = max(_fitting([detail], Box(0, 0, (box.width - first) / count, 0.22), 12), 7)
    table = shapes.add_table(len(rows), count + 1, *box._replace(top=box.top + 0.24).place).table
    table.horz_banding = False
    for place, column in enumerate(table.columns):
        column.width = Inches((box.width - first) / count if place else first)
    for number, (row, cells) in enumerate(zip(table.rows, rows, strict=True)):
        row.height = Inches(height if number else 0.28)
        for place, (target, cell) in enumerate(zip(row.cells, cells, strict=True)):
            is_card = has_cards and number > 0 and place > 0
            target.fill.solid()
            blank = LIGHT.ground if is_card else LIGHT.paper
            target.fill.fore_color.rgb = _rgb(SHADES[cell.shade] if cell.shade else blank)
            target.margin_left = target.margin_right = Inches(0.06 * is_card)
            target.margin_top = target.margin_bottom = 0
            target.vertical_anchor = MSO_ANCHOR.MIDDLE
            paragraph = target.text_frame.paragraphs[0]
            if is_card:
                _run(paragraph, cell.detail, small, SHADE_INKS[cell.shade or "total"])
                paragraph = target.text_frame.add_paragraph()
                room = Box(0, 0, (box.width - first) / count / 1.1 - 0.14, 0.5)
                _run(paragraph, cell.text, _fitting([cell.text], room, 26), bold=True)
                paragraph.alignment = PP_ALIGN.RIGHT
            else:
                colour = LIGHT.ink if number or place else LIGHT.muted
                _run(paragraph, cell.text, size, colour, bold=bool(number) != bool(place))
                paragraph.alignment = PP_ALIGN.CENTER if place else PP_ALIGN.LEFT


def _points(shapes: Any, box: Box, brief: Brief) -> None:
    title, items = brief.points
    texts = [*items, brief.note]
    size = _fitting(texts, box._replace(width=box.width * 0.92), 15, 0.5 * len(texts) + 1.5)
    frame = _plain(shapes.add_textbox(*box.place).text_frame)
    if items:
        _run(frame.paragraphs[0], title, 14, bold=True)
    for number, (first, rest) in enumerate(map(emphasised, items), 1):
        paragraph = frame.add_paragraph()
        paragraph.space_before = Pt(size / 2)
        _run(paragraph, f"{number}. {first}" if items[1:] else first, size, bold=True)
        _run(paragraph, rest, size)
    if brief.note:
        paragraph = frame.add_paragraph() if items else frame.paragraphs[0]
        paragraph.space_before = Pt(size)
        _run(paragraph, brief.note, size, LIGHT.muted)
