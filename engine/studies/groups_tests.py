"""Whether a group does worse than the others, and whether the results drift with time.

Groups are compared within each actual class, so that another mix of classes is not "worse".
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.data.matrix import Array
from engine.stats.catalogue import MATRIX_METRICS
from engine.stats.many_class import ACCURACY
from engine.stats.records import MatrixMetric
from engine.stats.shifts import departure_from_line, trend
from engine.stats.significance import ALPHA, binomial_at_least, fisher_greater, holm
from engine.stats.targets import COMPLEMENT
from engine.stats.two_class import RECALL, SPECIFICITY_METRIC
from engine.studies.groups_figures import Group

_LEAST_PERIODS = 3


@dataclass(frozen=True)
class Shortfall:
    """A group's rate against that of the same classes in all the other groups."""

    metric: MatrixMetric
    value: float
    elsewhere: float
    p: float  # One-sided, after Holm's correction.

    def as_errors(self) -> "Shortfall":
        metric = MATRIX_METRICS[COMPLEMENT[self.metric.id]]
        return Shortfall(metric, 1 - self.value, 1 - self.elsewhere, self.p)


@dataclass(frozen=True)
class Drift:
    metric: MatrixMetric
    slope: float  # For each day, week or month.
    p: float


def rate_of(actual: int, positive: int) -> MatrixMetric:
    return RECALL if actual == positive else SPECIFICITY_METRIC


def shortfalls(groups: Sequence[Group], positive: int | None) -> dict[str, Shortfall]:
    """The most significant of each group's tests."""
    cases, right = sum(g.cases for g in groups), sum(g.right for g in groups)
    tests = [
        (group.name, test)
        for group in groups
        for test in _tests(group, cases - group.cases, right - group.right, positive)
    ]
    tests.sort(key=lambda test: test[1].p, reverse=True)
    adjusted = holm([test.p for _, test in tests])
    return {name: replace(test, p=p) for (name, test), p in zip(tests, adjusted, strict=True)}


def drift(groups: Sequence[Group], places: Sequence[int], positive: int) -> Drift | None:
    """The clearest trend in recall or specificity, where a straight line fits."""
    found = []
    for actual in (positive, 1 - positive):
        shares = [(0.0, 0.0)] * (max(places) + 1)
        for group, place in zip(groups, places, strict=True):
            shares[place] = float(group.right[actual]), float(group.cases[actual])
        if sum(whole > 0 for _, whole in shares) >= _LEAST_PERIODS:
            slope, p = trend(shares)
            if departure_from_line(shares, slope) >= ALPHA:
                found.append(Drift(rate_of(actual, positive), slope, min(2 * p, 1)))
    return min((each for each in found if each.p < ALPHA), key=lambda each: each.p, default=None)


def _tests(group: Group, cases: Array, right: Array, positive: int | None) -> Iterator[Shortfall]:
    """`cases` and `right` are those of the other groups."""
    shared = np.flatnonzero((group.cases > 0) & (cases > 0))
    if positive is not None:
        for actual in shared.tolist():
            own = int(group.right[actual]), int(group.cases[actual])
            other = int(right[actual]), int(cases[actual])
            p = fisher_greater(*other, *own)
            yield Shortfall(rate_of(actual, positive), own[0] / own[1], other[0] / other[1], p)
    elif len(shared):
        own_cases, own_right = group.cases[shared], group.right[shared]
        cases, right = cases[shared], right[shared]
        errors = own_cases - own_right + cases - right
        # Each error is the group's by its share of that class. Taking them as independent is cautious.
        share = np.average(own_cases / (own_cases + cases), weights=errors) if errors.any() else 0
        p = binomial_at_least(int((own_cases - own_right).sum()), int(errors.sum()), float(share))
        elsewhere = float(np.average(right / cases, weights=own_cases))
        yield Shortfall(ACCURACY, float(own_right.sum() / own_cases.sum()), elsewhere, p)
