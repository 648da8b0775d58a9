"""All the models in order, and which of them cannot be told from the best."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.data.matrix import amount
from engine.present.blocks import Block, Cell, Column, Heading, Table
from engine.present.fields_of_work import FieldOfWork
from engine.present.json_parts import estimates_json
from engine.present.tables import Tables, count_cell, metric_name, short_name
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.stats.metrics.many_class import ACCURACY, BALANCED_ACCURACY
from engine.stats.metrics.records import MatrixMetric, Metric, needs_brackets
from engine.stats.metrics.scores import ROC_AUC
from engine.stats.metrics.two_class import RECALL
from engine.stats.metrics.undecided import UndecidedMetric
from engine.stats.thresholds.search import Aim
from engine.studies.compare.comparison import Standing
from engine.studies.compare.models import Models
from engine.studies.compare.pairs import on_common_cases
from engine.studies.compare.verdicts import at_worst
from engine.studies.point import Point
from engine.studies.study import Json, ReportPage, Study
from engine.system.lazy import lazy
from engine.text import Figure, Message, Text, Wording, msg
from engine.text.messages import all_of, lowered, quoted, shorten

_PAGE_MODELS, _PAGE_CLASSES = 8, 40


@dataclass(frozen=True)
class RankBy:
    metric: str | None = None  # None is the one that suits the models.


def rank_by(project: Project, metric: Metric | None) -> Project:
    return project.with_settings(RankBy(metric.id if metric else None))


def ranking_metrics(evaluation: Evaluation) -> list[Metric]:
    return [
        metric
        for metric in evaluation.metrics
        if metric.better and not isinstance(metric, UndecidedMetric)
    ]


def has_marker_table(field: FieldOfWork, evaluation: Evaluation) -> bool:
    """Whether the field shows its models as markers, in place of the leaderboard."""
    return field.is_clinical and evaluation.positive is not None


def lead_sentence(standings: Sequence[Standing], metric: Text) -> Message:
    """Names the leader of a ranking, and the others that may be as good."""
    leader, count = standings[0], standings[0].evaluation.case_count
    close = [each.name for each in standings[1:] if each.may_be_best]
    if not leader.may_be_best:
        said = msg("“{leader}” has the best {metric}, {value}. Its lead has not been tested.")
    elif close:
        said = msg("“{leader}” leads in {metric} ({value}), but {others} may be as good.")
    elif len(standings) == 2:
        said = msg("“{leader}” leads in {metric} ({value}), and “{other}” is behind.")
        said = said.fill(other=standings[1].name)
    else:
        said = msg("“{leader}” leads in {metric} ({value}), clearly ahead of the rest.")
    said = said.fill(
        leader=leader.name,
        metric=lowered(metric),
        value=leader.estimate.figure,
        others=quoted(close) if close[6:] else all_of(quoted(close).items),
    )
    is_of_calls = isinstance(leader.estimate.metric, MatrixMetric)
    if is_of_calls and any(each.evaluation.as_wrong for each in standings):
        said = at_worst(said)
    if any(count.unanswered):
        answered = msg("{first} “{leader}” answered only {n} of the {all} cases.", first=said)
        return answered.fill(leader=leader.name, n=sum(count.answered), all=count.total)
    return said


class Leaderboard(Study):
    id = "leaderboard"
    topic = Models.topic
    Settings = RankBy

    @lazy
    def metric(self) -> Metric:
        """Returns the user's choice, or else what they chose the threshold for."""
        main, wanted = self.evaluation, self.project.settings(RankBy).metric
        if chosen := next((each for each in ranking_metrics(main) if each.id == wanted), None):
            return chosen
        if main.positive is None:
            return ACCURACY
        # Youden's point is also where a score starts, and a floor may be met by some models only.
        if (goal := main.goal) and goal.metric and goal.kind in (Aim.F1, Aim.FBETA, Aim.MCC):
            return goal.metric
        has_scores = all(each.curve is not None for each in (main, *main.rivals))
        return ROC_AUC if has_scores else BALANCED_ACCURACY

    def in_field(self, field: FieldOfWork) -> "Leaderboard":
        """Without a truth, a ranking that needs one gives way to overall agreement."""
        return self if field.suits(self.metric.id) else self._by_accuracy

    @lazy
    def _by_accuracy(self) -> "Leaderboard":
        board = Leaderboard(self.results)
        board.metric = ACCURACY
        return board

    @lazy
    def standings(self) -> tuple[Standing, ...]:
        """Returns the best first; empty with one model."""
        comparison = self.results[Models].comparison
        return comparison.ranking(self.metric) if comparison.subjects[1:] else ()

    @property
    def best_set(self) -> list[str] | None:
        """Returns None where the metric has no paired test."""
        return sorted(each.name for each in self.standings if each.may_be_best) or None

    def sentences(self) -> list[Message]:
        if not self.standings:
            return []
        leader = self.standings[0]
        name = metric_name(self.evaluation, self.metric)
        if leader.estimate.value is None:
            return [
                msg("The models cannot be ranked, as {metric} is undefined.", metric=lowered(name))
            ]
        sentences = [lead_sentence(self.standings, name)]
        is_untested = leader.beaten_by is None
        sentences += filter(None, [self.evaluation.why_inexact if is_untested else None])
        if lacking := [each.name for each in self.standings if each.estimate.value is None]:
            sentences.append(
                msg("It is undefined for {models}, so they are left out.", models=quoted(lacking))
            )
        if self._has_blanks:
            sentences.append(
                msg(
                    "Each model’s figure is for the cases that it answered, and each pair is tested on those that both answered."
                )
            )
        return sentences

    def table(self, tables: Tables, beside: Sequence[Metric] = ()) -> Table:
        """Returns one row for each standing. The metrics `beside` are at each model's own threshold."""
        words = tables.words
        has_cuts = bool(beside) and any(
            each.evaluation.cut or each.evaluation.band for each in self.standings
        )
        bracketed = needs_brackets(each.estimate for each in self.standings)
        columns = (
            Column(words(msg("Model")), "text"),
            *[Column(words(msg("Answered")))] * self._has_blanks,
            *[Column(words(msg("Threshold")))] * has_cuts,
            *(Column(words(short_name(self.evaluation, metric))) for metric in beside),
            Column(words(short_name(self.evaluation, self.metric)), "estimate"),
            Column(words(msg("Note")), "text"),
        )

        rows = (
            (
                Cell(words(each.name)),
                *[count_cell(each.cases)] * self._has_blanks,
                *[tables.rule_cell(each.evaluation)] * has_cuts,
                *(tables.figure_cell(each.evaluation.estimate(m).value, m.scale) for m in beside),
                tables.estimate_cell(each.estimate, bracketed),
                Cell(words(self.note_on(each))),
            )
            for each in self.standings
        )
        return Table(columns, tuple(rows))

    def note_on(self, standing: Standing) -> Text:
        if standing.beaten_by:
            return msg("Behind {models}", models=quoted(standing.beaten_by, 3))
        if not standing.may_be_best:
            return ""
        return msg("Best") if self.best_set == [standing.name] else msg("May be the best")

    def class_table(self, tables: Tables, metric: MatrixMetric = RECALL) -> Table:
        """Returns one of the metrics of a class, with a row for each class and a column for each model."""
        words, models = tables.words, [each.evaluation for each in self.standings]
        models = on_common_cases(models)
        matrix = models[0].matrix
        assert metric.formula
        values = [
            metric.formula.evaluate(each.matrix.per_class, self.project.error_costs.beta).tolist()
            for each in models
        ]
        columns = (
            Column(words(msg("Class")), "text"),
            Column(words(msg("Cases"))),
            *(Column(words(shorten(each.model_title, 18))) for each in models),
        )
        rows = tuple(
            (
                Cell(label),
                count_cell(amount(cases)),
                *(tables.figure_cell(v, metric.scale) for v in row),
            )
            for label, cases, *row in zip(matrix.labels, matrix.row_totals, *values, strict=True)
        )
        return Table(columns, rows, len(models) > _PAGE_MODELS or len(rows) > _PAGE_CLASSES)

    def widest_gap(self, metric: MatrixMetric) -> Message:
        """Returns the class on which the models' estimates lie furthest apart."""
        assert metric.formula
        models = on_common_cases([each.evaluation for each in self.standings])
        values = np.array([metric.formula.evaluate(each.matrix.per_class) for each in models])
        lows, highs = np.fmin.reduce(values), np.fmax.reduce(values)
        gaps = np.nan_to_num(highs - lows)
        if not gaps.any():
            return msg(
                "The models do not differ in {metric} for any class.", metric=lowered(metric.name)
            )
        place = int(gaps.argmax())
        return msg(
            "{metric} differs most for “{name}”, from {low} to {high}.",
            metric=metric.name,
            name=shorten(models[0].matrix.labels[place], 24),
            low=Figure(float(lows[place])),
            high=Figure(float(highs[place])),
        )

    def prepare(self) -> None:
        _ = self.standings

    def points(self, page: ReportPage) -> Iterator[Point]:
        """A table of markers has its own words for the same ranking."""
        if self._is_shown and not self._gives_way_to_markers(page):
            yield from (
                Point(said, is_headline=True) for said in self.in_field(page.field).sentences()
            )

    def blocks(self, page: ReportPage) -> Iterator[Block]:
        if self._is_shown and not self._gives_way_to_markers(page):
            yield page.stated(self)
            yield self.in_field(page.field).table(page.tables)
            if not (by_class := self.class_table(page.tables)).only_in_sheets:
                yield Heading(page.words(msg("Recall of each class")))
            yield by_class

    def terminal_blocks(self, page: ReportPage) -> Iterable[Block]:
        heading = Heading(page.words(self.topic.title))
        return [heading, *self.blocks(page)] if self.standings else ()

    def json(self, words: Wording) -> Json:
        if not self.standings:
            return {}
        models = [
            {"name": each.name, "n": each.cases, "beaten_by": each.beaten_by}
            | estimates_json([each.estimate], words)[self.metric.id]
            for each in self.standings
        ]
        board = {"metric": self.metric.id, "n": self.evaluation.case_count.total, "models": models}
        return {"leaderboard": board, "best_set": self.best_set}

    def methods(self) -> Iterator[Message]:
        if self._is_shown and self.best_set:
            yield msg(
                "For the ranking, every pair of models was tested, with Holm’s correction. A model may be the best if no other beats it."
            )

    def paper_methods(self, page: ReportPage) -> Iterable[Message]:
        """The table of markers describes its own pairs."""
        return () if self._gives_way_to_markers(page) else self.methods()

    def _gives_way_to_markers(self, page: ReportPage) -> bool:
        return has_marker_table(page.field, self.evaluation) and not self._is_asked

    @property
    def _is_shown(self) -> bool:
        """Two models need no ranking, unless the user asks for one."""
        return len(self.standings) >= (2 if self._is_asked else 3)

    @property
    def _is_asked(self) -> bool:
        return self.project.settings(RankBy).metric is not None

    @property
    def _has_blanks(self) -> bool:
        return any(any(each.evaluation.case_count.unanswered) for each in self.standings)
