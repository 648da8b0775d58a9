"""Choosing the data set, the model and the cases in view. Each ends a what-if."""

from dataclasses import replace

from msgspec import structs

from engine.data.slices import Field, OneOf, Slice, as_options, without_group
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.project.subject import View
from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import quoted


def view_of(project: Project) -> View:
    if project.view is None:
        raise InputError(msg("This needs a file with one row for each case."))
    return project.view


def set_filter(project: Project, conditions: Slice) -> Project:
    view = structs.replace(view_of(project), slice=tuple(dict.fromkeys(conditions)))
    return checked(replace(project.as_measured(), shown=view))


def narrow_to_group(project: Project, field: Field, name: str | None) -> Project:
    """The other filters stay. None returns to all the groups."""
    others = without_group(view_of(project).slice, field)
    return set_filter(project, others if name is None else (*others, OneOf(field, (name,))))


def show_model(project: Project, name: str) -> Project:
    view = structs.replace(view_of(project), model=name)
    return checked(replace(project.as_measured(), shown=view))


def show_dataset(project: Project, name: str) -> Project:
    """Shows it as it was left."""
    views = {view.dataset: view for view in (*project.other_views, view_of(project))}
    shown = views.pop(name)
    return checked(replace(project.as_measured(), shown=shown, other_views=tuple(views.values())))


def checked(project: Project) -> Project:
    """Refuses a view that has no matrix to show."""
    evaluation = Evaluation(project.as_measured())
    predictions, view = evaluation.predictions, evaluation.view
    if predictions is None or view is None:
        return project
    if view.slice and not predictions.cases.total:
        raise InputError(
            msg("There is no case with {conditions}.", conditions=quoted(as_options(view.slice)))
        )
    if evaluation.why_no_estimate:
        raise InputError(evaluation.why_no_estimate)
    if not predictions.has_calls or (
        predictions.model.predicted is None and evaluation.against_rest
    ):
        raise InputError(
            msg(
                "“{name}” has only one score, so it needs two classes: that of its score, and all the others merged.",
                name=view.model,
            )
        )
    return project
