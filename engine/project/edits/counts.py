"""Typing counts, and keeping them as pins."""

from dataclasses import replace

from engine.data.cases import Cases
from engine.data.matrix import Array, checked_counts
from engine.data.notices import NOTICES
from engine.project.classes import Class, Classes
from engine.project.edits.likely import unmoved
from engine.project.edits.names import clean_name, free_name
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.project.subject import Pin, Typed
from engine.text import msg
from engine.text.errors import InputError


def counts_of(project: Project) -> Array:
    return Evaluation(project).all_classes.counts


def set_counts(project: Project, counts: Array) -> Project:
    typed = Typed(project.classes, checked_counts(counts), project.view)
    return replace(project, shown=typed, sample=project.sample if project.datasets else None)


def set_count(
    project: Project, actual: int, predicted: int, count: int, keeps_total: bool = False
) -> Project:
    """A move along the likely curve ends first, so that no estimate passes for a count."""
    project = unmoved(project)
    counts = counts_of(project)
    if counts[actual, predicted] == count:
        return project
    counts = counts.copy()
    if keeps_total:
        _make_room(counts[actual], actual, predicted, count)
    counts[actual, predicted] = count
    return set_counts(project, counts)


def _make_room(row: Array, actual: int, predicted: int, count: int) -> None:
    """Mistakes come from the correct cases of their class, and with two classes the reverse."""
    if actual == predicted and len(row) > 2:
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


def transpose(project: Project) -> Project:
    """For counts that were entered with the axes the other way round."""
    project = unmoved(project)
    dataset = project.dataset
    if dataset is None or dataset.record is None or dataset.has_rows or project.is_what_if:
        return set_counts(project, counts_of(project).T)
    # A finished matrix that was read the wrong way round is still a measurement.
    cases, record = dataset.cases, dataset.record
    [model] = cases.models
    assert model.predicted is not None
    turned = Cases(
        cases.labels, model.predicted, (replace(model, predicted=cases.actual),), cases.weights
    )
    rows = {"rows": "actual" if record.settled.get("rows") == "predicted" else "predicted"}
    record = replace(
        record,
        notices=(*record.notices, NOTICES["transposed_by_hand"]),
        choices=record.choices | rows,
        settled=record.settled | rows,
    )
    mended = replace(dataset, cases=turned, record=record)
    return replace(project, datasets=tuple(mended if d is dataset else d for d in project.datasets))


def back_to_measured(project: Project) -> Project:
    return project.as_measured()


def pin_matrix(project: Project, name: str) -> Project:
    evaluation, name = Evaluation(project), clean_name(name)
    if not name:
        raise InputError(msg("A pinned matrix needs a name."))
    classes = Classes(tuple(map(Class, evaluation.matrix.labels)), evaluation.positive)
    name = free_name(name, [pin.name for pin in project.pins])
    pin = Pin(name, Typed(classes, evaluation.matrix.counts), project.is_what_if)
    return replace(project, pins=(*project.pins, pin))


def unpin(project: Project, index: int) -> Project:
    return replace(project, pins=project.pins[:index] + project.pins[index + 1 :])
