"""What matches the rows of two files: an id in each, or else their order."""

import re
from collections.abc import Sequence
from typing import TypeAlias

from engine.data.table import DataTable
from engine.importing.cases.profile import Profile
from engine.importing.choices import Question, column_named
from engine.importing.words.names import is_id, name_of
from engine.system.progress import Progress
from engine.text import Text, msg
from engine.text.messages import quoted, shorten

Ids: TypeAlias = tuple[tuple[int, ...], tuple[int, ...]]  # The columns in each of two files.

BY_ORDER = ""
_MOST_SHARED = 8

_WIDE = "".join(map(chr, range(0xFF01, 0xFF5F))).replace("＇", "") + "\u3000\u00a0"
_NARROW = "".join(map(chr, range(0x21, 0x7F))).replace("'", "") + "  "


def name_of_ids(own: str, other: str) -> str:
    """Writes them as `Choices.join_on` takes them."""
    return own if own == other else f"{own}={other}"


def id_columns(
    predictions: DataTable, truth: DataTable, on: str | None, progress: Progress
) -> Ids | None:
    """Returns the columns that match the rows in each file, or None for the order of the rows."""
    if on == BY_ORDER:
        return None
    if on is not None and predictions.find(on) is None and len(names_in(on)) > 1:
        sides = [names_in(side) for side in on.split("=", 1)]
        if len(sides[0]) == len(sides[-1]):
            own, known = (
                tuple(column_named(table, name, "join_on") for name in names)
                for table, names in ((predictions, sides[0]), (truth, sides[-1]))
            )
            return own, known
    try:
        pair = _one_id(predictions, truth, on, progress)
    except Question:
        if on is None and (several := _several_ids(predictions, truth, progress)):
            return several
        raise
    ids: Ids | None = None if pair is None else ((pair[0],), (pair[1],))
    if on is not None:
        return ids
    if ids is None or not _is_unique(truth, ids[1], progress):
        ids = _several_ids(predictions, truth, progress) or ids
    return ids


def names_in(on: str) -> list[str]:
    return [name.strip() for name in re.split("[,、，]", on)]


def name_of_columns(table: DataTable, columns: Sequence[int]) -> str:
    return ",".join(table.names[column] for column in columns)


def shared_columns(predictions: DataTable, truth: DataTable) -> list[tuple[int, int]]:
    """Returns the columns that both files have, and that describe a case and not its class or its score."""
    named = ((place, name) for place, name in enumerate(predictions.names[:50]))
    return [
        (place, other)
        for place, name in named
        if not (_is_index(name) or name.startswith("#") or name_of(name).role)
        and (other := truth.find(name)) is not None
    ]


def refuse_disagreement(
    predictions: DataTable, truth: DataTable, rows: tuple[str, str], by_id: bool, progress: Progress
) -> None:
    """Asks for the id if a column that both files have shows that `rows` pairs different cases."""
    shared = shared_columns(predictions, truth)
    # A file that holds nothing else has its classes in the last of them, whatever it is called.
    if len(shared) == sum(not _is_index(name) for name in predictions.names):
        shared = shared[:-1]
    for own, known in shared:
        if _overlap(predictions, truth, (own,), (known,), progress) <= 0.5:
            continue  # It says something else in each, such as when the file was written.
        with predictions.workspace.cursor(progress) as cursor:
            [(pairs, differing)] = cursor.execute(
                f"SELECT count(*), count(*) FILTER (lower(own) <> lower(known)"
                " AND try_cast(own AS FLOAT) IS DISTINCT FROM coalesce(try_cast(known AS FLOAT), 'inf'))"
                f" FROM (SELECT key, {key_sql([own])} AS own FROM {rows[0]})"
                f" JOIN (SELECT key, {key_sql([known])} AS known FROM {rows[1]}) USING (key)"
                " WHERE key <> '' AND own <> '' AND known <> ''"
            ).fetchall()
        # Beside a real id, a few differences are corrections.
        if differing > (0.05 * pairs if by_id else 0):
            message = msg(
                "The two files disagree on “{name}” in {n} of the {pairs} rows that would be paired, so these may be different cases. Choose the column or columns that identify a case.",
                name=predictions.names[own],
                n=differing,
                pairs=pairs,
            )
            raise Question(message, "join_on")


def _several_ids(predictions: DataTable, truth: DataTable, progress: Progress) -> Ids | None:
    """Returns the fewest shared columns that together tell the cases apart, such as a lot and a position."""
    pairs = [
        (own, known)
        for own, known in shared_columns(predictions, truth)[:_MOST_SHARED]
        if not Profile(own, predictions.names[own], predictions.sample).has_fractions
    ]
    if len(pairs) > 1:
        pairs = [p for p in pairs if _overlap(predictions, truth, p[:1], p[1:], progress) > 0.5]
    if len(pairs) < 2 or not _is_unique(truth, [known for _, known in pairs], progress):
        return None
    for pair in reversed(pairs):
        rest = [each for each in pairs if each != pair]
        if rest and _is_unique(truth, [known for _, known in rest], progress):
            pairs = rest
    own, known = zip(*pairs, strict=True)
    # Unless something else is left, one of them holds the classes.
    is_left = len(pairs) < min(len(predictions.names), len(truth.names))
    is_shown = is_left and _overlap(predictions, truth, own, known, progress) > 0.5
    return (own, known) if is_shown else None


def _is_unique(table: DataTable, columns: Sequence[int], progress: Progress) -> bool:
    query = f"SELECT count(*) = count(DISTINCT key) FROM {keyed(table, columns, progress)} WHERE key <> ''"
    with table.workspace.cursor(progress) as cursor:
        return bool(cursor.execute(query).fetchall()[0][0])


def _one_id(
    predictions: DataTable, truth: DataTable, on: str | None, progress: Progress
) -> tuple[int, int] | None:
    own, known = _ids(predictions), _ids(truth)
    if on is not None:
        first, second = predictions.find(on), truth.find(on)
        if first is None and second is None:
            name, _, other = on.partition("=")
            return column_named(predictions, name, "join_on"), column_named(truth, other, "join_on")
        if first is not None and second is not None:
            return first, second
        own = own if first is None else {first: True}
        known = known if second is None else {second: True}
    pairs = [(a, b) for a in own for b in known]
    namesakes = [(a, b) for a, b in pairs if truth.find(predictions.names[a]) == b]
    named = [pair for pair in namesakes if is_id(predictions.names[pair[0]])]
    if len(named) == 1 and not _is_index(predictions.names[named[0][0]]):
        return named[0]
    if on is None:
        # Whole numbers that merely all differ may be anything, unless both files name them alike.
        pairs = [(a, b) for a, b in pairs if (a, b) in namesakes or (own[a] and known[b])]
    overlaps = {(a, b): _overlap(predictions, truth, [a], [b], progress) for a, b in pairs}
    # Rows that one file numbers afresh share their numbers with any other's by chance.
    counting = [
        (a, b)
        for a, b in pairs
        if on is None and _counts_rows(predictions, a) != _counts_rows(truth, b)
    ]
    matching = [pair for pair in pairs if overlaps[pair] > 0.5 and pair not in counting]
    if len(matching) == 1:
        return matching[0]
    real = [
        (a, b)
        for a, b in pairs
        if not (_is_index(predictions.names[a]) or _is_index(truth.names[b]))
    ]
    if on is None and not (matching or real or any(overlaps[pair] == 1 for pair in counting)):
        return None
    message = msg(
        "Choose the id column that the two files share. The first has {first}, and the truth file has {second}.",
        first=quoted(predictions.names),
        second=quoted(truth.names),
    )
    raise Question(message, "join_on")


def key_sql(columns: Sequence[int]) -> str:
    """Returns an id that is blind to spaces, width and a trailing .0.

    It is empty if all its cells are.
    """
    parts = ", ".join(_cell_sql(f"coalesce(c{column}, '')") for column in columns)
    return f"rtrim(concat_ws(', ', {parts}), ', ')" if columns[1:] else parts


def _cell_sql(cell: str) -> str:
    """Nearly every id is plain ASCII, and is spared the slow steps."""
    narrow = f"trim(translate(nfc_normalize({cell}), '{_WIDE}', '{_NARROW}'))"
    whole = rf"regexp_replace({narrow}, '^(\d+)\.0+$', '\1')"
    is_plain = f"strlen({cell}) = length({cell}) AND NOT contains({cell}, '.0') AND NOT contains({cell}, ' ')"
    return f"CASE WHEN {is_plain} THEN {cell} ELSE {whole} END"


def keyed(table: DataTable, columns: Sequence[int], progress: Progress) -> str:
    """Returns the rows with their places and their ids."""
    return f"(SELECT *, rowid AS place, {key_sql(columns)} AS key FROM {table.stored(progress)})"


def matched(own: str, other: str) -> str:
    """Joins two keyed tables as `p` and `t`. An id that `t` has twice counts once."""
    first = "QUALIFY row_number() OVER (PARTITION BY key ORDER BY place) = 1"
    return f"{own} p FULL JOIN (SELECT * FROM {other} WHERE key <> '' {first}) t USING (key)"


def first_conflict(
    table: DataTable, relation: str, values: str, progress: Progress
) -> dict[str, Text] | None:
    """Finds an id whose rows differ in these values, and the lines of its first and last row."""
    with table.workspace.cursor(progress) as cursor:
        conflicts = cursor.execute(
            f"SELECT key, min(place), max(place) FROM {relation} WHERE key <> '' GROUP BY key"
            f" HAVING count(DISTINCT hash({values})) > 1 ORDER BY 2 LIMIT 1"
        ).fetchall()
    if not conflicts:
        return None
    [(key, first, last)] = conflicts
    return {
        "id": shorten(key, 40),
        "first": first + table.first_line,
        "last": last + table.first_line,
    }


def in_row_order(predictions: DataTable, truth: DataTable, progress: Progress) -> tuple[str, str]:
    """Returns both files' rows, with their numbers as keys. A blank line may be a missing value."""
    tables = predictions, truth
    filled = [~table.blank_rows(progress) for table in tables]
    lengths = [len(rows) - int(rows[::-1].argmax()) for rows in filled]
    sizes = [int(rows.sum()) for rows in filled]
    if lengths[0] != lengths[1] and sizes[0] != sizes[1]:
        message = msg(
            "The two files share no id, and cannot be matched row by row: the first has {first} rows, and the second has {second}.",
            first=sizes[0],
            second=sizes[1],
        )
        raise Question(message, "join_on")

    def numbered(table: DataTable) -> str:
        key = "rowid"
        if lengths[0] != lengths[1]:
            has_text = f"trim(concat({', '.join(f'c{i}' for i in range(len(table.names)))})) <> ''"
            key = f"if({has_text}, count(*) FILTER ({has_text}) OVER (ORDER BY rowid), NULL)"
        return f"(SELECT *, rowid AS place, {key}::VARCHAR AS key FROM {table.stored(progress)})"

    return numbered(predictions), numbered(truth)


def _ids(table: DataTable) -> dict[int, bool]:
    """Returns columns that may be ids, each with whether it plainly is one."""
    columns = [Profile(i, name, table.sample) for i, name in enumerate(table.names[:50])]
    found = [column for column in columns if column.may_be_id]
    return {column.index: column.is_id for column in found[:4] if len(columns) > 1}


def _is_index(name: str) -> bool:
    return name in ("#1", "index") or name.startswith("Unnamed")


def _counts_rows(table: DataTable, column: int) -> bool:
    name = table.names[column]
    return _is_index(name) and Profile(column, name, table.sample).is_row_number


def _overlap(
    predictions: DataTable,
    truth: DataTable,
    own: Sequence[int],
    known: Sequence[int],
    progress: Progress,
) -> float:
    """Returns the share of the smaller file's ids that the other has too."""
    sides = keyed(predictions, own, progress), keyed(truth, known, progress)
    first, second = (f"SELECT DISTINCT key FROM {side} WHERE key <> ''" for side in sides)
    counts = (
        f"(SELECT count(*) FROM ({keys}))"
        for keys in (first, second, f"{first} INTERSECT {second}")
    )
    with predictions.workspace.cursor(progress) as cursor:
        [(a, b, both)] = cursor.execute(f"SELECT {', '.join(counts)}").fetchall()
    return float(both / max(min(a, b), 1))
