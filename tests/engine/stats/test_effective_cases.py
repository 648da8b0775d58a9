"""What label sets, panels of raters and uneven classes are worth, case by case."""

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import approx_fprime
from scipy.special import expit, logit
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

from engine.data.matrix import Matrix
from engine.stats.intervals.estimates import ManyClassEstimator
from engine.stats.intervals.methods import IntervalRule
from engine.stats.metrics.catalogue import METRICS
from engine.stats.metrics.label_sets import label_set_estimates
from engine.stats.metrics.raters import all_agree, fleiss_kappa
from engine.stats.metrics.scores import ManyClassScores

PLAIN, PUBLISHED = IntervalRule(), IntervalRule(methods="published")
REACH = stats.norm.ppf([0.025, 0.975])


def wilson(share, cases):
    return proportion_confint(share * cases, cases, method="wilson")


def interval(found):
    return pytest.approx((found.low, found.high, found.method), abs=1e-6)


def many(counts, **options):
    return ManyClassEstimator(Matrix.of(("",) * len(counts), counts), PLAIN, **options)


@pytest.mark.parametrize("place", range(4))
def test_label_sets_have_the_variance_of_each_cases_pull(place):
    generator = np.random.default_rng(2)
    truth = generator.random((12, 3)) < [0.5, 0.3, 0.2]
    calls = truth ^ (generator.random((12, 3)) < generator.random((12, 1)) ** 3)
    sizes = (truth.sum(0) + calls.sum(0)) / 2

    def score(weights):
        if place == 3:
            return sk.hamming_loss(truth, calls, sample_weight=weights)
        kind = ("micro", "macro", "samples")[place]
        return sk.f1_score(truth, calls, average=kind, sample_weight=weights, zero_division=1)

    value, variance = score(None), (approx_fprime(np.ones(12), score, 1e-6) ** 2).sum()
    most = (sizes.sum(), 3 * stats.hmean(sizes), 12, 36)[place]
    worth = min(most, (11 * value * (1 - value) + 0.5) / (11 * variance + 0.5 / most))
    entries = *np.indices((12, 3)).reshape(2, -1), truth.ravel(), calls.ravel()
    own, cited = (label_set_estimates(*entries, rule) for rule in (PLAIN, PUBLISHED))
    assert (*wilson(value, worth), "wilson_effective") == interval(own[place])
    limits = expit(logit(value) + REACH * variance**0.5 / (value * (1 - value)))
    assert (*limits, "linearised") == interval(cited[place])
    assert (*wilson(sk.accuracy_score(truth, calls), 12), "wilson") == interval(own[4])


def test_perfect_label_sets_are_worth_their_calls_and_an_unused_label_is_left_out():
    entries, truth = np.indices((4, 3)).reshape(2, -1), np.array([1, 1, 0] + [1, 0, 0] * 3) > 0
    found = label_set_estimates(*entries, truth, truth, PUBLISHED)
    expected = [wilson(1, 5), wilson(1, 3.2), wilson(1, 4), wilson(0, 12), wilson(1, 4)]
    assert [(each.low, each.high) for each in found] == pytest.approx(np.array(expected))
    assert {e.value for e in label_set_estimates(*entries, *[truth & False] * 2, PLAIN)} == {None}


def test_fleiss_kappa_with_missing_ratings_has_the_variance_of_each_cases_pull():
    ratings = np.array([[0, 1, 2, 0, 1, -1, 2], [0, 1, 2, 1, -1, 0, -1], [0, 1, 1, 2, 1, 2, -1]])
    amounts = np.array([9, 7, 4, 2, 3, 1, 5])
    votes = (ratings[:, :6, None] == range(3)).sum(0)  # The last case has only one rating.
    raters, cases = votes.sum(1), amounts[:6]

    def kappa(weights):
        agreed = np.average((votes * (votes - 1)).sum(1) / (raters * (raters - 1)), weights=weights)
        chance = (np.average(votes / raters[:, None], 0, weights) ** 2).sum()
        return (agreed - chance) / (1 - chance)

    error = np.sqrt(cases @ approx_fprime(cases, kappa, 1e-6) ** 2 * 26 / 25)
    limits = kappa(cases) + REACH * error
    assert (*limits, "gwet") == interval(fleiss_kappa(ratings, amounts, PLAIN))
    assert (*wilson(16 / 22, 22), "wilson") == interval(all_agree(ratings, amounts, PLAIN))
    bare = [each(ratings, amounts, None) for each in (fleiss_kappa, all_agree)]
    assert [each.value for each in bare] == pytest.approx([kappa(cases), 16 / 22])
    assert [each.low for each in bare] == [None, None]


@pytest.mark.parametrize(
    ("ratings", "amounts", "expected"),
    [
        ([[0, 1]] * 3, [5, 5], (1, 2 * wilson(1, 10)[0] - 1, 1)),
        ([[0, 1]] * 3, [1, 1], (1, 2 * wilson(1, 2)[0] - 1, 1)),
        ([[0, 1], [1, 0]], [3, 3], (-1, -1, -1)),
        ([[0, 1, 0], [0, 1, 1]], [1, 1, 1], (1 / 3, 1 / 3 + REACH[0] * 2 / 3, 1)),
        ([[0], [0], [1]], [1], (-0.5, None, None)),
        ([[1, 1]] * 3, [5, 5], (None, None, None)),
        ([[0, -1], [-1, 1]], [5, 5], (None, None, None)),
    ],
)
def test_fleiss_kappa_of_a_bare_panel_stays_within_its_range(ratings, amounts, expected):
    found = fleiss_kappa(np.array(ratings), np.array(amounts), PLAIN)
    assert (found.value, found.low, found.high) == pytest.approx(expected)


def test_the_limits_of_macro_auc_follow_from_all_pairs():
    actual = np.repeat(range(3), [12, 7, 4])
    scores = np.random.default_rng(0).normal(np.eye(3)[actual]).T
    pulls, areas, least = np.zeros(23), [], 0
    for code, column in enumerate(scores):
        own = actual == code
        wins = column[own][:, None] > column[~own]
        areas.append(wins.mean())
        for side, placed in ((own, wins.mean(1)), (~own, wins.mean(0))):
            pulls[side] += (placed - wins.mean()) / np.sqrt(len(placed) * (len(placed) - 1)) / 3
            least += 0.6 / len(placed) / 9
    auc = np.mean(areas)
    worth = (22 * auc * (1 - auc) + 0.5) / (22 * pulls @ pulls + least / 2)
    found = ManyClassScores.of(dict(enumerate(scores)), actual, None)
    assert (*wilson(auc, worth), "wilson_effective") == interval(found.estimates(PLAIN)[0])
    assert found.estimates(PUBLISHED)[0].low is None


def test_many_classes_have_a_posterior_from_20_cases_each_and_up_to_12_classes():
    tables = np.diag([20, 20, 0]), np.diag([20, 19, 20]), np.diag([20, 0, 0])
    tables += np.diag([20] * 12), np.diag([20] * 13)
    assert [many(each).has_posterior for each in tables] == [True, False, False, True, False]
    draws = many([[18, 2, 0], [1, 19, 0], [0, 0, 20]]).draws(METRICS["accuracy"])
    assert stats.kstest(draws, stats.beta(57 + 1, 3 + 1).cdf).statistic < 0.015


def test_an_ordered_kappa_follows_the_given_order_or_says_what_it_lacks():
    counts, metric = np.array([[9, 1, 4], [0, 8, 3], [2, 5, 7]]), METRICS["kappa_linear"]
    places = np.array([0, 2, 1])[np.indices((3, 3)).reshape(2, -1)]
    expected = sk.cohen_kappa_score(*places, weights="linear", sample_weight=counts.ravel())
    assert many(counts, order=(0, 2, 1)).value(metric) == pytest.approx(expected)
    assert "an order" in many(counts, order=None).estimate(metric).undefined.template
    assert "of one class" in many(np.diag([5, 0, 0])).estimate(metric).undefined.template
