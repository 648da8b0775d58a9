"""A paper's sections: paragraphs to paste, numbered tables and figures, and references."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.export.documents.paper import text as paper_text
from engine.export.documents.paper.parts import (
    FIGURE_SIZE,
    Part,
    parts_of,
    subgroups_part,
    tests_part,
)
from engine.export.documents.paper.references import Bibliography
from engine.export.documents.paper.stard import checklist
from engine.present.blocks import Block, Cell, Column, Paragraph, Picture, Section, Table
from engine.present.charts.catalogue import CHARTS
from engine.present.charts.flow import FLOW, height_of_flow
from engine.present.charts.parts import LABEL_LENGTH
from engine.present.charts.printed import barred, interval_bars, square_roc
from engine.present.charts.scene import F_LAYERS, Scene
from engine.present.explanation import fraction
from engine.present.flow import has_coded_classes, outcome_names
from engine.present.journal_style import interval_name
from engine.present.layout import Arrangement
from engine.present.provenance import provenance
from engine.present.sentences import import_cautions
from engine.present.tables import PAGE_CLASSES, metric_name
from engine.stats.metrics.records import Estimate, MatrixMetric
from engine.studies.compare.leaderboard import Leaderboard
from engine.studies.compare.markers import Markers
from engine.studies.compare.raters import Raters
from engine.studies.compare.rivals import Rivals
from engine.studies.groups.study import Groups
from engine.studies.plan.sizes import Planning
from engine.studies.study import ReportPage, Study
from engine.studies.summary.design import Design
from engine.studies.summary.sampling import Sampling
from engine.text import Figure, Message, Text, msg
from engine.text.messages import all_of, shorten
from engine.text.plain_style import for_print

METHODS = msg("Methods")
SECTIONS: dict[str, Text] = {
    "methods": METHODS,
    "results": msg("Results"),
    "tables": msg("Tables"),
    "figures": msg("Figures"),
    "plan": msg("Sample size for a further study"),
    "stard": "STARD 2015",
    "references": msg("References"),
}
_OPENING: tuple[type[Study], ...] = (
    Design,
    Sampling,
    Raters,
)  # The first sentence of each opens the Results.
_FLOW_WIDTH = 5.6
_FIRST_STOP = re.compile(r"。|\.(?= [A-Z]|$)|$")
_INTERVAL = re.compile(r"(?<=\d%) interval")
_IDLE_ARTICLE = re.compile(r"\b[Tt]he (?=(?:Cohen|Gwet|Youden)’s)")
_COUNTER = re.compile(r"「[^」]*」|(?<=\d)件")


def paper_sections(page: ReportPage, studies: Sequence[Study]) -> tuple[Section, ...]:
    tests = page.results.evaluation, *page.results.evaluation.rivals
    names = tuple(
        (each.model_title, paper_text.name_of(each)) for each in tests if each.model_title
    )
    page = replace(page, words=replace(page.words, percent=True, unit=_unit(page), names=names))
    words, omitted = page.words, page.results.evaluation.project.report.not_in_paper
    estimates, sources, parts = paper_text.estimates_of(page), Bibliography(words), parts_of(page)
    tables, figures = [_counts(page), _estimates(page, estimates)], list(_figures(page, parts))
    further = _in_order(page, studies, parts)
    methods = sources.cited(
        [
            *paper_text.method_sentences(page, estimates),
            *(sentence for each in further for sentence in each.methods),
            paper_text.software_sentence(),
        ]
    )
    opening, *rest = paper_text.result_sentences(page, estimates)
    own = [
        opening,
        *(s for kind in _OPENING for s in _part_of(page.results[kind], page).results[:1]),
        *rest,
    ]
    if numbers := list(range(2, len(figures) + 1)):
        own.append(
            msg("See also {n:Figure|Figures} {numbers}.", n=len(numbers), numbers=all_of(numbers))
        )
    said = words.sentences(own), _further_results(page, further, len(tables) + 1)
    tables += (table for each in further for table in each.tables)
    has_stard = page.field.is_clinical and "stard" not in omitted
    found: dict[str, Sequence[Block]] = {
        "methods": [*_remarks(page), Paragraph(_in_style(methods, page))],
        "results": [Paragraph(_in_style(text, page)) for text in said if text],
        "tables": list(_numbered(tables, page)),
        "figures": figures,
        "plan": () if "plan" in omitted else _plan(page, sources),
        "stard": tuple(
            checklist(_stard_places(page), words, sources, paper_text.is_risk_model(page))
        )
        if has_stard
        else (),
        "references": [Paragraph(each) for each in sources.entries],
    }
    return tuple(
        Section(name, words(SECTIONS[name]), tuple(blocks))
        for name, blocks in found.items()
        if blocks and name not in omitted
    )


def _unit(page: ReportPage) -> tuple[str, str] | None:
    """Where several cases share a patient, a case is no patient."""
    if page.words.unit or not page.field.is_clinical or page.results.evaluation.is_clustered:
        return page.words.unit
    return page.words(msg("patient")), page.words(msg("patients"))


def _in_style(text: str, page: ReportPage) -> str:
    """The studies' sentences are the window's too. A journal has one name for an interval, and
    a Japanese medical one its own counter for cases.
    """
    if page.field.is_clinical:
        text = _COUNTER.sub(lambda found: "例" if found[0] == "件" else found[0], text)
    text = text.replace("patients, of which", "patients, of whom")
    return _INTERVAL.sub(" CI", _IDLE_ARTICLE.sub("", for_print(text)))


def _in_order(page: ReportPage, studies: Sequence[Study], parts: Sequence[Part]) -> list[Part]:
    """The tests and their differences come first, and each study's tables follow its own sentences."""
    found = {type(study): _part_of(study, page) for study in studies if study.in_paper}
    markers = found.pop(Markers)
    found |= {kind: found[kind]._replace(results=found[kind].results[1:]) for kind in _OPENING}
    groups, subgroups = found[Groups], subgroups_part(page)
    found[Groups] = groups._replace(
        methods=groups.methods + subgroups.methods, results=subgroups.results + groups.results
    )
    tests = markers._replace(results=tests_part(page).results + markers.results)
    return [tests, found.pop(Leaderboard), found.pop(Rivals), *parts, *found.values()]


def _part_of(study: Study, page: ReportPage) -> Part:
    said = tuple(point.for_paper or point.text for point in study.points(page))
    return Part(tuple(study.paper_methods(page)), said, tuple(study.paper_tables(page)))


def _further_results(page: ReportPage, further: Sequence[Part], first_table: int) -> str:
    """Gives each part's sentences, with the numbers of its tables."""
    sentences: list[Text] = []
    for _, said, tables, _ in further:
        sentences += said
        if numbers := tuple(range(first_table, first_table + len(tables))):
            pointer = msg("See {n:Table|Tables} {numbers}.", n=len(numbers))
            if not said:
                pointer = msg("Further results are in {n:Table|Tables} {numbers}.", n=len(numbers))
            sentences.append(pointer.fill(numbers=all_of(numbers)))
        first_table += len(tables)
    return page.words.sentences(sentences)


def _remarks(page: ReportPage) -> Iterator[Block]:
    evaluation = page.results.evaluation
    if evaluation.is_what_if or evaluation.project.sample:
        yield Paragraph(page.words.sentences(provenance(evaluation)), "warning")
    if cautions := import_cautions(evaluation):
        yield Paragraph(page.words.sentences(cautions), "warning")
    if notes := evaluation.project.report.notes.strip():
        yield Paragraph(page.words(notes), "note")


def _plan(page: ReportPage, sources: Bibliography) -> list[Block]:
    """It was worked out with the study's own results in view, and so is never among its Methods."""
    planning = page.results[Planning]
    sentences = planning.protocol() if planning.is_asked else []
    return [Paragraph(_in_style(sources.cited(sentences), page))] if sentences else []


def _counts(page: ReportPage) -> Table:
    evaluation, words = page.results.evaluation, page.words
    if evaluation.matrix.size > PAGE_CLASSES:
        return replace(page.tables.confusions(10), caption=words(msg("Top confusions")))
    names = paper_text.names_of(evaluation)
    view = page.arranged(evaluation.matrix, evaluation.positive)
    actual, predicted = view.axis_names
    if page.field.is_clinical:
        actual, predicted = words(msg("Reference standard")), words(msg("Index test"))
    elif page.field.has_truth:  # A column's name says less than "Actual" and "Predicted".
        names = paper_text.Names("", "")
    axes = shorten(names.reference or actual, 40), shorten(names.index_test or predicted, 40)
    view = replace(view, axis_names=axes)
    rows, columns = view.titles
    caption = msg("Cross tabulation of {rows} (rows) against {columns} (columns)")
    is_wide = len(view.order) > 2 and sum(map(len, view.labels)) > 60
    return replace(
        _with_results(page.tables.matrix(view, numbered=is_wide), view, page),
        caption=words(caption.fill(rows=rows, columns=columns)),
    )


def _with_results(table: Table, view: Arrangement, page: ReportPage) -> Table:
    """A test's result is positive or negative. Only the reference standard says who is ill."""
    if not page.field.has_truth:  # Neither side is true or false.
        return replace(
            table, rows=tuple(tuple(replace(c, detail="") for c in row) for row in table.rows)
        )
    if view.positive is None or not page.field.is_clinical:
        return table
    rows, columns = list(table.rows), list(table.columns)
    results = msg("Positive result"), msg("Negative result")
    outcomes = outcome_names(page.results.evaluation, page.field)
    is_coded = has_coded_classes(page.results.evaluation, page.field)
    for place, index in enumerate(view.order):
        sides = [(results, view.transposed), *[(outcomes, not view.transposed)] * is_coded]
        for names, is_on_rows in sides:
            name = page.words(names[index != view.positive])
            if is_on_rows:
                rows[place] = (Cell(name), *rows[place][1:])
            else:
                columns[place + 1] = Column(name)
    return replace(table, rows=tuple(rows), columns=tuple(columns))


def _estimates(page: ReportPage, estimates: Sequence[Estimate]) -> Table:
    evaluation, words = page.results.evaluation, page.words

    def row(name: Text, estimate: Estimate) -> tuple[Cell, ...]:
        metric, value = estimate.metric, page.tables.estimate_cell(estimate)
        span = Cell(paper_text.limits(estimate, words), scale=metric.scale, limits=value.limits)
        value = replace(value, detail="", limits=None)
        if evaluation.counts and isinstance(metric, MatrixMetric):
            value = replace(value, metric=metric)
        return Cell(words(name)), Cell(fraction(evaluation, metric)), value, span

    own = {"prevalence": msg("Share with the outcome")} if paper_text.is_risk_model(page) else {}
    rows = [row(own.get(e.metric.id) or metric_name(evaluation, e.metric), e) for e in estimates]
    columns = (
        Column(words(msg("Metric")), "text"),
        Column("n/N"),
        Column(words(msg("Estimate"))),
        Column(words(interval_name(evaluation)), "interval"),
    )
    name = paper_text.names_of(evaluation).index_test
    caption = msg("Performance of {test}", test=name or paper_text.unnamed_test(page))
    if not page.field.has_truth:
        caption = msg("Agreement between the two")
        if all(names := paper_text.names_of(evaluation)):
            caption = msg(
                "Agreement between {one} and {other}", one=names.index_test, other=names.reference
            )
    if evaluation.has_undecided:
        decided = msg(
            "{caption}. Estimates from the counts are of the decided cases, unless marked."
        )
        caption = decided.fill(caption=caption)
    return Table(columns, tuple(rows), caption=words(caption))


def _numbered(tables: Sequence[Table], page: ReportPage) -> Iterator[Table]:
    intervals = page.results.evaluation.project.intervals
    for number, table in enumerate(tables, 1):
        caption = msg("Table {n}. {caption}", n=number, caption="")
        text, level = table.caption, page.words(Figure(intervals.level, "percent"))
        if any(column.kind == "estimate" for column in table.columns) and level not in text:
            end = _FIRST_STOP.search(text)
            assert end
            added = page.words(msg(", with {level} intervals", level=level))
            text = text[: end.start()] + added + text[end.start() :] * bool(text[end.end() :])
        if estimated := [
            place for place, each in enumerate(table.columns) if each.kind == "estimate"
        ]:
            rows = (
                tuple(
                    replace(c, detail=c.detail.replace("%", "")) if at in estimated else c
                    for at, c in enumerate(row)
                )
                for row in table.rows
            )
            table = replace(table, rows=tuple(rows))
        columns = tuple(
            replace(each, title=_INTERVAL.sub(" CI", each.title)) for each in table.columns
        )
        yield replace(table, columns=columns, caption=page.words(caption) + _in_style(text, page))


def _figures(page: ReportPage, parts: Sequence[Part]) -> Iterator[Picture]:
    evaluation, scene, words = page.results.evaluation, page.scene, page.words
    pictures = [_named(page, page.picture(FLOW, (_FLOW_WIDTH, height_of_flow(scene, _FLOW_WIDTH))))]
    bars = interval_bars(page.field.leading(evaluation))
    if (
        evaluation.curve is not None
        and not evaluation.is_what_if
        and all(evaluation.matrix.row_totals)
    ):
        name = paper_text.names_of(evaluation).index_test
        roc = square_roc(
            {shorten(evaluation.model_title, LABEL_LENGTH): shorten(name, LABEL_LENGTH)}
        )
        pictures.append(
            page.picture(replace(roc, title=msg("ROC curve"), caption=_roc_caption), FIGURE_SIZE)
        )
        if page.field.has_truth and not page.field.is_clinical:
            curve = replace(CHARTS["tradeoff"], caption=lambda _: "")
            pictures.append(
                page.picture(curve, FIGURE_SIZE, replace(scene, layers=scene.layers - F_LAYERS))
            )
    elif evaluation.matrix.size > PAGE_CLASSES or not barred(page.field.leading(evaluation))[1:]:
        pictures.append(_named(page, page.picture(CHARTS["heat_map"], (5.0, 4.2))))
    elif not bars.lacks(scene):
        pictures.append(_named(page, page.picture(bars, (_FLOW_WIDTH, 1.9))))
    pictures += (figure for part in parts for figure in part.figures)
    for number, picture in enumerate(pictures, 1):
        title = msg("Figure {n}. {caption}.", n=number, caption=picture.title)
        yield replace(picture, title=words(title), caption=_in_style(picture.caption, page))


def _named(page: ReportPage, picture: Picture) -> Picture:
    """Among several tests or raters, a figure of Table 1 must say whose it is."""
    if not (page.results.evaluation.rivals or page.results[Raters].names):
        return picture
    test, reference = paper_text.names_of(page.results.evaluation)
    whose = test if page.field.has_truth else all_of([test, reference])
    return replace(
        picture, title=page.words(msg("{column} ({part})", column=picture.title, part=whose))
    )


def _roc_caption(scene: Scene) -> Text:
    said = [msg("AUC is the area under the curve.")]
    if not (scene.evaluation.band or scene.evaluation.has_undecided):
        dot = msg("The dot marks {name} as in Table 1, and its bars are confidence intervals.")
        if (threshold := scene.evaluation.threshold_shown) is not None and scene.evaluation.cut:
            dot = msg(
                "The dot marks {name} at its threshold of {threshold}, and its bars are confidence intervals."
            )
            dot = dot.fill(threshold=Figure(threshold, "exact"))
        said.append(
            dot.fill(name=paper_text.names_of(scene.evaluation).index_test or msg("the model"))
        )
    if unscored := [
        paper_text.name_of(each) for each in scene.evaluation.rivals if each.curve is None
    ]:
        point = msg("{names} {n:has|have} no score, and {n:is one point|are one point each}.")
        said.append(point.fill(names=all_of(unscored), n=len(unscored)))
    return scene.words.sentences(said)


def _stard_places(page: ReportPage) -> dict[str, Text]:
    evaluation = page.results.evaluation
    table: Message = msg("Table {n}")
    supplied: list[tuple[str, Text, object]] = [
        ("12a", METHODS, evaluation.rule),
        ("14", METHODS, True),
        ("15", METHODS, any(each.has_undecided for each in (evaluation, *evaluation.rivals))),
        ("16", METHODS, paper_text.has_missing_data(evaluation)),
        ("17", METHODS, page.results[Groups].groups),
        ("19", msg("Figure {n}", n=1), True),
        ("23", table.fill(n=1), evaluation.matrix.size <= PAGE_CLASSES),
        ("24", table.fill(n=2), True),
    ]
    return {item: place for item, place, is_there in supplied if is_there}
