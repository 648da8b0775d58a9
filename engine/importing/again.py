"""Reading a data set's file again, or next month's file in the same way."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from engine.data.dataset import Dataset
from engine.data.record import ImportRecord
from engine.importing.choices import Choices
from engine.importing.formats.encodings import is_legacy
from engine.importing.importer import Importer
from engine.importing.likeness import is_other_score, spelt_like
from engine.importing.reading import Reading
from engine.importing.recognising import with_marks_moved
from engine.importing.rival_files import with_joined_models
from engine.importing.rivals import add_rival
from engine.project import edits
from engine.project.project import Project
from engine.system.files import file_name, sha256_of
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError


def read_like(importer: Importer, dataset: Dataset, progress: Progress) -> Reading:
    """With the roles, the mapping and the meaning of the score that the data set was read with."""
    assert dataset.record
    record = dataset.record
    if record.encoding and is_legacy(record.encoding):
        importer.legacy = (record.encoding,)
    reading = importer.read(Choices.restored(record.choices | record.settled), progress)
    if reading.project:
        # The guesses stay guesses, so that the import settings can still change any of them.
        [new] = reading.project.datasets
        assert new.record
        new = replace(new, record=replace(new.record, choices=record.choices))
        reading.project = replace(reading.project, datasets=(new,))
    return reading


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
    old, new = project.dataset, spelt_like(project, new, is_same_model)
    assert old and new.dataset
    is_another = not is_same_model and is_other_score(old, new.dataset)
    new = with_joined_models(old, _with_rivals_of(project, new, progress), progress)
    return with_marks_moved(edits.replace_dataset(project, new, is_another), old, progress)


def added(
    project: Project, new: Project, pin_name: str, progress: Progress, is_same_model: bool = False
) -> Project:
    new = _with_rivals_of(project, spelt_like(project, new, is_same_model), progress)
    return edits.add_dataset(project, new, pin_name)


def find_files(
    record: ImportRecord, known: Iterable[Path], folder: Path | None, progress: Progress
) -> tuple[Path, ...]:
    """The data file and any truth file, by their hashes. Empty unless all are found."""
    wanted = [(record.file_name, record.sha256, record.file_size)]
    if record.truth_file_name and record.truth_sha256:
        wanted.append((record.truth_file_name, record.truth_sha256, None))
    known = list(known)
    found = [_find(*file, known, folder, progress) for file in wanted]
    return tuple(filter(None, found)) if all(found) else ()


def importer_of(files: tuple[Path, ...]) -> Importer:
    """The data file, then any truth file."""
    return Importer(files[0]).with_truth(files[1] if files[1:] else None)


def with_columns(project: Project, name: str, importer: Importer, progress: Progress) -> Project:
    """Gives a data set the table of its own, unchanged file."""
    dataset = project.dataset_named(name)
    assert dataset.record
    if not dataset.lacks_columns:
        return project
    reading = read_like(importer, dataset, progress)
    table, rows = reading.table, dataset.cases.rows
    needed = dataset.cases.entries if rows is None else int(rows.max()) + 1
    is_same = reading.source is not None and reading.source.sha256 == dataset.record.sha256
    if not (
        is_same and table and table.rows >= needed and table.first_line == dataset.record.first_line
    ):
        raise not_the_file(importer.path)
    if rows is None and table.rows > needed:
        raise not_the_file(importer.path)
    return edits.with_table(project, name, table)


def not_the_file(path: Path) -> InputError:
    return InputError(
        msg(
            "“{name}” is not the file that this data set was read from, or has changed since.",
            name=file_name(path.name),
        )
    )


def _find(
    name: str,
    digest: str,
    size: int | None,
    known: list[Path],
    folder: Path | None,
    progress: Progress,
) -> Path | None:
    beside: list[Path] = []
    if folder:
        suffix = Path(name).suffix.lower()
        alike = (path for path in folder.glob("*") if path.suffix.lower() == suffix)
        beside = sorted(alike, key=lambda path: path.name != name)
    for path in (*known, *beside):
        try:
            if (
                path.is_file()
                and size in (None, path.stat().st_size)
                and sha256_of(path, progress) == digest
            ):
                return path
        except OSError:
            continue
    return None


def _with_rivals_of(project: Project, new: Project, progress: Progress) -> Project:
    """Those whose columns the new reading has too, and has not given another role."""
    assert new.dataset and new.dataset.record
    in_use = {name for names in new.dataset.record.roles.values() for name in names}
    joined = {each.name for each in project.dataset.joined} if project.dataset else set()
    columns = set(new.dataset.columns) - in_use - joined
    for name in project.dataset.cases.model_names[1:] if project.dataset else ():
        if name in columns:
            new = add_rival(new, name, progress)
    return new
