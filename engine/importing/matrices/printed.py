"""Matrices as programs print them, and the four counts given by name."""

import re

from engine.data.spelling import folded, is_number
from engine.importing.formats.grid import Row
from engine.text import msg
from engine.text.errors import InputError

_ARRAY = re.compile(r"\[\s*(?:\[[-+\d\s.,eE]+\][\s,.]*){2,}\]")
_WEKA_ROW = re.compile(r"^\s*([\d. ]+?)\s*\|\s*\w+ = (.+?)\s*$", re.MULTILINE)
_CELL_NAMES = [
    rf"(?<![a-z])(?:{english}|{japanese})(?![a-z])(?:数|件数)?(?: ?\((?:{english}|{japanese})\))?"
    for english, japanese in (
        ("tp|true[ _-]?positives?", "真陽性"),
        ("fn|false[ _-]?negatives?", "偽陰性"),
        ("fp|false[ _-]?positives?", "偽陽性"),
        ("tn|true[ _-]?negatives?", "真陰性"),
    )
]
_AMOUNT = r"-?\d+(?:,\d{3})*(?:\.\d+)?"
SEVERAL_MATRICES = msg(
    "The file holds more than one matrix. Copy the one you want and paste it, or save it alone."
)


def printed_array(text: str) -> list[Row] | None:
    """The cells of `[[1 0] [1 2]]`, from numpy, PyTorch or a Python list."""
    arrays = _ARRAY.findall(text) if "[" in text[:2000] else []
    # Many arrays are cells of a table of cases.
    if not 0 < len(arrays) < 5 or len(text) - len("".join(arrays)) > 3000:
        return None
    if "..." in arrays[0]:
        raise InputError(
            msg(
                "The printed array has “...” in place of some counts. Save the whole array, for example with numpy.savetxt."
            )
        )
    blocks = [
        [re.findall(r"[^\s,]+", row) for row in re.findall(r"\[([^\[\]]+)\]", array)]
        for array in arrays
    ]
    if (
        sum(all(cell.rstrip(".").isdigit() for row in block for cell in row) for block in blocks)
        > 1
    ):
        raise InputError(SEVERAL_MATRICES)
    return blocks[0]


def weka_table(text: str) -> tuple[list[str], list[Row]] | None:
    """The class names and the cells, with actual classes on rows."""
    if "<-- classified as" not in text:
        return None
    if text.count("<-- classified as") > 1:
        raise InputError(SEVERAL_MATRICES)
    rows = _WEKA_ROW.findall(text.partition("<-- classified as")[2])
    if len(rows) < 2 or any(len(cells.split()) != len(rows) for cells, _ in rows):
        return None
    return [label for _, label in rows], [cells.split() for cells, _ in rows]


def counts_by_name(rows: list[Row]) -> list[str] | None:
    """TP, FN, FP and TN, each with its count beside it or below it."""
    if len(rows) > 100 or max(map(len, rows)) > 100:
        return None
    rows = [[folded(cell) for cell in row] for row in rows]
    for place, header in enumerate(rows):
        found = [
            [i for i, cell in enumerate(header) if re.fullmatch(name, cell)] for name in _CELL_NAMES
        ]
        if all(len(columns) == 1 for columns in found):
            below = [
                [row[i] for [i] in found] for row in rows[place + 1 :] if len(row) > max(found)[0]
            ]
            counted = [cells for cells in below if all(map(is_number, cells))]
            if len(counted) > 1:
                raise InputError(SEVERAL_MATRICES)
            if counted:
                return counted[0]
    text = "\n".join("\t".join(row) for row in rows)
    beside = [
        re.findall(rf"{name}['\"]?[ \t:=]*({_AMOUNT})(\t\d+(?![\d.%]))?", text)
        for name in _CELL_NAMES
    ]
    if not all(beside):
        return None
    if any(len(matches) > 1 for matches in beside) or all(matches[0][1] for matches in beside):
        raise InputError(SEVERAL_MATRICES)
    return [matches[0][0] for matches in beside]
