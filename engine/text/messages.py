"""Text that has no language yet, so that a report's can differ from the window's."""

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

# A share may be shown as a percentage; an index (MCC) never is; a ratio has no upper bound.
# A limit that the user typed is a percentage with all its digits, and is `answered` in percent.
# A difference of two shares is in `points` where shares are percentages.
Scale: TypeAlias = Literal[
    "share",
    "index",
    "ratio",
    "percent",
    "amount",
    "p",
    "exact",
    "typed",
    "answered",
    "points",
    "money",
]


class Figure(Struct, frozen=True, tag="figure"):
    value: float | None
    scale: Scale = "share"
    signed: bool = False


class Listing(Struct, frozen=True, tag="listing"):
    items: tuple["Text", ...]
    separator: str | None = None  # None is the language's own comma.


class Message(Struct, frozen=True, tag="message"):
    """Holds an English template with `{name}` and `{count:one|many}` places, and what fills them."""

    template: str
    values: dict[str, "Text"] = {}

    def fill(self, **values: "Text") -> "Message":
        return Message(self.template, self.values | values)


# A plain string is the user's own text and is never translated or interpreted.
# A float is an estimated number of cases, and is marked as one.
Text: TypeAlias = str | int | float | Figure | Listing | Message


def msg(template: str, /, **values: Text) -> Message:
    return Message(template, values)


LOWERED, RAISED = "{lowered}", "{raised}"


def lowered(name: Text) -> Message:
    """Returns a title as it stands in the middle of a sentence."""
    return Message(LOWERED, {"lowered": name})


def raised(name: Text) -> Message:
    """Returns a column's name as it begins a sentence."""
    return Message(RAISED, {"raised": name})


def in_percent(message: Message, limit: float) -> Message:
    """Returns the message with its shares as percentages, in digits enough to be told from a limit
    typed as one.
    """
    values = dict(message.values)
    for name, value in message.values.items():
        if isinstance(value, Message):
            values[name] = in_percent(value, limit)
        elif isinstance(value, Figure) and value.scale == "share":
            share, gap = value.value, abs((value.value or 0) - limit)
            if share is not None and 1e-12 < gap < 0.0005:
                values[name] = Figure(round(share, -math.floor(math.log10(gap))), "typed")
            else:
                values[name] = Figure(share, "answered")
    return Message(message.template, values)


def quoted(words: "list[str] | tuple[str, ...]", most: int = 6) -> Listing:
    """Returns the first few of the user's words, each in quotation marks."""
    shown: list[Text] = [msg("“{word}”", word=shorten(word, 40)) for word in words[:most]]
    return Listing((*shown, "…") if len(words) > most else tuple(shown))


def all_of(items: Sequence[Text]) -> Text:
    """Lists them as a sentence does: "a, b and c"."""
    return _ending_in(msg("{one} and {other}"), items)


def any_of(items: Sequence[Text]) -> Text:
    return _ending_in(msg("{one} or {other}"), items)


def _ending_in(last_two: Message, items: Sequence[Text]) -> Text:
    if len(items) < 2:
        return Listing(tuple(items))
    return last_two.fill(one=Listing(tuple(items[:-1])), other=items[-1])


def shorten(text: str, length: int) -> str:
    """Cuts from the middle, as long labels often differ only at their ends."""
    if len(text) <= length:
        return text
    tail = (length - 1) // 3
    return text[: length - 1 - tail] + "…" + text[len(text) - tail :]
