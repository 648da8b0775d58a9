"""What the list of metrics says. The selected one has its sentence, formula and advice."""

import math
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtWidgets import QTableView

from engine.present.explanation import explain, fraction, other_names
from engine.present.fields_of_work import field_of_work
from engine.present.tables import metric_name
from engine.stats.metrics.many_class import NO_ORDER
from engine.stats.metrics.records import (
    Estimate,
    Metric,
    change_figure,
    interval_text,
    needs_brackets,
)
from engine.stats.metrics.two_class import FBETA
from engine.studies.compare.changes import MERITS
from engine.studies.compare.pins import Pins
from engine.text import Figure, Listing, msg
from gui.widgets import tables
from gui.widgets.controls import tooltip
from gui.widgets.tables import Index, SizedModel
from gui.work.session import Session


@dataclass(frozen=True)
class Row:
    estimate: Estimate
    name: str
    value: str
    interval: str
    fraction: str
    change: str = ""  # From the baseline.
    merit: int = 0  # 1 if that is for the better, and −1 if for the worse.


@dataclass(frozen=True)
class Remark:
    text: str
    is_strong: bool = False
    is_muted: bool = False


class MetricModel(SizedModel):
    """A row is worked out when first painted, so one that is scrolled away costs nothing."""

    def __init__(self, session: Session, parent: QTableView) -> None:
        super().__init__(parent)
        self._session, self._words = session, session.words
        self.metrics: tuple[Metric, ...] = ()
        self.remarks: list[Remark] = []  # Of the selected metric.
        self.opened = -1
        self.figure_sample = session.words(Figure(0.888888))
        self.is_blank = False  # No count has been typed yet.
        self._rows: dict[int, Row] = {}

    def follow(self) -> None:
        session = self._session
        self._evaluation = evaluation = session.evaluation
        baseline = session.results[Pins].baseline
        self.pinned = baseline if baseline and baseline.pair.is_comparable else None
        self._rows, self.is_blank = {}, evaluation.case_count.total == 0
        self.metrics = session.metrics_listed
        signed = (evaluation.estimate(m) for m in self.metrics if m.bounds[0] < 0)
        self.is_bracketed = needs_brackets(signed)
        self.has_fractions = field_of_work(self._words).shows_fractions
        metric = session.metric
        self.opened = -1 if self.is_blank else self.metrics.index(metric)
        self.remarks = [] if self.is_blank else self._remarks(metric)
        self.reshape(len(self.metrics), 1)

    def row(self, place: int) -> Row:
        if place not in self._rows:
            self._rows[place] = self._row(self.metrics[place])
        return self._rows[place]

    def _row(self, metric: Metric) -> Row:
        evaluation, words = self._evaluation, self._words
        estimate = evaluation.estimate(metric)
        name = words(metric.name if metric is FBETA else metric_name(evaluation, metric))
        if self.is_blank:
            return Row(estimate, name, "–", "", "")
        value = words(msg("no order") if estimate.undefined is NO_ORDER else estimate.figure)
        if evaluation.is_estimated:
            value = "≈" * (estimate.value is not None) + value
        interval = interval_text(estimate.low, estimate.high, metric.scale, self.is_bracketed)
        is_withheld = estimate.note and estimate.value is not None and estimate.method is None
        if is_withheld and evaluation.why_inexact and not evaluation.is_estimated:
            interval = msg("withheld")
        has_fraction = self.has_fractions and not evaluation.is_estimated
        row = Row(
            estimate, name, value, words(interval), fraction(evaluation, metric) * has_fraction
        )
        change = self.pinned.pair.change(metric) if self.pinned else None
        if change is None or math.isnan(change):
            return row
        text = "≈" * evaluation.is_estimated + words(change_figure(metric, change))
        has_moved = any(digit in text for digit in "123456789")
        return replace(
            row, change=text, merit=has_moved * metric.direction * (1 if change > 0 else -1)
        )

    def data(self, index: Index, role: int = tables.DISPLAY) -> Any:
        if role not in (tables.DISPLAY, tables.TIP):
            return None
        row = self.row(index.row())
        if role == tables.TIP:
            told = explain(self._evaluation, row.estimate.metric)
            return tooltip(self._words.sentences([told.meaning, told.interval or ""]))
        remarks = [each.text for each in self.remarks if index.row() == self.opened]
        merit = self._words(MERITS[row.merit]) if row.merit else ""
        parts = row.name, row.value, row.interval, row.change, merit, *remarks
        return " ".join(filter(None, parts))

    def _remarks(self, metric: Metric) -> list[Remark]:
        evaluation, words = self._evaluation, self._words
        told, note = explain(evaluation, metric), evaluation.estimate(metric).note
        worked = None if evaluation.is_estimated else told.worked
        remarks = [
            Remark(words(told.meaning), is_strong=True),
            Remark(words(Listing(tuple(filter(None, (told.formula, worked))), " = "))),
        ]
        advice = [note] if note and not evaluation.is_estimated else []
        if self._session.focus.shows_advice:
            advice.insert(0, metric.advice)
            if (names := other_names(metric, words)).items:
                advice.append(msg("It is also called {names}.", names=names))
        return [*remarks, Remark(words.sentences(advice), is_muted=True)] if advice else remarks
