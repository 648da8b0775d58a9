"""Reads a field or a condition as the user writes it: `time:hour`, `line=1,3`, `size>=55`."""

import math
import re

from engine.data.dataset import Dataset
from engine.data.slices import PARTS, Between, Bound, Condition, Field, Not, OneOf
from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import shorten

_SIGNS = str.maketrans(
    {
        "＝": "=",
        "＜": "<",
        "＞": ">",
        "！": "!",
        "≠": "!=",
        "≤": "<=",
        "≥": ">=",
        "≦": "<=",
        "≧": ">=",
    }
)
_CONDITION = re.compile(r"(.+?)([!！<＜>＞=]?[=＝]|[<＜>＞≠≤≥≦≧])(.*)", re.DOTALL)


def parse_field(text: str) -> Field:
    column, _, ending = text.strip().rpartition(":")
    part = next((part for part in PARTS if column and part == ending.strip().lower()), None)
    return Field(column.strip(), part) if part else Field(text.strip())


def parse_condition(text: str) -> Condition:
    found = _CONDITION.fullmatch(text)
    if found is None:
        problem = msg(
            "“{text}” is not a condition. Write it like line=2, shift!=night or size>=55."
        )
        raise InputError(problem.fill(text=shorten(text, 40)))
    field, sign, value = parse_field(found[1]), found[2].translate(_SIGNS), found[3].strip()
    if sign[0] in "<>":
        bound = Bound(value, sign.endswith("="))
        return Between(field, low=bound) if sign[0] == ">" else Between(field, high=bound)
    values = OneOf(field, (value,))
    return Not(values) if sign == "!=" else values


def field_in(dataset: Dataset, field: Field) -> Field:
    """With the column's name as the table spells it."""
    table = dataset.table_with(field.column)
    return Field(table.names[table.column(field.column)], field.part)


def condition_in(dataset: Dataset, condition: Condition) -> Condition:
    """With its list split at commas. A value that no case has is refused, as it may be a slip."""
    match condition:
        case Not(inner):
            return Not(_values_in(dataset, inner))
        case OneOf():
            return _values_in(dataset, condition)
        case Between(field, low, high):
            return Between(field_in(dataset, field), low, high)
    return condition


def _are_days(text: str) -> bool:
    from engine.data.dates import parse_moment  # It loads DuckDB.

    moments = (parse_moment(piece.strip()) for piece in text.split(","))
    return all(not math.isnan(day) and math.isnan(seconds) for day, seconds in moments)


def _values_in(dataset: Dataset, condition: OneOf) -> OneOf:
    field = field_in(dataset, condition.field)
    reader, values = dataset.reader(field), condition.values
    if not (field.part or reader.is_one_of(values).any()) and _are_days(values[0]):
        return _values_in(dataset, OneOf(Field(field.column, "day"), values))
    # A comma may also stand inside one value, as in "Tokyo, Japan".
    if field.part or not reader.is_one_of(values).any():
        values = tuple(piece.strip() for value in values for piece in re.split("[,、，]", value))
    for value in () if field.part else values:
        if not reader.is_one_of((value,)).any():
            problem = msg("There is no case with “{value}” in “{name}”.")
            raise InputError(problem.fill(value=shorten(value, 40), name=str(field)))
    return OneOf(field, values)
