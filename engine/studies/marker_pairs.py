"""Every two markers against each other, each pair on the cases that both have answered."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from engine.present.blocks import Cell, Column, Table
from engine.present.diagnostic_metrics import in_a_sentence
from engine.present.tables import Tables, count_cell, interval_title
from engine.present.undecided import counted_as_wrong
from engine.project.evaluation import Evaluation
from engine.stats.records import Difference, MatrixMetric, Metric
from engine.stats.score_metrics import ROC_AUC
from engine.stats.two_class import RECALL, SPECIFICITY_METRIC
from engine.studies.pairing import Entrant, Pair, on_common_cases
from engine.studies.rival import PValue, corrected
from engine.studies.study import Json
from engine.system.progress import Progress
from engine.text import Listing, Message, msg
from engine.text.messages import shorten

COMPARED: tuple[Metric, ...] = (ROC_AUC, RECALL, SPECIFICITY_METRIC)


@dataclass(frozen=True)
class Contrast:
    marker: str
    against: str
    cases: int
    change: Difference  # The marker's value less the other's.
    p: PValue | None
    is_shown: bool  # By the corrected p.

    @property
    def loser(self) -> str | None:
        if not self.is_shown:
            return None
        return self.against if self.change.value > 0 else self.marker

    def json(self) -> Json:
        change = self.change
        return {
            "marker": self.marker,
            "against": self.against,
            "n": self.cases,
            "value": change.value,
            "low": change.low,
            "high": change.high,
            "p": self.p and self.p.corrected,
            "p_raw": self.p and self.p.raw,
        }


class MarkerPairs:
    def __init__(self, markers: Sequence[Evaluation], progress: Progress) -> None:
        self._markers, self._progress, self._entrant = markers, progress, cache(Entrant)
        self._pairs: dict[tuple[Evaluation, Evaluation], Pair] = {}
        self._contrasts: dict[str, tuple[Contrast, ...]] = {}

    def of(self, metric: Metric) -> tuple[Contrast, ...]:
        if metric.id not in self._contrasts:
            self._contrasts[metric.id] = self._contrasted(metric)
        return self._contrasts[metric.id]

    def answer(self, metric: Metric) -> Message:
        contrasts = self.of(metric)
        shown = sum(each.is_shown for each in contrasts)
        if not any(each.p for each in contrasts):
            said = msg("No pair can be tested in {metric}.")
        elif shown:
            said = msg("{shown} of {n} {n:pair|pairs} {shown:is|are} shown to differ in {metric}.")
        else:
            said = msg("This data cannot tell any two of them apart in {metric}.")
        return said.fill(shown=shown, n=len(contrasts), metric=in_a_sentence(metric))

    def method(self, metric: Metric) -> Message:
        if reason := self._markers[0].not_independent:
            return reason
        if metric is ROC_AUC:
            test = msg(
                "The test is DeLong’s for paired curves, widened by a method of Fourfold’s own with under 30 cases of a class."
            )
        else:
            test = msg("The interval is Tango’s, and the test is the exact McNemar test.")
            if undecided := counted_as_wrong(*self._markers):
                test = msg("{first} {second}", first=undecided, second=test)
        holm = msg("The corrected p has Holm’s correction for the number of pairs.")
        return msg("{first} {second}", first=test, second=holm)

    def table(self, metric: Metric, tables: Tables) -> Table:
        words = tables.words
        titles = msg("Cases"), msg("Difference")
        columns = (
            Column(words(msg("Pair")), "text"),
            *(Column(words(title)) for title in titles),
            Column(words(interval_title(tables.evaluation)), "interval"),
            Column("p"),
            Column(words(msg("Corrected p"))),
        )

        def row(each: Contrast) -> tuple[Cell, ...]:
            change, p = each.change, each.p
            limits = (
                None if change.low is None or change.high is None else (change.low, change.high)
            )
            p_values = [tables.figure_cell(v, "p") for v in (p.raw, p.corrected)] if p else []
            return (
                Cell(words(Listing((shorten(each.marker, 20), shorten(each.against, 20)), " − "))),
                count_cell(each.cases),
                tables.figure_cell(change.value, metric.scale, signed=True),
                Cell(words(change.interval), scale=metric.scale, limits=limits),
                *(p_values or [Cell("")] * 2),
            )

        return Table(columns, tuple(map(row, self.of(metric))))

    def _contrasted(self, metric: Metric) -> tuple[Contrast, ...]:
        changes: dict[Pair, Difference] = {}
        for two in combinations(self._markers, 2):
            self._progress.step()
            if two not in self._pairs:
                self._pairs[two] = Pair(*map(self._entrant, on_common_cases(two[::-1])))
            if change := self._pairs[two].difference(metric):
                changes[self._pairs[two]] = change
        tests = corrected({pair: change.p for pair, change in changes.items()})
        alpha = 1 - self._markers[0].project.intervals.level
        return tuple(
            Contrast(
                pair.second.model_title,
                pair.first.model_title,
                _cases(pair, metric),
                change,
                tests.get(pair),
                pair in tests and tests[pair].corrected < alpha,
            )
            for pair, change in changes.items()
        )


def _cases(pair: Pair, metric: Metric) -> int:
    switches = pair.switches_in(metric) if isinstance(metric, MatrixMetric) else None
    if switches:
        return switches.cases
    assert pair.auc_change
    return sum(pair.auc_change.sizes)
