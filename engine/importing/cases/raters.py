"""Columns that are several raters' classes for the same cases."""

from dataclasses import replace

from engine.data.table import DataTable
from engine.importing.cases.profile import Profile
from engine.importing.choices import NO_COLUMN, Choices, Question, column_named
from engine.importing.words import names
from engine.text import msg

_FEWEST, _MOST = 3, 50


def alike_columns(table: DataTable) -> tuple[str, ...]:
    """Returns those that could be raters, if there are enough: they have the same classes."""
    columns = [Profile(place, name, table.sample) for place, name in enumerate(table.names[:_MOST])]
    labels = [c for c in columns if c.name.role is None and c.may_be_labels and c.repeats]
    alike = max(
        ([c for c in labels if c.shares_labels(each)] for each in labels), key=len, default=[]
    )
    return tuple(column.header for column in alike) if len(alike) >= _FEWEST else ()


def with_raters(table: DataTable, choices: Choices) -> Choices:
    """Gives the roles out. With no truth, the first rater stands in its place in the matrix."""
    raters = choices.raters
    if not (raters or choices.predicted or choices.score or choices.rivals):
        raters = tuple(filter(names.names_a_rater, table.names[:_MOST]))
        raters = raters if len(raters) >= _FEWEST else ()
    if not any(raters):
        return choices
    raters = tuple(table.names[column_named(table, name, "raters")] for name in raters)
    if not _FEWEST <= len(set(raters)) == len(raters) <= _MOST:
        raise Question(msg("Name from 3 to 50 different columns as raters."), "raters")
    named = [n for n in table.names if n not in raters and names.name_of(n).role == "actual"]
    truths = [name for name in named if names.name_of(name).rank > names.WEAK]
    first = Profile(table.names.index(raters[0]), "", table.sample)
    truths = truths or [
        n for n in named if Profile(table.names.index(n), n, table.sample).shares_labels(first)
    ]
    if choices.actual is None and len(truths) > 1:
        raise Question(msg("Choose the column that holds the actual class."), "actual")
    actual = choices.actual or next(iter(truths), raters[0])
    predicted, *others = (name for name in raters if name != actual)
    return replace(
        choices,
        raters=raters,
        actual=actual,
        predicted=predicted,
        score=NO_COLUMN,
        rivals=tuple(others),
    )
