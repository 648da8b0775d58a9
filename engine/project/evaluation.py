"""The one result that the window, the reports and the JSON all read.

It never changes. Its parts are worked out when first read, so a keystroke pays only for
what is on the screen.
"""

from dataclasses import dataclass

import numpy as np

from engine.data.curve import Curve
from engine.data.matrix import Array, Counts, Matrix
from engine.project.model_cases import Measured, rest_label
from engine.project.project import Pin, Project
from engine.stats import catalogue
from engine.stats.estimates import Estimator, ManyClassEstimator, TwoClassEstimator, estimator_for
from engine.stats.forecast import Forecast, forecast
from engine.stats.intervals import SEED
from engine.stats.records import Estimate, MatrixMetric, Metric
from engine.stats.score_metrics import SCORE_METRICS, score_estimate
from engine.stats.thresholds import Goal, Search
from engine.system.lazy import lazy
from engine.text import Text, msg
from engine.text.messages import shorten


@dataclass(frozen=True)
class Pinned:
    pin: Pin
    positive: int | None
    estimator: Estimator

    def title(self, length: int = 200) -> Text:
        name = shorten(self.pin.name, length)
        return msg("What-if: {name}", name=name) if self.pin.what_if else name


class Evaluation:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.measured = None if project.cases is None else Measured(project)
        self.against_rest = len(project.classes) > 2 and project.positive is not None
        self.positive = 0 if self.against_rest else project.positive

    @lazy
    def all_classes(self) -> Matrix:
        """Class by class, even while one class is studied against the rest."""
        if self.project.typed is not None:
            return Matrix(self.project.labels, self.project.typed)
        assert self.measured
        if self.against_rest:
            return self.measured.all_classes(self.measured.cases.models[0])
        return self.measured_matrix

    @lazy
    def measured_matrix(self) -> Matrix:
        assert self.measured
        return self.measured.matrix(self.measured.cases.models[0], self.measured.project.threshold)

    @lazy
    def matrix(self) -> Matrix:
        """The matrix in view."""
        if self.project.typed is None:
            return self.measured_matrix
        if not self.against_rest:
            return self.all_classes
        index = self.project.positive or 0
        label = self.project.labels[index]
        return Matrix((label, rest_label(label)), self.all_classes.against_rest(index).table())

    @lazy
    def counts(self) -> Counts | None:
        return None if self.positive is None else self.matrix.against_rest(self.positive)

    @property
    def positive_label(self) -> str:
        return "" if self.positive is None else self.matrix.labels[self.positive]

    @property
    def negative_label(self) -> str:
        return "" if self.positive is None else self.matrix.labels[1 - self.positive]

    @lazy
    def curve(self) -> Curve | None:
        """The data's curve. It is still there during a what-if, which does not lie on it."""
        if self.measured is None or self.positive is None:
            return None
        return self.measured.curve(self.measured.cases.models[0])

    @lazy
    def threshold(self) -> float | None:
        """The threshold that made the matrix in view, if one did."""
        return None if self.curve is None or self.project.is_what_if else self.project.threshold

    @lazy
    def threshold_shown(self) -> float | None:
        """The threshold, or one that gives the same counts as the file's own predictions."""
        curve, counts = self.curve, self.counts
        if self.threshold is not None or curve is None or counts is None:
            return self.threshold
        if self.project.is_what_if:
            return None
        if curve.counts_at(0.5) == counts:
            return 0.5
        index = max(
            int(np.searchsorted(running, running.dtype.type(count)))
            for running, count in ((curve.tp, counts.tp), (curve.fp, counts.fp))
        )
        threshold = curve.shortest_threshold(index)
        return threshold if curve.counts_at(threshold) == counts else None

    @lazy
    def goal(self) -> Goal | None:
        """The goal for which the threshold in view is the best."""
        project, fit = self.project, self.project.fit
        if fit is None or self.threshold is None or project.positive is None:
            return None
        in_view = (project.classes[project.positive].members, project.group)
        return fit.goal if (fit.positive, fit.group) == in_view else None

    def search(self, goal: Goal) -> Search:
        return Search(goal, self.project.stakes, self.project.intervals)

    def estimator_of(self, matrix: Matrix, positive: int | None, seed: int = SEED) -> Estimator:
        project = self.project
        return estimator_for(matrix, positive, project.stakes.beta, project.intervals, seed)

    @lazy
    def estimator(self) -> Estimator:
        return self.estimator_of(self.matrix, self.positive)

    @lazy
    def all_classes_estimator(self) -> Estimator:
        if self.against_rest:
            return ManyClassEstimator(self.all_classes, self.project.intervals)
        return self.estimator

    @lazy
    def score_estimates(self) -> dict[str, Estimate]:
        """Empty during a what-if: they describe the data, not the typed counts."""
        if self.measured is None or self.project.is_what_if:
            return {}
        return self.score_estimates_of(self.measured, 0)

    def score_estimates_of(self, measured: Measured, model_index: int) -> dict[str, Estimate]:
        model, rule = measured.cases.models[model_index], self.project.intervals
        estimates = []
        if self.positive is None:
            if scores := measured.many_class_scores(model):
                estimates = scores.estimates(rule)
        elif (curve := measured.curve(model)) is not None:
            estimates = [
                score_estimate(metric, curve, rule)
                for metric in SCORE_METRICS
                if curve.is_probability or not metric.needs_probabilities
            ]
        return {estimate.metric.id: estimate for estimate in estimates}

    @lazy
    def first_metrics(self) -> tuple[Metric, ...]:
        first = catalogue.MANY_CLASS_FIRST if self.positive is None else catalogue.TWO_CLASS_FIRST
        return *first, *self._score_metrics[:2]

    def headline(self, clinical: bool) -> tuple[Metric, ...]:
        if clinical and self.positive is not None:
            return *catalogue.CLINICAL_FIRST, *self._score_metrics[:1]
        return self.first_metrics

    @lazy
    def more_metrics(self) -> tuple[Metric, ...]:
        more = catalogue.MANY_CLASS_MORE if self.positive is None else catalogue.TWO_CLASS_MORE
        return *self._score_metrics[2:], *more

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return *self.first_metrics, *self.more_metrics

    @property
    def _score_metrics(self) -> list[Metric]:
        return [estimate.metric for estimate in self.score_estimates.values()]

    def estimate(self, metric: Metric) -> Estimate:
        if isinstance(metric, MatrixMetric):
            return self.estimator.estimate(metric)
        return self.score_estimates[metric.id]

    def class_values(self, metric: MatrixMetric) -> Array:
        """The metric for every class against the rest; NaN where it is undefined."""
        assert metric.formula
        return metric.formula.evaluate(self.all_classes.per_class, self.project.stakes.beta)

    def class_estimator(self, index: int) -> Estimator:
        counts = self.all_classes.against_rest(index)
        return TwoClassEstimator(counts, self.project.stakes.beta, self.project.intervals)

    @lazy
    def pinned(self) -> tuple[Pinned, ...]:
        return tuple(map(self._pinned, self.project.pins))

    def _pinned(self, pin: Pin) -> Pinned:
        positive = pin.positive
        if self.positive_label in pin.matrix.labels:
            positive = pin.matrix.labels.index(self.positive_label)
        # Its own seed: the draws of two independent samples must be independent too.
        return Pinned(pin, positive, self.estimator_of(pin.matrix, positive, SEED + 1))

    def is_comparable(self, pinned: Pinned) -> bool:
        """A 2×2 and a matrix of many classes measure different tasks."""
        return (pinned.positive is None) == (self.positive is None)

    def pinned_value(self, pinned: Pinned, metric: Metric) -> float | None:
        if not (isinstance(metric, MatrixMetric) and self.is_comparable(pinned)):
            return None
        return pinned.estimator.value(metric)

    def change_since(self, pinned: Pinned, metric: Metric) -> float | None:
        before, now = self.pinned_value(pinned, metric), self.estimate(metric).value
        if before is None or now is None or np.isnan(now - before):
            return None
        return now - before

    @lazy
    def forecast(self) -> Forecast | None:
        if self.counts is None:
            return None
        return forecast(self.counts, self.project.service, self.project.stakes)

    def prepared(self) -> "Evaluation":
        """Do the passes over the rows now, so that a worker can spare the window them."""
        _ = self.matrix, self.all_classes, self.curve, self.score_estimates
        if self.measured:
            for rival in self.measured.cases.models[1:]:
                self.measured.curve(rival)
        return self
