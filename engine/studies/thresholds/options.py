"""The thresholds that would meet a goal, each with its price, for the user to choose from."""

from dataclasses import dataclass

from engine.data.matrix import Counts
from engine.present.answers import price_of
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.thresholds.floors import floor_options
from engine.stats.thresholds.search import Goal
from engine.text import Figure, Message, msg
from engine.text.errors import InputError


@dataclass(frozen=True)
class ThresholdOption:
    goal: Goal
    title: Message
    details: tuple[Message, ...]


@dataclass(frozen=True)
class ThresholdOptions:
    offered: tuple[ThresholdOption, ...]  # The safest comes first.
    problem: Message | None = None  # Why one is missing.


def threshold_options(evaluation: Evaluation, goal: Goal) -> ThresholdOptions:
    """Takes the cases that the threshold is to be chosen on."""
    try:
        if evaluation.curve is None:
            return ThresholdOptions((_estimated(evaluation, goal),))
        search = evaluation.search(goal)
        if not goal.floored:
            threshold = search.best(evaluation.curve).threshold
            return ThresholdOptions((_measured(evaluation, goal, threshold),))
    except InputError as error:
        return ThresholdOptions((), error.message)
    assert evaluation.curve_for_floors is not None
    floors = floor_options(evaluation.curve_for_floors, search, evaluation.is_clustered)
    found = filter(None, (floors.assured, floors.plain))
    offered = (_measured(evaluation, each.goal, each.threshold) for each in found)
    return ThresholdOptions(tuple(offered), floors.problem)


def _measured(evaluation: Evaluation, goal: Goal, threshold: float) -> ThresholdOption:
    curve = evaluation.curve
    assert curve is not None
    title, details = msg("Use the threshold {threshold}"), list[Message]()
    if goal.assured:
        title = msg("Use the threshold {threshold}, which leaves a safety margin")
    elif goal.floored:
        title = msg("Use the threshold {threshold}, with no safety margin")
        details = [msg("New cases would then miss the goal about half the time.")]
    title = title.fill(threshold=Figure(curve.legible(threshold), "exact"))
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
    return price_of(evaluation.counts, there)
