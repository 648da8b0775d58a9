"""Where the groups are the folds of a cross-validation: their mean and SD beside the pooled figure."""

import re
import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from engine.importing.words.names import words_of
from engine.present.blocks import Block, Cell, Column, Heading, Table
from engine.present.tables import Tables, count_cell, short_name
from engine.stats.metrics.records import Metric
from engine.studies.groups.study import Groups
from engine.studies.study import Json, ReportPage, Study
from engine.system.lazy import lazy
from engine.text import Figure, Wording, msg

_FOLD = re.compile(r"(?:k?fold|cv|resample)s?\d*|.*(?:フォールド|交差検証).*")


@dataclass(frozen=True)
class Spread:
    metric: Metric
    pooled: float | None
    mean: float
    sd: float
    folds: int  # Those in which the metric is defined.


class Folds(Study):
    id = "folds"
    topic = Groups.topic

    @lazy
    def spreads(self) -> tuple[Spread, ...]:
        groups = self.results[Groups]
        if not (groups.groups and groups.field):
            return ()
        names = [group.name for group in groups.groups]
        if not (_names_a_fold(groups.field.column) or all(map(_names_a_fold, names))):
            return ()
        pooled, spreads = groups.pooled, []
        metrics = [m for m in pooled.first_metrics if m in groups.metrics]
        for metric in metrics:
            found = [group.estimates[metric.id] for group in groups.groups]
            if len(values := [each.value for each in found if each.value is not None]) > 1:
                mean, sd = statistics.fmean(values), statistics.stdev(values)
                spreads.append(Spread(metric, pooled.estimate(metric).value, mean, sd, len(values)))
        return tuple(spreads)

    def table(self, tables: Tables) -> Table:
        words = tables.words
        titles = msg("Pooled"), msg("Mean ± SD"), msg("Folds")

        def row(each: Spread) -> tuple[Cell, ...]:
            scale = each.metric.scale
            return (
                Cell(words(short_name(self.evaluation, each.metric))),
                tables.figure_cell(each.pooled, scale),
                Cell(f"{words(Figure(each.mean, scale))} ± {words(Figure(each.sd, scale))}"),
                count_cell(each.folds),
            )

        columns = Column(words(msg("Metric")), "text"), *(Column(words(title)) for title in titles)
        return Table(columns, tuple(map(row, self.spreads)))

    def prepare(self) -> None:
        _ = self.spreads

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if self.spreads:
            yield Heading(page.words(msg("Across the folds")))
            yield self.table(page.tables)

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        return self.blocks(page)

    def json(self, words: Wording) -> Json:
        spreads = {
            each.metric.id: {
                "pooled": each.pooled,
                "mean": each.mean,
                "sd": each.sd,
                "folds": each.folds,
            }
            for each in self.spreads
        }
        return {"folds": spreads} if spreads else {}


def _names_a_fold(text: str) -> bool:
    return any(map(_FOLD.fullmatch, words_of(text)))
