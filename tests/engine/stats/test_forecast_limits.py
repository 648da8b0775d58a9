"""A forecast's figures and limits, by Bayes' rule and statsmodels."""

import numpy as np
import pytest
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import proportion_confint

from engine.data.matrix import Counts
from engine.data.zones import Zones
from engine.stats.intervals.methods import IntervalRule
from engine.stats.metrics.two_class import RECALL
from engine.stats.metrics.undecided import UndecidedFigures
from engine.stats.planning.forecast import forecast
from engine.stats.thresholds.costs import Use
from engine.text import Wording

EN = Wording()


def made(counts, prevalence=None, money=None, **options):
    figures = UndecidedFigures(Zones(*counts), 1, IntervalRule(), **options)
    return forecast(figures, Use(prevalence, 1000), money)


def wilson(part, whole):
    return np.array(proportion_confint(part, whole, method="wilson"))


def test_at_another_prevalence_the_limits_are_those_of_the_likelihood_ratios():
    # Of 100 positives and 400 negatives, 10 and 20 are undecided.
    found = made((80, 10, 30, 350, 10, 20), 0.1, Counts(0, 70, 60, 0))
    odds = [
        np.array(Table2x2([[a, 100 - a], [b, 400 - b]]).riskratio_confint()) / 9
        for a, b in ((80, 30), (10, 350))
    ]
    assert found.precision_interval == pytest.approx(odds[0] / (1 + odds[0]))
    assert found.npv_interval == pytest.approx(1 / (1 + odds[1][::-1]))
    assert found.misses_interval == pytest.approx(100 * wilson(10, 100))
    assert found.false_alerts_interval == pytest.approx(900 * wilson(30, 400))
    figures = found.precision, found.npv, found.undecided, found.undecided_positives, found.cost
    assert figures == pytest.approx((80 / 147.5, 787.5 / 797.5, 55, 10, 70 + 135))


def test_at_the_datas_own_prevalence_the_limits_are_those_of_the_calls():
    found = made((40, 40, 40, 40, 20, 20))  # Right and wrong calls are as many.
    assert (found.prevalence, found.precision, found.npv, found.cost) == (0.5, 0.5, 0.5, None)
    assert [found.precision_interval, found.npv_interval] == [pytest.approx(wilson(40, 80))] * 2
    assert "400 alarms, 200 of them false, and 200 misses." in EN(found.sentence)


@pytest.mark.parametrize(
    ("counts", "prevalence", "missing"),
    [
        ((0, 5, 0, 9), 0.2, "precision precision_interval"),
        ((5, 0, 9, 0), 0.2, "npv npv_interval"),
        ((5, 2, 1, 9), 0, "precision_interval npv_interval"),
        ((5, 2, 1, 9), 1, "precision_interval npv_interval"),
    ],
)
def test_a_call_that_is_never_made_or_a_sure_class_has_no_limits(counts, prevalence, missing):
    found = vars(made((*counts, 0, 0), prevalence))
    assert [name for name in found if found[name] is None] == ["cost", *missing.split()]
    assert made((0, 0, *counts[2:], 0, 0)) is made((*counts[:2], 0, 0, 0, 0)) is None


@pytest.mark.parametrize(
    ("counts", "prevalence", "is_clustered", "said"),
    [
        ((8, 2, 1, 9, 0, 0), 0.5, False, "about 100 missed and about 50 false alarms."),
        ((7, 2, 1, 8, 1, 1), 0.5, False, "about 100 missed, about 50 false alarms and about 100 undecided."),
        ((10, 0, 1, 9, 0, 0), 0.5, False, f"up to {500 * wilson(0, 10)[1]:.0f} missed and about 50 false alarms."),
        ((8, 2, 0, 9, 0, 0), 0.5, False, f"about 100 missed and up to {500 * wilson(0, 9)[1]:.0f} false alarms."),
        ((8, 2, 1, 9, 0, 0), 0, False, "about 0 missed and about 100 false alarms."),
        ((8, 2, 1, 9, 0, 0), 0.5, True, "about 100 missed and about 50 false alarms."),
    ],
)  # fmt: skip
def test_an_error_that_was_never_seen_is_told_by_its_limit(counts, prevalence, is_clustered, said):
    found = made(counts, prevalence, is_clustered=is_clustered)
    assert EN(found.answer) == f"If {prevalence:.0%} are positive, 1,000 cases would have {said}"
    assert (found.misses_interval is None) == is_clustered


@pytest.mark.parametrize(("undecided", "method"), [(0.0, "begg_greenes"), (5.0, "linearised")])
def test_the_calls_are_strata_only_until_undecided_cases_are_mixed_in(undecided, method):
    # Every positive call was checked, and one negative call in ten.
    sums, squares = (Zones(40.0, 2.0 * w, 10.0, 18.0 * w, undecided, 0.0) for w in (10, 100))
    figures = UndecidedFigures(
        sums, 1, IntervalRule(methods="published"), squares=squares, strata="predicted"
    )
    found = figures.counting(Zones.as_wrong).estimate(RECALL)
    assert (found.value, found.method) == (40 / (60 + undecided), method)
