"""Pinned matrices, compared with the one in view as independent samples."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from engine.data.matrix import Array
from engine.present.blocks import Block, Heading, Table
from engine.present.charts.scene import Overlay, Scene
from engine.present.fields_of_work import FieldOfWork
from engine.present.json_parts import differences_json, matrix_json
from engine.present.sentences import subject_name
from engine.present.tables import PAGE_CLASSES, Tables, short_name
from engine.project.classes import Classes
from engine.project.evaluation import Evaluation
from engine.project.subject import Pin
from engine.stats.intervals import SEED
from engine.stats.many_class import ACCURACY
from engine.stats.records import Difference, MatrixMetric, Metric
from engine.stats.undecided import UndecidedMetric
from engine.studies.study import Json, Page, Study, Topic
from engine.system.lazy import lazy
from engine.text import Message, Text, Wording, msg
from engine.text.messages import shorten

_INDEPENDENT = msg(
    "A pinned matrix is compared as an independent sample. Two models on the same cases are told apart better as rival columns in one file."
)


@dataclass(frozen=True)
class Pinned:
    pin: Pin
    evaluation: Evaluation
    now: Evaluation

    def title(self, length: int = 200) -> Text:
        name = shorten(self.pin.name, length)
        return msg("What-if: {name}", name=name) if self.pin.is_what_if else name

    @property
    def is_comparable(self) -> bool:
        """A 2×2 and a matrix of many classes measure different tasks."""
        return (self.evaluation.positive is None) == (self.now.positive is None)

    def change(self, metric: Metric) -> float | None:
        if not (isinstance(metric, MatrixMetric | UndecidedMetric) and self.is_comparable):
            return None
        before, now = (_value(each, metric) for each in (self.evaluation, self.now))
        return None if before is None or now is None or np.isnan(now - before) else now - before

    def difference(self, metric: Metric) -> Difference | None:
        change = self.change(metric)
        if change is None or not isinstance(metric, MatrixMetric | UndecidedMetric):
            return None
        now, before = (_draws(each, metric) for each in (self.now, self.evaluation))
        if now is None or before is None:
            return Difference(metric, change)
        return Difference(
            metric, change, *self.now.project.intervals.of_draws(now - before, change)
        )

    def sentences(self) -> list[Message]:
        if not self.is_comparable:
            return [msg("A 2×2 cannot be compared with a matrix of many classes.")]
        if reason := self.now.not_independent or self.evaluation.not_independent:
            return [reason]
        if self.now.has_undecided or self.evaluation.has_undecided:
            return [msg("Some cases are undecided, so compare the worst cases too."), _INDEPENDENT]
        change = self.difference(ACCURACY)
        if change is None or change.low is None or change.high is None:
            return [_INDEPENDENT]
        if change.low > 0:
            verdict = msg("Accuracy is higher than in “{name}”.")
        elif change.high < 0:
            verdict = msg("Accuracy is lower than in “{name}”.")
        else:
            verdict = msg("This data cannot tell whether accuracy differs from that in “{name}”.")
        return [verdict.fill(name=self.title()), _INDEPENDENT]

    def table(self, tables: Tables, field: FieldOfWork) -> Table:
        first = field.leading(self.now)
        more = (m for m in self.evaluation.undecided_metrics if m not in first)
        rows = (
            (
                short_name(self.now, metric),
                tables.figure_cell(_value(self.evaluation, metric), metric.scale),
                tables.figure_cell(_value(self.now, metric), metric.scale),
                self.difference(metric),
            )
            for metric in (*first, *more)
            if isinstance(metric, MatrixMetric | UndecidedMetric) and self.is_comparable
        )
        names = self.title(18), subject_name(self.now, 18)
        return tables.comparison(tables.words(names[0]), tables.words(names[1]), rows)


class Pins(Study):
    id = "pins"
    topic = Topic("pins", msg("Pinned matrices"))

    @lazy
    def pinned(self) -> tuple[Pinned, ...]:
        return tuple(map(self._pinned, self.project.pins))

    def blocks(self, page: Page) -> Iterator[Block]:
        for pinned in self.pinned:
            matrix = pinned.evaluation.all_classes
            yield Heading(page.words(pinned.title()))
            yield page.paragraph(*pinned.sentences())
            if matrix.size <= PAGE_CLASSES:
                positive = pinned.evaluation.positive if matrix.size == 2 else None
                view = page.arranged(matrix, positive)
                yield _static(
                    page.tables.matrix(replace(view, undecided=pinned.pin.subject.undecided))
                )
            if (table := pinned.table(page.tables, page.field)).rows:
                yield table

    def json(self, words: Wording) -> Json:
        def of_pin(pinned: Pinned) -> Json:
            changes = differences_json(map(pinned.difference, self.evaluation.first_metrics))
            return matrix_json(pinned.evaluation) | {"differences": changes}

        return (
            {"pins": {each.pin.name: of_pin(each) for each in self.pinned}} if self.pinned else {}
        )

    def add_to(self, scene: Scene) -> Scene:
        overlays = (
            Overlay("pin", each.title(), None, each.evaluation.matrix, each.evaluation.positive)
            for each in self.pinned
        )
        return replace(scene, overlays=(*scene.overlays, *overlays))

    def _pinned(self, pin: Pin) -> Pinned:
        subject, label = pin.subject, self.evaluation.positive_label
        if label in subject.classes.names:
            classes = Classes(subject.classes.items, subject.classes.names.index(label))
            subject = structs.replace(subject, classes=classes)
        # Its own seed: the draws of two independent samples must be independent too.
        return Pinned(pin, Evaluation(self.project, subject, SEED + 1), self.evaluation)


def _value(evaluation: Evaluation, metric: MatrixMetric | UndecidedMetric) -> float | None:
    if isinstance(metric, UndecidedMetric):
        return evaluation.estimate(metric).value
    return evaluation.estimator.value(metric)


def _draws(evaluation: Evaluation, metric: MatrixMetric | UndecidedMetric) -> Array | None:
    if isinstance(metric, UndecidedMetric):
        return evaluation.undecided_figures.counting(metric.recount).draws(metric.base)
    return evaluation.estimator.draws(metric)


def _static(table: Table) -> Table:
    """A matrix that spreadsheet formulas must not take for the main one."""
    return replace(
        table, rows=tuple(tuple(replace(cell, names=()) for cell in row) for row in table.rows)
    )
