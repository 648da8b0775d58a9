"""The thresholds that would meet a goal, each with its price, for the user to choose from."""

from dataclasses import dataclass, replace

from engine.data.matrix import Counts
from engine.present.answers import calls_nearly_all, price_of
from engine.present.money import cost_at, in_use
from engine.present.rule_text import threshold_text
from engine.project import edits
from engine.project.edits.fitting import fit_here, fitted, fitted_by_group
from engine.project.evaluation import Evaluation
from engine.project.pricing import best_threshold
from engine.project.subject import Measured
from engine.stats.metrics.catalogue import METRICS
from engine.stats.metrics.undecided import UNDECIDED_RATE
from engine.stats.thresholds.floors import FloorOption, floor_options
from engine.stats.thresholds.search import Aim, Goal
from engine.studies.study import Results
from engine.studies.thresholds.by_group import GroupThresholds
from engine.text import Figure, Message, Text, msg
from engine.text.errors import InputError
from engine.text.messages import in_percent, shorten


@dataclass(frozen=True)
class ThresholdOption:
    goal: Goal
    title: Message
    details: tuple[Message, ...]


@dataclass(frozen=True)
class ThresholdOptions:
    offered: tuple[ThresholdOption, ...]  # The safest comes first.
    problem: Message | None = None  # Why one is missing.


def threshold_options(
    evaluation: Evaluation, goal: Goal, column: str | None = None
) -> ThresholdOptions:
    """Takes the cases that the threshold is to be chosen on, and any column to have one for each value of."""
    if goal.kind is Aim.MIN_ACCURACY or column:
        return _fitted_options(evaluation, goal, column)
    try:
        if evaluation.curve is None:
            return ThresholdOptions((_estimated(evaluation, goal),))
        search = evaluation.search(goal)
        if not goal.floored:
            threshold = best_threshold(evaluation, search).threshold
            return ThresholdOptions((_measured(evaluation, goal, threshold),))
    except InputError as error:
        return ThresholdOptions((), error.message)
    assert evaluation.curve_for_floors is not None
    floors = floor_options(evaluation.curve_for_floors, search, evaluation.is_clustered)
    found = filter(None, (floors.assured, floors.plain))
    offered = (_with_floor(evaluation, each) for each in found)
    return ThresholdOptions(tuple(offered), floors.problem)


def _fitted_options(evaluation: Evaluation, goal: Goal, column: str | None) -> ThresholdOptions:
    assert evaluation.view
    offered, problem = [], None
    for each in (replace(goal, assured=True), goal) if goal.floored else (goal,):
        try:
            rule = (
                fitted_by_group(evaluation, each, column)
                if column
                else fitted(evaluation, fit_here(evaluation, each))
            )
        except InputError as error:
            problem = error.message
            continue
        there = Evaluation(evaluation.project, Measured(evaluation.view, rule))
        if there.counts:
            price = _price(evaluation, there.counts)
        else:
            left = there.estimate(UNDECIDED_RATE).value or 0
            price = msg(
                "{answered} of the cases would be answered, at an accuracy of {accuracy}."
            ).fill(
                answered=Figure(1 - left, "answered"),
                accuracy=Figure(there.estimate(METRICS["accuracy"]).value, "answered"),
            )
        title, *details = _title(each, threshold_text(rule, there.threshold_shown))
        details += Results(there, ())[GroupThresholds].cautions
        offered.append(ThresholdOption(each, title, (price, *details)))
    return ThresholdOptions(tuple(offered), problem)


def _title(goal: Goal, threshold: Text) -> list[Message]:
    """Returns an option's title, and then any warning."""
    if goal.assured:
        return [
            msg("Use the threshold {threshold}, which leaves a safety margin", threshold=threshold)
        ]
    if goal.floored:
        title = msg("Use the threshold {threshold}, with no safety margin", threshold=threshold)
        return [title, msg("New cases would then miss the goal about half the time.")]
    return [msg("Use the threshold {threshold}", threshold=threshold)]


def _with_floor(evaluation: Evaluation, found: FloorOption) -> ThresholdOption:
    option, target, value = (
        _measured(evaluation, found.goal, found.threshold),
        found.goal.target,
        found.floored.value,
    )
    assert target and value is not None
    said = msg("{metric} would be {value}.", metric=METRICS[target.metric].name)
    said = in_percent(
        said.fill(value=Figure(1 - value if found.goal.as_errors else value)), target.limit
    )
    return replace(option, details=(said, *option.details))


def _measured(evaluation: Evaluation, goal: Goal, threshold: float) -> ThresholdOption:
    curve = evaluation.curve
    assert curve is not None
    title, *details = _title(goal, Figure(curve.legible(threshold), "exact"))
    if goal.kind is Aim.COST:
        details += filter(None, [cost_at(evaluation, threshold)])
    elif evaluation.search(goal).is_in_use:
        details.append(msg("That holds {where}.", where=in_use(evaluation.use)))
    return ThresholdOption(goal, title, (_price(evaluation, curve.counts_at(threshold)), *details))


def _estimated(evaluation: Evaluation, goal: Goal) -> ThresholdOption:
    there = Evaluation(edits.reach_goal(evaluation.project, goal)).counts
    assert there
    caution = msg("That is only an estimate, as four counts hold no scores.")
    title = msg("Show what another threshold would give")
    return ThresholdOption(goal, title, (_price(evaluation, there), caution))


def _price(evaluation: Evaluation, there: Counts) -> Message:
    assert evaluation.counts
    if there == evaluation.counts:
        return msg("The counts would stay as they are.")
    price = price_of(evaluation.counts, there)
    if (share := calls_nearly_all(there)) is None:
        return price
    useless = msg("That calls {share} of all cases “{name}”, and so is of little use. {price}")
    return useless.fill(share=share, name=shorten(evaluation.positive_label, 20), price=price)
