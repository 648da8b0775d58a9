"""The slower parts of a result, which the window asks for in the background."""

from dataclasses import dataclass

from engine.analysis import Analysis
from engine.diagnosis.findings import Finding, find
from engine.diagnosis.groups import Groups, compare_groups
from engine.diagnosis.holding import holdout_of
from engine.diagnosis.rivals import Rival, compare_rivals
from engine.progress import Progress
from engine.stats.holdout import Holdout


@dataclass(frozen=True)
class Diagnosis:
    analysis: Analysis
    findings: tuple[Finding, ...]
    groups: Groups | None
    rivals: tuple[Rival, ...]
    holdout: Holdout | None


def diagnose(analysis: Analysis, progress: Progress | None = None) -> Diagnosis:
    progress = progress or Progress()
    groups = compare_groups(analysis)
    progress.step()
    rivals = compare_rivals(analysis)
    progress.step()
    holdout = holdout_of(analysis, progress)
    return Diagnosis(analysis, find(analysis, groups, holdout), groups, rivals, holdout)
