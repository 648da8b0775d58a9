"""When two cells say the same thing."""

import re
import unicodedata
from functools import lru_cache

from engine.text.typed_numbers import parse_decimal

UNCALCULATED = "=?"  # Stands for a formula that has no result.

_MISSING = re.compile(
    r"|na|n/a|nan|null|<na>|\\n|#(?:n/a|div/0!|value!|ref!|name\?|num!|null!|spill!|calc!|error!)"
    r"|err:\d{3}|unchecked|notchecked|未確認|未検査|未実施",
    re.IGNORECASE,
)
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ufffe\uffff\u00ad\u200b\u2060\ufeff]"
)
# How Python prints a value that was written out without being unwrapped.
_WRAPPED = re.compile(
    r"(?:tensor|array|np\.\w+)\(\[*([-+\d.e]+|True|False)\]*(?:, *\w+=.*)?\)|\[+ *([-+\d.e]+) *\]+"
    r"|b'(.*)'|(?:\[|np\.str_\()['\"]([^'\"]*)['\"][\])]"
)
# A result beyond the measuring range, in a form that Python and DuckDB both read.
BELOW_RANGE = r"^(?:<=?|[＜≤≦])|(?:未満|以下)$"
ABOVE_RANGE = r"^(?:>=?|[＞≥≧])|(?:以上|超)$"
_LOOKALIKES = (
    dict.fromkeys("◯〇⚪", "○") | dict.fromkeys("✕✖☓", "×") | dict.fromkeys("−ー‐–—―", "-")
)
_is_plain_number = re.compile(r"-?[0-9]+\.?[0-9]*").fullmatch  # Most cells, which need no tidying.
_TRUTH_VALUES = {"true": "1", "false": "0"}


def tidy(cell: str) -> str:
    """Returns a label as it is shown: composed, without stray spaces or invisible characters."""
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())
    wrapped = _WRAPPED.fullmatch(text)
    return next(filter(None, wrapped.groups()), text) if wrapped else text


def is_code(label: str) -> bool:
    """Whether a positive class’s label is a mere code, such as 1, which names nothing."""
    return label_key(label).casefold() in ("1", "yes", "y")


@lru_cache(maxsize=65536)
def label_key(cell: str) -> str:
    """Returns a key that is equal for labels that differ only in spaces, width, Unicode form or how
    a number is written.
    """
    text = unicodedata.normalize("NFKC", tidy(cell))
    text = re.sub(r"(?<!\d) | (?!\d)", "", text)
    if not text.endswith("%") and (number := parse_decimal(text)) is not None:
        return f"{(number + 0).normalize():f}" if len(text) < 25 else text
    return _TRUTH_VALUES.get(text.casefold(), _LOOKALIKES.get(text, text))


@lru_cache(maxsize=65536)
def loose_key(cell: str) -> str:
    """Returns a key that also ignores letter case and a closing full stop, which are usually slips."""
    key = label_key(cell).casefold()
    return label_key(key.rstrip(".。") or key)


def is_missing(cell: str) -> bool:
    return not _is_plain_number(cell) and bool(_MISSING.fullmatch(label_key(cell)))


@lru_cache(maxsize=65536)
def is_number(cell: str) -> bool:
    return bool(_is_plain_number(cell)) or parse_decimal(cell) is not None


def score_in(cell: str) -> float | None:
    """Returns the number in a cell, or the limit that it lies beyond."""
    if _is_plain_number(cell):
        return float(cell)
    text = re.sub(rf"{BELOW_RANGE}|{ABOVE_RANGE}|^\*", "", tidy(cell))
    number = parse_decimal(text)
    return None if number is None else float(number)


def is_fraction(cell: str) -> bool:
    number = parse_decimal(tidy(cell))
    return number is not None and number != number.to_integral_value()


def natural_order(label: str) -> tuple[int, float, list[str | int]]:
    """Sorts numbers by size, then words with any digits in them by size too."""
    number = parse_decimal(label)
    if number is not None:
        return 0, float(number), []
    parts = re.split(r"([0-9]{1,18})", label.casefold())
    return 1, 0.0, [*(int(part) if i % 2 else part for i, part in enumerate(parts)), -1, label]


def folded(header: str) -> str:
    return unicodedata.normalize("NFKC", header).casefold().strip()


def squeezed(text: str) -> str:
    return re.sub(r"[\W_]", "", folded(text))
