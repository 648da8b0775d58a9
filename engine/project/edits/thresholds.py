"""The only edits that change a threshold.

A fit, and any rule of the data's own model, carries over to the models whose rule the user has
not set.
"""

from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from msgspec import structs

from engine.data.slices import ALL, Slice
from engine.project.edits.views import checked, view_of
from engine.project.evaluation import Evaluation
from engine.project.pricing import best_threshold
from engine.project.project import Project
from engine.project.rule import AnyFit, AsGiven, Band, Cut, Fit, Floors, GoalT, Ranking, Rule
from engine.project.subject import View
from engine.stats.thresholds.grey_zone import narrowest_zone
from engine.stats.thresholds.search import Goal, first_threshold
from engine.text import msg
from engine.text.errors import InputError

NEEDS_SCORES = msg("A threshold needs scores for the positive class.")
NOT_ASSURED = msg(
    "A safety margin needs independent cases, and some of these share a patient or unit. Take the threshold with no margin, and check it against the goal."
)


def set_threshold(project: Project, threshold: float | None) -> Project:
    """None returns to the predictions that came with the data."""
    evaluation = Evaluation(project.as_measured())
    ranking = _ranking(evaluation)
    if threshold is not None:
        return _decide(evaluation, Cut(ranking, threshold, is_chosen=True))
    assert evaluation.predictions
    if evaluation.predictions.model.predicted is None:
        raise InputError(msg("The file has no predictions of its own."))
    return _decide(evaluation, AsGiven(ranking, is_chosen=True))


def find_best(project: Project, goal: Goal) -> Project:
    evaluation = Evaluation(project.as_measured())
    cut = _fitted(evaluation, _fit_here(evaluation, goal))
    return _decide(evaluation, structs.replace(cut, is_chosen=True))


def find_best_on(project: Project, goal: Goal, dataset: str, conditions: Slice) -> Project:
    """Chooses it on those cases, for this model and its rivals alike, and applies it to the ones in view."""
    here = Evaluation(project.as_measured())
    there = _elsewhere(here, dataset, conditions)
    cut = _fitted(there, _fit_here(there, goal))
    return _decide(here, structs.replace(cut, is_chosen=True))


def set_grey_zone(project: Project, low: float, high: float) -> Project:
    """Sets it for the model in view alone. Its rivals keep their rules."""
    evaluation = Evaluation(project.as_measured())
    if low > high:
        raise InputError(msg("The grey zone’s lower end cannot lie above its upper end."))
    return _with_band(evaluation, low, high)


def fit_grey_zone(project: Project, floors: Floors, on: tuple[str, Slice] | None = None) -> Project:
    """Chooses it on the cases in view, or `on` a data set's cases that meet some conditions."""
    here = Evaluation(project.as_measured())
    there = _elsewhere(here, *on) if on else here
    fit = _fit_here(there, floors)
    if there.curve is None:
        raise InputError(NEEDS_SCORES)
    rule = project.intervals if floors.assured else None
    return _with_band(
        here, *narrowest_zone(there.curve, floors.recall, floors.specificity, rule), fit
    )


def remove_grey_zone(project: Project) -> Project:
    """Goes back to the rule that the model had before it."""
    evaluation = Evaluation(project.as_measured())
    if (band := evaluation.band) is None:
        return project
    return _with_rule(
        evaluation.project, evaluation.model_name, band.before or _first_rule(evaluation)
    )


def flip_scores(project: Project) -> Project:
    """A threshold fitted to the cases in view is fitted again, as the old one was for the reverse."""
    evaluation = Evaluation(project.as_measured())
    assert evaluation.predictions
    ranking = _ranking(evaluation)
    turned = Ranking(ranking.labels, not ranking.is_flipped)
    if band := evaluation.band:
        flipped = _with_rule(
            evaluation.project, evaluation.model_name, Band(turned, band.low, band.high)
        )
        return (
            fit_grey_zone(flipped, band.fit.goal)
            if band.fit and evaluation.was_fitted_here
            else flipped
        )
    cut, fit = evaluation.cut, evaluation.own_cut_fit
    rule = Cut(turned, cut.threshold, is_chosen=True) if cut else AsGiven(turned, is_chosen=True)
    flipped = _decide(evaluation, rule)
    return find_best(flipped, fit.goal) if fit else flipped


def set_model_threshold(project: Project, model: str, threshold: float) -> Project:
    """Sets any model's own, which then no longer follows the model in view. No other changes."""
    ranking = _ranking(_in_view(project, model))
    return _with_rule(project, model, Cut(ranking, threshold, is_chosen=True))


def flip_model(project: Project, model: str) -> Project:
    """Turns any model's own direction.

    A typed threshold stays, and any other is found as it was before.
    """
    own, lead = _in_view(project, model), Evaluation(project.as_measured())
    if model == lead.model_name:
        return flip_scores(project)
    assert own.predictions
    rule, ranking = own.predictions.rule, _ranking(own)
    rule = structs.replace(rule, ranking=Ranking(ranking.labels, not ranking.is_flipped))
    if isinstance(rule, Band):
        rule = structs.replace(rule, fit=None, before=None)
    project = _with_rule(project, model, rule)
    if not rule.is_chosen:
        return _with_rule(project, model, _following(_in_view(project, model), lead))
    if isinstance(rule, Cut) and rule.fit:
        there = fit_cases(project.as_measured(), rule.fit, model)
        cut = _fitted(there, rule.fit) if there else structs.replace(rule, fit=None)
        return _with_rule(project, model, structs.replace(cut, is_chosen=True))
    return project


def with_first_rule(project: Project, view: View) -> Project:
    """Gives a rule to a model that has none yet: after the model in view, or else by the data alone."""
    measured = project.measured(view)
    if measured.rule.ranking is None or measured.rule in project.rules.get(view.model, ()):
        return project
    lead = Evaluation(project.as_measured())
    return _with_rule(project, view.model, _following(Evaluation(project, measured), lead))


def with_fits_changed(project: Project, change: Callable[[AnyFit, str], AnyFit]) -> Project:
    """Changes what is recorded of every fit. The thresholds stay as they are."""

    def changed(rule: Rule, model: str) -> Rule:
        if isinstance(rule, Band) and rule.before:
            rule = structs.replace(rule, before=changed(rule.before, model))
        if isinstance(rule, AsGiven) or rule.fit is None:
            return rule
        return structs.replace(rule, fit=change(rule.fit, model))

    rules = {name: tuple(changed(r, name) for r in own) for name, own in project.rules.items()}
    return replace(project, rules=rules)


def fit_cases(project: Project, fit: AnyFit, model: str) -> Evaluation | None:
    """Returns the model on the cases and for the class of a fit, if the project still has them."""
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


def _with_band(
    evaluation: Evaluation, low: float, high: float, fit: Fit[Floors] | None = None
) -> Project:
    ranking = _ranking(evaluation)
    assert evaluation.predictions
    rule = evaluation.predictions.rule
    band = Band(ranking, low, high, fit, rule.before if isinstance(rule, Band) else rule)
    return _with_rule(evaluation.project, evaluation.model_name, band)


def _elsewhere(here: Evaluation, dataset: str, conditions: Slice) -> Evaluation:
    """Returns the same model and score on other cases."""
    project, model = here.project, view_of(here.project).model
    if model not in project.dataset_named(dataset).cases.model_names:
        raise InputError(msg("“{data}” has no model “{name}”.", data=dataset, name=model))
    view = View(dataset, model, tuple(dict.fromkeys(conditions)))
    there = Evaluation(checked(replace(project, shown=view)))
    if _ranking(there) != _ranking(here):
        raise InputError(NEEDS_SCORES)
    return there


def _in_view(project: Project, model: str) -> Evaluation:
    """Returns a model on the cases in view."""
    project = project.as_measured()
    return Evaluation(project, project.measured(structs.replace(view_of(project), model=model)))


def _ranking(evaluation: Evaluation) -> Ranking:
    predictions = evaluation.predictions
    if predictions is None or predictions.rule.ranking is None or evaluation.curve is None:
        raise InputError(NEEDS_SCORES)
    return predictions.rule.ranking


def _fit_here(evaluation: Evaluation, goal: GoalT) -> Fit[GoalT]:
    project, dataset, view = evaluation.project, evaluation.dataset, evaluation.view
    studied = evaluation.classes.studied
    if not (dataset and view and studied):
        raise InputError(NEEDS_SCORES)
    if goal.assured and evaluation.is_clustered:
        raise InputError(NOT_ASSURED)
    positive = tuple(sorted(studied.members))
    return Fit(
        goal,
        project.error_costs,
        project.intervals,
        positive,
        dataset.name,
        dataset.version,
        view.slice,
        use=evaluation.use,
    )


def _fitted(evaluation: Evaluation, fit: Fit[Goal]) -> Cut:
    ranking = _ranking(evaluation)
    best = best_threshold(evaluation, fit.search())
    return Cut(ranking, best.threshold, structs.replace(fit, ties=best.ties))


def _decide(evaluation: Evaluation, rule: Rule) -> Project:
    view = evaluation.view
    assert view and evaluation.dataset
    project = _with_rule(evaluation.project, view.model, rule)
    is_fit = isinstance(rule, Cut) and rule.fit is not None
    if not is_fit and view.model != evaluation.dataset.cases.models[0].name:
        return project
    lead = Evaluation(project)
    for name in evaluation.dataset.cases.model_names:
        other = project.measured(structs.replace(view, model=name))
        if other.rule.ranking and not other.rule.is_chosen:
            project = _with_rule(project, name, _following(Evaluation(project, other), lead))
    return project


def _following(own: Evaluation, lead: Evaluation) -> Rule:
    """The lead's fit is repeated on its cases. A bare number is shared only between probabilities."""
    own, cut = own.narrowed(ALL), lead.cut
    assert own.predictions
    if own.curve is None or own.model_name == lead.model_name or lead.band:
        return _first_rule(own)
    if cut and cut.fit:
        with suppress(InputError):
            if there := fit_cases(own.project, cut.fit, own.model_name):
                return _fitted(there, cut.fit)
    if cut is None and (own.curve.is_probability or own.predictions.model.predicted is not None):
        return _first_rule(own)
    is_typed = cut is not None and cut.fit is None
    if cut and is_typed and own.curve.is_probability and lead.curve and lead.curve.is_probability:
        # Where its score speaks for the other class, the same cut lies at the complement.
        threshold, certainty = cut.threshold, own.curve.certainty
        if certainty != lead.curve.certainty:
            threshold = round(threshold * certainty / lead.curve.certainty, 12)
        is_alike = own.curve.below == lead.curve.below
        return Cut(_ranking(own), threshold if is_alike else max(certainty - threshold, 0.0))
    return _same_alerts(own, lead) or _first_rule(own)


def _same_alerts(own: Evaluation, lead: Evaluation) -> Cut | None:
    """Cuts the score so that it calls as many of the cases in view positive as the lead does."""
    if not (
        lead.predictions and lead.predictions.has_calls and lead.counts and lead.view and own.view
    ):
        return None
    curve = own.narrowed(lead.view.slice).curve if own.view.dataset == lead.view.dataset else None
    if curve is None or not lead.matrix.total:
        return None

    def alerts(point: int) -> float:
        return float(curve.tp[point]) + float(curve.fp[point])

    wanted = (lead.counts.tp + lead.counts.fp) * alerts(-1) / lead.matrix.total
    above = min(bisect_left(range(len(curve)), wanted, key=alerts), len(curve) - 1)
    nearest = min(max(above - 1, 0), above, key=lambda point: abs(alerts(point) - wanted))
    return Cut(_ranking(own), float(curve.thresholds[nearest]), alerts_like=lead.model_name)


def _first_rule(own: Evaluation) -> Rule:
    """Returns the data's own predictions if it has any; else 0.5 or the Youden point."""
    assert own.predictions
    ranking = own.predictions.rule.ranking
    if own.predictions.model.predicted is not None or own.curve is None or ranking is None:
        return AsGiven(ranking)
    threshold, goal = first_threshold(own.curve)
    return _fitted(own, _fit_here(own, goal)) if goal else Cut(ranking, threshold)


def _with_rule(project: Project, model: str, rule: Rule) -> Project:
    assert rule.ranking
    labels = rule.ranking.labels
    others = (r for r in project.rules.get(model, ()) if r.ranking and r.ranking.labels != labels)
    return replace(project, rules=project.rules | {model: (rule, *others)})
