"""What a person who looked at a case says its class is. Until it is adopted, only a what-if uses it."""

from dataclasses import dataclass, replace

import numpy as np

from engine.data.cases import Cases
from engine.data.dataset import Dataset
from engine.project.project import Project


@dataclass(frozen=True)
class Mark:
    dataset: str
    version: str  # Of the data set. In any other, `row` means nothing.
    row: int  # In the data set's table.
    label: str  # As the file had it.
    truth: tuple[str, ...]  # That label again, or the labels of the class that it should be.
    # To know the case in a later version of the file: some columns, and a hash of its cells there.
    known_by: tuple[str, ...] = ()
    key: str = ""
    is_adopted: bool = False  # The data set has the reviewed class in place of the file's.

    def is_in(self, dataset: Dataset) -> bool:
        return (self.dataset, self.version) == (dataset.name, dataset.version)


@dataclass(frozen=True)
class Marks:
    items: tuple[Mark, ...] = ()


def marks_of(project: Project, dataset: Dataset) -> list[Mark]:
    """Returns the marks, with those whose cases the file no longer has."""
    return [mark for mark in project.settings(Marks).items if mark.dataset == dataset.name]


def entries_of(cases: Cases, rows: list[int]) -> list[int]:
    """Returns where each row is among the cases, or −1."""
    wanted = np.array(rows, np.int64)
    if cases.rows is None:
        return list(np.where(wanted < cases.entries, wanted, -1).tolist())
    places = np.searchsorted(cases.rows, wanted.astype(cases.rows.dtype))
    places = places.clip(max=cases.entries - 1)
    return list(np.where(cases.rows[places] == wanted, places, -1).tolist())


def new_mark(dataset: Dataset, row: int, truth: tuple[str, ...] = ()) -> Mark:
    """With no `truth`, it says that the label is right."""
    cases = dataset.cases
    label = cases.labels[cases.actual[entries_of(cases, [row])[0]]]
    return Mark(dataset.name, dataset.version, row, label, truth or (label,))


def adopted_in(project: Project, dataset: Dataset) -> list[Mark]:
    return [mark for mark in marks_of(project, dataset) if mark.is_adopted and mark.is_in(dataset)]


def adopt_corrections(project: Project, is_adopted: bool = True) -> Project:
    """Makes the corrections of the data set in view its truth, or gives it back the file's labels."""
    project = project.as_measured()
    dataset, classes = project.dataset, project.data_classes
    assert dataset

    def changed(mark: Mark) -> Mark:
        is_wrong = classes.holding(mark.label) != classes.holding(mark.truth[0])
        return replace(mark, is_adopted=is_adopted and is_wrong) if mark.is_in(dataset) else mark

    return _with_marks(project, tuple(map(changed, project.settings(Marks).items)))


def with_labels(project: Project, labels: dict[int, tuple[str, ...]]) -> Project:
    """Gives rows of the data set in view another actual class, named by its labels."""
    dataset = project.dataset
    assert dataset
    cases = dataset.cases
    code_of, actual = {label: code for code, label in enumerate(cases.labels)}, cases.actual.copy()
    for members, entry in zip(labels.values(), entries_of(cases, list(labels)), strict=True):
        label = next((each for each in members if each in code_of), members[0])
        if entry >= 0:
            actual[entry] = code_of.setdefault(label, len(code_of))
    if np.array_equal(actual, cases.actual):
        return project
    mended = replace(dataset, cases=replace(cases, labels=tuple(code_of), actual=actual))
    return replace(project, datasets=tuple(mended if d is dataset else d for d in project.datasets))


def with_adopted_labels(project: Project) -> Project:
    assert project.dataset
    adopted = {mark.row: mark.truth for mark in adopted_in(project, project.dataset)}
    return with_labels(project, adopted) if adopted else project


def _with_marks(project: Project, items: tuple[Mark, ...]) -> Project:
    """A correction that is no longer adopted gives way to the file's label."""
    assert project.dataset
    after = project.with_settings(Marks(items))
    before, now = (adopted_in(each, project.dataset) for each in (project, after))
    labels: dict[int, tuple[str, ...]] = {mark.row: (mark.label,) for mark in before}
    labels |= {mark.row: mark.truth for mark in now}
    return after if before == now else with_labels(after, labels)


def set_mark(project: Project, row: int, mark: Mark | None) -> Project:
    """Sets it on a row of the data set in view. None takes its mark away."""
    dataset, before = project.dataset, project.settings(Marks).items
    assert dataset
    kept = tuple(each for each in before if each.row != row or not each.is_in(dataset))
    adopted = next((each for each in adopted_in(project, dataset) if each.row == row), None)
    if mark and adopted:
        is_same = adopted.truth[0] in mark.truth
        mark = adopted if is_same else replace(mark, label=adopted.label)
    items = (*kept, mark) if mark else kept
    return project if items == before else _with_marks(project, items)


def clear_marks(project: Project) -> Project:
    """Clears those of the data set in view."""
    assert project.view
    return without_marks(adopt_corrections(project, False), project.view.dataset)


def without_marks(project: Project, name: str) -> Project:
    others = (mark for mark in project.settings(Marks).items if mark.dataset != name)
    return project.with_settings(Marks(tuple(others)))
