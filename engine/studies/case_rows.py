"""The rows behind a cell, looked up a page at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.data.cases import NO_CALL
from engine.data.dataset import Dataset
from engine.data.matrix import Array
from engine.data.table import DataTable, array_text_sql, table_of_query
from engine.data.workspace import Views, Workspace, literal
from engine.project.evaluation import Evaluation
from engine.project.model_cases import ModelCases
from engine.studies.pairing import Pair
from engine.system.progress import Progress
from engine.text import Text, msg


@dataclass(frozen=True)
class CaseRows:
    table: DataTable
    places: Array  # In the table, in the order shown.
    titles: tuple[Text, ...]  # The line number's, the calls', then the table's columns'.
    file_rows: Array | None = None  # Where the table lacks rows that the file had.
    # For models whose calls the table does not show: a code for each of its rows, into `labels`.
    calls: tuple[Array, ...] = ()
    labels: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.places)

    def page(self, start: int, size: int) -> list[list[str]]:
        places = self.places[start : start + size].tolist()
        if not places:
            return []
        wanted = ", ".join(map(str, places))
        stored = self.table.stored()
        with self.table.workspace.cursor() as cursor:
            rows = cursor.execute(
                f"SELECT rowid, * FROM {stored} WHERE rowid IN ({wanted})"
            ).fetchall()
        by_place = {row[0]: row for row in rows}
        return [self._cells(by_place[place]) for place in places]

    def blocks(self, progress: Progress) -> Iterator[list[list[str]]]:
        """Every row, for export."""
        stored, done = self.table.stored(progress), 0
        with self.table.workspace.cursor(progress, self._chosen()) as cursor:
            cursor.execute(
                f"SELECT place, t.* FROM chosen JOIN {stored} t ON t.rowid = place ORDER BY turn"
            )
            while block := cursor.fetchmany(2000):
                done += len(block)
                progress.step(done / len(self))
                yield list(map(self._cells, block))

    def refined(
        self, text: str, column: int | None, descending: bool, progress: Progress
    ) -> "CaseRows":
        """Only the rows that hold `text`, sorted by one of `titles` or else as they were."""
        if not len(self) or (not text and column is None):
            return self
        if column and column <= len(self.calls):
            codes = self.calls[column - 1][self.places]
            ordered = self.places[np.argsort(-codes if descending else codes, kind="stable")]
            return replace(self, places=ordered).refined(text, None, False, progress)
        column = column and column - len(self.calls)
        cells = ", ".join(f"c{place}" for place in range(len(self.table.names)))
        holds = (
            f"contains(lower(concat_ws(chr(31), {cells})), lower({literal(text)}))"
            if text
            else "true"
        )
        keys = []
        if column is not None:  # The first is the line number.
            keys = [f"TRY_CAST(c{column - 1} AS DOUBLE)", f"c{column - 1}"] if column else ["place"]
        order = "".join(f"{key} {'DESC' if descending else 'ASC'} NULLS LAST, " for key in keys)
        query = f"(SELECT place FROM chosen JOIN {self.table.stored(progress)} t ON t.rowid = place WHERE {holds} ORDER BY {order}turn)"
        return replace(
            self, places=self.table.workspace.fetch(["place"], query, progress, self._chosen())[0]
        )

    def _chosen(self) -> Views:
        return {"chosen": {"place": self.places, "turn": np.arange(len(self))}}

    def _cells(self, row: tuple[int | str | None, ...]) -> list[str]:
        assert isinstance(row[0], int)
        place = row[0] if self.file_rows is None else int(self.file_rows[row[0]])
        calls = (self.labels[codes[row[0]]] for codes in self.calls)
        return [str(place + self.table.first_line), *calls, *(str(cell or "") for cell in row[1:])]


def rows_behind(
    evaluation: Evaluation, cell: tuple[int, int] | None, progress: Progress
) -> CaseRows:
    """The cases in a cell of the matrix in view, or all mistakes; the most confident first."""
    answers = evaluation.answers
    assert answers
    actual, called = answers.actual(), answers.called()
    is_wrong = (actual != called) & (called != NO_CALL)
    entries = np.flatnonzero(
        is_wrong if cell is None else (actual == cell[0]) & (called == cell[1])
    )
    confidence = _confidence(evaluation, answers, entries, called[entries])
    if confidence is not None:
        entries = entries[np.argsort(-confidence, kind="stable")]
    joined = evaluation.dataset.joined if evaluation.dataset else ()
    is_from_another_file = any(each.name == evaluation.model_name for each in joined)
    return _rows_at(evaluation, entries, progress, [evaluation] * is_from_another_file)


def rows_switched(
    pair: Pair, fixed: bool, actual_class: int | None, progress: Progress
) -> CaseRows:
    """The cases that only the second model gets right, or only the first; of one class or of all."""
    right, wrong = (pair.second, pair.first) if fixed else (pair.first, pair.second)
    assert right.answers and wrong.answers
    actual = right.answers.actual()
    is_wanted = (right.answers.called() == actual) & (wrong.answers.called() != actual)
    if actual_class is not None:
        is_wanted &= actual == actual_class
    return _rows_at(right, np.flatnonzero(is_wanted), progress, [right, wrong])


def _rows_at(
    evaluation: Evaluation, entries: Array, progress: Progress, callers: list[Evaluation]
) -> CaseRows:
    answers, dataset = evaluation.answers, evaluation.dataset
    assert answers and dataset
    rows = entries if answers.cases.rows is None else answers.cases.rows[entries]
    progress.step()
    titles: tuple[Text, ...]
    if dataset.table and not dataset.lacks_columns:
        table, titles, file_rows = dataset.table, dataset.table.names, None
    else:
        table, titles = dataset.cases.memo.get(
            ("table", dataset.table), lambda: _table_of_cases(dataset, progress)
        )
        file_rows = dataset.cases.rows
        rows = rows if file_rows is None else np.searchsorted(file_rows, rows)
    table.stored(progress)
    calls = tuple(np.zeros(table.rows, np.int16) for _ in callers)
    for codes, caller in zip(calls, callers, strict=True):
        assert caller.answers
        codes[rows] = caller.answers.called()[entries]
    called = (msg("Called by “{name}”", name=each.model_title) for each in callers)
    titles = msg("Line"), *called, *titles
    return CaseRows(
        table, rows.astype(np.int64), titles, file_rows, calls, evaluation.matrix.labels
    )


def _confidence(
    evaluation: Evaluation, answers: ModelCases, entries: Array, called: Array
) -> Array | None:
    model = answers.model
    if answers.score_codes:
        scores, cut = answers.scores()[entries], evaluation.threshold_shown
        cut = cut if cut is not None and np.isfinite(cut) else 0.5
        called_at_high = (called == evaluation.positive) != answers.is_below
        return np.where(called_at_high, scores - cut, cut - scores)
    if model.scores:
        return np.asarray(np.max([scores[entries] for scores in model.scores.values()], axis=0))
    return None if model.confidence is None else np.asarray(model.confidence[entries])


def _table_of_cases(dataset: Dataset, progress: Progress) -> tuple[DataTable, tuple[Text, ...]]:
    """For a project that was saved without the file's other columns: what it did keep."""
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
    if cases.weights is not None:
        columns.append((msg("Count"), cases.weights, None))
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
    return replace(table, first_line=dataset.record.first_line if dataset.record else 1), tuple(
        titles
    )
