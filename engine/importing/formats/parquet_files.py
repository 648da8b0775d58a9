"""Parquet, with every column as text and lists of class scores spread out."""

import shutil
from pathlib import Path

from engine.data.limits import check_columns
from engine.data.matrix import MAX_CLASSES
from engine.data.table import DataTable, table_of_parquet
from engine.data.workspace import Workspace, path_literal
from engine.importing.words.names import name_of
from engine.system.progress import Progress


def read_parquet(path: Path, workspace: Workspace, progress: Progress) -> DataTable:
    # A copy, so that rows looked up later are those that were counted.
    copy = Path(shutil.copyfile(path, workspace.new_file(".parquet")))
    source = f"read_parquet({path_literal(copy)}, hive_partitioning = false)"
    cells: list[tuple[str, str]] = []
    with workspace.cursor(progress) as cursor:
        columns = cursor.execute(f"DESCRIBE SELECT * FROM {source}").fetchall()
        check_columns(len(columns))
        for place, (name, kind, *_) in enumerate(columns, 1):
            length = 0
            if kind in ("DOUBLE[]", "FLOAT[]") and name_of(name).role:
                [(length,)] = cursor.execute(f"SELECT max(len(#{place})) FROM {source}").fetchall()
            if length and length <= MAX_CLASSES:
                cells += [(f"{name}.{i}", f"(#{place})[{i + 1}]") for i in range(length)]
            else:
                cells.append((name, f"#{place}"))
    selected = ", ".join(f"CAST({sql} AS VARCHAR) AS c{i}" for i, (_, sql) in enumerate(cells))
    names = [name for name, _ in cells]
    return table_of_parquet(workspace, f"(SELECT {selected} FROM {source})", names, progress)
