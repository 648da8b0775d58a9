"""The cells of a data set's rows, looked up by their place in its file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.data.dataset import Dataset
from engine.data.matrix import Array
from engine.data.table import DataTable, array_text_sql, table_of_query
from engine.data.workspace import Views, Workspace, literal
from engine.system.progress import Progress
from engine.text import Text, msg


@dataclass(frozen=True, eq=False)
class CaseTable:
    table: DataTable
    titles: tuple[Text, ...]
    file_rows: Array | None = None  # Where the table lacks rows that the file had.

    def cells(self, rows: Array) -> list[list[str]]:
        places = self._places(rows).tolist()
        if not places:
            return []
        query = f"SELECT rowid, * FROM {self.table.stored()} WHERE rowid IN ({', '.join(map(str, places))})"
        with self.table.workspace.cursor() as cursor:
            found = {place: cells for place, *cells in cursor.execute(query).fetchall()}
        return [[cell or "" for cell in found[place]] for place in places]

    def stream(self, rows: Array, progress: Progress) -> Iterator[list[str]]:
        query, done = f"SELECT t.* FROM {self._joined(progress)} ORDER BY turn", 0
        with self.table.workspace.cursor(progress, self._chosen(rows)) as cursor:
            cursor.execute(query)
            while block := cursor.fetchmany(2000):
                done += len(block)
                progress.step(done / len(rows))
                yield from ([cell or "" for cell in cells] for cells in block)

    def searched(
        self, rows: Array, text: str, column: int | None, descending: bool, progress: Progress
    ) -> Array:
        """Returns the places in `rows` of those that hold `text`, sorted by a column or as they were."""
        cells = ", ".join(f"c{place}" for place in range(len(self.titles)))
        holds = f"contains(lower(concat_ws(chr(31), {cells})), lower({literal(text)}))"
        keys = [] if column is None else [f"TRY_CAST(c{column} AS DOUBLE)", f"c{column}"]
        order = "".join(f"{key} {'DESC' if descending else 'ASC'} NULLS LAST, " for key in keys)
        query = f"(SELECT turn FROM {self._joined(progress)} WHERE {holds if text else 'true'} ORDER BY {order}turn)"
        return self.table.workspace.fetch(["turn"], query, progress, self._chosen(rows))[0]

    def _places(self, rows: Array) -> Array:
        return rows if self.file_rows is None else np.searchsorted(self.file_rows, rows)

    def _chosen(self, rows: Array) -> Views:
        places = self._places(rows).astype(np.int64)
        return {"chosen": {"place": places, "turn": np.arange(len(rows))}}

    def _joined(self, progress: Progress) -> str:
        return f"chosen JOIN {self.table.stored(progress)} t ON t.rowid = place"


def case_table(dataset: Dataset, progress: Progress) -> CaseTable:
    if dataset.table and not dataset.lacks_columns:
        found = CaseTable(dataset.table, dataset.table.names)
    else:
        found = dataset.cases.memo.get(
            ("table", dataset.table), lambda: _table_of_cases(dataset, progress)
        )
    found.table.stored(progress)
    return found


def _table_of_cases(dataset: Dataset, progress: Progress) -> CaseTable:
    """Makes a table of what a project did keep, where it was saved without the file's other columns."""
    cases, kept = dataset.cases, dataset.table
    columns: list[tuple[Text, Array, tuple[str, ...] | None]] = [
        (msg("Actual class"), cases.actual, cases.labels)
    ]
    for model in cases.models:
        if model.predicted is not None:
            columns.append((model.name, model.predicted, cases.labels))
        for code, scores in model.scores.items():
            title = msg("Score of “{label}”", label=cases.labels[code])
            columns.append((model.name if model.predicted is None else title, scores, None))
    if cases.repeats is not None:
        columns.append((msg("Count"), cases.repeats, None))
    if cases.weights is not None:
        columns.append((msg("Weight"), cases.weights, None))
    cells = [array_text_sql(f"v{i}", words) for i, (_, _, words) in enumerate(columns)]
    arrays = {f"v{i}": values for i, (_, values, _) in enumerate(columns)}
    arrays["place"] = np.arange(cases.entries) if cases.rows is None else cases.rows
    source, titles = "cases", [title for title, _, _ in columns]
    if kept:
        source += f" JOIN {kept.stored(progress)} t ON t.rowid = place"
        cells += [f"t.c{i}" for i in range(len(kept.names))]
        titles += kept.names
    selected = ", ".join(f"{cell} AS c{i}" for i, cell in enumerate(cells))
    table = table_of_query(
        kept.workspace if kept else Workspace(),
        f"SELECT {selected} FROM {source} ORDER BY place",
        [f"c{i}" for i in range(len(cells))],
        progress,
        {"cases": arrays},
    )
    table = replace(table, first_line=dataset.record.first_line if dataset.record else 1)
    return CaseTable(table, tuple(titles), cases.rows)
