"""The cases left undecided: how many, what they do to the figures, and what each zone tells."""

from collections.abc import Iterator

from msgspec import structs

from engine.data.slices import as_options
from engine.data.zones import Zones
from engine.present.blocks import Block, Cell, Column, Heading, Paragraph, Table
from engine.present.fields_of_work import field_of_work
from engine.present.json_parts import estimates_json
from engine.present.layout import UNDECIDED
from engine.present.rule_text import fitted_here_caution
from engine.present.tables import Tables, count_cell
from engine.present.undecided import judged_by, undecided_answer
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.records import Estimate, MatrixMetric
from engine.stats.metrics.undecided import UNDECIDED_RATE, Zone
from engine.studies.point import Point
from engine.studies.study import METRICS_TOPIC, Json, ReportPage, Study
from engine.text import Figure, Listing, Message, Text, Wording, msg
from engine.text.messages import shorten

_WAYS = {
    "decided": (msg("Decided only"), Zones.decided),
    "as_wrong": (msg("Undecided as wrong"), Zones.as_wrong),
    "as_right": (msg("Undecided as right"), Zones.as_right),
}
_NAME = 14


class UndecidedCases(Study):
    id = "undecided"
    topic = METRICS_TOPIC

    def three_ways(self, tables: Tables) -> Table:
        words = tables.words
        names = judged_by(self.evaluation, field_of_work(words))
        metrics = [MATRIX_METRICS[name] for name in names]
        columns = (
            Column(words(msg("Counting")), "text"),
            *(Column(words(metric.name), "estimate") for metric in metrics),
        )
        rows = tuple(
            (Cell(words(title)), *(tables.estimate_cell(self._estimate(way, m)) for m in metrics))
            for way, (title, _) in _WAYS.items()
        )
        return Table(columns, rows, caption=words(msg("Three ways to count the undecided cases")))

    def zones_table(self, tables: Tables) -> Table:
        """It is for two classes."""
        evaluation, words = self.evaluation, tables.words
        labels = evaluation.positive_label, evaluation.negative_label
        columns = (
            Column(words(msg("Result")), "text"),
            *(Column(words(msg("“{word}”", word=shorten(label, _NAME)))) for label in labels),
            Column(words(msg("Likelihood ratio, all cases")), "estimate"),
        )
        rows = tuple(
            (
                Cell(words(self._zone_name(zone))),
                count_cell(zone.positives),
                count_cell(zone.negatives),
                tables.estimate_cell(zone.ratio),
            )
            for zone in evaluation.undecided_figures.each_zone
        )
        return Table(columns, rows, caption=words(msg("The likelihood ratio of each result")))

    @property
    def ratio_notes(self) -> list[Message]:
        notes = (zone.ratio.note for zone in self.evaluation.undecided_figures.each_zone)
        return list({note.template: note for note in notes if note}.values())

    def points(self, page: ReportPage) -> Iterator[Point]:
        if self.evaluation.has_undecided:
            counted = msg("We counted the undecided cases in three ways.")
            yield Point(undecided_answer(self.evaluation, page.field), for_paper=counted)

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        evaluation, words = self.evaluation, page.words
        if not evaluation.has_undecided:
            return
        yield Heading(words(msg("Undecided cases")))
        yield page.paragraph(
            undecided_answer(evaluation, field_of_work(words)), fitted_here_caution(evaluation)
        )
        yield self.three_ways(page.tables)
        if evaluation.counts and page.field.has_truth:
            yield self.zones_table(page.tables)
            yield from (Paragraph(words(note), "note") for note in self.ratio_notes)

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        return self.blocks(page)

    def json(self, words: Wording) -> Json:
        evaluation = self.evaluation
        if evaluation.undecided is None:
            return {}
        names = ["accuracy", "error_rate"]
        names += ["recall", "specificity", "fnr", "fpr"] if evaluation.counts else []
        share = estimates_json([evaluation.estimate(UNDECIDED_RATE)], words)
        data: Json = {
            "n": evaluation.zones.undecided,
            "by_class": dict(zip(evaluation.matrix.labels, evaluation.undecided, strict=True)),
            "share": share[UNDECIDED_RATE.id],
            "grey": self._band_json(),
        }
        for way in ("as_wrong", "as_right"):
            data[way] = estimates_json(
                (self._estimate(way, MATRIX_METRICS[n]) for n in names), words
            )
        if evaluation.counts:
            data["zones"] = {
                zone.id: {"positives": zone.positives, "negatives": zone.negatives}
                | estimates_json([zone.ratio], words)
                for zone in evaluation.undecided_figures.each_zone
            }
        return {"undecided": data}

    def methods(self) -> Iterator[Message]:
        evaluation = self.evaluation
        if not evaluation.has_undecided:
            return
        yield msg(
            "Figures of the matrix are for the decided cases; the worst case counts every undecided one as wrong, and the best case as right."
        )
        if evaluation.score_estimates:
            yield msg("Figures from the scores use every case that has one, decided or not.")
        if evaluation.counts:
            yield msg(
                "A result’s likelihood ratio is its share of all the positive cases over its share of all the negative ones."
            )

    def _estimate(self, way: str, metric: MatrixMetric) -> Estimate:
        return self.evaluation.undecided_figures.counting(_WAYS[way][1]).estimate(metric)

    def _zone_name(self, zone: Zone) -> Text:
        evaluation, band = self.evaluation, self.evaluation.band
        names: dict[str, Text] = {
            "positive": shorten(evaluation.positive_label, _NAME),
            "undecided": UNDECIDED,
            "negative": shorten(evaluation.negative_label, _NAME),
        }
        if band is None or evaluation.predictions is None or zone.id == "undecided":
            return names[zone.id]
        is_upper = (zone.id == "positive") != evaluation.predictions.is_below
        sign, end = ("≥", band.high) if is_upper else ("<", band.low)
        scores = Listing((sign, Figure(end, "exact")), " ")
        return msg("{column} ({part})", column=names[zone.id], part=scores)

    def _band_json(self) -> Json | None:
        band, predictions = self.evaluation.band, self.evaluation.predictions
        if band is None or predictions is None:
            return None
        data: Json = {
            "low": band.low,
            "high": band.high,
            "positive": "below" if predictions.is_below else "above",
        }
        if fit := band.fit:
            data["floors"] = structs.asdict(fit.goal)
            data["chosen_on"] = {"dataset": fit.dataset, "where": as_options(fit.slice)}
        return data
