"""Parquet, with every column as text and lists of class scores spread out."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import duckdb

from engine.data.limits import check_columns
from engine.data.matrix import MAX_CLASSES
from engine.data.notices import NOTICES
from engine.data.table import DataTable, table_of_parquet
from engine.data.workspace import Workspace, literal, path_literal
from engine.importing.words.names import name_of
from engine.system.progress import Progress

_ZONE = re.compile(rb"\0([A-Z]\w+/[\w/+-]+|[+-]\d\d:\d\d)(?=\0)")


def read_parquet(path: Path, workspace: Workspace, progress: Progress) -> DataTable:
    # A copy, so that rows looked up later are those that were counted.
    copy = Path(shutil.copyfile(path, workspace.new_file(".parquet")))
    source = f"read_parquet({path_literal(copy)}, hive_partitioning = false)"
    cells: list[tuple[str, str]] = []
    notices = []
    with workspace.cursor(progress) as cursor:
        columns = cursor.execute(f"DESCRIBE SELECT * FROM {source}").fetchall()
        check_columns(len(columns))
        for place, (name, kind, *_) in enumerate(columns, 1):
            length = 0
            if kind in ("DOUBLE[]", "FLOAT[]") and name_of(name).role:
                [(length,)] = cursor.execute(f"SELECT max(len(#{place})) FROM {source}").fetchall()
            if length and length <= MAX_CLASSES:
                cells += [(f"{name}.{i}", f"(#{place})[{i + 1}]") for i in range(length)]
            elif kind == "BLOB":
                cells.append((name, f"coalesce(try(decode(#{place})), (#{place})::VARCHAR)"))
            elif kind == "TIMESTAMP WITH TIME ZONE":
                zone = _zone_written_in(copy, cursor)
                cells.append((name, f"timezone({literal(zone)}, #{place})"))
                notices.append(NOTICES["time_zone"].fill(name=name, zone=zone))
            else:
                cells.append((name, f"#{place}"))
    selected = ", ".join(f"CAST({sql} AS VARCHAR) AS c{i}" for i, (_, sql) in enumerate(cells))
    names = [name for name, _ in cells]
    table = table_of_parquet(workspace, f"(SELECT {selected} FROM {source})", names, progress)
    return replace(table, notices=tuple(notices))


def _zone_written_in(path: Path, cursor: duckdb.DuckDBPyConnection) -> str:
    """Parquet holds times in UTC. pandas, Polars and R note their zone in an Arrow schema."""
    notes = cursor.execute(
        f"SELECT try(from_base64(decode(value))) FROM parquet_kv_metadata({path_literal(path)})"
        " WHERE key = 'ARROW:schema'"
    ).fetchall()
    # The schema's texts each end in a zero byte.
    texts = {t.decode() for (n,) in notes for t in _ZONE.findall(n or b"")}
    known = {name for (name,) in cursor.execute("SELECT name FROM pg_timezone_names()").fetchall()}
    zones = {
        f"GMT{text}" if text[0] in "+-" else text
        for text in texts
        if text in known or text[0] in "+-"
    }
    return zones.pop() if len(zones) == 1 else "UTC"
