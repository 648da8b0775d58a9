"""Each group’s results, and whether any does worse than the others."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.data.cases import NO_CALL, tally
from engine.data.matrix import CELLS, Array, Counts, Matrix
from engine.data.slices import (
    ALL,
    Field,
    OneOf,
    Slice,
    without_group,
)
from engine.present.blocks import Block, Cell, Column, Table
from engine.present.charts.catalogue import CHARTS
from engine.present.charts.scene import Forest, ForestRow, Scene
from engine.present.json_parts import figures_json
from engine.present.sentences import (
    field_name,
    lacks_rows,
    p_text,
)
from engine.present.tables import Tables, count_cell, short_name
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.stats.catalogue import MATRIX_METRICS
from engine.stats.estimates import Estimator
from engine.stats.many_class import ACCURACY
from engine.stats.records import Estimate, MatrixMetric, needs_brackets
from engine.stats.significance import ALPHA, fisher_greater, holm
from engine.stats.targets import STATUS_NAMES, Requirements
from engine.stats.two_class import RECALL, SPECIFICITY_METRIC
from engine.studies.finding import CAUTION, Finding, Place
from engine.studies.study import Json, Page, Study, Topic
from engine.studies.targets import Outcome, outcome_of
from engine.system.lazy import lazy
from engine.text import Figure, Listing, Message, Text, Wording, msg
from engine.text.errors import InputError
from engine.text.messages import quoted

SMALL_GROUP = 30
SMALL_CLASS = 10


@dataclass(frozen=True)
class Shortfall:
    """A group's rate against that of all other groups together."""

    metric: MatrixMetric
    value: float
    elsewhere: float
    p: float  # One-sided Fisher test, after Holm's correction.


@dataclass(frozen=True)
class Group:
    name: str
    total: int
    correct: int
    counts: Counts | None
    small: bool
    estimates: dict[str, Estimate]
    outcomes: tuple[Outcome, ...]  # Of the user's targets.
    shortfall: Shortfall | None = None  # The most significant of its tests.

    @property
    def does_worse(self) -> bool:
        return self.shortfall is not None and self.shortfall.p < ALPHA


@dataclass(frozen=True)
class GroupBy:
    field: Field | None = None


def group_by(project: Project, field: Field | None) -> Project:
    """Refuses a field that cannot make groups."""
    if field and project.dataset:
        project.dataset.reader(field).levels()
    return project.with_settings(GroupBy(field))


class Groups(Study):
    """Within the filters, but over all the groups even while the view is narrowed to one."""

    id = "groups"
    topic = Topic("groups", msg("Groups"))
    Settings = GroupBy

    @property
    def field(self) -> Field | None:
        return self.project.settings(GroupBy).field

    @lazy
    def problem(self) -> Message | None:
        """Why the chosen field makes no groups of the data set in view."""
        if self.field is None or self.evaluation.dataset is None:
            return None
        try:
            self.evaluation.dataset.reader(self.field, self.progress).levels()
        except InputError as error:
            return error.message
        return None

    @lazy
    def metrics(self) -> tuple[MatrixMetric, ...]:
        return tuple(
            metric
            for metric in self.evaluation.first_metrics
            if isinstance(metric, MatrixMetric)
            and metric.id not in ("error_rate", "fbeta", "kappa")
        )

    @property
    def tested(self) -> tuple[MatrixMetric, ...]:
        # With two classes accuracy moves with the share of positives, which is no fault of the model.
        return (ACCURACY,) if self.evaluation.positive is None else (RECALL, SPECIFICITY_METRIC)

    @lazy
    def groups(self) -> tuple[Group, ...]:
        evaluation = self.evaluation
        if self.field is None or lacks_rows(evaluation) or self.problem:
            return ()
        groups, rates = [], []
        for name, matrix in self._matrices(self.field):
            estimator = evaluation.estimator_of(matrix)
            counts = (
                None if evaluation.positive is None else matrix.against_rest(evaluation.positive)
            )
            small = matrix.total < SMALL_GROUP or bool(
                counts and min(matrix.row_totals) < SMALL_CLASS
            )
            estimates = {metric.id: estimator.estimate(metric) for metric in self.metrics}
            groups.append(
                Group(
                    name,
                    matrix.total,
                    int(matrix.counts.trace()),
                    counts,
                    small,
                    estimates,
                    self._outcomes(name, estimator),
                )
            )
            rates.append([estimator.quotient(metric) for metric in self.tested])
        shortfalls = _shortfalls(np.array(rates, dtype=np.int64), self.tested)
        return tuple(replace(group, shortfall=shortfalls.get(i)) for i, group in enumerate(groups))

    @property
    def verdict(self) -> Message:
        worse = [(g.name, g.shortfall.metric) for g in self.groups if g.shortfall and g.does_worse]
        template = (
            msg("Significantly worse than the others in {metrics}: {groups}.")
            if worse
            else msg("No group is shown to do worse than the others in {metrics}.")
        )
        metrics = [m for m in self.tested if not worse or any(m is each for _, each in worse)]
        names = Listing(tuple(metric.name for metric in metrics), " / ")
        return template.fill(metrics=names, groups=quoted([name for name, _ in worse]))

    def prepare(self) -> None:
        _ = self.problem, self.forest()

    def columns(self) -> Iterable[str]:
        return [self.field.column] if self.field else []

    def findings(self) -> Iterator[Finding]:
        worse = [(g.shortfall, g.name) for g in self.groups if g.shortfall and g.does_worse]
        for shortfall, name in sorted(worse, key=lambda entry: entry[0].p)[:2]:
            text = msg(
                "{column} “{group}” does significantly worse: {metric} is {value}, against {elsewhere} elsewhere (corrected p {p}).",
                column=self._title,
                group=name,
                metric=shortfall.metric.name,
                value=Figure(shortfall.value),
                elsewhere=Figure(shortfall.elsewhere),
                p=p_text(shortfall.p),
            )
            yield Finding("group_does_worse", CAUTION, text, Place("groups", name))

    def table(
        self, tables: Tables, counts: bool = True, metrics: Sequence[MatrixMetric] | None = None
    ) -> Table:
        """With each group's counts and test, and these metrics or else all."""
        words, groups = tables.words, self.groups
        metrics = self.metrics if metrics is None else metrics
        columns = [(Column(words(self._title), "text"), [Cell(g.name) for g in groups])]
        if counts and any(map(_remark, groups)):
            columns.append(
                (Column(words(msg("Note")), "text"), [Cell(words(_remark(g))) for g in groups])
            )
        if metrics:
            columns.append((Column(words(msg("Cases"))), [count_cell(g.total) for g in groups]))
        if counts:
            names: tuple[Text, ...] = (
                CELLS if self.evaluation.counts else (msg("Correct"), msg("Wrong"))
            )
            numbers = zip(
                *(g.counts or (g.correct, g.total - g.correct) for g in groups), strict=True
            )
            for name, column in zip(names, numbers, strict=True):
                columns.append((Column(words(name)), list(map(count_cell, column))))
            for outcomes in zip(*(g.outcomes for g in groups), strict=True):
                statuses = [Cell(words(STATUS_NAMES[each.status])) for each in outcomes]
                columns.append((Column(words(outcomes[0].target.text), "text"), statuses))
        bracketed = needs_brackets(e for group in groups for e in group.estimates.values())
        for metric in metrics:
            title = Column(words(short_name(self.evaluation, metric)), "estimate")
            columns.append(
                (title, [tables.estimate_cell(g.estimates[metric.id], bracketed) for g in groups])
            )
        if counts:
            tests = [
                tables.figure_cell(g.shortfall.p, "p") if g.shortfall else Cell("") for g in groups
            ]
            columns.append((Column(words(msg("Corrected p"))), tests))
        return Table(
            tuple(title for title, _ in columns),
            tuple(zip(*(cells for _, cells in columns), strict=True)),
        )

    def blocks(self, page: Page) -> Iterator[Block]:
        if self.groups:
            yield page.paragraph(self.verdict)
            yield self.table(page.tables, counts=False)
            yield self.table(page.tables, metrics=())
            yield page.picture(CHARTS["groups"], (6.4, 1.3 + 0.2 * min(len(self.groups), 20)))

    def json(self, words: Wording) -> Json:
        def of_group(group: Group) -> Json:
            test = {"does_worse": group.does_worse, "p": group.shortfall and group.shortfall.p}
            found = (
                figures_json(self.evaluation_of(group.name), words) | {"small": group.small} | test
            )
            targets = [outcome.json() for outcome in group.outcomes]
            return found | ({"targets": targets} if targets else {})

        return (
            {"groups": {group.name: of_group(group) for group in self.groups}}
            if self.groups
            else {}
        )

    def methods(self) -> Iterator[Message]:
        if self.groups:
            yield msg(
                "Each group was compared with all the others by one-sided Fisher tests, with Holm’s correction."
            )

    def metric(self, metric_id: str) -> MatrixMetric:
        return next((each for each in self.metrics if each.id == metric_id), self.metrics[0])

    def forest(self, metric_id: str = RECALL.id) -> Forest | None:
        if not self.groups:
            return None
        metric = self.metric(metric_id)
        rows = (
            ForestRow(g.name, g.estimates[metric.id], g.small, g.does_worse) for g in self.groups
        )
        return Forest(self._title, metric, tuple(rows), self.pooled.estimator.value(metric))

    def add_to(self, scene: Scene) -> Scene:
        return replace(scene, forest=self.forest())

    @lazy
    def pooled(self) -> Evaluation:
        return self.evaluation.narrowed(self._others)

    def evaluation_of(self, group: str) -> Evaluation:
        assert self.field
        return self.evaluation.narrowed((*self._others, OneOf(self.field, (group,))))

    def _outcomes(self, group: str, estimator: Estimator) -> tuple[Outcome, ...]:
        """Only a target on the scores needs another pass over the rows."""
        return tuple(
            Outcome(target, estimator.estimate(metric))
            if (metric := MATRIX_METRICS.get(target.metric)) and metric in self.evaluation.metrics
            else outcome_of(target, self.evaluation_of(group))
            for target in self.project.settings(Requirements).targets
        )

    @property
    def _title(self) -> Text:
        assert self.field
        return field_name(self.field)

    @property
    def _others(self) -> Slice:
        assert self.evaluation.view and self.field
        return without_group(self.evaluation.view.slice, self.field)

    def _matrices(self, field: Field) -> Iterator[tuple[str, Matrix]]:
        """One group at a time: a table of groups × classes² would not fit for many classes."""
        dataset, answers = self.evaluation.dataset, self.evaluation.narrowed(ALL).answers
        assert dataset and answers
        levels, labels = (
            dataset.reader(field, self.progress).levels(),
            self.evaluation.matrix.labels,
        )
        actual, called, weights = answers.actual(), answers.called(), dataset.cases.weights
        is_kept = np.logical_and.reduce([called != NO_CALL, *map(dataset.meeting, self._others)])
        codes = np.where(is_kept, levels.codes, np.int16(len(levels.names)))
        ends = np.cumsum(np.bincount(codes, minlength=len(levels.names) + 1))
        parts = np.split(np.argsort(codes, kind="stable"), ends[:-1])
        for name, entries in zip(levels.names, parts[:-1], strict=True):
            self.progress.step()
            if len(entries):
                counted = None if weights is None else weights[entries]
                yield (
                    name,
                    Matrix(
                        labels,
                        tally([actual[entries], called[entries]], (len(labels),) * 2, counted),
                    ),
                )


def _remark(group: Group) -> Text:
    if group.shortfall and group.does_worse:
        return msg("Worse in {metric}", metric=group.shortfall.metric.name)
    return msg("Small group") if group.small else ""


def _shortfalls(rates: Array, tested: tuple[MatrixMetric, ...]) -> dict[int, Shortfall]:
    """`rates` holds (right, of how many) for each group and tested metric."""
    tests = []
    for index, row in enumerate(rates):
        for metric, own, everyone in zip(tested, row, rates.sum(axis=0), strict=True):
            (right, whole), (other_right, other_whole) = own.tolist(), (everyone - own).tolist()
            if whole and other_whole:
                p = fisher_greater(other_right, other_whole, right, whole)
                tests.append(
                    (index, Shortfall(metric, right / whole, other_right / other_whole, p))
                )
    tests.sort(key=lambda test: test[1].p, reverse=True)
    adjusted = holm([shortfall.p for _, shortfall in tests])
    return {
        index: replace(shortfall, p=p)
        for (index, shortfall), p in zip(tests, adjusted, strict=True)
    }
