"""Typing counts, and keeping them as pins."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from msgspec import structs

from engine.data.cases import Cases
from engine.data.matrix import Array, checked_counts
from engine.data.notices import NOTICES
from engine.project.classes import Class, Classes
from engine.project.edits.binormal import unmoved
from engine.project.edits.names import clean_name, free_name
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.project.subject import Pin, Typed, Weighed
from engine.project.unanswered import blanks_counted
from engine.stats.metrics.many_class import ACCURACY
from engine.text import msg
from engine.text.errors import InputError

WEIGHTED = msg("These cases are weighted, so their counts cannot be changed by hand.")
CALLED_OR_UNDECIDED = msg(
    "The grid can hold undecided cases or the totals called in all, but not both."
)


def counts_of(project: Project) -> Array:
    return Evaluation(project).seen.all_classes.counts


def undecided_of(project: Project) -> tuple[int, ...] | None:
    """Returns the column that stands beside `counts_of`."""
    if isinstance(project.shown, Typed):
        return project.shown.undecided
    evaluation = Evaluation(project).seen
    assert evaluation.predictions
    given = evaluation.predictions.undecided_by_class
    undecided = given if evaluation.against_rest else evaluation.undecided
    return None if undecided is None else tuple(map(int, undecided))


def set_counts(project: Project, counts: Array) -> Project:
    return _typed(project, counts, undecided_of(project))


def set_table(project: Project, table: Array) -> Project:
    """Takes the counts, followed by a column of the undecided."""
    return _typed(project, table[:, :-1], tuple(table[:, -1].tolist()))


def show_undecided(project: Project, is_shown: bool) -> Project:
    """Gives the grid an empty column for undecided cases, or takes the column away."""
    project = unmoved(project)
    if is_shown == (undecided_of(project) is not None):
        return project
    column = (0,) * len(project.classes.items) if is_shown else None
    return replace(_typed(project, counts_of(project), column), sample=project.sample)


def _typed(project: Project, counts: Array, undecided: tuple[int, ...] | None) -> Project:
    called = project.shown.called if isinstance(project.shown, Typed) else None
    if not called and Evaluation(project).is_weighted:
        raise InputError(WEIGHTED)
    if called and undecided:
        raise InputError(CALLED_OR_UNDECIDED)
    called = called and called + (None,) * (len(counts) - len(called))
    if undecided:
        undecided += (0,) * (len(counts) - len(undecided))  # For a class that was just added.
        checked_counts(np.column_stack([counts, undecided]))
    typed = Typed(
        project.classes, checked_counts(counts), project.view, undecided=undecided, called=called
    )
    return replace(project, shown=typed, sample=project.sample if project.datasets else None)


def set_count(
    project: Project, actual: int, predicted: int, count: int, keeps_total: bool = False
) -> Project:
    """The column after the last class is that of the undecided, where the grid has one.

    A move along the likely curve ends first, so that no estimate passes for a count.
    """
    project = unmoved(project)
    counts, undecided = counts_of(project), undecided_of(project)
    table = counts.copy() if undecided is None else np.column_stack([counts, undecided])
    if table[actual, predicted] == count:
        return project
    if keeps_total:
        _make_room(table[actual], len(table), actual, predicted, count)
    table[actual, predicted] = count
    return set_counts(project, table) if undecided is None else set_table(project, table)


def _make_room(row: Array, classes: int, actual: int, predicted: int, count: int) -> None:
    """Mistakes come from the correct cases of their class, and with two classes the reverse."""
    if actual == predicted and classes > 2:
        raise InputError(msg("While the totals are locked, edit the mistakes."))
    other = 1 - actual if actual == predicted else actual
    most = int(row[other] + row[predicted])
    if count > most:
        raise InputError(msg("The totals are locked, so this can be at most {n}.", n=most))
    row[other] = most - count


def adopt_counts(project: Project) -> Project:
    """A what-if over typed counts takes their place."""
    return set_counts(project, counts_of(project))


def name_axes(project: Project, actual: str, predicted: str) -> Project:
    return replace(project, axis_names=(clean_name(actual), clean_name(predicted)))


def name_model(project: Project, name: str) -> Project:
    name = clean_name(name)
    return project if name == project.name else replace(project, name=name)


def name_unit(project: Project, one: str, several: str) -> Project:
    """Either word may stand for both, as it does in Japanese."""
    one, several = clean_name(one), clean_name(several)
    return replace(project, unit=(one or several, several or one) if one or several else None)


def transpose(project: Project) -> Project:
    """Turns the matrix for counts that were entered with the axes the other way round."""
    project = unmoved(project)
    dataset = project.dataset
    count = Evaluation(project).case_count
    if count.total > sum(count.decided):
        raise InputError(
            msg(
                "Only predictions can be undecided or blank, so these rows and columns cannot be exchanged."
            )
        )
    is_weighted = Evaluation(project).is_weighted
    if not (dataset and dataset.record) or dataset.has_rows or project.is_what_if or is_weighted:
        return set_counts(project, counts_of(project).T)
    # A finished matrix that was read the wrong way round is still a measurement.
    cases, record = dataset.cases, dataset.record
    [model] = cases.models
    assert model.predicted is not None
    turned = Cases(
        cases.labels, model.predicted, (replace(model, predicted=cases.actual),), cases.repeats
    )
    rows = {"rows": "actual" if record.settled.get("rows") == "predicted" else "predicted"}
    record = replace(
        record,
        notices=(*record.notices, NOTICES["transposed_by_hand"]),
        choices=record.choices | rows,
        settled=record.settled | rows,
        guesses={choice: text for choice, text in record.guesses.items() if choice != "rows"},
    )
    mended = replace(dataset, cases=turned, record=record)
    return replace(project, datasets=tuple(mended if d is dataset else d for d in project.datasets))


def back_to_measured(project: Project) -> Project:
    return project.as_measured()


def pin_matrix(project: Project, name: str) -> Project:
    evaluation, name = Evaluation(project), clean_name(name)
    if not name:
        raise InputError(msg("A baseline needs a name."))
    classes = Classes(tuple(map(Class, evaluation.matrix.labels)), evaluation.positive)
    if evaluation.positive is None:
        classes = evaluation.classes.without_data()
    counts = as_counts(evaluation, classes)
    if not blanks_counted(evaluation, ACCURACY):
        counts = structs.replace(counts, unanswered=None)
    pin = Pin(free_name(name, [pin.name for pin in project.pins]), counts, project.is_what_if)
    return replace(project, pins=(*project.pins, pin))


def as_counts(
    evaluation: Evaluation, classes: Classes, change: Callable[[Array], Array] = np.asarray
) -> Typed:
    """Returns the matrix in view as counts that stand alone, with any weights behind them."""
    table, weighed = change(evaluation.seen.table), None
    if evaluation.is_weighted:
        both = (change(each.table).tolist() for each in (evaluation, evaluation.squared))
        sums, squares = (tuple(map(tuple, rows)) for rows in both)
        weighed = Weighed(sums, squares, evaluation.is_checked)
    undecided, unanswered = map(tuple, table[:, -2:].T.tolist())
    return Typed(
        classes,
        checked_counts(table[:, :-2]),
        undecided=None if evaluation.undecided is None else undecided,
        unanswered=unanswered if any(unanswered) else None,
        is_clustered=evaluation.is_clustered,
        weighed=weighed,
    )
