"""Limits that rest on leaving out a case or a cluster, against doing just that."""

from functools import partial

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

from engine.data.matrix import Matrix
from engine.stats.comparing.paired import Joint, PairedMatrices
from engine.stats.intervals import clustered
from engine.stats.intervals.estimates import ManyClassEstimator
from engine.stats.intervals.methods import IntervalRule
from engine.stats.metrics.catalogue import METRICS
from engine.stats.metrics.records import Estimate

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

RULE, ACTUAL, CALLED = IntervalRule(), *np.indices((3, 3)).reshape(2, -1)
TABLES = [
    [[30, 1, 0], [0, 9, 0], [0, 0, 2]],
    [[3, 6, 4], [5, 1, 2], [7, 0, 1]],
    [[12, 3, 1], [2, 6, 0], [0, 1, 1]],
    [[9, 2, 0], [1, 5, 0], [2, 1, 0]],  # The last class is never called.
]


def chance_of_gwet(table):
    shares = (table.sum(0) + table.sum(1)) / table.sum() / 2
    return shares @ (1 - shares) / 2


def value_of(name, table):
    if name in ("ac1", "pabak"):
        chance = chance_of_gwet(table) if name == "ac1" else 1 / 3
        return (table.trace() / table.sum() - chance) / (1 - chance)
    first, _, second = name.partition("_")
    peer = {
        "mcc": sk.matthews_corrcoef,
        "kappa": partial(sk.cohen_kappa_score, weights=second or None, labels=range(3)),
    }.get(first) or partial(getattr(sk, f"{second}_score"), average=first, zero_division=0)
    occurs = table.ravel() > 0
    return peer(ACTUAL[occurs], CALLED[occurs], sample_weight=table.ravel()[occurs])


def jackknife(statistic, counts):
    """Returns the value, and Tukey's variance and bias."""
    ones = np.eye(counts.size, dtype=int)[counts.ravel() > 0].reshape(-1, *counts.shape)
    without = np.repeat([statistic(counts - one) for one in ones], counts[counts > 0])
    value, others = statistic(counts), counts.sum() - 1
    return value, others * without.var(), others * (without.mean() - value)


def wilson(share, cases):
    return proportion_confint(np.clip(share, 0, 1) * cases, cases, method="wilson")


def limits(name, table):
    found = ManyClassEstimator(Matrix.of(tuple("abc"), table), RULE).estimate(METRICS[name])
    return pytest.approx((found.low, found.high), abs=1e-6)


@pytest.mark.parametrize("table", np.array(TABLES))
@pytest.mark.parametrize("name", ["mcc", "kappa", "ac1", "kappa_linear", "kappa_quadratic"])
def test_agreement_is_worth_what_its_variance_and_its_chance_disagreements_allow(name, table):
    share, variance, bias = jackknife(lambda each: (1 + value_of(name, each)) / 2, table)
    power = {"kappa_linear": 1, "kappa_quadratic": 2}.get(name)
    distance = (abs(ACTUAL - CALLED) / 2) ** power if power else ACTUAL != CALLED
    most = 2 * distance @ stats.contingency.expected_freq(table + 1e-12).ravel()
    most = 2 * table.sum() * (1 - chance_of_gwet(table)) if name == "ac1" else most
    below = above = min(most, share * (1 - share) / variance)
    if power:
        below = share * (1 - share + 0.25 / most) / (variance + (0.5 / most) ** 2)
        above = share * (1 - share) / variance
    low, high = sorted([share, share - bias])
    assert (2 * wilson(low, below)[0] - 1, 2 * wilson(high, above)[1] - 1) == limits(name, table)


@pytest.mark.parametrize("table", np.array(TABLES))
@pytest.mark.parametrize(
    "name", ["macro_recall", "macro_precision", "macro_f1", "weighted_precision", "weighted_f1"]
)
def test_an_average_is_widened_by_the_jackknifes_bias_and_by_that_of_its_ratios(name, table):
    share, variance, bias = jackknife(partial(value_of, name), table)
    hits, actual, step = table.diagonal(), table.sum(1), 1e-3
    alarms, part = table.sum(0) - hits, {"recall": 0, "f1": 0.5, "precision": 1}[name.split("_")[1]]

    def size(hits, alarms):
        return (1 - part) * actual + part * (hits + alarms)

    def bend(more_hits, more_alarms):
        moved = ((hits + k * more_hits, alarms + k * more_alarms) for k in (-step, 0, step))
        return np.diff([h / np.maximum(size(h, a), 0.1) for h, a in moved], 2, 0)[0] / step**2

    # By the delta method, with binomial hits and Poisson false alarms.
    weights = actual / actual.sum() if "weighted" in name else np.full(3, 1 / 3)
    further = weights @ (bend(1, 0) * hits * (1 - hits / actual) + bend(0, 1) * alarms) / 2
    most = 1 / (weights**2 / np.maximum(size(hits, alarms), 1)).sum()
    cases = min(most, share * (1 - share) / variance)
    low, _, high = sorted([share, share - bias, share - further])
    assert (wilson(low, cases)[0], wilson(high, cases)[1]) == limits(name, table)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("name", ["kappa", "pabak", "ac1", "macro_recall"])
def test_a_paired_difference_has_the_jackknifes_variance_and_a_little_more(name, order):
    rows = [(0, 0, 0, 20), (0, 1, 0, 6), (0, 0, 2, 1), (1, 1, 1, 7), (1, 2, 1, 4), (2, 0, 2, 1)]
    actual, *calls, cases = np.array([*rows, (2, 1, 1, 2)]).T
    calls, sizes = calls[::order], np.array([27, 11, 3])

    def tables(counts):
        return [np.bincount(3 * actual + each, counts, 9).reshape(3, 3) for each in calls]

    def values(counts):
        return [value_of(name, each) for each in tables(counts)]

    change, variance, bias = jackknife(lambda counts: np.diff(values(counts))[0], cases)
    worth = 3 * stats.hmean(sizes) if "macro" in name else 41 - sizes @ sizes / 41
    error, ends = np.sqrt(variance + 2 / worth**2), np.sort([change, change - bias])
    matrices = [Matrix.of(tuple("abc"), each.astype(int)) for each in tables(cases)]
    pair = PairedMatrices(Joint.of(3, [actual, *calls], cases), matrices, None, 1, RULE)
    found = pair.difference(METRICS[name], *values(cases))
    assert (found.low, found.high) == pytest.approx(ends + stats.norm.ppf([0.025, 0.975]) * error)
    assert found.p == pytest.approx(2 * stats.norm.sf(abs(ends).min() / error))


@pytest.mark.parametrize(
    ("positives", "negatives", "variance"),
    [
        # The AUC is 3/4. Each class's two clusters pull by ±1/8, which gives 2 × 2/64.
        ([0, 1], [2, 3], 1 / 16 + 1 / 16),
        # Shared clusters add twice the covariance, which has the same size and either sign.
        ([0, 1], [0, 1], 1 / 8 + 2 / 16),
        ([0, 1], [1, 0], 1 / 8 - 2 / 16),
        ([0, 1], [0, 2], 1 / 8 + 2 * 1.5 / 64),
        ([0, 0], [1, 2], 0),  # One cluster of positives tells nothing of their spread.
    ],
)
def test_a_clustered_auc_has_obuchowskis_variance_from_two_clusters(positives, negatives, variance):
    cases = np.array([1, 0.5, 1, 0.5]), np.arange(4) < 2, np.array(positives + negatives)
    assert clustered.clustered_auc_spread(*cases, None).variance == pytest.approx(variance)
    copies = np.array([3, 1, 2, 4])
    listed = clustered.clustered_auc_spread(*(each.repeat(copies) for each in cases), None)
    assert clustered.clustered_auc_spread(*cases, copies) == pytest.approx(listed)


@pytest.mark.parametrize(
    ("methods", "variance", "expected"),
    [
        ("published", 0.01, (0.9 - 0.1959964, 1, "obuchowski")),
        ("published", 0, (*wilson(0.9, 20), "clustered")),
        ("conservative", 0.01, (*wilson(0.9, 20), "clustered")),
    ],
)
def test_a_clustered_auc_has_normal_limits_only_if_published_and_wide(methods, variance, expected):
    plain, rule = Estimate(METRICS["roc_auc"], 0.9, 0, 1, "delong"), IntervalRule(methods=methods)
    spread = partial(clustered.AucSpread, variance, 20)
    found = clustered.with_clustered_interval(plain, spread, rule)
    assert (found.low, found.high, found.method) == pytest.approx(expected)
    bare = Estimate(plain.metric, 0.9)
    assert clustered.with_clustered_interval(bare, spread, rule) == bare
    other = clustered.with_clustered_interval(plain, None, rule)
    assert (other.low, "share a patient" in other.note.template) == (None, True)
