"""Markdown. It is text alone: plots are left out, but for the legends that a paper cites."""

import re

from engine.present.blocks import (
    Bullets,
    Heading,
    Paragraph,
    Picture,
    Report,
    Section,
    Table,
    full_text,
)
from engine.text import msg

_NO_FIGURES = msg("This file has only the legends, and not the figures themselves.")


def render(report: Report) -> bytes:
    pieces = [f"# {_escape(report.title)}", _escape(report.byline)]
    for section in report.all_sections:
        if report.contents_title and section.id == report.sections[0].id:
            titles = "\n".join(
                f"- {_escape(each.title)}" for each in report.sections if _is_text(each)
            )
            pieces += [f"## {_escape(report.contents_title)}", titles]
        body = []
        for block in section.page_blocks:
            match block:
                case Heading():
                    body.append(f"### {_escape(block.text)}")
                case Paragraph(tone="warning"):
                    body.append(f"> {_escape(block.text)}")
                case Paragraph():
                    body.append(_escape(block.text))
                case Bullets():
                    body.append("\n".join(f"- {_escape(item)}" for item in block.items))
                case Table():
                    body += [f"**{_escape(block.caption)}**"] if block.caption else []
                    body.append(table_markdown(block))
                case Picture() if report.kind == "paper":
                    body.append(_escape(block.legend))
        if report.kind == "paper" and body and not _is_text(section):
            body.insert(0, report.words(_NO_FIGURES))
        if body:
            pieces += [f"## {_escape(section.title)}", *body]
    return ("\n\n".join(pieces) + "\n").encode()


def _is_text(section: Section) -> bool:
    return not all(isinstance(block, Picture) for block in section.page_blocks)


def table_markdown(table: Table) -> str:
    rows = [
        [_escape(column.title) for column in table.columns],
        [":--" if column.kind == "text" else "--:" for column in table.columns],
        *([_escape(full_text(cell)) for cell in row] for row in table.rows),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _escape(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>|#$~&!@]|^[-+=]|:(?=//)|(?<=www)\.", r"\\\g<0>", text.strip())
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", escaped).replace("\n", "<br>")
