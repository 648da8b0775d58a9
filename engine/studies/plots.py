"""The charts that no other study shows."""

from collections.abc import Iterable, Iterator

from engine.present.blocks import Block
from engine.present.charts.catalogue import CHARTS
from engine.studies.study import Page, Study, Topic
from engine.studies.summary import Summary
from engine.text import msg


class Plots(Study):
    id = "plots"
    topic = Topic("plots", msg("Plots"))

    def blocks(self, page: Page) -> Iterator[Block]:
        skipped = {"groups"}
        if self.evaluation.all_classes.size == 2:
            skipped.add("heat_map")
        if self.results.is_reported(Summary.topic):
            skipped.add(page.first_chart.id)
        if page.field.chart != "rates":
            skipped.add("rates")
        if not self.project.stakes.has_costs:
            skipped.add("cost")
        for chart in CHARTS.values():
            if (
                chart.id not in skipped
                and page.field.suits(chart.id)
                and not chart.lacks(page.scene)
            ):
                yield page.picture(chart, (6.4, 4.8 if chart.id == "heat_map" else 2.7))

    def terminal_blocks(self, page: Page) -> Iterable[Block]:
        return ()
