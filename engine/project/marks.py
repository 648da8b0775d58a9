"""What a person who looked at a case says its class is. No figure but a what-if uses it."""

from dataclasses import dataclass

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


def set_mark(project: Project, row: int, mark: Mark | None) -> Project:
    """Sets it on a row of the data set in view. None takes its mark away."""
    dataset, before = project.dataset, project.settings(Marks).items
    assert dataset
    kept = tuple(each for each in before if each.row != row or not each.is_in(dataset))
    items = (*kept, mark) if mark else kept
    return project if items == before else project.with_settings(Marks(items))


def clear_marks(project: Project) -> Project:
    """Clears those of the data set in view."""
    assert project.view
    return without_marks(project, project.view.dataset)


def without_marks(project: Project, name: str) -> Project:
    others = (mark for mark in project.settings(Marks).items if mark.dataset != name)
    return project.with_settings(Marks(tuple(others)))
