"""Dates and times as people write them, and their parts."""

import datetime
import re
from dataclasses import dataclass

import numpy as np

from engine.data.matrix import Array
from engine.data.number_cells import number_sql, plain_sql
from engine.data.table import DataTable
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError
from engine.text.typed_numbers import plain_digits

SECONDS_A_DAY = 86_400
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")

# Read by Python and by DuckDB alike. A time zone is passed over: the hour is the one written.
MOMENT = (
    r"^(?:(\d{1,4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,4})日? ?(?:[(（].+[)）])?)?"
    r"[T ]*(?:(午前|午後)? ?(\d{1,2})[:時](\d{1,2})?分?(?::?(\d{1,2})秒?(?:\.\d+)?)? ?([AaPp][Mm])?"
    r" ?(?:Z|UTC|JST|[-+]\d\d:?\d*)?)?$"
)
_PIECES = ("first", "second", "third", "before", "hours", "minutes", "seconds", "after")
_EPOCH = datetime.date(1970, 1, 1)
_EXCEL_EPOCH = -25_569  # Its day 0, 1899-12-30.
_EXCEL_DAYS = (18_000, 75_000)  # From 1949 to 2105.
_COMPACT_DATES = (19_000_101, 21_001_231)


@dataclass(frozen=True)
class Moments:
    """NaN where a cell has no date, or no time."""

    days: Array  # Since 1970.
    seconds: Array  # Since midnight.


def read_moments(table: DataTable, column: int, progress: Progress) -> Moments:
    matched = f"(SELECT regexp_extract({plain_sql(column)}, '{MOMENT}', {list(_PIECES)}) AS m FROM {table.source})"
    digits = [
        f"coalesce(TRY_CAST(m.{p} AS SMALLINT), -1)::SMALLINT" for p in _PIECES[:3] + _PIECES[4:7]
    ]
    half = "CASE lower(m.before || m.after) WHEN 'am' THEN 0 WHEN '午前' THEN 0 WHEN 'pm' THEN 1 WHEN '午後' THEN 1 ELSE -1 END::TINYINT"
    pieces = table.workspace.fetch([*digits, half], matched, progress)
    if (pieces[0] >= 0).any() or (pieces[3] >= 0).any():
        return Moments(_days(table.names[column], *pieces[:3]), _seconds(*pieces[3:]))
    return _of_numbers(table.fetch([number_sql(table, column)], progress)[0])


def parse_moment(text: str) -> tuple[float, float]:
    """Its day and its seconds, either of which may be NaN."""
    found = re.match(MOMENT, plain_digits(text))
    if found is None:
        return np.nan, np.nan
    pieces = dict(zip(_PIECES, found.groups(""), strict=True))
    half = {"am": 0, "午前": 0, "pm": 1, "午後": 1}.get(
        (pieces.pop("before") + pieces.pop("after")).lower(), -1
    )
    numbers = [np.array([int(piece or -1)]) for piece in pieces.values()] + [np.array([half])]
    return float(_days(text, *numbers[:3])[0]), float(_seconds(*numbers[3:])[0])


def day_name(day: float) -> str:
    return _date(day).isoformat()


def monday_of(days: Array) -> Array:
    return np.asarray(days - weekday_of(days))


def weekday_of(days: Array) -> Array:
    return np.asarray((days + _EPOCH.weekday()) % 7)


def week_name(monday: float) -> str:
    year, week, _ = _date(monday).isocalendar()
    return f"{year}-W{week:02}"


def parse_week(text: str) -> float:
    found = re.fullmatch(r"(\d{4})-?W(\d\d?)", plain_digits(text).upper())
    try:
        return (
            (datetime.date.fromisocalendar(int(found[1]), int(found[2]), 1) - _EPOCH).days
            if found
            else np.nan
        )
    except ValueError:
        return np.nan


def month_of(days: Array) -> Array:
    months = np.nan_to_num(days).astype("datetime64[D]").astype("datetime64[M]").astype(float)
    return np.where(np.isnan(days), np.nan, months)


def month_name(month: float) -> str:
    return str(np.datetime64(int(month), "M"))


def parse_month(text: str) -> float:
    found = re.fullmatch(r"(\d{4})[-/.年](0?[1-9]|1[0-2])月?", plain_digits(text))
    return (int(found[1]) - _EPOCH.year) * 12 + int(found[2]) - 1 if found else np.nan


def parse_weekday(text: str) -> float:
    word = text.strip()
    for number, (english, japanese) in enumerate(zip(WEEKDAYS, "月火水木金土日", strict=True)):
        if word.title().startswith((english, japanese)):
            return number
    return np.nan


def _date(day: float) -> datetime.date:
    return _EPOCH + datetime.timedelta(days=int(day))


def _days(name: str, first: Array, second: Array, third: Array) -> Array:
    year_first = first >= 1000
    others = (first >= 0) & ~year_first
    day_first, month_first = (first[others] > 12).any(), (second[others] > 12).any()
    is_either = (first[others] == second[others]).all()
    if (third[others] < 1000).any() or (day_first == month_first and not is_either):
        raise InputError(
            msg(
                "“{name}” does not show which number is the year, the month and the day. Write dates year first, as 2026-10-05.",
                name=name,
            )
        )
    month, day = (second, first) if day_first else (first, second)
    return _calendar(
        np.where(year_first, first, third),
        np.where(year_first, second, month),
        np.where(year_first, third, day),
    )


def _calendar(year: Array, month: Array, day: Array) -> Array:
    months = ((year.astype(np.int32) - _EPOCH.year) * 12 + month - 1).astype("datetime64[M]")
    start, end = (each.astype("datetime64[D]").astype(float) for each in (months, months + 1))
    exists = (year >= 1000) & (month >= 1) & (month <= 12) & (day >= 1) & (start + day <= end)
    return np.where(exists, start + day - 1, np.nan)


def _seconds(hours: Array, minutes: Array, seconds: Array, half: Array) -> Array:
    clock = np.where(half >= 0, hours % 12 + 12 * half, hours).astype(float)
    total = clock * 3600 + np.maximum(minutes, 0) * 60 + np.maximum(seconds, 0)
    return np.where((hours >= 0) & (clock < 24), total, np.nan)


def _of_numbers(numbers: Array) -> Moments:
    """Excel's own day numbers, and dates such as 20261005."""
    is_compact = (numbers >= _COMPACT_DATES[0]) & (numbers <= _COMPACT_DATES[1])
    if is_compact.any():
        digits = np.where(is_compact, numbers, 0).astype(np.int32)
        days = _calendar(digits // 10_000, digits // 100 % 100, digits % 100)
        return Moments(days, np.full(len(days), np.nan))
    serial = np.where((numbers >= _EXCEL_DAYS[0]) & (numbers <= _EXCEL_DAYS[1]), numbers, np.nan)
    days, seconds = np.divmod(np.round(serial * SECONDS_A_DAY), SECONDS_A_DAY)
    return Moments(days + _EXCEL_EPOCH, seconds if (seconds > 0).any() else seconds * np.nan)
