"""Adding, reloading and removing data sets and models. Classes and thresholds stay as they were set."""

from dataclasses import replace
from typing import TYPE_CHECKING

from msgspec import structs

from engine.data.cases import Model
from engine.data.dataset import Dataset
from engine.data.record import JoinedModel
from engine.project.classes import Class, Classes, rest_label
from engine.project.edits.binormal import unmoved
from engine.project.edits.counts import pin_matrix
from engine.project.edits.in_force import with_months_closed
from engine.project.edits.names import free_name
from engine.project.edits.new_labels import with_classes_of_data
from engine.project.edits.thresholds import with_first_rule
from engine.project.edits.views import checked, show_dataset, view_of
from engine.project.marks import without_marks
from engine.project.project import Project
from engine.project.subject import Typed, View
from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import quoted

if TYPE_CHECKING:
    from engine.data.table import DataTable


def project_of(dataset: Dataset, positive: int | None) -> Project:
    """Returns a new project. `positive` is one of the data set's labels."""
    labels, model = dataset.cases.labels, dataset.cases.models[0]
    classes = Classes.of_labels(labels, positive)
    if model.predicted is None and len(labels) > 2:
        # A lone score can only set its own class against all the others.
        [code] = model.scores
        rest = Class(rest_label(labels[code]), labels[:code] + labels[code + 1 :])
        classes = Classes((classes.items[code], rest), 0 if positive in (None, code) else 1)
    return _with_first_rules(Project(View(dataset.name, model.name), (dataset,), classes), dataset)


def add_dataset(project: Project, new: Project, pin_name: str) -> Project:
    """Puts the data set of `new` in view. Counts that were typed stay, as a pin."""
    [dataset] = new.datasets
    project = unmoved(project)
    if isinstance(project.shown, Typed) and project.shown.counts.any():
        is_example = project.sample and not project.is_what_if
        project = project if is_example else pin_matrix(project, pin_name)
    if project.view is None:
        return replace(
            project,
            shown=new.shown,
            datasets=new.datasets,
            data_classes=new.data_classes,
            rules=new.rules,
            sample=None,
        )
    old, project = project.view, project.as_measured()
    if project.data_classes.members.isdisjoint(dataset.cases.labels):
        raise InputError(
            msg(
                "This file has the classes {new}, and the project has {old}. Open it as a new project, or map its labels to the project’s.",
                new=quoted(dataset.cases.labels, 4),
                old=quoted(sorted(project.data_classes.members), 4),
            )
        )
    dataset = replace(dataset, name=free_name(dataset.name, [d.name for d in project.datasets]))
    project = without_marks(project, dataset.name)  # An earlier Fourfold left them behind.
    view = View(dataset.name, _same_model(old, dataset))
    project = replace(
        project,
        datasets=(*project.datasets, dataset),
        shown=view,
        other_views=(*project.other_views, old),
    )
    project = _with_first_rules(with_classes_of_data(project, new), dataset)
    project = checked(with_months_closed(project))
    try:
        return checked(replace(project, shown=structs.replace(view, slice=old.slice)))
    except InputError:  # The filter stays with the data set that it fits.
        return project


def replace_dataset(project: Project, new: Project, is_another_model: bool = False) -> Project:
    """Replaces the data set in view, read again."""
    view, old = view_of(project), project.dataset
    assert old and new.dataset
    dataset = replace(new.dataset, name=old.name)
    rules = project.rules
    if is_another_model and len(project.datasets) == 1:
        # Another column is another model, though its predictions give it the same name.
        rules = {name: rules[name] for name in rules if name != old.cases.models[0].name}
    view = structs.replace(view, model=_same_model(view, dataset))
    reread = replace(_with_dataset(project.as_measured(), dataset), shown=view, rules=rules)
    reread = checked(_with_first_rules(with_classes_of_data(reread, new), dataset))
    return _with_what_if_of(project, reread)


def remove_dataset(project: Project) -> Project:
    """Removes the one in view, where there is another."""
    name = view_of(project).dataset
    if not project.other_views:
        raise InputError(msg("The project’s only data set cannot be removed."))
    project = show_dataset(project, project.other_views[-1].dataset)
    fewer = replace(
        project,
        datasets=tuple(each for each in project.datasets if each.name != name),
        other_views=tuple(view for view in project.other_views if view.dataset != name),
        in_force={each: rules for each, rules in project.in_force.items() if each != name},
    )
    return checked(with_classes_of_data(without_marks(fewer, name), project))


def add_model(
    project: Project, model: Model, labels: tuple[str, ...], source: JoinedModel | None = None
) -> Project:
    """Adds it to the data set in view.

    `labels` are the data set's, then any that only this model predicts.
    """
    dataset = project.dataset
    assert dataset
    old = dataset.cases
    cases = replace(old, labels=labels, models=(*old.models, model))
    dataset = _with_joined(
        replace(dataset, cases=cases), (*dataset.joined, *filter(None, [source]))
    )
    measured = project.as_measured()
    more = with_classes_of_data(_with_dataset(measured, dataset), measured)
    return _with_what_if_of(project, checked(_with_first_rules(more, dataset)))


def remove_model(project: Project, name: str) -> Project:
    """Its rule stays, for when it is added again."""
    dataset = project.dataset
    assert dataset
    if name in (view_of(project).model, dataset.cases.models[0].name):
        raise InputError(
            msg("“{name}” is in view or came with the import, and cannot be removed.", name=name)
        )
    models = tuple(model for model in dataset.cases.models if model.name != name)
    dataset = _with_joined(dataset, tuple(each for each in dataset.joined if each.name != name))
    return _with_dataset(project, replace(dataset, cases=replace(dataset.cases, models=models)))


def with_table(project: Project, name: str, table: "DataTable") -> Project:
    """Gives a data set back the columns of its file."""
    dataset = project.dataset_named(name)
    record = dataset.record and replace(dataset.record, columns=len(table.names))
    return _with_dataset(project, replace(dataset, table=table, record=record))


def _with_dataset(project: Project, dataset: Dataset) -> Project:
    datasets = tuple(dataset if each.name == dataset.name else each for each in project.datasets)
    return replace(project, datasets=datasets)


def _with_joined(dataset: Dataset, joined: tuple[JoinedModel, ...]) -> Dataset:
    return replace(dataset, record=dataset.record and replace(dataset.record, joined=joined))


def _same_model(view: View, dataset: Dataset) -> str:
    names = dataset.cases.model_names
    return view.model if view.model in names else names[0]


def _with_first_rules(project: Project, dataset: Dataset) -> Project:
    """The model in view comes first, as the others follow it."""
    in_view = view_of(project).model
    for name in sorted(dataset.cases.model_names, key=lambda name: name != in_view):
        project = with_first_rule(project, View(dataset.name, name))
    return project


def _with_what_if_of(before: Project, after: Project) -> Project:
    typed = before.shown
    if not isinstance(typed, Typed):
        return after
    # A class of the what-if goes on standing for whatever its labels are now classed with.
    items = []
    for each in typed.classes.items:
        now = dict.fromkeys(after.data_classes.holding(member) for member in each.members)
        items.append(
            structs.replace(each, members=tuple(m for old in now if old for m in old.members))
        )
    classes = Classes(tuple(items), typed.classes.positive)
    return replace(after, shown=structs.replace(typed, classes=classes, based_on=after.view))
