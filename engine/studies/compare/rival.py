"""One rival beside the model in view: the verdict, the tests and the tables."""

from dataclasses import dataclass

from engine.present.blocks import Cell, Column, Table
from engine.present.diagnostic_metrics import grey_zone_in_short
from engine.present.fields_of_work import FieldOfWork
from engine.present.sentences import p_text
from engine.present.tables import Tables, count_cell
from engine.project.evaluation import Evaluation
from engine.stats.comparing.paired import Switches
from engine.stats.metrics.many_class import ACCURACY
from engine.stats.metrics.records import MatrixMetric, Metric
from engine.stats.metrics.scores import ROC_AUC
from engine.stats.metrics.undecided import UNDECIDED_RATE, WORST_CASE, UndecidedMetric
from engine.studies.compare import verdicts
from engine.studies.compare.changes import Change, change_table, merit_of
from engine.studies.compare.comparison import Comparison, Contrast
from engine.studies.compare.pairs import SameCases
from engine.studies.compare.savings import saving
from engine.text import Message, msg
from engine.text.messages import shorten

_PAGE_CLASSES = 20


@dataclass(frozen=True)
class Rival:
    model: Evaluation
    pair: SameCases  # The baseline comes first, which is the rival only if the user named it.
    comparison: Comparison
    margin: float | None
    notes: tuple[Message, ...]

    @property
    def name(self) -> str:
        return self.model.model_title

    @property
    def is_baseline(self) -> bool:
        return self.pair.whole[0] is self.model

    @property
    def answer(self) -> Message:
        return verdicts.answer(self.pair, self.margin)

    def beside_the_ranking(self, verdict: Message) -> Message:
        """Among several models, a verdict that the ranking does not bear out has to say so."""
        doubt = len(self.comparison.subjects) > 2 and weak_evidence(self.comparison, self.pair)
        return msg("{first} {second}", first=verdict, second=doubt) if doubt else verdict

    @property
    def ranking_sentence(self) -> Message | None:
        return verdicts.ranking_sentence(self.pair, self._is_ranking_proven)

    def sentences(self) -> list[Message]:
        pair = self.pair
        said = filter(None, [verdicts.calls_sentence(pair), self.ranking_sentence, saving(pair)])
        return [*said, *verdicts.margin_sentences(pair, self.margin), *self.tests(), *self.notes]

    def tests(self) -> list[Message]:
        switches, said = self.pair.switches, []
        p = _p_of(self.comparison.contrast(self.pair, ACCURACY))
        if p and not self.model.is_weighted:
            fixes = msg(
                "“{rival}” fixes {fixed} {fixed:case|cases} and breaks {broke} (McNemar test of all errors, {p})."
            )
            fixes = fixes.fill(fixed=switches.fixed, broke=switches.broke, p=p)
            said.append(verdicts.named(self.pair, fixes))
        if p := _p_of(self.comparison.contrast(self.pair, ROC_AUC)):
            said.append(msg("Paired test of ROC AUC: {p}.", p=p))
        return said

    def changes(self, tables: Tables, field: FieldOfWork) -> list[Change]:
        pair, both = self.pair, (self.pair.first, self.pair.second)
        rows = []
        if any(each.rule for each in both):
            rules = _rule_cell(pair.first, tables), _rule_cell(pair.second, tables)
            rows.append(Change(msg("Threshold"), *rules, None))

        def add_row(metric: Metric, *models: Evaluation) -> None:
            before, after = (
                tables.figure_cell(each.estimate(metric).value, metric.scale) for each in models
            )
            change = pair.difference(metric)
            merit = merit_of(pair, change)
            if metric is ROC_AUC and merit and not self._is_ranking_proven:
                merit = 0
            rows.append(Change(pair.name_of(metric), before, after, change, merit))

        if any(each.has_undecided for each in pair.whole):
            add_row(UNDECIDED_RATE, *pair.whole)
        for metric in field.leading(pair.first):
            if self._is_compared(metric) and metric in pair.second.metrics:
                add_row(metric, *both)
        return rows

    def table(self, tables: Tables, field: FieldOfWork) -> Table:
        first, second = (shorten(each.model_title, 18) for each in self.pair.whole)
        return change_table((first, second), self.changes(tables, field), tables)

    @property
    def _is_ranking_proven(self) -> bool:
        contrast = self.comparison.contrast(self.pair, ROC_AUC)
        return bool(contrast and contrast.winner)

    def _is_compared(self, metric: Metric) -> bool:
        """Counting the undecided as wrong makes no sense of a figure that is about the calls made."""
        if self.pair.is_at_worst and isinstance(metric, MatrixMetric):
            return metric.id in WORST_CASE
        return metric.id != "prevalence" and not isinstance(metric, UndecidedMetric)

    def switches(self) -> dict[str, Switches]:
        """Returns them by actual class, in the order of the matrix."""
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


def _p_of(contrast: Contrast | None) -> Message | None:
    if contrast is None or contrast.change.p is None or contrast.corrected_p is None:
        return None
    raw, corrected = p_text(contrast.change.p), p_text(contrast.corrected_p)
    if contrast.change.p == contrast.corrected_p:
        return msg("p {p}", p=raw)
    return msg("p {p}; corrected p {corrected}", p=raw, corrected=corrected)


def _rule_cell(model: Evaluation, tables: Tables) -> Cell:
    return (
        Cell(tables.words(grey_zone_in_short(model.band)))
        if model.band
        else tables.rule_cell(model)
    )


def weak_evidence(comparison: Comparison, pair: SameCases) -> Message | None:
    """Warns of a verdict that the ranking, which allows for every pair, does not bear out."""
    contrasts = (comparison.contrast(pair, change.metric) for change in pair.judged)
    has_winner = any(each and each.winner is not None for each in contrasts)
    if has_winner or pair.verdict in (None, "cannot_tell"):
        return None
    return msg(
        "The evidence on its errors is slight: with this many comparisons, the difference could be chance."
    )
