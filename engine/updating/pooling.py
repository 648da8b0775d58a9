"""A project's months as one further data set."""

from dataclasses import replace

from engine.data.table import DataTable
from engine.importing.choices import NO_COLUMN, Choices
from engine.importing.importer import Importer
from engine.importing.several_files import combined_hash, refuse_repeats, stacked
from engine.project import edits
from engine.project.project import Project
from engine.system.files import DataFile
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError
from engine.updating.reload import added, read_like, reloaded

_NEEDS_ROWS = msg(
    "Pooling needs each data set’s own rows, and “{name}” does not have them. If it came from a file of cases, locate that file."
)


def pooled(project: Project, name: str, pin_name: str, progress: Progress) -> Project:
    """They are read as the latest was. Pooling again replaces the earlier pool."""
    months = [each for each in project.datasets if not each.is_pooled]
    earlier = next((each for each in project.datasets if each.is_pooled), None)
    tables, files = {}, []
    for month in months:
        record = month.record
        if (
            record is None
            or month.table is None
            or month.lacks_columns
            or "called" in record.choices
        ):
            raise InputError(_NEEDS_ROWS.fill(name=month.name))
        tables[month.name] = month.table
        files.append(DataFile(month.name, month.version))
    of_files = {month.name for month in months if month.record and month.record.parts}
    if len(of_files) < len(months):  # Only some have the column that names each row's file.
        tables = {name: _less_last(t) if name in of_files else t for name, t in tables.items()}
    latest = months[-1]
    assert latest.record and latest.table
    # The pool has a database of its own, as it must outlive the months that it came from.
    table = stacked(tables, None, progress)
    refuse_repeats(table, files, progress)
    record = replace(latest.record, file_name=name, sha256=combined_hash([f.sha256 for f in files]))
    project = edits.show_dataset(project, latest.name)
    importer = Importer.of_table(table, replace(record, parts=tuple(files), is_folder=False))
    reading = read_like(importer, project, progress)
    if reading.asked == "cluster":  # Each month's cases were taken as independent.
        reading = read_like(importer, project, progress, Choices(cluster=NO_COLUMN))
    new = reading.result()
    [dataset] = new.datasets
    assert dataset.record
    dataset = replace(dataset, record=replace(dataset.record, is_pooled=True))
    new = replace(new, datasets=(dataset,))
    if earlier:
        return reloaded(edits.show_dataset(project, earlier.name), new, progress)
    return added(project, new, pin_name, progress)


def _less_last(table: DataTable) -> DataTable:
    return replace(table, names=table.names[:-1], sample=[row[:-1] for row in table.sample])
