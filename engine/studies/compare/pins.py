"""Matrices that were kept as baselines, compared with the one in view as separate samples."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from engine.present.blocks import Block, Heading, Table
from engine.present.charts.scene import Overlay, Scene
from engine.present.fields_of_work import FieldOfWork
from engine.present.json_parts import matrix_json
from engine.present.sentences import AFTER, BEFORE, subject_name
from engine.present.tables import PAGE_CLASSES, Tables, short_name, static
from engine.project.classes import Classes
from engine.project.evaluation import Evaluation
from engine.project.subject import Pin
from engine.stats.intervals.methods import SEED
from engine.stats.metrics.records import MatrixMetric, Metric
from engine.stats.metrics.undecided import UndecidedMetric
from engine.studies.compare import verdicts
from engine.studies.compare.baseline import Baseline, Margin, baseline_pin
from engine.studies.compare.changes import Change, change_table, merit_of
from engine.studies.compare.pairs import SeparateCases
from engine.studies.compare.savings import saving
from engine.studies.point import Point
from engine.studies.study import Json, ReportPage, Study, Topic
from engine.system.lazy import lazy
from engine.text import Message, Text, Wording, msg
from engine.text.messages import shorten

_INDEPENDENT = msg(
    "The two are taken as separate samples. If they are the same cases, one file with a column for each tells them apart better."
)


@dataclass(frozen=True)
class Pinned:
    pin: Pin
    pair: SeparateCases  # The pin is the baseline of the counts in view.
    margin: float | None

    @property
    def evaluation(self) -> Evaluation:
        return self.pair.first

    def title(self, length: int = 200) -> Text:
        return _title(self.pin, length)

    @property
    def is_unchanged(self) -> bool:
        first, second = self.pair.first, self.pair.second
        is_same = np.array_equal(first.matrix.counts, second.matrix.counts)
        is_same &= first.case_count.unanswered == second.case_count.unanswered
        return is_same and (first.zones, first.positive) == (second.zones, second.positive)

    def sentences(self) -> list[Message]:
        """The answer comes first."""
        pair = self.pair
        if not pair.is_comparable:
            return [
                msg(
                    "A 2×2 cannot be compared with a matrix of many classes. Choose a positive class, or remove the baseline."
                )
            ]
        if reason := pair.why_untested:
            return [reason]
        if self.is_unchanged and self.margin is None:
            return [msg("The counts are the same as those of “{name}”.", name=self.title())]
        if not pair.judged:
            return [_INDEPENDENT]
        money = filter(None, [saving(pair)])
        return [verdicts.answer(pair, self.margin), *money, *verdicts.evidence(pair), _INDEPENDENT]

    def changes(self, tables: Tables, field: FieldOfWork) -> list[Change]:
        pair, now = self.pair, self.pair.second
        first = field.leading(now)
        more = (m for m in self.evaluation.undecided_metrics if m not in first)

        def row(metric: Metric) -> Change:
            before, after = (tables.figure_cell(each, metric.scale) for each in pair.values(metric))
            change = pair.difference(metric)
            return Change(short_name(now, metric), before, after, change, merit_of(pair, change))

        metrics = (m for m in (*first, *more) if isinstance(m, MatrixMetric | UndecidedMetric))
        return list(map(row, metrics)) if pair.is_comparable else []

    def table(self, tables: Tables, field: FieldOfWork) -> Table:
        first, second = (shorten(tables.words(name), 18) for name in self.pair.names)
        return change_table((first, second), self.changes(tables, field), tables)


class Pins(Study):
    id = "pins"
    topic = Topic("pins", msg("Before and after"))

    @lazy
    def pinned(self) -> tuple[Pinned, ...]:
        return tuple(map(self._pinned, self.project.pins))

    @property
    def baseline(self) -> Pinned | None:
        pin = baseline_pin(self.project)
        return next((each for each in self.pinned if each.pin is pin), None)

    def points(self, page: ReportPage) -> Iterator[Point]:
        for pinned in filter(None, [self.baseline]):
            answer, *rest = pinned.sentences()
            yield Point(answer, is_headline=True)
            yield from (Point(said, said == saving(pinned.pair)) for said in rest)

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        for pinned in self.pinned:
            matrix = pinned.evaluation.all_classes
            yield Heading(page.words(pinned.title()))
            yield page.paragraph(*pinned.sentences())
            if matrix.size <= PAGE_CLASSES:
                positive = pinned.evaluation.positive if matrix.size == 2 else None
                view = page.arranged(matrix, positive)
                yield static(
                    page.tables.matrix(replace(view, undecided=pinned.pin.subject.undecided))
                )
            if (table := pinned.table(page.tables, page.field)).rows:
                yield table

    def json(self, words: Wording) -> Json:
        def compared(pinned: Pinned) -> Json:
            pair = pinned.pair
            changes = map(pair.difference, self.evaluation.first_metrics)
            return {
                "differences": verdicts.differences_with_margin(pair, changes, pinned.margin),
                "verdict": pair.verdict if pair.judged else None,
            }

        pins = {
            each.pin.name: matrix_json(each.evaluation) | compared(each) for each in self.pinned
        }
        data: Json = {"pins": pins} if pins else {}
        if (baseline := self.baseline) and not self.project.settings(Baseline).model:
            data["baseline"] = {"name": baseline.pin.name} | compared(baseline)
        return data

    def methods(self) -> Iterator[Message]:
        if any(each.pair.judged and each.pair.verdict for each in self.pinned):
            yield msg(
                "The baseline was compared as a separate sample. Differences in shares have Newcombe’s intervals."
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
        baseline, now = Evaluation(self.project, subject, SEED + 1), self.evaluation
        name = subject_name(now, 200)
        pair = SeparateCases(baseline, now, (_title(pin), AFTER if name == pin.name else name))
        is_testable = now.positive is not None and not pair.why_untested
        return Pinned(pin, pair, self.project.settings(Margin).size if is_testable else None)


def _title(pin: Pin, length: int = 200) -> Text:
    name = BEFORE if pin.name == BEFORE.template else shorten(pin.name, length)
    return msg("What-if: {name}", name=name) if pin.is_what_if else name
