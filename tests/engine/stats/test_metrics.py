"""Laws over every metric record, and agreement with scikit-learn and statsmodels."""

import math
import warnings
from dataclasses import replace

import numpy as np
import pycm
import pytest
from scipy import stats
from sklearn import metrics as sk
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import proportion_confint

from engine.present.explanation import explain
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.intervals.jackknife import Cells
from engine.stats.intervals.methods import IntervalRule
from engine.stats.metrics.catalogue import MATRIX_METRICS, TWO_CLASS_FIRST, TWO_CLASS_MORE
from engine.text import Wording
from tests.support import table, typed

TWO_CLASS = pytest.mark.parametrize("metric", TWO_CLASS_FIRST + TWO_CLASS_MORE, ids=lambda m: m.id)
# Every pattern of empty cells, then ordinary ones.
COUNTS = [
    tuple((3 + place) * (pattern >> place & 1) for place in range(4)) for pattern in range(16)
]
COUNTS += np.random.default_rng(1).integers(1, 200, (8, 4)).tolist()


def value(project, metric):
    return Evaluation(project).estimator.value(metric)


def as_cases(counts):
    actual, predicted = np.indices(counts.shape)
    return np.repeat(actual.ravel(), counts.ravel()), np.repeat(predicted.ravel(), counts.ravel())


@TWO_CLASS
def test_a_value_lies_within_its_interval_and_bounds_or_says_why_it_has_none(metric):
    for counts in COUNTS:
        estimate = Evaluation(typed(*counts)).estimate(metric)
        if estimate.value is None:
            assert estimate.undefined
            assert estimate.low is None
        else:
            least, most = metric.bounds
            assert least <= estimate.low <= estimate.value <= estimate.high <= most
            assert estimate.method


@TWO_CLASS
def test_scaling_the_counts_up_to_the_limit_changes_no_value(metric):
    for counts in COUNTS:
        huge = typed(*(count * 5 * 10**12 for count in counts))
        assert value(huge, metric) == pytest.approx(value(typed(*counts), metric), abs=1e-12)


@TWO_CLASS
def test_exactly_the_symmetric_metrics_ignore_the_positive_class(metric):
    projects = [typed(*counts) for counts in COUNTS]
    same = [
        value(d, metric) == pytest.approx(value(edits.swap_positive(d), metric)) for d in projects
    ]
    assert all(same) == metric.symmetric


@TWO_CLASS
def test_mending_a_miss_and_a_false_alarm_moves_a_metric_the_better_way(metric):
    before, after = value(typed(30, 10, 12, 50), metric), value(typed(31, 9, 11, 51), metric)
    assert np.sign(after - before) == {"higher": 1, "lower": -1, None: 0}[metric.better]


@TWO_CLASS
def test_the_worked_formula_gives_the_value_shown(metric):
    evaluation = Evaluation(typed(47, 3, 8, 42))
    worked = Wording()(explain(evaluation, metric).worked)
    for sign, python in {"−": "-", "×": "*", "√": "sqrt", "²": "**2"}.items():
        worked = worked.replace(sign, python)
    assert eval(worked, {"sqrt": math.sqrt}) == pytest.approx(evaluation.estimate(metric).value)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_explanation_is_filled_in(language):
    words = Wording(language)
    for project in [*(typed(*c) for c in COUNTS[:17]), table([[9, 1, 0], [2, 7, 0], [1, 1, 0]])]:
        evaluation = Evaluation(project)
        for metric in evaluation.metrics:
            assert "{" not in words(explain(evaluation, metric).meaning)


@pytest.mark.parametrize("seed", range(12))
def test_two_classes_agree_with_scikit_learn(seed):
    counts = np.random.default_rng(seed).integers(1, 60, (2, 2))
    y, p = (1 - side for side in as_cases(counts))
    lr_pos, lr_neg = sk.class_likelihood_ratios(y, p)
    expected = {
        "accuracy": sk.accuracy_score(y, p),
        "error_rate": sk.zero_one_loss(y, p),
        "precision": sk.precision_score(y, p),
        "recall": sk.recall_score(y, p),
        "specificity": sk.recall_score(y, p, pos_label=0),
        "npv": sk.precision_score(y, p, pos_label=0),
        "f1": sk.f1_score(y, p),
        "fbeta": sk.fbeta_score(y, p, beta=2),
        "mcc": sk.matthews_corrcoef(y, p),
        "kappa": sk.cohen_kappa_score(y, p),
        "balanced_accuracy": sk.balanced_accuracy_score(y, p),
        "youden": sk.balanced_accuracy_score(y, p, adjusted=True),
        "jaccard": sk.jaccard_score(y, p),
        "macro_f1": sk.f1_score(y, p, average="macro"),
        "weighted_precision": sk.precision_score(y, p, average="weighted"),
        "lr_pos": lr_pos,
        "lr_neg": lr_neg,
    }
    found = {name: value(table(counts), MATRIX_METRICS[name]) for name in expected}
    assert found == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(20))
def test_many_classes_agree_with_scikit_learn_even_where_some_are_absent(seed):
    generator = np.random.default_rng(seed)
    size = generator.integers(3, 8)
    counts = generator.integers(0, 12, (size, size)) * (generator.random((size, size)) < 0.6)
    counts[:, -1] *= seed % 2
    counts[-2] *= seed % 3 > 0
    counts[:2, :2] += np.eye(2, dtype=int)
    y, p = as_cases(counts)
    with warnings.catch_warnings(action="ignore"):
        expected = {
            "accuracy": sk.accuracy_score(y, p),
            "mcc": sk.matthews_corrcoef(y, p),
            "kappa": sk.cohen_kappa_score(y, p),
            "balanced_accuracy": sk.balanced_accuracy_score(y, p),
        }
        for weights in ("linear", "quadratic"):
            expected[f"kappa_{weights}"] = sk.cohen_kappa_score(
                y, p, labels=range(size), weights=weights
            )
        for average in ("macro", "weighted", "micro"):
            scores = sk.precision_recall_fscore_support(y, p, average=average, zero_division=0)
            names = (f"{average}_{name}" for name in ("precision", "recall", "f1"))
            expected |= dict(zip(names, scores, strict=False))
    found = {name: value(table(counts), MATRIX_METRICS[name]) for name in expected}
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    "counts", [[[47, 3], [8, 42]], [[118, 5], [2, 0]], [[8, 1, 0], [2, 7, 5], [0, 3, 9]]]
)
def test_ac1_agrees_with_pycm_and_its_jackknife_with_leaving_each_case_out(counts):
    ac1, counts = MATRIX_METRICS["ac1"], np.array(counts)
    found = value(table(counts), ac1)
    assert found == pytest.approx(pycm.ConfusionMatrix(*as_cases(counts)).AC1)
    matrix = Evaluation(table(counts)).matrix
    cells, expected = Cells.of(matrix), []
    for cell in zip(cells.actual, cells.predicted, strict=True):
        fewer = counts.copy()
        fewer[cell] -= 1
        expected.append(value(table(fewer), ac1) - found)
    assert ac1.many.jackknife.changes(matrix, cells, found) == pytest.approx(expected)


@pytest.mark.parametrize(("method", "theirs"), [("wilson", "wilson"), ("exact", "beta")])
@pytest.mark.parametrize("level", [0.8, 0.95, 0.99])
def test_intervals_of_proportions_agree_with_statsmodels(method, theirs, level):
    for tp, fn in [(0, 9), (9, 0), (47, 3), (1, 5000)]:
        project = replace(typed(tp, fn, 4, 4), intervals=IntervalRule(method, level))
        estimate = Evaluation(project).estimate(MATRIX_METRICS["recall"])
        expected = proportion_confint(tp, tp + fn, 1 - level, theirs)
        assert (estimate.low, estimate.high) == pytest.approx(expected, abs=1e-12)


def test_intervals_of_ratios_agree_with_statsmodels():
    evaluation, theirs = Evaluation(typed(47, 3, 8, 42)), Table2x2([[47, 3], [8, 42]])
    for name, expected in (("dor", theirs.oddsratio_confint), ("lr_pos", theirs.riskratio_confint)):
        estimate = evaluation.estimate(MATRIX_METRICS[name])
        assert (estimate.low, estimate.high) == pytest.approx(expected())


def test_the_negative_likelihood_ratio_is_the_risk_ratio_of_a_negative_call():
    estimate = Evaluation(typed(47, 3, 8, 42)).estimate(MATRIX_METRICS["lr_neg"])
    expected = Table2x2([[3, 47], [42, 8]]).riskratio_confint()
    assert (estimate.low, estimate.high) == pytest.approx(expected)


def test_the_posterior_of_f1_matches_its_closed_form():
    jaccard = stats.beta(47.5, 3 + 8 + 1).ppf([0.025, 0.975])
    estimate = Evaluation(typed(47, 3, 8, 42)).estimate(MATRIX_METRICS["f1"])
    assert [estimate.low, estimate.high] == pytest.approx(2 * jaccard / (1 + jaccard), abs=0.004)


def test_the_forecast_follows_bayes_rule_and_leaves_the_matrix_alone(evaluate):
    counts = ["--tp", 90, "--fn", 10, "--fp", 50, "--tn", 950]
    _, text, _ = evaluate.run(*counts, "--prevalence", "1%", "--cost-fp", 2, "--cost-fn", 100)
    # 100 positives and 9,900 negatives: 90 found, 10 missed, 495 false alarms.
    assert "585 alarms, 495 of them false, and 10 misses. They would cost about 1,990" in text
    assert evaluate.json(*counts, "--prevalence", "1%")["matrix"] == [[90, 10], [50, 950]]
    in_use = evaluate.json(*counts, "--prevalence", "1%")["in_use"]
    assert (in_use["precision"], in_use["npv"]) == pytest.approx((90 / 585, 9405 / 9415))
