"""A project's set-up, repeated on another file: to be judged there, or to choose a threshold on."""

from dataclasses import replace

from engine.data.dataset import Dataset
from engine.data.slices import ALL, Slice, as_options
from engine.importing import again
from engine.importing.choices import Choices
from engine.importing.importer import Importer
from engine.project import edits
from engine.project.project import Project
from engine.system.files import file_name
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import quoted


class FilterDoesNotFit(InputError):
    """The caller may offer to go on without it."""


def apply_to_file(
    project: Project,
    importer: Importer,
    pin_name: str,
    progress: Progress,
    changes: Choices | None = None,
    keeps_filter: bool = True,
) -> Project:
    """Puts the file in view as the project's latest data set. No threshold changes.

    `changes` are what is to be read otherwise than before, such as the sheet. A what-if becomes a
    pin called `pin_name`.
    """
    conditions = edits.view_of(project).slice if keeps_filter else ALL
    applied = _with_file(project, importer, pin_name, progress, changes or Choices())
    try:
        return edits.set_filter(applied, conditions)
    except InputError as error:
        raise _misfit(conditions, error) from None


def add_tuning_file(
    project: Project, importer: Importer, progress: Progress
) -> tuple[Project, str]:
    """With the file as its first data set and the view as it was; and that data set's name."""
    view = edits.view_of(project)
    both = _with_file(project.as_measured(), importer, "", progress, Choices())
    added = both.dataset
    assert added
    if added.name == view.dataset:
        return project, added.name
    both = edits.show_dataset(edits.set_filter(both, ALL), view.dataset)
    earlier_first = sorted(both.datasets, key=lambda each: each is not added)
    return replace(both, datasets=tuple(earlier_first)), added.name


def _with_file(
    project: Project, importer: Importer, pin_name: str, progress: Progress, changes: Choices
) -> Project:
    """A file that the project already has is put in view, and not counted twice."""
    dataset = project.dataset
    if dataset is None or dataset.record is None:
        raise InputError(msg("This needs a file with one row a case."))
    record, given = dataset.record, changes.saved()
    record = replace(record, choices=record.choices | given, settled=record.settled | given)
    reading = again.read_like(importer, replace(dataset, record=record), progress)
    if reading.error:
        problem = msg(
            "{file}: {problem}", file=file_name(importer.path.name), problem=reading.error.message
        )
        raise InputError(problem, reading.error.option)
    [new] = reading.result().datasets
    if same := next((each for each in project.datasets if each.version == new.version), None):
        return edits.show_dataset(_with_columns_of(project, same, new), same.name)
    return again.added(project, reading.result(), pin_name, progress)


def _with_columns_of(project: Project, kept: Dataset, new: Dataset) -> Project:
    return (
        edits.with_table(project, kept.name, new.table)
        if kept.lacks_columns and new.table
        else project
    )


def _misfit(conditions: Slice, error: InputError) -> FilterDoesNotFit:
    message = msg(
        "The project’s filter {conditions} does not fit this file. {reason}",
        conditions=quoted(as_options(conditions)),
        reason=error.message,
    )
    return FilterDoesNotFit(message, '--where CONDITION, --where ""')
