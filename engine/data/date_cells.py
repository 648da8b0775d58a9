"""Reads a column's cells as dates and times of day."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from engine.data.dates import SECONDS_A_DAY, day_name
from engine.data.matrix import Array
from engine.data.number_cells import number_sql, plain_sql
from engine.data.slices import DATE_ORDERS, DateOrder
from engine.data.table import DataTable, table_of_query
from engine.data.workspace import literal
from engine.data.written_dates import HALVES, LATEST_SECOND, MOMENT, PIECES, day_of, split_moment
from engine.system.progress import Progress
from engine.text import Message, msg
from engine.text.errors import InputError
from engine.text.typed_numbers import parse_decimal

HAS_DIGITS = "coalesce(regexp_matches(c{column}, '[0-9０-９]'), false)"

_ORDER_NAMES = {
    "ymd": msg("Year first: {date}"),
    "dmy": msg("Day first: {date}"),
    "mdy": msg("Month first: {date}"),
}
_EXCEL_EPOCH = -25_569  # Its day 0, 1899-12-30.
_EXCEL_DAYS = (18_000, 75_000)  # From 1949 to 2105.
_COMPACT_DATES = (19_000_101, 21_001_231)
_FIRST_DAY = -354_285  # Of the year 1000.
_MOST_DATES, _CELLS_TRIED = 100_000, 300
_PLAIN = re.compile(
    r"(\d{4}|\d\d?)([-/.年])\d\d?([-/.月])(?:\d{4}|\d\d?)(日?)"
    r"(?:([T ])\d\d?:\d\d(:\d\d(\.\d{1,6})?)?(Z|[-+]\d\d:?\d\d)?)?"
)


@dataclass(frozen=True)
class Moments:
    """Holds each cell's day and time, with NaN where it has none."""

    days: Array  # Since 1970.
    seconds: Array  # Since midnight.
    order: DateOrder | None = None


class UnclearDates(InputError):
    """The column does not show which number is the day. `answers` names each way to read it."""

    def __init__(self, column: str, cell: str, days: dict[DateOrder, float]) -> None:
        self.question = msg("“{name}” has dates such as {text}. Which comes first?")
        self.question = self.question.fill(name=column, text=cell)
        self.answers: dict[DateOrder, Message] = {
            order: _ORDER_NAMES[order].fill(date=day_name(day)) for order, day in days.items()
        }
        problem = msg(
            "“{name}” has dates such as {text}, and does not show which number is the day and which the month.",
            name=column,
            text=cell,
        )
        super().__init__(problem, ", ".join(f"{column}[:PART]:{order}" for order in days))


def read_moments(
    table: DataTable, column: int, order: DateOrder | None, progress: Progress
) -> Moments:
    cells = list(dict.fromkeys(row[column] for row in table.sample))
    cells = [cell for cell in cells if any(map(str.isdigit, cell))]
    cells = cells[:: len(cells) // _CELLS_TRIED + 1]
    if cells and all(parse_decimal(cell) is not None for cell in cells):
        return _of_numbers(table.fetch([number_sql(table, column)], progress)[0])
    return _of_plain_cells(table, column, cells, order, progress) or _of_any_cells(
        table, column, order, progress
    )


def may_be_date(number: float) -> bool:
    return any(low <= number <= high for low, high in (_EXCEL_DAYS, _COMPACT_DATES))


def _readings(dates: list[str], order: DateOrder | None) -> dict[DateOrder, Array]:
    """Returns the different results of those orders that read the most."""
    orders = (order,) if order else DATE_ORDERS
    days = {each: np.array([day_of(date, each) for date in dates], float) for each in orders}
    fewest = min(np.isnan(each).sum() for each in days.values())
    best: dict[DateOrder, Array] = {}
    for each, read in days.items():
        is_new = not any(np.array_equal(read, other, equal_nan=True) for other in best.values())
        if is_new and np.isnan(read).sum() == fewest:
            best[each] = read
    return best


def _of_plain_cells(
    table: DataTable, column: int, cells: list[str], order: DateOrder | None, progress: Progress
) -> Moments | None:
    """Reads dates several times more quickly, where every cell has a form that the sample shows."""
    shapes = list(map(_PLAIN.fullmatch, cells))
    readings = _readings([split_moment(cell)[0] for cell in cells], order)
    if not (shapes and all(shapes) and len(readings) == 1):
        return None
    [(order, sampled)] = readings.items()
    if any(len(shape[1]) < 4 for shape in shapes if shape):
        # Such as 01/01/2026 alone, which does not speak for the rest of the column.
        others = (each for each in DATE_ORDERS if each != order)
        dates = [split_moment(cell)[0] for cell in cells]
        if any(np.array_equal(_readings(dates, each)[each], sampled) for each in others):
            return None
    forms = Counter(_form(shape, order) for shape in shapes if shape)
    tried = [f"epoch(try_strptime(c{column}, {literal(form)}))" for form, _ in forms.most_common(4)]
    unread = f"CASE WHEN {HAS_DIGITS.format(column=column)} THEN '-inf' ELSE 'NaN' END::DOUBLE"
    [stamps] = table.fetch([f"coalesce({', '.join(tried)}, {unread})"], progress)
    if (stamps < _FIRST_DAY * SECONDS_A_DAY).any():
        return None
    days = np.floor(stamps / SECONDS_A_DAY)
    stamps -= days * SECONDS_A_DAY
    has_times = any("%H" in form for form in forms)
    seconds = np.floor(stamps, out=stamps) if has_times else stamps * np.nan
    return Moments(days.astype(np.float32), seconds.astype(np.float32), order)


def _form(shape: re.Match[str], order: DateOrder) -> str:
    start, first_mark, second_mark, ending, gap, seconds, fraction, zone = shape.groups("")
    first, second, third = list("Ymd" if len(start) == 4 else order.replace("y", "Y"))
    clock = f"{gap}%H:%M{':%S' * bool(seconds)}{'.%f' * bool(fraction)}{zone}" if gap else ""
    return f"%{first}{first_mark}%{second}{second_mark}%{third}{ending}{clock}"


def _of_any_cells(
    table: DataTable, column: int, order: DateOrder | None, progress: Progress
) -> Moments:
    """DuckDB parts the date from the time. Each different date is then read once."""
    halves = " ".join(f"WHEN '{word}' THEN {half}" for word, half in HALVES.items())
    hour = "TRY_CAST(m.hours AS INTEGER)"
    clock = (
        f"coalesce({hour} % 12 + 12 * CASE lower(m.before || m.after) {halves} END, {hour}) * 3600"
        " + coalesce(TRY_CAST(m.minutes AS INTEGER), 0) * 60"
        " + coalesce(TRY_CAST(m.seconds AS INTEGER), 0)"
    )
    matched = f"SELECT regexp_extract({plain_sql(column)}, '{MOMENT}', {list(PIECES)}) AS m"
    query = f"SELECT coalesce(m.date, '') AS c0, {clock} AS c1 FROM ({matched} FROM {table.source})"
    parted = table_of_query(table.workspace, query, ("date", "time"), progress)
    with table.workspace.cursor(progress) as cursor:
        known = cursor.execute(
            f"SELECT DISTINCT hash(c0), c0 FROM {parted.source} ORDER BY 1 LIMIT {_MOST_DATES}"
        ).fetchall()
    keys, seconds = parted.fetch(
        ["hash(c0)", f"coalesce(CASE WHEN c1 < {LATEST_SECOND} THEN c1 END, 'NaN'::FLOAT)"],
        progress,
    )
    if len(known) == _MOST_DATES:
        return Moments(seconds * np.nan, seconds * np.nan)
    dates = [date for _, date in known]
    readings = _readings(dates, order)
    if len(readings) > 1:
        spread = np.ptp(list(readings.values()), axis=0)
        example = min(np.flatnonzero(spread > 0), key=dates.__getitem__, default=None)
        if example is not None:
            meanings = {each: read[example] for each, read in readings.items()}
            raise UnclearDates(table.names[column], dates[example], meanings)
    order, read = next(iter(readings.items()))
    places = np.searchsorted(np.array([key for key, _ in known], np.uint64), keys)
    days = read.astype(np.float32)[places] + (seconds >= SECONDS_A_DAY)
    return Moments(days, seconds % SECONDS_A_DAY, order)


def _of_numbers(numbers: Array) -> Moments:
    """Reads Excel's own day numbers, and dates such as 20261005."""
    is_compact = (numbers >= _COMPACT_DATES[0]) & (numbers <= _COMPACT_DATES[1])
    if is_compact.any():
        digits = np.where(is_compact, numbers, 0).astype(np.int32)
        days = _calendar(digits // 10_000, digits // 100 % 100, digits % 100)
        return Moments(days, days * np.nan)
    serial = np.where((numbers >= _EXCEL_DAYS[0]) & (numbers <= _EXCEL_DAYS[1]), numbers, np.nan)
    days, seconds = np.divmod(np.round(serial * SECONDS_A_DAY), SECONDS_A_DAY)
    return Moments(days + _EXCEL_EPOCH, seconds if (seconds > 0).any() else seconds * np.nan)


def _calendar(year: Array, month: Array, day: Array) -> Array:
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    start, end = (each.astype("datetime64[D]").astype(float) for each in (months, months + 1))
    exists = (month >= 1) & (month <= 12) & (day >= 1) & (start + day <= end)
    return np.where(exists, start + day - 1, np.nan)
