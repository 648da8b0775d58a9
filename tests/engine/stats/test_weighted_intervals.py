"""Intervals for weighted cases, against statsmodels, survey formulas and all pairs of cases."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import approx_fprime
from scipy.special import expit, logit
from sklearn import metrics as sk
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import proportion_confint

from engine.data.curve import Curve
from engine.data.matrix import Matrix
from engine.stats.intervals import published
from engine.stats.intervals.estimates import Clustering
from engine.stats.intervals.methods import IntervalRule
from engine.stats.intervals.sampling import estimator_for
from engine.stats.intervals.weighted import WeightedCounts, many_class_draws, p_of_shortfall
from engine.stats.metrics.catalogue import METRICS
from engine.stats.metrics.scores import score_estimate
from engine.stats.thresholds.costs import Use
from engine.stats.thresholds.in_use import estimate_in_use

PLAIN, PUBLISHED = IntervalRule(), IntervalRule(methods="published")
REACH = stats.norm.ppf([0.025, 0.975])
TWO, THREE = np.array([[30, 8], [5, 21]]), np.array([[30, 4, 2], [6, 22, 3], [1, 5, 17]])
BY_ROW = np.array([[2], [10]])
PEERS = {
    "accuracy": sk.accuracy_score,
    "error_rate": sk.zero_one_loss,
    "mcc": sk.matthews_corrcoef,
    "macro_f1": partial(sk.f1_score, average="macro"),
    "recall": partial(sk.recall_score, pos_label=0),
    "lr_neg": lambda a, p, **weights: sk.class_likelihood_ratios(1 - a, 1 - p, **weights)[1],
}


def weighted(seen, weights, strata=None):
    labels, weights = tuple(map(str, range(len(seen)))), np.asarray(weights, float)
    sums = np.multiply(seen, weights)
    return Matrix(labels, sums, Matrix(labels, sums * weights), strata)


def interval(matrix, name, rule=PLAIN, use=None, **options):
    estimator = estimator_for(matrix, 0 if matrix.size == 2 else None, 1, rule, **options)
    found = estimate_in_use(estimator, METRICS[name], use or Use())
    return found.low, found.high, found.method


def near(limits, method, **tolerance):
    return pytest.approx((*limits, method), **tolerance)


def value_and_slopes(name, sums):
    def value(weights):
        return PEERS[name](*np.indices(sums.shape).reshape(2, -1), sample_weight=weights)

    return value(sums.ravel()), approx_fprime(sums.ravel(), value, 1e-5).reshape(sums.shape)


@pytest.mark.parametrize(
    ("seen", "name"),
    [(TWO, n) for n in ("recall", "mcc", "lr_neg")] + [(THREE, n) for n in list(PEERS)[:4]],
)
def test_a_linearised_interval_sums_the_squared_pull_of_each_case(seen, name):
    weights = np.arange(2, seen.size + 2).reshape(seen.shape) / 2
    value, slopes = value_and_slopes(name, seen * weights)
    reach = REACH * np.sqrt((seen * (weights * slopes) ** 2).sum())
    on_scale = {"mcc": value + reach, "lr_neg": value * np.exp(reach / value)}
    expected = on_scale.get(name, expit(logit(value) + reach / (value * (1 - value))))
    assert interval(weighted(seen, weights), name, PUBLISHED) == near(expected, "linearised")


@pytest.mark.parametrize(
    ("seen", "weights"),
    [(TWO, [2.5, 7.5]), (TWO * 10, [0.5, 3]), (THREE, [2, 5, 9]), (np.pad(THREE, (0, 1)), 3)],
)
def test_a_sample_by_call_has_the_variance_of_a_stratified_mean(seen, weights):
    matrix, variance = weighted(seen, weights, "predicted"), 0
    for call in np.flatnonzero(seen.sum(0)):
        is_right = np.repeat(np.arange(len(seen)) == call, seen[:, call])
        variance += (stats.sem(is_right) * matrix.counts[:, call].sum() / matrix.total) ** 2
    expected = matrix.counts.trace() / matrix.total + REACH * variance**0.5
    assert interval(matrix, "accuracy", PUBLISHED) == near(expected, "olofsson")


@pytest.mark.parametrize(
    ("matrix", "name", "method"),
    [
        (weighted(TWO, [1, 4], "predicted"), "recall", "begg_greenes"),
        (weighted(TWO * [[1, 0], [1, 1]], BY_ROW), "specificity", "weighted"),
        (weighted([[1, 4, 2], [0, 9, 3], [0, 1, 7]], 2, "predicted"), "mcc", "weighted"),
        (weighted([[2, 4, 2], [0, 9, 3], [0, 1, 7]], 2, "predicted"), "mcc", "olofsson"),
        (weighted(np.diag([9, 8, 7]), 2), "mcc", "weighted"),
        (weighted(np.eye(12) * 9 + 1, 2), "mcc", "linearised"),
        (weighted(np.eye(13) * 9 + 1, 2), "mcc", None),
        (weighted(np.eye(13) * 9 + 1, 2), "error_rate", "linearised"),
    ],
)
def test_a_published_interval_gives_way_where_it_has_no_variance(matrix, name, method):
    assert interval(matrix, name, PUBLISHED)[2] == method
    assert interval(matrix, name, PUBLISHED, clustering=Clustering()) == (None, None, None)


@pytest.mark.parametrize(
    ("share", "variance"), [(0, 0.1), (1, 0.1), (0.5, 1e-30), (0.5, np.inf), (0.5, np.nan)]
)
def test_a_logit_interval_needs_an_inner_share_and_a_finite_variance(share, variance):
    assert published.logit_limits(share, variance, 2) is None


@pytest.mark.parametrize(
    ("strata", "weights", "name", "seen", "ratio"),
    [
        ("actual", BY_ROW, "precision", (30, 35), 2 / 10),
        ("actual", BY_ROW, "npv", (21, 29), 10 / 2),
        ("predicted", [3, 12], "recall", (30, 38), 3 / 12),
    ],
)
def test_a_share_has_wilsons_odds_times_the_ratio_of_weights(strata, weights, name, seen, ratio):
    expected = expit(logit(proportion_confint(*seen, method="wilson")) + np.log(ratio))
    assert interval(weighted(TWO, weights, strata), name) == near(expected, "weighted")


@pytest.mark.parametrize(("name", "part"), [("accuracy", 69), ("error_rate", 21)])
def test_equal_weights_give_many_classes_wilsons_interval(name, part):
    expected = proportion_confint(part, 90, method="wilson")
    assert interval(weighted(THREE, 7), name) == near(expected, "weighted")


@pytest.mark.parametrize(
    ("seen", "strata", "unseen"),
    [
        # The weights are 1, 3, 5 and 2, so the rows have 10/4 and 29/7, the columns 26/6 and 13/5.
        ([[1, 1], [1, 1]], None, [26 / 6, 13 / 5, 26 / 6, 29 / 7]),
        ([[1, 1], [1, 1]], "actual", [10 / 4, 10 / 4, 29 / 7, 29 / 7]),
        ([[1, 1], [1, 1]], "predicted", [26 / 6, 13 / 5, 26 / 6, 13 / 5]),
        ([[1, 0], [0, 1]], "actual", [1, 2, 2, 2]),
        ([[1, 0], [1, 1]], "actual", [1, 1, 29 / 7, 29 / 7]),
        ([[1, 1], [0, 0]], "actual", [10 / 4] * 4),
    ],
)
def test_each_cell_gains_half_a_case_of_the_heaviest_kind_it_could_hold(seen, strata, unseen):
    matrix, unseen = weighted(np.array(seen), [[1, 3], [5, 2]], strata), np.array(unseen)
    cells = WeightedCounts.of(matrix, 0)
    assert cells.unseen == pytest.approx(unseen)
    draws, squares = np.array(cells.draws(1)), matrix.squares.counts.ravel()
    assert draws.mean(1) == pytest.approx(matrix.counts.ravel() + unseen / 2, rel=0.05)
    assert draws.var(1) == pytest.approx(squares + unseen**2 / 2, rel=0.12)


@pytest.mark.parametrize("name", ["youden", "no_information_rate"])
def test_other_metrics_have_the_tails_of_weighted_gamma_cells(name):
    cells = np.random.default_rng(0).gamma(TWO + 0.5, BY_ROW, (50_000, 2, 2))
    rows = cells.sum(2)
    youden = (cells.diagonal(0, 1, 2) / rows).sum(1) - 1
    draws = youden if name == "youden" else rows.max(1) / rows.sum(1)
    expected = np.quantile(draws, [0.025, 0.975])
    assert interval(weighted(TWO, BY_ROW, "actual"), name) == near(expected, "weighted", abs=0.008)


@pytest.mark.parametrize("strata", ["actual", "predicted", None])
def test_many_classes_are_drawn_with_half_a_case_right_and_with_half_a_case_wrong(strata):
    seen, weights = np.diag([1, 2, 1, 0]), np.array([2, 3, 7, 0])
    unseen = {"actual": weights[:, None], "predicted": weights}.get(strata)
    unseen = np.maximum.outer(weights, weights) if unseen is None else unseen
    right, wrong = many_class_draws(weighted(seen, weights, strata), 1, 20_000)
    assert right.mean(0) == pytest.approx(np.diag([3, 7.5, 10.5, 0]), rel=0.03)
    errors = np.pad(1 - np.eye(3), (0, 1)) * unseen / 4
    assert wrong.mean(0) == pytest.approx(seen * weights + errors, rel=0.05)


def test_a_many_class_interval_spans_both_kinds_of_unseen_case():
    seen, generator, ends = THREE // 3, np.random.default_rng(0), []
    for unseen in (np.eye(3) / 2, (1 - np.eye(3)) / 4):
        cells = generator.gamma(seen + unseen, size=(20_000, 3, 3))
        ends += [*np.quantile((cells.diagonal(0, 1, 2) / cells.sum(2)).mean(1), [0.025, 0.975])]
    found = interval(weighted(seen, 4), "balanced_accuracy")
    assert found == near((min(ends), max(ends)), "weighted", abs=0.012)


@pytest.mark.parametrize("own", [(12, 30), (0, 9), (33, 41)])
def test_a_shortfall_has_the_p_at_which_newcombes_interval_reaches_0(own):
    matrices = (weighted([[k, n - k], [1, 1]], 3) for k, n in (own, (48, 50)))
    low, high = (WeightedCounts.of(each, 0).share(METRICS["recall"].formula) for each in matrices)
    level = 1 - p_of_shortfall(low, high)
    above = stats.binomtest(*own).proportion_ci(level, "wilsoncc").high - own[0] / own[1]
    below = 0.96 - stats.binomtest(48, 50).proportion_ci(level, "wilsoncc").low
    assert np.hypot(above, below) == pytest.approx(0.96 - own[0] / own[1], rel=1e-5)
    assert p_of_shortfall(high, low) == p_of_shortfall(low, low) == 1


@pytest.mark.parametrize("strata", [None, "actual"])
def test_the_limits_of_a_weighted_auc_follow_from_all_pairs(strata):
    generator, truth = np.random.default_rng(1), np.arange(40) < 15
    scores, weights = generator.normal(truth), generator.uniform(1, 6, 40)
    squares = Curve.of(scores, truth, weights**2)
    curve = replace(Curve.of(scores, truth, weights), squares=squares, strata=strata)
    auc = sk.roc_auc_score(truth, scores, sample_weight=weights)
    wins, seen, unseen, centre = (np.sign(scores[:, None] - scores) + 1) / 2, 0, 0, auc
    for own, beats in ((truth, wins), (~truth, wins.T)):
        mine, others = weights[own], weights[~own] / weights[~own].sum()
        pulls = (beats[:, ~own] @ others - auc) / mine.sum()
        seen += ((mine * pulls[own]) ** 2).sum()
        # Half a case of this class is spread over the scores of the other.
        lost = pulls[~own] * (mine @ mine / mine.sum() if strata else weights[~own])
        unseen, centre = unseen + others @ lost**2 / 2, centre + others @ lost / 4
    cases = centre * (1 - centre) / (seen + unseen)
    for rule, expected, method in (
        (PLAIN, proportion_confint(auc * cases, cases, method="wilson"), "weighted"),
        (PUBLISHED, expit(logit(auc) + REACH * seen**0.5 / (auc * (1 - auc))), "linearised"),
    ):
        found = score_estimate(METRICS["roc_auc"], curve, rule)
        assert (found.low, found.high, found.method) == near(expected, method)


def test_weighted_scores_that_are_all_alike_are_worth_kishs_number_of_cases():
    scores, truth, weights = np.ones(4), np.arange(4) < 2, np.array([1.0, 3, 2, 2])
    curve = replace(Curve.of(scores, truth, weights), squares=Curve.of(scores, truth, weights**2))
    found = score_estimate(METRICS["roc_auc"], curve, PLAIN)
    assert (found.low, found.high) == pytest.approx(proportion_confint(1.8, 3.6, method="wilson"))


@pytest.mark.parametrize("name", ["precision", "fdr", "npv", "for"])
@pytest.mark.parametrize(
    ("matrix", "table"),
    [
        (Matrix.of(("a", "b"), TWO), TWO),
        (weighted(TWO, BY_ROW * 1.5, "actual"), TWO + 0.5),
        (Matrix.of(("a", "b"), [[4, 9], [0, 2]]), np.array([[4.5, 9.5], [0.5, 2.5]])),
    ],
)
def test_a_predictive_value_in_use_has_the_limits_of_its_likelihood_ratio(name, matrix, table):
    ratios = Table2x2(table if name in ("precision", "fdr") else table[:, ::-1]).riskratio_confint()
    chances = expit(logit(0.2) + np.log(ratios))
    if name in ("precision", "fdr") and not matrix.counts.all():
        chances[1] = 1  # The interval holds the estimate.
    expected = chances if name in ("precision", "for") else 1 - chances[::-1]
    assert interval(matrix, name, use=Use(0.2)) == near(expected, "log")
    assert interval(matrix, name, use=Use(0.2), clustering=Clustering()) == (None, None, None)
