"""A finished matrix as cases, with its orientation and positive class stated."""

from collections import Counter
from dataclasses import replace

import numpy as np

from engine.data.cases import Cases
from engine.data.matrix import MAX_CLASSES, Array, checked_counts
from engine.data.notices import NOTICES
from engine.data.record import LeftOut
from engine.data.spelling import is_number
from engine.importing.choices import Choices, Question
from engine.importing.labels import (
    ACTUAL,
    PREDICTED,
    Labelling,
    choose_positive,
    find_label,
    ignored_spellings,
    settle_labels,
)
from engine.importing.matrices.axes import may_name_an_axis
from engine.importing.matrices.cells import FoundMatrix, Matched, read_counts, too_many_classes
from engine.importing.matrices.pairing import diagonal_leads
from engine.importing.reading import Reading
from engine.importing.undecided import undecided_among
from engine.importing.words import tools
from engine.importing.words.conventions import conventional_positive
from engine.importing.words.names import is_no_answer
from engine.text import Listing, msg
from engine.text.messages import quoted, shorten


def read_matrix(found: FoundMatrix, choices: Choices, reading: Reading) -> Cases:
    if found.problem:
        raise found.problem
    if found.is_only_square and not (choices.rows or choices.range or choices.shape):
        message = msg(
            "The block {range} is square, but nothing else shows that it is a matrix. If it is one, choose that range.",
            range=found.area.name,
        )
        raise Question(message, "range")
    reading.rows_used, reading.is_bare = len(found.block), found.row_labels is None
    numbered = [str(place) for place in range(len(found.block))]
    actual, predicted = found.row_labels or numbered, found.column_labels or numbered
    cells = checked_counts(read_counts(found.block))
    if found.partners:
        order = np.argsort(found.partners)
        predicted, cells = [predicted[place] for place in order], cells[:, order]
    if not (choices.rows or found.rows) and may_name_an_axis(found.corner):
        message = msg(
            "The corner of the matrix says “{corner}”, which Fourfold does not understand. Say whether the rows are the actual or the predicted classes."
        )
        raise Question(message.fill(corner=shorten(found.corner, 40)), "rows")
    reading.rows = choices.rows or found.rows or "actual"
    if reading.rows == "predicted":
        actual, predicted, cells = predicted, actual, cells.T
    actual, predicted, cells, uncalled = _decided(actual, predicted, cells, reading)

    labelling = settle_labels(Counter(actual), Counter(predicted), choices)
    reading.take_labels(labelling)
    if found.partners:
        labelling = _with_partners(labelling, actual, predicted, cells, found, reading)
    elif not choices.maps_labels:
        _check_leftovers(labelling, is_sure=bool(choices.rows or choices.shape))
    on_rows = [labelling.label_of[ACTUAL][name] for name in actual]
    on_columns = [labelling.label_of[PREDICTED][name] for name in predicted]
    ignored = ignored_spellings(labelling, choices)
    labels, table = _table(
        on_rows, on_columns, cells, uncalled, [name in ignored for name in actual], reading
    )
    reading.labels = labels

    _state_layout(found, choices, reading)
    if unseen := [label for label in labels if label not in on_rows]:
        reading.notices.append(NOTICES["never_actual"].fill(labels=quoted(unseen)))
    _settle_positive(found, labelling, table, reading)
    return Cases.from_table(labels, table)


def _decided(
    rows: list[str], columns: list[str], cells: Array, reading: Reading
) -> tuple[list[str], list[str], Array, Array]:
    """Returns the part that has a class on both sides, and each row's undecided and unanswered cases."""
    choices, blanks = reading.choices, set(tools.NO_LABEL_HEADINGS)
    unjudged = blanks | {row for row in rows if find_label(row, choices.undecided) is not None}
    words = undecided_among(set(columns) - blanks, rows, choices)
    reading.take_undecided(words)
    reading.has_blank_results = not blanks.isdisjoint(columns)
    deferred = words | blanks if choices.blank == "undecided" else words
    unanswered = blanks if choices.blank in (None, "unanswered") else set()
    kept = [place for place, name in enumerate(rows) if name not in unjudged]
    called = [place for place, name in enumerate(columns) if name not in words | blanks]
    labelled = cells[np.ix_(kept, called)]
    uncalled = np.column_stack(
        [
            cells[kept][:, [n in each for n in columns]].sum(axis=1)
            for each in (deferred, unanswered)
        ]
    )
    if lacking := int(cells.sum() - labelled.sum() - uncalled.sum()):
        reading.notices.append(NOTICES["cases_unlabelled"].fill(n=lacking))
        reading.left_out.append(LeftOut(NOTICES["unlabelled"], 0, (), lacking))
    return [rows[i] for i in kept], [columns[i] for i in called], labelled, uncalled


def _check_leftovers(labelling: Labelling, is_sure: bool) -> None:
    """A name on each side that the other lacks is likelier one class in two spellings than two."""
    actual, predicted = labelling.labels_on(ACTUAL), labelling.labels_on(PREDICTED)
    uncalled = sorted(set(actual) - set(predicted))
    unseen = sorted(label for label in set(predicted) - set(actual) if not is_no_answer(label))
    is_cross_table = (
        is_sure and len(uncalled) != len(unseen) and min(len(uncalled), len(unseen)) > 1
    )
    if uncalled and unseen and not (is_cross_table or all(map(is_number, uncalled + unseen))):
        message = msg(
            "One side of the matrix has {first}, and the other has {second} instead. Map the labels to each other.",
            first=quoted(uncalled, 4),
            second=quoted(unseen, 4),
        )
        raise Question(message, "relabel")


def _with_partners(
    labelling: Labelling,
    actual: list[str],
    predicted: list[str],
    cells: Array,
    found: FoundMatrix,
    reading: Reading,
) -> Labelling:
    """Each prediction that the user has not mapped takes the name of its actual class."""
    of_actual, of_predicted = labelling.label_of
    classes = [of_actual[name] for name in actual]
    free = [name for name in predicted if of_predicted[name] not in classes]
    if not free:
        return labelling
    untaken = [label for label in classes if label not in of_predicted.values()]
    is_unmapped = len(free) == len(predicted)
    if len(free) != len(untaken) or (
        found.matched is Matched.POSITION and is_unmapped and not diagonal_leads(cells)
    ):
        message = msg(
            "The two sides of the matrix have different names: {first} against {second}. The counts do not show which go together. Map the labels to each other.",
            first=quoted(actual, 4),
            second=quoted(predicted, 4),
        )
        raise Question(message, "relabel")
    partners = dict(zip(free, untaken, strict=True))
    pairs = (NOTICES["pair"].fill(old=old, new=new) for old, new in partners.items())
    listed = Listing(tuple(pairs)[:6] + ("…",) * (len(partners) > 6))
    if found.matched is Matched.POSITION and is_unmapped:
        reading.ask("relabel", NOTICES["matched_by_position"].fill(pairs=listed))
    else:
        reading.notices.append(NOTICES["matched_by_sense"].fill(pairs=listed))
    labelling = replace(labelling, label_of=(of_actual, of_predicted | partners))
    reading.labelling = labelling
    return labelling


def _table(
    rows: list[str],
    columns: list[str],
    cells: Array,
    uncalled: Array,
    ignored: list[bool],
    reading: Reading,
) -> tuple[tuple[str, ...], Array]:
    """Returns the counts with the same classes on both axes, and then the two columns of `uncalled`."""
    if any(ignored):
        gone = [label for label, is_ignored in zip(rows, ignored, strict=True) if is_ignored]
        cases = int(cells[ignored].sum() + uncalled[ignored].sum())
        reading.notices.append(NOTICES["cases_ignored"].fill(n=cases, labels=quoted(gone)))
        reading.left_out.append(LeftOut(NOTICES["ignored"].fill(labels=quoted(gone)), 0, (), cases))
        cells, uncalled = (each[np.logical_not(ignored)] for each in (cells, uncalled))
        rows = [label for label, is_ignored in zip(rows, ignored, strict=True) if not is_ignored]
        used = [place for place, c in enumerate(columns) if c not in gone or cells[:, place].any()]
        columns, cells = [columns[place] for place in used], cells[:, used]
    labels = tuple(dict.fromkeys(rows + columns))
    if len(labels) > MAX_CLASSES:
        raise too_many_classes(len(labels))
    if len(labels) < 2 or not rows:
        raise Question(msg("At least two classes must remain."), "relabel")
    code_of = {label: code for code, label in enumerate(labels)}
    table = np.zeros((len(labels), len(labels) + 2), dtype=np.int64)
    places = np.ix_([code_of[r] for r in rows], [*(code_of[c] for c in columns), -2, -1])
    np.add.at(table, places, np.column_stack([cells, uncalled]))
    return labels, table


def _state_layout(found: FoundMatrix, choices: Choices, reading: Reading) -> None:
    if found.totals_dropped:
        reading.notices.append(NOTICES["totals_match"])
    if blanks := sum(row.count("") for row in found.block):
        reading.ask("blanks", NOTICES["empty_cells"].fill(n=blanks))
    if not (choices.rows or found.rows):
        reading.ask(
            "rows",
            NOTICES["axes_assumed"],
        )


def _settle_positive(
    found: FoundMatrix, labelling: Labelling, table: Array, reading: Reading
) -> None:
    labels, named = reading.labels, labelling.class_named(reading.choices.positive)
    named = named or labelling.against_negative
    label_of = labelling.label_of[PREDICTED] | labelling.label_of[ACTUAL]
    if not named and (marked := label_of.get(found.positive or "")) in labels:
        named = marked
        reading.notices.append(NOTICES["positive_in_file"].fill(label=named))
    calls = list(labelling.label_of[PREDICTED])
    by_call = conventional_positive(calls) if found.matched is Matched.SENSE else None
    if not named and by_call is not None and conventional_positive(labels) is None:
        named = label_of[calls[by_call]]
        reading.notices.append(NOTICES["positive_by_convention"].fill(label=named))
    positive = choose_positive(labels, table.sum(axis=1).tolist(), named)
    reading.positive = positive.index
    if reading.is_bare and len(labels) == 2 and not named and positive.index is not None:
        reading.ask(
            "positive",
            NOTICES["positive_of_bare"].fill(tp=int(table[positive.index, positive.index])),
        )
    else:
        reading.state_positive(positive)
