"""The model or the pin that the subject in view is held to."""

from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from engine.project import edits
from engine.project.edits.names import clean_name, free_name
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.project.subject import Pin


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


def baseline_pin(project: Project) -> Pin | None:
    """Returns the kept matrix that was named as the baseline, or else the latest."""
    name = project.settings(Baseline).pin
    return next((pin for pin in project.pins if pin.name == name), None) or next(
        reversed(project.pins), None
    )


def keep_as_baseline(project: Project, name: str) -> Project:
    """The model's name goes with its counts, as the next ones are another model's."""
    kept = edits.pin_matrix(project, name)
    sample = project.sample if project.datasets else None
    return replace(kept, name="", sample=sample).with_settings(Baseline(pin=kept.pins[-1].name))


def rename_baseline(project: Project, name: str) -> Project:
    old = baseline_pin(project)
    if old is None or not clean_name(name):
        return project
    name = free_name(clean_name(name), [pin.name for pin in project.pins if pin is not old])
    pins = tuple(structs.replace(pin, name=name) if pin is old else pin for pin in project.pins)
    return replace(project, pins=pins).with_settings(Baseline(pin=name))


def remove_baseline(project: Project) -> Project:
    old = baseline_pin(project)
    return replace(project, pins=tuple(pin for pin in project.pins if pin is not old))


def awaits_the_next(project: Project) -> bool:
    """Whether the counts in view are still those that were kept as the baseline."""
    pin = baseline_pin(project)
    return bool(pin and np.array_equal(pin.subject.counts, Evaluation(project).matrix.counts))


def with_baselines_of(old: Project, new: Project) -> Project:
    """The next file is held to the same baseline, if that was kept for it or has its classes."""
    pin, labels = baseline_pin(old), Evaluation(new).matrix.labels
    if pin is None or len(pin.subject.counts) != len(labels):
        return new
    if not (awaits_the_next(old) or set(labels) == set(pin.subject.classes.names)):
        return new
    return replace(new, pins=old.pins).with_settings(Baseline(pin=pin.name))
