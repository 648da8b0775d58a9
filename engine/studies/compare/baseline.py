"""The model or the pin that the subject in view is held to."""

from dataclasses import dataclass

from engine.project.evaluation import Evaluation
from engine.project.project import Project


@dataclass(frozen=True)
class Baseline:
    """With no model named, the one in view is the baseline of its rivals."""

    model: str | None = None
    pin: str | None = None


@dataclass(frozen=True)
class Margin:
    """Holds how much lower than the baseline's a recall or a specificity may be, and still be no worse."""

    size: float | None = None

    def __post_init__(self) -> None:
        if not 0 <= (self.size or 0) <= 1:
            raise ValueError("the margin must lie within 0–1")


def set_baseline(project: Project, model: str | None) -> Project:
    return project.with_settings(Baseline(model))


def baseline_first(in_view: Evaluation, rival: Evaluation) -> tuple[Evaluation, Evaluation]:
    is_baseline = in_view.project.settings(Baseline).model == rival.model_name
    return (rival, in_view) if is_baseline else (in_view, rival)
