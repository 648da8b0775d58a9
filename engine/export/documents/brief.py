"""Chooses what the one page says."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from engine.export.documents.brief_room import fitted
from engine.export.documents.brief_text import lead_of, points_of
from engine.export.documents.verdict import verdict
from engine.present.blocks import (
    Block,
    Brief,
    Bullets,
    Cell,
    Heading,
    Paragraph,
    Picture,
    Section,
    Table,
    Tile,
    Titled,
    text_width,
)
from engine.present.charts.catalogue import CHARTS
from engine.present.charts.printed import barred, interval_bars
from engine.present.charts.scene import F_LAYERS
from engine.present.explanation import CELL_NAMES, fraction
from engine.present.interval_methods import PUBLISHED
from engine.present.provenance import provenance
from engine.present.raters import raters
from engine.present.sentences import import_cautions, origin
from engine.present.tables import PAGE_CLASSES, short_name
from engine.stats.intervals.methods import METHOD_NAMES
from engine.stats.metrics.records import MatrixMetric, Metric
from engine.studies.findings.study import Findings
from engine.studies.study import ReportPage, Study
from engine.studies.summary.formulas import Formulas, worked_steps
from engine.studies.summary.overview import Summary
from engine.studies.summary.plots import Plots, usual_charts
from engine.studies.thresholds.targets import Targets
from engine.text import Figure, Listing, Message, Text, msg
from engine.text.messages import in_percent, shorten

MATRIX_TITLE = msg("Confusion matrix")
_TILES, _CONFUSIONS = 4, 5
_LABEL, _LONGEST_NAME = 16, 36
_PLOT_SIZE, _MOST_OVERLAYS = (3.3, 3.0), 3
_MANY_CLASS_TILES = ("accuracy", "balanced_accuracy", "macro_f1", "mcc")


def brief_of(page: ReportPage, studies: Sequence[Study], byline: str) -> Brief:
    """A manager reads percentages, whatever the window shows."""
    page = replace(page, words=replace(page.words, percent=True, longest=_LONGEST_NAME))
    evaluation, words = page.results.evaluation, page.words
    metrics = _tile_metrics(page)
    points, others = points_of(page, studies)
    pictures = _pictures(page, studies)
    has_bars = any(picture.chart.id == "metrics" for picture in pictures)
    drawn = barred(page.field.leading(evaluation)) if has_bars else ()
    what_if = provenance(evaluation) if evaluation.is_what_if else ()
    brief = Brief(
        context=_context(page, byline),
        verdict=words(verdict(page.results[Targets], page.field)),
        warning=words.sentences([*what_if, *import_cautions(evaluation)]),
        lead=lead_of(page),
        tiles=tuple(_tile(page, metric) for metric in metrics),
        matrix_title=words(MATRIX_TITLE if shows_matrix(page) else msg("Top confusions")),
        matrix=_matrix(page),
        findings=Titled(words(msg("What to look at")), points),
        others=Titled(words(msg("Also")), others),
        pictures=pictures,
        formulas=_formulas(page, metrics if page.results[Formulas] in studies else ()),
        footer=_footer(page, list({m.id: m for m in (*metrics, *drawn)}.values())),
        section=Section("brief", "", ()),
    )
    brief = fitted(brief, evaluation.project.report.paper)
    blocks = tuple(_as_blocks(brief, page, metrics))
    return replace(brief, section=Section("brief", words(msg("Brief")), blocks))


def shows_matrix(page: ReportPage) -> bool:
    return page.results.evaluation.matrix.size <= PAGE_CLASSES


def _context(page: ReportPage, byline: str) -> str:
    evaluation = page.results.evaluation
    dataset = evaluation.dataset
    is_joined = dataset and dataset.source_of(evaluation.model_name)
    names: list[Text] = [
        shorten(evaluation.project.report.title, 80),
        shorten(dataset.name, _LONGEST_NAME) if dataset and not is_joined else "",
        shorten(evaluation.model_title, _LONGEST_NAME) if dataset and dataset.has_rows else "",
        msg("{n} {n:case|cases}", n=evaluation.case_count.total),
        shorten(byline, 60),
    ]
    return " · ".join(map(page.words, filter(None, names)))


def _tile_metrics(page: ReportPage) -> list[Metric]:
    evaluation = page.results.evaluation
    known = {metric.id: metric for metric in page.field.metrics(evaluation)}
    targeted = [each.target.metric for each in page.results[Targets].outcomes]
    usual = page.field.tiles
    if evaluation.positive is None:
        usual = _MANY_CLASS_TILES if page.field.has_truth else ()
    names = [name for name in dict.fromkeys((*targeted, *usual, *known)) if name in known]
    if evaluation.has_undecided:
        # They, and no longer the positive calls, are the ones that get a second look.
        names = [name for name in names if name not in ("undecided_rate", "alert_rate")]
        names.insert(2, "undecided_rate")
    return [known[name] for name in names[:_TILES]]


def _tile(page: ReportPage, metric: Metric) -> Tile:
    """A metric with a target is shown as the target counts it."""
    outcomes, words = page.results[Targets].outcomes, page.words
    filled = next((each.filled for each in outcomes if each.target.metric == metric.id), None)
    evaluation = filled or page.results.evaluation
    estimate = evaluation.estimate(metric)
    cases = fraction(evaluation, estimate.metric) if estimate.value is not None else ""
    interval = estimate.interval
    for target in (each.target for each in outcomes):
        if target.metric == estimate.metric.id and isinstance(interval, Message):
            interval = in_percent(interval, target.limit)  # No limit may round onto the target.
    detail = words(interval).replace("%", ""), cases
    name = short_name(evaluation, metric)
    if filled:
        name = msg("{metric}, of all cases", metric=name)
    return Tile(words(name), words(estimate.figure), " · ".join(filter(None, detail)))


def _label(text: str) -> str:
    """Returns as much as a heading of the matrix has room for."""
    return shorten(text, _LABEL if text_width(text) == len(text) else _LABEL // 2 + 2)


def _matrix(page: ReportPage) -> Table:
    evaluation, words = page.results.evaluation, page.words
    if not shows_matrix(page):
        table = page.tables.confusions(_CONFUSIONS)
        rows = (tuple(replace(c, text=_label(c.text)) for c in row) for row in table.rows)
        return replace(table, rows=tuple(rows))
    view = page.arranged(evaluation.matrix, evaluation.positive)
    size = len(view.order)
    is_wide = size > 2 and size * max(map(text_width, view.labels)) > 32
    table = page.tables.matrix(view, numbered=is_wide)
    on_rows, on_columns = (_label(words(title)) for title in view.titles)

    def cell_of(cell: Cell) -> Cell:
        if cell.value is None:
            return replace(cell, text=words(_label(cell.text)))
        meaning = CELL_NAMES.get(cell.detail)
        return (
            replace(cell, detail=f"{cell.detail} {words(meaning.fill(**raters(evaluation)))}")
            if meaning
            else cell
        )

    heads = (replace(c, title=words(_label(c.title))) for c in table.columns[1:-1])
    return Table(
        (replace(table.columns[0], title=on_rows), *heads),
        tuple(tuple(map(cell_of, row[:-1])) for row in table.rows[:-1]),
        caption=on_columns,
    )


def _pictures(page: ReportPage, studies: Sequence[Study]) -> tuple[Picture, ...]:
    """Returns the field's first plot; then a study's own, or else the next best."""
    evaluation = page.results.evaluation
    if not evaluation.matrix.total:
        return ()
    scene = replace(page.scene, layers=page.scene.layers - F_LAYERS)
    if evaluation.positive is None or len(scene.overlays) > _MOST_OVERLAYS:
        scene = replace(scene, overlays=())  # A small plot has no room for them.
    charts = [*usual_charts(scene, page.field), interval_bars(page.field.leading(evaluation))]
    if shows_matrix(page):
        charts = [chart for chart in charts if chart is not CHARTS["heat_map"]]
    found = [Picture.of(chart, scene, _PLOT_SIZE) for chart in charts if not chart.lacks(scene)]
    found[1:1] = islice(_studies_pictures(page, studies), 1)
    return tuple(found[:2])


def _studies_pictures(page: ReportPage, studies: Sequence[Study]) -> Iterator[Picture]:
    """Returns first those of a study that has found something."""
    own = [each for each in studies if not isinstance(each, (Summary, Plots, Findings))]
    for study in sorted(own, key=lambda each: not any(each.findings())):
        if picture := study.picture(page):
            yield replace(picture, size=_PLOT_SIZE)


def _formulas(page: ReportPage, metrics: Sequence[Metric]) -> Titled:
    evaluation, words = page.results.evaluation, page.words
    # The tile of such a metric counts the blanks, and its formula would not.
    filled = {each.target.metric for each in page.results[Targets].outcomes if each.filled}
    lines = [
        " = ".join((words(short_name(evaluation, m)), *worked_steps(evaluation, m, words)))
        for m in metrics
        if isinstance(m, MatrixMetric) and m.uncertainty == "proportion" and m.id not in filled
    ]
    return Titled(words(msg("How the main figures are worked out")), tuple(lines[:2]))


def _footer(page: ReportPage, metrics: Sequence[Metric]) -> str:
    evaluation = page.results.evaluation
    estimates = [each for each in map(evaluation.estimate, metrics) if each.method]
    methods = dict.fromkeys(each.method or "" for each in estimates if each.method in PUBLISHED)
    own = tuple(short_name(evaluation, e.metric) for e in estimates if e.method not in PUBLISHED)
    level = Figure(evaluation.project.intervals.level, "percent")
    ranges = (
        msg("Ranges are {level} intervals ({methods}).")
        if methods
        else msg("Ranges are {level} intervals.")
    )
    sentences = (
        None if evaluation.is_what_if else origin(evaluation),
        ranges.fill(level=level, methods=Listing(tuple(METHOD_NAMES[m] for m in methods))),
        msg("{metrics}: by Fourfold’s own method, built on Wilson’s.", metrics=Listing(own, " / "))
        if own
        else None,
    )
    return page.words.sentences(filter(None, sentences))


def _as_blocks(brief: Brief, page: ReportPage, metrics: Sequence[Metric]) -> Iterator[Block]:
    yield Heading(brief.verdict)
    yield Paragraph(brief.context, "note")
    if brief.warning:
        yield Paragraph(brief.warning, "warning")
    yield Paragraph(brief.lead)
    yield Heading(page.words(MATRIX_TITLE))
    # Of a matrix too large for a page, its note and its worst confusions, and not all its cells.
    yield from islice(page.results[Summary].matrix(page), 2)
    yield page.tables.metrics(metrics, methods=False)
    for title, items in (brief.findings, brief.others):
        if items:
            yield Heading(title)
            yield Bullets(items)
    yield from brief.pictures
    yield Paragraph(brief.footer, "note")
