"""A private folder and a DuckDB database for one opened file. Both go when it does."""

import glob
import itertools
import shutil
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb
import numpy as np

from engine.data.matrix import Array
from engine.system.progress import Cancelled, Progress
from engine.system.scratch import scratch_folder

Views = dict[str, dict[str, Array]]  # Arrays for a query to read as tables.

_CELLS_A_FETCH = 491_520  # Fetching holds the GIL, so each fetch must be brief.


def literal(text: str) -> str:
    # Not bound parameters: binding makes DuckDB import pandas wherever it is installed.
    return "'" + text.replace("\0", "").replace("'", "''") + "'"


def path_literal(path: Path) -> str:
    """Escapes a path for reading, since DuckDB takes it as a glob."""
    return literal(glob.escape(str(path)))


class Workspace:
    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=scratch_folder()))
        self._database = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "temp_directory": str(self.folder / "spill"),
                "memory_limit": "1GB",
                "async_threads": 2,  # Not eight: the undo history keeps many databases open.
                # Or what a closed database has freed stays with the process.
                "allocator_background_threads": True,
                # It would run the slow fallbacks inside a coalesce on every row.
                "disabled_optimizers": "common_subexpressions",
            }
        )
        self._serial = itertools.count()
        weakref.finalize(self, _dispose, self._database, self.folder)

    def new_name(self) -> str:
        return f"t{next(self._serial)}"

    def new_file(self, suffix: str) -> Path:
        return self.folder / f"{self.new_name()}{suffix}"

    @contextmanager
    def cursor(
        self, progress: Progress | None = None, views: Views | None = None
    ) -> Iterator[duckdb.DuckDBPyConnection]:
        with self._database.cursor() as cursor:
            for name, columns in (views or {}).items():
                cursor.register(name, columns)
            cursor.execute("SET enable_progress_bar = false")
            try:
                with (progress or Progress()).interrupted_by(cursor.interrupt):
                    yield cursor
            except duckdb.InterruptException:
                raise Cancelled from None

    def fetch(
        self,
        expressions: Sequence[str],
        source: str,
        progress: Progress,
        views: Views | None = None,
    ) -> list[Array]:
        """Returns one array an expression, in the source's order."""
        selected = ", ".join(f"{sql} AS v{i}" for i, sql in enumerate(expressions))
        step = max(_CELLS_A_FETCH // len(expressions), 2048)
        arrays: list[Array] = []
        with self.cursor(progress, views) as cursor:
            cursor.execute(f"CREATE TEMP TABLE picked AS SELECT {selected} FROM {source}")
            [(rows,)] = cursor.fetchall()
            for start in range(0, max(rows, 1), step):
                progress.step(0.7 + 0.2 * start / max(rows, 1))
                span = f"rowid >= {start} AND rowid < {start + step}"
                block = cursor.execute(f"SELECT * FROM picked WHERE {span}").fetchnumpy()
                arrays = arrays or [np.empty(rows, part.dtype) for part in block.values()]
                for array, part in zip(arrays, block.values(), strict=True):
                    array[start : start + len(part)] = part
        return arrays


def _dispose(database: duckdb.DuckDBPyConnection, folder: Path) -> None:
    database.close()
    shutil.rmtree(folder, ignore_errors=True)
