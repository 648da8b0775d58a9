"""Changes to the classes. None of them touches a threshold."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from engine.data.matrix import MAX_CLASSES, checked_counts
from engine.project.classes import Class, Classes
from engine.project.edits.binormal import unmoved
from engine.project.edits.counts import counts_of, set_counts
from engine.project.edits.guesses import confirm_guesses
from engine.project.edits.names import clean_name, unused_name
from engine.project.edits.views import checked
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.project.subject import Pin, Typed
from engine.stats.metrics.confusions import confused_order
from engine.text import msg
from engine.text.errors import InputError

_NAME_TAKEN = msg("Another class is already called “{name}”.")


def set_positive(project: Project, positive: int | None) -> Project:
    project = confirm_guesses(project, "positive")
    if positive == project.classes.positive:
        return project
    return _with_classes(project, Classes(project.classes.items, positive))


def swap_positive(project: Project) -> Project:
    return set_positive(project, 1 - (project.classes.positive or 0))


def rename_class(project: Project, index: int, name: str) -> Project:
    name, classes = clean_name(name), project.classes
    if name == classes.items[index].name:
        return project
    if not name:
        raise InputError(msg("A class needs a name."))
    if name in classes.names:
        raise InputError(_NAME_TAKEN.fill(name=name))

    def renamed(old: Classes) -> Classes:
        items = list(old.items)
        items[index] = structs.replace(items[index], name=name)
        return Classes(tuple(items), old.positive)

    def following(pin: Pin) -> Pin:
        if pin.subject.classes.names != classes.names:
            return pin
        return structs.replace(
            pin, subject=structs.replace(pin.subject, classes=renamed(pin.subject.classes))
        )

    return replace(
        _with_classes(project, renamed(classes)), pins=tuple(map(following, project.pins))
    )


def add_class(project: Project, stem: str) -> Project:
    project, items = unmoved(project), project.classes.items
    if len(items) >= MAX_CLASSES:
        raise InputError(msg("There can be at most {limit} classes.", limit=MAX_CLASSES))
    name = unused_name(stem, project.classes.names, first=len(items) + 1)
    grown = set_counts(project, np.pad(counts_of(project), (0, 1)))
    return _with_classes(grown, Classes((*items, Class(name))))


def remove_classes(project: Project, indices: Sequence[int]) -> Project:
    kept = [[index] for index in range(len(project.classes.items)) if index not in indices]
    return _regroup(set_counts(project, counts_of(project)), kept)


def merge_classes(project: Project, indices: Sequence[int]) -> Project:
    first, *others = sorted(indices)
    groups = [
        [first, *others] if index == first else [index]
        for index in range(len(project.classes.items))
        if index not in others
    ]
    return _regroup(project, groups)


def reorder_classes(project: Project, order: Sequence[int]) -> Project:
    return _regroup(project, [[index] for index in order])


def move_class(project: Project, index: int, place: int) -> Project:
    order = [other for other in range(len(project.classes.items)) if other != index]
    order.insert(max(place, 0), index)
    return reorder_classes(project, order)


def set_ordered(project: Project, is_ordered: bool) -> Project:
    """Says that the classes rise or fall in the order shown, or takes that back."""
    classes = project.classes
    items = tuple(
        structs.replace(each, rank=place if is_ordered else None)
        for place, each in enumerate(classes.items)
    )
    return (
        project
        if items == classes.items
        else _with_classes(project, Classes(items, classes.positive))
    )


def put_in_order(project: Project, order: Sequence[int]) -> Project:
    return set_ordered(reorder_classes(project, order), True)


def order_by_confusion(project: Project) -> Project:
    return reorder_classes(project, confused_order(Evaluation(project).all_classes))


def _with_classes(project: Project, classes: Classes) -> Project:
    if isinstance(project.shown, Typed):
        return replace(project, shown=structs.replace(project.shown, classes=classes))
    return checked(replace(project, data_classes=classes))


def _regroup(project: Project, groups: list[list[int]]) -> Project:
    if len(groups) < 2:
        raise InputError(msg("At least two classes must remain."))
    project, old = unmoved(project), project.classes
    names = [" + ".join(old.items[index].name for index in group) for group in groups]
    if len(set(names)) < len(names):
        raise InputError(_NAME_TAKEN.fill(name=max(names, key=names.count)))
    items = [
        Class(
            name,
            tuple(member for index in group for member in old.items[index].members),
            _shared_rank(old, group),
        )
        for name, group in zip(names, groups, strict=True)
    ]
    studied = next((items[i] for i, group in enumerate(groups) if old.positive in group), None)
    if isinstance(project.shown, Typed):
        order = [index for group in groups for index in group]
        starts = np.cumsum([0, *map(len, groups[:-1])])
        counts = project.shown.counts[np.ix_(order, order)]
        counts = np.add.reduceat(np.add.reduceat(counts, starts, axis=0), starts, axis=1)
        before = project.shown.undecided
        undecided = before and tuple(sum(before[index] for index in group) for group in groups)
        called = project.shown.called
        if project.shown.weighed or (any(called or ()) and len(groups) < len(old.items)):
            raise InputError(
                msg("Classes cannot be merged or removed while these counts are weighted.")
            )
        called = called and tuple(called[group[0]] for group in groups)
        typed = structs.replace(
            project.shown, counts=checked_counts(counts), undecided=undecided, called=called
        )
        project = replace(project, shown=typed)
    return _with_classes(project, Classes.studying(items, studied))


def _shared_rank(classes: Classes, group: list[int]) -> int | None:
    """Merged classes keep a place in the order only if they were neighbours in it."""
    if len(group) > 1:
        order = classes.order if classes.is_ranked else None
        places = [order.index(index) for index in group] if order else []
        if not places or max(places) - min(places) >= len(group):
            return None
    return classes.items[group[0]].rank
