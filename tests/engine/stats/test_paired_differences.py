"""Differences between two models' calls, against scipy, resampling and survey formulas."""

import numpy as np
import pytest
from scipy import optimize, stats

from engine.data.matrix import Matrix
from engine.stats.comparing.paired import Joint, PairedMatrices, Switches, WeightedPair
from engine.stats.intervals.methods import IntervalRule
from engine.stats.metrics.catalogue import METRICS

PLAIN, PUBLISHED = IntervalRule(), IntervalRule(methods="published")
# The axes are the actual class, the first call and the second call.
TWO = np.array([[[14, 2], [6, 3]], [[2, 4], [1, 18]]])
ACTUAL, FIRST, SECOND = np.indices((3, 3, 3))
THREE = 1 + (ACTUAL == SECOND) * (1 + 15 * (ACTUAL == FIRST))


def figure(name, tables):
    hits = tables.diagonal(0, -2, -1)
    recalls, accuracy = hits / tables.sum(-1), hits.sum(-1) / tables.sum((-2, -1))
    known = {"balanced_accuracy": recalls.mean(-1), "accuracy": accuracy}
    return 1 - accuracy if name == "error_rate" else known.get(name, recalls[..., 0])


def gain(name, cells):
    return figure(name, cells.sum(-2)) - figure(name, cells.sum(-1))


def difference(name, cases, rule, weights=None, strata=None):
    columns, size = list(np.indices(cases.shape).reshape(3, -1)), len(cases)
    sums, positive = cases if weights is None else cases * weights, 0 if size == 2 else None
    matrices = [Matrix(("",) * size, sums.sum(axis), strata=strata) for axis in (2, 1)]
    if weights is None:
        pair = PairedMatrices(Joint.of(size, columns, cases.ravel()), matrices, positive, 1, rule)
    else:
        amounts = sums.ravel(), (sums * weights).ravel()
        pair = WeightedPair(columns, amounts, matrices[0], positive, 1, rule)
    return pair.difference(METRICS[name], *(figure(name, each.counts) for each in matrices))


def assert_has_the_tails_of(found, gains, slack=0.12):
    expected = np.quantile(gains, [0.025, 0.975])
    assert (found.low, found.high) == pytest.approx(expected, abs=slack * gains.std())
    assert found.p == pytest.approx(2 * min((gains <= 0).mean(), (gains >= 0).mean()), rel=0.25)


@pytest.mark.parametrize(
    ("name", "n", "fixed", "broke", "sign"),
    [
        ("recall", 25, 6, 2, 1),
        ("fnr", 25, 6, 2, -1),
        ("specificity", 25, 4, 1, 1),
        ("fpr", 25, 4, 1, -1),
        ("error_rate", 50, 10, 3, -1),
    ],
)
def test_a_share_is_compared_on_the_switches_among_its_own_cases(name, n, fixed, broke, sign):
    found, limits = difference(name, TWO, PLAIN), Switches(n, fixed, broke).limits(PLAIN.z)
    assert [found.low, found.high] == sorted(sign * each for each in limits)
    assert found.p == pytest.approx(stats.binomtest(fixed, fixed + broke).pvalue)


def test_a_published_difference_of_two_classes_has_the_tails_of_the_posterior():
    cells = np.random.default_rng(0).gamma(TWO + 0.25, size=(50_000, 2, 2, 2))
    found = difference("balanced_accuracy", TWO, PUBLISHED)
    assert_has_the_tails_of(found, gain("balanced_accuracy", cells))


def test_a_published_difference_of_more_classes_has_the_tails_of_a_bootstrap():
    cells = np.random.default_rng(0).multinomial(THREE.sum(), THREE.ravel() / THREE.sum(), 20_000)
    found = difference("balanced_accuracy", THREE, PUBLISHED)
    assert_has_the_tails_of(found, gain("balanced_accuracy", cells.reshape(-1, 3, 3, 3)), 0.2)
    alike = difference("balanced_accuracy", THREE * np.eye(3, dtype=int), PUBLISHED)
    assert (alike.value, alike.low, alike.p) == (0, None, None)


@pytest.mark.parametrize(
    ("cases", "name"), [(TWO, "recall"), (TWO, "balanced_accuracy"), (THREE, "error_rate")]
)
def test_a_weighted_difference_sums_the_squared_pull_of_each_case(cases, name):
    weights = np.random.default_rng(0).uniform(1, 5, cases.shape)
    sums = cases * weights
    slopes = optimize.approx_fprime(sums.ravel(), lambda s: gain(name, s.reshape(sums.shape)), 1e-6)
    bell = stats.norm(gain(name, sums), np.sqrt(cases.ravel() @ (weights.ravel() * slopes) ** 2))
    found = difference(name, cases, PUBLISHED, weights)
    expected = *bell.interval(0.95), 2 * min(bell.cdf(0), bell.sf(0))
    assert (found.low, found.high, found.p) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("strata", ["actual", None])
@pytest.mark.parametrize("empty", [(0, 0, 1), (1, 1, 0)])
def test_with_a_kind_of_switch_unseen_a_weighted_difference_has_gamma_cells(strata, empty):
    cases, weights = TWO.copy(), np.array([2.0, 9])[:, None, None]
    cases[empty] = 0
    sums, squares, unseen = cases * weights, cases * weights**2, weights
    for others in () if strata else ((0, 1), (0, 2)):
        unseen = np.maximum(unseen, np.expand_dims(squares.sum(others) / sums.sum(others), others))
    mean, variance = sums + unseen / 2, squares + unseen**2 / 2
    cells = np.random.default_rng(0).gamma(mean**2 / variance, variance / mean, (50_000, 2, 2, 2))
    found = difference("recall", cases, PUBLISHED, weights, strata)
    assert_has_the_tails_of(found, gain("recall", cells))


def test_weighted_cases_of_many_classes_are_compared_in_accuracy_alone():
    # Both are right on 51 cases, only the first on 6, only the second on 12, and neither on 12.
    cells = np.random.default_rng(0).dirichlet(np.array([51, 6, 12, 12]) + 0.5, 50_000)
    assert_has_the_tails_of(difference("accuracy", THREE, PLAIN, 3.0), cells[:, 2] - cells[:, 1])
    assert difference("balanced_accuracy", THREE, PLAIN, 3.0).low is None
    assert difference("lr_pos", TWO, PLAIN, 3.0).low is None
