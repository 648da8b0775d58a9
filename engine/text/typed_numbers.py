"""Reads numbers as people type them."""

import math
import re
import unicodedata
from decimal import Decimal

from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import shorten

MAX_COUNT = 10**15

NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?"
GROUPED = r"[-+]?[1-9][0-9]{0,2}(?:[, ][0-9]{3})+(?:\.[0-9]+)?"


def plain_digits(text: str) -> str:
    """Returns half-width characters and an ASCII minus, including what a Japanese keyboard gives."""
    return unicodedata.normalize("NFKC", text).strip().translate(str.maketrans("−ー、。", "--,."))


def parse_decimal(text: str) -> Decimal | None:
    """Reads `1,234.5`, `0,9` and `90%`. Returns None if the text is no number."""
    plain = plain_digits(text)
    percent = plain.endswith("%")
    plain = plain.removesuffix("%").strip()
    plain = re.sub("[, ]", "", plain) if re.fullmatch(GROUPED, plain) else plain.replace(",", ".")
    if not re.fullmatch(NUMBER, plain):
        return None
    return Decimal(plain).scaleb(-2) if percent else Decimal(plain)


def parse_number(text: str) -> float:
    number = parse_decimal(text)
    if number is None or not math.isfinite(number):
        raise InputError(msg("“{text}” is not a number.", text=shorten(text.strip(), 30)))
    return float(number)


def parse_threshold(text: str) -> float:
    """Reads a number, or the ∞ that stands for "no score reaches it"."""
    return math.inf if plain_digits(text).lower() in ("∞", "inf") else parse_number(text)


def parse_count(text: str) -> int:
    plain = plain_digits(text)
    if plain.isascii() and plain.isdigit() and len(plain) < 16:
        return int(plain)
    number = parse_decimal(plain)
    if not plain:
        problem = msg("Type a count: a whole number, 0 or more.")
    elif number is None:
        problem = msg("“{text}” is not a number. A count is a whole number, 0 or more.")
    elif number < 0:
        problem = msg("“{text}” is negative. A count is 0 or more.")
    elif "," in plain and not re.fullmatch(GROUPED, plain):
        problem = msg("“{text}” is not a whole number. Commas go between thousands, as in 1,234.")
    elif re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", plain):
        problem = msg("“{text}” may be a fraction or thousands. Write the count without the point.")
    elif plain.endswith("%") or number != number.to_integral_value():
        problem = msg("“{text}” is not a whole number. Use counts of cases, not shares.")
    elif number > MAX_COUNT:
        problem = msg("“{text}” is too large. A count can be at most 10¹⁵.")
    else:
        return int(number)
    raise InputError(problem.fill(text=shorten(text.strip(), 30)))
