"""Reads a field or a condition as the user writes it: `time:hour`, `line=1,3`, `size>=55`."""

import re
from collections.abc import Iterable

from msgspec import structs

from engine.data.dataset import Dataset
from engine.data.limits import MAX_GROUPS
from engine.data.slices import (
    DATE_ORDERS,
    PARTS,
    Between,
    Bound,
    Condition,
    Field,
    Not,
    OneOf,
    Slice,
)
from engine.data.written_dates import is_date, split_moment
from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import shorten
from engine.text.typed_numbers import parse_decimal, plain_digits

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
_HOURS = re.compile(r"(\d\d?(?::00)?)時? ?(?:-|–|~|〜|\.\.|to|から) ?(\d\d?(?::00)?)時?")


def parse_field(text: str) -> Field:
    """Reads `size`, `size:quartile`, `size:cuts:10,20` or `date:month:dmy`."""
    rest, _, ending = text.strip().rpartition(":")
    order = next((each for each in DATE_ORDERS if rest and each == ending.strip().lower()), None)
    text = rest if order else text
    column, _, cuts = text.partition(":cuts:")
    if cuts:
        return Field(column.strip(), cuts=parse_cuts(cuts), order=order)
    column, _, ending = text.strip().rpartition(":")
    part = next((part for part in PARTS if column and part == ending.strip().lower()), None)
    return Field(column.strip() if part else text.strip(), part, order=order)


def parse_cuts(text: str) -> tuple[str, ...]:
    plain = plain_digits(text)
    # A comma marks thousands in 1,500, 2,500, and before a zero, as in 1,000.
    thousands = r"(?<=\d),(?=\d{3}\b)" if re.search(";|, ", plain) else r"(?<=\d),(?=0\d\d\b)"
    cuts = tuple(filter(None, map(str.strip, re.split("[,;]", re.sub(thousands, "", plain)))))
    if len(cuts) == 1 and all(parse_decimal(each) is not None for each in cuts[0].split()):
        return tuple(cuts[0].split())
    if not cuts:
        raise InputError(msg("Give the values at which a new group begins, as in 40, 65."))
    return cuts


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
    if field.part == "hour" and sign != "!=" and (hours := _HOURS.fullmatch(plain_digits(value))):
        return Between(field, Bound(hours[1]), Bound(hours[2], is_included=False))
    values = OneOf(field, (value,))
    return Not(values) if sign == "!=" else values


def field_in(dataset: Dataset, field: Field) -> Field:
    """Returns the field with the column's name as the table spells it."""
    table = dataset.table_with(field.column)
    field = structs.replace(field, column=table.names[table.column(field.column)])
    if not field.cuts:
        return field
    if len(field.cuts) >= MAX_GROUPS:
        raise InputError(msg("There can be at most {limit} groups.", limit=MAX_GROUPS))
    if len({_kind_of(cut) for cut in field.cuts}) > 1:
        raise InputError(msg("The cuts must be all numbers, all dates or all times."))
    values = dataset.reader(field).values
    rising = sorted({values.values_and_bound(cut)[1]: cut for cut in field.cuts}.items())
    return structs.replace(field, cuts=tuple(cut for _, cut in rising))


def conditions_in(dataset: Dataset, conditions: Iterable[Condition]) -> Slice:
    """Two limits that no hour could keep at once, as ≥ 20 and < 8, are the night between them."""
    found = [condition_in(dataset, condition) for condition in conditions]
    lows = {c.field: c for c in found if isinstance(c, Between) and c.high is None}
    highs = {c.field: c for c in found if isinstance(c, Between) and c.low is None}
    for field in lows.keys() & highs.keys():
        both = _range_in(dataset, Between(field, lows[field].low, highs[field].high))
        if both.wraps:
            found = [both if c is lows[field] else c for c in found if c is not highs[field]]
    return tuple(found)


def condition_in(dataset: Dataset, condition: Condition) -> Condition:
    """Returns the condition with its list split at commas.

    A value that no case has is refused, as it may be a slip.
    """
    match condition:
        case Not(inner):
            return Not(_values_in(dataset, inner))
        case OneOf():
            return _values_in(dataset, condition)
        case Between():
            return _range_in(dataset, condition)
    return condition


def _kind_of(bound: str) -> tuple[bool, ...]:
    """Bounds of one kind lie on one scale."""
    date, seconds = split_moment(bound)
    return parse_decimal(bound) is None, bool(date), is_date(bound), seconds >= 0


def _are_days(text: str) -> bool:
    return all(is_date(piece) and ":" not in piece for piece in text.split(","))


def _range_in(dataset: Dataset, span: Between) -> Between:
    field, low, high = field_in(dataset, span.field), span.low, span.high
    if not (low and high and (field.part or _kind_of(low.value) == _kind_of(high.value))):
        return Between(field, low, high)
    reader = dataset.reader(field)
    is_falling = reader.values_and_bound(low.value)[1] > reader.values_and_bound(high.value)[1]
    return Between(field, low, high, is_falling and reader.goes_round(low.value))


def _values_in(dataset: Dataset, condition: OneOf) -> OneOf:
    field = field_in(dataset, condition.field)
    reader, values = dataset.reader(field), condition.values
    is_part = field.part or field.cuts
    if not is_part and _are_days(values[0]) and not reader.is_one_of(values).any():
        return _values_in(dataset, OneOf(structs.replace(field, part="day"), values))
    # A comma may also stand inside one value, as in "Tokyo, Japan".
    if is_part or not reader.is_one_of(values).any():
        values = tuple(piece.strip() for value in values for piece in re.split("[,、，]", value))
    for value in () if is_part else values:
        if not reader.is_one_of((value,)).any():
            problem = msg("There is no case with “{value}” in “{name}”.")
            raise InputError(problem.fill(value=shorten(value, 40), name=str(field)))
    return OneOf(field, values)
