"""Builds a report's sections from a result."""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

from engine import __version__
from engine.export.methods import AS_IMPORTED, import_facts, import_notes, methods_note
from engine.present.blocks import (
    Block,
    Bullets,
    Cell,
    Column,
    Heading,
    Paragraph,
    Picture,
    Report,
    Section,
    Table,
)
from engine.present.charts.catalogue import CHARTS
from engine.present.charts.scene import Chart, Scene
from engine.present.layout import Arrangement, Layout
from engine.present.sentences import (
    apart_from_threshold,
    changes_since_import,
    decision_rule,
    explain,
    forecast_terms,
    narrowing,
    origin,
)
from engine.present.tables import Tables, metric_name
from engine.stats.forecast import Service
from engine.stats.thresholds import Stakes
from engine.studies.findings import SEVERITY_NAMES
from engine.studies.holdout import holdout_sentences
from engine.studies.results import Diagnosis
from engine.studies.rivals import Rival, pin_sentences
from engine.text import Figure, Listing, Message, Text, Wording, msg

SECTION_TITLES = {
    "summary": msg("Summary"),
    "metrics": msg("All metrics"),
    "classes": msg("Each class"),
    "plots": msg("Plots"),
    "pins": msg("Pinned matrices"),
    "groups": msg("Groups"),
    "rivals": msg("Rival models"),
    "formulas": msg("Worked formulas"),
    "rows": msg("Rows of the most confident mistakes"),
    "methods": msg("Methods and import record"),
}
PAGE_CLASSES = 12

_FIRST_PAGE_FINDINGS, _FIRST_PAGE_RIVALS, _FIRST_PAGE_CHANGES = 5, 2, 4


@dataclass(frozen=True)
class Material:
    """All that a report is made from."""

    diagnosis: Diagnosis
    words: Wording
    layout: Layout = "positive_first"
    mistakes: Table | None = None  # Rows of the data, only where the user asked for them.

    @property
    def scene(self) -> Scene:
        return Scene(
            self.diagnosis.evaluation, self.words, layout=self.layout, groups=self.diagnosis.groups
        )


def build_report(material: Material) -> Report:
    project, words = material.diagnosis.evaluation.project, material.words
    options, writer = project.report, Writer(material)
    sections = (
        Section(name, words(title), tuple(getattr(writer, name)()))
        for name, title in SECTION_TITLES.items()
        if name in options.sections
    )
    byline = (options.author, datetime.date.today().isoformat(), f"Fourfold {__version__}")
    report = Report(
        words(options.title or msg("Evaluation report")),
        words(options.author),
        words(" · ".join(filter(None, byline))),
        words,
        options.paper,
        project.stakes.beta,
        tuple(section for section in sections if section.blocks),
    )
    if report.sections and report.sections[0].id != "summary":
        # Whichever section comes first must say where the figures are from.
        first = report.sections[0]
        first = replace(first, blocks=(*writer.subject(), *first.blocks))
        return replace(report, sections=(first, *report.sections[1:]))
    return report


class Writer:
    """One method a section."""

    def __init__(self, material: Material) -> None:
        self.material, self.diagnosis, self.words = material, material.diagnosis, material.words
        self.evaluation = self.diagnosis.evaluation
        self.tables = Tables(self.evaluation, self.words)

    def subject(self) -> Iterator[Block]:
        evaluation = self.evaluation
        if evaluation.counts:
            size = msg(
                "{n} {n:case|cases}. The positive class is “{positive}”, against “{negative}”.",
                positive=evaluation.positive_label,
                negative=evaluation.negative_label,
            )
        else:
            size = msg("{n} {n:case|cases} in {k} classes.", k=evaluation.matrix.size)
        facts = [
            narrowing(evaluation),
            size.fill(n=evaluation.matrix.total),
            decision_rule(evaluation),
        ]
        facts += changes_since_import(evaluation)[-_FIRST_PAGE_CHANGES:]
        if evaluation.project.is_what_if:
            yield Paragraph(self.words(origin(evaluation)), "warning")
        else:
            facts.insert(0, origin(evaluation))
        yield Paragraph(self.words.sentences(filter(None, facts)))
        if notes := evaluation.project.report.notes.strip():
            yield Paragraph(self.words(notes))

    def summary(self) -> Iterator[Block]:
        yield from self.subject()
        yield from self.matrix()
        yield self.tables.metrics(self.evaluation.headline(self.words.clinical), methods=False)
        yield self._picture(CHARTS["tradeoff"], (6.4, 2.5))
        if "rivals" in self.evaluation.project.report.sections:
            for rival in self.diagnosis.rivals[:_FIRST_PAGE_RIVALS]:
                yield Paragraph(self.words(self._verdicts(rival)[0]))
        yield from self.findings(_FIRST_PAGE_FINDINGS)

    def matrix(self) -> Iterator[Block]:
        evaluation = self.evaluation
        view = Arrangement.of(evaluation.matrix, evaluation.positive, self.material.layout)
        if evaluation.matrix.size > PAGE_CLASSES:
            yield Paragraph(
                self.words(
                    msg("The matrix is too large for a page. These are its most frequent errors.")
                ),
                "note",
            )
            yield self.tables.confusions(5)
            yield replace(self.tables.matrix(view), only_in_sheets=True)
        else:
            yield self.tables.matrix(
                view, numbered=len(view.order) > 2 and sum(map(len, view.labels)) > 60
            )

    def findings(self, most: int | None = None) -> Iterator[Block]:
        yield Heading(self.words(msg("Findings")))
        if found := self.diagnosis.findings[:most]:
            lines = (
                msg("{severity}: {text}", severity=SEVERITY_NAMES[f.severity], text=f.text)
                for f in found
            )
            yield Bullets(tuple(map(self.words, lines)))
        else:
            yield Paragraph(self.words(msg("Nothing stands out in these results.")))

    def metrics(self) -> Iterator[Block]:
        if "summary" not in self.evaluation.project.report.sections:
            yield from self.matrix()
        yield from self.all_metrics()
        yield from self.outlook()
        if len(self.diagnosis.findings) > _FIRST_PAGE_FINDINGS:
            yield from self.findings()

    def all_metrics(self) -> Iterator[Block]:
        evaluation = self.evaluation
        yield self.tables.metrics(evaluation.metrics)
        noted: dict[str, list[Text]] = {}
        for estimate in map(evaluation.estimate, evaluation.metrics):
            if estimate.note:
                noted.setdefault(self.words(estimate.note), []).append(estimate.metric.name)
        for note, names in noted.items():
            yield Paragraph(
                self.words(
                    msg("{metrics}: {note}", metrics=Listing(tuple(names), " / "), note=note)
                ),
                "note",
            )

    def outlook(self) -> Iterator[Block]:
        evaluation, project = self.evaluation, self.evaluation.project
        if sentences := holdout_sentences(evaluation, self.diagnosis.holdout):
            yield Heading(self.words(msg("Will it hold?")))
            yield Paragraph(self.words.sentences(sentences))
        if evaluation.forecast and (project.service != Service() or self._has_costs()):
            costs = msg(
                "A false alarm costs {fp} and a miss costs {fn}.",
                fp=Figure(project.stakes.cost_fp, "exact"),
                fn=Figure(project.stakes.cost_fn, "exact"),
            )
            yield Heading(self.words(msg("In use")))
            yield Paragraph(
                self.words.sentences(
                    [evaluation.forecast.sentence, costs, *forecast_terms(evaluation)]
                )
            )

    def classes(self) -> Iterator[Block]:
        if note := apart_from_threshold(self.evaluation):
            yield Paragraph(self.words(note), "note")
        yield self.tables.classes()
        if self.evaluation.all_classes.size > 2 and (confusions := self.tables.confusions(15)).rows:
            yield Heading(self.words(msg("Top confusions")))
            yield confusions

    def plots(self) -> Iterator[Block]:
        skipped = {"groups"} | ({"heat_map"} if self.evaluation.all_classes.size == 2 else set())
        if "summary" in self.evaluation.project.report.sections:
            skipped.add("tradeoff")
        if not self._has_costs():
            skipped.add("cost")
        for chart in CHARTS.values():
            if chart.id not in skipped and not chart.lacks(self.material.scene):
                yield self._picture(chart, (6.4, 4.8 if chart.id == "heat_map" else 2.7))

    def pins(self) -> Iterator[Block]:
        for index, pinned in enumerate(self.evaluation.pinned):
            pin = pinned.pin
            yield Heading(self.words(pinned.title()))
            yield Paragraph(self.words.sentences(pin_sentences(self.evaluation, index)))
            if pin.matrix.size <= PAGE_CLASSES:
                positive = pinned.positive if pin.matrix.size == 2 else None
                yield _static(
                    self.tables.matrix(Arrangement.of(pin.matrix, positive, self.material.layout))
                )
            if (table := self.tables.pin(index)).rows:
                yield table

    def groups(self) -> Iterator[Block]:
        if groups := self.diagnosis.groups:
            yield Paragraph(self.words(groups.verdict))
            yield self.tables.groups(groups)
            yield self.tables.group_counts(groups)
            yield self._picture(CHARTS["groups"], (6.4, 1.3 + 0.2 * min(len(groups.groups), 20)))

    def rivals(self) -> Iterator[Block]:
        for rival in self.diagnosis.rivals:
            yield Heading(rival.name)
            yield Bullets(tuple(map(self.words, self._verdicts(rival))))
            yield self.tables.rival(rival)

    def formulas(self) -> Iterator[Block]:
        words, rows = self.words, []
        for metric in self.evaluation.metrics:
            if not metric.id.startswith(("micro_", "weighted_")):
                told = explain(self.evaluation, metric)
                steps = filter(
                    None, (told.formula, told.worked, self.evaluation.estimate(metric).figure)
                )
                cells = (
                    metric_name(self.evaluation, metric),
                    Listing(tuple(steps), "\n= "),
                    told.meaning,
                )
                rows.append(tuple(Cell(words(text)) for text in cells))
        titles = msg("Metric"), msg("Formula"), msg("Meaning")
        yield Table(tuple(Column(words(title), "text") for title in titles), tuple(rows))

    def rows(self) -> Iterator[Block]:
        if self.material.mistakes and self.material.mistakes.rows:
            yield self.material.mistakes

    def methods(self) -> Iterator[Block]:
        words = self.words
        yield Paragraph(self.words.sentences(methods_note(self.diagnosis)))
        if record := self.evaluation.project.record:
            yield Heading(words(msg("Import record")))
            facts = tuple(
                (Cell(words(name)), Cell(words(value), value if isinstance(value, int) else None))
                for name, value in import_facts(record)
            )
            yield Table(
                (Column(words(msg("Item")), "text"), Column(words(msg("Value")), "text")), facts
            )
            if notes := import_notes(record):
                yield Paragraph(words(AS_IMPORTED), "note")
                yield Bullets(tuple(map(words, notes)))

    def _has_costs(self) -> bool:
        return replace(self.evaluation.project.stakes, beta=Stakes().beta) != Stakes()

    def _verdicts(self, rival: Rival) -> list[Message]:
        assert self.evaluation.measured
        return rival.sentences(self.evaluation.measured.cases.models[0].name)

    def _picture(self, chart: Chart, size: tuple[float, float]) -> Picture:
        scene = self.material.scene
        render: Callable[[str], bytes] = cache(partial(_render, chart, scene, size))
        return Picture(self.words(chart.title), self.words(chart.caption(scene)), render)


def _render(chart: Chart, scene: Scene, size: tuple[float, float], file_format: str) -> bytes:
    from engine.present.charts.drawing import picture  # Text and JSON never pay for matplotlib.

    return picture(chart, scene, file_format, size)


def _static(table: Table) -> Table:
    """A matrix that spreadsheet formulas must not take for the main one."""
    return replace(
        table, rows=tuple(tuple(replace(cell, names=()) for cell in row) for row in table.rows)
    )
