"""Each metric’s formula, worked with the counts in view."""

from collections.abc import Iterable, Iterator

from engine.present.blocks import Block, Cell, Column, Table
from engine.present.explanation import explain
from engine.present.tables import metric_name
from engine.project.evaluation import Evaluation
from engine.stats.metrics.records import Metric
from engine.studies.study import ReportPage, Study, Topic
from engine.studies.summary.metrics import AllMetrics
from engine.text import Wording, msg


def worked_steps(evaluation: Evaluation, metric: Metric, words: Wording) -> list[str]:
    """Returns the formula, the same with the counts in it, and the value."""
    told = explain(evaluation, metric)
    steps = told.formula, told.worked, evaluation.estimate(metric).figure
    return [words(step) for step in steps if step]


class Formulas(Study):
    id = "formulas"
    topic = Topic("formulas", msg("Worked formulas"))
    in_paper = False

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        evaluation, words, rows = self.evaluation, page.words, []
        for metric in self.results[AllMetrics].listed(page):
            if not metric.id.startswith("weighted_"):
                meaning = explain(evaluation, metric).meaning
                steps = "\n= ".join(worked_steps(evaluation, metric, words))
                rows.append(
                    (
                        Cell(words(metric_name(evaluation, metric))),
                        Cell(steps),
                        Cell(words(meaning)),
                    )
                )
        columns = (
            Column(words(msg("Metric")), "text"),
            Column(words(msg("Formula")), "text", has_formulas=True),
            Column(words(msg("Meaning")), "text"),
        )
        yield Table(columns, tuple(rows))

    def terminal_blocks(self, page: ReportPage) -> Iterable[Block]:
        return ()
