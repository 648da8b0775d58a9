"""Saves and opens projects."""

import errno
import json
import shutil
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import duckdb
import msgspec
import numpy as np

from engine.data.dataset import Dataset
from engine.data.limits import MAX_ROWS
from engine.data.table import DataTable, table_of_parquet
from engine.data.workspace import Workspace, path_literal
from engine.project.edits.in_force import with_months_closed
from engine.storage import version_1, version_2
from engine.storage.case_columns import (
    columns_of,
    parquet_size,
    read_cases,
    with_listed,
    write_cases,
)
from engine.storage.description import FORMAT_VERSION, SavedTable, parse, require, restore
from engine.storage.saved_work import SavedWork
from engine.system.files import NO_INPUTS, Inputs, file_name, reading_problem, replacing
from engine.system.places import remember_places
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError

MAX_DESCRIPTION_BYTES = 256 * 1024**2
MAX_UNPACKED_BYTES = 16 * 1024**3
MAX_CASE_VALUES = 2_000_000_000

_DESCRIPTION = "project.json"
_LISTED = "listed{}.parquet"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    duckdb.Error,
    msgspec.ValidationError,
    InputError,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    OverflowError,
    RuntimeError,
    AssertionError,
)


class _Refused(Exception):
    """It is raised for a sound file that this version will not open. Its argument is the message."""


def save_project(
    saved: SavedWork,
    path: Path,
    inputs: Inputs = NO_INPUTS,
    progress: Progress | None = None,
    before_replacing: Callable[[], object] = lambda: None,
) -> None:
    """What was written is read back and compared before it replaces anything."""
    progress = progress or Progress()
    with replacing(path, inputs) as scratch:
        try:
            _write(saved, scratch, progress)
        except duckdb.IOException as error:
            raise OSError(errno.ENOSPC, str(error)) from None
        _verify(saved, path, lambda: _read(scratch, None, progress))
        before_replacing()
    remember_places(inputs.files, inputs.paths, progress)


def save_description(saved: SavedWork, path: Path) -> None:
    """Saves it for `open_project`, beside a file that already holds the same data."""
    text = saved.description()

    def read_back() -> SavedWork:
        description = parse(json.loads(text))
        return SavedWork(
            restore(description, saved.project.datasets), description.keeps_all_columns
        )

    with replacing(path) as scratch:
        _verify(saved, path, read_back)
        scratch.write_bytes(text)


def open_project(
    path: Path, progress: Progress | None = None, description: Path | None = None
) -> SavedWork:
    """A `description` that was saved later takes the place of the file's own."""
    name = file_name(path.name)
    try:
        return _read(path, description, progress or Progress())
    except _Refused as refusal:
        raise InputError(refusal.args[0].fill(name=name)) from None
    except _DAMAGE:
        problem = msg(
            "“{name}” is damaged, or is not a Fourfold project. Try an earlier copy of it."
        )
        raise InputError(problem.fill(name=name)) from None
    except OSError as error:
        raise reading_problem(error, path) from None


def _members(place: int) -> tuple[str, str]:
    return f"cases{place}.parquet", f"rows{place}.parquet"


def _write(saved: SavedWork, path: Path, progress: Progress) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for place, dataset in enumerate(saved.project.datasets):
            workspace, (cases, rows) = Workspace(), _members(place)
            part = workspace.new_file(".parquet")
            write_cases(dataset.cases, part, workspace, progress)
            archive.write(part, cases)
            if listed := dataset.cases.listed:
                write_cases(listed, part, workspace, progress)
                archive.write(part, _LISTED.format(place))
            if dataset.table and (names := saved.kept_columns(dataset)):
                dataset.table.write_parquet(names, part, progress)
                archive.write(part, rows)
        archive.writestr(_DESCRIPTION, saved.description(), zipfile.ZIP_DEFLATED)


def _verify(saved: SavedWork, path: Path, read_back: Callable[[], SavedWork]) -> None:
    try:
        found = replace(read_back(), kept_whole=saved.kept_whole)
        require(json.loads(found.description()) == json.loads(saved.description()))
        for old, new in zip(saved.project.datasets, found.project.datasets, strict=True):
            if old is not new:
                before, after = columns_of(old.cases), columns_of(new.cases)
                require(all(np.array_equal(before[n], after[n], equal_nan=True) for n in before))
    except (*_DAMAGE, _Refused) as error:
        problem = msg(
            "“{name}” was not written, because it would not have opened again as it is now. Any earlier version is unchanged. Undo the last change and save again."
        )
        raise InputError(problem.fill(name=file_name(path.name))) from error


def _read(path: Path, later: Path | None, progress: Progress) -> SavedWork:
    with zipfile.ZipFile(path) as archive:
        _check_size(archive.getinfo(_DESCRIPTION).file_size, MAX_DESCRIPTION_BYTES)
        _check_size(sum(entry.file_size for entry in archive.infolist()), MAX_UNPACKED_BYTES)
        data = json.loads(later.read_bytes() if later else archive.read(_DESCRIPTION))
        require(data["format"] == "fourfold" and data["version"] >= 1)
        if data["version"] > FORMAT_VERSION:
            raise _Refused(
                msg("“{name}” was saved by a newer Fourfold. Update Fourfold to open it.")
            )
        is_old = data["version"] == 1
        upgraded = version_1.as_version_2(data) if is_old else data
        if data["version"] < 3:
            upgraded = version_2.as_version_3(upgraded)
        description = parse(upgraded)
        datasets = []
        for place, saved in enumerate(description.datasets):
            workspace, members = Workspace(), version_1.MEMBERS if is_old else _members(place)
            part = _unpack(archive, members[0], workspace)
            rows, columns = parquet_size(part, workspace)
            _check_size(rows, min(MAX_ROWS, MAX_CASE_VALUES // len(columns)))
            cases, table = read_cases(saved, part, columns, workspace, progress), None
            if (name := _LISTED.format(place)) in archive.namelist():
                cases = with_listed(cases, _unpack(archive, name, workspace), workspace, progress)
            if saved.table:
                table = _table(
                    saved.table, _unpack(archive, members[1], workspace), workspace, progress
                )
                for each in filter(None, (cases, cases.listed)):
                    last = each.rows
                    require(each.entries == table.rows if last is None else last.max() < table.rows)
            dataset = Dataset(saved.name, cases, saved.record, table)
            if data["version"] < 3:
                dataset = version_2.with_blanks_unanswered(dataset)
            datasets.append(
                version_1.with_groups(dataset, data, part, workspace, progress)
                if is_old
                else dataset
            )
    migrate = partial(version_1.with_rules, old=data) if is_old else None
    project = restore(description, tuple(datasets), migrate)
    if data["version"] < 3 and datasets[1:]:  # Its history showed every month at this threshold.
        project = with_months_closed(project)
    return SavedWork(project, description.keeps_all_columns)


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise _Refused(msg("“{name}” unpacks to more than a project may hold, and was not opened."))


def _unpack(archive: zipfile.ZipFile, name: str, workspace: Workspace) -> Path:
    path = workspace.new_file(".parquet")
    with archive.open(name) as packed, path.open("wb") as file:
        shutil.copyfileobj(packed, file)
    return path


def _table(saved: SavedTable, path: Path, workspace: Workspace, progress: Progress) -> DataTable:
    cells = ", ".join(f"c{place}::VARCHAR AS c{place}" for place in range(len(saved.names)))
    source = f"(SELECT {cells} FROM read_parquet({path_literal(path)}))"
    return replace(
        table_of_parquet(workspace, source, saved.names, progress), **msgspec.structs.asdict(saved)
    )
