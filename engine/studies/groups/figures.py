"""Each group's own figures."""

from dataclasses import dataclass, replace

import numpy as np

from engine.data.cases import NO_CALL, Cases, tally
from engine.data.dataset import Dataset
from engine.data.matrix import Array, Counts, Matrix
from engine.data.slices import ALL, Field, OneOf, Slice, field_of
from engine.project.evaluation import Evaluation
from engine.project.subject import Measured
from engine.stats.intervals.estimates import Clustering, Estimator
from engine.stats.intervals.sampling import estimator_for
from engine.stats.metrics.records import Estimate, MatrixMetric, Metric
from engine.stats.metrics.scores import ScoreMetric, score_estimate
from engine.stats.metrics.undecided import UndecidedMetric
from engine.stats.thresholds.targets import Requirements
from engine.studies.thresholds.targets import Outcome, outcome_of
from engine.system.lazy import Memo
from engine.system.progress import Progress

# With more, a table of classes² for each group would be nearly all zeros.
DENSE_CLASSES = 64


@dataclass(frozen=True, eq=False)
class Group:
    """Its counts are of the cases seen. Its estimates and fractions are weighted, if the cases are."""

    name: str  # As a filter takes it.
    title: str
    all_cases: Array  # By actual class, as are the decided `cases` and those that are `right`.
    cases: Array
    right: Array
    counts: Counts | None
    estimates: dict[str, Estimate]
    fractions: dict[str, tuple[float, float]]  # The part and the whole of each proportion.
    outcomes: tuple[Outcome, ...]  # Of the user's targets.

    @property
    def total(self) -> int:
        return int(self.cases.sum())


def split(dataset: Dataset, field: Field, others: Slice, progress: Progress) -> dict[str, Cases]:
    """Splits the cases.

    The latest split is kept, with its curves, so that a new threshold reads no rows.
    """

    def parts() -> dict[str, Cases]:
        levels = dataset.reader(field, progress).levels()
        codes = levels.codes
        for condition in others:
            codes = np.where(dataset.meeting(condition, progress), codes, len(levels.names))
        ends = np.cumsum(tally([codes], (len(levels.names) + 1,), None))
        entries = np.split(np.argsort(codes, kind="stable"), ends[:-1])
        found = {}
        is_checked = any(map(dataset.listed_for, (field, *map(field_of, others))))
        for name, own in zip(levels.names, entries[:-1], strict=True):
            progress.step()
            group = (*others, OneOf(field, (name,)))
            cases = dataset.cases_in(group, progress) if is_checked else dataset.cases.take(own)
            if cases.total:
                found[name] = cases
        return found

    latest = dataset.cases.memo.get(("split",), lambda: Memo(1))
    return latest.get((dataset.table, field, others), parts)


def on_cases(evaluation: Evaluation, cases: Cases) -> Evaluation:
    """Returns the same model under the same rule, as if these were all of its data set."""
    project, subject, dataset = evaluation.project, evaluation.subject, evaluation.dataset
    assert dataset and isinstance(subject, Measured)
    if not is_dense(evaluation):
        cases = replace(cases)  # A copy, so that the kept one does not hold on to its tables.
    alone = replace(project, datasets=(replace(dataset, cases=cases),))
    return Evaluation(alone, subject.on(ALL))


def is_dense(evaluation: Evaluation) -> bool:
    return len(evaluation.classes.items) <= DENSE_CLASSES


def group_of(name: str, title: str, own: Evaluation, metrics: tuple[Metric, ...]) -> Group:
    if is_dense(own):
        matrix, occurring, estimator = own.matrix, np.arange(own.matrix.size), own.estimator
    else:
        (matrix, occurring), project = _occurring(own), own.project
        if own.is_weighted:
            matrix = replace(matrix, squares=_occurring(own.squared)[0])
        clustering = Clustering(None) if own.is_clustered else None
        estimator = estimator_for(
            matrix, own.positive, project.error_costs.beta, project.intervals, clustering=clustering
        )
    estimates = {metric.id: _estimate(metric, own, estimator) for metric in metrics}
    outcomes = tuple(
        outcome_of(target, own, estimates.get(target.metric))
        for target in own.project.settings(Requirements).targets
    )
    cases, right = np.zeros((2, len(own.classes.names_in_view)), np.int64)
    seen = (
        own.seen.matrix if is_dense(own) else _occurring(own.seen)[0] if own.is_weighted else matrix
    )
    cases[occurring], right[occurring] = seen.row_totals, seen.counts.diagonal()
    counts = None if own.positive is None else seen.against_rest(own.positive)
    shares = (m for m in metrics if isinstance(m, MatrixMetric) and m.uncertainty == "proportion")
    quotients = {metric.id: estimator.quotient(metric) for metric in shares}
    kind = float if own.is_weighted else int
    fractions = {key: (kind(part), kind(whole)) for key, (part, whole) in quotients.items()}
    assert own.seen.predictions
    all_cases = np.array(own.classes.folded(own.seen.predictions.by_class()))
    return Group(name, title, all_cases, cases, right, counts, estimates, fractions, outcomes)


def _estimate(metric: Metric, own: Evaluation, estimator: Estimator) -> Estimate:
    if isinstance(metric, MatrixMetric):
        return estimator.estimate(metric)
    if isinstance(metric, UndecidedMetric):
        return own.estimate(metric)
    if isinstance(metric, ScoreMetric) and own.curve is not None and not own.is_clustered:
        return score_estimate(metric, own.curve, own.project.intervals)  # Not all of them.
    return own.score_estimates.get(metric.id, Estimate(metric, None))


def _occurring(own: Evaluation) -> tuple[Matrix, Array]:
    """Returns the matrix of the classes that occur, and their places."""
    assert own.predictions
    names, called, weights = (
        own.classes.names_in_view,
        own.predictions.called(),
        own.predictions.cases.amounts,
    )
    has_call = called != NO_CALL
    sides = own.predictions.actual()[has_call], called[has_call]
    occurring = np.union1d(np.union1d(*sides), [0, 1])
    table = tally(
        [np.searchsorted(occurring, side) for side in sides],
        (len(occurring),) * 2,
        None if weights is None else weights[has_call],
    )
    return Matrix(tuple(names[place] for place in occurring), table), occurring
