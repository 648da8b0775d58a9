"""A finished matrix as cases, with its orientation and positive class stated."""

from collections import Counter

import numpy as np

from engine.data.cases import Cases
from engine.data.matrix import MAX_CLASSES, Array, checked_counts
from engine.importing.choices import Choices, Question
from engine.importing.labels import choose_positive, settle_labels
from engine.importing.matrices.cells import FoundMatrix, too_many_classes
from engine.importing.reading import Reading
from engine.text import msg
from engine.text.messages import quoted

_BLANKS = ("(blank)", "(空白)", "(empty)", "(空)", "<NA>")


def read_matrix(found: FoundMatrix, choices: Choices, reading: Reading) -> Cases:
    numbered = [str(place) for place in range(len(found.cells))]
    on_rows, on_columns = found.row_labels or numbered, found.column_labels or numbered
    cells = checked_counts(found.cells)
    on_rows, on_columns, cells = _without_blanks(on_rows, on_columns, cells, reading)
    reading.rows = choices.rows or found.rows or "actual"
    if reading.rows == "predicted":
        on_rows, on_columns, cells = on_columns, on_rows, cells.T

    labelling = settle_labels([Counter(on_rows), Counter(on_columns)], choices)
    reading.take_labels(labelling)
    labels = tuple(dict.fromkeys(labelling.label_of[name] for name in on_rows + on_columns))
    if len(labels) > MAX_CLASSES:
        raise too_many_classes(len(labels))
    if len(labels) < 2:
        raise Question(msg("At least two classes must remain."), "relabel")
    reading.labels = labels
    place = {label: index for index, label in enumerate(labels)}
    rows, columns = (
        [place[labelling.label_of[name]] for name in side] for side in (on_rows, on_columns)
    )
    table = np.zeros((len(labels), len(labels)), dtype=np.int64)
    np.add.at(table, np.ix_(rows, columns), cells)

    if found.totals_dropped:
        reading.notices.append(msg("The last row and column are totals, and were not counted."))
    if found.blanks:
        reading.ask("blanks", msg("Read {n} empty {n:cell|cells} as 0.", n=found.blanks))
    if unseen := [label for code, label in enumerate(labels) if code not in rows]:
        reading.notices.append(
            msg("Predicted, but never the actual class: {labels}.", labels=quoted(unseen))
        )
    if not (choices.rows or found.rows):
        reading.ask(
            "rows",
            msg(
                "The file does not name its axes. Rows were read as the actual classes and columns as the predicted ones, as scikit-learn writes them."
            ),
        )
    named = choices.positive or labelling.label_of.get(found.positive or "")
    positive = choose_positive(labels, table.sum(axis=1).tolist(), named)
    if named and not choices.positive:
        reading.notices.append(msg("The file names “{label}” as the positive class.", label=named))
    reading.positive = positive.index
    reading.is_bare = found.row_labels is None
    if (
        reading.is_bare
        and len(labels) == 2
        and choices.positive is None
        and positive.index is not None
    ):
        reading.ask(
            "positive",
            msg(
                "The classes are numbered 0 and 1, and 1 was taken as positive, so TP is the bottom right cell: {tp}.",
                tp=int(table[positive.index, positive.index]),
            ),
        )
    else:
        reading.state_positive(positive)
    reading.rows_used = len(found.cells)
    return Cases.from_table(labels, table)


def _without_blanks(
    rows: list[str], columns: list[str], cells: Array, reading: Reading
) -> tuple[list[str], list[str], Array]:
    """Pivot tables and R give the cases that lack a label a row and a column of their own."""
    kept = [[i for i, name in enumerate(side) if name not in _BLANKS] for side in (rows, columns)]
    labelled = cells[np.ix_(*kept)]
    if lacking := int(cells.sum() - labelled.sum()):
        reading.notices.append(msg("Left out {n} {n:case|cases} with no label.", n=lacking))
    return [rows[i] for i in kept[0]], [columns[i] for i in kept[1]], labelled
