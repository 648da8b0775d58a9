"""NumPy's .npy and .npz files: labels, scores or a matrix."""

import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError

import numpy as np

from engine.data.limits import MAX_UNPACKED_BYTES, check_columns, check_rows
from engine.data.matrix import MAX_CLASSES, Array
from engine.data.table import DataTable, table_of_arrays
from engine.data.workspace import Workspace
from engine.importing.formats.grid import Grid
from engine.importing.formats.json_files import grid_of_document
from engine.importing.formats.kinds import PICKLED
from engine.importing.words.names import name_of
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import CORRUPT, InputError


def read_arrays(
    path: Path, stem: str, workspace: Workspace, progress: Progress
) -> Grid | DataTable:
    """`stem` is the file's name without its ending, which names the array of a .npy file."""
    arrays = {name: _plain(each) for name, each in _loaded(path, stem).items()}
    arrays = {name: each for name, each in arrays.items() if each.ndim in (1, 2) and each.size}
    if not arrays:
        raise InputError(
            msg(
                "This file has no array of one or two dimensions. Fourfold needs labels, scores or a matrix."
            )
        )
    named = [each for name, each in arrays.items() if name_of(name).role]
    rows = max(map(len, named or arrays.values()))
    check_rows(rows)
    columns = {name: each for name, each in arrays.items() if len(each) == rows}
    matrices = {name: each for name, each in columns.items() if _is_matrix(name, each)}
    if matrices:
        names = {name: each for name, each in columns.items() if each.ndim == 1}
        return grid_of_document({name: each.tolist() for name, each in (matrices | names).items()})
    if any(
        each.ndim == 1 and name_of(n).rank > 1 for n, each in arrays.items() if n not in columns
    ):
        raise InputError(msg("The arrays differ in length, so they are not columns of one table."))
    check_columns(sum(each.size // rows for each in columns.values()))
    spread = [each for name in columns for each in _columns(name, columns[name], len(columns) == 1)]
    table = table_of_arrays([(name, each, None) for name, each in spread], progress, workspace)
    return replace(table, has_header=any(name for name, _ in spread))


def _loaded(path: Path, stem: str) -> dict[str, Array]:
    try:
        if not zipfile.is_zipfile(path):
            return {stem: np.load(path, mmap_mode="r", allow_pickle=False)}
        with zipfile.ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(msg("A .npz file can be at most 8 GB unpacked."))
        with np.load(path, allow_pickle=False) as arrays:
            return {name: np.asarray(arrays[name]) for name in arrays.files}
    # Windows raises OSError where a file is too short to map.
    except (ValueError, OSError, EOFError, TokenError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(PICKLED if re.search("(?i)object", str(error)) else CORRUPT) from None


def _plain(array: Array) -> Array:
    """Returns it in a form that DuckDB reads, without axes of length 1."""
    array = array.reshape([*array.shape[:1], *(size for size in array.shape[1:] if size != 1)])
    if array.dtype.kind == "S":
        return np.strings.decode(array, "utf-8", "replace")
    if array.dtype.kind not in "biufU":
        return array.astype(str) if array.dtype.kind in "mM" else np.empty(0)
    is_odd = array.dtype.kind == "f" and array.itemsize not in (4, 8)
    return array.astype(np.float32 if is_odd else array.dtype.newbyteorder("="), copy=False)


def _is_matrix(name: str, array: Array) -> bool:
    is_square = array.ndim == 2 and len(array) == array.shape[1] <= MAX_CLASSES
    return is_square and not name_of(name).role


def _columns(name: str, array: Array, is_alone: bool) -> list[tuple[str, Array]]:
    has_role = name_of(name).role is not None
    if array.ndim == 1:
        return [(name if has_role or not is_alone else "", np.ascontiguousarray(array))]
    if not has_role and array.dtype.kind == "f" and np.allclose(array[:1000].sum(axis=1), 1, 0.01):
        name, has_role = "probability", True
    return [
        (f"{name}.{place}" if has_role or not is_alone else "", np.ascontiguousarray(column))
        for place, column in enumerate(array.T)
    ]
