"""Typing counts, and keeping them as pins."""

from dataclasses import replace

from engine.data.cases import Cases
from engine.data.matrix import Array, checked_counts
from engine.data.notices import NOTICES
from engine.project.classes import Class, Classes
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


def set_count(project: Project, actual: int, predicted: int, count: int) -> Project:
    counts = counts_of(project)
    if counts[actual, predicted] == count:
        return project
    counts = counts.copy()
    counts[actual, predicted] = count
    return set_counts(project, counts)


def transpose(project: Project) -> Project:
    """For counts that were entered with the axes the other way round."""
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
