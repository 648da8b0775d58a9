"""A field's value for each case, read from the kept table: as groups, or as something ordered."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.data import dates
from engine.data.cases import Cases, tally
from engine.data.column_values import ColumnValues
from engine.data.limits import MAX_GROUPS
from engine.data.matrix import Array
from engine.data.slices import BLANK, Between, Field, Part
from engine.data.spelling import label_key, natural_order, tidy
from engine.data.table import DataTable
from engine.data.workspace import literal
from engine.data.written_dates import LATEST_SECOND, parse_moment, split_moment
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import shorten
from engine.text.typed_numbers import parse_decimal, plain_digits

_LAST_HOUR = 24


@dataclass(frozen=True, eq=False)
class Levels:
    names: tuple[str, ...]
    codes: Array  # One for each case.


@dataclass(frozen=True)
class _Naming:
    name: Callable[[float], str]
    parse: Callable[[str], float]  # NaN for text that names none.
    example: str
    of_step: Callable[[Array], Array] = np.asarray  # From the day, for a part of a date.


def _number(text: str) -> float:
    number = parse_decimal(text)
    return np.nan if number is None else float(number)


def _hour(text: str) -> float:
    date, seconds = split_moment(text)
    hour = _number(text) if date else seconds / 3600
    return hour - _LAST_HOUR if _LAST_HOUR < hour < LATEST_SECOND / 3600 else hour


_NAMINGS: dict[Part, _Naming] = {
    "day": _Naming(dates.day_name, lambda text: parse_moment(text)[0], "2026-10-05"),
    "week": _Naming(dates.week_name, dates.parse_week, "2026-W41", dates.monday_of),
    "month": _Naming(dates.month_name, dates.parse_month, "2026-10", dates.month_of),
    "weekday": _Naming(
        lambda day: dates.WEEKDAYS[int(day)], dates.parse_weekday, "Mon", dates.weekday_of
    ),
    "hour": _Naming(lambda hour: str(int(hour)), _hour, "20"),
    "quartile": _Naming(lambda q: f"Q{int(q)}", lambda text: _number(text.lstrip(" Qq")), "Q1"),
}


def number_text(number: float) -> str:
    """It reads back as the very same number."""
    return repr(float(number)).removesuffix(".0")


class FieldReader:
    """`cases` are all those of the data set."""

    def __init__(self, table: DataTable, cases: Cases, field: Field, progress: Progress) -> None:
        self._table, self._cases, self._field, self._progress = table, cases, field, progress
        self.values = ColumnValues(table, cases, field, progress)

    def levels(self) -> Levels:
        key = "levels", self._table, self._field
        return self._cases.memo.get(key, self._of_parts if self._is_part else self._of_words)

    def is_one_of(self, values: tuple[str, ...]) -> Array:
        values = tuple(tidy(value) or BLANK for value in values)
        if self._is_part:
            ordinals, places = self._ordinals()
            named = [self._parsed(value) for value in values if value != BLANK]
            is_kept = np.isin(ordinals, named) | (np.isnan(ordinals) & (BLANK in values))
            return np.asarray(is_kept[places])
        coded, keys = self.values.coded(), set(map(label_key, values))
        if coded is None:  # Too many values to compare them one by one, as in a column of ids.
            cell = f"coalesce(nullif(trim(c{self.values.column}), ''), '{BLANK}')"
            test = f"{cell} IN ({', '.join(map(literal, values))})"
            return self._cases.pick(self._table.fetch([test], self._progress)[0])
        is_named = [label_key(tidy(spelling) or BLANK) in keys for spelling in coded.spellings]
        return np.asarray(np.array(is_named)[self._cases.pick(coded.codes)])

    def is_within(self, span: Between) -> Array:
        sides = []
        if low := span.low:
            found, limit = self.values_and_bound(low.value)
            sides.append(found >= limit if low.is_included else found > limit)
        if high := span.high:
            found, limit = self.values_and_bound(high.value)
            sides.append(found <= limit if high.is_included else found < limit)
        if len(sides) < 2:
            return sides[0] if sides else np.ones(self._cases.entries, bool)
        return np.asarray(sides[0] | sides[1] if span.wraps else sides[0] & sides[1])

    def values_and_bound(self, bound: str) -> tuple[Array, float]:
        """Returns each case's value, and the bound on the same scale."""
        if not self._is_part:
            return self.values.values_and_bound(bound)
        ordinals, places = self._ordinals()
        return ordinals[places], self._parsed(bound)

    def goes_round(self, bound: str) -> bool:
        """Whether the scale of that bound starts again after its end, as hours do."""
        if self._is_part:
            return self._field.part in ("hour", "weekday")
        if parse_decimal(bound) is None:
            return not split_moment(bound)[0]
        numbers = self.values.numbers()
        return not ((numbers < 0) | (numbers > _LAST_HOUR) | (numbers % 1 > 0)).any()

    def quartile_limits(self) -> Array:
        """Returns the highest value of each of the first three quarters."""
        if listed := self._cases.listed:
            return FieldReader(self._table, listed, self._field, self._progress).quartile_limits()

        def limits() -> Array:
            numbers, weights = self.values.numbers(), self._cases.repeats
            known = ~np.isnan(numbers)
            counted = weights[known] if weights is not None and weights[known].any() else None
            shares = [0.25, 0.5, 0.75]
            return np.quantile(
                numbers[known], shares, method="inverted_cdf", weights=counted, overwrite_input=True
            )

        return self._cases.memo.get(("quartiles", self._table, self._field.column), limits)

    def titles(self) -> dict[str, str]:
        """Returns titles for the levels whose names do not say what they hold."""
        if self._field.part == "week":
            weeks = (name for name in self.levels().names if name != BLANK)
            return {
                name: f"{dates.day_name(dates.parse_week(name))} ({name[-3:]})" for name in weeks
            }
        if self._field.part != "quartile":
            return {}
        a, b, c = (f"{limit:.6g}" for limit in self.quartile_limits())
        spans = f"≤{a}", f"{a}<x≤{b}", f"{b}<x≤{c}", f">{c}"
        return {f"Q{number}": f"Q{number} ({span})" for number, span in enumerate(spans, 1)}

    @property
    def _is_part(self) -> bool:
        return bool(self._field.part or self._field.cuts)

    @property
    def _naming(self) -> _Naming:
        if self._field.part:
            return _NAMINGS[self._field.part]
        names = _range_names(self._field.cuts)
        places = {label_key(name): place for place, name in enumerate(names)}
        return _Naming(
            lambda place: names[int(place)],
            lambda text: places.get(label_key(text), np.nan),
            names[0],
        )

    def _of_words(self) -> Levels:
        coded = self.values.coded()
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
        ordinals, places = self._ordinals()
        occurs = np.zeros(len(ordinals), bool)
        occurs[places] = True
        distinct = np.unique(ordinals[occurs])
        if len(distinct) > MAX_GROUPS:
            raise self._too_many()
        name = self._naming.name
        names = tuple(BLANK if np.isnan(each) else name(each) for each in distinct)
        return Levels(names, np.searchsorted(distinct, ordinals).astype(np.int16)[places])

    def _ordinals(self) -> tuple[Array, Array]:
        """Returns the part's values, and each case's place among them: calendars are slow case by case."""
        field = self._field
        source = field.part if field.part in (None, "hour", "quartile") else "day"
        key = "steps", self._table, field.column, source, field.cuts, field.order
        steps, places = self._cases.memo.get(key, lambda: _indexed(self._steps()))
        return self._naming.of_step(steps), places

    def _steps(self) -> Array:
        """Returns whole numbers, or NaN."""
        match self._field.part:
            case None:
                sides = [self.values.values_and_bound(cut) for cut in self._field.cuts]
                return _counted([found >= limit for found, limit in sides], sides[0][0])
            case "quartile":
                numbers = self.values.numbers()
                return _counted([numbers > limit for limit in self.quartile_limits()], numbers) + 1
            case "hour":
                return np.asarray(np.floor(self.values.seconds() / 3600))
        return self.values.days()

    def _parsed(self, text: str) -> float:
        naming = self._naming
        value = naming.parse(plain_digits(text))
        if np.isnan(value):
            problem = msg("“{text}” is not a value of “{name}”. Write it like {example}.")
            raise InputError(
                problem.fill(text=shorten(text, 30), name=str(self._field), example=naming.example)
            )
        return value

    def _too_many(self) -> InputError:
        problem = msg(
            "“{name}” has too many different values: there can be at most {limit} groups. Group numbers by quartile or by cuts, and dates by week or month."
        )
        return InputError(problem.fill(name=str(self._field), limit=MAX_GROUPS))


def _range_names(cuts: Sequence[str]) -> list[str]:
    inner = (f"{low}≤x<{high}" for low, high in itertools.pairwise(cuts))
    return [f"<{cuts[0]}", *inner, f"≥{cuts[-1]}"]


def _counted(passed: list[Array], values: Array) -> Array:
    """Returns how many of the limits each value has passed."""
    return np.where(np.isnan(values), np.float32(np.nan), np.sum(passed, axis=0, dtype=np.int16))


def _indexed(steps: Array) -> tuple[Array, Array]:
    low, high = int(np.fmin.reduce(steps)), int(np.fmax.reduce(steps))
    # fmin gives NaN the place after the last.
    places = np.fmin(steps - low, high - low + 1).astype(np.int32)
    return np.append(np.arange(low, high + 1.0), np.nan), places
