"""Holds subjects that have cases of their own, such as groups and months, against the rest.

They are compared within each actual class, so that another mix of classes is not "worse". As
between models, a case with no call counts as wrong.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.data.matrix import Array, Counts
from engine.project.evaluation import Evaluation
from engine.project.unanswered import blanks_counted
from engine.stats.comparing.shifts import departure_from_line, trend
from engine.stats.comparing.significance import (
    ALPHA,
    binomial_at_least,
    fisher_greater,
    holm,
    normal_two_sided,
)
from engine.stats.intervals.weighted import WeightedCounts, p_of_shortfall, typical_weight
from engine.stats.metrics.areas import summarise
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.formula import Operation
from engine.stats.metrics.many_class import ACCURACY
from engine.stats.metrics.records import MatrixMetric, Metric
from engine.stats.metrics.scores import ROC_AUC
from engine.stats.metrics.two_class import RECALL, SPECIFICITY_METRIC
from engine.stats.thresholds.targets import COMPLEMENT
from engine.system.lazy import lazy

LEAST_PERIODS = 3


@dataclass(frozen=True)
class Shortfall:
    """Sets one subject's figure against that of the same classes in all the others."""

    metric: Metric
    value: float
    elsewhere: float
    p: float  # One-sided, after Holm's correction.

    def as_errors(self) -> "Shortfall":
        metric = MATRIX_METRICS[COMPLEMENT[self.metric.id]]
        return Shortfall(metric, 1 - self.value, 1 - self.elsewhere, self.p)


@dataclass(frozen=True)
class Trend:
    metric: MatrixMetric
    slope: float  # From one period to the next.
    p: float  # With Holm's correction.
    uneven_p: float  # Of the departure from a straight line, likewise.
    lowest: tuple[str, float]  # A subject, and its value.

    @property
    def is_uneven(self) -> bool:
        return self.uneven_p < ALPHA

    @property
    def direction(self) -> str | None:
        """One bad month among good ones tilts a line too, but is no trend."""
        if self.p >= ALPHA or self.is_uneven:
            return None
        return "rising" if self.slope > 0 else "falling"


def rate_of(actual: int, positive: int) -> MatrixMetric:
    return RECALL if actual == positive else SPECIFICITY_METRIC


class AgainstTheRest:
    def __init__(self, subjects: dict[str, Evaluation], positive: int | None) -> None:
        self._subjects, self._positive = subjects, positive
        self.is_weighted = any(each.is_weighted for each in subjects.values())

    @property
    def counts_uncalled(self) -> bool:
        """Whether any case with no call was counted as wrong."""
        return any(uncalled for _, _, uncalled in self._tallies.values())

    def tested_on(self, metric: Metric | None) -> tuple[Metric, ...]:
        """Returns the metric if it has a test, and else the rates that a verdict is made on."""
        if self._positive is None:
            return (ACCURACY,)
        is_share = isinstance(metric, MatrixMetric) and metric.uncertainty == "proportion"
        if metric and metric.better and (is_share or (metric is ROC_AUC and not self.is_weighted)):
            return (metric,)
        return RECALL, SPECIFICITY_METRIC

    def shortfalls(self, metrics: Sequence[Metric]) -> dict[str, Shortfall]:
        """Gives the most significant of each subject's tests."""
        tests = [test for each in metrics for test in self._tests(each)]
        tests.sort(key=lambda test: test[1].p, reverse=True)
        adjusted = holm([test.p for _, test in tests])
        return {name: replace(test, p=p) for (name, test), p in zip(tests, adjusted, strict=True)}

    def trends(self, names: Sequence[str], places: Sequence[int]) -> tuple[Trend, ...]:
        """`places` gives each named subject's step in time, from 0."""
        if len(places) < LEAST_PERIODS or self.is_weighted:
            return ()
        metrics = [ACCURACY] if self._positive is None else [RECALL, SPECIFICITY_METRIC]
        found = []
        for metric in metrics:
            shares, in_steps = self._shares(metric), [(0.0, 0.0)] * (max(places) + 1)
            for place, name in zip(places, names, strict=True):
                in_steps[place] = shares[name]
            values = [(n, shares[n][0] / shares[n][1]) for n in names if shares[n][1]]
            slope, p = trend(in_steps) if len(values) >= LEAST_PERIODS else (0.0, 1.0)
            lowest = min(values, key=lambda each: each[1], default=("", 0.0))
            found.append(Trend(metric, slope, p, departure_from_line(in_steps, slope), lowest))
        corrected = holm([each.p for each in found]), holm([each.uneven_p for each in found])
        return tuple(replace(t, p=p, uneven_p=u) for t, p, u in zip(found, *corrected, strict=True))

    @lazy
    def _tallies(self) -> dict[str, tuple[Array, Array, int]]:
        return {name: _tally(subject.seen) for name, subject in self._subjects.items()}

    def _shares(self, metric: MatrixMetric) -> dict[str, tuple[float, float]]:
        """Gives each subject's part and whole."""
        shares, positive = {}, self._positive
        for name, (cases, right, _) in self._tallies.items():
            if positive is None:
                shares[name] = float(right.sum()), float(cases.sum())
                continue
            wrong, formula = cases - right, metric.formula
            counts = Counts(
                right[positive], wrong[positive], wrong[1 - positive], right[1 - positive]
            )
            assert isinstance(formula, Operation)
            shares[name] = (
                float(formula.left.evaluate(counts)),
                float(formula.right.evaluate(counts)),
            )
        return shares

    def _tests(self, metric: Metric) -> Iterator[tuple[str, Shortfall]]:
        if not isinstance(metric, MatrixMetric):
            return self._auc_tests()
        if self.is_weighted:
            return self._weighted_tests(metric)
        return self._accuracy_tests() if self._positive is None else self._share_tests(metric)

    def _weighted_tests(self, metric: MatrixMetric) -> Iterator[tuple[str, Shortfall]]:
        """A kind of case that one subject happens not to show may still be as heavy as elsewhere."""
        tables = {
            name: np.array([_right_and_wrong(_tally(each)) for each in (subject, subject.squared)])
            for name, subject in self._subjects.items()
        }
        everyone = sum(tables.values(), np.zeros(1))
        pooled = self._cells(everyone, np.ones(everyone.shape[-1]))
        is_by_class = all(each.matrix.strata == "actual" for each in self._subjects.values())
        unseen = replace(pooled, strata="actual" if is_by_class else None).unseen
        formula = RECALL.formula if self._positive is None else metric.formula
        for name, own in tables.items():
            rest = np.maximum(everyone - own, 0)
            sizes = own[0].sum(axis=0), rest[0].sum(axis=0)
            mix = np.ones(len(sizes[0])), np.ones(len(sizes[0]))
            if self._positive is None:  # The others' classes are taken in this one's proportions.
                is_shared = np.minimum(*sizes) > 1e-12 * everyone[0].sum()
                mix = 1.0 * is_shared, is_shared * typical_weight(sizes[1], sizes[0])
                mix = mix[0], mix[1] * typical_weight(sizes[1] @ mix[1], sizes[1] @ mix[0])
            first, second = (
                replace(self._cells(table, factors), known_unseen=unseen).share(formula)
                for table, factors in zip((own, rest), mix, strict=True)
            )
            if np.isfinite(first.value + second.value):
                lower, higher = (first, second) if metric.better == "higher" else (second, first)
                p = p_of_shortfall(lower, higher)
                yield name, Shortfall(metric, float(first.value), float(second.value), p)

    def _cells(self, table: Array, factors: Array) -> WeightedCounts:
        """Takes the sums and the squares, of the right and the wrong cases of each class."""
        both, positive = [], self._positive
        for right, wrong in (table[0] * factors, table[1] * factors**2):
            if positive is None:
                both.append(Counts(right.sum(), wrong.sum(), 0.0, 0.0))
            else:
                both.append(
                    Counts(
                        right[positive], wrong[positive], wrong[1 - positive], right[1 - positive]
                    )
                )
        return WeightedCounts(both[0], both[1])

    def _share_tests(self, metric: MatrixMetric) -> Iterator[tuple[str, Shortfall]]:
        shares = {name: (int(a), int(b)) for name, (a, b) in self._shares(metric).items()}
        parts, wholes = (sum(each[side] for each in shares.values()) for side in (0, 1))
        for name, own in shares.items():
            other = parts - own[0], wholes - own[1]
            if own[1] and other[1]:
                higher, lower = (other, own) if metric.better == "higher" else (own, other)
                p = fisher_greater(*higher, *lower)
                yield name, Shortfall(metric, own[0] / own[1], other[0] / other[1], p)

    def _accuracy_tests(self) -> Iterator[tuple[str, Shortfall]]:
        all_cases, all_right = (sum(each[i] for each in self._tallies.values()) for i in (0, 1))
        for name, (cases, right, _) in self._tallies.items():
            shared = (cases > 0) & (all_cases > cases)
            if not shared.any():
                continue
            other_cases, other_right = (all_cases - cases)[shared], (all_right - right)[shared]
            cases, right = cases[shared], right[shared]
            errors = cases - right + other_cases - other_right
            # Each error is its own by its share of that class. Taking them as independent is cautious.
            share = np.average(cases / (cases + other_cases), weights=errors) if errors.any() else 0
            p = binomial_at_least(int((cases - right).sum()), int(errors.sum()), float(share))
            elsewhere = float(np.average(other_right / other_cases, weights=cases))
            yield name, Shortfall(ACCURACY, float(right.sum() / cases.sum()), elsewhere, p)

    def _auc_tests(self) -> Iterator[tuple[str, Shortfall]]:
        """The rest is the mean of the other AUCs. Pooled cases would add the shifts between them."""
        curves = {name: each.curve for name, each in self._subjects.items()}
        scored = {n: c for n, c in curves.items() if c and min(c.positives, c.negatives) > 1}
        areas = np.array([summarise(curve).auc for curve in scored.values()])
        variances = np.array([summarise(curve).auc_variance for curve in scored.values()])
        sizes = np.array([(c.positives, c.negatives) for c in scored.values()], float)
        for place, name in enumerate(scored if len(scored) > 1 else ()):
            weights = np.delete(sizes.prod(axis=1) / sizes.sum(axis=1), place)
            weights /= weights.sum()
            elsewhere = float(weights @ np.delete(areas, place))
            error = math.sqrt(variances[place] + weights**2 @ np.delete(variances, place))
            tail = normal_two_sided((areas[place] - elsewhere) / error) / 2 if error else 0.5
            p = tail if areas[place] < elsewhere else 1 - tail
            yield name, Shortfall(ROC_AUC, float(areas[place]), elsewhere, p)


def _right_and_wrong(tallied: tuple[Array, Array, int]) -> Array:
    cases, right, _ = tallied
    return np.array([right, np.where(cases - right > 1e-12 * cases, cases - right, 0)])


def _tally(subject: Evaluation) -> tuple[Array, Array, int]:
    """Counts each class's cases and right calls, and the cases with no call that are among them."""
    predictions, folded = subject.predictions, subject.classes.folded
    assert predictions
    cases = np.array(folded(predictions.by_class()))
    if not blanks_counted(subject, ACCURACY):
        cases -= folded(predictions.count_blanks(predictions.reads_scores))
    if subject.positive is not None:
        return cases, subject.matrix.counts.diagonal(), int(cases.sum() - subject.matrix.total)
    # With thousands of classes, a matrix for each group would not fit in memory.
    calls = predictions.called()
    right, called = (
        np.array(predictions.by_class(each)) for each in (calls == predictions.actual(), calls >= 0)
    )
    return cases, right, int(cases.sum() - called.sum())
