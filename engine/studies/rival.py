"""One model against the one in view: its verdict, its sentences and its tables."""

from dataclasses import dataclass

from engine.present.blocks import Cell, Column, Table
from engine.present.diagnostic_metrics import grey_zone_in_short
from engine.present.fields_of_work import FieldOfWork
from engine.present.sentences import p_text
from engine.present.tables import Tables, count_cell
from engine.project.evaluation import Evaluation
from engine.stats.paired import Switches
from engine.stats.records import Difference, Estimate, MatrixMetric, Metric
from engine.stats.significance import holm
from engine.stats.undecided import WORST_CASE
from engine.studies import verdicts
from engine.studies.pairing import Pair
from engine.text import Message, Text, msg
from engine.text.messages import shorten

_PAGE_CLASSES = 20


@dataclass(frozen=True)
class PValue:
    raw: float
    corrected: float  # By Holm's method, for the number of rivals.

    @property
    def text(self) -> Message:
        if self.raw == self.corrected:
            return msg("p {p}", p=p_text(self.raw))
        return msg(
            "p {p}; corrected p {corrected}", p=p_text(self.raw), corrected=p_text(self.corrected)
        )


@dataclass(frozen=True)
class Rival:
    pair: Pair  # The model that it is held against, then this one.
    mcnemar: PValue | None  # None on clustered cases, as every test is.
    delong: PValue | None
    margin: float | None
    notes: tuple[Message, ...]

    @property
    def name(self) -> str:
        return self.pair.second.model_title

    @property
    def verdict(self) -> verdicts.Verdict | None:
        return verdicts.calls_verdict(self.pair) if self.mcnemar else None

    @property
    def ranking_verdict(self) -> verdicts.Verdict | None:
        return verdicts.ranking_verdict(self.pair)

    @property
    def answer(self) -> Message:
        """A margin makes non-inferiority the question."""
        if self.margin is not None:
            return verdicts.margin_answer(self.pair, self.margin)
        return verdicts.calls_answer(self.pair)

    def estimate(self, metric: Metric) -> Estimate | None:
        own = self.pair.second
        return own.estimate(metric) if metric in own.metrics else None

    def sentences(self) -> list[Message]:
        pair = self.pair
        said = [verdicts.calls_sentence(pair), verdicts.ranking_sentence(pair)]
        return [*filter(None, said), *self.margin_sentences(), *self.tests(), *self.notes]

    def margin_sentences(self) -> list[Message]:
        if self.margin is None:
            return []
        return [verdicts.margin_sentence(each, self.margin) for each in verdicts.judged(self.pair)]

    def tests(self) -> list[Message]:
        pair = self.pair
        if self.mcnemar is None:
            return []
        switches = msg(
            "It fixes {fixed} {fixed:case|cases} and breaks {broke} (exact McNemar test of all errors, {p}).",
            fixed=pair.switches.fixed,
            broke=pair.switches.broke,
            p=self.mcnemar.text,
        )
        said = [switches]
        if self.delong and pair.auc_change and pair.auc_change.is_by_delong:
            said.append(msg("Paired DeLong test of ROC AUC: {p}.", p=self.delong.text))
        return said

    def table(self, tables: Tables, field: FieldOfWork) -> Table:
        main, own = self.pair.first, self.pair.second
        rows: list[tuple[Text, Cell, Cell, Difference | None]] = []
        if any(each.cut or each.band for each in (main, own)):
            rows.append((msg("Threshold"), _rule_cell(main, tables), _rule_cell(own, tables), None))
        rows += [
            (
                self.pair.name_of(metric),
                tables.figure_cell(main.estimate(metric).value, metric.scale),
                tables.figure_cell(other.value, metric.scale),
                self.pair.differences.get(metric.id) or self.pair.difference(metric),
            )
            for metric in field.leading(main)
            if self._is_compared(metric) and (other := self.estimate(metric))
        ]
        return tables.comparison(shorten(main.model_title, 18), shorten(self.name, 18), rows)

    def _is_compared(self, metric: Metric) -> bool:
        """Counting the undecided as wrong makes no sense of a figure that is about the calls made."""
        if self.pair.is_at_worst and isinstance(metric, MatrixMetric):
            return metric.id in WORST_CASE
        return metric.id != "prevalence"

    def switches(self) -> dict[str, Switches]:
        """By actual class, in the order of the matrix."""
        return dict(zip(self.pair.first.matrix.labels, self.pair.joint.by_class, strict=True))

    def switches_table(self, tables: Tables) -> Table:
        names = (shorten(each.model_title, 12) for each in (self.pair.second, self.pair.first))
        titles = msg("Cases"), *(msg("Only {name} right", name=name) for name in names)
        columns = (
            Column(tables.words(msg("Class")), "text"),
            *(Column(tables.words(title)) for title in titles),
        )
        rows = tuple(
            (Cell(label), *map(count_cell, (each.cases, each.fixed, each.broke)))
            for label, each in self.switches().items()
        )
        return Table(columns, rows, only_in_sheets=len(rows) > _PAGE_CLASSES)


def corrected(tests: dict[Pair, float | None]) -> dict[Pair, PValue]:
    raw = {pair: p for pair, p in tests.items() if p is not None}
    return dict(zip(raw, map(PValue, raw.values(), holm(list(raw.values()))), strict=True))


def _rule_cell(model: Evaluation, tables: Tables) -> Cell:
    return (
        Cell(tables.words(grey_zone_in_short(model.band)))
        if model.band
        else tables.rule_cell(model)
    )
