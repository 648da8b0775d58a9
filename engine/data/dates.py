"""The parts of a date, and their names. A day is counted from 1970."""

import datetime
import re
from collections.abc import Sequence

import numpy as np

from engine.data.matrix import Array
from engine.data.written_dates import EPOCH, day_of
from engine.text import msg
from engine.text.typed_numbers import plain_digits

SECONDS_A_DAY = 86_400
WEEKDAY_NAMES = {
    each.template: each
    for each in (msg("Mon"), msg("Tue"), msg("Wed"), msg("Thu"), msg("Fri"), msg("Sat"), msg("Sun"))
}
WEEKDAYS = tuple(WEEKDAY_NAMES)


def day_name(day: float) -> str:
    return _date(day).isoformat()


def monday_of(days: Array) -> Array:
    return np.asarray(days - weekday_of(days))


def weekday_of(days: Array) -> Array:
    return np.asarray((days + EPOCH.weekday()) % 7)


def week_name(monday: float) -> str:
    year, week, _ = _date(monday).isocalendar()
    return f"{year}-W{week:02}"


def parse_week(text: str) -> float:
    found = re.fullmatch(r"(\d{4})-?W(\d\d?)", plain_digits(text).upper())
    try:
        return (
            (datetime.date.fromisocalendar(int(found[1]), int(found[2]), 1) - EPOCH).days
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
    return (int(found[1]) - EPOCH.year) * 12 + int(found[2]) - 1 if found else np.nan


def parse_weekday(text: str) -> float:
    word = text.strip()
    for number, (english, japanese) in enumerate(zip(WEEKDAYS, "月火水木金土日", strict=True)):
        if word.title().startswith((english, japanese)):
            return number
    return np.nan


def places_in_time(names: Sequence[str]) -> tuple[int, ...] | None:
    """Steps from the first, if these are rising days, weeks or months."""

    def parse_day(text: str) -> float:
        return day_of(text, "ymd") if text[:4].isdigit() else np.nan

    for parse, step in ((parse_day, 1), (parse_week, 7), (parse_month, 1)):
        if names and not np.isnan(first := parse(names[0])):
            places = (np.array(list(map(parse, names))) - first) / step
            return tuple(map(int, places)) if (np.diff(places) > 0).all() else None
    return None


def _date(day: float) -> datetime.date:
    return EPOCH + datetime.timedelta(days=int(day))
