"""The pieces that a Word document is built from."""

import io
import re
from typing import Any

from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Inches, Length, Pt, RGBColor
from docx.table import Table as WordTable
from docx.table import _Cell
from docx.text.paragraph import Paragraph

from engine.present.blocks import SHADES, Cell, Column, Picture, Table, column_lengths, text_width
from engine.present.palette import LIGHT
from engine.present.typeset import Row, typeset

# A reader's machine will not have the window's typeface, and every one has these.
LATIN_FONT, JAPANESE_FONT = "Arial", "Yu Gothic"
_LONG_WORDS = 36
_MATH_PARTS = {"fraction": ("f", "num", "den"), "root": ("rad", "e"), "brackets": ("d", "e")}


def element(tag: str, *children: BaseOxmlElement, **attributes: Any) -> BaseOxmlElement:
    prefix = tag.partition(":")[0]
    made: BaseOxmlElement = OxmlElement(
        tag, {qn(f"{prefix}:{name}"): str(value) for name, value in attributes.items()}
    )
    made.extend(children)
    return made


def rgb(colour: str) -> RGBColor:
    return RGBColor.from_string(colour[1:].upper())


def write(
    paragraph: Paragraph, text: str, size: float | None = None, colour: str = "", bold: bool = False
) -> None:
    font = paragraph.add_run(text).font
    font.size, font.bold = Pt(size) if size else None, bold or None
    if colour:
        font.color.rgb = rgb(colour)


def field(instruction: str, shown: str) -> BaseOxmlElement:
    text = element("w:t")
    text.text = shown
    return element("w:fldSimple", element("w:r", text), instr=instruction)


def shade(cell: _Cell, colour: str) -> None:
    cell._tc.get_or_add_tcPr().append(element("w:shd", val="clear", fill=colour[1:]))


def rule(table: WordTable, colour: str, eighths: int, *sides: str) -> None:
    """Draws lines of so many eighths of a point."""
    lines = (element(f"w:{side}", val="single", sz=eighths, color=colour[1:]) for side in sides)
    _set_property(table, element("w:tblBorders", *lines), "w:tblLayout")


def pad(table: WordTable, points: float) -> None:
    sides = (element(f"w:{side}", w=int(20 * points), type="dxa") for side in ("left", "right"))
    _set_property(table, element("w:tblCellMar", *sides), "w:tblLook")


def _set_property(table: WordTable, value: BaseOxmlElement, before: str) -> None:
    # Word refuses a file whose properties are out of their order.
    table._tbl.tblPr.insert_element_before(value, before, "w:tblLook")


def set_widths(table: WordTable, shares: list[float], width: int) -> None:
    table.autofit = False
    for column, share in zip(table.columns, shares, strict=True):
        column.width = Length(int(width * share / sum(shares)))
        for cell in column.cells:
            cell.width = column.width


def add_plot(paragraph: Paragraph, picture: Picture) -> None:
    png = io.BytesIO(picture.render("png"))
    shape = paragraph.add_run().add_picture(png, width=Inches(picture.size[0]))
    shape._inline.docPr.set("descr", picture.title)
    paragraph.paragraph_format.line_spacing = 1


def add_caption(document: Document, text: str, series: str | None) -> Paragraph:
    """In a `series` its number is a field, which Word renumbers wherever it is pasted."""
    paragraph = document.add_paragraph(style="Caption")
    if series and (found := re.match(r"(\D+)(\d+)", text)):
        paragraph.add_run(found[1])
        paragraph._p.append(field(f"SEQ {series} \\* ARABIC", found[2]))
        text = text[found.end() :]
    paragraph.add_run(text)
    return paragraph


def add_formula(paragraph: Paragraph, line: str, size: float) -> None:
    """Adds it as an equation that Word can edit."""
    row = typeset(line)
    # An equation cannot wrap, so one that is mostly words stays text.
    if " / " not in line or any(
        text_width(words) > _LONG_WORDS for words in re.split("[/+−×]", line)
    ):
        write(paragraph, line, size)
    else:
        paragraph._p.append(element("m:oMath", *_math(row, size)))
    paragraph.paragraph_format.line_spacing = 1


def _math(row: Row, size: float) -> list[BaseOxmlElement]:
    made = []
    for item in row:
        if isinstance(item, str):
            text = element("m:t")
            text.text = item
            text.set(qn("xml:space"), "preserve")
            look = element("w:rPr", element("w:sz", val=int(2 * size)))
            made.append(element("m:r", element("m:rPr", element("m:nor")), look, text))
            continue
        tag, *names = _MATH_PARTS[item.kind]
        parts = [element(f"m:{n}", *_math(p, size)) for n, p in zip(names, item.parts, strict=True)]
        if item.kind == "root":
            parts[:0] = element("m:radPr", element("m:degHide", val=1)), element("m:deg")
        made.append(element(f"m:{tag}", *parts))
    return made


def add_table(document: Document, block: Table, width: int, is_for_journal: bool) -> None:
    """A journal's table has three rules and no shades."""
    table = document.add_table(0, len(block.columns))
    lengths = column_lengths(block)
    set_widths(table, lengths, width)
    if is_for_journal:
        rule(table, LIGHT.ink, 8, "top", "bottom")
    else:
        rule(table, LIGHT.faint, 4, "bottom", "insideH")
    pad(table, 3)
    has_prose = sum(column.kind == "text" for column in block.columns) > 1
    size = max(min(9, int(9 * 104 / sum(lengths))), 8 if has_prose else 7)
    header = tuple(Cell(column.title) for column in block.columns)
    for cells in (header, *block.rows):
        row = table.add_row()
        row._tr.get_or_add_trPr().append(element("w:cantSplit"))
        if cells is header:
            row._tr.get_or_add_trPr().append(element("w:tblHeader"))
        for target, cell, column in zip(row.cells, cells, block.columns, strict=True):
            _fill(target, cell, column, size, is_header=cells is header)
            if column.kind == "text" and column is not block.columns[0]:
                target.paragraphs[0].paragraph_format.left_indent = Pt(6)
            if cell.shade and not is_for_journal:
                shade(target, SHADES[cell.shade])
            if cells is header or (len(block.rows) <= 14 and cells is not block.rows[-1]):
                target.paragraphs[0].paragraph_format.keep_with_next = True
    gap = document.add_paragraph().paragraph_format
    gap.space_after, gap.line_spacing = Pt(0), Pt(6)


def _fill(target: _Cell, cell: Cell, column: Column, size: float, is_header: bool) -> None:
    paragraph = target.paragraphs[0]
    paragraph.paragraph_format.space_before = paragraph.paragraph_format.space_after = Pt(1.5)
    paragraph.paragraph_format.line_spacing = Pt(size + 2)
    if column.kind != "text":
        paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    if is_header:
        line = element("w:bottom", val="single", sz=6, color=LIGHT.ink[1:])
        target._tc.get_or_add_tcPr().append(element("w:tcBorders", line))
    if column.has_formulas and not is_header:
        for step in cell.text.splitlines():
            add_formula(paragraph, step, size + (" / " in step))
            write(paragraph, " ", size)
        return
    if cell.detail and column.kind != "estimate":
        write(paragraph, f"{cell.detail}  ", 7, LIGHT.muted)
    write(paragraph, cell.text, size, bold=is_header)
    if cell.detail and column.kind == "estimate":
        write(paragraph, f"\n{cell.detail}", 7, LIGHT.muted)
