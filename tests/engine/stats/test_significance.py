"""Tests of significance and paired differences, against scipy, statsmodels and plain resampling."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk
from statsmodels.stats.multitest import multipletests

from engine.data.curve import Curve
from engine.stats.comparing.paired_auc import AucChange, Placed
from engine.stats.comparing.rank_test import p_against_guessing
from engine.stats.comparing.shifts import departure_from_line, shares_differ, trend
from engine.stats.comparing.significance import binomial_at_least, fisher_greater, holm, mcnemar
from engine.stats.intervals.methods import IntervalRule
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.studies.compare.rivals import Rivals
from tests.engine.studies.written import calling
from tests.support import study


@pytest.mark.parametrize("p_values", [[0.04, 0.01, 0.03, 0.011, 0.2], [0.6, 0.7], [0.0, 0.3], [1]])
def test_holms_correction_is_that_of_statsmodels(p_values):
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


@pytest.mark.parametrize(
    "cells",
    [
        (8, 10, 1, 6),
        (0, 5, 3, 7),
        (1, 1, 0, 1),
        (1, 3, 0, 40),
        (5, 5, 4, 4),
        (0, 5, 0, 4),
        (5200, 10_000, 10_000, 20_000),
        (4900, 10_000, 10_000, 20_000),
    ],
)
def test_fishers_test_is_that_of_scipy(cells):
    part, whole, other, others = cells
    table = [[part, whole - part], [other, others - other]]
    above, below = (stats.fisher_exact(table, side).pvalue for side in ("greater", "less"))
    assert fisher_greater(*cells) == pytest.approx(above)
    assert shares_differ(cells[:2], cells[2:]) == pytest.approx(min(1, 2 * min(above, below)))


@pytest.mark.parametrize("more", [-3000, 4000])
def test_among_millions_fishers_test_is_still_the_hypergeometric_tail(more):
    part, whole = 6_000_000 + more, 15_000_000
    tail = stats.hypergeom.sf(part - 1, whole + 20_000_000, part + 8_000_000, whole)
    assert fisher_greater(part, whole, 8_000_000, 20_000_000) == pytest.approx(tail, rel=1e-4)


@pytest.mark.parametrize(
    ("first", "second"), [(0, 1), (0, 900), (1, 9), (12, 4), (5, 5), (400, 470)]
)
def test_binomial_tails_are_those_of_scipy(first, second):
    cases = first + second
    assert mcnemar(first, second) == pytest.approx(stats.binomtest(first, cases).pvalue)
    assert binomial_at_least(first, cases, 0.4) == pytest.approx(
        stats.binom.sf(first - 1, cases, 0.4)
    )


@pytest.mark.parametrize("shares", [[(5, 9), (0, 0), (0, 0)], [(0, 9)] * 3, [(9, 9)] * 3])
def test_nothing_that_can_vary_is_no_trend(shares):
    assert (trend(shares), departure_from_line(shares, 0)) == ((0, 1), 1)


@pytest.mark.parametrize("digits", [0, 3])
def test_an_auc_is_tested_against_guessing_as_scipy_does(digits):
    truth = np.arange(40) < 15
    scores = np.random.default_rng(1).normal(0.7 * truth).round(digits)
    expected = stats.mannwhitneyu(scores[truth], scores[~truth], method="asymptotic").pvalue
    assert p_against_guessing(Curve.of(scores, truth, None)) == pytest.approx(expected)
    assert p_against_guessing(Curve.of(0 * scores, truth, None)) == 1
    assert p_against_guessing(Curve.of(scores[truth], truth[truth], None)) is None


def auc_change(*sizes):
    """With each case's gain in placement, which has a mean of 0.06 in each class."""
    generator = np.random.default_rng(2)
    noise = [generator.normal(0, 0.3, size) for size in sizes]
    gains = [each - each.mean() + 0.06 for each in noise]
    before = [Placed(np.zeros(size), None) for size in sizes]
    return AucChange.of(0.06, before, [Placed(each, None) for each in gains]), gains


@pytest.mark.parametrize("sizes", [(6, 20), (29, 45), (30, 30)])
def test_a_difference_in_auc_has_welchs_freedom_and_a_wider_error(sizes):
    change, gains = auc_change(*sizes)
    variance = sum(stats.sem(each) ** 2 for each in gains)
    spread = stats.norm(0.06, variance**0.5)
    assert change.delong_p == pytest.approx(2 * spread.cdf(0))
    plain = change.difference(IntervalRule(auc="delong"))
    assert (plain.low, plain.high) == pytest.approx(spread.interval(0.95))
    error = (variance + sum((0.25 / size) ** 2 for size in sizes)) ** 0.5
    spread = stats.t(stats.ttest_ind(*gains, equal_var=False).df, 0.06, error)
    found = change.difference(IntervalRule())
    assert (found.low, found.high) == pytest.approx(spread.interval(0.95))
    assert found.p == pytest.approx(2 * spread.cdf(0))


def test_one_case_of_a_class_leaves_any_difference_in_auc_possible():
    change = auc_change(1, 40)[0]
    found = change.difference(IntervalRule())
    assert (change.delong_p, found.low, found.high, found.p) == (None, -1, 1, 1)


@pytest.mark.parametrize("positive", [0, 1])
def test_a_paired_difference_in_precision_has_the_spread_of_a_bootstrap(positive):
    cases = np.array([[[900, 60], [90, 50]], [[30, 25], [20, 200]]])
    [rival] = study(calling(dict(np.ndenumerate(cases)), positive=positive), Rivals).rivals
    draws = np.random.default_rng(0).multinomial(cases.sum(), cases.ravel() / cases.sum(), 20_000)
    tables = (draws.reshape(-1, 2, 2, 2).sum(axis=other) for other in (3, 2))
    first, second = (t[:, positive, positive] / t[:, :, positive].sum(axis=1) for t in tables)
    gain = second - first
    found = rival.pair.difference(MATRIX_METRICS["precision"])
    assert (found.low, found.high) == pytest.approx(
        np.quantile(gain, [0.025, 0.975]), abs=gain.std() / 6
    )
    assert stats.norm.isf(found.p / 2) == pytest.approx(abs(gain.mean()) / gain.std(), rel=0.05)
    assert rival.pair.difference(MATRIX_METRICS["lr_pos"]).low is None


@pytest.mark.parametrize("name", ["mcc", "balanced_accuracy", "pabak"])
def test_a_many_class_difference_follows_from_leaving_each_case_out(name):
    rows = {(0, 0, 0): 20, (0, 1, 0): 7, (1, 1, 1): 9, (1, 1, 2): 1, (1, 0, 1): 4, (2, 2, 2): 6}
    rows |= {(2, 1, 1): 2}
    actual, *calls = np.array(list(rows)).T
    cases = np.array(list(rows.values()))
    score = {
        "mcc": sk.matthews_corrcoef,
        "balanced_accuracy": sk.balanced_accuracy_score,
        "pabak": lambda *sides, **weights: (3 * sk.accuracy_score(*sides, **weights) - 1) / 2,
    }[name]

    def gain(weights):
        return np.diff([score(actual, each, sample_weight=weights) for each in calls])[0]

    n, sizes = cases.sum(), np.bincount(actual, cases)
    without = np.repeat([gain(cases - one) for one in np.eye(len(cases))], cases)
    worth = 3 * stats.hmean(sizes) if name == "balanced_accuracy" else sizes @ (n - sizes) / n
    error = ((n - 1) * without.var() + 2 / worth**2) ** 0.5
    least, most = sorted([gain(cases), n * gain(cases) - (n - 1) * without.mean()])
    [rival] = study(calling(rows, "abc", None), Rivals).rivals
    found, reach = rival.pair.difference(MATRIX_METRICS[name]), stats.norm.isf(0.025) * error
    assert (found.low, found.high) == pytest.approx((least - reach, most + reach))
    assert found.p == pytest.approx(2 * stats.norm.sf(least / error))
