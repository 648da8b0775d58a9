"""Each class against the rest, and which are taken for which."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.data.matrix import Counts
from engine.present.blocks import Block, Heading, Paragraph, Table
from engine.present.rule_text import apart_from_threshold
from engine.project.classes import Classes
from engine.project.evaluation import Evaluation
from engine.stats.metrics.two_class import F1
from engine.studies.study import ReportPage, Study, Topic
from engine.system.lazy import lazy
from engine.text import msg

_MOST_CURVES = 30


class EachClass(Study):
    id = "classes"
    topic = Topic("classes", msg("Each class"))

    @lazy
    def curves(self) -> tuple[tuple[int, Counts], ...]:
        """Points for drawing, of the classes with the least F1. Too slow to prepare unasked."""
        project, found = self.project.as_measured(), []
        if self.evaluation.predictions is None or not self.evaluation.predictions.model.scores:
            return ()
        for index in np.argsort(Evaluation(project).class_values(F1))[:_MOST_CURVES].tolist():
            self.progress.step()
            classes = Classes(project.data_classes.items, index)
            curve = Evaluation(replace(project, data_classes=classes)).curve
            if curve is not None and curve.positives:
                found.append((index, curve.counts(curve.outline(200))))
        return tuple(found)

    def paper_tables(self, page: ReportPage) -> list[Table]:
        return super().paper_tables(page) if self.evaluation.all_classes.size > 2 else []

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if not page.field.has_truth:
            return
        if note := apart_from_threshold(self.evaluation):
            yield Paragraph(page.words(note), "note")
        yield page.tables.classes()
        if self.evaluation.all_classes.size > 2 and (confusions := page.tables.confusions(15)).rows:
            yield Heading(page.words(msg("Top confusions")))
            yield confusions
