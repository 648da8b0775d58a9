"""The ways to divide some cases by their columns, without those that only restate the result."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.data.cases import Cases, tally
from engine.data.dataset import Dataset
from engine.data.date_cells import UnclearDates
from engine.data.fields import FieldReader, number_text
from engine.data.matrix import Array
from engine.data.offered_fields import Offer, columns_in_use, offers
from engine.data.slices import BLANK, Between, Bound, Condition, DateOrder, Field, OneOf, Part
from engine.data.table import DataTable, table_of_query
from engine.importing.cases.profile import Profile
from engine.importing.words.names import EXACT, is_verdict, names_a_kind, names_someone
from engine.stats.comparing.weak_slices import LEAST_CASES, Facet
from engine.system.progress import Progress
from engine.text.errors import InputError

MOST_COLUMNS = 100

_MOST_PERIODS = 16
_DAY, _NIGHT = 8, 20
_MOST_KINDS, _FEWEST_PEOPLE = 50, 4
# Ann Lee, LEE, Ann, 山田 太郎, or an email address.
_PERSON = re.compile(
    r"[A-Z][^\W\d]*\.?,?(?:[ '-][A-Z][^\W\d]*\.?)*[ ][A-Z][^\W\d]+|[^\W\dA-Za-z]{1,6}[ \u3000][^\W\dA-Za-z]{1,6}|\S+@\S+"
)
_MODEL_AUC, _MODEL_AGREEMENT = 0.75, 0.75


@dataclass(frozen=True)
class Division(Facet):
    conditions: tuple[Condition, ...]  # One for each code.


def searched_columns(dataset: Dataset) -> list[Offer]:
    """Leaves out names and ids, and what holds a class, a score, a prediction or whether that was right."""
    table, in_use = dataset.table, columns_in_use(dataset)
    if table is None:
        return []

    def profile(name: str) -> Profile:
        return Profile(table.names.index(name), name, table.sample)

    actual = dataset.record.roles.get("actual", ()) if dataset.record else ()
    truth = profile(actual[0]) if actual and actual[0] in table.names else None
    free = [offer for offer in offers(dataset) if offer.groups and offer.column not in in_use]
    kept = [offer for offer in free if not _is_ruled_out(offer, profile(offer.column), truth)]
    return kept[:MOST_COLUMNS]


def row_hashes(dataset: Dataset, columns: list[Offer], progress: Progress) -> Array:
    """Hashes each row's cells in these columns, to order the cases whatever the file's order."""
    table, names = dataset.table, sorted(offer.column for offer in columns)
    assert table
    cells = ", ".join(f"coalesce(c{table.names.index(name)}, '')" for name in names)
    return table.memo.get(("hashes", *names), lambda: table.fetch([f"hash({cells})"], progress)[0])


def divisions(
    dataset: Dataset,
    columns: list[Offer],
    rows: Array,
    orders: dict[str, DateOrder],
    progress: Progress,
) -> tuple[list[Division], tuple[str, ...]]:
    """Returns the divisions for these rows of the table, which may repeat, and the columns whose
    dates are unclear.

    Plain values come before parts and ranges.
    """
    assert dataset.table
    distinct, places, times = np.unique(rows, return_inverse=True, return_counts=True)
    table = _excerpt(dataset.table, [offer.column for offer in columns], distinct, progress)
    cases = Cases((), np.zeros(len(distinct), np.int16), (), times)
    found: list[Division] = []
    unclear: dict[str, None] = {}
    for offer in sorted(columns, key=lambda offer: bool(offer.parts)):
        for part in _parts(offer):
            progress.step()
            field = Field(offer.column, part, order=orders.get(offer.column))
            try:
                divided = list(_divided(FieldReader(table, cases, field, progress), field))
            except InputError as error:  # A column that cannot be read makes no slices.
                if isinstance(error, UnclearDates):
                    unclear[offer.column] = None
                continue
            if part not in ("day", "week") or len(divided[0][1]) <= _MOST_PERIODS:
                found += [Division(field.column, c[places], tuple(each)) for c, each in divided]
    return found, tuple(unclear)


def restates(codes: Array, actual: Array, is_wrong: Array, scores: Array | None) -> bool:
    """Whether the levels follow from the class, from being wrong, or from the score."""
    shape = int(actual.max()) + 1, int(codes.max()) + 1
    outcomes = tally([actual, codes, is_wrong], (*shape, 2), None)
    cases = outcomes.sum(axis=2)
    # How often two neighbours of one class would differ in level, in a random order.
    mixing = (cases.sum(axis=1) - (cases**2).sum(axis=1) / np.maximum(cases.sum(axis=1), 1)).sum()
    unexplained = outcomes.min(axis=2).sum() / max(outcomes.sum(axis=1).min(axis=1).sum(), 1)
    is_sparse = np.count_nonzero(cases) * LEAST_CASES / 4 > len(codes)
    if not mixing or (unexplained <= 0.02 and not is_sparse):
        return True
    if scores is None:
        return False
    ties = np.random.default_rng(0).random(len(codes))
    changes = np.count_nonzero(np.diff(codes[np.lexsort((ties, scores, actual))]))
    return bool(changes <= min(4 * np.count_nonzero(cases) + 0.02 * mixing, 0.25 * mixing))


def _is_ruled_out(offer: Offer, column: Profile, truth: Profile | None) -> bool:
    if is_verdict(column.header) or (column.may_be_id and column.is_row_number):
        return True
    if _identifies_someone(offer, column):
        return True
    if column.name.role in ("predicted", "score") and (
        column.name.rank == EXACT or column.is_probability
    ):
        return True
    if truth is None:
        return False
    if column.shares_labels(truth):  # Another model's predictions.
        return column.name.role == "predicted" or _agreement(column, truth) >= _MODEL_AGREEMENT
    return column.is_probability and column.ranks(truth) >= _MODEL_AUC


def _identifies_someone(offer: Offer, column: Profile) -> bool:
    """Judges by the heading, and under any other heading by what the values look like."""
    if names_someone(column.header) or (
        column.is_id and not offer.repeats and "quartile" in offer.parts
    ):
        return True
    if column.is_numeric or offer.parts or names_a_kind(column.header):
        # Long whole numbers are record numbers, and no measure of anything.
        lengths = set(map(len, column.keys))
        is_long = column.is_counts and len(lengths) == 1 and min(lengths) > 5
        return is_long and "day" not in offer.parts and not names_a_kind(column.header)
    values = set(column.values)
    people = sum(bool(_PERSON.fullmatch(value.strip())) for value in values)
    are_people = 2 * people > len(values) >= _FEWEST_PEOPLE
    return are_people or column.is_serial or len(column.keys) > _MOST_KINDS


def _agreement(column: Profile, truth: Profile) -> float:
    """Returns the mean over the classes, so that a rare flag does not pass for a model of a rare class."""
    own, actual = np.array(column.cells), np.array(truth.cells)
    return float(np.mean([(own[actual == label] == label).mean() for label in set(truth.cells)]))


def _excerpt(table: DataTable, names: list[str], rows: Array, progress: Progress) -> DataTable:
    """Makes one pass over the file, whatever the number of columns."""
    is_kept = np.zeros(table.rows, bool)
    is_kept[rows] = True
    cells = ", ".join(f"c{table.names.index(name)} AS c{i}" for i, name in enumerate(names))
    query = f"SELECT {cells} FROM {table.source} POSITIONAL JOIN marks WHERE is_kept"
    views = {"marks": {"is_kept": is_kept}}
    excerpt = table_of_query(table.workspace, query, names, progress, views)
    return replace(excerpt, decimal_comma_likely=table.decimal_comma_likely)


def _parts(offer: Offer) -> list[Part | None]:
    return [*offer.parts] if offer.parts else [None]


def _divided(reader: FieldReader, field: Field) -> Iterator[tuple[Array, list[Condition]]]:
    whole = Field(field.column, order=field.order)
    if field.part == "quartile":
        numbers, limits = reader.values.numbers(), np.unique(reader.quartile_limits())
        lows = [None, *(Bound(number_text(limit), False) for limit in limits)]
        highs = [*(Bound(number_text(limit)) for limit in limits), None]
        ranges = [Between(whole, low, high) for low, high in zip(lows, highs, strict=True)]
        codes = np.where(np.isnan(numbers), len(ranges), np.searchsorted(limits, numbers))
        yield codes, [*ranges, OneOf(Field(field.column, "quartile"), (BLANK,))]
    elif field.part == "hour":
        hours, blank = reader.values.seconds() // 3600, OneOf(field, (BLANK,))
        for starts in ((_DAY, _NIGHT), range(0, 24, 4)):
            spans = list(zip(starts, [*starts[1:], starts[0] or 24], strict=True))
            codes = (np.searchsorted(starts, hours, "right") - 1) % len(spans)
            ranges = [Between(field, Bound(f"{a}"), Bound(f"{b}", False), a > b) for a, b in spans]
            yield np.where(np.isnan(hours), len(spans), codes), [*ranges, blank]
    else:
        levels = reader.levels()
        yield levels.codes, [OneOf(field, (name,)) for name in levels.names]
