"""Files with the same columns and different cases, such as daily logs, as one table."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from engine.data.limits import MAX_FILES
from engine.data.notices import NOTICES
from engine.data.record import FILE_COLUMNS
from engine.data.spelling import folded, is_fraction, natural_order
from engine.data.table import DataTable, Irregular, sample_size, table_of_query
from engine.data.workspace import Workspace, literal, path_literal
from engine.importing.choices import Question
from engine.system.files import DataFile, data_files_in, file_name
from engine.system.progress import Progress
from engine.text import Message, msg
from engine.text.errors import InputError
from engine.text.messages import quoted

_FEWEST_SHARED = 5


class FileQuestion(Question):
    """One file does not fit the others."""

    def __init__(self, message: Message, file: str, is_repeat: bool = False) -> None:
        super().__init__(message, "keep_repeats" if is_repeat else "skip")
        self.file, self.is_repeat = file, is_repeat


def named_files(folder: Path, chosen: Sequence[Path]) -> dict[str, Path]:
    """Returns the chosen files, or else the folder's. Namesakes are told apart by their folders."""
    paths = list(chosen) or data_files_in(folder)
    if not paths:
        raise InputError(
            msg("There is no data file in “{name}”.", name=file_name(folder.absolute().name))
        )
    if len(paths) > MAX_FILES:
        raise InputError(msg("At most {limit} files can be read together.", limit=MAX_FILES))
    is_unique = len({path.name for path in paths}) == len(paths)
    names = [
        file_name(p.name if is_unique else f"{p.absolute().parent.name}/{p.name}") for p in paths
    ]
    if twice := [name for name, times in Counter(names).items() if times > 1]:
        raise InputError(msg("“{name}” is given twice.", name=twice[0]))
    return dict(sorted(zip(names, paths, strict=True), key=lambda each: natural_order(each[0])))


def holds_only(folder: Path, chosen: Sequence[Path]) -> bool:
    """Whether to choose these files was to choose the folder."""
    return not chosen or {path.absolute() for path in chosen} == set(data_files_in(folder))


def about_file(name: str, error: InputError) -> Question:
    problem = msg("{file}: {problem}", file=name, problem=error.message)
    if isinstance(error, Question):  # Its answer is for all the files.
        error.message = problem
        return error
    return FileQuestion(problem, name)


def combined_hash(hashes: Sequence[str]) -> str:
    return hashlib.sha256("".join(hashes).encode()).hexdigest()


def stacked(
    tables: dict[str, DataTable], workspace: Workspace | None, progress: Progress
) -> DataTable:
    """The columns may stand in any order. A last one names each row's file.

    `workspace` is the one that all the tables are in, if they share one.
    """
    if workspace is None:
        workspace = Workspace()
        tables = {name: _copied(table, workspace, progress) for name, table in tables.items()}
    shapes = Counter(frozenset(map(folded, table.names)) for table in tables.values())
    usual = max(shapes, key=lambda shape: (shapes[shape], len(shape)))
    first = next(t for t in tables.values() if frozenset(map(folded, t.names)) == usual)
    column = next((name for name in FILE_COLUMNS if name not in usual), "file")
    selects, samples, extra = [], list[list[str]](), dict[str, None]()
    each_sample = max(sample_size(len(usual)) // len(tables), 4)
    for name, table in tables.items():
        place_of = {folded(each): place for place, each in enumerate(table.names)}
        if lacking := [each for each in first.names if folded(each) not in place_of]:
            problem = msg(
                "“{name}” lacks the {n:column|columns} {columns}, so it does not fit with the other files. Mend it, or leave it out."
            )
            raise FileQuestion(
                problem.fill(name=name, n=len(lacking), columns=quoted(lacking)), name
            )
        extra |= dict.fromkeys(each for each in table.names if folded(each) not in usual)
        places = [place_of[folded(each)] for each in first.names]
        cells = [f"c{place}" for place in places]
        cells.append(f"if(trim(concat({', '.join(cells)})) = '', NULL, {literal(name)})")
        listed = ", ".join(f"{sql} AS c{at}" for at, sql in enumerate(cells))
        selects.append(f"SELECT {listed} FROM {table.source}")
        rows = table.sample[: each_sample - 2] + table.sample[each_sample - 2 :][-2:]
        samples += ([*(row[place] for place in places), name] for row in rows)
    whole = table_of_query(workspace, _union(selects), [*first.names, column], progress)
    if whole.rows != sum(table.rows for table in tables.values()):
        raise Irregular
    notices = [NOTICES["stacked_files"].fill(n=len(tables), name=column)]
    notices += [NOTICES["extra_columns"].fill(columns=quoted(list(extra)))] if extra else []
    return replace(
        whole,
        sample=whole.sample if whole.rows <= len(whole.sample) else samples,
        has_header=first.has_header,
        decimal_comma_likely=first.decimal_comma_likely,
        notices=tuple(notices),
    )


def _copied(table: DataTable, workspace: Workspace, progress: Progress) -> DataTable:
    table.write_parquet(table.names, path := workspace.new_file(".parquet"), progress)
    return replace(table, workspace=workspace, source=f"read_parquet({path_literal(path)})")


def _union(selects: list[str]) -> str:
    """Joins them in halves, as DuckDB limits how deep a query may be."""
    if len(selects) == 1:
        return selects[0]
    half = len(selects) // 2
    return f"({_union(selects[:half])}) UNION ALL ({_union(selects[half:])})"


def refuse_repeats(table: DataTable, files: Sequence[DataFile], progress: Progress) -> None:
    """A day may have been saved twice, or a log may hold the one before it."""
    first_with: dict[str, str] = {}
    for name, digest, _ in sorted(files, key=lambda file: len(file.name)):  # A copy's is longer.
        if first_with.setdefault(digest, name) != name:
            raise _repeat(first_with[digest], name)
    rows = [tuple(row[:-1]) for row in table.sample]
    # Rows with nothing of their own, such as OK and OK, are alike by chance.
    if len(set(map(tuple, table.sample))) < 0.99 * len(rows):
        return
    *others, file = (f"c{place}" for place in range(len(table.names)))
    with table.workspace.cursor(progress) as cursor:
        sizes = dict(
            cursor.execute(f"SELECT {file}, count(*) FROM {table.source} GROUP BY ALL").fetchall()
        )
        shared = cursor.execute(
            f"SELECT a, b, count(*) AS n FROM (SELECT min({file}) AS a, max({file}) AS b"
            f" FROM {table.source} GROUP BY hash({', '.join(others)}) HAVING a <> b)"
            " GROUP BY ALL ORDER BY n DESC, a, b LIMIT 100"
        ).fetchall()
    has_scores = any(is_fraction(cell) for row in rows[:20] for cell in row)
    for first, second, times in shared:
        least = min(sizes[first], sizes[second]) * (0.3 if has_scores else 1)
        if times >= max(least, _FEWEST_SHARED):
            raise _repeat(*sorted((first, second), key=sizes.__getitem__, reverse=True))


def _repeat(kept: str, repeat: str) -> FileQuestion:
    problem = msg(
        "“{name}” repeats the cases of “{other}”, so they would be counted twice. Leave one of them out."
    )
    return FileQuestion(problem.fill(name=repeat, other=kept), repeat, is_repeat=True)
