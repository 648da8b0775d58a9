"""Lays out what the user has taken from the draft."""

from collections.abc import Iterator
from dataclasses import replace

from engine.export.documents.brief.draft import Draft, draft_of, for_a_manager
from engine.export.documents.brief.room import fitted
from engine.export.documents.brief.tiles import tile_metrics
from engine.present.blocks import (
    Block,
    Brief,
    Bullets,
    Cell,
    Column,
    Heading,
    Paragraph,
    Picture,
    Section,
    Table,
    Titled,
)
from engine.present.provenance import threshold_origin
from engine.present.rule_text import rule_in_view
from engine.present.sentences import origin
from engine.present.tables import interval_title, short_name
from engine.project.composition import HEADLINE
from engine.project.evaluation import Evaluation
from engine.studies.study import ReportPage
from engine.studies.thresholds.targets import Targets
from engine.text import Text, Wording, msg
from engine.text.messages import in_percent, shorten

_LONGEST_NAME, _LONGEST_FOOTER = 36, 400


def brief_of(page: ReportPage, byline: str) -> Brief:
    draft, page = draft_of(page), for_a_manager(page)
    options, words = page.results.evaluation.project.report, page.words
    chosen, panels = options.composition, {panel.id: panel for panel in draft.panels}
    chosen = chosen if page.keeps_outdated_words else draft.without_outdated(chosen)
    texts, own = draft.texts(chosen), chosen.words.get(HEADLINE)
    brief = Brief(
        context=_context(page, draft.subject, byline),
        headline=words(own.text) if own else draft.headline,
        limits=words.sentences(draft.limits),
        tiles=draft.tiles,
        points=Titled(
            words(msg("What to look at")),
            tuple(words(texts[name]) for name in draft.points(chosen)),
        ),
        panels=tuple(panels[name] for name in draft.pictures(chosen)),
        note=words(" ".join(options.notes.split())),
        footer=_footer(page, draft),
        section=Section("brief", "", ()),
    )
    blocks = tuple(_as_blocks(brief, words))
    return replace(
        fitted(brief, options.paper), section=Section("brief", words(msg("Brief")), blocks)
    )


def _context(page: ReportPage, evaluation: Evaluation, byline: str) -> str:
    dataset = evaluation.dataset
    is_joined = dataset and dataset.source_of(evaluation.model_name)
    size = msg("{n} checked {n:case|cases}") if evaluation.is_checked else msg("{n} {n:case|cases}")
    rows, has_rivals = evaluation.predictions, evaluation.answering_all().rivals
    names: list[Text] = [
        shorten(evaluation.project.report.title, 80),
        shorten(dataset.name, _LONGEST_NAME) if dataset and not is_joined else "",
        shorten(evaluation.model_title if has_rivals else evaluation.project.name, _LONGEST_NAME),
        size.fill(
            n=rows.cases.cluster_count
            if rows and evaluation.has_label_sets
            else evaluation.case_count.total
        ),
        shorten(byline, 60),
    ]
    return " · ".join(map(page.words, filter(None, names)))


def _footer(page: ReportPage, draft: Draft) -> str:
    """Gives the first figure's interval, the threshold and the source."""
    evaluation, words, metric = draft.subject, page.words, tile_metrics(page, draft.subject)[0]
    outcome = next(
        (o for o in page.results[Targets].outcomes if o.target.metric == metric.id), None
    )
    estimate = outcome.estimate if outcome else evaluation.estimate(metric)
    if draft.estimate:
        outcome, estimate = None, draft.estimate
    interval = msg("{metric}: {title} {interval}.").fill(
        metric=short_name(evaluation, estimate.metric),
        title=interval_title(evaluation),
        interval=estimate.interval,
    )
    rule = rule_in_view(evaluation) if evaluation.rule else None
    sentences = (
        None
        if estimate.low is None
        else in_percent(interval, outcome.target.limit)
        if outcome
        else interval,
        msg("{name}: {area}", name=evaluation.model_title, area=rule)
        if rule and evaluation.rivals
        else rule,
        None if evaluation.goal else threshold_origin(evaluation),
        origin(evaluation),
    )
    said = (shorten(words(each), _LONGEST_FOOTER) for each in sentences if each)
    return words.sentences(each for each in said if each not in draft.limits)


def _as_blocks(brief: Brief, words: Wording) -> Iterator[Block]:
    yield Heading(brief.headline)
    yield Paragraph(brief.context, "note")
    if brief.limits:
        yield Paragraph(brief.limits, "warning")
    width = 4 if any(tile.remark for tile in brief.tiles) else 3
    name, value, *others = map(words, (msg("Metric"), msg("Value"), msg("Cases"), msg("Note")))
    columns = Column(name, "text"), Column(value), *(Column(title, "text") for title in others)
    rows = (tuple(map(Cell, (t.name, t.value, t.counts, t.remark)))[:width] for t in brief.tiles)
    yield Table(columns[:width], tuple(rows))
    if brief.points.items:
        yield Heading(brief.points.title)
        yield Bullets(brief.points.items)
    if brief.note:
        yield Paragraph(brief.note)
    for panel in brief.panels:
        if not isinstance(panel.content, Picture):
            yield Heading(panel.title)
        yield panel.whole or panel.content
    yield Paragraph(brief.footer, "note")
