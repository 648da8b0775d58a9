"""Figures at the edges: empty cells, certain probabilities, perfect matrices and tiny classes."""

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn import metrics as sk
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import proportion_confint

from engine.project.edits import swap_positive
from engine.project.evaluation import Evaluation
from engine.stats.catalogue import METRICS
from engine.stats.forecast import Use
from engine.stats.intervals import IntervalRule
from engine.stats.score_metrics import SCORE_METRICS
from engine.stats.targets import Target, parse_target
from engine.stats.thresholds import Aim, Goal, Stakes
from engine.studies.rivals import Margin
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
        ("recall≧0.99", Target("recall", ">=", 0.99), "Recall ≥ 99%"),
        ("recall ≥ 100%", Target("recall", ">=", 1), "Recall ≥ 100%"),
        ("fnr<=0", Target("fnr", "<=", 0), "≤ 0%"),
        ("mcc>=0.5", Target("mcc", ">=", 0.5), "≥ 0.5"),
    ],
)
def test_a_target_is_shown_as_it_was_meant(typed_in, target, shown):
    assert parse_target(typed_in) == target
    assert EN(target.text).endswith(shown)


def test_a_floor_on_recall_is_a_ceiling_on_misses():
    floor = Target("recall", ">=", 0.97)
    assert [floor.limit_on(METRICS[name]) for name in ("recall", "fnr", "fpr")] == [
        0.97,
        0.03,
        None,
    ]


@pytest.mark.parametrize(
    ("goal", "said"),
    [
        (Goal(Aim.COST), "least cost"),
        (Goal(Aim.F1), "highest f1 score"),
        (Goal(Aim.MAX_ALERTS, 12), "highest recall with at most 12 alerts"),
        (Goal(Aim.MIN_RECALL, 0.9), "highest precision with recall ≥ 90%"),
        (Goal(Aim.MIN_RECALL, 0.9, True), "highest precision with the lower limit of recall ≥ 90%"),
    ],
)
def test_a_goal_says_what_it_maximises_and_what_it_keeps(goal, said):
    assert EN(goal.description).lower() == said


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
        (Stakes, {"beta": 0}),
        (Stakes, {"cost_fp": -0.5}),
        (Stakes, {"cost_fn": -0.5}),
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
