"""Which of a data set's cases are meant."""

from typing import Literal, TypeAlias, get_args

from msgspec import Struct

from engine.text import msg
from engine.text.errors import InputError

Part: TypeAlias = Literal["day", "week", "month", "weekday", "hour", "quartile"]
PARTS: tuple[Part, ...] = get_args(Part)
DateOrder: TypeAlias = Literal["ymd", "dmy", "mdy"]
DATE_ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)
BLANK = "—"  # The value of a case whose cell is empty.


class Field(Struct, frozen=True):
    """A column of the table, or a part of it."""

    column: str
    part: Part | None = None
    cuts: tuple[str, ...] = ()  # In place of a part: the rising values at which a range begins.
    order: DateOrder | None = None  # The user's answer, where the dates leave it open.

    def __str__(self) -> str:
        part = f"cuts:{','.join(self.cuts)}" if self.cuts else self.part
        return self.column + "".join(f":{each}" for each in (part, self.order) if each)


class OneOf(Struct, frozen=True, tag="one_of"):
    field: Field
    values: tuple[str, ...]


class Not(Struct, frozen=True, tag="not"):
    inner: OneOf


class Bound(Struct, frozen=True):
    value: str  # A number or a date, as the user wrote it.
    is_included: bool = True


class Between(Struct, frozen=True, tag="between"):
    """A case with no value is never between."""

    field: Field
    low: Bound | None = None
    high: Bound | None = None
    wraps: bool = False  # From `low` round to `high`, as the hours from 20 to 8 go.


class AnsweredBy(Struct, frozen=True, tag="answered_by"):
    """Holds the cases that a model has a prediction for, or else a score."""

    model: str
    by_score: bool
    or_undecided: bool = False


Condition: TypeAlias = OneOf | Not | Between | AnsweredBy
Slice: TypeAlias = tuple[Condition, ...]  # The cases that meet every one.
ALL: Slice = ()


def field_of(condition: Condition) -> Field | None:
    if isinstance(condition, AnsweredBy):
        return None
    return condition.inner.field if isinstance(condition, Not) else condition.field


def single_value(condition: Condition) -> str | None:
    """Returns the value, if the condition keeps just one group."""
    if isinstance(condition, OneOf) and len(condition.values) == 1:
        return condition.values[0]
    return None


def group_in(conditions: Slice, column: str) -> str | None:
    """Returns the one value of the column that the conditions keep, if they keep one."""
    values = (single_value(each) for each in conditions if field_of(each) == Field(column))
    return next((value for value in values if value is not None), None)


def without_group(conditions: Slice, field: Field) -> Slice:
    return tuple(c for c in conditions if field_of(c) != field or single_value(c) is None)


def as_options(conditions: Slice) -> list[str]:
    """Writes the conditions as `--where` takes them."""
    options = []
    for condition in conditions:
        match condition:
            case OneOf(field, values):
                options.append(f"{field}={','.join(values)}")
            case Not(OneOf(field, values)):
                options.append(f"{field}!={','.join(values)}")
            case Between(field, low, high):
                for sign, bound in ((">", low), ("<", high)):
                    if bound:
                        options.append(
                            f"{field}{sign}{'=' if bound.is_included else ''}{bound.value}"
                        )
    return options


def complement(condition: Condition) -> Condition:
    """Returns the cases on the other side of it."""
    match condition:
        case OneOf():
            return Not(condition)
        case Not(inner):
            return inner
        case Between(field, Bound(value, is_included), None):
            return Between(field, high=Bound(value, not is_included))
        case Between(field, None, Bound(value, is_included)):
            return Between(field, low=Bound(value, not is_included))
        case Between(field, Bound() as low, Bound() as high, True):
            start, end = (Bound(each.value, not each.is_included) for each in (high, low))
            return Between(field, start, end)
    raise InputError(msg("To split the cases in two, give only one limit."))
