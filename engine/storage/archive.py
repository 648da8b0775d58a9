"""Saves and opens projects."""

import errno
import json
import shutil
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import duckdb

from engine import __version__
from engine.data.limits import MAX_ROWS
from engine.data.table import DataTable, table_of_parquet
from engine.data.workspace import Workspace, path_literal
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.storage.case_columns import parquet_size, read_cases, write_cases
from engine.storage.description import Json, describe, of_type, require, restore, strings
from engine.system.files import file_name, reading_problem, replacing
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError

FORMAT_VERSION = 1
MAX_DESCRIPTION_BYTES = 256 * 1024**2
MAX_UNPACKED_BYTES = 16 * 1024**3
MAX_CASE_VALUES = 2_000_000_000

_DESCRIPTION, _CASES, _ROWS = "project.json", "cases.parquet", "rows.parquet"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    duckdb.Error,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    OverflowError,
    RuntimeError,
    AssertionError,
)


@dataclass(frozen=True)
class SavedWork:
    project: Project
    table: DataTable | None = (
        None  # Every column of the data, only where the user asked to keep them.
    )


def save_project(
    saved: SavedWork, path: Path, inputs: Iterable[Path] = (), progress: Progress | None = None
) -> None:
    project, table, progress = saved.project, saved.table, progress or Progress()
    data: Json = {"format": "fourfold", "version": FORMAT_VERSION, "written_by": __version__}
    data |= describe(project) | {"cases": None, "rows": None}
    with replacing(path, inputs) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        if project.cases is not None:
            workspace = Workspace()
            parts = {_CASES: workspace.new_file(".parquet")}
            try:
                data["cases"] = write_cases(project.cases, parts[_CASES], workspace, progress)
                if table:
                    parts[_ROWS] = workspace.new_file(".parquet")
                    table.write_parquet(parts[_ROWS], progress)
                    data["rows"] = {
                        "names": table.names,
                        "first_line": table.first_line,
                        "has_header": table.has_header,
                    }
            except duckdb.IOException as error:
                raise OSError(errno.ENOSPC, str(error)) from None
            for name, part in parts.items():
                progress.step()
                archive.write(part, name)
        text = json.dumps(data, ensure_ascii=False, allow_nan=False)
        archive.writestr(_DESCRIPTION, text.encode(errors="replace"), zipfile.ZIP_DEFLATED)


def open_project(path: Path, progress: Progress | None = None) -> SavedWork:
    name = file_name(path.name)
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(archive, name, progress or Progress())
    except _DAMAGE:
        raise InputError(
            msg(
                "“{name}” is damaged, or is not a Fourfold project. Try an earlier copy of it.",
                name=name,
            )
        ) from None
    except OSError as error:
        raise reading_problem(error, path) from None


def _read(archive: zipfile.ZipFile, name: str, progress: Progress) -> SavedWork:
    too_large = InputError(
        msg("“{name}” unpacks to more than a project may hold, and was not opened.", name=name)
    )
    unpacked = sum(entry.file_size for entry in archive.infolist())
    if (
        archive.getinfo(_DESCRIPTION).file_size > MAX_DESCRIPTION_BYTES
        or unpacked > MAX_UNPACKED_BYTES
    ):
        raise too_large
    data = json.loads(archive.read(_DESCRIPTION))
    require(data["format"] == "fourfold" and of_type(int, data["version"]) >= 1)
    if data["version"] > FORMAT_VERSION:
        raise InputError(
            msg("“{name}” was saved by a newer Fourfold. Update Fourfold to open it.", name=name)
        )
    cases = table = None
    if data["cases"]:
        workspace = Workspace()
        part = _unpack(archive, _CASES, workspace)
        rows, columns = parquet_size(part, workspace)
        if rows > MAX_ROWS or rows * len(columns) > MAX_CASE_VALUES:
            raise too_large
        cases = read_cases(data["cases"], part, columns, workspace, progress)
        if data["rows"]:
            table = _table(data["rows"], _unpack(archive, _ROWS, workspace), workspace, progress)
            places = range(table.rows)
            require(
                len(cases.actual) == table.rows
                if cases.rows is None
                else cases.rows.min() in places and cases.rows.max() in places
            )
    project = restore(data, cases)
    Evaluation(project).prepared()
    return SavedWork(project, table)


def _unpack(archive: zipfile.ZipFile, name: str, workspace: Workspace) -> Path:
    path = workspace.new_file(".parquet")
    with archive.open(name) as packed, path.open("wb") as file:
        shutil.copyfileobj(packed, file)
    return path


def _table(meaning: Json, path: Path, workspace: Workspace, progress: Progress) -> DataTable:
    names = strings(meaning["names"])
    cells = ", ".join(f"c{place}::VARCHAR AS c{place}" for place in range(len(names)))
    table = table_of_parquet(
        workspace, f"(SELECT {cells} FROM read_parquet({path_literal(path)}))", names, progress
    )
    return replace(
        table,
        first_line=of_type(int, meaning["first_line"]),
        has_header=bool(meaning["has_header"]),
    )
