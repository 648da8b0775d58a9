"""How cases are called, and where the threshold came from, in words."""

import math

from engine.data.curve import Curve
from engine.data.record import LABEL_COLUMN
from engine.data.slices import group_in
from engine.present.filter_text import cases_of
from engine.present.money import in_use
from engine.project.evaluation import Evaluation
from engine.project.rule import (
    AnyFit,
    AsGiven,
    Band,
    ByGroup,
    Confident,
    Cut,
    Rule,
    SetRule,
    calls_alike,
)
from engine.stats.intervals.methods import METHOD_NAMES
from engine.stats.thresholds.search import Aim
from engine.text import Figure, Listing, Message, Text, msg
from engine.text.messages import quoted

_GROUPS_NAMED = 3


def threshold_rule(curve: Curve, threshold: Text) -> Message:
    template = msg("score < {threshold}") if curve.below else msg("score ≥ {threshold}")
    return template.fill(threshold=threshold)


def grey_zone_text(band: Band) -> Message:
    return msg(
        "{low} ≤ score < {high}", low=Figure(band.low, "exact"), high=Figure(band.high, "exact")
    )


def threshold_text(rule: SetRule, shown: float | None = None) -> Text:
    if isinstance(rule, ByGroup):
        found = [each for each in rule.thresholds.values() if each is not None] or [math.nan]
        ends = dict.fromkeys(float(f"{end(found):.4g}") for end in (min, max))
        span = Listing(tuple(Figure(end, "exact") for end in ends), " – ")
        return msg("{span} by “{column}”", span=span, column=rule.column)
    if not isinstance(rule, Band):
        return Figure(rule.threshold if shown is None else shown, "exact")
    return Listing((Figure(rule.low, "exact"), Figure(rule.high, "exact")), " – ")


def threshold_then(then: SetRule, today: Rule | None, shown: float | None = None) -> Text:
    """Of a threshold for each group, it gives only those that differ from today's."""
    if not (
        isinstance(then, ByGroup) and isinstance(today, ByGroup) and then.column == today.column
    ):
        return threshold_text(then, shown)
    other = [
        msg("{threshold} for “{group}”", threshold=threshold_text(own, _short(own)), group=name)
        for name, own in then.rules
        if isinstance(own, Cut) and not calls_alike(own, today.rule_of(name) or AsGiven())
    ]
    if calls_alike(then, today):
        return msg("As today")
    return Listing(tuple(other)) if 0 < len(other) <= _GROUPS_NAMED else threshold_text(then)


def chosen_on(evaluation: Evaluation, fit: AnyFit) -> Message:
    """Names the cases that a threshold or a grey zone was chosen on."""
    if evaluation.was_fitted_here:
        return msg("these same cases")
    source = next((d for d in evaluation.project.datasets if d.version == fit.version), None)
    if source is None and any(d.name == fit.dataset for d in evaluation.project.datasets):
        data = msg("an earlier version of “{name}”", name=fit.dataset)
    else:
        data = msg("“{word}”", word=source.name if source else fit.dataset)
    return cases_of(data, fit.slice)


def rule_name(evaluation: Evaluation) -> Message:
    return msg("grey zone") if evaluation.band else msg("threshold")


def fitted_here_caution(evaluation: Evaluation) -> Message | None:
    if not evaluation.was_fitted_here:
        return None
    return msg(
        "The {rule} was chosen on these same cases, so it may do less well on new ones.",
        rule=rule_name(evaluation),
    )


def decision_rule(evaluation: Evaluation) -> Message | None:
    """Returns how cases came to be called positive; None for counts that were typed."""
    dataset = evaluation.dataset
    if dataset is None or evaluation.is_what_if or not dataset.has_rows:
        return None
    return (said := rule_in_view(evaluation)) and _joined(said, not_in_force(evaluation))


def not_in_force(evaluation: Evaluation) -> Message | None:
    """Says so where a month is in view at another threshold than the one that it had."""
    view, predictions = evaluation.view, evaluation.predictions
    if not (view and predictions and view.dataset in evaluation.project.in_force):
        return None
    then = evaluation.project.as_in_force(view.dataset).measured(view).rule
    if calls_alike(then, predictions.rule):
        return None
    if isinstance(then, AsGiven):
        return msg(
            "This is a what-if, as “{name}” was judged by its own predictions.", name=view.dataset
        )
    said = msg("This is a what-if, as the threshold in force for “{name}” was {threshold}.")
    return said.fill(
        name=view.dataset, threshold=threshold_then(then, predictions.rule, _short(then))
    )


def _short(rule: SetRule) -> float | None:
    return float(f"{rule.threshold:.6g}") if isinstance(rule, Cut | Confident) else None


def new_groups_note(evaluation: Evaluation) -> Message | None:
    new = evaluation.predictions.new_groups if evaluation.predictions else ()
    said = msg("{groups} {n:has|have} no threshold yet, so {n:its|their} cases are undecided.")
    return said.fill(groups=quoted(new), n=len(new)) if new and not evaluation.is_what_if else None


def _typed_groups(rule: ByGroup | Confident) -> Message | None:
    if isinstance(rule, Confident):
        return None
    typed = [
        n for n, own in rule.rules if isinstance(own, Cut) and not own.fit and own != rule.common
    ]
    said = msg("The {n:threshold|thresholds} of {groups} {n:was|were} typed later.")
    return said.fill(n=len(typed), groups=quoted(typed)) if typed else None


def rule_in_view(evaluation: Evaluation) -> Message | None:
    dataset, cut = evaluation.dataset, evaluation.cut
    assert dataset
    if rule := evaluation.by_group or evaluation.confident:
        said = (
            msg("Each “{column}” has a threshold of its own.", column=rule.column)
            if isinstance(rule, ByGroup)
            else msg(
                "A case is answered when its confidence is {threshold} or more.",
                threshold=Figure(evaluation.threshold_shown, "exact"),
            )
        )
        if fit := rule.fit:
            chosen = msg("That was chosen on {cases} {goal}.", cases=chosen_on(evaluation, fit))
            said = _joined(_joined(said, chosen.fill(goal=fit.goal.purpose)), _typed_groups(rule))
        return _joined(said, new_groups_note(evaluation))
    if evaluation.band:
        return _grey_zone_rule(evaluation, evaluation.band)
    if cut is None:
        given = msg("The predictions are those in the file.")
        if dataset.raters:
            given = msg("The matrix is that of the rater “{name}”.", name=evaluation.model_title)
        elif len(dataset.cases.models) > 1:
            given = msg("The predictions are those of “{name}”.", name=evaluation.model_title)
        return _joined(given, _resting_threshold(evaluation))
    if evaluation.curve is None:
        return None
    test = threshold_rule(evaluation.curve, Figure(evaluation.threshold_shown, "exact"))
    if cut.fit is None:
        template = msg("A case is called “{positive}” when {rule}.")
    else:
        template = msg(
            "A case is called “{positive}” when {rule}. That was chosen on {cases} {goal}."
        )
    called = template.fill(positive=evaluation.positive_label, rule=test)
    if cut.fit is None:
        return called
    called = called.fill(goal=cut.fit.goal.purpose, cases=chosen_on(evaluation, cut.fit))
    if cut.fit.ties and evaluation.was_fitted_here:
        called = _joined(
            called, msg("Several thresholds did equally well, and the highest was taken.")
        )
    return _joined(_joined(called, _other_positive(evaluation, cut.fit)), other_costs(evaluation))


def threshold_at_stake(evaluation: Evaluation) -> Message | None:
    """Returns what to ask before a goal for the cases in view replaces a threshold meant for others too."""
    rule, view = evaluation.rule, evaluation.view
    if not (rule and rule.is_chosen and view) or evaluation.was_fitted_here:
        return None
    whole = evaluation.project.rule_of(view)
    column = whole.column if isinstance(whole, ByGroup) else LABEL_COLUMN
    if group_in(view.slice, column) is not None or not (
        rule.fit or view.slice or evaluation.by_group
    ):
        return None
    return msg(
        "The threshold of {threshold} holds for every group and every data set of this project. This goal would replace it everywhere with one chosen on {cases}.",
        threshold=threshold_text(rule, evaluation.threshold_shown),
        cases=cases_of(msg("“{word}”", word=view.dataset), view.slice),
    )


def other_costs(evaluation: Evaluation) -> Message | None:
    """Says so where β, a cost or the level has been changed since a fit that depended on it."""
    fit, project = evaluation.cut.fit if evaluation.cut else None, evaluation.project
    if fit is None:
        return None
    then, now = fit.error_costs, project.error_costs
    if fit.goal.kind is Aim.FBETA and then.beta != now.beta:
        return msg(
            "It was chosen with β = {beta}, and has not been chosen again.",
            beta=Figure(then.beta, "exact"),
        )
    if fit.goal.kind is Aim.COST and (then.cost_fp, then.cost_fn) != (now.cost_fp, now.cost_fn):
        return msg(
            "It was chosen when a false alarm cost {fp} and a miss {fn}, and has not been chosen again.",
            **then.each,
        )
    if fit.use != evaluation.use and (
        fit.search().is_in_use or evaluation.search(fit.goal).is_in_use
    ):
        if fit.use.prevalence is None:
            return msg(
                "It was chosen for the share of positives in the data, and has not been chosen again."
            )
        return msg("It was chosen {where}, and has not been chosen again.", where=in_use(fit.use))
    was, is_now = fit.intervals, project.intervals
    if fit.goal.assured and (was.method, was.level) != (is_now.method, is_now.level):
        return msg(
            "It was chosen with a {level} {method} interval, and has not been chosen again.",
            level=Figure(fit.intervals.level, "percent"),
            method=METHOD_NAMES[fit.intervals.method],
        )
    return None


def apart_from_threshold(evaluation: Evaluation) -> Message | None:
    """One class's threshold does not say which of the others a case would be called."""
    if evaluation.against_rest and (evaluation.rule):
        return msg("This table uses the file’s own predictions, not the threshold.")
    return None


def _joined(first: Message, second: Message | None) -> Message:
    return msg("{first} {second}", first=first, second=second) if second else first


def _grey_zone_rule(evaluation: Evaluation, band: Band) -> Message:
    assert evaluation.predictions
    labels = evaluation.negative_label, evaluation.positive_label
    below, above = labels[::-1] if evaluation.predictions.is_below else labels
    rule = (
        msg("A case is “{below}” under {low}, “{above}” from {high}, and undecided between them.")
        if band.low < band.high
        else msg("A case is “{below}” under {low}, and else “{above}”: the grey zone is empty.")
    ).fill(below=below, above=above, low=Figure(band.low, "exact"), high=Figure(band.high, "exact"))
    if band.fit is None:
        return rule
    floors = band.fit.goal
    chosen = (
        msg(
            "The grey zone was chosen on {cases} to keep recall at least {recall} and specificity at least {specificity}, with a safety margin. The undecided counted as right."
        )
        if floors.assured
        else msg(
            "The grey zone was chosen on {cases} to keep recall at least {recall} and specificity at least {specificity}. The undecided counted as right."
        )
    ).fill(
        cases=chosen_on(evaluation, band.fit),
        recall=Figure(floors.recall, "typed"),
        specificity=Figure(floors.specificity, "typed"),
    )
    return _joined(_joined(rule, chosen), _other_positive(evaluation, band.fit))


def _other_positive(evaluation: Evaluation, fit: AnyFit) -> Message | None:
    studied = evaluation.classes.studied
    if studied is None or set(studied.members) == set(fit.positive):
        return None
    return msg("The positive class was then {labels}.", labels=quoted(fit.positive))


def _resting_threshold(evaluation: Evaluation) -> Message | None:
    """Returns one that was set for a class which is not the one in view."""
    assert evaluation.predictions
    rules = evaluation.project.rules.get(evaluation.model_name, ())
    cut = next((each for each in rules if not isinstance(each, AsGiven)), None)
    if cut is None or evaluation.predictions.rule.is_chosen or isinstance(cut, ByGroup):
        return None
    if isinstance(cut, Confident):
        return msg("The least confidence applies only while all the classes are in view.")
    return msg(
        "The threshold of {threshold} is kept for the score of {labels}, and does not apply here.",
        threshold=threshold_text(cut),
        labels=quoted(cut.ranking.labels),
    )
