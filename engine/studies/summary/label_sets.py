"""The averages over the labels, where each case has several."""

from collections.abc import Iterator

import numpy as np

from engine.data.cases import NO_CALL
from engine.data.record import LABEL_COLUMN
from engine.data.slices import Field, without_group
from engine.present.blocks import Block, Cell, Column, Heading, Table
from engine.present.json_parts import estimates_json
from engine.present.tables import Tables
from engine.project.evaluation import Evaluation
from engine.stats.metrics.label_sets import label_set_estimates
from engine.stats.metrics.records import Estimate
from engine.studies.point import Point
from engine.studies.study import SUMMARY_TOPIC, Json, ReportPage, Study
from engine.system.lazy import lazy
from engine.text import Figure, Message, Wording, msg


class LabelSets(Study):
    id = "label_sets"
    topic = SUMMARY_TOPIC

    @lazy
    def whole(self) -> Evaluation | None:
        """Returns all the labels, even while one is in view."""
        view = self.evaluation.view
        if not (view and self.evaluation.has_label_sets) or self.evaluation.is_what_if:
            return None
        return self.evaluation.narrowed(without_group(view.slice, Field(LABEL_COLUMN)))

    @lazy
    def estimates(self) -> list[Estimate]:
        """A label that got no call counts as wrong."""
        predictions = self.whole and self.whole.predictions
        if not predictions or predictions.cases.clusters is None:
            return []
        present = predictions.classes.holding("yes")
        place = predictions.classes.items.index(present) if present else 0
        actual, calls = predictions.actual() == place, predictions.called()
        called = np.where(calls == NO_CALL, ~actual, calls == place)
        cases = np.unique(predictions.cases.clusters, return_inverse=True)[1]
        labels = predictions.levels(LABEL_COLUMN).codes
        return label_set_estimates(cases, labels, actual, called, self.project.intervals)

    @property
    def answer(self) -> Message | None:
        if not (self.estimates and self.whole and self.whole.predictions):
            return None
        micro, macro, *_, subset = self.estimates
        return msg(
            "Over {k} labels and {n} {n:case|cases}, micro F1 is {micro} and macro F1 {macro}. Every label is right in {share} of the cases.",
            k=len(self.whole.predictions.levels(LABEL_COLUMN).names),
            n=self.whole.predictions.cases.cluster_count,
            micro=micro.figure,
            macro=macro.figure,
            share=Figure(subset.value, "answered"),
        )

    def table(self, tables: Tables) -> Table:
        words = tables.words
        columns = Column(words(msg("All labels")), "text"), Column(words(msg("Value")), "estimate")
        rows = ((Cell(words(e.metric.name)), tables.estimate_cell(e)) for e in self.estimates)
        return Table(columns, tuple(rows))

    def prepare(self) -> None:
        _ = self.estimates

    def columns(self) -> list[str]:
        return [LABEL_COLUMN]

    def points(self, page: ReportPage) -> Iterator[Point]:
        if self.answer:
            yield Point(self.answer, is_headline=True)

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if self.estimates:
            yield Heading(page.words(msg("All labels")))
            yield page.stated(self)
            yield self.table(page.tables)

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        return self.blocks(page)

    def json(self, words: Wording) -> Json:
        return {"multi_label": estimates_json(self.estimates, words)} if self.estimates else {}

    def methods(self) -> Iterator[Message]:
        if self.estimates:
            yield msg(
                "Each label of each case was one call, and the case was the unit of the intervals. A case with no label, actual or predicted, had an F1 score of 1."
            )
