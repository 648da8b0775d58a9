"""The slower parts of a result, which the window asks for in the background."""

from dataclasses import dataclass

from engine.project.evaluation import Evaluation
from engine.stats.holdout import Holdout
from engine.studies.findings import Finding, find
from engine.studies.groups import Groups, compare_groups
from engine.studies.holdout import holdout_of
from engine.studies.rivals import Rival, compare_rivals
from engine.system.progress import Progress


@dataclass(frozen=True)
class Diagnosis:
    evaluation: Evaluation
    findings: tuple[Finding, ...]
    groups: Groups | None
    rivals: tuple[Rival, ...]
    holdout: Holdout | None


def diagnose(evaluation: Evaluation, progress: Progress | None = None) -> Diagnosis:
    progress = progress or Progress()
    groups = compare_groups(evaluation)
    progress.step()
    rivals = compare_rivals(evaluation)
    progress.step()
    holdout = holdout_of(evaluation, progress)
    return Diagnosis(evaluation, find(evaluation, groups, holdout), groups, rivals, holdout)
