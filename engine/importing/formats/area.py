"""A rectangle of a sheet, named as spreadsheets name it: B2:D4."""

import re
import unicodedata
from typing import NamedTuple

from engine.data.limits import MAX_ROWS
from engine.importing.choices import Question
from engine.text import msg

TO_THE_END = 2 * MAX_ROWS
_NAME = re.compile(r"([A-Z]{1,4})([1-9]\d{0,8})?:([A-Z]{1,4})([1-9]\d{0,8})?")


class CellRange(NamedTuple):
    """Its rows and columns are counted from 0, with both ends included."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def named(cls, name: str) -> "CellRange":
        """With no last row, as in B2:D, it runs to the end."""
        found = _NAME.fullmatch(re.sub(r"[$\s]", "", unicodedata.normalize("NFKC", name)).upper())
        if not found:
            raise Question(msg("“{text}” is not a range such as B2:D4.", text=name), "range")
        top, bottom = sorted((int(found[2] or 1) - 1, int(found[4] or TO_THE_END + 1) - 1))
        left, right = sorted((column_number(found[1]), column_number(found[3])))
        return cls(top, left, bottom, right)

    @property
    def name(self) -> str:
        last = "" if self.bottom == TO_THE_END else self.bottom + 1
        return f"{column_letters(self.left)}{self.top + 1}:{column_letters(self.right)}{last}"

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right


def column_letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1])) - 1
