"""A column's value for each case, as words, numbers or dates. Each is read from the table once."""

import numpy as np

from engine.data.cases import Cases
from engine.data.date_cells import HAS_DIGITS, Moments, UnclearDates, read_moments
from engine.data.dates import SECONDS_A_DAY, month_of, parse_month
from engine.data.matrix import Array
from engine.data.number_cells import number_sql
from engine.data.slices import DateOrder, Field
from engine.data.table import DataTable
from engine.data.text_cells import Coded, read_coded
from engine.data.written_dates import parse_moment
from engine.system.progress import Progress
from engine.text import Message, msg
from engine.text.errors import InputError
from engine.text.messages import shorten
from engine.text.typed_numbers import parse_decimal


class ColumnValues:
    """`cases` are all those of the data set."""

    def __init__(self, table: DataTable, cases: Cases, field: Field, progress: Progress) -> None:
        self._table, self._cases, self._field, self._progress = table, cases, field, progress
        self.column = table.column(field.column)

    def coded(self) -> Coded | None:
        """Returns a code for each row of the table."""
        table, column = self._table, self.column
        return table.memo.get(("coded", column), lambda: read_coded(table, column, self._progress))

    def numbers(self) -> Array:
        numbers = self._fetched("numbers", number_sql(self._table, self.column))
        return self._checked(numbers, msg("“{name}” does not hold numbers: it has “{text}”."))

    def days(self) -> Array:
        lack = msg("“{name}” does not hold dates such as 2026-10-05: it has “{text}”.")
        return self._checked(self._cases.pick(self._moments().days), lack)

    def seconds(self) -> Array:
        try:
            moments = self._moments()
        except UnclearDates as unclear:  # The time is the same in any order.
            moments = self._moments(next(iter(unclear.answers)))
        seconds, has_none = moments.seconds, np.isnan(moments.seconds)
        if has_none.any() and not has_none.all():
            # Among dates with times, a spreadsheet writes midnight as the date alone.
            seconds = np.where(has_none & ~np.isnan(moments.days), 0, seconds)
        lack = msg("“{name}” does not hold times of day: it has “{text}”.")
        return self._checked(self._cases.pick(seconds), lack)

    def values_and_bound(self, bound: str) -> tuple[Array, float]:
        """Returns each case's value, and the bound on the same scale."""
        if (number := parse_decimal(bound)) is not None:
            return self.numbers(), float(number)
        if not np.isnan(month := parse_month(bound)):
            return month_of(self.days()), month
        try:
            day, seconds = parse_moment(bound)
        except InputError:  # Then it is written as the column's own dates are.
            day, seconds = parse_moment(bound, self._moments().order)
        if np.isnan(day) and np.isnan(seconds):
            raise InputError(msg("“{text}” is not a number or a date.", text=shorten(bound, 30)))
        if np.isnan(seconds):
            return self.days(), day  # Up to a day includes all of that day.
        if np.isnan(day):
            return self.seconds(), seconds
        clock = np.nan_to_num(self._cases.pick(self._moments().seconds))
        return self.days() * np.float64(SECONDS_A_DAY) + clock, day * SECONDS_A_DAY + seconds

    def _moments(self, order: DateOrder | None = None) -> Moments:
        table, column, order = self._table, self.column, order or self._field.order
        return table.memo.get(
            ("moments", column, order), lambda: read_moments(table, column, order, self._progress)
        )

    def _fetched(self, kind: str, expression: str) -> Array:
        table = self._table
        return self._cases.pick(
            table.memo.get(
                (kind, self.column), lambda: table.fetch([expression], self._progress)[0]
            )
        )

    def _checked(self, values: Array, lack: Message) -> Array:
        """A word may stand for a missing value, but digits that were not understood may not."""
        unread = np.isnan(values)
        if not unread.any():
            return values
        if not unread.all():
            unread &= self._fetched("digits", HAS_DIGITS.format(column=self.column))
            if not unread.any():
                return values
        entry, rows = int(unread.argmax()), self._cases.rows
        with self._table.workspace.cursor(self._progress) as cursor:
            [(cell,)] = cursor.execute(
                f"SELECT c{self.column} FROM {self._table.source}"
                f" LIMIT 1 OFFSET {entry if rows is None else rows[entry]}"
            ).fetchall()
        raise InputError(lack.fill(name=self._field.column, text=shorten(cell or "", 30)))
