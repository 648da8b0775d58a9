"""A subject's figures, which the window, the reports and the JSON all read.

An evaluation never changes. Its parts are worked out when first read, so a keystroke pays only
for what is on the screen.
"""

import numpy as np
from msgspec import structs

from engine.data.curve import Curve
from engine.data.dataset import Dataset
from engine.data.matrix import Array, Counts, Matrix
from engine.data.record import ImportRecord
from engine.data.slices import Slice
from engine.project.model_cases import ModelCases
from engine.project.project import Project
from engine.project.rule import Cut, Fit
from engine.project.subject import Measured, Subject, Typed, View
from engine.stats import catalogue
from engine.stats.estimates import Estimator, ManyClassEstimator, TwoClassEstimator, estimator_for
from engine.stats.intervals import SEED
from engine.stats.likely_curve import LikelyCurve, likely_through
from engine.stats.records import Estimate, MatrixMetric, Metric
from engine.stats.score_metrics import SCORE_METRICS, score_estimate
from engine.stats.thresholds import Goal, Search
from engine.system.lazy import lazy


class Evaluation:
    """Of the subject in view, unless another is given: a rival, a group or a pin."""

    def __init__(self, project: Project, subject: Subject | None = None, seed: int = SEED) -> None:
        self.project, self.subject, self._seed = project, subject or project.subject, seed
        self.classes = (
            self.subject.classes if isinstance(self.subject, Typed) else project.data_classes
        )
        self.against_rest = self.classes.against_rest
        self.positive = self.classes.positive_in_view

    @property
    def view(self) -> View | None:
        """The measurement, or the one under a what-if."""
        return self.subject.based_on if isinstance(self.subject, Typed) else self.subject.view

    @property
    def dataset(self) -> Dataset | None:
        return self.project.dataset_named(self.view.dataset) if self.view else None

    @property
    def record(self) -> ImportRecord | None:
        return self.dataset.record if self.dataset else None

    @property
    def is_what_if(self) -> bool:
        return isinstance(self.subject, Typed) and self.subject.is_what_if

    @lazy
    def basis(self) -> "Evaluation":
        """The measurement that a what-if was typed over."""
        return Evaluation(self.project.as_measured())

    @lazy
    def answers(self) -> ModelCases | None:
        if isinstance(self.subject, Typed):
            return self.basis.answers if self.is_what_if else None
        view = self.subject.view
        cases = self.project.dataset_named(view.dataset).cases_in(view.slice)
        return ModelCases(cases, cases.model(view.model), self.classes, self.subject.rule)

    def narrowed(self, conditions: Slice) -> "Evaluation":
        """The same model under the same rule, on other cases of its data set."""
        assert isinstance(self.subject, Measured)
        view = structs.replace(self.subject.view, slice=conditions)
        return Evaluation(self.project, Measured(view, self.subject.rule))

    @lazy
    def rivals(self) -> tuple["Evaluation", ...]:
        """The other models on the same cases, where they can call these classes."""
        if isinstance(self.subject, Typed):
            return self.basis.rivals if self.is_what_if else ()
        assert self.dataset
        view, project = self.subject.view, self.project
        others = (
            Evaluation(project, project.measured(structs.replace(view, model=name)))
            for name in self.dataset.cases.model_names
            if name != view.model
        )
        return tuple(other for other in others if other.answers and other.answers.has_calls)

    @property
    def model_name(self) -> str:
        return self.view.model if self.view else ""

    @property
    def model_title(self) -> str:
        """What the user reads; edits take the name."""
        return self.dataset.title_of(self.model_name) if self.dataset else ""

    @lazy
    def all_classes(self) -> Matrix:
        """Class by class, even while one class is studied against the rest."""
        if isinstance(self.subject, Typed):
            return Matrix(self.classes.names, self.subject.counts)
        assert self.answers
        # A rival with a lone score knows only its class and the rest.
        has_classes = self.against_rest and self.answers.model.predicted is not None
        return self.answers.all_classes if has_classes else self.answers.matrix

    @lazy
    def matrix(self) -> Matrix:
        """The matrix in view."""
        if self.answers and not self.is_what_if:
            return self.answers.matrix
        if not self.against_rest:
            return self.all_classes
        counts = self.all_classes.against_rest(self.classes.positive or 0)
        return Matrix(self.classes.names_in_view, counts.table())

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
        return self.answers.curve if self.answers and self.positive is not None else None

    @lazy
    def likely(self) -> LikelyCurve | None:
        """An estimate of the curve, through the user's own counts, where there are no scores."""
        counts, subject = self.counts, self.subject
        if counts is None or self.curve is not None:
            return None
        if isinstance(subject, Typed) and subject.moved_from is not None:
            counts = Matrix(self.classes.names, subject.moved_from).against_rest(self.positive or 0)
        return likely_through(counts)

    @property
    def is_estimated(self) -> bool:
        """Whether the counts in view are another point of the likely curve."""
        return isinstance(self.subject, Typed) and self.subject.moved_from is not None

    @property
    def cut(self) -> Cut | None:
        """The rule that made the matrix in view, if a threshold did."""
        rule = self.subject.rule if isinstance(self.subject, Measured) else None
        return rule if isinstance(rule, Cut) else None

    @property
    def threshold(self) -> float | None:
        return self.cut.threshold if self.cut else None

    @property
    def is_flipped(self) -> bool:
        ranking = self.answers.rule.ranking if self.answers else None
        return ranking is not None and ranking.is_flipped

    @lazy
    def threshold_shown(self) -> float | None:
        """A fitted one in the fewest digits, or one that gives the file's own predictions."""
        curve, counts = self.curve, self.counts
        if self.own_fit and self.threshold is not None and curve is not None:
            return curve.shortest_threshold(curve.index_at(self.threshold))
        if self.threshold is not None or curve is None or counts is None:
            return self.threshold
        if self.is_what_if:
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
    def own_fit(self) -> Fit | None:
        """The threshold's fit, if it was made on the very cases and class in view."""
        fit, dataset, studied = self.cut and self.cut.fit, self.dataset, self.classes.studied
        if not (fit and dataset and self.view and studied):
            return None
        here = dataset.version, set(self.view.slice), set(studied.members)
        return fit if (fit.version, set(fit.slice), set(fit.positive)) == here else None

    @property
    def goal(self) -> Goal | None:
        """What the threshold was chosen for, on these cases or on others."""
        return self.cut.fit.goal if self.cut and self.cut.fit else None

    def search(self, goal: Goal) -> Search:
        return Search(goal, self.project.stakes, self.project.intervals)

    def estimator_of(self, matrix: Matrix) -> Estimator:
        stakes, intervals = self.project.stakes, self.project.intervals
        return estimator_for(matrix, self.positive, stakes.beta, intervals, self._seed)

    @lazy
    def estimator(self) -> Estimator:
        return self.estimator_of(self.matrix)

    @lazy
    def all_classes_estimator(self) -> Estimator:
        if self.against_rest:
            return ManyClassEstimator(self.all_classes, self.project.intervals)
        return self.estimator

    @lazy
    def score_estimates(self) -> dict[str, Estimate]:
        """Empty during a what-if: they describe the data, not the typed counts."""
        if self.answers is None or self.is_what_if:
            return {}
        rule, estimates = self.project.intervals, []
        if self.positive is None:
            if scores := self.answers.many_class_scores():
                estimates = scores.estimates(rule)
        elif (curve := self.curve) is not None:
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

    def prepared(self) -> "Evaluation":
        """Do the passes over the rows now, so that a worker can spare the window them."""
        _ = self.matrix, self.all_classes, self.curve, self.score_estimates
        for rival in self.rivals:
            _ = rival.curve, rival.matrix
        return self
