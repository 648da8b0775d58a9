"""What the importer assumed, until the user confirms it or chooses otherwise."""

from dataclasses import replace

from engine.data.dataset import Dataset
from engine.project.project import Project


def confirm_guesses(project: Project, *choices: str) -> Project:
    """Confirms these choices, or with none named all of them, in every data set."""

    def confirmed(dataset: Dataset) -> Dataset:
        if dataset.record is None:
            return dataset
        guesses = dataset.record.guesses
        left = {each: guesses[each] for each in guesses if choices and each not in choices}
        if left == guesses:
            return dataset
        return replace(dataset, record=replace(dataset.record, guesses=left))

    datasets = tuple(map(confirmed, project.datasets))
    return project if datasets == project.datasets else replace(project, datasets=datasets)
