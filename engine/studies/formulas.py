"""Each metric’s formula, worked with the counts in view."""

from collections.abc import Iterable, Iterator

from engine.present.blocks import Block, Cell, Column, Table
from engine.present.explanation import explain
from engine.present.tables import metric_name
from engine.studies.study import Page, Study, Topic
from engine.text import Listing, msg


class Formulas(Study):
    id = "formulas"
    topic = Topic("formulas", msg("Worked formulas"))

    def blocks(self, page: Page) -> Iterator[Block]:
        evaluation, rows = self.evaluation, []
        for metric in evaluation.metrics:
            if page.field.suits(metric.id) and not metric.id.startswith(("micro_", "weighted_")):
                told = explain(evaluation, metric)
                steps = filter(
                    None, (told.formula, told.worked, evaluation.estimate(metric).figure)
                )
                cells = metric_name(evaluation, metric), Listing(tuple(steps), "\n= "), told.meaning
                rows.append(tuple(Cell(page.words(text)) for text in cells))
        titles = msg("Metric"), msg("Formula"), msg("Meaning")
        yield Table(tuple(Column(page.words(title), "text") for title in titles), tuple(rows))

    def terminal_blocks(self, page: Page) -> Iterable[Block]:
        return ()
