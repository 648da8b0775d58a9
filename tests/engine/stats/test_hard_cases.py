"""Figures at the edges: empty cells, certain probabilities, perfect matrices and tiny classes."""

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit
from scipy.stats import binom, poisson
from sklearn import metrics as sk
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import proportion_confint

from engine.project.edits import find_best, swap_positive
from engine.project.evaluation import Evaluation
from engine.stats.intervals.clustered import clustered_auc_spread
from engine.stats.intervals.methods import IntervalRule
from engine.stats.metrics.catalogue import METRICS
from engine.stats.metrics.plot_lines import histogram
from engine.stats.metrics.records import Difference
from engine.stats.metrics.scores import SCORE_METRICS, ManyClassScores
from engine.stats.thresholds.costs import ErrorCosts, Use
from engine.stats.thresholds.search import Aim, Goal
from engine.stats.thresholds.targets import Target, parse_target
from engine.studies.compare.baseline import Margin
from engine.text import Wording
from tests.support import calibrated, scored, table, typed

EN = Wording()


def estimate(project, name):
    return Evaluation(project).estimate(METRICS[name])


def test_an_empty_cell_adds_a_half_to_each_for_the_limits_only():
    halves = Table2x2([[20.5, 5.5], [0.5, 30.5]])
    ratio, odds = (estimate(typed(20, 5, 0, 30), name) for name in ("lr_pos", "dor"))
    assert (ratio.value, ratio.high) == (np.inf, np.inf)
    assert ratio.low == pytest.approx(halves.riskratio_confint()[0])
    assert odds.low == pytest.approx(halves.oddsratio_confint()[0])
    assert "0.5 was added" in EN(ratio.note)
    assert estimate(typed(20, 5, 1, 30), "lr_pos").note is None


def test_certain_mistakes_are_clipped_and_counted_for_the_log_loss_alone():
    truth, scores = [1, 1, 1, 0, 0, 0, 0], [0, 0, 0.8, 1, 0.3, 0, 0.9]
    loss = estimate(scored(truth, scores), "log_loss")
    assert loss.value == pytest.approx(sk.log_loss(truth, scores))
    assert loss.note.values["n"] == 3
    assert estimate(scored(truth, scores), "ks").note is None
    assert estimate(scored([1, 0], [0.9, 0.2]), "log_loss").note is None


@pytest.mark.parametrize(
    ("name", "least", "worth"),
    [
        # Twice the disagreements that chance would give, among three classes of 20.
        ("mcc", -1, 80),
        ("kappa", -1, 80),
        ("ac1", -1, 80),
        ("kappa_linear", -1, 2 * 60 * (8 / 9) / 2),
        ("kappa_quadratic", -1, 2 * 60 * (12 / 9) / 4),
        ("balanced_accuracy", 0, 60),
        ("macro_f1", 0, 60),
        ("macro_precision", 0, 60),
    ],
)
def test_a_perfect_matrix_has_wilsons_limit_on_the_cases_that_it_is_worth(name, least, worth):
    low = proportion_confint(worth, worth, method="wilson")[0]
    found = estimate(table(np.diag([20, 20, 20])), name)
    assert (found.low, found.high) == pytest.approx((least + (1 - least) * low, 1))


@pytest.mark.parametrize(
    ("sizes", "is_given"),
    [
        ([2] * 3 + [9] * 27, False),
        ([3] * 3 + [9] * 27, True),
        ([2] * 2 + [9] * 28, True),
        ([2] * 29, True),
    ],
)
def test_macro_f1_loses_its_interval_when_a_tenth_of_30_classes_have_two_cases(sizes, is_given):
    assert (estimate(table(np.diag(sizes)), "macro_f1").low is not None) == is_given


def test_an_average_says_how_many_classes_it_counted_as_0():
    project = table([[5, 0, 0], [2, 0, 0], [3, 0, 0]])
    assert "undefined for 2 classes" in EN(estimate(project, "macro_precision").note)
    assert estimate(project, "macro_recall").note is None


@pytest.mark.parametrize("level", [0, 1])
def test_a_level_of_0_or_1_is_refused(level):
    with pytest.raises(ValueError, match="level"):
        IntervalRule(level=level)


@pytest.mark.parametrize(
    ("typed_in", "target", "shown"),
    [
        ("recall≧0.99", Target("recall", ">=", 0.99), "recall at least 99%"),
        ("recall ≥ 100%", Target("recall", ">=", 1), "recall at least 100%"),
        ("fnr<=0", Target("fnr", "<=", 0), "at most 0%"),
        ("LR- <= 0.1", Target("lr_neg", "<=", 0.1), "at most 0.1"),
        ("mcc>=0.5", Target("mcc", ">=", 0.5), "at least 0.5"),
    ],
)
def test_a_target_is_shown_as_it_was_meant(typed_in, target, shown):
    assert parse_target(typed_in) == target
    assert EN(target.text).endswith(shown)


def test_a_floor_on_recall_is_a_ceiling_on_misses():
    assert Target("precision", ">=", 0.9).limit_on(METRICS["fdr"]) == 0.1
    floor = Target("recall", ">=", 0.97)
    assert [floor.limit_on(METRICS[name]) for name in ("recall", "fnr", "fpr")] == [
        0.97,
        0.03,
        None,
    ]


@pytest.mark.parametrize(
    ("goal", "said"),
    [
        (Goal(Aim.COST), "for the least cost"),
        (Goal(Aim.F1), "for the highest f1 score"),
        (Goal(Aim.MAX_ALERTS, 12), "to raise at most 12 alarms"),
        (Goal(Aim.MIN_RECALL, 0.9), "to keep recall at least 90%"),
        (Goal(Aim.MIN_RECALL, 0.9, True), "to keep recall at least 90%, with a safety margin"),
    ],
)
def test_a_goal_says_what_it_maximises_and_what_it_keeps(goal, said):
    assert EN(goal.purpose).lower() == said


def test_goals_keep_the_names_that_projects_and_json_hold():
    floors = [f"min_{name}" for name in ("recall", "precision", "specificity", "npv")]
    assert set(Aim) >= {"f1", "fbeta", "mcc", "youden", "cost", "max_alerts", *floors}


def test_probabilities_that_are_far_too_small_still_get_their_intercept():
    truth, scores = calibrated(np.random.default_rng(0), 200)
    odds = logit(scores) - 12
    found = estimate(scored(truth, expit(odds)), "calibration_intercept")
    assert found.value == pytest.approx(brentq(lambda a: (expit(odds + a) - truth).sum(), 0, 30))


def test_a_measurement_has_no_figures_of_probabilities():
    estimates = Evaluation(scored([1, 0, 1, 0], [9, 6, 4, 1])).score_estimates
    assert (estimates.keys() & {"brier", "log_loss"}, estimates["roc_auc"].value) == (set(), 0.75)


def test_a_score_metric_is_called_symmetric_just_if_swapping_the_classes_keeps_it():
    project = scored(*calibrated(np.random.default_rng(0), 60))
    for metric in SCORE_METRICS:
        before, after = (estimate(p, metric.id).value for p in (project, swap_positive(project)))
        assert (before == pytest.approx(after)) == metric.symmetric
        assert metric.bounds[0] < before < metric.bounds[1]


@pytest.mark.parametrize(
    ("name", "cells"), [("recall", "TP FN"), ("precision", "TP FP"), ("f1", "TP FN FP")]
)
def test_a_formula_knows_the_cells_that_it_reads(name, cells):
    assert METRICS[name].formula.cells() == set(cells.split())


@pytest.mark.parametrize(
    ("kind", "terms"),
    [
        (ErrorCosts, {"beta": 0}),
        (ErrorCosts, {"cost_fp": -0.5}),
        (ErrorCosts, {"cost_fn": -0.5}),
        (Use, {"prevalence": 1.5}),
        (Use, {"volume": 0}),
        (Margin, {"size": 1.5}),
        (Target, {"metric": "recall", "sign": ">=", "limit": 1.5}),
        (Target, {"metric": "luck", "sign": ">=", "limit": 1}),
    ],
)
def test_a_setting_out_of_range_is_refused(kind, terms):
    with pytest.raises(ValueError, match=r"must|needs"):
        kind(**terms)


@pytest.mark.parametrize("name", ["macro_precision", "macro_f1"])
def test_an_average_allows_for_the_second_order_bias_of_each_classs_ratio(name):
    counts = np.array([[60, 25, 5], [40, 150, 10], [30, 10, 50]])
    biases = []
    for tp, actual, called in zip(counts.diagonal(), counts.sum(1), counts.sum(0), strict=True):
        # Hits are binomial and false alarms Poisson, with the class's size held fixed.
        hits, alarms = np.arange(actual + 1)[:, None], np.arange(200)
        chances = binom.pmf(hits, actual, tp / actual) * poisson.pmf(alarms, called - tp)

        def ratio(hits, called, actual=actual):
            return hits / (np.maximum(called, 1) if "precision" in name else (actual + called) / 2)

        biases.append((chances * ratio(hits, hits + alarms)).sum() - ratio(tp, called))
    found = METRICS[name].many.jackknife._further_bias(Evaluation(table(counts)).matrix)
    assert found == pytest.approx(np.mean(biases), rel=0.05)


def test_the_lower_limit_of_a_weighted_kappa_allows_for_one_distant_error():
    counts = np.array([[20, 4, 0], [3, 15, 2], [0, 5, 11]])
    actual, called = np.repeat(np.indices((3, 3)).reshape(2, -1), counts.ravel(), axis=1)

    def share(left_out):
        sides = (np.delete(side, left_out) for side in (actual, called))
        return (1 + sk.cohen_kappa_score(*sides, weights="linear")) / 2

    cells = counts[counts > 0]
    without = np.repeat([share([end - 1]) for end in cells.cumsum()], cells)
    now, variance = share(np.array([], int)), 59 * without.var()
    most = abs(actual[:, None] - called).mean() * 60
    worth = now * (1 - now + 0.25 / most) / (variance + (0.5 / most) ** 2)
    centre = min(now, 60 * now - 59 * without.mean())
    low = proportion_confint(centre * worth, worth, method="wilson")[0]
    assert estimate(table(counts), "kappa_linear").low == pytest.approx(2 * low - 1)


def test_weighted_averages_weigh_each_class_by_its_cases():
    counts = np.array([[50, 9, 1], [4, 6, 2], [1, 0, 3]])
    actual, called = np.repeat(np.indices((3, 3)).reshape(2, -1), counts.ravel(), axis=1)
    expected = sk.precision_recall_fscore_support(actual, called, average="weighted")[:3]
    found = [estimate(table(counts), f"weighted_{n}").value for n in ("precision", "recall", "f1")]
    assert found == pytest.approx(expected)


def test_pooled_log_odds_of_a_long_curve_give_the_same_intercept():
    truth, scores = calibrated(np.random.default_rng(0), 70_000)
    odds = logit(scores) + 1
    found = estimate(scored(truth, expit(odds)), "calibration_intercept").value
    assert found == pytest.approx(brentq(lambda a: (expit(odds + a) - truth).sum(), -5, 5), 1e-4)


def test_class_scores_above_1_have_no_log_loss():
    scores = {0: np.array([1.5, 0.2, 0.1]), 1: np.array([0.1, 0.7, 0.2]), 2: np.array([0, 0, 0.9])}
    found = ManyClassScores.of(scores, np.arange(3), None)
    assert (found.log_loss, found.macro["macro_roc_auc"]) == (None, 1)


def test_each_metric_is_shown_on_the_scale_of_its_range():
    scales = [METRICS[name].scale for name in ("recall", "mcc", "lr_pos")]
    assert scales == ["share", "index", "ratio"]


@pytest.mark.parametrize(
    ("low", "high", "side"), [(0, 0.2, 0), (-0.2, 0, 0), (0.01, 0.2, 1), (-0.2, -0.01, -1)]
)
def test_an_interval_that_touches_0_shows_no_difference(low, high, side):
    assert Difference(METRICS["recall"], (low + high) / 2, low, high).side == side


def test_a_floor_of_0_is_not_kept_by_a_threshold_with_no_precision():
    fitted = find_best(scored([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1]), Goal(Aim.MIN_RECALL, 0))
    assert Evaluation(fitted).threshold == 0.9


def test_scores_that_are_all_alike_fill_one_bin_of_some_width():
    edges, positives, negatives = histogram(Evaluation(scored([1, 0, 0], [7, 7, 7])).curve, 4)
    assert (np.diff(edges).min() > 0, positives.sum(), negatives.sum()) == (True, 1, 2)


def test_clusters_whose_classes_do_not_overlap_still_have_a_worth():
    is_positive = np.arange(8) < 4
    worth = clustered_auc_spread(np.ones(8), is_positive, np.arange(8) // 2, None).cases
    assert worth == pytest.approx(1 / (0.6 / 2 + 0.6 / 2))


def test_each_formula_as_written_for_a_spreadsheet_gives_its_value():
    cells = {"TP": 40, "FN": 10, "FP": 30, "TN": 120}
    known = cells | {
        "SQRT": np.sqrt,
        "MAX": max,
        "SIGN": np.sign,
        "IFERROR": lambda value, _: value,
        "β": 2,
    }
    for metric in Evaluation(typed(*cells.values())).metrics:
        written = metric.formula.write({}, sheet=True).replace("^", "**")
        assert eval(written, known) == pytest.approx(
            estimate(typed(*cells.values()), metric.id).value
        )
