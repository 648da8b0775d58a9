"""Reads one date or time of day, as people write them."""

import datetime
import math
import re

from engine.data.slices import DATE_ORDERS, DateOrder
from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import shorten
from engine.text.typed_numbers import plain_digits

EPOCH = datetime.date(1970, 1, 1)

# Read by Python and by DuckDB alike. A time zone is passed over: the hour is the one written.
MOMENT = (
    r"^(.*?)[T ,]*(?:(午前|午後)? ?(\d{1,2})[:時](\d{1,2})?分?(?::?(\d{1,2})秒?(?:\.\d+)?)?"
    r" ?([AaPp][Mm])? ?(?:Z|UTC|GMT|JST|[-+]\d\d:?\d*)?)?$"
)
PIECES = ("date", "before", "hours", "minutes", "seconds", "after")
LATEST_SECOND = 36 * 3600  # A night shift may write 25:30 for half past one on the next day.
HALVES = {"am": 0, "午前": 0, "pm": 1, "午後": 1}

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+| ?\(.+\)$| ?.曜日?$")
_THREE = re.compile(
    r"(\d{1,4}|[a-z]{3,9}) ?([-/.年 ]) ?(\d\d?|[a-z]{3,9})[-/.月, ]{1,3}(\d{1,4})日?"
)
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")
_ERAS = {"令和": 2018, "r": 2018, "平成": 1988, "h": 1988, "昭和": 1925, "s": 1925}
_ERA = re.compile(rf"^({'|'.join(_ERAS)}) ?(\d\d?|元)(?=[-/.年])")
_FIRST_SHORT_YEAR = 1950


def day_of(text: str, order: DateOrder) -> float:
    """Returns the days since 1970, or NaN. The order counts only where the text leaves it open."""
    plain = _ORDINAL.sub("", _WEEKDAY.sub("", plain_digits(text).lower()))
    plain = _ERA.sub(lambda era: str(_ERAS[era[1]] + int(era[2].replace("元", "1"))), plain)
    found = _THREE.fullmatch(plain)
    if found is None:
        return math.nan
    first, mark, second, third = found.groups()
    if mark == "年" or (first.isdigit() and len(first) > 2):
        order = "ymd"
    elif first.isalpha():
        order = "mdy"
    elif second.isalpha():
        order = "dmy"
    written = dict(zip(order, (first, second, third), strict=True))
    try:
        date = datetime.date(_year(written["y"]), _month(written["m"]), int(written["d"]))
    except ValueError:
        return math.nan
    return (date - EPOCH).days


def split_moment(text: str) -> tuple[str, float]:
    """Returns the text of its date, and its seconds since midnight or NaN."""
    found = re.match(MOMENT, plain_digits(text))
    if found is None or not found[3]:
        return text.strip(), math.nan
    date, before, hours, minutes, seconds, after = found.groups("")
    half = HALVES.get((before + after).lower())
    hour = int(hours) if half is None else int(hours) % 12 + 12 * half
    total = hour * 3600 + int(minutes or 0) * 60 + int(seconds or 0)
    return date, total if total < LATEST_SECOND else math.nan


def parse_moment(text: str, order: DateOrder | None = None) -> tuple[float, float]:
    """Returns its day and its seconds, either of which may be NaN."""
    date, seconds = split_moment(text)
    days_on, seconds = divmod(seconds, 24 * 3600) if seconds > 24 * 3600 else (0, seconds)
    if order and not math.isnan(day := day_of(date, order)):
        return day + days_on, seconds
    days = {day for each in DATE_ORDERS if not math.isnan(day := day_of(date, each))}
    if len(days) > 1:
        problem = msg("“{text}” could be read as two dates. Write it year first, as 2026-10-05.")
        raise InputError(problem.fill(text=shorten(text, 30)))
    return (days.pop() + days_on, seconds) if days else (math.nan, math.nan if date else seconds)


def is_date(text: str) -> bool:
    date = split_moment(text)[0]
    return any(not math.isnan(day_of(date, order)) for order in DATE_ORDERS)


def _year(text: str) -> int:
    if len(text) == 2:
        return _FIRST_SHORT_YEAR + (int(text) - _FIRST_SHORT_YEAR) % 100
    return int(text) if len(text) == 4 and int(text) >= 1000 else 0


def _month(text: str) -> int:
    names = enumerate(_MONTHS.split(), 1)
    return next((number for number, name in names if name.startswith(text)), 0) or int(text)
