"""The only edits that change a threshold.

A rule that is set for one model carries over to the others, unless the user has set theirs.
"""

from dataclasses import replace

from msgspec import structs

from engine.data.slices import ALL
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.project.rule import AsGiven, Cut, Fit, Ranking, Rule
from engine.project.subject import View
from engine.stats.thresholds import Goal, first_threshold
from engine.text import msg
from engine.text.errors import InputError

NEEDS_SCORES = msg("A threshold needs scores for the positive class.")


def set_threshold(project: Project, threshold: float | None) -> Project:
    """None returns to the predictions that came with the data."""
    evaluation = Evaluation(project.as_measured())
    ranking = _ranking(evaluation)
    if threshold is not None:
        return _decide(evaluation, Cut(ranking, threshold, is_chosen=True))
    assert evaluation.answers
    if evaluation.answers.model.predicted is None:
        raise InputError(msg("The file has no predictions of its own."))
    return _decide(evaluation, AsGiven(ranking, is_chosen=True))


def find_best(project: Project, goal: Goal) -> Project:
    evaluation = Evaluation(project.as_measured())
    cut = _fitted(evaluation, _fit_here(evaluation, goal))
    return _decide(evaluation, structs.replace(cut, is_chosen=True))


def flip_scores(project: Project) -> Project:
    """A threshold fitted to the cases in view is fitted again, as the old one was for the reverse."""
    evaluation = Evaluation(project.as_measured())
    assert evaluation.answers
    ranking = _ranking(evaluation)
    turned = Ranking(ranking.labels, not ranking.is_flipped)
    cut, fit = evaluation.cut, evaluation.own_fit
    rule = Cut(turned, cut.threshold, is_chosen=True) if cut else AsGiven(turned, is_chosen=True)
    flipped = _decide(evaluation, rule)
    return find_best(flipped, fit.goal) if fit else flipped


def with_first_rule(project: Project, view: View) -> Project:
    """For a model that has no rule yet: after the model in view, or else by the data alone."""
    measured = project.measured(view)
    if measured.rule.ranking is None or measured.rule in project.rules.get(view.model, ()):
        return project
    lead = Evaluation(project.as_measured())
    return _with_rule(project, view.model, _following(Evaluation(project, measured), lead))


def fit_cases(project: Project, fit: Fit, model: str) -> Evaluation | None:
    """The model on the cases and for the class of a fit, if the project still has them."""
    dataset = next((d for d in project.datasets if d.version == fit.version), None)
    classes = project.data_classes
    places = [i for i, each in enumerate(classes.items) if set(each.members) == set(fit.positive)]
    if dataset is None or not places or model not in dataset.cases.model_names:
        return None
    project = replace(project, data_classes=structs.replace(classes, positive=places[0]))
    evaluation = Evaluation(project, project.measured(View(dataset.name, model, fit.slice)))
    try:
        return None if evaluation.curve is None else evaluation
    except InputError:  # The column that told those cases apart was not kept.
        return None


def _ranking(evaluation: Evaluation) -> Ranking:
    answers = evaluation.answers
    if answers is None or answers.rule.ranking is None or evaluation.curve is None:
        raise InputError(NEEDS_SCORES)
    return answers.rule.ranking


def _fit_here(evaluation: Evaluation, goal: Goal) -> Fit:
    project, dataset, view = evaluation.project, evaluation.dataset, evaluation.view
    studied = evaluation.classes.studied
    if not (dataset and view and studied):
        raise InputError(NEEDS_SCORES)
    positive = tuple(sorted(studied.members))
    return Fit(
        goal, project.stakes, project.intervals, positive, dataset.name, dataset.version, view.slice
    )


def _fitted(evaluation: Evaluation, fit: Fit) -> Cut:
    ranking = _ranking(evaluation)
    assert evaluation.curve is not None
    best = fit.search.best(evaluation.curve)
    return Cut(ranking, best.threshold, structs.replace(fit, ties=best.ties))


def _decide(evaluation: Evaluation, rule: Rule) -> Project:
    view = evaluation.view
    assert view and evaluation.dataset
    project = _with_rule(evaluation.project, view.model, rule)
    lead = Evaluation(project)
    for name in evaluation.dataset.cases.model_names:
        other = project.measured(structs.replace(view, model=name))
        if other.rule.ranking and not other.rule.is_chosen:
            project = _with_rule(project, name, _following(Evaluation(project, other), lead))
    return project


def _following(own: Evaluation, lead: Evaluation) -> Rule:
    """The lead's fit is repeated on the cases that it was made on, and a typed threshold is shared."""
    own, cut = own.narrowed(ALL), lead.cut
    if cut is None or own.curve is None or lead.curve is None:
        return _first_rule(own)
    if cut.fit:
        there = fit_cases(own.project, cut.fit, own.model_name)
        try:
            return _fitted(there, cut.fit) if there else _first_rule(own)
        except InputError:
            return _first_rule(own)
    if own.curve.below == lead.curve.below:
        return Cut(_ranking(own), cut.threshold)
    # Its score speaks for the other class, so the same cut lies at the complement.
    if own.curve.is_probability and lead.curve.is_probability:
        return Cut(_ranking(own), max(1 - cut.threshold, 0.0))
    return _first_rule(own)


def _first_rule(own: Evaluation) -> Rule:
    """The data's own predictions if it has any; else 0.5 or the Youden point."""
    assert own.answers
    ranking = own.answers.rule.ranking
    if own.answers.model.predicted is not None or own.curve is None or ranking is None:
        return AsGiven(ranking)
    threshold, goal = first_threshold(own.curve)
    return _fitted(own, _fit_here(own, goal)) if goal else Cut(ranking, threshold)


def _with_rule(project: Project, model: str, rule: Rule) -> Project:
    assert rule.ranking
    labels = rule.ranking.labels
    others = (r for r in project.rules.get(model, ()) if r.ranking and r.ranking.labels != labels)
    return replace(project, rules=project.rules | {model: (rule, *others)})
