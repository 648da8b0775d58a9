"""The slower parts of a result, which the window asks for in the background."""

from dataclasses import dataclass

from engine.analysis import Analysis
from engine.diagnosis.findings import Finding, find
from engine.diagnosis.groups import Groups, compare_groups
from engine.diagnosis.rivals import Rival, compare_rivals
from engine.progress import Progress
from engine.stats.holdout import Holdout, check_holdout
from engine.text import Figure, Message, msg


@dataclass(frozen=True)
class Diagnosis:
    analysis: Analysis
    findings: tuple[Finding, ...]
    groups: Groups | None
    rivals: tuple[Rival, ...]


def diagnose(analysis: Analysis, progress: Progress | None = None) -> Diagnosis:
    progress = progress or Progress()
    groups = compare_groups(analysis)
    progress.step()
    rivals = compare_rivals(analysis)
    progress.step()
    return Diagnosis(analysis, find(analysis, groups), groups, rivals)


def holdout_of(analysis: Analysis, progress: Progress | None = None) -> Holdout | None:
    if analysis.goal is None or analysis.curve is None:
        return None
    return check_holdout(analysis.curve, analysis.search(analysis.goal), progress)


def holdout_sentences(analysis: Analysis, holdout: Holdout | None) -> list[Message]:
    goal = analysis.goal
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
            level=Figure(analysis.document.intervals.level, "percent"),
            low=Figure(float(f"{holdout.threshold_low:.4g}"), "exact"),
            high=Figure(float(f"{holdout.threshold_high:.4g}"), "exact"),
        ),
    ]
    if goal.floored and holdout.floored is not None:
        floor = msg(
            "{metric} was {value} on the cases left out, against the floor of {floor}.",
            metric=goal.floored.name,
            value=Figure(holdout.floored),
            floor=Figure(goal.limit, "exact"),
        )
        sentences.insert(1, floor)
    return sentences
