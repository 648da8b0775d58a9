"""Every metric with its interval."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from engine.present.blocks import Block, Paragraph
from engine.present.interval_methods import interval_methods
from engine.stats.metrics.catalogue import METRICS
from engine.stats.metrics.records import Metric
from engine.stats.metrics.two_class import FBETA
from engine.studies.study import METRICS_TOPIC, ReportPage, Study
from engine.studies.summary.overview import Summary
from engine.text import Listing, Message, Text, msg

_SAME_AS = {
    **dict.fromkeys(("micro_precision", "micro_recall", "micro_f1", "weighted_recall"), "accuracy"),
    "macro_recall": "balanced_accuracy",
}


class AllMetrics(Study):
    id = "metrics"
    topic = METRICS_TOPIC
    in_paper = False

    def listed(self, page: ReportPage) -> list[Metric]:
        """Leaves out any that equals another by definition, or is meant for other kinds of classes."""
        idle = () if self.evaluation.positive is None else ("macro_", "weighted_", "micro_")
        unordered = "kappa_" if self.evaluation.classes.order is None else ()
        return [
            metric
            for metric in page.field.metrics(self.evaluation)
            if metric.id not in self._twins
            and not metric.id.startswith(idle)
            and not metric.id.startswith(unordered)
        ]

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if not self.results.is_reported(Summary.topic):
            yield from self.results[Summary].matrix(page)
        listed = self.listed(page)
        yield from self._table(page, listed)
        rest = [metric for metric in page.field.metrics(self.evaluation) if metric not in listed]
        if FBETA in rest:
            # In a spreadsheet β can be changed, and Fβ then parts from F1.
            yield replace(page.tables.metrics([FBETA]), only_in_sheets=True)
        pairs = tuple(
            Listing((metric.name, METRICS[self._twins[metric.id]].name), " = ")
            for metric in rest
            if metric.id in self._twins
            and (self.evaluation.positive is None or metric.id == "fbeta")
        )
        if pairs:
            text = msg("Equal by definition: {pairs}.", pairs=Listing(pairs, "; "))
            yield Paragraph(page.words(text), "note")

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        return self._table(page, [m for m in self.evaluation.metrics if page.field.suits(m.id)])

    def methods(self) -> Iterable[Message]:
        undefined = msg("0/0 is reported as undefined; in an average over classes it counts as 0.")
        estimates = map(self.evaluation.estimate, self.evaluation.metrics)
        return [*interval_methods(estimates, self.project.intervals), undefined]

    @property
    def _twins(self) -> dict[str, str]:
        return _SAME_AS | ({"fbeta": "f1"} if self.project.error_costs.beta == 1 else {})

    def _table(self, page: ReportPage, metrics: Sequence[Metric]) -> Iterator[Block]:
        yield page.tables.metrics(metrics)
        noted: dict[str, tuple[Message, list[Text]]] = {}
        for estimate in map(self.evaluation.estimate, metrics):
            if note := estimate.note:
                noted.setdefault(page.words(note), (note, []))[1].append(estimate.metric.name)
        for note, names in noted.values():
            text = msg("{metrics}: {note}", metrics=Listing(tuple(names), " / "), note=note)
            yield Paragraph(page.words(text), "note")
