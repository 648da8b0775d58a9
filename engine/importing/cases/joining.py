"""Puts the truth from a second file beside the predictions."""

from dataclasses import dataclass, replace

from engine.data.notices import NOTICES
from engine.data.spelling import folded
from engine.data.table import DataTable, table_of_query
from engine.importing.cases.join_keys import (
    first_conflict,
    id_columns,
    in_row_order,
    keyed,
    matched,
    name_of_columns,
    refuse_disagreement,
)
from engine.importing.cases.profile import Profile
from engine.importing.cases.stacking import stacking_columns
from engine.importing.choices import Choices, Question, column_named
from engine.importing.words.names import name_of
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import quoted


@dataclass(frozen=True)
class Joined:
    table: DataTable
    actual: str
    predicted: str | None  # Where it has the same name as the truth.
    on: tuple[str, str]
    lines_without_prediction: list[int]  # In the truth file. These rows end the table.


def join(predictions: DataTable, truth: DataTable, choices: Choices, progress: Progress) -> Joined:
    own_ids, truth_ids = id_columns(predictions, truth, choices.join_on, progress) or ((), ())
    label = _truth_column(truth, truth_ids, choices)
    on = name_of_columns(predictions, own_ids), name_of_columns(truth, truth_ids)
    if own_ids:
        own, known = keyed(predictions, own_ids, progress), keyed(truth, truth_ids, progress)
        _refuse_conflicts(predictions, truth, (own, known), (own_ids, label), progress)
    else:
        own, known = in_row_order(predictions, truth, progress)
    if choices.join_on is None:
        refuse_disagreement(predictions, truth, (own, known), bool(own_ids), progress)

    width = len(predictions.names)
    carried = [i for i in range(len(truth.names)) if i not in truth_ids]
    ids = dict(zip(own_ids, truth_ids, strict=True))
    cells = [
        f"if(p.place IS NULL, t.c{ids[i]}, p.c{i}) AS c{i}" if i in ids else f"p.c{i}"
        for i in range(width)
    ]
    cells += [f"t.c{i} AS c{width + n}" for n, i in enumerate(carried)]
    rows = f"{matched(own, known)} ORDER BY p.place NULLS LAST, t.place"
    taken = {folded(name) for name in predictions.names}
    added = [f"{n} (truth)" if folded(n := truth.names[i]) in taken else n for i in carried]
    query, names = f"SELECT {', '.join(cells)} FROM {rows}", [*predictions.names, *added]
    table = table_of_query(predictions.workspace, query, names, progress)
    outputs = [i for i in range(width) if i not in ids]
    with predictions.workspace.cursor(progress) as cursor:
        flags = cursor.execute(
            "SELECT coalesce(t.place, -1) AS place, row_number() OVER (PARTITION BY key,"
            f" {', '.join(f'p.c{i}' for i in outputs)} ORDER BY p.place) > 1 AS repeated FROM {rows}"
        ).fetchnumpy()
    is_unmatched, alone = flags["place"] < 0, flags["place"][predictions.rows :]
    if is_unmatched[: predictions.rows].all():
        raise Question(msg("The two files have no “{name}” in common.", name=on[0]), "join_on")
    shown = " + ".join(predictions.names[column] for column in own_ids)
    ruled_out = (
        (NOTICES["not_in_truth"].fill(name=shown), is_unmatched & bool(own_ids)),
        (NOTICES["repeated"].fill(name=shown), flags["repeated"] & bool(own_ids)),
    )
    # The columns' roles are judged on the rows that have predictions.
    sample = [row for row in table.sample if not len(alone) or any(row[i] for i in outputs)]
    namesake = predictions.find(truth.names[label])
    has_own_output = any(name_of(name).role == "predicted" for name in predictions.names)
    return Joined(
        replace(
            table,
            sample=sample,
            first_line=predictions.first_line,
            notices=predictions.notices,
            ruled_out=ruled_out,
        ),
        table.names[width + carried.index(label)],
        None
        if namesake is None or has_own_output or name_of(truth.names[label]).rank > 1
        else predictions.names[namesake],
        on,
        (alone + truth.first_line).tolist(),
    )


def _truth_column(truth: DataTable, ids: tuple[int, ...], choices: Choices) -> int:
    others = [i for i in range(len(truth.names)) if i not in ids]
    if choices.actual:
        named = column_named(truth, choices.actual.removesuffix(" (truth)"), "actual")
        others = [index for index in others if index == named]
    ranks = {i: name.rank for i in others if (name := name_of(truth.names[i])).role == "actual"}
    unnamed = [i for i in others if not Profile(i, truth.names[i], truth.sample).may_be_id]
    candidates = (
        [i for i, rank in ranks.items() if rank == max(ranks.values())] or unnamed or others
    )
    if len(candidates) == 1:
        return candidates[0]
    message = msg(
        "It is not clear which column holds the actual class. Choose one of {columns}.",
        columns=quoted([truth.names[index] for index in candidates] or truth.names, 10),
    )
    raise Question(message, "actual")


def _refuse_conflicts(
    predictions: DataTable,
    truth: DataTable,
    rows: tuple[str, str],
    columns: tuple[tuple[int, ...], int],
    progress: Progress,
) -> None:
    own_ids, label = columns
    others = ", ".join(f"c{i}" for i in range(len(predictions.names)) if i not in own_ids)
    if not others:
        raise Question(msg("Choose a column for the predicted class or the score."), "predicted")
    in_truth = msg(
        "The truth file has the duplicate id “{id}” with different labels, on lines {first} and {last}. Keep one row for each id."
    )
    in_own = msg(
        "The predictions have the duplicate id “{id}” with different values, on lines {first} and {last}. Keep one row for each id."
    )
    for table, relation, values, problem in (
        (truth, rows[1], f"trim(c{label})", in_truth),
        (predictions, rows[0], others, in_own),
    ):
        conflict = first_conflict(table, relation, values, progress)
        if conflict and not (table is predictions and _is_stacked(table, progress)):
            raise InputError(problem.fill(**conflict))


def _is_stacked(table: DataTable, progress: Progress) -> bool:
    columns = [Profile(i, name, table.sample) for i, name in enumerate(table.names)]
    others = [column for column in columns if not column.name.role]
    return bool(stacking_columns(table, others, None, None, set(), progress))
