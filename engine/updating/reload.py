"""Reading a data set's file again, or next month's file in the same way."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.data.dataset import Dataset
from engine.data.notices import NOTICES
from engine.data.offered_fields import columns_in_use
from engine.data.record import ImportRecord
from engine.data.spelling import loose_key
from engine.importing.choices import Choices
from engine.importing.formats.encodings import is_legacy
from engine.importing.importer import Importer
from engine.importing.labels import ACTUAL
from engine.importing.reading import Reading
from engine.importing.rival_files import with_joined_models
from engine.importing.rivals import add_rival
from engine.project import edits
from engine.project.marks import adopted_in, with_adopted_labels, with_labels
from engine.project.project import Project
from engine.system.files import DataFile, file_name
from engine.system.places import place_of
from engine.system.progress import Progress
from engine.text import Message, msg
from engine.text.errors import InputError
from engine.text.messages import quoted
from engine.updating.carry_marks import with_marks_moved
from engine.updating.fitted_cases import with_fits_traced
from engine.updating.match_names import is_other_score, spelt_like

NEW_LABELS = "new_labels"  # Among a reading's guesses.


def read_like(
    importer: Importer, project: Project, progress: Progress, changes: Choices | None = None
) -> Reading:
    """Reads a file as the data set in view was read, but for the user's `changes`."""
    dataset = project.dataset
    assert dataset and dataset.record
    record, given = dataset.record, (changes or Choices()).saved()
    for name in given.keys() & {"relabel", "relabel_actual", "relabel_predicted"}:
        given[name] = record.choices.get(name, {}) | given[name]
    # Another month's totals would give wrong weights.
    loses_totals = "called" in record.choices and file_name(importer.path.name) != record.file_name
    if loses_totals:
        given["called"] = {}
    reading = _read_as(importer, record, record.choices | record.settled | given, progress)
    if reading.project is None:
        return reading
    [new] = reading.project.datasets
    assert new.record
    # What was guessed before is still a guess, and what was confirmed stays confirmed.
    known = {notice.template for notice in record.notices}
    guesses = {c: text for c, text in new.record.guesses.items() if text.template not in known}
    guesses |= {c: text for c, text in record.guesses.items() if c not in given}
    if "encoding" not in guesses:
        reading.to_confirm.pop("encoding", None)
    if loses_totals:
        given["called"] = dict.fromkeys(new.cases.labels)
        guesses["called"] = NOTICES["called_not_carried"]
    if said := _new_labels(project, reading):
        reading.to_confirm[NEW_LABELS] = said
    new = replace(new, record=replace(new.record, choices=record.choices | given, guesses=guesses))
    reading.project = replace(reading.project, datasets=(new,))
    return reading


def _read_as(
    importer: Importer, record: ImportRecord, choices: dict[str, Any], progress: Progress
) -> Reading:
    if record.encoding and is_legacy(record.encoding):
        importer.legacy = (record.encoding,)
    return importer.read(Choices.restored(choices), progress)


def _new_labels(project: Project, reading: Reading) -> Message | None:
    """Beside a positive class, any other label counts as negative, though it may be a kind of it."""
    studied, labelling = project.data_classes.studied, reading.labelling
    if studied is None or labelling is None:
        return None
    choices = reading.choices
    meant = {
        *project.data_classes.members,
        *choices.relabel.values(),
        *choices.relabel_actual.values(),
    }
    known = set(map(loose_key, meant))
    new = [label for label in labelling.labels_on(ACTUAL) if loose_key(label) not in known]
    if not new:
        return None
    return msg(
        "The actual {n:class|classes} {labels} {n:is|are} new to this project, and would not count as “{positive}”.",
        n=len(new),
        labels=quoted(new),
        positive=studied.name,
    )


def has_same_columns(reading: Reading, dataset: Dataset) -> bool:
    roles = dataset.record.roles if dataset.record else {}
    table = reading.table
    return bool(
        roles and table and all(table.find(c) is not None for cs in roles.values() for c in cs)
    )


def reloaded(
    project: Project, new: Project, progress: Progress, is_same_model: bool = False
) -> Project:
    """`is_same_model` is the user's word that a score under another name is the old one."""
    assert project.dataset
    # The cases are known again by the labels that the file gives them.
    adopted = {mark.row: (mark.label,) for mark in adopted_in(project, project.dataset)}
    project = with_labels(project, dict(adopted)) if adopted else project
    old, new = project.dataset, spelt_like(project, new, is_same_model)
    assert old and new.dataset
    is_another = not is_same_model and is_other_score(old, new.dataset)
    new = with_joined_models(old, _with_rivals_of(project, new, progress), progress)
    after = with_fits_traced(project, edits.replace_dataset(project, new, is_another))
    return with_adopted_labels(with_marks_moved(after, old, progress))


def removed(project: Project) -> Project:
    """Returns the project without the data set in view."""
    return with_fits_traced(project, edits.remove_dataset(project))


def added(
    project: Project, new: Project, pin_name: str, progress: Progress, is_same_model: bool = False
) -> Project:
    new = _with_rivals_of(project, spelt_like(project, new, is_same_model), progress)
    return edits.add_dataset(project, new, pin_name)


def find_files(
    record: ImportRecord, known: Iterable[Path], folder: Path | None, progress: Progress
) -> tuple[Path, ...]:
    """Returns the data files and any truth file, by their hashes. Empty unless all are found."""
    known = list(known)
    found = [_find(file, known, folder, progress) for file in record.own_files]
    return tuple(filter(None, found)) if all(found) else ()


def importer_of(files: tuple[Path, ...], record: ImportRecord, takes_new: bool = False) -> Importer:
    """Takes the data files, then any truth file. With `takes_new` a folder is read as it now is."""
    truth = files[-1] if record.truth_file_name else None
    data = files[:-1] if truth else files
    if not record.parts or data[0].is_dir():
        return Importer(data[0]).with_truth(truth)
    chosen = () if takes_new and record.is_folder else data
    return Importer(data[0].parent, files=chosen).with_truth(truth)


def with_columns(project: Project, name: str, importer: Importer, progress: Progress) -> Project:
    """Gives a data set the table of its own, unchanged file."""
    dataset = project.dataset_named(name)
    assert dataset.record
    if not dataset.lacks_columns:
        return project
    # Only its table is wanted, so a question that was not asked at the time must not stop it.
    choices = {"hidden": "read"} | dataset.record.choices | dataset.record.settled
    reading = _read_as(importer, dataset.record, choices, progress)
    table, rows = reading.table, dataset.cases.rows
    needed = dataset.cases.entries if rows is None else int(rows.max()) + 1
    is_same = reading.source is not None and reading.source.sha256 == dataset.record.sha256
    if not (
        is_same and table and table.rows >= needed and table.first_line == dataset.record.first_line
    ):
        raise not_the_file(importer.path)
    if rows is None and table.rows > needed + dataset.record.rows_left_out:
        raise not_the_file(importer.path)
    return edits.with_table(project, name, table)


def with_columns_found(
    project: Project, datasets: Iterable[Dataset], folder: Path, progress: Progress
) -> Project:
    """Gives these data sets back their columns, wherever their files are still to be found."""
    for dataset in datasets:
        record = dataset.record if dataset.lacks_columns else None
        if record and (files := find_files(record, (), folder, progress)):
            project = with_columns(project, dataset.name, importer_of(files, record), progress)
    return project


def not_the_file(path: Path) -> InputError:
    return InputError(
        msg(
            "“{name}” is not the file that this data set was read from, or has changed since.",
            name=file_name(path.name),
        )
    )


def _find(
    file: DataFile, known: list[Path], folder: Path | None, progress: Progress
) -> Path | None:
    beside: list[Path] = []
    if folder:
        suffix = Path(file.name).suffix.lower()
        alike = (path for path in folder.glob("*") if path.suffix.lower() == suffix)
        beside = sorted(alike, key=lambda path: path.name != file.name)
    places = (*filter(None, [place_of(file.sha256)]), *known, *beside)
    return next((path for path in places if file.is_at(path, progress)), None)


def _with_rivals_of(project: Project, new: Project, progress: Progress) -> Project:
    """Adds the rivals whose columns the new reading has too, and records those that it lacks."""
    old, [fresh] = project.dataset, new.datasets
    assert fresh.record
    if old is None:
        return new
    in_use, joined, missing = columns_in_use(fresh), {each.name for each in old.joined}, []
    for name in (*old.cases.model_names[1:], *old.missing_models):
        place = fresh.table.find(name) if fresh.table else None
        if place is None or name in joined:
            missing.append(name)
        elif fresh.columns[place] not in in_use:
            new = add_rival(new, name, progress)
    record = replace(fresh.record, missing_models=tuple(missing))
    return replace(new, datasets=(replace(new.datasets[0], record=record),))
