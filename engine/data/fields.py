"""A field's value for each case, read from the kept table: as groups, or as something ordered."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.data import dates
from engine.data.cases import Cases, tally
from engine.data.limits import MAX_GROUPS
from engine.data.matrix import Array
from engine.data.number_cells import number_sql
from engine.data.slices import BLANK, Field, Part
from engine.data.spelling import label_key, natural_order, tidy
from engine.data.table import DataTable
from engine.data.text_cells import Coded, read_coded
from engine.data.workspace import literal
from engine.system.progress import Progress
from engine.text import Message, msg
from engine.text.errors import InputError
from engine.text.messages import shorten
from engine.text.typed_numbers import parse_decimal, plain_digits


@dataclass(frozen=True, eq=False)
class Levels:
    names: tuple[str, ...]
    codes: Array  # One for each case.


@dataclass(frozen=True)
class _Naming:
    name: Callable[[float], str]
    parse: Callable[[str], float]  # NaN for text that names none.
    example: str


def _number(text: str) -> float:
    number = parse_decimal(text)
    return np.nan if number is None else float(number)


_NAMINGS: dict[Part, _Naming] = {
    "day": _Naming(dates.day_name, lambda text: dates.parse_moment(text)[0], "2026-10-05"),
    "week": _Naming(dates.week_name, dates.parse_week, "2026-W41"),
    "month": _Naming(dates.month_name, dates.parse_month, "2026-10"),
    "weekday": _Naming(lambda day: dates.WEEKDAYS[int(day)], dates.parse_weekday, "Mon"),
    "hour": _Naming(lambda hour: str(int(hour)), _number, "20"),
    "quartile": _Naming(lambda q: f"Q{int(q)}", lambda text: _number(text.lstrip(" Qq")), "Q1"),
}


class FieldReader:
    """Each column is read from the table once. `cases` are all those of the data set."""

    def __init__(self, table: DataTable, cases: Cases, field: Field, progress: Progress) -> None:
        self._table, self._cases, self._field, self._progress = table, cases, field, progress
        self._column = table.column(field.column)

    def levels(self) -> Levels:
        key = "levels", self._table, self._field
        return self._cases.memo.get(key, self._of_parts if self._field.part else self._of_words)

    def is_one_of(self, values: tuple[str, ...]) -> Array:
        values = tuple(tidy(value) or BLANK for value in values)
        if part := self._field.part:
            ordinals = self._ordinals(part)
            named = [self._parsed(value, part) for value in values if value != BLANK]
            return np.asarray(np.isin(ordinals, named) | (np.isnan(ordinals) & (BLANK in values)))
        coded, keys = self._coded(), set(map(label_key, values))
        if coded is None:  # Too many values to compare them one by one, as in a column of ids.
            cell = f"coalesce(nullif(trim(c{self._column}), ''), '{BLANK}')"
            test = f"{cell} IN ({', '.join(map(literal, values))})"
            return self._cases.pick(self._table.fetch([test], self._progress)[0])
        is_named = [label_key(tidy(spelling) or BLANK) in keys for spelling in coded.spellings]
        return np.asarray(np.array(is_named)[self._cases.pick(coded.codes)])

    def beside(self, bound: str) -> tuple[Array, float]:
        """Each case's value, and the bound on the same scale."""
        if part := self._field.part:
            return self._ordinals(part), self._parsed(bound, part)
        if not np.isnan(number := _number(bound)):
            return self._numbers(), number
        day, seconds = dates.parse_moment(bound)
        if np.isnan(day) and np.isnan(seconds):
            raise InputError(msg("“{text}” is not a number or a date.", text=shorten(bound, 30)))
        if np.isnan(seconds):
            return self._days(), day  # Up to a day includes all of that day.
        if np.isnan(day):
            return self._seconds(), seconds
        moments = self._days() * dates.SECONDS_A_DAY + np.nan_to_num(self._moments().seconds)
        return moments, day * dates.SECONDS_A_DAY + seconds

    def _of_words(self) -> Levels:
        coded = self._coded()
        if coded is None:
            raise self._too_many()
        codes = self._cases.pick(coded.codes)
        times = tally([codes], (len(coded.spellings),), None)
        shown: dict[str, str] = {}  # The commonest spelling names its group.
        for code in np.argsort(-times, kind="stable")[: np.count_nonzero(times)]:
            text = tidy(coded.spellings[code]) or BLANK
            shown.setdefault(label_key(text), text)
        if len(shown) > MAX_GROUPS:
            raise self._too_many()
        names = sorted(shown.values(), key=natural_order)
        place = {label_key(name): index for index, name in enumerate(names)}
        recoded = [place.get(label_key(tidy(each) or BLANK), 0) for each in coded.spellings]
        return Levels(tuple(names), np.array(recoded, dtype=np.int16)[codes])

    def _of_parts(self) -> Levels:
        assert self._field.part
        ordinals = self._ordinals(self._field.part)
        distinct = np.unique(ordinals)
        if len(distinct) > MAX_GROUPS:
            raise self._too_many()
        name = _NAMINGS[self._field.part].name
        names = tuple(BLANK if np.isnan(each) else name(each) for each in distinct)
        return Levels(names, np.searchsorted(distinct, ordinals).astype(np.int16))

    def _ordinals(self, part: Part) -> Array:
        of_days: dict[Part, Callable[[Array], Array]] = {
            "day": np.asarray,
            "week": dates.monday_of,
            "month": dates.month_of,
            "weekday": dates.weekday_of,
        }
        if part in of_days:
            return of_days[part](self._days())
        return np.floor(self._seconds() / 3600) if part == "hour" else self._quartiles()

    def _quartiles(self) -> Array:
        numbers, weights = self._numbers(), self._cases.weights
        known = ~np.isnan(numbers)
        counted = weights[known] if weights is not None and weights[known].any() else None
        cuts = np.quantile(
            numbers[known], [0.25, 0.5, 0.75], method="inverted_cdf", weights=counted
        )
        return np.where(known, np.searchsorted(cuts, numbers) + 1, np.nan)

    def _coded(self) -> Coded | None:
        table, column = self._table, self._column
        return table.memo.get(("coded", column), lambda: read_coded(table, column, self._progress))

    def _numbers(self) -> Array:
        table, column = self._table, self._column
        numbers = table.memo.get(
            ("numbers", column), lambda: table.fetch([number_sql(table, column)], self._progress)[0]
        )
        lack = msg("“{name}” does not hold numbers: it has “{text}”.")
        return self._checked(self._cases.pick(numbers), lack)

    def _moments(self) -> dates.Moments:
        table, column = self._table, self._column
        found = table.memo.get(
            ("moments", column), lambda: dates.read_moments(table, column, self._progress)
        )
        return dates.Moments(self._cases.pick(found.days), self._cases.pick(found.seconds))

    def _days(self) -> Array:
        lack = msg("“{name}” does not hold dates such as 2026-10-05: it has “{text}”.")
        return self._checked(self._moments().days, lack)

    def _seconds(self) -> Array:
        moments = self._moments()
        seconds = moments.seconds
        if not np.isnan(seconds).all():
            # Among dates with times, a spreadsheet writes midnight as the date alone.
            seconds = np.where(np.isnan(seconds) & ~np.isnan(moments.days), 0, seconds)
        return self._checked(seconds, msg("“{name}” does not hold times of day: it has “{text}”."))

    def _checked(self, values: Array, lack: Message) -> Array:
        """A word may stand for a missing value, but digits that were not understood may not."""
        unread = np.isnan(values)
        if not unread.any():
            return values
        table, column = self._table, self._column
        test = f"coalesce(regexp_matches(c{column}, '[0-9０-９]'), false)"
        has_digits = table.memo.get(
            ("digits", column), lambda: table.fetch([test], self._progress)[0]
        )
        wrong = np.flatnonzero(unread if unread.all() else unread & self._cases.pick(has_digits))
        if not len(wrong):
            return values
        row = wrong[0] if self._cases.rows is None else self._cases.rows[wrong[0]]
        with table.workspace.cursor(self._progress) as cursor:
            [(cell,)] = cursor.execute(
                f"SELECT c{column} FROM {table.source} LIMIT 1 OFFSET {row}"
            ).fetchall()
        raise InputError(lack.fill(name=self._field.column, text=shorten(cell or "", 30)))

    def _parsed(self, text: str, part: Part) -> float:
        naming = _NAMINGS[part]
        value = naming.parse(plain_digits(text))
        if np.isnan(value):
            problem = msg("“{text}” is not a value of “{name}”. Write it like {example}.")
            raise InputError(
                problem.fill(text=shorten(text, 30), name=str(self._field), example=naming.example)
            )
        return value

    def _too_many(self) -> InputError:
        problem = msg(
            "“{name}” has too many different values: there can be at most {limit} groups."
        )
        return InputError(problem.fill(name=str(self._field), limit=MAX_GROUPS))
