"""Gathers the studies' blocks into a report."""

import datetime
from dataclasses import replace

from engine import __version__
from engine.present.blocks import Block, Report, Section
from engine.present.layout import Layout
from engine.project.evaluation import Evaluation
from engine.studies.catalogue import TOPICS, results_of
from engine.studies.study import Page
from engine.studies.summary import Summary
from engine.system.progress import Progress
from engine.text import Wording, msg
from engine.text.vocabulary import Vocabulary


def page_of(
    evaluation: Evaluation,
    words: Wording,
    layout: Layout,
    progress: Progress,
    lead: Vocabulary | None = None,
) -> Page:
    """In the report's own language and vocabulary, where it has them."""
    options = evaluation.project.report
    vocabulary = options.vocabulary or words.vocabulary
    words = replace(words, language=options.language or words.language, vocabulary=vocabulary)
    lead = options.vocabulary or lead or vocabulary
    return Page(results_of(evaluation, progress).prepared(), words, layout, lead)


def build_report(page: Page) -> Report:
    results, words = page.results, page.words
    project = results.evaluation.project
    blocks: dict[str, list[Block]] = {name: [] for name in TOPICS}
    for study in results:
        if results.is_reported(study.topic):
            blocks[study.topic.id] += study.blocks(page)
    blocks = {name: found for name, found in blocks.items() if found}
    if blocks and Summary.topic.id not in blocks:
        # Whichever section comes first must say where the figures are from.
        next(iter(blocks.values()))[:0] = results[Summary].subject(page)
    options = project.report
    byline = (options.author, datetime.date.today().isoformat(), f"Fourfold {__version__}")
    return Report(
        words(options.title or msg("Evaluation report")),
        words(options.author),
        words(" · ".join(filter(None, byline))),
        words,
        options.paper,
        project.stakes.beta,
        tuple(
            Section(name, words(TOPICS[name].title), tuple(found)) for name, found in blocks.items()
        ),
    )
