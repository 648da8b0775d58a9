"""Each group's results, and whether any does worse than the others."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.data.cases import Grouping, tally
from engine.data.matrix import Array, Counts, Matrix
from engine.project.evaluation import Evaluation
from engine.project.model_cases import Measured
from engine.stats.many_class import ACCURACY
from engine.stats.records import Estimate, MatrixMetric
from engine.stats.significance import ALPHA, fisher_greater, holm
from engine.stats.two_class import RECALL, SPECIFICITY_METRIC
from engine.text import Listing, Message, msg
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
    shortfall: Shortfall | None = None  # The most significant of its tests.

    @property
    def does_worse(self) -> bool:
        return self.shortfall is not None and self.shortfall.p < ALPHA


@dataclass(frozen=True)
class Groups:
    column: str
    metrics: tuple[MatrixMetric, ...]
    groups: tuple[Group, ...]
    tested: tuple[MatrixMetric, ...]

    @property
    def verdict(self) -> Message:
        worse = [group.name for group in self.groups if group.does_worse]
        template = (
            msg("Significantly worse than the others in {metrics}: {groups}.")
            if worse
            else msg("No group is shown to do worse than the others in {metrics}.")
        )
        names = Listing(tuple(metric.name for metric in self.tested), " / ")
        return template.fill(metrics=names, groups=quoted(worse))


def compare_groups(evaluation: Evaluation) -> Groups | None:
    """Over all the groups, even while the view is narrowed to one."""
    project = evaluation.project
    if project.cases is None or project.cases.grouping is None or project.is_what_if:
        return None
    grouping = project.cases.grouping
    metrics = tuple(
        metric
        for metric in evaluation.first_metrics
        if isinstance(metric, MatrixMetric) and metric.id not in ("error_rate", "fbeta", "kappa")
    )
    # With two classes accuracy moves with the share of positives, which is no fault of the model.
    tested = (ACCURACY,) if evaluation.positive is None else (RECALL, SPECIFICITY_METRIC)
    groups, rates = [], []
    matrices = _matrices(Measured(replace(project, group=None)), grouping)
    for name, matrix in zip(grouping.names, matrices, strict=True):
        estimator = evaluation.estimator_of(matrix, evaluation.positive)
        counts = None if evaluation.positive is None else matrix.against_rest(evaluation.positive)
        small = matrix.total < SMALL_GROUP or bool(counts and min(matrix.row_totals) < SMALL_CLASS)
        estimates = {metric.id: estimator.estimate(metric) for metric in metrics}
        groups.append(
            Group(name, matrix.total, int(matrix.counts.trace()), counts, small, estimates)
        )
        rates.append([estimator.quotient(metric) for metric in tested])
    shortfalls = _shortfalls(np.array(rates, dtype=np.int64), tested)
    marked = (replace(group, shortfall=shortfalls.get(i)) for i, group in enumerate(groups))
    return Groups(grouping.column, metrics, tuple(marked), tested)


def _matrices(measured: Measured, grouping: Grouping) -> Iterator[Matrix]:
    actual, weights = measured.actual(), measured.cases.weights
    predicted = measured.predicted(measured.cases.models[0], measured.project.threshold)
    size = len(measured.labels)
    # One group at a time: a table of groups × classes² would not fit for many classes.
    order = np.argsort(grouping.codes, kind="stable")
    ends = np.cumsum(np.bincount(grouping.codes, minlength=len(grouping.names)))
    for rows in np.split(order, ends[:-1]):
        counted = None if weights is None else weights[rows]
        yield Matrix(measured.labels, tally([actual[rows], predicted[rows]], (size, size), counted))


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
