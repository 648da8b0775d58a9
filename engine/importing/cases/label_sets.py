"""Cases with several labels each, as a long table: a yes or a no for each label of each case."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from engine.data.limits import MAX_GROUPS, check_rows
from engine.data.notices import NOTICES
from engine.data.record import LABEL_COLUMN
from engine.data.spelling import is_fraction, is_missing, label_key, loose_key, natural_order
from engine.data.table import DataTable, table_of_query
from engine.data.workspace import literal
from engine.importing.cases.class_scores import class_named_in
from engine.importing.choices import NO_COLUMN, Choices, Question, column_named
from engine.importing.words import names
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError

_CASE, _ACTUAL, _PREDICTED, _SCORE = "(line)", "(actual)", "(predicted)", "(score)"
_SEPARATORS = ";|,、；，+/・& "
_MULTI_HOT = re.compile(r"\[ *(?:[01]\.?0*[, ]+){2,}[01]\.?0* *\]")


class _Side(NamedTuple):
    """Holds the SQL for each label, and the columns that it reads."""

    sql_of: dict[str, str]
    columns: set[int]


def has_label_pairs(table: DataTable) -> bool:
    """Whether several labels each have a column of their own for the truth, and one for the model."""
    sides = _columns_by_label(table)
    marks = ([label_key(row[c]) for c in sides["actual"].values()] for row in table.sample)
    is_paired = len(sides["actual"].keys() & {*sides["predicted"], *sides["score"]}) > 1
    return is_paired and any(each.count("1") != 1 and set(each) <= {"0", "1"} for each in marks)


def as_long_table(
    table: DataTable, choices: Choices, progress: Progress
) -> tuple[DataTable, Choices]:
    if LABEL_COLUMN not in table.names:
        table = _unpivoted(table, choices, progress)
    predicted, score = (name if name in table.names else NO_COLUMN for name in (_PREDICTED, _SCORE))
    return table, replace(
        choices,
        actual=_ACTUAL,
        predicted=predicted,
        score=score,
        cluster=_CASE,
        count=NO_COLUMN,
        weight=NO_COLUMN,
        positive="yes",
        score_class="yes",
        relabel={"1": "yes", "0": "no"},
        pool=True,
    )


def _unpivoted(table: DataTable, choices: Choices, progress: Progress) -> DataTable:
    if choices.count or choices.weight or choices.cluster:
        raise InputError(msg("Cases with several labels cannot have counts, weights or clusters."))
    by_label = _columns_by_label(table)
    sides = {
        role: _Side({label: f"c{c}" for label, c in own.items()}, set(own.values()))
        for role, own in by_label.items()
    }
    if len(by_label["actual"]) < 2:
        sides |= _of_sets(table, choices, progress)
        labels = list(sides["actual"].sql_of)
        numeric = [
            p for p in range(len(table.names)) if any(is_fraction(r[p]) for r in table.sample[:20])
        ]
        scored = {class_named_in(table.names[place], labels): place for place in numeric}
        sides["score"] = _Side(
            {k: f"c{p}" for k, p in scored.items() if k}, {p for k, p in scored.items() if k}
        )
    labels = list(sides["actual"].sql_of)
    whole = {role: side for role, side in sides.items() if side.sql_of.keys() >= set(labels)}
    if len(whole) < 2:
        problem = msg("Each label needs a prediction or a score, as in true_cat and pred_cat.")
        raise Question(problem, "predicted")
    check_rows(table.rows * len(labels))
    used = set[int]().union(*(side.columns for side in sides.values()))
    others = [place for place in range(len(table.names)) if place not in used]
    cells = [
        *(f"c{place}" for place in others),
        f"(rowid + {table.first_line})::VARCHAR",
        *(
            f"unnest([{', '.join(each)}])"
            for each in (
                map(literal, labels),
                *([s.sql_of[k] for k in labels] for s in whole.values()),
            )
        ),
    ]
    listed = ", ".join(f"{sql} AS c{place}" for place, sql in enumerate(cells))
    filled = f"trim(concat({', '.join(f'c{place}' for place in range(len(table.names)))})) <> ''"
    stored, notices = (
        table.stored(progress),
        (*table.notices, NOTICES["label_sets"].fill(n=len(labels))),
    )
    if not others and "score" not in whole:
        last, empty = _empty_cases(table, stored, filled, progress)
        filled = f"rowid <= {last}" if empty else filled
        notices += (NOTICES["empty_sets"].fill(n=empty),) * bool(empty)
    added = [_CASE, LABEL_COLUMN, *(f"({role})" for role in whole)]
    long = table_of_query(
        table.workspace,
        f"SELECT {listed} FROM {stored} WHERE {filled}",
        [*(table.names[place] for place in others), *added],
        progress,
    )
    return replace(long, notices=notices, decimal_comma_likely=table.decimal_comma_likely)


def _empty_cases(table: DataTable, stored: str, filled: str, progress: Progress) -> tuple[int, int]:
    """With no other column, a case with no label is an empty row, unless every other line is one.

    Returns the last row that is filled, and how many such cases lie before it.
    """
    with table.workspace.cursor(progress) as cursor:
        [(last, rows, sides)] = cursor.execute(
            f"SELECT max(rowid), count(*), count(DISTINCT rowid % 2) FROM {stored} WHERE {filled}"
        ).fetchall()
    return last or 0, last + 1 - rows if sides == 2 else 0


def _columns_by_label(table: DataTable) -> dict[str, dict[str, int]]:
    found: dict[str, dict[str, int]] = defaultdict(dict, actual={}, predicted={}, score={})
    spelt: dict[str, str] = {}
    for place, name in enumerate(table.names[: 4 * MAX_GROUPS]):
        if (split := names.role_and_label(name)) and split.role != "count":
            is_score = split.role == "predicted" and any(
                is_fraction(r[place]) for r in table.sample[:50]
            )
            label = spelt.setdefault(loose_key(split.label), split.label)
            found["score" if is_score else split.role][label] = place
    return found


def _of_sets(table: DataTable, choices: Choices, progress: Progress) -> dict[str, _Side]:
    """Reads `bug;ui`, `['bug', 'ui']` or `[1, 0, 1]`. An empty cell is a case with no label."""
    places = {role: _column_of(table, choices, role) for role in ("actual", "predicted")}
    if places["actual"] is None:
        raise Question(msg("Choose the column that holds each case’s actual labels."), "actual")
    columns = {role: place for role, place in places.items() if place is not None}
    cells = [row[place] for row in table.sample for place in columns.values() if row[place]]
    separator = next((each for each in _SEPARATORS if any(each in cell for cell in cells)), ";")
    is_hot = all(_MULTI_HOT.fullmatch(cell) for cell in cells)

    def listed(place: int) -> str:
        if is_hot:
            marks = rf"regexp_extract_all(c{place}, '([01])\.?0*', 1)"
            return f"list_transform({marks}, lambda mark, place: if(mark = '1', (place - 1)::VARCHAR, ''))"
        bare = rf"regexp_replace(coalesce(c{place}, ''), '^\s*(?:set\(\)|[\[({{])|[\])}}]\s*$', '', 'g')"
        return f"list_transform(string_split({bare}, {literal(separator)}), lambda each: trim(each, ' ''\"\u3000'))"

    both = " || ".join(map(listed, columns.values()))
    with table.workspace.cursor(progress) as cursor:
        found = cursor.execute(
            f"SELECT min(label) FROM (SELECT unnest({both}) AS label FROM {table.source})"
            f" GROUP BY lower(label) LIMIT {MAX_GROUPS + 9}"
        ).fetchall()
    labels = sorted((each for (each,) in found if each and not is_missing(each)), key=natural_order)
    if not 1 <= len(labels) <= MAX_GROUPS:
        raise InputError(msg("There must be from 1 to {limit} different labels.", limit=MAX_GROUPS))
    lowered = "list_transform({}, lambda each: lower(each))"
    return {
        role: _Side(
            {
                label: f"if(list_contains({lowered.format(listed(place))}, lower({literal(label)})), '1', '0')"
                for label in labels
            },
            {place},
        )
        for role, place in columns.items()
    }


def _column_of(table: DataTable, choices: Choices, role: str) -> int | None:
    if (chosen := getattr(choices, role)) and chosen not in (_ACTUAL, _PREDICTED):
        return column_named(table, chosen, role)
    named = [(names.name_of(name), place) for place, name in enumerate(table.names)]
    ranks = {place: name.rank for name, place in named if name.role == role}
    best = [place for place, rank in ranks.items() if rank == max(ranks.values())]
    return best[0] if len(best) == 1 else None
