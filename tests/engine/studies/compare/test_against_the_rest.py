"""Groups and months, each held against the others."""

import numpy as np
import pytest
from scipy import optimize, stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from engine.project.evaluation import Evaluation
from engine.stats.metrics.catalogue import METRICS
from engine.studies.compare.trends import AgainstTheRest
from tests.engine.studies.compare.subjects import BLANK, FAIR, POOR, SHARP, TRUTH, calls, weighted
from tests.engine.studies.written import ranked
from tests.support import scored


def rest(*projects):
    subjects = dict(zip("ABCD", map(Evaluation, projects), strict=False))
    return AgainstTheRest(subjects, subjects["A"].positive)


def site(tp, fn, fp, tn, **more):
    return calls({(1, 1): tp, (1, 0): fn, (0, 1): fp, (0, 0): tn}, **more)


def figures(comparison, metric):
    found = comparison.shortfalls([METRICS[metric]])
    return {name: (each.value, each.elsewhere, each.p) for name, each in sorted(found.items())}


def newcombe_p(lower, higher):
    """The two-sided p at which his interval, with continuity correction, just reaches 0."""

    def excess(p):
        up = proportion_confint(lower[0] + 0.5, lower[1], p, "wilson")[1] - np.divide(*lower)
        down = np.divide(*higher) - proportion_confint(higher[0] - 0.5, higher[1], p, "wilson")[0]
        return np.divide(*higher) - np.divide(*lower) - np.hypot(up, down)

    return optimize.brentq(excess, 1e-12, 0.99)


def test_a_metric_without_a_test_gives_way_to_recall_and_specificity():
    plain, usual = rest(scored(TRUTH, FAIR)), (METRICS["recall"], METRICS["specificity"])
    for name in ("precision", "fnr", "roc_auc"):
        assert plain.tested_on(METRICS[name]) == (METRICS[name],)
    for name in (None, "mcc", "prevalence", "average_precision"):
        assert plain.tested_on(METRICS.get(name)) == usual
    assert rest(weighted(scored(TRUTH, FAIR))).tested_on(METRICS["roc_auc"]) == usual


def test_an_auc_is_held_against_the_mean_of_the_others_by_delongs_variance():
    groups = [(TRUTH, FAIR), (TRUTH[30:], SHARP[30:]), (TRUTH[:90], POOR[:90])]
    orders = [ranked(*each) for each in groups]
    areas = np.array([each.mean() for each in orders])
    variances = np.array([stats.sem(o.mean(0)) ** 2 + stats.sem(o.mean(1)) ** 2 for o in orders])
    # Each counts by mn/(m + n), for m positives and n negatives.
    weights = (1 - np.eye(3)) * [50 * 70 / 120, 20 * 70 / 90, 50 * 40 / 90]
    weights /= weights.sum(axis=1, keepdims=True)
    p = stats.norm.cdf((areas - weights @ areas) / np.sqrt(variances + weights**2 @ variances))
    expected = np.transpose([areas, weights @ areas, multipletests(p, method="holm")[1]])
    comparison = rest(*(scored(*each) for each in groups), scored(TRUTH[49:], FAIR[49:]))
    assert np.array([*figures(comparison, "roc_auc").values()]) == pytest.approx(expected)
    least = scored([1, 1, 0, 0], [4, 3, 2, 1])
    assert figures(rest(least), "roc_auc") == {}
    assert figures(rest(least, least), "roc_auc")["A"] == (1, 1, 1)


@pytest.mark.parametrize("weights", [None, np.array([2.0, 2, 7, 7])])
def test_a_share_falls_short_in_its_own_direction_and_needs_cases_on_both_sides(weights):
    counts = (30, 20, 9, 41), (70, 10, 4, 36), (0, 0, 1, 9)
    comparison = rest(*(site(*each, weights=weights) for each in counts))
    p = stats.fisher_exact([[30, 20], [70, 10]], "less").pvalue
    p = p if weights is None else newcombe_p((30, 50), (70, 80))
    for metric, values in (("recall", (0.6, 0.875)), ("fnr", (0.4, 0.125))):
        found = figures(comparison, metric)
        assert (list(found), found["A"]) == (["A", "B"], pytest.approx((*values, 2 * p), 1e-5))
    assert figures(comparison, "specificity")["A"][:2] == pytest.approx((0.82, 0.9))


def test_weighted_classes_elsewhere_are_taken_in_the_groups_own_proportions():
    own = {(0, 0): 300, (0, 1): 100, (1, 1): 360, (1, 0): 40, (2, 2): 500}
    other = {(0, 0): 340, (0, 1): 60, (1, 1): 370, (1, 0): 30}
    weights = np.full(5, 3.0), np.array([1.0, 1, 4, 4])
    sites = calls(own, "xyz", weights=weights[0]), calls(other, "xyz", weights=weights[1])
    *shares, p = figures(rest(*sites), "accuracy")["A"]
    assert shares == pytest.approx([660 / 800, 710 / 800])
    # In those proportions the others' weights are equal, but for that of half an unseen case.
    assert p == pytest.approx(2 * newcombe_p((660, 800), (710, 800)), 0.05)


def test_among_many_classes_a_blank_is_wrong_and_a_class_of_its_own_is_not_tested():
    sound, lone = calls({(0, 0): 10, (1, 1): 10}, "xyz"), calls({(2, 0): 5}, "xyz")
    comparison = rest(calls({(0, 0): 4, (0, BLANK): 6}, "xyz"), sound, lone)
    expected = {"A": pytest.approx((0.4, 1, 2 * 0.5**6)), "B": (1, 0.4, 1)}
    assert figures(comparison, "accuracy") == expected
    assert (comparison.counts_uncalled, rest(sound, lone).counts_uncalled) == (True, False)


def test_a_trend_needs_three_unweighted_periods_that_have_the_class():
    sites = site(90, 10, 0, 0), site(70, 30, 0, 50), site(50, 50, 25, 25)
    recall, specificity = rest(*sites).trends("ABC", [0, 1, 2])
    assert (recall.slope, recall.lowest) == (pytest.approx(-0.2), ("C", 0.5))
    assert (specificity.slope, specificity.p, specificity.direction) == (0, 1, None)
    assert rest(*map(weighted, sites)).trends("ABC", [0, 1, 2]) == ()
