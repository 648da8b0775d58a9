"""What matches the rows of two files: an id in each, or else their order."""

from engine.data.table import DataTable
from engine.importing.cases.profile import Profile
from engine.importing.choices import Question, column_named
from engine.importing.words.names import is_id
from engine.system.progress import Progress
from engine.text import msg
from engine.text.messages import quoted

BY_ORDER = ""

_WIDE = "".join(map(chr, range(0xFF01, 0xFF5F))).replace("＇", "") + "\u3000\u00a0"
_NARROW = "".join(map(chr, range(0x21, 0x7F))).replace("'", "") + "  "


def name_of_ids(own: str, other: str) -> str:
    """As `Choices.join_on` takes them."""
    return own if own == other else f"{own}={other}"


def id_columns(
    predictions: DataTable, truth: DataTable, on: str | None, progress: Progress
) -> tuple[int, int] | tuple[None, None]:
    """Neither, where the rows are matched by their order."""
    if on == BY_ORDER:
        return None, None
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
    overlaps = {pair: _overlap(predictions, truth, *pair, progress) for pair in pairs}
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
        return None, None
    message = msg(
        "Choose the id column that the two files share. The first has {first}, and the truth file has {second}.",
        first=quoted(predictions.names),
        second=quoted(truth.names),
    )
    raise Question(message, "join_on")


def keyed(table: DataTable, id_column: int, progress: Progress) -> str:
    """The rows with their places, and an id that is blind to spaces, width and a trailing .0."""
    key = f"trim(translate(nfc_normalize(coalesce(c{id_column}, '')), '{_WIDE}', '{_NARROW}'))"
    key = rf"regexp_replace({key}, '^(\d+)\.0+$', '\1')"
    return f"(SELECT *, rowid AS place, {key} AS key FROM {table.stored(progress)})"


def in_row_order(predictions: DataTable, truth: DataTable, progress: Progress) -> tuple[str, str]:
    """Both files' rows, with their numbers as keys. A blank line may be a missing value."""
    tables = predictions, truth
    filled = [~table.blank_rows(progress) for table in tables]
    lengths = [len(rows) - int(rows[::-1].argmax()) for rows in filled]
    sizes = [int(rows.sum()) for rows in filled]
    if lengths[0] != lengths[1] and sizes[0] != sizes[1]:
        message = msg(
            "The two files share no id, and cannot be matched row by row: the first has {first} rows, and the truth file has {second}.",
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
    """Columns that may be ids, each with whether it plainly is one."""
    columns = [Profile(i, name, table.sample) for i, name in enumerate(table.names[:50])]
    found = [column for column in columns if column.may_be_id]
    return {column.index: column.is_id for column in found[:4] if len(columns) > 1}


def _is_index(name: str) -> bool:
    return name in ("#1", "index") or name.startswith("Unnamed")


def _counts_rows(table: DataTable, column: int) -> bool:
    name = table.names[column]
    return _is_index(name) and Profile(column, name, table.sample).is_row_number


def _overlap(
    predictions: DataTable, truth: DataTable, own: int, known: int, progress: Progress
) -> float:
    """The share of the smaller file's ids that the other has too."""
    sides = keyed(predictions, own, progress), keyed(truth, known, progress)
    first, second = (f"SELECT DISTINCT key FROM {side} WHERE key <> ''" for side in sides)
    counts = (
        f"(SELECT count(*) FROM ({keys}))"
        for keys in (first, second, f"{first} INTERSECT {second}")
    )
    with predictions.workspace.cursor(progress) as cursor:
        [(a, b, both)] = cursor.execute(f"SELECT {', '.join(counts)}").fetchall()
    return float(both / max(min(a, b), 1))
