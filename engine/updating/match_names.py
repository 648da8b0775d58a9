"""Whether a new reading has a project's labels and model under other spellings or names."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from engine.data.dataset import Dataset
from engine.data.spelling import loose_key
from engine.project import edits
from engine.project.project import Project
from engine.project.rule import AsGiven, SetRule
from engine.text import Figure, msg
from engine.text.errors import InputError


def renamed_score(project: Project, new: Project) -> tuple[str, str, SetRule] | None:
    """Returns the score's old and new column, where it is in doubt whether a threshold carries over."""
    old, fresh = project.dataset, new.dataset
    if old is None or fresh is None:
        return None
    before, after = _score_column(old), _score_column(fresh)
    if not (before and after) or loose_key(before) == loose_key(after):
        return None
    rule = project.measured(
        structs.replace(edits.view_of(project), model=old.cases.models[0].name)
    ).rule
    if isinstance(rule, AsGiven) or not (rule.is_chosen or rule.fit):
        return None
    return before, after, rule


def is_score_renamed(project: Project, new: Project) -> bool:
    """Whether the new file has another score column in place of the old one, not beside it."""
    old, fresh = project.dataset, new.dataset
    if old is None or fresh is None or fresh.table is None:
        return False
    before, after = _score_column(old), _score_column(fresh)
    is_rival = after in old.cases.model_names[1:]
    return bool(before and after) and fresh.table.find(before) is None and not is_rival


def refuse_other_scale(project: Project, new: Project, is_same_model: bool) -> None:
    """A threshold for scores from 0 to 1 would call nearly every case positive on 0 to 100."""
    old, fresh = project.dataset, new.dataset
    if old is None or fresh is None or (is_other_score(old, fresh) and not is_same_model):
        return
    if not all(
        isinstance(rule, AsGiven) for rule in project.rules.get(old.cases.models[0].name, ())
    ):
        refuse_two_scales(old, fresh)


def refuse_two_scales(old: Dataset, new: Dataset) -> None:
    """Refuses where one has scores within 0–1, and the other's are many times as large."""
    scores = [each.cases.models[0].scores for each in (old, new)]
    if not all(scores):
        return
    before, after = (next(iter(each.values())) for each in scores)
    smaller, larger = sorted((before, after), key=np.nanmax)
    is_within = np.nanmin(smaller) >= 0 and np.nanmax(smaller) <= 1
    if is_within and np.nanmax(larger) >= 5 * np.nanmax(smaller) and (larger > 1).mean() > 0.05:
        problem = msg(
            "The scores in “{name}” go up to {new}, and those in “{other}” up to {old}, so one threshold cannot serve both. Put them on the same scale, or open the file as a new project.",
            name=new.name,
            other=old.name,
            old=Figure(float(np.nanmax(before)), "amount"),
            new=Figure(float(np.nanmax(after)), "amount"),
        )
        raise InputError(problem, "--threshold X")


def spelt_like(project: Project, new: Project, is_same_model: bool = False) -> Project:
    """Returns `new`, with the project's names for what differs from them only in letter case."""
    old, fresh = project.dataset, new.dataset
    if old is None or fresh is None:
        return new
    cases, known = fresh.cases, {loose_key(m): m for m in project.data_classes.members}
    labels = tuple(
        label if label in project.data_classes.members else known.get(loose_key(label), label)
        for label in cases.labels
    )
    first, name = cases.models[0], old.cases.models[0].name
    is_alike = loose_key(_score_column(old) or name) == loose_key(
        _score_column(fresh) or first.name
    )
    if not (is_same_model or is_alike or loose_key(name) == loose_key(first.name)):
        name = first.name
    labels = labels if len(set(labels)) == len(labels) else cases.labels
    if (labels, name) == (cases.labels, first.name) or name in cases.model_names[1:]:
        return new
    cases = replace(cases, labels=labels, models=(replace(first, name=name), *cases.models[1:]))
    studied = new.data_classes.studied
    positive = fresh.cases.labels.index(studied.members[0]) if studied else None
    return edits.project_of(replace(fresh, cases=cases), positive)


def is_other_score(old: Dataset, new: Dataset) -> bool:
    return loose_key(_score_column(old)) != loose_key(_score_column(new))


def _score_column(dataset: Dataset) -> str:
    """Returns the column of a lone score: one score for each class may gain a column with a new class."""
    columns = dataset.record.roles.get("score", ()) if dataset.record else ()
    return columns[0] if len(columns) == 1 else ""
