"""Turns messages and figures into one language's text."""

import gettext
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from engine import RESOURCES
from engine.text.figures import format_count, format_figure, format_money
from engine.text.messages import LOWERED, RAISED, Figure, Listing, Message, Text, msg, shorten
from engine.text.vocabulary import FieldId, in_terms, reworded

LANGUAGES = {"en": "English", "ja": "日本語"}
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
PLACE = re.compile(r"\{(\w+)(?::([^|{}]*)\|([^{}]*))?\}")
_COMMON_NOUN = re.compile("(?!Cohen|Gwet|Matthews|Youden|Brier)[A-Z][a-z]")
_CASES = re.compile(
    r"(?<![Ww]orst[ -])(?<![Bb]est[ -])(?<!letter )\b(?:[Aa] )?[Cc]ases?\b|(?<!最悪)(?<!最良)ケース"
)
_PLACE_OR_CASES = re.compile(f"{PLACE.pattern}|{_CASES.pattern}")


@dataclass(frozen=True)
class Wording:
    language: str = "en"
    field: FieldId = "ml"
    percent: bool = False
    digits: int = 3
    longest: int | None = None  # Of a name of the user's inside a sentence.
    unit: tuple[str, str] | None = None  # The user's own words for "case" and "cases".
    names: tuple[tuple[str, str], ...] = ()  # Columns, each with the user's own name for it.

    def __call__(self, text: Text) -> str:
        match text:
            case str():
                return printable(dict(self.names).get(text, text) if self.names else text)
            case Message() if text.template == LOWERED:
                name = self(text.values["lowered"])
                return name[0].lower() + name[1:] if _COMMON_NOUN.match(name) else name
            case Message() if text.template == RAISED:
                name = self._value(text.values["raised"])
                # One such as pH or lot_id stays as it is.
                is_word = self.language == "en" and name.isalpha() and name.islower()
                return name.capitalize() if is_word else name
            case Message():
                template = _template(text.template, self.language, self.field)
                places = _PLACE_OR_CASES if self.unit else PLACE
                return places.sub(lambda place: self._filled(place, text), template)
            case Figure(value=None):
                return self(msg("undefined"))
            case Figure(scale="share", signed=True) if self.percent:
                bare = Figure(text.value, "points", signed=True)
                return self(msg("{points} points", points=bare))
            case Figure(scale="money"):
                return format_money(abs(float(text.value or 0)), self.language)
            case Figure():
                return format_figure(text, self.percent, self.digits)
            case Listing():
                comma = "、" if self.language == "ja" else ", "
                return (comma if text.separator is None else text.separator).join(
                    map(self._value, text.items)
                )
        return format_count(text)

    def sentences(self, sentences: Iterable[Text]) -> str:
        return ("" if self.language == "ja" else " ").join(map(self, sentences))

    def _value(self, value: Text) -> str:
        is_name = isinstance(value, str)
        return shorten(self(value), self.longest) if is_name and self.longest else self(value)

    def _filled(self, place: re.Match[str], message: Message) -> str:
        if place[1] is None:
            return self._in_units(place)
        value = message.values.get(place[1], place[0])
        if place[2] is None:
            return self._value(value)
        form = place[2] if value == 1 else place[3]
        return _CASES.sub(self._in_units, form) if self.unit else form

    def _in_units(self, cases: re.Match[str]) -> str:
        assert self.unit
        word = printable(self.unit[cases[0].endswith("s")])
        if " " in cases[0]:
            word = f"{'an' if word[:1] in 'aeiou' else 'a'} {word}"
        return word[:1].upper() + word[1:] if cases[0][0].isupper() else word


def printable(text: str) -> str:
    """Returns the text without the control characters that XML cannot hold and a terminal would obey."""
    return text if text.isprintable() else _CONTROLS.sub("", text)


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation("fourfold", RESOURCES / "locale", [language], fallback=True)


@cache
def _template(english: str, language: str, field: FieldId) -> str:
    return in_terms(_catalogue(language).gettext(reworded(english, field)), field)
