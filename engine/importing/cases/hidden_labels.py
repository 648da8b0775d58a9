"""Classes that are kept inside something else: one-hot columns, a path, or a longer text."""

import re
from collections import defaultdict
from dataclasses import replace

from engine.data.notices import NOTICES
from engine.data.spelling import is_missing, label_key, loose_key, score_in
from engine.data.table import DataTable
from engine.data.workspace import literal
from engine.importing.cases.derived_columns import with_columns
from engine.importing.choices import Choices
from engine.importing.words import names
from engine.text import Text
from engine.text.messages import quoted

_MOST_COLUMNS = 3000
_ROWS_TRIED = 200
_ONE_HOT_LIST = r"(?:\w+\()?\[ *(?:[01]\.?0*[, ]+)+[01]\.?0* *\]\)?"
_WITH_CONFIDENCE = (
    r"^\s*(.*?[^\s:：])\s*(?:[(\[（]\s*(?:[^\d()\[\]]{0,20}?[:=： ]\s*)?|[:：]\s*)"
    r"(\d*\.\d+\s*[%％]?|\d+\s*[%％])\s*[)\]）]?\s*$"
)
_PATH_PARTS = {
    "folder": r"([^/\\]+)[/\\]+[^/\\]*$",
    "prefix": r"(?:^|[/\\])([^/\\_.\d -]+|\d+)[^/\\]*$",
}
_FILE = re.compile(r".*[^\d.]\S*\.[A-Za-z][A-Za-z\d]{1,3}|.*\d\.[A-Za-z]{3,4}")


def with_labels_brought_out(
    table: DataTable, choices: Choices, is_truth: bool = False
) -> DataTable:
    """`is_truth` says that the table is a file of actual classes."""
    for place, name in enumerate(table.names[:_MOST_COLUMNS]):
        role = names.name_of(name).role
        if role in ("actual", "predicted") or name in (choices.actual, choices.predicted):
            table = _with_confidence_apart(_with_list_as_class(table, place), place)
    return _with_path_parts(_with_one_hot_joined(table, choices, is_truth), choices)


def is_path_part(name: str) -> bool:
    return name.rpartition(":")[2] in _PATH_PARTS and ":" in name


def _tried(table: DataTable, column: int) -> list[str]:
    return [row[column] for row in table.sample[:_ROWS_TRIED] if not is_missing(row[column])]


def _with_list_as_class(table: DataTable, column: int) -> DataTable:
    """`[0, 1, 0]` is class 1. A list with two ones stays as it is, and is then asked about."""
    cells = set(_tried(table, column))
    if len(cells) < 2 or not all(re.fullmatch(_ONE_HOT_LIST, cell) for cell in cells):
        return table
    marks = [re.findall(r"([01])\.?0*", cell) for cell in cells]
    if len(set(map(len, marks))) > 1 or any(each.count("1") != 1 for each in marks):
        return table
    listed = rf"regexp_extract_all(c{column}, '([01])\.?0*', 1)"
    sql = (
        f"if(regexp_full_match(c{column}, {literal(_ONE_HOT_LIST)})"
        f" AND len(regexp_extract_all(c{column}, '1')) = 1,"
        f" (list_position({listed}, '1') - 1)::VARCHAR, c{column})"
    )
    name = table.names[column]
    return _noting(with_columns(table, {name: sql}, [column]), "one_hot", columns=quoted([name]))


def _with_confidence_apart(table: DataTable, column: int) -> DataTable:
    """`cat (confidence: 93%)` is two values, unless each class always has the same number."""
    cells, name = _tried(table, column), table.names[column]
    found = [
        match
        for cell in cells
        if score_in(cell) is None
        if (match := re.match(_WITH_CONFIDENCE, cell[:200]))
    ]
    if 2 * len(found) <= len(cells) or len({m[1] for m in found}) == len({m[0] for m in found}):
        return table
    pattern = literal(_WITH_CONFIDENCE)
    parts = {
        name: rf"regexp_replace(c{column}, {pattern}, '\1')",
        f"{name} confidence": f"regexp_extract(c{column}, {pattern}, 2)",
    }
    return _noting(with_columns(table, parts, [column]), "confidence_apart", name=name)


def _with_one_hot_joined(table: DataTable, choices: Choices, is_truth: bool) -> DataTable:
    chosen = {table.find(name) for name in (choices.actual, choices.predicted) if name}
    families = _families(table, is_truth)
    if any(chosen & family.keys() for family in families.values()):
        return table
    for name, family in families.items():
        rows = ([label_key(row[column]) for column in family] for row in table.sample)
        if name in table.names or any(row.count("1") != 1 for row in rows if any(row)):
            continue
        marked = (
            f"if(TRY_CAST(c{column} AS DOUBLE) = 1 OR lower(c{column}) = 'true', {literal(label)}, NULL)"
            for column, label in family.items()
        )
        table = with_columns(table, {name: f"concat_ws(';', {', '.join(marked)})"}, family)
        table = _noting(table, "one_hot", columns=quoted([table.names[each] for each in family]))
    return table


def _families(table: DataTable, is_truth: bool) -> dict[str, dict[int, str]]:
    """Returns sets of columns of 0 and 1 with each one's class, by a name for all of them."""
    first = table.sample[:20]
    found: dict[str, dict[int, str]] = defaultdict(dict)
    bare = {}
    for place, name in enumerate(table.names[:_MOST_COLUMNS]):
        if not {label_key(row[place]) for row in first} <= {"0", "1"}:
            continue
        if split := names.role_and_label(name):
            found[split.pattern][place] = split.label
        elif names.name_of(name).role is None:
            bare[place] = name
    # With no such word, they could as well be a model's inputs.
    if len(bare) > 1 and not any(names.name_of(name).role == "actual" for name in table.names):
        others = [place for place in range(len(table.names[:_MOST_COLUMNS])) if place not in bare]
        known = {
            loose_key(n) for place in others for _, n in names.class_splits(table.names[place])
        }
        for place in (p for p in others if names.name_of(table.names[p]).role == "predicted"):
            known |= {loose_key(row[place]) for row in table.sample}
        found["actual"] = {
            p: name for p, name in bare.items() if is_truth or loose_key(name) in known
        }
    return {name: family for name, family in found.items() if len(family) > 1}


def _with_path_parts(table: DataTable, choices: Choices) -> DataTable:
    """Adds those that the user names, and offers the others where no column is named as the truth."""
    named = [name for name in (choices.actual, *choices.split_by) if name and is_path_part(name)]
    wanted = [(table.find(name.rpartition(":")[0]), name.rpartition(":")[2]) for name in named]
    if not any(names.name_of(name).role == "actual" for name in table.names):
        for column in range(len(table.names[:50])):
            cells = _tried(table, column)
            if cells and all(_FILE.fullmatch(cell.strip()[-200:]) for cell in cells):
                wanted += [
                    (column, part) for part in _PATH_PARTS if _may_be_classes(table, column, part)
                ]
    parts = {
        f"{table.names[column]}:{part}": (column, part)
        for column, part in wanted
        if column is not None and f"{table.names[column]}:{part}" not in table.names
    }
    sql_of = {
        name: f"regexp_extract(trim(c{column}), {literal(_pattern_of(part, table))}, 1)"
        for name, (column, part) in parts.items()
    }
    return with_columns(table, sql_of, {column for column, _ in parts.values()})


def _pattern_of(part: str, table: DataTable) -> str:
    """The predictions show where a class's name has several words, as `golden_retriever` does."""
    calls = [p for p, name in enumerate(table.names) if names.name_of(name).role == "predicted"]
    known = {
        row[p].strip() for p in calls[:1] for row in table.sample if re.search(r"\D[_ -]\D", row[p])
    }
    longer = "".join(f"{re.escape(each)}|" for each in sorted(known, key=len, reverse=True)[:2000])
    return _PATH_PARTS[part].replace(")(", f")({longer}", 1)


def _may_be_classes(table: DataTable, column: int, part: str) -> bool:
    cells = {row[column].strip() for row in table.sample} - {""}
    pattern = re.compile(_pattern_of(part, table))
    found = [pattern.search(cell) for cell in cells]
    return all(found) and 2 <= len({each[1] for each in found if each}) <= len(cells) / 2


def _noting(table: DataTable, notice: str, **values: Text) -> DataTable:
    return replace(table, notices=(*table.notices, NOTICES[notice].fill(**values)))
