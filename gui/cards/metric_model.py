"""What the list of metrics says. The selected one has its sentence, formula and advice."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtWidgets import QTableView

from engine.present.blocks import text_width
from engine.present.explanation import explain, fraction, other_names
from engine.present.fields_of_work import field_of_work
from engine.present.tables import metric_name
from engine.stats.metrics.many_class import NO_ORDER
from engine.stats.metrics.records import Estimate, Metric, interval_text, needs_brackets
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
    alias: str  # What another field calls it.
    value: str
    interval: str
    fraction: str
    change: str  # Since the latest pin.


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
        self.opened, self.longest_name = -1, ""
        self.figure_sample = session.words(Figure(0.888888))
        self._rows: dict[int, Row] = {}
        self._aliases: dict[str, Listing] = {}

    def follow(self) -> None:
        session = self._session
        self._evaluation = evaluation = session.evaluation
        self.pinned = next(reversed(session.results[Pins].pinned), None)
        self._rows = {}
        if self.metrics != (listed := session.metrics_listed):
            self.metrics = listed
            self.longest_name = max((self._words(m.name) for m in listed), key=text_width)
        signed = (evaluation.estimate(m) for m in self.metrics if m.bounds[0] < 0)
        self.is_bracketed = needs_brackets(signed)
        self.has_fractions = field_of_work(self._words).shows_fractions
        metric = session.metric
        self.opened = self.metrics.index(metric) if metric in self.metrics else -1
        self.remarks = self._remarks(metric)
        self.reshape(len(self.metrics), 1)

    def row(self, place: int) -> Row:
        if place not in self._rows:
            evaluation, words, metric = self._evaluation, self._words, self.metrics[place]
            estimate = evaluation.estimate(metric)
            change = self.pinned.pair.change(metric) if self.pinned else None
            interval = interval_text(estimate.low, estimate.high, metric.scale, self.is_bracketed)
            if (
                estimate.note
                and estimate.value is not None
                and estimate.method is None
                and evaluation.is_clustered
            ):
                interval = msg("withheld")
            name = words(metric_name(evaluation, metric))
            alias = str(next(iter(self._other_names(metric).items), ""))
            self._rows[place] = Row(
                estimate,
                name,
                "" if name.startswith(alias) else alias,
                words(msg("no order") if estimate.undefined is NO_ORDER else estimate.figure),
                words(interval),
                fraction(evaluation, metric) if self.has_fractions else "",
                "" if change is None else words(Figure(change, metric.scale, signed=True)),
            )
        return self._rows[place]

    def data(self, index: Index, role: int = tables.DISPLAY) -> Any:
        if role not in (tables.DISPLAY, tables.TIP):
            return None
        row = self.row(index.row())
        if role == tables.TIP:
            told = explain(self._evaluation, row.estimate.metric)
            return tooltip(self._words.sentences([told.meaning, told.interval or ""]))
        remarks = [each.text for each in self.remarks if index.row() == self.opened]
        return " ".join(filter(None, (row.name, row.value, row.interval, row.change, *remarks)))

    def _other_names(self, metric: Metric) -> Listing:
        if metric.id not in self._aliases:
            self._aliases[metric.id] = other_names(metric, self._words)
        return self._aliases[metric.id]

    def _remarks(self, metric: Metric) -> list[Remark]:
        words, told = self._words, explain(self._evaluation, metric)
        estimate = self._evaluation.estimate(metric)
        steps = Listing(tuple(filter(None, (told.formula, told.worked, estimate.figure))), " = ")
        advice = [metric.advice, *filter(None, [estimate.note])]
        if (names := self._other_names(metric)).items:
            advice.append(msg("Also called: {names}", names=names))
        return [
            Remark(words(told.meaning), is_strong=True),
            Remark(words(steps)),
            Remark(words.sentences(advice), is_muted=True),
        ]
