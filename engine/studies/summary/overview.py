"""What is in view, its matrix, and each study's answer."""

from collections.abc import Iterator
from dataclasses import replace

from engine.data.slices import (
    as_options,
    single_value,
)
from engine.present.blocks import Block, Heading, Paragraph
from engine.present.json_parts import case_count_json, figures_json
from engine.present.rule_text import decision_rule
from engine.present.sentences import (
    changes_since_import,
    import_cautions,
    narrowing,
    origin,
    unanswered,
)
from engine.present.tables import PAGE_CLASSES
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.studies.findings.study import Findings
from engine.studies.study import SUMMARY_TOPIC, Json, ReportPage, Study
from engine.text import Wording, msg

_FIRST_PAGE_CHANGES = 4


class Summary(Study):
    id = "summary"
    topic = SUMMARY_TOPIC
    in_paper = False

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        yield from self.subject(page)
        yield Heading(page.words(msg("Confusion matrix")))
        yield from self.matrix(page)
        for study in self.results:
            if self.results.is_reported(study.topic):
                yield from map(page.paragraph, page.headlines(study))
        yield from self.results[Findings].listing(page)

    def terminal_blocks(self, page: ReportPage) -> Iterator[Block]:
        yield from self.subject(page)
        yield from self.matrix(page)

    def json(self, words: Wording) -> Json:
        evaluation, project, view = self.evaluation, self.project, self.evaluation.view
        conditions = view.slice if view else ()
        data = figures_json(evaluation, words) | {
            "cases": case_count_json(evaluation),
            "beta": project.error_costs.beta,
            "level": project.intervals.level,
            "what_if": evaluation.is_what_if,
            "dataset": view and view.dataset,
            "model": view and view.model,
            "where": as_options(conditions),
            "group": single_value(conditions[0]) if len(conditions) == 1 else None,
        }
        if evaluation.against_rest:
            data["all_classes"] = figures_json(Evaluation(edits.set_positive(project, None)), words)
        return data

    def subject(self, page: ReportPage) -> Iterator[Block]:
        evaluation = self.evaluation
        if evaluation.counts:
            size = msg(
                "{n} {n:case|cases}. The positive class is “{positive}”, against “{negative}”.",
                positive=evaluation.positive_label,
                negative=evaluation.negative_label,
            )
        else:
            size = msg(
                "There {n:is|are} {n} {n:case|cases} in {k} classes.", k=evaluation.matrix.size
            )
        if evaluation.is_what_if:
            yield Paragraph(page.words(origin(evaluation)), "warning")
        if cautions := import_cautions(evaluation):
            yield Paragraph(page.words.sentences(cautions), "warning")
        yield page.paragraph(
            None if evaluation.is_what_if else origin(evaluation),
            narrowing(evaluation),
            size.fill(n=evaluation.case_count.total),
            unanswered(evaluation),
            decision_rule(evaluation),
            *changes_since_import(evaluation)[-_FIRST_PAGE_CHANGES:],
        )
        if notes := self.project.report.notes.strip():
            yield page.paragraph(notes)

    def matrix(self, page: ReportPage) -> Iterator[Block]:
        matrix = self.evaluation.matrix
        view = page.arranged(matrix, self.evaluation.positive)
        if matrix.size > PAGE_CLASSES:
            note = msg("The matrix is too large for a page. These are its most frequent errors.")
            yield Paragraph(page.words(note), "note")
            yield page.tables.confusions(5)
            yield replace(page.tables.matrix(view), only_in_sheets=True)
        else:
            is_wide = matrix.size > 2 and sum(map(len, view.labels)) > 60
            yield page.tables.matrix(view, numbered=is_wide)
