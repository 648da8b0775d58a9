"""What the brief says of the goals, and of where the errors that fail one are."""

from collections.abc import Iterable

from engine.export.documents.brief.headline import doubt, verdict
from engine.export.documents.brief.offers import Answer, Offer
from engine.stats.metrics.records import Metric
from engine.stats.metrics.two_class import RECALL, SPECIFICITY_METRIC
from engine.stats.thresholds.targets import STATUS_NAMES
from engine.studies.groups.sentences import named
from engine.studies.groups.study import Groups
from engine.studies.study import ReportPage
from engine.studies.thresholds.targets import Outcome, Targets
from engine.text import Figure, Message, msg

_OF_MISSES, _OF_FALSE_ALARMS = (
    ("recall", "fnr", "npv", "for"),
    ("specificity", "fpr", "precision", "fdr"),
)


def failing_class(page: ReportPage) -> int | None:
    """Returns the actual class whose errors keep the worst goal from being met."""
    outcomes, positive = worst_first(page), page.results.evaluation.positive
    if not outcomes or outcomes[0].status == "met" or positive is None:
        return None
    metric = outcomes[0].target.metric
    return (
        positive if metric in _OF_MISSES else 1 - positive if metric in _OF_FALSE_ALARMS else None
    )


def worst_first(page: ReportPage) -> list[Outcome]:
    outcomes = page.results[Targets].outcomes
    return sorted(outcomes, key=lambda each: -list(STATUS_NAMES).index(each.status))


def of_goals(page: ReportPage) -> Answer | None:
    if not (outcomes := worst_first(page)):
        return None
    points = [Offer("where", said) for said in filter(None, [where_missed(page)])]
    if outcomes[1:]:
        points += (
            Offer(f"goal-{o.target.metric}", o.sentence, o.status != "met") for o in outcomes
        )
    elif said := doubt(outcomes[0], page.results.evaluation.was_fitted_here):
        points.insert(0, Offer("doubt", said))
    return Answer(verdict(page.results[Targets], page.field), tuple(points))


def where_missed(page: ReportPage) -> Message | None:
    """Names a group only if it is clearly worse in the errors that the goal is about."""
    groups, actual, evaluation = page.results[Groups], failing_class(page), page.results.evaluation
    if actual is None or not (groups.field and groups.groups) or evaluation.is_weighted:
        return None
    is_misses = actual == evaluation.positive
    if not (found := groups.worst_in(RECALL if is_misses else SPECIFICITY_METRIC)):
        return None
    group, test = found[0], found[1].as_errors()
    said = (
        msg(
            "{group} has {n} of the {all} misses: its miss rate is {value}, against {elsewhere} elsewhere."
        )
        if is_misses
        else msg(
            "{group} has {n} of the {all} false alarms: its rate is {value}, against {elsewhere} elsewhere."
        )
    )
    errors = {each.name: int(each.cases[actual] - each.right[actual]) for each in groups.groups}
    return said.fill(
        group=named(groups.field, groups.name_of(group)),
        n=errors[group.name],
        all=sum(errors.values()),
        value=Figure(test.value),
        elsewhere=Figure(test.elsewhere),
    )


def misses_a_goal(outcomes: Iterable[Outcome], metric: Metric) -> bool:
    return any(
        each.status == "missed" and each.target.limit_on(metric) is not None for each in outcomes
    )
