"""Every threshold with its figures. A row is worked out when it is read, so a million cost nothing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.data.curve import Curve
from engine.data.matrix import Counts
from engine.present.blocks import Block, Cell, Column, Paragraph, Table
from engine.present.diagnostic_metrics import AT_A_CUT_OFF, column_title
from engine.present.fields_of_work import FieldOfWork
from engine.present.json_parts import estimates_json
from engine.present.rule_text import threshold_rule
from engine.present.tables import Tables, count_cell
from engine.project.evaluation import Evaluation
from engine.stats.metrics.records import Estimate, MatrixMetric
from engine.studies.study import Json, ReportPage, Study, Topic
from engine.text import Figure, Message, Wording, msg

MOST_ROWS, _PAGE_ROWS = 1000, 30


@dataclass(frozen=True)
class CutOff:
    threshold: float
    counts: Counts
    estimates: tuple[Estimate, ...]


class CutOffList:
    """The rows run from the lowest threshold to the highest."""

    def __init__(self, evaluation: Evaluation, field: FieldOfWork | None = None) -> None:
        assert evaluation.curve is not None
        self._evaluation = evaluation
        self.curve: Curve = evaluation.curve
        self.metrics: list[MatrixMetric] = [
            metric for metric in AT_A_CUT_OFF if field is None or field.suits(metric.id)
        ]

    def __len__(self) -> int:
        return len(self.curve)

    def __getitem__(self, row: int) -> CutOff:
        threshold = self.curve.shortest_threshold(self._turned(row))
        counts = self.curve.counts_at(threshold)
        estimator = self._evaluation.estimator_at(threshold)
        return CutOff(threshold, counts, tuple(map(estimator.estimate, self.metrics)))

    def row_at(self, threshold: float) -> int:
        return self._turned(self.curve.index_at(threshold))

    def spread(self, most: int) -> list[int]:
        """Returns all the rows, or so many at even steps along the ROC curve, with the one in view."""
        if len(self) <= most:
            return list(range(len(self)))
        curve, shown = self.curve, self._evaluation.threshold_shown
        points = curve.outline(most)
        along = curve.tp[points] / (curve.positives or 1) + curve.fp[points] / (
            curve.negatives or 1
        )
        picked = points[np.searchsorted(along, np.linspace(0, along[-1], most - 1))]
        in_view = [] if shown is None else [self.row_at(shown)]
        return sorted({*map(self._turned, picked.tolist()), *in_view})

    def shortfall(self, rows: int) -> Message | None:
        some = msg("{rows} of the {n} thresholds are listed, spread along the curve.")
        return some.fill(rows=rows, n=len(self)) if rows < len(self) else None

    def columns(self, words: Wording) -> tuple[Column, ...]:
        return (
            Column(words(msg("Threshold")), "text"),
            *(Column(words(column_title(metric)), "estimate") for metric in self.metrics),
            Column("FN"),
            Column("FP"),
        )

    def cells(self, row: int, tables: Tables) -> tuple[Cell, ...]:
        cut_off = self[row]
        rule = threshold_rule(self.curve, Figure(cut_off.threshold, "exact"))
        return (
            Cell(tables.words(rule)),
            *map(tables.estimate_cell, cut_off.estimates),
            *map(count_cell, (cut_off.counts.fn, cut_off.counts.fp)),
        )

    def table(self, rows: Sequence[int], tables: Tables) -> Table:
        cells = tuple(self.cells(row, tables) for row in rows)
        return Table(self.columns(tables.words), cells, only_in_sheets=len(rows) > _PAGE_ROWS)

    def _turned(self, place: int) -> int:
        """Returns a row's point on the curve, and a point's row."""
        return place if self.curve.below else len(self) - 1 - place


class CutOffs(Study):
    id = "cut_offs"
    topic = Topic("cut_offs", msg("Table of thresholds"), is_default=False)

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if not self._is_asked:
            return
        listed = CutOffList(self.evaluation, page.field)
        rows = listed.spread(_PAGE_ROWS)
        yield listed.table(rows, page.tables)
        if reason := self.evaluation.why_untested:
            yield Paragraph(page.words(reason), "note")
        if shortfall := listed.shortfall(len(rows)):
            yield Paragraph(page.words(shortfall), "note")
            yield listed.table(listed.spread(MOST_ROWS), page.tables)

    def json(self, words: Wording) -> Json:
        if not self._is_asked:
            return {}
        listed = CutOffList(self.evaluation)
        rows: Iterable[CutOff] = (listed[row] for row in listed.spread(MOST_ROWS))
        table = [
            {
                "threshold": each.threshold,
                "counts": each.counts._asdict(),
                "metrics": estimates_json(each.estimates, words),
            }
            for each in rows
        ]
        return {"cut_offs": {"count": len(listed), "rows": table}}

    @property
    def _is_asked(self) -> bool:
        has_curve = self.evaluation.curve is not None and not self.evaluation.is_what_if
        return has_curve and self.results.is_reported(self.topic)
