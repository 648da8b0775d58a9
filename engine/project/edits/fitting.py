"""Works out the rule that meets a goal on some cases. `thresholds.py` puts it into the project."""

from contextlib import suppress
from dataclasses import replace

from msgspec import structs

from engine.data.slices import Field, OneOf, without_group
from engine.project.evaluation import Evaluation
from engine.project.pricing import best_threshold
from engine.project.project import Project
from engine.project.rule import BY_CONFIDENCE, AnyFit, ByGroup, Confident, Cut, Fit, GoalT, Ranking
from engine.project.subject import View
from engine.stats.thresholds.confidence import least_confidence
from engine.stats.thresholds.search import Aim, Goal
from engine.system.progress import running
from engine.text import msg
from engine.text.errors import InputError

NEEDS_SCORES = msg("A threshold needs scores for the positive class.")
NOT_ASSURED = msg(
    "A safety margin needs independent cases, and some of these share a patient or unit. Take the threshold with no margin, and check it against the goal."
)
NEEDS_CONFIDENCE = msg(
    "This needs more than two classes, each case’s predicted class, and its confidence or the classes’ scores."
)
FEWEST_IN_A_GROUP = 10  # Of each class, for a threshold of its own.


def ranking_of(evaluation: Evaluation) -> Ranking:
    predictions = evaluation.predictions
    if evaluation.confidence_curve is not None:
        return BY_CONFIDENCE
    if predictions is None or predictions.rule.ranking is None or evaluation.curve is None:
        raise InputError(NEEDS_SCORES)
    return predictions.rule.ranking


def fit_here(evaluation: Evaluation, goal: GoalT) -> Fit[GoalT]:
    project, dataset, view = evaluation.project, evaluation.dataset, evaluation.view
    if isinstance(goal, Goal) and goal.kind is Aim.MIN_ACCURACY:
        if evaluation.confidence_curve is None:
            raise InputError(NEEDS_CONFIDENCE)
    elif not evaluation.studied_labels:
        raise InputError(NEEDS_SCORES)
    if not (dataset and view):
        raise InputError(NEEDS_SCORES)
    if goal.assured and evaluation.is_clustered:
        raise InputError(NOT_ASSURED)
    return Fit(
        goal,
        project.error_costs,
        project.intervals,
        evaluation.studied_labels,
        dataset.name,
        dataset.version,
        view.slice,
        use=evaluation.use,
    )


def fitted(evaluation: Evaluation, fit: Fit[Goal]) -> Cut | Confident:
    if fit.goal.kind is not Aim.MIN_ACCURACY:
        return fitted_cut(evaluation, fit)
    curve = evaluation.confidence_curve_for_floors
    if curve is None:
        raise InputError(NEEDS_CONFIDENCE)
    return Confident(least_confidence(curve, fit.search()), fit)


def fitted_cut(evaluation: Evaluation, fit: Fit[Goal]) -> Cut:
    ranking = ranking_of(evaluation)
    best = best_threshold(evaluation, fit.search())
    return Cut(ranking, best.threshold, structs.replace(fit, ties=best.ties))


def fitted_by_group(evaluation: Evaluation, goal: Goal, column: str) -> ByGroup:
    """A group that is too small for the goal keeps the threshold of all the cases."""
    if goal.kind is Aim.MAX_ALERTS:
        raise InputError(msg("A limit on the number of alarms is for all the groups together."))
    assert evaluation.view
    whole = evaluation.narrowed(without_group(evaluation.view.slice, Field(column)))
    # The labels of one case go together, so only each label alone can have a safety margin.
    fit = fit_here(whole, replace(goal, assured=goal.assured and not whole.has_label_sets))
    common = structs.replace(fitted_cut(whole, fit), is_chosen=True)
    rules: dict[str, Cut] = {}
    for name, own in groups_of(whole, column).items():
        running().step()
        rules[name] = common
        curve = own.seen.curve
        if curve is not None and min(curve.positives, curve.negatives) >= FEWEST_IN_A_GROUP:
            with suppress(InputError):
                rules[name] = structs.replace(fitted_cut(own, fit_here(own, goal)), is_chosen=True)
    overall = structs.replace(fit, goal=goal)
    return ByGroup(common.ranking, column, tuple(rules.items()), common, overall)


def groups_of(whole: Evaluation, column: str) -> dict[str, Evaluation]:
    """Returns the same model under the same rule, on each group that has cases in view."""
    assert whole.view and whole.predictions
    field, conditions = Field(column), whole.view.slice
    names = whole.predictions.levels(column).names
    return {name: whole.narrowed((*conditions, OneOf(field, (name,)))) for name in names}


def fit_cases(project: Project, fit: AnyFit, model: str) -> Evaluation | None:
    """Returns the model on the cases and for the class of a fit, if the project still has them."""
    dataset = next((d for d in project.datasets if d.version == fit.version), None)
    classes = project.data_classes
    places = [i for i, each in enumerate(classes.items) if set(each.members) == set(fit.positive)]
    is_of_all = not fit.positive and len(classes.items) > 2
    if dataset is None or not (places or is_of_all) or model not in dataset.cases.model_names:
        return None
    studied = structs.replace(classes, positive=None if is_of_all else places[0])
    project = replace(project, data_classes=studied)
    try:
        evaluation = Evaluation(project, project.measured(View(dataset.name, model, fit.slice)))
        return None if evaluation.rule_curve is None else evaluation
    except InputError:  # The column that told those cases apart was not kept.
        return None
