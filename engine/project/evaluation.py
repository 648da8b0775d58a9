"""A subject's figures, which the window, the reports and the JSON all read.

An evaluation never changes. Its parts are worked out when first read, so a keystroke pays only
for what is on the screen.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np
from msgspec import structs

from engine.data.case_count import CaseCount
from engine.data.cases import Cases
from engine.data.curve import Curve
from engine.data.dataset import Dataset
from engine.data.matrix import Amount, Array, Counts, Matrix
from engine.data.record import ImportRecord
from engine.data.slices import Slice
from engine.data.zones import Zones
from engine.project.checking import NONE_CHECKED, strata_of
from engine.project.estimators import Estimators
from engine.project.model_cases import ModelCases
from engine.project.project import Project
from engine.project.rule import AnyFit, AsGiven, Band, ByGroup, Confident, Cut, Fit, SetRule
from engine.project.subject import Measured, Subject, Typed, View
from engine.project.weighting import TypedWeights
from engine.stats.intervals.clustered import NOT_INDEPENDENT
from engine.stats.intervals.estimates import Estimator
from engine.stats.intervals.methods import SEED
from engine.stats.intervals.weighted import NEEDS_EQUAL_WEIGHTS
from engine.stats.metrics import catalogue
from engine.stats.metrics.records import Estimate, MatrixMetric, Metric
from engine.stats.metrics.scores import ECE, SCORE_METRICS, score_estimate, without_interval
from engine.stats.metrics.undecided import (
    UNDECIDED_RATE,
    WORST_CASE,
    UndecidedFigures,
    UndecidedMetric,
    with_worst_cases,
)
from engine.stats.thresholds.binormal import BinormalCurve, likely_through
from engine.stats.thresholds.costs import Use
from engine.stats.thresholds.search import Goal, Search
from engine.system.lazy import lazy
from engine.text import Message, msg
from engine.text.errors import InputError

ESTIMATED = msg("These counts are estimates, so they get no intervals or tests.")
_LABELS_GO_TOGETHER = msg(
    "The labels of one case go together, so some intervals and tests are given only for one label at a time."
)


class Evaluation:
    """Holds the figures of the subject in view, unless another is given: a rival, a group or a pin."""

    def __init__(
        self,
        project: Project,
        subject: Subject | None = None,
        seed: int = SEED,
        as_wrong: bool = False,
        predictions: ModelCases | None = None,
    ) -> None:
        self._given_predictions = predictions
        self.as_wrong = as_wrong  # Undecided cases count as mistakes: see `worst_case`.
        self.project, self.subject, self._seed = project, subject or project.subject, seed
        self.classes = (
            self.subject.classes if isinstance(self.subject, Typed) else project.data_classes
        )
        self.against_rest = self.classes.against_rest
        self.positive = self.classes.positive_in_view

    @property
    def view(self) -> View | None:
        """Returns the measurement, or the one under a what-if."""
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
    def without_what_if(self) -> "Evaluation":
        """Returns the measurement that a what-if was typed over."""
        return Evaluation(self.project.as_measured())

    @lazy
    def predictions(self) -> ModelCases | None:
        if isinstance(self.subject, Typed):
            return self.without_what_if.predictions if self.is_what_if else None
        if self._given_predictions:
            return self._given_predictions
        view = self.subject.view
        dataset = self.project.dataset_named(view.dataset)
        cases = dataset.cases_in(view.slice)
        return ModelCases(
            cases, cases.model(view.model), self.classes, self.subject.rule, self.as_wrong, dataset
        )

    def narrowed(self, conditions: Slice) -> "Evaluation":
        """Returns the same model under the same rule, on other cases of its data set."""
        assert isinstance(self.subject, Measured)
        return Evaluation(self.project, self.subject.on(conditions), as_wrong=self.as_wrong)

    def with_predictions(self, predictions: ModelCases) -> "Evaluation":
        """Returns the same subject, on some of its cases or with its blanks filled in."""
        return Evaluation(self.project, self.subject, self._seed, predictions=predictions)

    @lazy
    def rivals(self) -> tuple["Evaluation", ...]:
        """Returns the other models on the same cases, where they can call these classes."""
        if isinstance(self.subject, Typed):
            return self.without_what_if.rivals if self.is_what_if else ()
        assert self.dataset
        view, project = self.subject.view, self.project
        # Raters are no models, and models are compared on all their predictions.
        if self.dataset.raters or self.confident:
            return ()
        others = (
            Evaluation(project, project.measured(structs.replace(view, model=name)))
            for name in self.dataset.cases.model_names
            if name != view.model
        )
        plain = (each.answering_all() for each in others)
        return tuple(other for other in plain if other.predictions and other.predictions.has_calls)

    def answering_all(self) -> "Evaluation":
        if self.confident and self.view:
            return Evaluation(self.project, Measured(self.view, AsGiven()))
        return self

    @property
    def model_name(self) -> str:
        return self.view.model if self.view else ""

    @property
    def model_title(self) -> str:
        """Returns what the user reads; edits take the name."""
        return self.dataset.title_of(self.model_name) if self.dataset else ""

    @property
    def is_weighted(self) -> bool:
        """Whether the cases stand for unequal numbers of others, so that every count is an estimate."""
        if self._typed:
            return self._typed.sums is not None
        return self._cases.weights is not None

    @property
    def is_checked(self) -> bool:
        """Whether the truth is known only of a sample of each call."""
        subject = self.subject
        if isinstance(subject, Typed):
            return any(subject.called or ()) or bool(subject.weighed and subject.weighed.is_checked)
        return self._cases.checks is not None

    @property
    def common_weight(self) -> float:
        """Returns how many cases each stands for where all stand for as many, and else 1."""
        return self._typed.common if self._typed else self._cases.common_weight

    @property
    def why_no_estimate(self) -> Message | None:
        if self._typed:
            return self._typed.problem
        weights = self._cases.weights
        is_blind = self._cases.checks and weights is not None and len(weights) and not weights[0]
        return NONE_CHECKED if is_blind else None

    @lazy
    def seen(self) -> "Evaluation":
        """Returns the same subject without its weights, whose counts are of the cases seen."""
        if not self.is_weighted:
            return self
        if self._typed:
            return Evaluation(self.project, self._typed.seen, self._seed)
        return self.over(self._cases.seen)

    @lazy
    def squared(self) -> "Evaluation":
        """Returns the same subject, with counts that are sums of squared weights."""
        if self._typed:
            return Evaluation(self.project, self._typed.squares, self._seed)
        return self.over(self._cases.squared)

    def over(self, cases: Cases) -> "Evaluation":
        """Returns the same calls, on the same cases counted another way."""
        assert self.predictions
        calls = self.predictions.over(cases)
        return Evaluation(self.project, self.subject, self._seed, self.as_wrong, calls)

    @lazy
    def all_classes(self) -> Matrix:
        """Class by class, even while one class is studied against the rest."""
        return self._with_squares(lambda each: each._all_classes)

    @lazy
    def matrix(self) -> Matrix:
        """Returns the matrix in view."""
        return self._with_squares(lambda each: each._matrix)

    @lazy
    def table(self) -> Array:
        """Returns the matrix in view, followed by the undecided and the unanswered of each row."""
        undecided = self.undecided or (0,) * self.matrix.size
        return np.column_stack([self.matrix.counts, undecided, self._unanswered])

    @lazy
    def _typed(self) -> TypedWeights | None:
        return TypedWeights.of(self.subject) if isinstance(self.subject, Typed) else None

    @property
    def _cases(self) -> Cases:
        assert self.predictions
        return self.predictions.cases

    def _with_squares(self, matrix_of: Callable[["Evaluation"], Matrix]) -> Matrix:
        sums = matrix_of(self)
        if not self.is_weighted:
            return sums
        squares = matrix_of(self.squared)
        strata = strata_of(matrix_of(self.seen), sums, squares, self.is_checked)
        return replace(sums, squares=squares, strata=strata)

    @lazy
    def _all_classes(self) -> Matrix:
        if self._typed:
            return Matrix(self.classes.names, (self._typed.sums or self._typed.seen).counts)
        assert self.predictions
        # A rival with a lone score knows only its class and the rest.
        has_classes = self.against_rest and self.predictions.model.predicted is not None
        return self.predictions.all_classes if has_classes else self.predictions.matrix

    @lazy
    def _matrix(self) -> Matrix:
        if self.predictions and not self.is_what_if:
            return self.predictions.matrix
        if not self.against_rest:
            return self._all_classes
        counts = self._all_classes.against_rest(self.classes.positive or 0)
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
        """Returns the data's curve. It is still there during a what-if, which does not lie on it."""
        predictions = self.predictions
        if predictions is None or self.positive is None:
            return None
        # A what-if may have made a class positive that the data does not have.
        return predictions.curve if predictions.classes.studied == self.classes.studied else None

    @property
    def confidence_curve(self) -> Curve | None:
        is_measured = self.predictions and self.positive is None and not self.is_what_if
        return self.predictions.confidence_curve if self.predictions and is_measured else None

    @property
    def confidence_curve_for_floors(self) -> Curve | None:
        """A floor counts the cases that have no prediction as wrong."""
        curve, predictions, dataset = self.confidence_curve, self.predictions, self.dataset
        if curve is None or predictions is None or dataset is None or dataset.omits_blanks:
            return curve
        return replace(curve, unanswered=(0, sum(predictions.count_blanks(False))))

    @property
    def rule_curve(self) -> Curve | None:
        """Returns the curve that a threshold moves along: of the scores, or of the confidence."""
        return self.confidence_curve if self.positive is None else self.curve

    @lazy
    def binormal_curve(self) -> BinormalCurve | None:
        """Returns an estimate of the curve, through the user's own counts, where there are no scores."""
        counts, subject = self.counts, self.subject
        if counts is None or self.curve is not None or self.has_undecided:
            return None
        if self.is_weighted or self.is_checked:  # Its band needs counts of a plain sample.
            return None
        if isinstance(subject, Typed) and subject.moved_from is not None:
            counts = Matrix(self.classes.names, subject.moved_from).against_rest(self.positive or 0)
        return likely_through(counts)

    @property
    def is_estimated(self) -> bool:
        """Whether the counts in view are another point of the likely curve."""
        return isinstance(self.subject, Typed) and self.subject.moved_from is not None

    @lazy
    def without_estimate(self) -> "Evaluation":
        """Returns the counts that an estimate was moved from."""
        if not (isinstance(self.subject, Typed) and self.subject.moved_from is not None):
            return self
        own = structs.replace(self.subject, counts=self.subject.moved_from, moved_from=None)
        return Evaluation(self.project, own)

    @property
    def rule(self) -> SetRule | None:
        """Returns the rule that made the matrix in view, unless that is the file's own calls."""
        rule = self.subject.rule if isinstance(self.subject, Measured) else None
        return None if isinstance(rule, AsGiven) else rule

    @property
    def by_group(self) -> ByGroup | None:
        return self.rule if isinstance(self.rule, ByGroup) else None

    @property
    def confident(self) -> Confident | None:
        return self.rule if isinstance(self.rule, Confident) else None

    @property
    def studied_labels(self) -> tuple[str, ...]:
        return tuple(sorted(self.classes.studied.members)) if self.classes.studied else ()

    @property
    def has_label_sets(self) -> bool:
        return self.dataset is not None and self.dataset.has_label_sets

    @property
    def cut(self) -> Cut | None:
        """Returns the rule that made the matrix in view, if a threshold did."""
        return self.rule if isinstance(self.rule, Cut) else None

    @property
    def band(self) -> Band | None:
        """Returns the rule that made the matrix in view, if a grey zone did."""
        return self.rule if isinstance(self.rule, Band) else None

    @lazy
    def undecided(self) -> tuple[Amount, ...] | None:
        """Returns the undecided cases of each row of the matrix in view.

        None where there can be none.
        """
        predictions = self.predictions
        if self._typed:
            undecided = (self._typed.sums or self._typed.seen).undecided
            return undecided and self.classes.folded(undecided)
        assert predictions
        can_defer = self.band or predictions.new_groups or predictions.undecided_in_file is not None
        if self.as_wrong or not can_defer:
            return None
        if self.positive is not None:
            both = predictions.zones.undecided_positives, predictions.zones.undecided_negatives
            return both[::-1] if self.positive else both
        return predictions.undecided_by_class

    @property
    def has_undecided(self) -> bool:
        return any(self.undecided or ())

    @lazy
    def case_count(self) -> CaseCount:
        """Every sentence, table and chart takes its number of cases from here."""
        if self.is_weighted:
            return self.seen.case_count
        decided = tuple(self.matrix.row_totals.tolist())
        none = (0,) * self.matrix.size
        undecided, unanswered = (
            tuple(map(int, n)) for n in (self.undecided or none, self._unanswered)
        )
        count = CaseCount(decided, undecided, unanswered, none)
        dataset = self.dataset
        if dataset is None or self._typed:
            return count
        count = replace(count, filtered_out=dataset.cases.total - self._cases.total)
        if not (dataset.record and dataset.record.dropped):
            return count
        by_label = sum(
            (Counter(entry.by_label) for entry in dataset.record.dropped), Counter[str]()
        )
        by_class = tuple(sum(by_label[m] for m in each.members) for each in self.classes.items)
        rest = dataset.record.cases_dropped - sum(by_class)
        return replace(count, left_out=self.classes.folded(by_class), left_out_without_class=rest)

    @lazy
    def _unanswered(self) -> tuple[Amount, ...]:
        none, predictions = (0,) * self.matrix.size, self.predictions
        if self._typed:
            blanks = (self._typed.sums or self._typed.seen).unanswered
            return self.classes.folded(blanks) if blanks else none
        assert predictions
        answered = self.matrix.total + sum(self.undecided or ())
        if isinstance(answered, int) and answered == predictions.cases.total:
            return none
        return self.classes.folded(predictions.count_blanks(predictions.reads_scores))

    @lazy
    def zones(self) -> Zones:
        undecided, matrix = self.undecided or (0,) * self.matrix.size, self.matrix
        if self.counts is None or self.positive is None:
            return Zones(matrix.right, matrix.wrong, 0, 0, sum(undecided), 0)
        return Zones(*self.counts, undecided[self.positive], undecided[1 - self.positive])

    @lazy
    def undecided_figures(self) -> UndecidedFigures:
        squares = self.squared.zones if self.is_weighted else None
        strata = None if self.positive is None else self.matrix.strata
        return self._estimators.undecided(self.zones, squares, strata)

    @property
    def worst_case(self) -> "Evaluation":
        """Returns the evaluation with the undecided cases as mistakes.

        Among many classes they have no cell, and stay out.
        """
        if self.has_undecided and self.positive is not None and isinstance(self.subject, Measured):
            return Evaluation(self.project, self.subject, self._seed, as_wrong=True)
        return self

    @property
    def is_clustered(self) -> bool:
        if isinstance(self.subject, Typed) and self.subject.is_clustered:
            return True
        if self.has_label_sets and self.predictions:  # One label has each case once.
            return self._cases.cluster_count < self._cases.entries
        return self.dataset is not None and self.dataset.cases.clusters is not None

    @property
    def why_untested(self) -> Message | None:
        """Returns the reason to give wherever a test or an interval is withheld."""
        if self.is_estimated:
            return ESTIMATED
        if not self.is_clustered:
            return None
        return _LABELS_GO_TOGETHER if self.has_label_sets else NOT_INDEPENDENT

    @property
    def why_inexact(self) -> Message | None:
        """Returns the reason to give where a method holds only for a plain random sample."""
        return self.why_untested or (NEEDS_EQUAL_WEIGHTS if self.is_weighted else None)

    @property
    def threshold(self) -> float | None:
        return self.cut.threshold if self.cut else None

    @property
    def is_flipped(self) -> bool:
        ranking = self.predictions.rule.ranking if self.predictions else None
        return ranking is not None and ranking.is_flipped

    @lazy
    def threshold_shown(self) -> float | None:
        """Gives the threshold as every text writes it, or one that gives the file's own calls."""
        if self.by_group:
            return None
        if rule := self.confident:
            curve = self.confidence_curve
            return curve.legible(rule.threshold) if curve and rule.fit else rule.threshold
        if self.is_weighted and not self.cut:  # Sums of weights are never exactly equal.
            return self.seen.threshold_shown
        curve, counts = self.curve, self.counts
        if self.cut and (self.cut.fit or self.cut.alerts_like) and curve is not None:
            return curve.legible(self.cut.threshold)
        if self.threshold is not None or curve is None or counts is None:
            return self.threshold
        if self.is_what_if or self.undecided is not None:
            return None
        if curve.counts_at(0.5) == counts:
            return 0.5
        index = max(
            int(np.searchsorted(running, running.dtype.type(count)))
            for running, count in ((curve.tp, counts.tp), (curve.fp, counts.fp))
        )
        threshold = curve.shortest_threshold(index)
        return threshold if curve.counts_at(threshold) == counts else None

    @property
    def fit(self) -> AnyFit | None:
        """Says what the threshold or the grey zone was chosen for, and on which cases."""
        return self.rule.fit if self.rule else None

    @lazy
    def was_fitted_here(self) -> bool:
        """Whether the rule was chosen on the very cases and class in view."""
        fit, dataset = self.fit, self.dataset
        if not (fit and dataset and self.view):
            return False
        here = dataset.version, set(self.view.slice), set(self.studied_labels)
        return (fit.version, set(fit.slice), set(fit.positive)) == here

    @property
    def own_cut_fit(self) -> Fit[Goal] | None:
        """Returns the fit of a single threshold that was chosen on the cases in view."""
        return self.cut.fit if self.cut and self.was_fitted_here else None

    @property
    def goal(self) -> Goal | None:
        """Returns what the threshold was chosen for, on these cases or on others."""
        return self.fit.goal if self.fit and isinstance(self.fit.goal, Goal) else None

    def search(self, goal: Goal) -> Search:
        return Search(goal, self.project.error_costs, self.project.intervals, self.use)

    @property
    def use(self) -> Use:
        return self.project.settings(Use)

    @lazy
    def curve_for_floors(self) -> Curve | None:
        """A floor is a target, and so counts the cases that have no score as wrong."""
        curve, predictions, dataset = self.curve, self.predictions, self.dataset
        if curve is None or predictions is None or dataset is None or dataset.omits_blanks:
            return curve
        if self.is_what_if:
            return self.without_what_if.curve_for_floors
        blanks, positive = self.classes.folded(predictions.count_blanks(True)), self.positive or 0
        if not any(blanks):
            return curve
        squares = self.squared.curve_for_floors if self.is_weighted else None
        return replace(curve, unanswered=(blanks[positive], blanks[1 - positive]), squares=squares)

    def curve_to_search(self, search: Search) -> Curve:
        """Where the blanks alone rule a floor out, it is met among the cases that have a score."""
        assert self.curve is not None
        if search.goal.floored and (counted := self.curve_for_floors) and any(counted.unanswered):
            with suppress(InputError):
                search.best(counted)
                return counted
        return self.curve

    def estimator_of(self, matrix: Matrix) -> Estimator:
        """Returns the estimator of other counts for the classes in view.

        If the cases are clustered it gives no interval.
        """
        return self._estimators.of_counts(matrix, self.positive)

    def estimator_at(self, threshold: float) -> Estimator:
        assert self.curve is not None
        return self._estimators.of_counts(self.curve.matrix_at(threshold), 0)

    @lazy
    def estimator(self) -> Estimator:
        is_own_call = self.against_rest and not (self.rule or self.as_wrong)
        if (
            is_own_call
            and self.project.intervals.is_published
            and self.all_classes.strata == "predicted"
        ):
            return self.class_estimator(self.classes.positive or 0)  # The rest are several strata.
        return self._estimators.in_view(self.matrix)

    @lazy
    def all_classes_estimator(self) -> Estimator:
        if self.against_rest:
            return self._estimators.by_class(self.all_classes, None)
        return self.estimator

    @lazy
    def score_estimates(self) -> dict[str, Estimate]:
        """Returns nothing during a what-if: they describe the data, not the typed counts."""
        if self.predictions is None or self.is_what_if:
            return {}
        rule, estimates = self.project.intervals, []
        if self.positive is None:
            if scores := self.predictions.many_class_scores():
                estimates = scores.estimates(rule)
                estimates = (
                    list(map(without_interval, estimates)) if self.is_weighted else estimates
                )
            if (curve := self.confidence_curve) and curve.is_probability:
                estimates = [*estimates, score_estimate(ECE, curve, rule)]
        elif (curve := self.curve) is not None:
            estimates = [
                score_estimate(metric, curve, rule)
                for metric in SCORE_METRICS
                if curve.is_probability or not metric.needs_probabilities
            ]
        return {each.metric.id: self._estimators.for_scores(each) for each in estimates}

    @lazy
    def undecided_metrics(self) -> tuple[UndecidedMetric, ...]:
        """Returns the share undecided, and then the first worst cases."""
        if self.undecided is None:
            return ()
        judged = ("accuracy",) if self.positive is None else ("recall", "specificity")
        return UNDECIDED_RATE, *(WORST_CASE[name] for name in judged)

    @lazy
    def first_metrics(self) -> tuple[Metric, ...]:
        first = catalogue.MANY_CLASS_FIRST if self.positive is None else catalogue.TWO_CLASS_FIRST
        metrics = *first, *self._leading_scores
        judged = [each.base.id for each in self.undecided_metrics[1:]]
        return with_worst_cases(metrics, judged) if judged else metrics

    @lazy
    def more_metrics(self) -> tuple[Metric, ...]:
        more = catalogue.MANY_CLASS_MORE if self.positive is None else catalogue.TWO_CLASS_MORE
        has_more = self.undecided is not None and self.positive is not None
        worst = (WORST_CASE[name] for name in ("accuracy", "fnr", "fpr") if has_more)
        return *worst, *self._score_metrics[len(self._leading_scores) :], *more

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return *self.first_metrics, *self.more_metrics

    @property
    def _leading_scores(self) -> list[Metric]:
        return [metric for metric in self._score_metrics[:2] if metric is not ECE]

    @property
    def _score_metrics(self) -> list[Metric]:
        return [estimate.metric for estimate in self.score_estimates.values()]

    def estimate(self, metric: Metric) -> Estimate:
        if isinstance(metric, MatrixMetric):
            found = self.estimator.estimate(metric)
            return replace(found, note=ESTIMATED) if self.is_estimated else found
        if isinstance(metric, UndecidedMetric):
            return self.undecided_figures.estimate(metric)
        return self.score_estimates[metric.id]

    def class_values(self, metric: MatrixMetric) -> Array:
        """Returns the metric for every class against the rest; NaN where it is undefined."""
        assert metric.formula
        return metric.formula.evaluate(self.all_classes.per_class, self.project.error_costs.beta)

    def class_estimator(self, index: int) -> Estimator:
        return self._estimators.by_class(self.all_classes, index)

    def prepared(self) -> "Evaluation":
        """Makes the passes over the rows now, so that a worker can spare the window them."""
        _ = self.matrix, self.all_classes, self.curve, self.score_estimates, self.case_count
        if clustering := self.estimator.clustering:
            _ = clustering.counts
        _ = self.seen.curve
        for rival in self.rivals:
            _ = rival.curve, rival.matrix
        return self

    @lazy
    def _estimators(self) -> Estimators:
        rows = self.predictions if isinstance(self.subject, Measured) else None
        return Estimators(self.project, self.classes, rows, bool(self.why_untested), self._seed)
