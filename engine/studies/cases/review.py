"""The labels that the user has checked, and what the figures would be with the wrong ones corrected."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import structs

from engine.data.cases import NO_CALL
from engine.present.blocks import Block, Cell, Column, Paragraph, Table
from engine.present.tables import metric_name
from engine.project.edits.counts import as_counts, set_counts, set_table, undecided_of
from engine.project.evaluation import Evaluation
from engine.project.marks import Marks, adopt_corrections, entries_of, marks_of, with_labels
from engine.project.project import Project
from engine.stats.metrics.records import Metric
from engine.studies.finding import CAUTION, Finding, Place
from engine.studies.point import Point
from engine.studies.study import Json, ReportPage, Study, Topic
from engine.system.lazy import lazy
from engine.text import Message, Wording, msg

_CORRECTIONS_LISTED = 100


class Verdict(NamedTuple):
    labelled: str  # The case's class by the file.
    truth: str  # And by the review.
    is_adopted: bool = False

    @property
    def is_wrong(self) -> bool:
        return self.labelled != self.truth

    @property
    def text(self) -> Message:
        if self.is_adopted:
            return msg("corrected from {name}", name=self.labelled)
        return msg("should be {name}", name=self.truth) if self.is_wrong else msg("label right")


class Coverage(NamedTuple):
    """Holds how many cases were reviewed, and how many there are, by what the measurement says of them."""

    mistakes_reviewed: int
    mistakes: int
    correct_reviewed: int
    correct: int

    @property
    def favours_mistakes(self) -> bool:
        return self.mistakes_reviewed * self.correct > self.correct_reviewed * self.mistakes


def verdicts_of(evaluation: Evaluation) -> dict[int, Verdict]:
    """Returns them by row, for the whole data set. A mark whose case or class is gone has none."""
    dataset, classes = evaluation.dataset, evaluation.project.data_classes
    marks = (
        [m for m in marks_of(evaluation.project, dataset) if m.is_in(dataset)] if dataset else []
    )
    if not (dataset and marks):
        return {}
    name_of = {label: each.name for each in classes.items for label in each.members}
    cases, verdicts = dataset.cases, {}
    for mark, entry in zip(marks, entries_of(cases, [mark.row for mark in marks]), strict=True):
        named = {name_of[label] for label in mark.truth if label in name_of}
        if entry >= 0 and len(named) == 1:
            label = mark.label if mark.is_adopted else cases.labels[cases.actual[entry]]
            verdicts[mark.row] = Verdict(name_of.get(label, label), named.pop(), mark.is_adopted)
    return verdicts


class Review(Study):
    id = "marks"
    topic = Topic("marks", msg("Review of the labels"))
    Settings = Marks

    @property
    def measured(self) -> Evaluation:
        return self.evaluation.without_what_if if self.evaluation.is_what_if else self.evaluation

    @lazy
    def verdicts(self) -> dict[int, Verdict]:
        return verdicts_of(self.measured)

    @lazy
    def in_view(self) -> dict[int, int]:
        """Returns the marked rows that the filter keeps, each with its place among the cases."""
        rows, predictions = sorted(self.verdicts), self.measured.predictions
        entries = entries_of(predictions.cases, rows) if predictions and rows else []
        return {row: entry for row, entry in zip(rows, entries, strict=True) if entry >= 0}

    @lazy
    def wrong(self) -> list[int]:
        """Returns the rows whose corrections are not yet adopted."""
        return [
            row for row in self.in_view if self.verdicts[row].is_wrong and row not in self.adopted
        ]

    @lazy
    def adopted(self) -> dict[int, Verdict]:
        return {row: self.verdicts[row] for row in self.in_view if self.verdicts[row].is_adopted}

    @lazy
    def _as_labelled(self) -> Evaluation:
        """Returns the measurement by the file's own labels, which is what the reviewer went through."""
        project = self.measured.project
        return Evaluation(adopt_corrections(project, False)) if self.adopted else self.measured

    @property
    def adoption(self) -> Message | None:
        said = msg(
            "The figures use {n} {n:label|labels} that a review corrected.", n=len(self.adopted)
        )
        return msg("{first} {second}", first=said, second=self.warning) if self.adopted else None

    @property
    def unplaced(self) -> int:
        dataset = self.evaluation.dataset
        return len(marks_of(self.project, dataset)) - len(self.verdicts) if dataset else 0

    @lazy
    def corrected(self) -> Evaluation:
        """Returns the same model at the same threshold, on the same cases."""
        project = self.measured.project
        members = {each.name: each.members for each in project.data_classes.items}
        return Evaluation(
            with_labels(project, {r: members[self.verdicts[r].truth] for r in self.wrong})
        )

    @lazy
    def what_if(self) -> Project | None:
        """Returns the corrected counts in the matrix.

        None for one class at a threshold against the rest.
        """
        project, counts = self.measured.project, self.corrected.all_classes.counts
        if self.corrected.is_weighted:
            if self.corrected.against_rest:
                return None
            weighed = as_counts(self.corrected, project.classes)
            return replace(project, shown=structs.replace(weighed, based_on=project.view))
        if undecided := undecided_of(self.corrected.project):
            typed = set_table(project, np.column_stack([counts, undecided]))
        else:
            typed = set_counts(project, counts)
        is_same = np.array_equal(Evaluation(typed).matrix.counts, self.corrected.matrix.counts)
        return typed if is_same else None

    @lazy
    def is_in_matrix(self) -> bool:
        return (
            self.evaluation.is_what_if
            and bool(self.wrong)
            and np.array_equal(self.evaluation.matrix.counts, self.corrected.matrix.counts)
        )

    @lazy
    def coverage(self) -> Coverage:
        predictions, matrix = self._as_labelled.predictions, self._as_labelled.seen.matrix
        assert predictions
        entries = list(self.in_view.values())
        actual, called = predictions.actual()[entries], predictions.called()[entries]
        weights = predictions.cases.repeats
        sizes = np.ones(len(entries), int) if weights is None else weights[entries]
        correct = int(matrix.counts.trace())
        return Coverage(
            int(sizes[(actual != called) & (called != NO_CALL)].sum()),
            int(matrix.total) - correct,
            int(sizes[actual == called].sum()),
            correct,
        )

    @property
    def answer(self) -> Message:
        return msg(
            "{n} {n:label was|labels were} reviewed, and {wrong} marked as wrong.",
            n=len(self.in_view),
            wrong=len(self.wrong) + len(self.adopted),
        )

    @property
    def title(self) -> Message:
        return msg("What-if: {n} {n:label|labels} corrected", n=len(self.wrong))

    @property
    def warning(self) -> Message:
        template = (
            msg(
                "Reviewing only mistakes flatters a model. Reviewed so far: {mistakes_reviewed} of {mistakes} mistakes, but {correct_reviewed} of {correct} correct calls."
            )
            if self.coverage.favours_mistakes
            else msg(
                "Reviewed so far: {mistakes_reviewed} of {mistakes} mistakes, and {correct_reviewed} of {correct} correct calls."
            )
        )
        return template.fill(**self.coverage._asdict())

    @property
    def unplaced_note(self) -> Message | None:
        note = msg(
            "{n} {n:mark is|marks are} not in use, as the case or its class is no longer found.",
            n=self.unplaced,
        )
        return note if self.unplaced else None

    def figures(self, metric: Metric) -> tuple[float | None, float | None]:
        """Returns the figures as measured, and with the corrections."""
        before, after = (
            each.estimate(metric).value if metric in each.metrics else None
            for each in (self.measured, self.corrected)
        )
        return before, after

    def findings(self) -> Iterator[Finding]:
        if (self.is_in_matrix or self.adopted) and self.coverage.favours_mistakes:
            yield Finding("only_mistakes_reviewed", CAUTION, self.warning, Place("marks"))

    def points(self, page: ReportPage) -> Iterator[Point]:
        if self.is_in_matrix:
            title = msg("{changes}.", changes=self.title)
            yield Point(msg("{first} {second}", first=title, second=self.warning), is_headline=True)
        elif self.adoption:
            yield Point(self.adoption, is_headline=True)
        elif self.in_view or self.unplaced:
            said = self.answer, self.unplaced_note, self.warning if self.wrong else None
            yield from map(Point, filter(None, said))

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if not (self.in_view or self.unplaced):
            return
        words, tables = page.words, page.tables
        caution = self.adoption or (self.warning if self.wrong else None)
        yield page.paragraph(self.answer, self.unplaced_note, caution)
        if not self.wrong:
            yield from self._corrections(words) if self.adopted else ()
            return
        titles = msg("As measured"), msg("What-if")
        yield Table(
            (Column(words(msg("Metric")), "text"), *(Column(words(title)) for title in titles)),
            tuple(
                (
                    Cell(words(metric_name(self.measured, metric))),
                    *(tables.figure_cell(value, metric.scale) for value in self.figures(metric)),
                )
                for metric in page.field.leading(self.measured)
            ),
            caption=words(self.title),
        )
        yield from self._corrections(words)

    def _corrections(self, words: Wording) -> Iterator[Block]:
        rows = sorted([*self.wrong, *self.adopted])
        titles = msg("Row in the file"), msg("Label in the file"), msg("Reviewed class")
        yield Table(
            tuple(Column(words(title), "text") for title in titles),
            tuple(
                tuple(Cell(words(text)) for text in (str(self._line(row)), *self.verdicts[row][:2]))
                for row in rows[:_CORRECTIONS_LISTED]
            ),
        )
        if len(rows) > _CORRECTIONS_LISTED:
            more = msg("These are the first {n}. The Cases page exports them all.")
            yield Paragraph(words(more.fill(n=_CORRECTIONS_LISTED)), "note")

    def _line(self, row: int) -> int:
        record = self.evaluation.record
        return row + (record.first_line if record else 1)

    def json(self, words: Wording) -> Json:
        if not (self.in_view or self.unplaced):
            return {}
        cases = [
            {"line": self._line(row), "label": verdict.labelled, "truth": verdict.truth}
            for row in self.in_view
            for verdict in [self.verdicts[row]]
        ]
        found: Json = {"cases": cases, "wrong": len(self.wrong), "unplaced": self.unplaced}
        found |= self.coverage._asdict() | {"adopted": len(self.adopted)}
        if self.wrong:
            found["what_if"] = {
                "matrix": self.corrected.matrix.counts.tolist(),
                "metrics": {m.id: self.figures(m)[1] for m in self.measured.first_metrics},
            }
        return {"marks": found}

    def methods(self) -> Iterator[Message]:
        if self.adopted:
            yield msg("Labels that a review found wrong were corrected before the analysis.")
        if self.wrong and not self.is_in_matrix:
            yield msg(
                "Labels that a review found wrong were corrected only in the figures marked as a what-if."
            )
