"""Whether the blocks found in a sheet account for it, or something else is there."""

import re
from collections import Counter
from itertools import takewhile

from engine.data.spelling import is_number
from engine.importing.formats.area import CellRange
from engine.importing.matrices import axes
from engine.importing.matrices.cells import FoundMatrix
from engine.importing.matrices.sheet import Sheet
from engine.importing.words.names import count_columns, name_of, names_roles

HEADER_ROWS = 40  # How far down the header of a table of cases is looked for.


def accounts_for(sheet: Sheet, found: list[FoundMatrix], chosen: FoundMatrix) -> bool:
    size = sum(map(len, chosen.block))
    return max(_unexplained(sheet, found), _counts_beside(sheet, found)) < size


def holds_cases(sheet: Sheet, found: list[FoundMatrix]) -> bool:
    """Whether the sheet has a table of cases. A matrix beside one is only its summary."""
    if all(each.holds_shares for each in found) and _may_be_scores(sheet, found[0]):
        return True
    proved = [each.area for each in found if each.is_proved]
    for place, row in enumerate(sheet.rows[:-2][:HEADER_ROWS]):
        below = sheet.rows[place + 1 : place + 3]
        counted = count_columns(row)
        following = sheet.rows[place + 1 : place + HEADER_ROWS] if counted else []
        following = list(takewhile(lambda other: not count_columns(other), following))
        if sum(sum(is_number(other[c]) for c in counted) > 2 for other in following) > 1:
            return True
        if any(sheet.lines[place] == area.top and area.left == sheet.left for area in proved):
            continue
        free = [
            column
            for column, cell in enumerate(row)
            if cell and not any(sheet.is_within(area, place + 1, column) for area in proved)
        ]
        is_header = names_roles([row[column] for column in free])
        is_filled = all(sum(bool(other[c]) for c in free) > len(free) / 2 for other in below)
        if is_header and is_filled and not axes.rows_stated_in(" ".join(row)):
            return not (sheet.is_printed and proved) or _unexplained(sheet, found) > 6
    return False


def _may_be_scores(sheet: Sheet, found: FoundMatrix) -> bool:
    """Fractions beside an id, or under the names of scores, are those of a few cases."""
    header = sheet.rows[sheet.lines.index(found.area.top)]
    return (
        any(header[: found.area.left - sheet.left])
        or len(found.block) != len(found.block[0])
        or any(name_of(cell).role == "score" for cell in header)
    )


def _unexplained(sheet: Sheet, found: list[FoundMatrix]) -> int:
    """Returns how many cells lie outside the blocks in rows like a table's.

    A note has a word of its own.
    """
    outside = [
        [
            cell
            for column, cell in enumerate(row)
            if cell and not any(sheet.is_within(each.area, place, column) for each in found)
        ]
        for place, row in enumerate(sheet.rows)
        if not any(_spans(sheet, each.area, place) for each in found)
    ]
    wordings = [re.sub(r"[\W\d]", "", "".join(row)) for row in outside]
    times = Counter(wordings)
    return sum(
        len(row)
        for row, words in zip(outside, wordings, strict=True)
        if (len(row) > 1 and times[words] > 2)
        or (not words and any(map(is_number, row)))
        or (len(row) > 2 and not any(each.is_proved for each in found))
    )


def _counts_beside(sheet: Sheet, found: list[FoundMatrix]) -> int:
    """Finds further counts, such as a second model's, which share the block's row names."""
    return sum(
        cell.isdigit() and not any(sheet.is_within(each.area, place, column) for each in found)
        for place, row in enumerate(sheet.rows[:HEADER_ROWS])
        if any(_spans(sheet, each.area, place) for each in found)
        for column, cell in enumerate(row)
        if column + sheet.left > found[0].area.left
    )


def _spans(sheet: Sheet, area: CellRange, row: int) -> bool:
    return area.top <= sheet.lines[row] <= area.bottom
