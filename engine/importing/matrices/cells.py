"""The counts of a finished matrix, as people write them."""

import re
from dataclasses import dataclass

from engine.data.matrix import MAX_CLASSES
from engine.data.spelling import is_fraction, is_number
from engine.importing.formats.grid import Row
from engine.importing.words.names import EXACT, name_of
from engine.text import msg
from engine.text.errors import InputError
from engine.text.typed_numbers import parse_count

SEARCHED_ROWS = 40
ZERO_MARKS = ("", "-", ".", "－", "—")
# A count with a note beside it: 47 (94%), 47件, TP = 47.
_ANNOTATED = re.compile(r"(?:[TF][PN]\W*)?([\d,]+)\s*(?:[件人例個]|[(（].*[)）])?")


@dataclass(frozen=True)
class FoundMatrix:
    cells: list[list[int]]
    row_labels: list[str] | None = None  # None for a bare block.
    column_labels: list[str] | None = None
    rows: str | None = None  # "actual" or "predicted", where the file says.
    totals_dropped: bool = False
    blanks: int = 0
    positive: str | None = None  # Where the file names it.


def too_many_classes(classes: int) -> InputError:
    return InputError(
        msg(
            "There are about {n} classes, and the limit is {limit}. Merge classes before opening the file.",
            n=classes,
            limit=MAX_CLASSES,
        )
    )


def names_roles(rows: list[Row]) -> bool:
    """Whether some row is the header of a table of cases."""
    for row in rows[:SEARCHED_ROWS]:
        names = [name_of(cell) for cell in row if not is_number(cell)]
        roles = {name.role for name in names}
        if "actual" in roles and roles & {"predicted", "score"}:
            return True
        if any(name == ("actual", EXACT) for name in names) and len(names) == len(row) > 2:
            return True
    return False


def plain_amount(cell: str) -> str:
    if cell.isdigit():
        return cell
    annotated = _ANNOTATED.fullmatch(cell)
    return "0" if cell in ZERO_MARKS else annotated[1] if annotated else cell


def is_amount(cell: str) -> bool:
    return cell.isdigit() or is_number(plain_amount(cell))


def read_counts(block: list[Row]) -> list[list[int]]:
    if len(block) > MAX_CLASSES:
        raise too_many_classes(len(block))
    read = {cell: plain_amount(cell) for row in block for cell in row}
    if share := next((c for c in read.values() if is_fraction(c) or c.endswith(("%", "％"))), None):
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
