"""How a formula is written, and the reason that a metric gives for having no value."""

import itertools

import numpy as np
import pytest

from engine.data.matrix import Counts, Matrix
from engine.stats.intervals.estimates import ManyClassEstimator, TwoClassEstimator
from engine.stats.intervals.methods import IntervalRule
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.formula import FN, FP, TN, TP, Larger, Root, Square
from engine.text import Wording

EN, RULE = Wording(), IntervalRule()
# Each reason, with the places among TP, FN, FP and TN that it says are empty.
EMPTY = {
    "No case is actually positive.": [(0, 1)],
    "No case is actually negative.": [(2, 3)],
    "Nothing was predicted positive.": [(0, 2)],
    "Nothing was predicted negative.": [(1, 3)],
    "No case is positive or was predicted positive.": [(0, 1, 2)],
    "Every case is of one class and was predicted as that class.": [(0, 1, 2), (1, 2, 3)],
    "There are no cases.": [(0, 1, 2, 3)],
}


@pytest.mark.parametrize("cells", list(itertools.product([0, 3], repeat=4)))
def test_the_reason_for_a_missing_value_is_true_of_the_counts(cells):
    estimator = TwoClassEstimator(Counts(*cells), 2, RULE)
    for metric in MATRIX_METRICS.values():
        found, (least, most) = estimator.estimate(metric), metric.bounds
        if found.value is None:
            assert any(not any(cells[i] for i in places) for places in EMPTY[EN(found.undefined)])
        else:
            assert least <= found.low <= found.value <= found.high <= most


@pytest.mark.parametrize(
    ("counts", "reasons"),
    [
        ([[4, 1, 1], [0, 0, 0], [0, 0, 0]], {"mcc": "Only one class"}),
        ([[4, 0, 0], [1, 0, 0], [1, 0, 0]], {"mcc": "Only one class"}),
        (np.diag([0, 4, 0]), {"mcc": "Only one class"} | dict.fromkeys(["kappa", "kappa_linear", "kappa_quadratic"], "Every case is ")),
    ],
)  # fmt: skip
def test_with_one_class_of_many_only_the_measures_of_agreement_lack_a_value(counts, reasons):
    estimator = ManyClassEstimator(Matrix.of(tuple("abc"), counts), RULE)
    found = [estimator.estimate(metric) for metric in MATRIX_METRICS.values() if metric.many]
    assert {e.metric.id: EN(e.undefined)[:14] for e in found if e.value is None} == reasons


def test_each_range_is_what_the_metric_can_reach():
    tables = Counts(*np.array(list(itertools.product([0, 1, 10**6], repeat=4))).T)
    for metric in MATRIX_METRICS.values():
        values = metric.formula.evaluate(tables, 2)
        least = 0.5 if metric.id == "no_information_rate" else metric.bounds[0]
        assert (np.nanmin(values), np.nanmax(values)) == pytest.approx((least, metric.bounds[1]))


@pytest.mark.parametrize(
    ("formula", "for_people", "for_a_sheet"),
    [
        (TP - FN + FP, "a − b + c", "a-b+c"),
        (TP - (FN - FP), "a − (b − c)", "a-(b-c)"),
        (TP + FN * FP - TN / TP, "a + b × c − d / a", "a+b*c-d/a"),
        (TP * FN / (FP * TN), "a × b / (c × d)", "a*b/(c*d)"),
        (TP / FN * (FP - TN), "(a / b) × (c − d)", "(a/b)*(c-d)"),
        (Square(TP) + Square(FN * FP), "a² + (b × c)²", "a^2+(b*c)^2"),
        (Larger(TP * FN, Root(FP - TN)), "max(a × b, √(c − d))", "MAX(a*b,SQRT(c-d))"),
        (MATRIX_METRICS["balanced_accuracy"].formula, "(a / (a + b) + d / (d + c)) / 2", "(IFERROR(a/(a+b),0)*SIGN(a+b)+IFERROR(d/(d+c),0)*SIGN(d+c))/(SIGN(a+b)+SIGN(d+c))"),
        (MATRIX_METRICS["weighted_precision"].formula, "((a + b) × a / (a + c) + (d + c) × d / (d + b)) / ((a + b) + (d + c))", "(IFERROR(a/(a+c),0)*(a+b)+IFERROR(d/(d+b),0)*(d+c))/((a+b)+(d+c))"),
    ],
)  # fmt: skip
def test_a_formula_has_brackets_just_where_it_could_be_misread(formula, for_people, for_a_sheet):
    names = {"TP": "a", "FN": "b", "FP": "c", "TN": "d"}
    assert (formula.write(names), formula.write(names, sheet=True)) == (for_people, for_a_sheet)
