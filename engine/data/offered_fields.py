"""The fields worth offering for groups and filters, judged from a table's sample."""

import math
import re
from dataclasses import dataclass

from engine.data.dataset import Dataset
from engine.data.date_cells import may_be_date
from engine.data.limits import MAX_GROUPS
from engine.data.slices import Field, Part
from engine.data.table import DataTable
from engine.data.written_dates import is_date, split_moment
from engine.text.typed_numbers import parse_decimal

_MOST_COLUMNS, _CELLS_TRIED, _FEW_NUMBERS = 500, 20, 12
_DATE_PARTS: tuple[Part, ...] = ("day", "week", "month", "weekday")
_NAMES_A_DATE = re.compile(r"date|time|\bday|日|時|datum|fecha", re.IGNORECASE)


@dataclass(frozen=True)
class Offer:
    column: str
    repeats: bool  # Its values make groups as they are.
    parts: tuple[Part, ...]
    is_ordered: bool  # Numbers, dates or times, which can be cut or kept within a range.

    @property
    def groups(self) -> list[Field]:
        whole = [Field(self.column)] if self.repeats and "day" not in self.parts else []
        return [*whole, *(Field(self.column, part) for part in self.parts)]


def offers(dataset: Dataset) -> list[Offer]:
    """Returns those that describe the cases come before those that hold their classes and scores."""
    table = dataset.table
    if table is None:
        return []

    def of_columns(table: DataTable) -> list[Offer]:
        return [
            _offer(name, [row[place] for row in table.sample])
            for place, name in enumerate(table.names[:_MOST_COLUMNS])
        ]

    in_use = columns_in_use(dataset)
    found = table.memo.get(("offers",), lambda: of_columns(table))
    return sorted(found, key=lambda offer: offer.column in in_use)


def columns_in_use(dataset: Dataset) -> set[str]:
    roles = dataset.record.roles.values() if dataset.record else ()
    return {*dataset.cases.model_names}.union(*roles)


def _offer(column: str, cells: list[str]) -> Offer:
    distinct = list(dict.fromkeys(cells))
    tried = [cell for cell in distinct if any(map(str.isdigit, cell))][:_CELLS_TRIED]
    repeats = len(distinct) <= min(MAX_GROUPS, 0.9 * len(cells))
    numbers = [float(number) for cell in tried if (number := parse_decimal(cell)) is not None]
    is_number = len(numbers) == len(tried) > 0
    parts: tuple[Part, ...] = ()
    if not is_number:
        has_times = any(not math.isnan(split_moment(cell)[1]) for cell in tried)
        if tried and all(map(is_date, tried)):
            parts = (*_DATE_PARTS, "hour") if has_times else _DATE_PARTS
        elif has_times and not any(split_moment(cell)[0] for cell in tried):
            parts = ("hour",)
    elif _NAMES_A_DATE.search(column) and all(map(may_be_date, numbers)):
        parts = (*_DATE_PARTS, "hour") if any(each % 1 for each in numbers) else _DATE_PARTS
    elif len(distinct) > _FEW_NUMBERS:
        parts = ("quartile",)
    return Offer(column, repeats, parts, is_number or bool(parts))
