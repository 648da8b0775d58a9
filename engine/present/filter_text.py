"""Filters and the columns that they are on, in words."""

from engine.data.slices import Between, Bound, Condition, Field, Not, OneOf, Slice
from engine.text import Listing, Message, Text, msg
from engine.text.messages import quoted

PART_NAMES = {
    "day": msg("day"),
    "week": msg("week"),
    "month": msg("month"),
    "weekday": msg("weekday"),
    "hour": msg("hour"),
    "quartile": msg("quartile"),
}


def field_name(field: Field) -> Text:
    if field.part:
        return msg("{column} ({part})", column=field.column, part=PART_NAMES[field.part])
    if field.cuts:
        return msg("{column} ({part})", column=field.column, part=msg("ranges"))
    return field.column or msg("Group")


def condition_text(condition: Condition) -> Text:
    match condition:
        case OneOf(field, values):
            return Listing((field_name(field), quoted(values)), " = ")
        case Not(OneOf(field, values)):
            return Listing((field_name(field), quoted(values)), " ≠ ")
        case Between(Field(column, "hour"), Bound(start, True), Bound(end, False)):
            start, end = (f"{each}:00" if each.isdigit() else each for each in (start, end))
            return msg("{column} {start}–{end}", column=column, start=start, end=end)
        case Between(field, Bound() as low, Bound() as high, True):
            start = f"{'≥' if low.is_included else '>'} {low.value}"
            end = f"{'≤' if high.is_included else '<'} {high.value}"
            return msg("{field} {low} or {high}", field=field_name(field), low=start, high=end)
        case Between(field, low, high):
            pieces: list[Text] = [field_name(field)]
            if low and high:
                pieces[:0] = low.value, "≤" if low.is_included else "<"
            elif low:
                pieces += "≥" if low.is_included else ">", low.value
            if high:
                pieces += "≤" if high.is_included else "<", high.value
            return Listing(tuple(pieces), " ")
    return condition.model


def slice_text(conditions: Slice) -> Text:
    return Listing(tuple(map(condition_text, conditions)))


def cases_of(data: Message, conditions: Slice) -> Message:
    if conditions:
        return msg(
            "the cases of {data} with {conditions}", data=data, conditions=slice_text(conditions)
        )
    return data
