"""The figures as they could be at worst, had the model answered the cases that it left blank.

A target is judged on these, so that no model meets one by not answering.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.data.cases import NO_CALL, Cases, Model
from engine.data.matrix import Amount, Array, Matrix
from engine.project.evaluation import Evaluation
from engine.project.model_cases import ModelCases
from engine.stats.metrics.records import Estimate, MatrixMetric, Metric
from engine.stats.metrics.scores import CALIBRATION_INTERCEPT, CALIBRATION_SLOPE, ScoreMetric
from engine.stats.metrics.undecided import UNDECIDED_RATE
from engine.system.lazy import lazy

# With many classes, these do not depend on which wrong class a case is given.
_BY_ROW_ALONE = frozenset(
    {"accuracy", "error_rate", "balanced_accuracy", "macro_recall", "weighted_recall"}
    | {"micro_precision", "micro_recall", "micro_f1", "pabak"}
)


class Fillings(NamedTuple):
    """Ways in which the blanks could have been answered. The first has them all wrong."""

    blanks: int
    ways: tuple[Evaluation, ...]
    # Where no one way is sure to be the worst, a figure that is worse than any of them.
    bound: Estimate | None = None


def blanks_counted(evaluation: Evaluation, metric: Metric) -> int:
    """Counts the cases that the metric leaves out for want of an output, and a target does not."""
    predictions, dataset = evaluation.seen.predictions, evaluation.dataset
    if predictions is None or dataset is None or dataset.omits_blanks or evaluation.is_what_if:
        return 0
    of_scores = isinstance(metric, ScoreMetric) or predictions.reads_scores
    return int(sum(predictions.count_blanks(of_scores)))


def fillings(evaluation: Evaluation, metric: Metric, is_floor: bool) -> Fillings | None:
    predictions, blanks = evaluation.predictions, blanks_counted(evaluation, metric)
    if predictions is None or not blanks:
        return None
    is_of_scores = isinstance(metric, ScoreMetric)
    wants_it_better = metric.better == ("higher" if is_floor else "lower")
    unknown = Estimate(metric, None)
    if metric in (CALIBRATION_SLOPE, CALIBRATION_INTERCEPT):
        return Fillings(blanks, (evaluation,), unknown)
    if is_of_scores or metric is UNDECIDED_RATE:
        filled = _with_worst_scores(predictions) if is_of_scores else _AsUndecided(predictions)
        bound = None if wants_it_better else unknown
        return Fillings(blanks, (evaluation.with_predictions(filled),), bound)
    if evaluation.positive is not None:
        calls = [(1, 0)] if wants_it_better else [(1, 0), (0, 0), (1, 1), (0, 1)]
        called = (_Called(predictions, np.array(each)) for each in calls)
        # A blank might also have been deferred, which only a target on errors is safe from.
        is_covered = wants_it_better or evaluation.undecided is None
        ways = tuple(map(evaluation.with_predictions, called))
        return Fillings(blanks, ways, None if is_covered else unknown)
    others = evaluation.matrix.counts.copy()
    np.fill_diagonal(others, -1)
    wrong = evaluation.with_predictions(_Called(predictions, others.argmax(axis=1)))
    if not wants_it_better:
        return Fillings(blanks, (wrong,), unknown)
    if isinstance(metric, MatrixMetric) and metric.id not in _BY_ROW_ALONE:
        return Fillings(blanks, (wrong,), _in_every_wrong_cell(evaluation, metric))
    return Fillings(blanks, (wrong,))


def with_uncalled_wrong(evaluation: Evaluation) -> Evaluation:
    """Gives every case that has no call, unanswered or undecided, a wrong one."""
    assert evaluation.predictions
    return evaluation.with_predictions(_AllCalled(evaluation.predictions))


class _AllCalled(ModelCases):
    def __init__(self, own: ModelCases) -> None:
        super().__init__(own.cases, own.model, own.classes, own.rule, dataset=own.dataset)
        self._own = own

    def over(self, cases: Cases) -> ModelCases:
        return _AllCalled(self._own.over(cases))

    @lazy
    def matrix(self) -> Matrix:
        own, rows = self._own.matrix, np.arange(self._own.matrix.size)
        counts = own.counts.copy()
        counts[rows, rows - 1] += self.classes.folded(self.by_class(self._own.called() == NO_CALL))
        return Matrix(own.labels, counts)

    def called(self) -> Array:
        calls = self._own.called()
        return np.where(calls == NO_CALL, (self.actual() - 1) % self.matrix.size, calls)


class _Called(ModelCases):
    """Each unanswered case has the call that `calls` gives for its row of the matrix."""

    def __init__(self, own: ModelCases, calls: Array) -> None:
        super().__init__(own.cases, own.model, own.classes, own.rule, dataset=own.dataset)
        self._own, self._call_of_row = own, calls

    def over(self, cases: Cases) -> ModelCases:
        return _Called(self._own.over(cases), self._call_of_row)

    @lazy
    def matrix(self) -> Matrix:
        counts = self._own.matrix.counts.copy()
        blanks = self.classes.folded(self.count_blanks(self.reads_scores))
        counts[np.arange(len(counts)), self._call_of_row] += blanks
        return Matrix(self._own.matrix.labels, counts)

    def called(self) -> Array:
        is_blank = self.lacks_output(self.reads_scores)
        return np.where(is_blank, self._call_of_row[self.actual()], self._own.called())


class _AsUndecided(ModelCases):
    def __init__(self, own: ModelCases) -> None:
        super().__init__(own.cases, own.model, own.classes, own.rule, dataset=own.dataset)
        self._own = own

    def over(self, cases: Cases) -> ModelCases:
        return _AsUndecided(self._own.over(cases))

    @property
    def undecided_in_file(self) -> Array:
        is_blank, undecided = self.lacks_output(self.reads_scores), self._own.undecided_in_file
        return is_blank if undecided is None else is_blank | undecided

    @lazy
    def undecided_by_class(self) -> tuple[Amount, ...]:
        key = "undecided or blank", self._given, self.reads_scores, self.classes.items
        return self.cases.memo.get(key, lambda: self.by_class(self.undecided_in_file))


def _with_worst_scores(predictions: ModelCases) -> ModelCases:
    """Each blank takes the end of the scale that speaks against its case's actual class."""
    model, cases = predictions.model, predictions.cases

    def fill() -> Model:
        is_blank, positive = predictions.lacks_output(True), predictions.classes.positive_in_view
        low = min(np.fmin.reduce(column) for column in model.scores.values())
        high = max(np.fmax.reduce(column) for column in model.scores.values())
        if 0 <= low <= high <= model.certainty and not model.is_measurement:
            low, high = 0.0, model.certainty
        else:
            low, high = np.nextafter(low, -np.inf), np.nextafter(high, np.inf)
        scores = {}
        for code, column in model.scores.items():
            should_be_high = cases.actual == code
            if positive is not None:
                should_be_high = (predictions.actual() == positive) != predictions.is_below
            scores[code] = np.where(is_blank, np.where(should_be_high, low, high), column)
        return replace(model, scores=scores)

    key = "worst scores", model, predictions.classes, predictions.rule.ranking
    return predictions.of_other(cases, cases.memo.get(key, fill))


def _in_every_wrong_cell(evaluation: Evaluation, metric: MatrixMetric) -> Estimate:
    def filled(own: Evaluation) -> Matrix:
        blanks = own.table[:, -1:] * ~np.eye(own.matrix.size, dtype=bool)
        return Matrix(own.matrix.labels, own.matrix.counts + blanks)

    squares = filled(evaluation.squared) if evaluation.is_weighted else None
    return evaluation.estimator_of(replace(filled(evaluation), squares=squares)).estimate(metric)
