"""Whether the chosen threshold will hold on new cases, in words."""

from engine.project.evaluation import Evaluation
from engine.stats.holdout import RESAMPLES, Holdout, check_holdout
from engine.stats.thresholds import Goal
from engine.system.progress import Progress
from engine.text import Figure, Message, msg


def holdout_of(evaluation: Evaluation, progress: Progress | None = None) -> Holdout | None:
    if evaluation.goal is None or evaluation.curve is None:
        return None
    return check_holdout(evaluation.curve, evaluation.search(evaluation.goal), progress)


def holdout_sentences(evaluation: Evaluation, holdout: Holdout | None) -> list[Message]:
    goal = evaluation.goal
    if goal is None:
        return []
    if holdout is None:
        return [msg("There are too few cases to check whether this threshold will hold.")]
    scale = goal.metric.scale if goal.metric else "ratio"
    sentences = [
        msg(
            "On new cases expect {metric} of about {corrected}; on the cases it was chosen from it is {plain}.",
            metric=goal.metric.name if goal.metric else msg("a cost per case"),
            corrected=Figure(holdout.corrected, scale),
            plain=Figure(holdout.plain, scale),
        ),
        msg(
            "Over {n} bootstrap resamples, {level} of the thresholds chosen lay between {low} and {high}.",
            n=holdout.resamples,
            level=Figure(evaluation.project.intervals.level, "percent"),
            low=Figure(float(f"{holdout.threshold_low:.4g}"), "exact"),
            high=Figure(float(f"{holdout.threshold_high:.4g}"), "exact"),
        ),
    ]
    if holdout.resamples < RESAMPLES:
        unmet = msg("In {n} further resamples the goal could not be met.")
        sentences.append(unmet.fill(n=RESAMPLES - holdout.resamples))
    return [*filter(None, [floor_verdict(goal, holdout)]), *sentences]


def misses_floor(goal: Goal, holdout: Holdout) -> bool:
    """By more than rounding would hide."""
    slack = min(0.0005, (1 - goal.limit) / 20)
    return holdout.floored is not None and holdout.floored < goal.limit - slack


def floor_verdict(goal: Goal, holdout: Holdout) -> Message | None:
    if goal.floored is None or holdout.floored is None:
        return None
    template = (
        msg(
            "The floor of {floor} may not hold: on cases that were not used to choose the threshold, {metric} was {value}."
        )
        if misses_floor(goal, holdout)
        else msg(
            "The floor of {floor} held: on cases that were not used to choose the threshold, {metric} was {value}."
        )
    )
    return template.fill(
        metric=goal.floored.name, value=Figure(holdout.floored), floor=Figure(goal.limit, "exact")
    )
