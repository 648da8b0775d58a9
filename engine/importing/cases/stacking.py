"""Notices when one file holds several models' answers for the same cases."""

from collections import defaultdict
from itertools import groupby

from engine.data.number_cells import number_sql
from engine.data.record import FILE_COLUMNS
from engine.data.spelling import natural_order
from engine.data.table import DataTable
from engine.data.workspace import literal
from engine.importing.cases.count_rows import is_unfolded
from engine.importing.cases.profile import Profile
from engine.importing.words import names
from engine.system.progress import Progress

_MOST_MODELS, _MOST_OFFERED = 200, 5000
_MOST_COLUMNS = 12
_FEWEST_CASES = 20  # For a likeness not to be chance.


def stacking_columns(
    table: DataTable,
    others: list[Profile],
    actual: int | None,
    count: int | None,
    within: set[int],
    progress: Progress,
) -> list[str]:
    """Returns the columns that tell the models apart, among rows that are alike in the columns `within`.

    `others` are the columns that have no role.
    """
    settings = [
        column
        for column in others[:200]
        if 2 <= len(column.keys) <= _MOST_MODELS
        and column.index not in within
        and not (names.names_a_part(column.header) or names.is_verdict(column.header))
    ]
    settings.sort(key=lambda column: not names.names_a_model(column.header))
    ids = [c for c in others[:200] if c.is_id and c.values and not names.names_a_model(c.header)]
    ids = [column for column in ids if column.header not in FILE_COLUMNS or not column.repeats]
    if actual is not None:
        ids += [c for c in others[:50] if c not in ids and _identifies_cases(c, table, actual)]
    repeating = [c for c in settings if c not in ids and len(c.keys) < len(c.values)][
        :_MOST_COLUMNS
    ]
    for case in _coming_again(table, ids[:3], progress) if repeating and ids else ():
        if crossed := _crossed_with(table, case, repeating, actual, within, progress):
            return crossed
    if actual is None:
        return []
    if in_turn := [c.header for c in repeating if _repeats_the_truth(c, table, actual, within)]:
        return in_turn[:1]
    # One study may have put the same patients to two tests.
    for part in [
        c for c in others[:_MOST_COLUMNS] if is_unfolded(table) and names.names_a_part(c.header)
    ]:
        for column in filter(_may_name_a_row, settings[:_MOST_COLUMNS]):
            if _has_the_same_cases(
                table, column, actual, count, {part.index, *within}, progress, 0.25
            ):
                return [column.header]
    return [
        column.header
        for column in settings[:_MOST_COLUMNS]
        if (names.names_a_model(column.header) or (count is not None and _may_name_a_row(column)))
        and _has_the_same_cases(table, column, actual, count, within, progress)
    ][:1]


def _coming_again(table: DataTable, ids: list[Profile], progress: Progress) -> list[Profile]:
    """Returns those whose first value is in more than one row. One pass serves them all."""
    counts = ", ".join(f"count_if(c{each.index} = {literal(each.values[0])})" for each in ids)
    with table.workspace.cursor(progress) as cursor:
        [times] = cursor.execute(f"SELECT {counts} FROM {table.source}").fetchall()
    return [each for each, n in zip(ids, times, strict=True) if (n or 0) > 1]


def _identifies_cases(column: Profile, table: DataTable, actual: int) -> bool:
    """Whether it is a text or a code that comes a few times over, each time with the same actual class."""
    if not _FEWEST_CASES <= len(column.keys) <= 0.6 * len(column.values) or column.has_fractions:
        return False
    return len({(row[column.index], row[actual]) for row in table.sample}) <= len(column.keys)


def _repeats_the_truth(column: Profile, table: DataTable, actual: int, within: set[int]) -> bool:
    """Whether each value has the same run of actual classes, too irregular to be a design."""
    runs = defaultdict(list)
    for row in table.sample:
        runs[row[column.index]].append(row[actual])
    first, *others = runs.values()
    lengths = [len(list(alike)) for _, alike in groupby(first)]
    is_irregular = len(lengths) > _FEWEST_CASES / 2 and len(set(lengths)) > 2
    return not within and is_irregular and all(other == first for other in others)


def _may_name_a_row(column: Profile) -> bool:
    return column.name.role == "actual" or not column.is_numeric


def models_in(
    table: DataTable, columns: list[str], progress: Progress
) -> tuple[dict[str, str], ...]:
    cells = ", ".join(f"coalesce(c{table.names.index(name)}, '')" for name in columns)
    with table.workspace.cursor(progress) as cursor:
        found = cursor.execute(
            f"SELECT DISTINCT {cells} FROM {table.source} LIMIT {_MOST_OFFERED}"
        ).fetchall()
    named = sorted(
        (each for each in found if all(each)), key=lambda each: list(map(natural_order, each))
    )
    return tuple(dict(zip(columns, each, strict=True)) for each in named)


def _crossed_with(
    table: DataTable,
    case: Profile,
    settings: list[Profile],
    actual: int | None,
    within: set[int],
    progress: Progress,
) -> list[str]:
    """Returns the columns with each of whose values an id occurs."""
    key = ", ".join(f"c{index}" for index in (case.index, *within))
    rows = f"{table.source} WHERE trim(c{case.index}) <> ''"

    def distinct(*keys: str) -> list[int]:
        counts = ", ".join(f"count(DISTINCT hash({each}))" for each in keys)
        return list(cursor.execute(f"SELECT count(*), {counts} FROM {rows}").fetchall()[0])

    with table.workspace.cursor(progress) as cursor:
        truth = key if actual is None else f"{key}, c{actual}"
        total, cases, truths, *pairs = distinct(
            key, truth, *(f"{key}, c{c.index}" for c in settings)
        )
        # Row numbers that start again in each fold repeat too, but not with the same truth.
        if truths > 1.02 * cases:
            return []
        crossed, told_apart = [], cases
        for column, paired in zip(settings, pairs, strict=True):
            # A model may have failed on some cases. Chance alone fills a grid nearly as well.
            least = 0.75 if paired == total or names.names_a_model(column.header) else 0.99
            if paired > least * cases * len(column.keys):
                key += f", c{column.index}"
                if (now := distinct(key)[1]) > told_apart:
                    crossed.append(column.header)
                    told_apart = now
    return crossed


def _has_the_same_cases(
    table: DataTable,
    column: Profile,
    actual: int,
    count: int | None,
    within: set[int],
    progress: Progress,
    share: float = 0.9,
) -> bool:
    """Whether each of its values comes with as many cases of each class as the others.

    That must hold for this `share` of the cases.
    """
    cases = "count(*)" if count is None else f"sum({number_sql(table, count)})"
    # A row of counts for each class against the rest has the same cases, classed in other ways.
    alike_in = within if column.name.role == "actual" else (actual, *within)
    group = ", ".join(f"c{index}" for index in alike_in) or "true"
    with table.workspace.cursor(progress) as cursor:
        found = cursor.execute(
            f"SELECT hash({group}), {cases} FROM {table.source}"
            f" WHERE trim(c{column.index}) <> '' GROUP BY {group}, c{column.index}"
        ).fetchall()
    sizes = defaultdict(list)
    for label, size in found:
        sizes[label].append(size)
    slack = 0.05 if names.names_a_model(column.header) else 0
    alike = sum(
        sum(each) for each in sizes.values() if min(each) >= (1 - slack) * max(each) and each[1:]
    )
    return bool(alike > share * sum(map(sum, sizes.values())))
