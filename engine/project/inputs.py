"""The files that a project came from."""

from collections.abc import Iterable
from pathlib import Path

from engine.project.project import Project
from engine.system.files import DataFile, Inputs
from engine.system.places import place_of


def inputs_of(project: Project, paths: Iterable[Path], folder: Path | None = None) -> Inputs:
    """`paths` are the files known to have been read, and `folder` is the project's own."""
    records = [dataset.record for dataset in project.datasets if dataset.record]
    files = [file for record in records for file in record.own_files]
    files += [DataFile(each.file_name, each.sha256) for r in records for each in r.joined]
    remembered = filter(None, (place_of(file.sha256) for file in files))
    beside = (folder / Path(file.name).name for file in files) if folder else ()
    return Inputs((*paths, *remembered, *beside), tuple(files))
