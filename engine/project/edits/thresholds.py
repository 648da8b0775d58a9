"""The only edits that change a threshold.

A fit, and any rule of the data's own model, carries over to the models whose rule the user has
not set.
"""

from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from msgspec import structs

from engine.data.record import LABEL_COLUMN
from engine.data.slices import ALL, Field, Slice, group_in
from engine.project.edits.fitting import (
    NEEDS_CONFIDENCE,
    NEEDS_SCORES,
    fit_cases,
    fit_here,
    fitted,
    fitted_by_group,
    fitted_cut,
    ranking_of,
)
from engine.project.edits.in_force import with_new_groups
from engine.project.edits.views import checked, view_of
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.project.rule import (
    BY_CONFIDENCE,
    AnyFit,
    AsGiven,
    Band,
    ByGroup,
    Confident,
    Cut,
    Fit,
    Floors,
    Ranking,
    Rule,
)
from engine.project.subject import View
from engine.stats.thresholds.grey_zone import narrowest_zone
from engine.stats.thresholds.search import Goal, first_threshold
from engine.text import msg
from engine.text.errors import InputError


def set_threshold(project: Project, threshold: float | None) -> Project:
    """None returns to the predictions that came with the data."""
    evaluation = Evaluation(project.as_measured())
    ranking = ranking_of(evaluation)
    if ranking == BY_CONFIDENCE:
        return set_least_confidence(project, threshold)
    if threshold is not None:
        return _decide(evaluation, Cut(ranking, threshold, is_chosen=True))
    assert evaluation.predictions
    if evaluation.predictions.model.predicted is None:
        raise InputError(msg("The file has no predictions of its own."))
    return _decide(evaluation, AsGiven(ranking, is_chosen=True))


def set_least_confidence(project: Project, least: float | None) -> Project:
    """None lets every prediction stand."""
    evaluation = Evaluation(project.as_measured())
    if evaluation.confidence_curve is None:
        raise InputError(NEEDS_CONFIDENCE)
    rule = AsGiven(BY_CONFIDENCE, is_chosen=True) if least is None else Confident(least)
    return _with_rule(evaluation.project, evaluation.model_name, rule)


def set_group_thresholds(project: Project, column: str, thresholds: dict[str, float]) -> Project:
    """The other groups keep the rule that they had."""
    evaluation = Evaluation(project.as_measured())
    rule, ranking = _by_group(evaluation, column), ranking_of(evaluation)
    for name, threshold in thresholds.items():
        before = rule.rule_of(name)
        if not (isinstance(before, Cut) and before.threshold == threshold):
            # A threshold for a new group leaves the others as they were chosen.
            fit = rule.fit if before is None else None
            rule = structs.replace(
                rule.with_rule(name, Cut(ranking, threshold, is_chosen=True)), fit=fit
            )
    project = with_new_groups(evaluation.project, evaluation.model_name, rule)
    return _with_rule(project, evaluation.model_name, rule)


def find_best_by_group(
    project: Project, goal: Goal, column: str, on: tuple[str, Slice] | None = None
) -> Project:
    here = Evaluation(project.as_measured())
    return _decide(here, fitted_by_group(_elsewhere(here, *on) if on else here, goal, column))


def use_one_threshold(project: Project) -> Project:
    """Goes back to the rule that a threshold for each group took the place of."""
    project, view = project.as_measured(), view_of(project)
    rule = project.rule_of(view)
    return _with_rule(project, view.model, rule.common) if isinstance(rule, ByGroup) else project


def _by_group(evaluation: Evaluation, column: str) -> ByGroup:
    """Returns the model's rule, as one for each value of the column."""
    ranking, dataset = ranking_of(evaluation), evaluation.dataset
    assert dataset and evaluation.view
    rule = evaluation.project.rule_of(evaluation.view)
    if isinstance(rule, ByGroup) and rule.column == column:
        return rule
    common = _single(rule) or _first_rule(evaluation)
    names = dataset.reader(Field(column)).levels().names
    return ByGroup(ranking, column, tuple((name, common) for name in names), common)


def _single(rule: Rule) -> AsGiven | Cut | None:
    if isinstance(rule, ByGroup | Band):
        return rule.common if isinstance(rule, ByGroup) else rule.before
    return None if isinstance(rule, Confident) else rule


def find_best(project: Project, goal: Goal) -> Project:
    evaluation = Evaluation(project.as_measured())
    cut = fitted(evaluation, fit_here(evaluation, goal))
    return _decide(evaluation, structs.replace(cut, is_chosen=True))


def find_best_on(project: Project, goal: Goal, dataset: str, conditions: Slice) -> Project:
    """Chooses it on those cases, for this model and its rivals alike, and applies it to the ones in view."""
    here = Evaluation(project.as_measured())
    there = _elsewhere(here, dataset, conditions)
    cut = fitted(there, fit_here(there, goal))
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
    fit = fit_here(there, floors)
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
    ranking = ranking_of(evaluation)
    _refuse_if_by_group(evaluation)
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
    ranking = ranking_of(_in_view(project, model))
    return _with_rule(project, model, Cut(ranking, threshold, is_chosen=True))


def flip_model(project: Project, model: str) -> Project:
    """Turns any model's own direction.

    A typed threshold stays, and any other is found as it was before.
    """
    own, lead = _in_view(project, model), Evaluation(project.as_measured())
    if model == lead.model_name:
        return flip_scores(project)
    assert own.predictions
    rule, ranking = own.predictions.rule, ranking_of(own)
    _refuse_if_by_group(own)
    rule = structs.replace(rule, ranking=Ranking(ranking.labels, not ranking.is_flipped))
    if isinstance(rule, Band):
        rule = structs.replace(rule, fit=None, before=None)
    project = _with_rule(project, model, rule)
    if not rule.is_chosen:
        return _with_rule(project, model, _following(_in_view(project, model), lead))
    if isinstance(rule, Cut) and rule.fit:
        there = fit_cases(project.as_measured(), rule.fit, model)
        cut = fitted(there, rule.fit) if there else structs.replace(rule, fit=None)
        return _with_rule(project, model, structs.replace(cut, is_chosen=True))
    return project


def with_first_rule(project: Project, view: View) -> Project:
    """Gives a rule to a model that has none yet: after the model in view, or else by the data alone."""
    measured = project.measured(view)
    if measured.rule.ranking is None or project.rule_of(view) in project.rules.get(view.model, ()):
        return project
    lead = Evaluation(project.as_measured())
    return _with_rule(project, view.model, _following(Evaluation(project, measured), lead))


def with_fits_changed(project: Project, change: Callable[[AnyFit, str], AnyFit]) -> Project:
    """Changes what is recorded of every fit. The thresholds stay as they are."""

    def changed(rule: Rule, model: str) -> Rule:
        if isinstance(rule, Band) and rule.before:
            rule = structs.replace(rule, before=changed(rule.before, model))
        if isinstance(rule, ByGroup):
            own = tuple((name, changed(each, model)) for name, each in rule.rules)
            rule = structs.replace(rule, rules=own, common=changed(rule.common, model))
        if isinstance(rule, AsGiven) or rule.fit is None:
            return rule
        return structs.replace(rule, fit=change(rule.fit, model))

    def each_changed(rules: dict[str, tuple[Rule, ...]]) -> dict[str, tuple[Rule, ...]]:
        return {name: tuple(changed(rule, name) for rule in own) for name, own in rules.items()}

    in_force = {name: each_changed(rules) for name, rules in project.in_force.items()}
    return replace(project, rules=each_changed(project.rules), in_force=in_force)


def _refuse_if_by_group(evaluation: Evaluation) -> None:
    view = evaluation.view
    if view and isinstance(evaluation.project.rule_of(view), ByGroup):
        raise InputError(msg("This needs a single threshold, and there is one for each group."))
    if evaluation.curve is None:
        raise InputError(NEEDS_SCORES)


def _with_band(
    evaluation: Evaluation, low: float, high: float, fit: Fit[Floors] | None = None
) -> Project:
    ranking = ranking_of(evaluation)
    assert evaluation.predictions
    _refuse_if_by_group(evaluation)
    band = Band(ranking, low, high, fit, _single(evaluation.predictions.rule))
    return _with_rule(evaluation.project, evaluation.model_name, band)


def _elsewhere(here: Evaluation, dataset: str, conditions: Slice) -> Evaluation:
    """Returns the same model and score on other cases."""
    project, model = here.project, view_of(here.project).model
    if model not in project.dataset_named(dataset).cases.model_names:
        raise InputError(msg("“{data}” has no model “{name}”.", data=dataset, name=model))
    view = View(dataset, model, tuple(dict.fromkeys(conditions)))
    there = Evaluation(checked(replace(project, shown=view)))
    if ranking_of(there) != ranking_of(here):
        raise InputError(NEEDS_SCORES)
    return there


def _in_view(project: Project, model: str) -> Evaluation:
    """Returns a model on the cases in view."""
    project = project.as_measured()
    return Evaluation(project, project.measured(structs.replace(view_of(project), model=model)))


def _decide(evaluation: Evaluation, rule: Rule) -> Project:
    view = evaluation.view
    assert view and evaluation.dataset
    before = evaluation.project.rule_of(view)
    column = before.column if isinstance(before, ByGroup) else LABEL_COLUMN
    if isinstance(rule, AsGiven | Cut) and (group := group_in(view.slice, column)) is not None:
        # With one group in view, it is that group's own threshold that changes.
        own = _by_group(evaluation, column).with_rule(group, rule)
        return _with_rule(evaluation.project, view.model, own)
    project = _with_rule(evaluation.project, view.model, rule)
    if isinstance(rule, Confident):
        return project
    is_fit = not isinstance(rule, AsGiven) and rule.fit is not None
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
    if (groups := lead.by_group) and groups.fit:
        with suppress(InputError):
            if there := fit_cases(own.project, groups.fit, own.model_name):
                found = fitted_by_group(there, groups.fit.goal, groups.column)
                return structs.replace(found, is_chosen=False)
    if cut and cut.fit:
        with suppress(InputError):
            if there := fit_cases(own.project, cut.fit, own.model_name):
                return fitted(there, cut.fit)
    if cut is None and (own.curve.is_probability or own.predictions.model.predicted is not None):
        return _first_rule(own)
    is_typed = cut is not None and cut.fit is None
    if cut and is_typed and own.curve.is_probability and lead.curve and lead.curve.is_probability:
        # Where its score speaks for the other class, the same cut lies at the complement.
        threshold, certainty = cut.threshold, own.curve.certainty
        if certainty != lead.curve.certainty:
            threshold = round(threshold * certainty / lead.curve.certainty, 12)
        is_alike = own.curve.below == lead.curve.below
        return Cut(ranking_of(own), threshold if is_alike else max(certainty - threshold, 0.0))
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
    return Cut(ranking_of(own), float(curve.thresholds[nearest]), alerts_like=lead.model_name)


def _first_rule(own: Evaluation) -> AsGiven | Cut:
    """Returns the data's own predictions if it has any; else 0.5 or the Youden point."""
    assert own.predictions
    ranking = own.predictions.rule.ranking
    if own.predictions.model.predicted is not None or own.curve is None or ranking is None:
        return AsGiven(ranking)
    threshold, goal = first_threshold(own.curve)
    return fitted_cut(own, fit_here(own, goal)) if goal else Cut(ranking, threshold)


def _with_rule(project: Project, model: str, rule: Rule) -> Project:
    assert rule.ranking
    labels = rule.ranking.labels
    others = (r for r in project.rules.get(model, ()) if r.ranking and r.ranking.labels != labels)
    return replace(project, rules=project.rules | {model: (rule, *others)})
