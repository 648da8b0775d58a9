"""Finds the row of column names among titles, notes and units."""

import re
from collections import Counter
from dataclasses import dataclass

from engine.data.notices import NOTICES
from engine.data.spelling import is_missing, is_number, label_key, loose_key, tidy
from engine.importing.words import tools
from engine.importing.words.conventions import counterpart
from engine.importing.words.names import name_of
from engine.text import Message
from engine.text.errors import EMPTY, NO_ROWS, InputError

_SEARCHED_ROWS = 60
_COMPARED_ROWS = 300
_COMPARED_COLUMNS = 200
_UNIT = re.compile(r"[(\[（].*[)\]）]|[%％]|単位.*|units?|varchar|(?:int|float|[if])(?:32|64)|str")

Row = list[str]


@dataclass(frozen=True)
class Header:
    names: list[str]
    first_row: int  # Of the data.
    is_named: bool
    notices: tuple[Message, ...]


def find_header(rows: list[Row], has_header: bool | None) -> Header:
    places = [place for place, row in enumerate(rows) if "".join(row).strip()]
    if not places:
        raise InputError(EMPTY)
    body = [rows[place] for place in places[: _SEARCHED_ROWS + _COMPARED_ROWS]]
    usual = Counter(map(_filled, body)).most_common(1)[0][0]
    start = _best_named(body, usual)
    if has_header is None:
        has_header = start is not None
        if start is None:
            start = _first_full(body, usual)
            has_header = _looks_like_names(body[start], body[start + 1 :])
    elif start is None or not has_header:
        start = _first_full(body, usual)

    notices = []
    if start:
        notices.append(NOTICES["lines_above"].fill(n=places[start]))
    data = body[start + has_header :]
    if not data:
        raise InputError(NO_ROWS)
    names = list(body[start]) if has_header else [""] * Counter(map(len, data)).most_common(1)[0][0]
    if names[-1:] == [tools.DISTRIBUTION]:
        names += [""] * (len(data[0]) - len(names))
    elif has_header and _starts_with_row_names(names, data):
        names.insert(0, "")
    first = start + has_header
    for extra in range(min(2, len(data) - 1) if has_header else 0):
        if not _is_second_header(data[extra], data[extra + 1 :]):
            break
        notices.append(NOTICES["second_header"].fill(line=places[first] + 1))
        first += 1
    return Header(names, places[first], has_header, tuple(notices))


def _filled(row: Row) -> int:
    return len(list(filter(None, map(str.strip, row))))


def _below(rows: list[Row], column: int) -> list[str]:
    return [
        row[column] for row in rows[:_COMPARED_ROWS] if column < len(row) and row[column].strip()
    ]


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_missing(cell) or counterpart(tidy(cell)) is not None


def _best_named(body: list[Row], usual: int) -> int | None:
    """Returns the row whose cells name the most roles."""
    best, most, filled = None, (0, 0), list(map(_filled, body[:_SEARCHED_ROWS]))
    first_full = _first_full(body, usual)
    for place, row in enumerate(body[:_SEARCHED_ROWS]):
        if filled[place] < max(2, usual / 2) or all(map(_is_value, row)):
            continue
        # A row of data has its like above it too.
        above = [body[at] for at in range(place) if filled[at] >= filled[place]]
        others = [other for other in above + body[place + 1 :] if other != row]
        roles = {
            role
            for column, cell in enumerate(row)
            if not is_number(cell)
            and (role := name_of(cell).role)
            and cell not in _below(others, column)
        }
        # One role word may be chance, so the row must then be the table's first.
        if not roles or (len(roles) == 1 and place > first_full + 1):
            continue
        if (len(roles) == 1 or any(map(is_number, row))) and not _looks_like_names(row, others):
            continue
        if (len(roles), filled[place]) > most:
            best, most = place, (len(roles), filled[place])
    return best


def _first_full(body: list[Row], usual: int) -> int:
    """Returns the first row that is about as full as the data."""
    for place, row in enumerate(body[:_SEARCHED_ROWS]):
        is_note = (row[0].strip().startswith("#") and len(row[0]) > 1) or row[0].strip().endswith(
            (":", "：")
        )
        is_over_an_index = usual == len(row) == 2 and not row[0].strip() and place == 0
        if (_filled(row) >= min(usual, max(2, usual - 1)) or is_over_an_index) and not is_note:
            return place
    return 0


def _over_numbers(row: Row, below: list[Row]) -> bool:
    """Whether some word in the row stands over a column of numbers."""
    for column, cell in enumerate(row[:_COMPARED_COLUMNS]):
        values = [value for value in _below(below, column) if not is_missing(value)]
        is_word = not (is_number(label_key(cell)) or is_missing(cell))
        if values and is_word and sum(map(is_number, values)) > 0.7 * len(values):
            return True
    return False


def _recurs(row: Row, below: list[Row]) -> bool:
    later = {
        loose_key(cell) for other in below if other != row for cell in other[:_COMPARED_COLUMNS]
    }
    return any(loose_key(cell) in later for cell in row[:_COMPARED_COLUMNS] if cell.strip())


def _looks_like_names(row: Row, below: list[Row]) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    if not row[0].strip() and cells == [str(place) for place in range(len(cells))]:
        return True  # pandas, with an index and no column names.
    if len(set(cells)) < len(cells) and not any(name_of(cell).role for cell in cells):
        return False
    # Y and P may be answers or names, which shows in whether they come again.
    is_letters = all(len(cell) == 1 and cell.isascii() and cell.isalpha() for cell in cells)
    if all(map(_is_value, cells)) and not is_letters:
        return False
    return _over_numbers(row, below) or not (any(map(is_number, cells)) or _recurs(row, below))


def _starts_with_row_names(names: Row, data: list[Row]) -> bool:
    """R's write.table and a printed data frame name every column but the first."""
    one_wider = all(len(row) == len(names) + 1 for row in data) and any(
        row[-1].strip() for row in data
    )
    firsts = [row[0] for row in data]
    return one_wider and len(set(firsts)) == len(firsts) > 2


def _is_second_header(row: Row, below: list[Row]) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    if any(map(is_number, cells)) or all(map(is_missing, cells)):
        return False
    words = [cell for cell in cells if cell != "-"]
    if _recurs(words, below) or row in below:
        return False
    is_units = any(_UNIT.fullmatch(cell) for cell in cells)
    is_names = len({name_of(cell).role for cell in cells if not _is_value(cell)} - {None}) > 1
    return is_units or is_names or _over_numbers(row, below)
