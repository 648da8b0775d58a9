"""Rows of text under named columns, queried through DuckDB."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from engine.data.limits import check_columns, check_rows
from engine.data.matrix import Array
from engine.data.spelling import folded, squeezed, tidy
from engine.data.workspace import Views, Workspace, literal, path_literal
from engine.system.lazy import Memo
from engine.system.progress import Progress
from engine.text import Message, msg
from engine.text.errors import InputError
from engine.text.messages import quoted

SAMPLE_ROWS = 2000
SAMPLE_CELLS = 400_000
TAIL_ROWS = 200


@dataclass(frozen=True, eq=False)
class DataTable:
    """Row i is on line `first_line` + i of the file: blank lines are kept as blank rows."""

    workspace: Workspace
    source: str  # An SQL relation with the VARCHAR columns c0, c1, …
    names: tuple[str, ...]
    rows: int
    sample: list[list[str]]  # The first rows and the last, without blank ones.
    first_line: int = 1
    has_header: bool = True
    decimal_comma_likely: bool = False
    notices: tuple[Message, ...] = ()
    # Rows that the making of this table has already ruled out, with the reason.
    ruled_out: tuple[tuple[Message, Array], ...] = ()
    _stored: list[str] = field(default_factory=list, init=False)
    memo: Memo = field(default_factory=partial(Memo, 12), init=False)  # Columns already read.

    def __post_init__(self) -> None:
        check_columns(len(self.names))
        check_rows(self.rows)

    def find(self, wanted: str) -> int | None:
        for key in (str, folded, squeezed):
            matches = [i for i, name in enumerate(self.names) if key(name) == key(wanted) != ""]
            if len(matches) == 1:
                return matches[0]
        return None

    def column(self, wanted: str) -> int:
        index = self.find(wanted)
        if index is None:
            message = msg(
                "There is no column “{name}”. The columns are {columns}.",
                name=wanted,
                columns=quoted(self.names, 12),
            )
            raise InputError(message)
        return index

    def fetch(self, expressions: Sequence[str], progress: Progress) -> list[Array]:
        """Returns one array an expression, from a single pass over the file."""
        arrays = self.workspace.fetch(expressions, self.source, progress)
        if len(arrays[0]) != self.rows:
            raise Irregular
        return arrays

    def blank_rows(self, progress: Progress) -> Array:
        cells = ", ".join(f"c{i}" for i in range(len(self.names)))
        return self.fetch([f"trim(concat({cells}), ' \t\u3000\u00a0') = ''"], progress)[0]

    def stored(self, progress: Progress | None = None) -> str:
        """Returns the name of a database table with the same rows, for look-ups by `rowid`."""
        if not self._stored:
            name = self.workspace.new_name()
            with self.workspace.cursor(progress) as cursor:
                cursor.execute(f"ATTACH {literal(str(self.workspace.new_file('.db')))} AS {name}")
                cursor.execute(f"CREATE TABLE {name}.cells AS SELECT * FROM {self.source}")
            self._stored.append(f"{name}.cells")
        return self._stored[0]

    def write_parquet(self, names: Sequence[str], path: Path, progress: Progress) -> None:
        """Writes these columns, as c0, c1, …"""
        cells = ", ".join(f"c{self.names.index(name)} AS c{i}" for i, name in enumerate(names))
        with self.workspace.cursor(progress) as cursor:
            cursor.execute(
                f"COPY (SELECT {cells} FROM {self.source}) TO {literal(str(path))} (FORMAT parquet, COMPRESSION zstd)"
            )


class Irregular(Exception):
    """The text is not one row a line after all, and must be tidied before DuckDB reads it."""


def table_of_query(
    workspace: Workspace,
    query: str,
    names: Sequence[str],
    progress: Progress,
    views: Views | None = None,
) -> DataTable:
    """Runs a query with the columns c0, c1, … once, and keeps its rows."""
    check_columns(len(names))
    path = workspace.new_file(".parquet")
    with workspace.cursor(progress, views) as cursor:
        cursor.execute(f"COPY ({query}) TO {literal(str(path))} (FORMAT parquet)")
    return table_of_parquet(workspace, f"read_parquet({path_literal(path)})", names, progress)


def table_of_parquet(
    workspace: Workspace, source: str, names: Sequence[str], progress: Progress
) -> DataTable:
    check_columns(len(names))
    head = sample_size(len(names))
    with workspace.cursor(progress) as cursor:
        [(rows,)] = cursor.execute(f"SELECT count(*) FROM {source}").fetchall()
        check_rows(rows)
        sample = cursor.execute(f"SELECT * FROM {source} LIMIT {head}").fetchall()
        if rows > head:
            skipped = max(head, rows - min(head, TAIL_ROWS))
            sample += cursor.execute(f"SELECT * FROM {source} OFFSET {skipped}").fetchall()
    cells = [[cell or "" for cell in row] for row in sample if any(row)]
    return DataTable(workspace, source, unique_names(names), rows, cells)


def sample_size(width: int) -> int:
    return min(SAMPLE_ROWS, SAMPLE_CELLS // max(width, 1))


def unique_names(headers: Sequence[str]) -> tuple[str, ...]:
    """A column with no name is called #1, #2, … by its place."""
    seen: Counter[str] = Counter()
    names = []
    for place, header in enumerate(headers, 1):
        name = tidy(header) or f"#{place}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} #{place}")
    return tuple(names)


def table_of_arrays(
    columns: Sequence[tuple[str, Array, Sequence[str] | None]],
    progress: Progress,
    workspace: Workspace | None = None,
) -> DataTable:
    """Each column is a name, and numbers or else codes with the words that they stand for."""
    selected = ", ".join(
        f"{array_text_sql(f'v{i}', words)} AS c{i}" for i, (_, _, words) in enumerate(columns)
    )
    arrays = {"arrays": {f"v{i}": values for i, (_, values, _) in enumerate(columns)}}
    names = [name for name, _, _ in columns]
    query = f"SELECT {selected} FROM arrays"
    return table_of_query(workspace or Workspace(), query, names, progress, arrays)


def array_text_sql(array: str, words: Sequence[str] | None) -> str:
    """A code of −1, like NaN, gives an empty cell."""
    if words is None:
        return f"nullif({array}::VARCHAR, 'nan')"
    return f"['', {', '.join(map(literal, words))}][{array}::INTEGER + 2]"
