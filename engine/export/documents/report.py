"""Gathers the studies into a report of one of the three kinds."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

from engine import __version__
from engine.export.documents.brief.page import brief_of
from engine.export.documents.paper.sections import paper_sections
from engine.present.blocks import Block, Report, Section
from engine.present.fields_of_work import field_of_work
from engine.present.layout import Layout
from engine.project.evaluation import Evaluation
from engine.project.project import ReportKind
from engine.studies.catalogue import STUDIES, TOPICS
from engine.studies.study import ReportPage, Results, Study
from engine.studies.summary.overview import Summary
from engine.system.progress import Progress
from engine.text import Wording, msg

_LONGEST_NAME = 100


def page_of(
    evaluation: Evaluation,
    words: Wording,
    layout: Layout,
    progress: Progress,
    kind: ReportKind | None = None,
) -> ReportPage:
    """Runs every study. The page is in the report's own language, where it has one."""
    methods = "published" if kind == "paper" else field_of_work(words).methods
    project = evaluation.project.with_usual_methods(methods)
    evaluation = evaluation if project is evaluation.project else Evaluation(project)
    words = replace(words, language=project.report.language or words.language, unit=project.unit)
    return ReportPage(Results(evaluation, STUDIES, progress).prepared(), words, layout)


def build_report(page: ReportPage, kind: ReportKind = "full") -> Report:
    page = replace(page, words=replace(page.words, longest=_LONGEST_NAME))
    results, words = page.results, page.words
    project = results.evaluation.project
    options, today = project.report, datetime.date.today().isoformat()
    made = msg("Reported {date}", date=today)  # A bare date would pass for that of the data.
    signed = " · ".join(filter(None, (words(options.author), words(made))))
    report = Report(
        words(options.title or msg("Evaluation report")),
        words(options.author),
        f"{signed} · Fourfold {__version__}",
        words,
        options.paper,
        project.error_costs.beta,
        (),
        kind,
    )
    if kind == "brief":
        return replace(report, brief=brief_of(page, signed))
    if kind == "paper":
        usual = [study for study in results if study.topic.is_default]
        return replace(report, sections=paper_sections(page, usual))
    chosen = [study for study in results if results.is_reported(study.topic)]
    brief = brief_of(page, signed) if results[Summary] in chosen else None
    sections = _sections(page, chosen)
    contents = words(msg("Contents")) if len(sections) > 2 else ""
    return replace(report, brief=brief, sections=sections, contents_title=contents)


def _sections(page: ReportPage, studies: Sequence[Study]) -> tuple[Section, ...]:
    blocks: dict[str, list[Block]] = {name: [] for name in TOPICS}
    for study in studies:
        blocks[study.topic.id] += study.blocks(page)
    labels = page.results.evaluation.all_classes.labels
    long_labels = tuple(label for label in labels if len(label) > _LONGEST_NAME)
    blocks = {name: found for name, found in blocks.items() if found}
    if blocks and Summary.topic.id not in blocks:
        # Whichever section comes first must say where the figures are from.
        next(iter(blocks.values()))[:0] = page.results[Summary].subject(page)
    return tuple(
        Section(name, page.words(TOPICS[name].title), tuple(found), long_labels)
        for name, found in blocks.items()
    )
