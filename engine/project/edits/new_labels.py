"""Keeps the user's classes when the labels in the data change."""

from dataclasses import replace

from engine.data.matrix import MAX_CLASSES
from engine.project.classes import Class, Classes, rest_label
from engine.project.edits.names import free_name
from engine.project.edits.views import view_of
from engine.project.project import Project
from engine.text import msg
from engine.text.errors import InputError


def with_classes_of_data(project: Project, fresh: Project) -> Project:
    """New labels become classes, and a class with no label left goes unless the user has made it.

    `fresh` names the positive class, where two classes remain and the user's is not among them.
    """
    old = project.data_classes
    labels = dict.fromkeys(label for d in project.datasets for label in d.cases.labels)
    occurring = [each for each in old.items if any(member in labels for member in each.members)]
    new_labels = [label for label in labels if label not in old.members]
    if not occurring:
        return replace(project, data_classes=fresh.data_classes)
    items = [each for each in old.items if each in occurring or not each.is_as_imported]
    dataset = project.dataset
    assert dataset
    model, studied = dataset.cases.model(view_of(project).model), old.studied
    if model.predicted is None and len(old.items) == 2:
        # A lone score sets its own class against all the others, whatever they are.
        scored = {dataset.cases.labels[code] for code in model.scores}
        own = next((each for each in items if scored & set(each.members)), None)
        rest = next((each for each in occurring if each != own), None)
        if own and rest and new_labels:
            name = rest_label(own.name) if rest.is_as_imported else rest.name
            wider = Class(name, (*rest.members, *new_labels))
            items, new_labels = [wider if each == rest else each for each in items], []
            studied = wider if studied == rest else studied
        elif own and not rest:
            items = [own]
    for label in new_labels:
        items.append(Class(free_name(label, [each.name for each in items]), (label,)))
    if len(items) > MAX_CLASSES:
        raise InputError(msg("There can be at most {limit} classes.", limit=MAX_CLASSES))
    if len(items) < 2:
        return replace(project, data_classes=fresh.data_classes)
    suggested = fresh.data_classes.studied if len(items) == 2 else None
    return replace(project, data_classes=Classes.studying(items, studied, suggested))
