"""Word, with real tables."""

import datetime
import io

import docx
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Length, Mm, Pt, RGBColor
from docx.table import _Cell

from engine.present.blocks import (
    SHADES,
    Bullets,
    Cell,
    Column,
    Heading,
    Paragraph,
    Picture,
    Report,
    Table,
    column_lengths,
)

_PAPER = {"a4": (Mm(210), Mm(297)), "us-letter": (Mm(215.9), Mm(279.4))}
_MARGIN = Mm(20)
_MUTED, _WARNING = RGBColor(0x5B, 0x66, 0x75), RGBColor(0xA8, 0x43, 0x00)


def render(report: Report) -> bytes:
    document = docx.Document()
    width = _set_up(document, report)
    document.add_heading(report.title, 0)
    _note(document, report.byline)
    for place, section in enumerate(report.sections):
        if section.id != "summary":
            heading = document.add_heading(section.title, 1)
            heading.paragraph_format.page_break_before = (
                place == 1 and report.sections[0].id == "summary"
            )
        for block in section.page_blocks:
            match block:
                case Heading():
                    document.add_heading(block.text, 2)
                case Paragraph(tone="note"):
                    _note(document, block.text)
                case Paragraph():
                    run = document.add_paragraph().add_run(block.text)
                    if block.tone == "warning":
                        run.bold, run.font.color.rgb = True, _WARNING
                case Bullets():
                    for item in block.items:
                        document.add_paragraph(item, "List Bullet")
                case Table():
                    _table(document, block, width)
                case Picture():
                    shape = document.add_picture(io.BytesIO(block.render("png")), width=Mm(155))
                    shape._inline.docPr.set("descr", block.title)
                    document.paragraphs[-1].paragraph_format.keep_with_next = True
                    _note(document, block.legend)
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def _element(tag: str, **attributes: str) -> BaseOxmlElement:
    element: BaseOxmlElement = OxmlElement(tag, {qn(f"w:{k}"): v for k, v in attributes.items()})
    return element


def _set_up(document: Document, report: Report) -> int:
    """Returns the width of the text."""
    properties = document.core_properties
    properties.title, properties.author = report.title[:255], report.author[:255]
    properties.comments = properties.last_modified_by = ""
    properties.created = properties.modified = datetime.datetime.now(datetime.UTC)
    page = document.sections[0]
    page.page_width, page.page_height = _PAPER[report.paper]
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(_element("w:fldSimple", instr="PAGE"))
    for name, size in (("Normal", 9.5), ("Title", 18), ("Heading 1", 13), ("Heading 2", 11)):
        style = document.styles[name]
        style.font.size = Pt(size)
        fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
        fonts.attrib.clear()
        for script, font in (("ascii", "Calibri"), ("hAnsi", "Calibri"), ("eastAsia", "Yu Gothic")):
            fonts.set(qn(f"w:{script}"), font)
    normal = document.styles["Normal"]
    normal.element.rPr.append(_element("w:lang", eastAsia="ja-JP"))
    normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(4), 1
    return _PAPER[report.paper][0] - 2 * _MARGIN


def _note(document: Document, text: str) -> None:
    font = document.add_paragraph().add_run(text).font
    font.size, font.color.rgb = Pt(8.5), _MUTED


def _table(document: Document, block: Table, width: int) -> None:
    table = document.add_table(0, len(block.columns), "Table Grid")
    table.autofit = False
    lengths = column_lengths(block)
    for column, length in zip(table.columns, lengths, strict=True):
        column.width = Length(int(width * length / sum(lengths)))
    size = Pt(9 if sum(lengths) < 105 else 7)
    header = tuple(Cell(column.title, shade="total") for column in block.columns)
    for cells in (header, *block.rows):
        row = table.add_row()
        row._tr.get_or_add_trPr().append(_element("w:cantSplit"))
        if cells is header:
            row._tr.get_or_add_trPr().append(_element("w:tblHeader"))
        for target, cell, described in zip(row.cells, cells, block.columns, strict=True):
            _fill(target, cell, described, size, bold=cells is header)
    document.add_paragraph().paragraph_format.space_after = Pt(0)


def _fill(target: _Cell, cell: Cell, column: Column, size: Length, bold: bool) -> None:
    paragraph = target.paragraphs[0]
    paragraph.paragraph_format.space_after = Pt(1)
    if column.kind != "text":
        paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    run = paragraph.add_run(cell.text)
    run.bold, run.font.size = bold, size
    if cell.detail:
        font = paragraph.add_run(("\n" if column.kind == "estimate" else "  ") + cell.detail).font
        font.size, font.color.rgb = Pt(7), _MUTED
    if cell.shade:
        target._tc.get_or_add_tcPr().append(
            _element("w:shd", val="clear", fill=SHADES[cell.shade][1:])
        )
