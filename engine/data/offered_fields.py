"""The fields worth offering for groups and filters, judged from a table's sample."""

import math
from dataclasses import dataclass

from engine.data.dates import parse_moment
from engine.data.limits import MAX_GROUPS
from engine.data.slices import Field, Part
from engine.data.table import DataTable
from engine.text.errors import InputError
from engine.text.typed_numbers import parse_decimal

_MOST_COLUMNS, _CELLS_TRIED, _FEW_NUMBERS = 500, 20, 12


@dataclass(frozen=True)
class Offer:
    column: str
    groups: tuple[Field, ...]  # The ways in which it makes groups.
    is_ordered: bool  # Numbers or dates, which a range can filter.


def offers(table: DataTable) -> list[Offer]:
    def of_columns() -> list[Offer]:
        return [
            _offer(name, [row[place] for row in table.sample])
            for place, name in enumerate(table.names[:_MOST_COLUMNS])
        ]

    return table.memo.get(("offers",), of_columns)


def _offer(column: str, cells: list[str]) -> Offer:
    distinct = list(dict.fromkeys(cells))
    tried = [cell for cell in distinct if any(map(str.isdigit, cell))][:_CELLS_TRIED]
    repeats = len(distinct) <= min(MAX_GROUPS, 0.9 * len(cells))
    is_number = bool(tried) and all(parse_decimal(cell) is not None for cell in tried)
    parts: list[Part] = ["quartile"] if len(distinct) > _FEW_NUMBERS else []
    if not is_number:
        parts = _date_parts(tried)
    is_whole = repeats and "day" not in parts
    groups = [*[Field(column)] * is_whole, *(Field(column, part) for part in parts)]
    return Offer(column, tuple(groups), is_number or bool(parts))


def _date_parts(cells: list[str]) -> list[Part]:
    try:
        moments = list(map(parse_moment, cells))
    except InputError:  # Written in a way that could be read as two dates.
        return []
    parts: list[Part] = []
    if moments and not any(math.isnan(day) for day, _ in moments):
        parts += "day", "week", "month", "weekday"
    if any(not math.isnan(seconds) for _, seconds in moments):
        parts.append("hour")
    return parts
