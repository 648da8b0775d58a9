"""The rows behind a cell, looked up a page at a time."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.data.cases import Cases
from engine.data.matrix import Array
from engine.data.table import DataTable, table_of_query
from engine.data.workspace import Views, Workspace, literal
from engine.project.evaluation import Evaluation
from engine.project.model_cases import Measured
from engine.project.project import ImportRecord
from engine.system.progress import Progress
from engine.text import Text, msg

IMAGE_NAME = re.compile(r".+\.(?:png|jpe?g|bmp|gif|tiff?|webp|p[gp]m)", re.IGNORECASE)


@dataclass(frozen=True)
class CaseRows:
    table: DataTable
    places: Array  # In the table, in the order shown.
    titles: tuple[Text, ...]  # The line number's, then the table's columns'.
    file_rows: Array | None = None  # Where the table lacks rows that the file had.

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
        cells = ", ".join(f"c{place}" for place in range(len(self.table.names)))
        holds = (
            f"contains(lower(concat_ws(chr(31), {cells})), lower({literal(text)}))"
            if text
            else "true"
        )
        keys = (
            []
            if column is None
            else [f"TRY_CAST(c{column - 1} AS DOUBLE)", f"c{column - 1}"]
            if column
            else ["place"]
        )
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
        return [str(place + self.table.first_line), *(str(cell or "") for cell in row[1:])]


def rows_behind(
    evaluation: Evaluation,
    table: DataTable | None,
    cell: tuple[int, int] | None,
    progress: Progress,
) -> CaseRows:
    """The cases in a cell of the matrix in view, or all mistakes; the most confident first."""
    measured, everyone = evaluation.measured, evaluation.project.cases
    assert measured and everyone
    model = measured.cases.models[0]
    actual, predicted = measured.actual(), measured.predicted(model, evaluation.threshold)
    entries = np.flatnonzero(
        actual != predicted if cell is None else (actual == cell[0]) & (predicted == cell[1])
    )
    confidence = _confidence(evaluation, measured, entries, predicted[entries])
    if confidence is not None:
        entries = entries[np.argsort(-confidence, kind="stable")]
    if evaluation.project.group is not None:
        assert everyone.grouping
        group = everyone.grouping.names.index(evaluation.project.group)
        entries = np.flatnonzero(everyone.grouping.codes == group)[entries]
    progress.step()
    titles: tuple[Text, ...]
    file_rows = None
    if table is None:
        record, file_rows = evaluation.project.record, everyone.rows
        table, titles = everyone.remember(
            "table", lambda: _table_of_cases(everyone, record, progress)
        )
    else:
        entries = entries if everyone.rows is None else everyone.rows[entries]
        titles = msg("Line"), *table.names
    table.stored(progress)
    return CaseRows(table, entries.astype(np.int64), titles, file_rows)


def local_image(cell: str, folder: Path | None) -> Path | None:
    """The picture that a cell names, if it is a file on this machine."""
    name = cell.strip().replace("\\", "/")
    is_remote = name.startswith(("//", "/??/", "/net/", "/Network/")) or re.match(
        r"[A-Za-z][\w+.-]+:", name
    )
    if (
        not IMAGE_NAME.fullmatch(name)
        or is_remote
        or (folder is None and not Path(name).is_absolute())
    ):
        return None
    path = Path(os.path.normpath((folder or Path()) / name))
    # Checked before the disk is touched: on Windows even looking would send the user's credentials.
    if path.drive.startswith("\\\\") or path.parts[1:2] in (("net",), ("Network",)):
        return None
    try:
        return path if path.is_file() else None
    except OSError:
        return None


def _confidence(
    evaluation: Evaluation, measured: Measured, entries: Array, predicted: Array
) -> Array | None:
    model = measured.cases.models[0]
    if source := measured.score_source(model):
        scores = measured.scores(model, source.codes)[entries]
        cut = evaluation.threshold_shown
        cut = cut if cut is not None and np.isfinite(cut) else 0.5
        called_at_high = (predicted == measured.positive) != source.below
        return np.where(called_at_high, scores - cut, cut - scores)
    if model.scores:
        return np.asarray(np.max([scores[entries] for scores in model.scores.values()], axis=0))
    return None if model.confidence is None else np.asarray(model.confidence[entries])


def _table_of_cases(
    cases: Cases, record: ImportRecord | None, progress: Progress
) -> tuple[DataTable, tuple[Text, ...]]:
    """For a sample, or a project that was saved without the file's other columns."""
    columns: list[tuple[Text, Array, tuple[str, ...] | None]] = [
        (msg("Actual class"), cases.actual, cases.labels)
    ]
    for model in cases.models:
        if model.predicted is not None:
            columns.append((model.name, model.predicted, cases.labels))
        for code, scores in model.scores.items():
            is_whole_model = model.predicted is None
            columns.append(
                (
                    model.name
                    if is_whole_model
                    else msg("Score of “{label}”", label=cases.labels[code]),
                    scores,
                    None,
                )
            )
    if cases.weights is not None:
        columns.append((msg("Count"), cases.weights, None))
    if cases.grouping:
        columns.append((cases.grouping.column, cases.grouping.codes, cases.grouping.names))
    selected = ", ".join(
        f"v{i}::VARCHAR AS c{i}"
        if names is None
        else f"[{', '.join(map(literal, names))}][v{i} + 1] AS c{i}"
        for i, (_, _, names) in enumerate(columns)
    )
    arrays = {"cases": {f"v{i}": values for i, (_, values, _) in enumerate(columns)}}
    names = [f"c{i}" for i in range(len(columns))]
    table = table_of_query(Workspace(), f"SELECT {selected} FROM cases", names, progress, arrays)
    table = replace(table, first_line=record.first_line if record else 1)
    return table, (msg("Line"), *(title for title, _, _ in columns))
