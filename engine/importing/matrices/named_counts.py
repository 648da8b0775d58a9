"""TP, FN, FP and TN given by name, beside their counts or over them."""

import re

from engine.data.spelling import folded, is_number
from engine.importing.formats.area import CellRange
from engine.importing.matrices.cells import FoundMatrix, is_share
from engine.importing.matrices.sheet import Sheet
from engine.importing.words.names import CELL_NAMES, count_columns

OUTCOMES = ["positive", "negative"]
_AMOUNT = r"-?\d+(?:,\d{3})*(?:\.\d+)?"
_LARGEST = 100  # Rows or columns.


def named_counts(sheet: Sheet) -> list[FoundMatrix]:
    if not sheet.rows or max(len(sheet.rows), sheet.width) > _LARGEST:
        return []
    return _below(sheet) or _beside(sheet)


def _found(area: CellRange, counts: list[str]) -> FoundMatrix:
    shares = any(map(is_share, counts))
    block = [counts[:2], counts[2:]]
    return FoundMatrix(area, block, OUTCOMES, OUTCOMES, rows="actual", holds_shares=shares)


def _below(sheet: Sheet) -> list[FoundMatrix]:
    found = []
    for place, header in enumerate(sheet.rows[:-1]):
        if columns := count_columns(header):
            counts = [sheet.rows[place + 1][column] for column in columns]
            if all(map(is_number, counts)):
                area = sheet.area(place, min(columns), place + 1, max(columns))
                found.append(_found(area, counts))
    return found


def _beside(sheet: Sheet) -> list[FoundMatrix]:
    """Returns one matrix for each time that the names come, or for each column of counts beside them."""
    lines = [folded("\t".join(row)) for row in sheet.rows]
    hits = [
        [
            (place, re.split(r"\t+", found[1]))
            for place, line in enumerate(lines)
            for found in re.finditer(rf"{name}['\"]?[ \t:=]*({_AMOUNT}(?:\t\d+(?![\d.%]))*)", line)
        ]
        for name in CELL_NAMES
    ]
    matrices = []
    for four in zip(*hits, strict=False):
        top, bottom = min(place for place, _ in four), max(place for place, _ in four)
        for counts in zip(*(counts for _, counts in four), strict=False):
            matrices.append(_found(sheet.area(top, 0, bottom, sheet.width - 1), list(counts)))
    return matrices
