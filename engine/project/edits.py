"""The one door for changes: each takes a project and returns a new one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.data.cases import Cases
from engine.data.matrix import MAX_CLASSES, Array, checked_counts
from engine.project.evaluation import Evaluation
from engine.project.project import Class, Fit, Pin, Project
from engine.stats.confusions import confused_order
from engine.stats.thresholds import Goal, first_threshold
from engine.text import msg
from engine.text.errors import InputError
from engine.text.wording import printable

NEEDS_SCORES = msg("A threshold needs scores for the positive class.")


def set_counts(project: Project, counts: Array) -> Project:
    sample = project.sample if project.cases else None
    return replace(project, typed=checked_counts(counts), sample=sample)


def set_count(project: Project, actual: int, predicted: int, count: int) -> Project:
    counts = _counts(project)
    if counts[actual, predicted] == count:
        return project
    counts = counts.copy()
    counts[actual, predicted] = count
    return set_counts(project, counts)


def transpose(project: Project) -> Project:
    """For counts that were entered with the axes the other way round."""
    cases, record = project.cases, project.record
    if cases is None or record is None or record.roles or project.is_what_if:
        return set_counts(project, _counts(project).T)
    # A finished matrix that was read the wrong way round is still a measurement.
    [model] = cases.models
    assert model.predicted is not None
    turned = Cases(
        cases.labels, model.predicted, (replace(model, predicted=cases.actual),), cases.weights
    )
    notices = (*record.notices, msg("The rows and columns were then exchanged by hand."))
    return replace(project, cases=turned, record=replace(record, notices=notices))


def back_to_measured(project: Project) -> Project:
    return project.as_measured()


def set_positive(project: Project, positive: int | None) -> Project:
    if positive == project.positive:
        return project
    if len(project.classes) == 2:
        return replace(project, positive=positive)
    return _with_usable_threshold(replace(project, positive=positive, flipped=False))


def swap_positive(project: Project) -> Project:
    return set_positive(project, 1 - (project.positive or 0))


def rename_class(project: Project, index: int, name: str) -> Project:
    name, old = " ".join(printable(name).split()), project.classes[index]
    if name == old.name:
        return project
    if not name:
        raise InputError(msg("A class needs a name."))
    if name in project.labels:
        raise InputError(msg("Another class is already called “{name}”.", name=name))
    classes = (*project.classes[:index], replace(old, name=name), *project.classes[index + 1 :])
    renamed = replace(project, classes=classes)
    pins = tuple(
        replace(pin, matrix=replace(pin.matrix, labels=renamed.labels))
        if pin.matrix.labels == project.labels
        else pin
        for pin in project.pins
    )
    return replace(renamed, pins=pins)


def add_class(project: Project, stem: str) -> Project:
    if len(project.classes) >= MAX_CLASSES:
        raise InputError(msg("There can be at most {limit} classes.", limit=MAX_CLASSES))
    name = unused_name(stem, project.labels, first=len(project.classes) + 1)
    grown = set_counts(project, np.pad(_counts(project), (0, 1)))
    return replace(grown, classes=(*project.classes, Class(name)), positive=None)


def remove_classes(project: Project, indices: Sequence[int]) -> Project:
    kept = [[index] for index in range(len(project.classes)) if index not in indices]
    return _regroup(set_counts(project, _counts(project)), kept)


def merge_classes(project: Project, indices: Sequence[int]) -> Project:
    first, *others = sorted(indices)
    groups = [
        [first, *others] if index == first else [index]
        for index in range(len(project.classes))
        if index not in others
    ]
    return _with_usable_threshold(_regroup(project, groups))


def reorder_classes(project: Project, order: Sequence[int]) -> Project:
    return _regroup(project, [[index] for index in order])


def move_class(project: Project, index: int, place: int) -> Project:
    order = [other for other in range(len(project.classes)) if other != index]
    order.insert(max(place, 0), index)
    return reorder_classes(project, order)


def order_by_confusion(project: Project) -> Project:
    return reorder_classes(project, confused_order(Evaluation(project).all_classes))


def set_threshold(project: Project, threshold: float | None) -> Project:
    """None returns to the predictions that came with the data."""
    return replace(project.as_measured(), threshold=threshold, fit=None)


def find_best(project: Project, goal: Goal) -> Project:
    evaluation = Evaluation(project.as_measured())
    if evaluation.curve is None:
        raise InputError(NEEDS_SCORES)
    best = evaluation.search(goal).best(evaluation.curve)
    return _fitted(evaluation.project, best.threshold, goal, best.ties)


def refit(project: Project) -> Project:
    """After β, a cost or the level has changed, keep the best threshold the best."""
    goal = Evaluation(project).goal
    if goal is None or not (goal.kind in ("fbeta", "cost") or goal.assured):
        return project
    try:
        return find_best(project, goal)
    except InputError:
        return replace(project, fit=None)


def set_first_threshold(project: Project) -> Project:
    """The data's own predictions if it has any; else 0.5 or the Youden point."""
    project = set_threshold(project, None)
    assert project.cases
    if project.cases.models[0].predicted is not None:
        return project
    curve = Evaluation(project).curve
    assert curve is not None
    threshold, goal = first_threshold(curve)
    return find_best(project, goal) if goal else set_threshold(project, threshold)


def flip_scores(project: Project) -> Project:
    flipped = replace(project.as_measured(), flipped=not project.flipped)
    if project.fit is None:
        return flipped
    return find_best(flipped, project.fit.goal)


def narrow_to_group(project: Project, group: str | None) -> Project:
    return replace(project.as_measured(), group=group)


def pin_matrix(project: Project, name: str) -> Project:
    evaluation, name = Evaluation(project), " ".join(printable(name).split())
    if not name:
        raise InputError(msg("A pinned matrix needs a name."))
    taken = [pin.name for pin in project.pins]
    name = unused_name(name, taken, first=2) if name in taken else name
    pin = Pin(name, evaluation.matrix, evaluation.positive, project.is_what_if)
    return replace(project, pins=(*project.pins, pin))


def unpin(project: Project, index: int) -> Project:
    return replace(project, pins=project.pins[:index] + project.pins[index + 1 :])


def replace_data(project: Project, new: Project) -> Project:
    """Other counts or another file. Pins and settings stay; what was about the old data goes."""
    sections = tuple(name for name in project.report.sections if name != "rows")
    return refit(
        replace(
            new,
            stakes=project.stakes,
            intervals=project.intervals,
            service=project.service,
            pins=project.pins,
            report=replace(project.report, title="", notes="", sections=sections),
        )
    )


def reread_data(project: Project, new: Project) -> Project:
    """The same file read again: the class edits and the threshold are kept where they still fit."""
    old, new = project.as_measured(), replace(replace_data(project, new), report=project.report)
    if old.cases is None or new.cases is None or set(old.cases.labels) != set(new.cases.labels):
        return new
    if _main_choices(old) != _main_choices(new):
        return new
    kept = replace(new, classes=old.classes, positive=old.positive, flipped=old.flipped)
    before, after = Evaluation(old), Evaluation(kept)
    if old.threshold is None or after.curve is None:
        has_predictions = new.cases.models[0].predicted is not None
        return set_first_threshold(kept) if has_predictions or after.curve else new
    if before.goal and old.group is None:
        return find_best(kept, before.goal)
    return replace(kept, threshold=old.threshold, fit=old.fit)


def unused_name(stem: str, taken: Sequence[str], first: int = 1) -> str:
    return next(
        name for n in range(first, first + len(taken) + 1) if (name := f"{stem} {n}") not in taken
    )


def _main_choices(project: Project) -> dict[str, object]:
    """All that was chosen on import but the groups and rivals."""
    choices = project.record.choices if project.record else {}
    return {name: value for name, value in choices.items() if name not in ("group", "rivals")}


def _counts(project: Project) -> Array:
    return Evaluation(project).all_classes.counts


def _fitted(project: Project, threshold: float, goal: Goal, ties: int) -> Project:
    positive = project.classes[project.positive or 0].members
    return replace(project, threshold=threshold, fit=Fit(goal, ties, positive, project.group))


def _with_usable_threshold(project: Project) -> Project:
    """One class's threshold means nothing for another class's score."""
    if project.cases is None or project.cases.models[0].predicted is None:
        return project
    return replace(project, threshold=None, fit=None)


def _regroup(project: Project, groups: list[list[int]]) -> Project:
    if len(groups) < 2:
        raise InputError(msg("At least two classes must remain."))
    names = [" + ".join(project.classes[index].name for index in group) for group in groups]
    if len(set(names)) < len(names):
        raise InputError(
            msg("Another class is already called “{name}”.", name=max(names, key=names.count))
        )
    classes = tuple(
        Class(name, tuple(member for index in group for member in project.classes[index].members))
        for name, group in zip(names, groups, strict=True)
    )
    positive = next((i for i, group in enumerate(groups) if project.positive in group), None)
    if positive is None and len(groups) == 2:
        positive = 0
    regrouped = replace(project, classes=classes, positive=positive)
    if project.typed is None:
        return regrouped
    order = [index for group in groups for index in group]
    starts = np.cumsum([0, *map(len, groups[:-1])])
    counts = project.typed[np.ix_(order, order)]
    counts = np.add.reduceat(np.add.reduceat(counts, starts, axis=0), starts, axis=1)
    return replace(regrouped, typed=checked_counts(counts))
