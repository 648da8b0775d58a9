"""The three kinds of report."""

from typing import NamedTuple

from engine.project.project import ReportKind
from engine.text import Message, msg


class Kind(NamedTuple):
    name: Message
    purpose: Message
    suffix: str  # Of the format that it is first offered in.


KINDS: dict[ReportKind, Kind] = {
    "brief": Kind(
        msg("Brief"), msg("One page or one slide with the answer, for a manager."), ".pdf"
    ),
    "paper": Kind(
        msg("Paper"),
        msg("Methods, results, numbered tables and figures to paste into a manuscript."),
        ".docx",
    ),
    "full": Kind(
        msg("Full"), msg("The brief, then every figure, formula and method, for an audit."), ".pdf"
    ),
}
