"""A project's set-up, repeated on another file: to be judged there, or to choose a threshold on."""

from dataclasses import replace

from engine.data.dataset import Dataset
from engine.data.slices import ALL, Slice, as_options
from engine.importing.choices import Choices
from engine.importing.importer import Importer
from engine.project import edits
from engine.project.project import Project
from engine.system.files import file_name
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError
from engine.text.messages import quoted
from engine.updating import reload as again
from engine.updating.match_names import (
    is_score_renamed,
    refuse_other_scale,
    refuse_two_scales,
    renamed_score,
)


class FilterDoesNotFit(InputError):
    """The caller may offer to go on without it."""


def apply_to_file(
    project: Project,
    importer: Importer,
    pin_name: str,
    progress: Progress,
    changes: Choices | None = None,
    keeps_filter: bool = True,
    sets_threshold: bool = False,
) -> Project:
    """Puts the file in view as the project's latest data set. No threshold changes.

    `changes` are what is to be read otherwise than before, such as the sheet. A what-if becomes a
    pin called `pin_name`. With `sets_threshold` the caller is about to set one of its own.
    """
    conditions = edits.view_of(project).slice if keeps_filter else ALL
    applied = _with_file(project, importer, pin_name, progress, changes, sets_threshold)
    try:
        return edits.set_filter(applied, conditions)
    except InputError as error:
        raise _misfit(conditions, error) from None


def add_tuning_file(
    project: Project, importer: Importer, progress: Progress
) -> tuple[Project, str]:
    """Returns the project with the file as its first data set and the view as it was; and that data
    set's name.
    """
    view = edits.view_of(project)
    both = _with_file(project.as_measured(), importer, "", progress, None, True)
    added = both.dataset
    assert added
    if added.name == view.dataset:
        return project, added.name
    refuse_two_scales(project.dataset_named(view.dataset), added)
    both = edits.show_dataset(edits.set_filter(both, ALL), view.dataset)
    earlier_first = sorted(both.datasets, key=lambda each: each is not added)
    return replace(both, datasets=tuple(earlier_first)), added.name


def _with_file(
    project: Project,
    importer: Importer,
    pin_name: str,
    progress: Progress,
    changes: Choices | None,
    sets_threshold: bool,
) -> Project:
    """A file that the project already has is put in view or read again, and not counted twice."""
    dataset = project.dataset
    if dataset is None or dataset.record is None:
        raise InputError(msg("This needs a file with one row for each case."))
    reading = again.read_like(importer, project, progress, changes)
    if said := reading.to_confirm.get(again.NEW_LABELS):
        mapping = msg("{first} Map each to a class, or to itself to keep it apart.", first=said)
        reading.error = InputError(mapping, "--map OLD=NEW, --ignore LABEL")
    if reading.error:
        problem = msg(
            "{file}: {problem}", file=file_name(importer.path.name), problem=reading.error.message
        )
        raise InputError(problem, reading.error.option)
    fresh = reading.result()
    [new] = fresh.datasets
    same = next((each for each in project.datasets if _is_same_file(each, new)), None)
    if same:
        project = edits.show_dataset(_with_columns_of(project, same, new), same.name)
        assert same.record
        given = replace(changes or Choices(), positive=None).saved()
        is_as_before = given.items() <= (same.record.choices | same.record.settled).items()
        if is_as_before and same.version == new.version:
            return edits.confirm_guesses(project, *given) if given else project
    is_same_model = is_score_renamed(project, fresh)
    if not sets_threshold:
        refuse_other_scale(project, fresh, is_same_model)
        if not is_same_model and (doubt := renamed_score(project, fresh)):
            problem = msg(
                "The project’s threshold was set for “{old}”, and “{new}” is another column of this file. Give a threshold or a goal for it.",
                old=doubt[0],
                new=doubt[1],
            )
            raise InputError(problem, "--threshold X, --best GOAL, --versus COLUMN")
    if same:
        return again.reloaded(project, fresh, progress, is_same_model)
    return again.added(project, fresh, pin_name, progress, is_same_model)


def _is_same_file(old: Dataset, new: Dataset) -> bool:
    first, second = (
        each.record and (each.record.sha256, each.record.sheet, each.record.range)
        for each in (old, new)
    )
    return first == second


def _with_columns_of(project: Project, kept: Dataset, new: Dataset) -> Project:
    return (
        edits.with_table(project, kept.name, new.table)
        if kept.lacks_columns and new.table and kept.version == new.version
        else project
    )


def _misfit(conditions: Slice, error: InputError) -> FilterDoesNotFit:
    message = msg(
        "The project’s filter {conditions} does not fit this file. {reason}",
        conditions=quoted(as_options(conditions)),
        reason=error.message,
    )
    return FilterDoesNotFit(message, '--where CONDITION, --where ""')
