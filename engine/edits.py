"""The one door for changes: each takes a document and returns a new one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.analysis import Analysis
from engine.cases import Cases
from engine.document import Class, Document, Fit, Pin
from engine.errors import InputError
from engine.matrix import MAX_CLASSES, Array, checked_counts
from engine.stats.confusions import confused_order
from engine.stats.thresholds import Goal, first_threshold
from engine.text import msg
from engine.text.wording import printable

NEEDS_SCORES = msg("A threshold needs scores for the positive class.")


def set_counts(document: Document, counts: Array) -> Document:
    sample = document.sample if document.cases else None
    return replace(document, typed=checked_counts(counts), sample=sample)


def set_count(document: Document, actual: int, predicted: int, count: int) -> Document:
    counts = _counts(document)
    if counts[actual, predicted] == count:
        return document
    counts = counts.copy()
    counts[actual, predicted] = count
    return set_counts(document, counts)


def transpose(document: Document) -> Document:
    """For counts that were entered with the axes the other way round."""
    cases, record = document.cases, document.record
    if cases is None or record is None or record.roles or document.is_what_if:
        return set_counts(document, _counts(document).T)
    # A finished matrix that was read the wrong way round is still a measurement.
    [model] = cases.models
    assert model.predicted is not None
    turned = Cases(
        cases.labels, model.predicted, (replace(model, predicted=cases.actual),), cases.weights
    )
    notices = (*record.notices, msg("The rows and columns were then exchanged by hand."))
    return replace(document, cases=turned, record=replace(record, notices=notices))


def back_to_measured(document: Document) -> Document:
    return document.as_measured()


def set_positive(document: Document, positive: int | None) -> Document:
    if positive == document.positive:
        return document
    if len(document.classes) == 2:
        return replace(document, positive=positive)
    return _with_usable_threshold(replace(document, positive=positive, flipped=False))


def swap_positive(document: Document) -> Document:
    return set_positive(document, 1 - (document.positive or 0))


def rename_class(document: Document, index: int, name: str) -> Document:
    name, old = " ".join(printable(name).split()), document.classes[index]
    if name == old.name:
        return document
    if not name:
        raise InputError(msg("A class needs a name."))
    if name in document.labels:
        raise InputError(msg("Another class is already called “{name}”.", name=name))
    classes = (*document.classes[:index], replace(old, name=name), *document.classes[index + 1 :])
    renamed = replace(document, classes=classes)
    pins = tuple(
        replace(pin, matrix=replace(pin.matrix, labels=renamed.labels))
        if pin.matrix.labels == document.labels
        else pin
        for pin in document.pins
    )
    return replace(renamed, pins=pins)


def add_class(document: Document, stem: str) -> Document:
    if len(document.classes) >= MAX_CLASSES:
        raise InputError(msg("There can be at most {limit} classes.", limit=MAX_CLASSES))
    name = unused_name(stem, document.labels, first=len(document.classes) + 1)
    grown = set_counts(document, np.pad(_counts(document), (0, 1)))
    return replace(grown, classes=(*document.classes, Class(name)), positive=None)


def remove_classes(document: Document, indices: Sequence[int]) -> Document:
    kept = [[index] for index in range(len(document.classes)) if index not in indices]
    return _regroup(set_counts(document, _counts(document)), kept)


def merge_classes(document: Document, indices: Sequence[int]) -> Document:
    first, *others = sorted(indices)
    groups = [
        [first, *others] if index == first else [index]
        for index in range(len(document.classes))
        if index not in others
    ]
    return _with_usable_threshold(_regroup(document, groups))


def reorder_classes(document: Document, order: Sequence[int]) -> Document:
    return _regroup(document, [[index] for index in order])


def move_class(document: Document, index: int, place: int) -> Document:
    order = [other for other in range(len(document.classes)) if other != index]
    order.insert(max(place, 0), index)
    return reorder_classes(document, order)


def order_by_confusion(document: Document) -> Document:
    return reorder_classes(document, confused_order(Analysis(document).all_classes))


def set_threshold(document: Document, threshold: float | None) -> Document:
    """None returns to the predictions that came with the data."""
    return replace(document.as_measured(), threshold=threshold, fit=None)


def find_best(document: Document, goal: Goal) -> Document:
    analysis = Analysis(document.as_measured())
    if analysis.curve is None:
        raise InputError(NEEDS_SCORES)
    best = analysis.search(goal).best(analysis.curve)
    return _fitted(analysis.document, best.threshold, goal, best.ties)


def refit(document: Document) -> Document:
    """After β, a cost or the level has changed, keep the best threshold the best."""
    goal = Analysis(document).goal
    if goal is None or not (goal.kind in ("fbeta", "cost") or goal.assured):
        return document
    try:
        return find_best(document, goal)
    except InputError:
        return replace(document, fit=None)


def set_first_threshold(document: Document) -> Document:
    """The data's own predictions if it has any; else 0.5 or the Youden point."""
    document = set_threshold(document, None)
    assert document.cases
    if document.cases.models[0].predicted is not None:
        return document
    curve = Analysis(document).curve
    assert curve is not None
    threshold, goal = first_threshold(curve)
    return find_best(document, goal) if goal else set_threshold(document, threshold)


def flip_scores(document: Document) -> Document:
    flipped = replace(document.as_measured(), flipped=not document.flipped)
    if document.fit is None:
        return flipped
    return find_best(flipped, document.fit.goal)


def narrow_to_group(document: Document, group: str | None) -> Document:
    return replace(document.as_measured(), group=group)


def pin_matrix(document: Document, name: str) -> Document:
    analysis, name = Analysis(document), " ".join(printable(name).split())
    if not name:
        raise InputError(msg("A pinned matrix needs a name."))
    taken = [pin.name for pin in document.pins]
    name = unused_name(name, taken, first=2) if name in taken else name
    pin = Pin(name, analysis.matrix, analysis.positive, document.is_what_if)
    return replace(document, pins=(*document.pins, pin))


def unpin(document: Document, index: int) -> Document:
    return replace(document, pins=document.pins[:index] + document.pins[index + 1 :])


def replace_data(document: Document, new: Document) -> Document:
    """Other counts or another file. Pins and settings stay; what was about the old data goes."""
    sections = tuple(name for name in document.report.sections if name != "rows")
    return refit(
        replace(
            new,
            stakes=document.stakes,
            intervals=document.intervals,
            service=document.service,
            pins=document.pins,
            report=replace(document.report, title="", notes="", sections=sections),
        )
    )


def reread_data(document: Document, new: Document) -> Document:
    """The same file read again: the class edits and the threshold are kept where they still fit."""
    old, new = document.as_measured(), replace(replace_data(document, new), report=document.report)
    if old.cases is None or new.cases is None or set(old.cases.labels) != set(new.cases.labels):
        return new
    if _main_choices(old) != _main_choices(new):
        return new
    kept = replace(new, classes=old.classes, positive=old.positive, flipped=old.flipped)
    before, after = Analysis(old), Analysis(kept)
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


def _main_choices(document: Document) -> dict[str, object]:
    """All that was chosen on import but the groups and rivals."""
    choices = document.record.choices if document.record else {}
    return {name: value for name, value in choices.items() if name not in ("group", "rivals")}


def _counts(document: Document) -> Array:
    return Analysis(document).all_classes.counts


def _fitted(document: Document, threshold: float, goal: Goal, ties: int) -> Document:
    positive = document.classes[document.positive or 0].members
    return replace(document, threshold=threshold, fit=Fit(goal, ties, positive, document.group))


def _with_usable_threshold(document: Document) -> Document:
    """One class's threshold means nothing for another class's score."""
    if document.cases is None or document.cases.models[0].predicted is None:
        return document
    return replace(document, threshold=None, fit=None)


def _regroup(document: Document, groups: list[list[int]]) -> Document:
    if len(groups) < 2:
        raise InputError(msg("At least two classes must remain."))
    names = [" + ".join(document.classes[index].name for index in group) for group in groups]
    if len(set(names)) < len(names):
        raise InputError(
            msg("Another class is already called “{name}”.", name=max(names, key=names.count))
        )
    classes = tuple(
        Class(name, tuple(member for index in group for member in document.classes[index].members))
        for name, group in zip(names, groups, strict=True)
    )
    positive = next((i for i, group in enumerate(groups) if document.positive in group), None)
    if positive is None and len(groups) == 2:
        positive = 0
    regrouped = replace(document, classes=classes, positive=positive)
    if document.typed is None:
        return regrouped
    order = [index for group in groups for index in group]
    starts = np.cumsum([0, *map(len, groups[:-1])])
    counts = document.typed[np.ix_(order, order)]
    counts = np.add.reduceat(np.add.reduceat(counts, starts, axis=0), starts, axis=1)
    return replace(regrouped, typed=checked_counts(counts))
