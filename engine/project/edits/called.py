"""The totals called in all, by which the cases that were checked stand for the rest."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from engine.data.cases import Cases, Checks, tally
from engine.data.matrix import Matrix
from engine.project.checking import totals_of, why_no_estimate
from engine.project.edits.binormal import unmoved
from engine.project.edits.counts import CALLED_OR_UNDECIDED
from engine.project.edits.guesses import confirm_guesses
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.project.subject import Typed
from engine.text import Message, msg
from engine.text.errors import InputError


def called_of(evaluation: Evaluation) -> tuple[float | None, ...] | None:
    """Returns each class's total as the user gave it, or None where the grid has no such row."""
    if isinstance(evaluation.subject, Typed):
        return evaluation.subject.called
    record = evaluation.record
    if record is None or (given := record.choices.get("called")) is None:
        return None
    totals = ([given.get(label) for label in each.members] for each in evaluation.classes.items)
    return tuple(sum(filter(None, each)) or None for each in totals)


def why_not_called(evaluation: Evaluation) -> Message | None:
    """Returns why the totals cannot be typed for the cases in view."""
    dataset, view = evaluation.dataset, evaluation.view
    if evaluation.undecided is not None:
        return CALLED_OR_UNDECIDED
    if dataset is None or view is None:
        return None
    if called_of(evaluation) is None and (evaluation.is_weighted or evaluation.is_checked):
        return msg("These cases have their weights already.")
    own = dataset.cases.models[0]
    is_as_given = view.model == own.name and own.predicted is not None and evaluation.cut is None
    is_whole = not (view.slice or evaluation.is_what_if or any(evaluation.case_count.unanswered))
    is_merged = any(len(each.members) > 1 for each in evaluation.classes.items)
    if not (is_as_given and is_whole and dataset.record) or is_merged:
        return msg(
            "The totals go with the file’s own predictions, for all of its cases and with its own classes."
        )
    return None


def show_called(project: Project, is_shown: bool) -> Project:
    """Gives the grid an empty row for the totals, or takes the row away."""
    return set_called(project, (None,) * len(project.classes.items) if is_shown else None)


def set_one_called(project: Project, index: int, total: float | None) -> Project:
    called = list(called_of(Evaluation(project)) or (None,) * len(project.classes.items))
    called[index] = total
    return set_called(project, called)


def set_called(project: Project, called: Sequence[float | None] | None) -> Project:
    project = unmoved(project)
    evaluation, totals = Evaluation(project), None if called is None else tuple(called)
    if totals == called_of(evaluation):
        return project
    if totals and (problem := why_not_called(evaluation)):
        raise InputError(problem)
    dataset = project.dataset
    if dataset is None:
        assert isinstance(project.shown, Typed)
        return replace(project, shown=structs.replace(project.shown, called=totals))
    assert dataset.record
    named = zip(project.data_classes.items, totals or (), strict=False)
    given = {each.members[0]: total for each, total in named if each.members}
    choices = {name: value for name, value in dataset.record.choices.items() if name != "called"}
    record = replace(dataset.record, choices=choices | ({"called": given} if given else {}))
    cases = with_called(dataset.cases, {label: n for label, n in given.items() if n is not None})
    changed = replace(dataset, cases=cases, record=record)
    datasets = tuple(changed if each is dataset else each for each in project.datasets)
    return confirm_guesses(replace(project, datasets=datasets), "called")


def with_called(cases: Cases, totals: dict[str, float]) -> Cases:
    """Weighs the cases by their first model's own predictions. The totals are by label."""
    if not totals:
        return cases.with_weights(None)
    calls = cases.models[0].predicted
    assert calls is not None
    checked = tally([calls], (len(cases.labels),), cases.repeats)
    given = [totals.get(label) for label in cases.labels]
    all_given = totals_of(given, checked)
    if problem := why_no_estimate(all_given.tolist(), Matrix(cases.labels, np.diag(checked))):
        raise InputError(problem)
    return cases.with_checks(Checks(calls, tuple(all_given.tolist())))
