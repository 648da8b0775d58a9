"""The counts of a finished matrix, as people write them."""

import re
from dataclasses import dataclass
from enum import IntEnum

from engine.data.matrix import MAX_CLASSES
from engine.data.spelling import is_fraction, is_number
from engine.importing.formats.area import CellRange
from engine.importing.formats.grid import Row
from engine.text import msg
from engine.text.errors import InputError
from engine.text.typed_numbers import parse_count

ZERO_MARKS = ("", "-", ".", "－", "—")
# A count with a note beside it: 47 (94%), 47件, TP = 47.
_ANNOTATED = re.compile(r"(?:[TF][PN]\W*)?([\d,]+)\s*(?:[件人例個]|[(（].*[)）]|[TF][PN])?")


class Matched(IntEnum):
    """Holds what shows that a column is the same class as a row, from the weakest proof up."""

    POSITION = 0
    ONE_NAME = 1
    SENSE = 2  # Positive and present; 0 and Class 0.
    NAMES = 3


@dataclass(frozen=True)
class FoundMatrix:
    """Holds one candidate. It is weighed against the others before its `problem` is raised."""

    area: CellRange  # With its headings and margins.
    block: list[Row]
    row_labels: list[str] | None = None  # None for a bare block.
    column_labels: list[str] | None = None
    matched: Matched = Matched.NAMES
    partners: list[int] | None = None  # Each column's row, where their names differ.
    rows: str | None = None  # "actual" or "predicted", where the file says.
    positive: str | None = None  # Where the file names it.
    corner: str = ""
    totals_dropped: bool = False
    holds_shares: bool = False
    holds_words: bool = False
    is_only_square: bool = False  # Nothing but its shape sets it apart from any small table.
    problem: InputError | None = None

    @property
    def is_proved(self) -> bool:
        """Whether it is proved by more than its shape."""
        return self.matched >= Matched.SENSE or bool(self.rows)


def too_many_classes(classes: int) -> InputError:
    return InputError(
        msg(
            "There are about {n} classes, and the limit is {limit}. Merge classes before opening the file.",
            n=classes,
            limit=MAX_CLASSES,
        )
    )


def plain_amount(cell: str) -> str:
    if cell.isdigit():
        return cell
    annotated = _ANNOTATED.fullmatch(cell)
    return "0" if cell in ZERO_MARKS else annotated[1] if annotated else cell


def is_amount(cell: str) -> bool:
    return cell.isdigit() or is_number(plain_amount(cell))


def is_share(cell: str) -> bool:
    plain = plain_amount(cell)
    return not plain.isdigit() and (is_fraction(plain) or plain.endswith(("%", "％")))


def read_counts(block: list[Row]) -> list[list[int]]:
    if len(block) > MAX_CLASSES:
        raise too_many_classes(len(block))
    read = {cell: plain_amount(cell) for row in block for cell in row}
    if share := next(filter(is_share, read), None):
        raise InputError(
            msg(
                "The matrix holds shares or fractions, such as {value}. Intervals and most metrics need whole counts: save the matrix without normalising it.",
                value=share,
            )
        )
    try:
        count_of = {cell: parse_count(plain) for cell, plain in read.items()}
    except InputError as error:
        raise InputError(msg("In the matrix: {problem}", problem=error.message)) from None
    return [[count_of[cell] for cell in row] for row in block]
