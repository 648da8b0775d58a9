"""Word, with real tables, captions and equations."""

import datetime
import io

import docx
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.shared import Mm, Pt

from engine.export.formats import word_parts as parts
from engine.export.formats.word_brief import add_brief
from engine.export.formats.word_parts import element, write
from engine.present.blocks import Block, Bullets, Heading, Paragraph, Picture, Report, Table
from engine.present.palette import LIGHT

_PAPER = {"a4": (Mm(210), Mm(297)), "us-letter": (Mm(215.9), Mm(279.4))}
_SIDE_MARGIN, _END_MARGIN = Mm(18), Mm(15)
_TYPE_SIZES = {"Normal": 9.5, "Title": 18, "Heading 1": 13, "Heading 2": 10.5, "Caption": 9.5}


def render(report: Report) -> bytes:
    document = docx.Document()
    width = _set_up(document, report)
    if report.brief:
        add_brief(document, report.brief, width)
    if report.sections:
        title = document.add_heading(report.title, 0)
        title.paragraph_format.page_break_before = report.brief is not None
        _note(document, report.byline)
    if report.contents_title:
        _contents(document, report)
    for number, section in enumerate(report.sections):
        heading = document.add_heading(section.title, 1)._p
        heading.append(element("w:bookmarkStart", id=number, name=section.id))
        heading.append(element("w:bookmarkEnd", id=number))
        for block in section.page_blocks:
            _add(document, block, width, report.kind == "paper")
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def _add(document: Document, block: Block, width: int, is_paper: bool) -> None:
    match block:
        case Heading():
            document.add_heading(block.text, 2)
        case Paragraph(tone="note"):
            _note(document, block.text)
        case Paragraph(tone="warning"):
            write(document.add_paragraph(), block.text, colour=LIGHT.mark, bold=True)
        case Paragraph():
            document.add_paragraph(block.text)
        case Bullets():
            for item in block.items:
                document.add_paragraph(item, "List Bullet")
        case Table():
            if block.caption:
                caption = parts.add_caption(document, block.caption, "Table" if is_paper else None)
                caption.paragraph_format.keep_with_next = True
            parts.add_table(document, block, width, is_paper)
        case Picture():
            paragraph = document.add_paragraph()
            parts.add_plot(paragraph, block)
            paragraph.paragraph_format.keep_with_next = True
            caption = parts.add_caption(document, block.title, "Figure" if is_paper else None)
            write(caption, f"  {block.caption}", 8.5, LIGHT.muted)
            caption.runs[-1].bold = False


def _contents(document: Document, report: Report) -> None:
    """Writes the contents as links, since only Word itself can know the pages."""
    write(document.add_paragraph(), report.contents_title, _TYPE_SIZES["Heading 1"], bold=True)
    for section in report.sections:
        paragraph = document.add_paragraph(style="List Bullet")
        write(paragraph, section.title, colour=LIGHT.main)
        paragraph._p.append(element("w:hyperlink", paragraph.runs[0]._r, anchor=section.id))


def _set_up(document: Document, report: Report) -> int:
    """Returns the width of the text."""
    properties = document.core_properties
    properties.title, properties.author = report.title[:255], report.author[:255]
    properties.comments = properties.last_modified_by = ""
    properties.created = properties.modified = datetime.datetime.now(datetime.UTC)
    page = document.sections[0]
    page.page_width, page.page_height = _PAPER[report.paper]
    page.left_margin = page.right_margin = _SIDE_MARGIN
    page.top_margin = page.bottom_margin = _END_MARGIN
    page.header_distance = page.footer_distance = Mm(7)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(parts.field("PAGE", "1"))
    for name, size in _TYPE_SIZES.items():
        style = document.styles[name]
        style.font.size, style.font.bold = Pt(size), name != "Normal"
        style.font.color.rgb = None if name == "Normal" else parts.rgb(LIGHT.ink)
        for ornament in style.element.xpath(".//w:pBdr | ./w:rPr/w:spacing"):
            ornament.getparent().remove(ornament)
        fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
        fonts.attrib.clear()
        style.font.name = parts.LATIN_FONT
        fonts.set(qn("w:eastAsia"), parts.JAPANESE_FONT)
        look = style.paragraph_format
        look.space_before, look.space_after = Pt(size * name.startswith("Heading")), Pt(4)
    normal = document.styles["Normal"]
    normal.element.rPr.append(element("w:lang", eastAsia="ja-JP"))
    # Japanese fonts ask for very tall lines.
    normal.paragraph_format.line_spacing = Pt(12.5) if report.words.language == "ja" else 1
    for name in ("Title", "Heading 1"):
        document.styles[name].paragraph_format.line_spacing = 1
    return _PAPER[report.paper][0] - 2 * _SIDE_MARGIN


def _note(document: Document, text: str) -> None:
    write(document.add_paragraph(), text, 8.5, LIGHT.muted)
