"""How estimates and differences are combined, judged and written."""

import numpy as np
import pytest
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from engine.stats.intervals.methods import METHOD_NAMES
from engine.stats.metrics.catalogue import METRICS
from engine.stats.metrics.records import Difference, Estimate, difference_limits
from engine.text import Wording


def test_two_independent_shares_differ_by_newcombes_interval():
    first, second = (
        Estimate(METRICS["recall"], k / n, *proportion_confint(k, n, method="wilson"))
        for k, n in ((48, 80), (56, 70))
    )
    expected = confint_proportions_2indep(56, 70, 48, 80, method="newcomb")
    assert difference_limits(first, second) == pytest.approx(expected)
    for figures in np.where(np.eye(3), None, 0.5):
        bare = Estimate(first.metric, *figures)
        assert difference_limits(first, bare) == difference_limits(bare, first) == (None, None)


@pytest.mark.parametrize(
    ("record", "written"),
    [
        (Estimate(METRICS["mcc"], 0.1, -0.2, 0.4), "[−0.200, 0.400]"),
        (Estimate(METRICS["recall"], 0.1, 0, 0.4), "0.0%–40.0%"),
        (Difference(METRICS["recall"], 0.1, -0.2, 0.4), "−20.0 to +40.0"),
        (Difference(METRICS["mcc"], 0.1, -0.2, 0.4), "−0.200 to +0.400"),
        (Estimate(METRICS["mcc"], 0.1), ""),
        (Difference(METRICS["mcc"], 0.1), ""),
    ],
)
def test_an_interval_is_written_so_that_no_dash_meets_a_minus(record, written):
    assert Wording(percent=True)(record.interval) == written


@pytest.mark.parametrize(
    ("names", "merit"),
    [
        ("roc_auc worst_recall top_2_accuracy", 1),
        ("brier log_loss ece undecided_rate worst_fpr", -1),
        ("prevalence calibration_slope calibration_intercept", 0),
    ],
)
def test_a_clear_rise_is_for_the_better_or_the_worse_by_its_metric(names, merit):
    assert {Difference(METRICS[name], 0.2, 0.1, 0.3).merit for name in names.split()} == {merit}


def test_every_method_that_an_estimate_can_carry_has_a_name():
    own = "wilson exact log bayesian wilson_effective jackknife wilson_positives weighted clustered"
    cited = "delong gwet wald fleiss_cohen_everitt bootstrap normal rao_scott obuchowski"
    assert set(METHOD_NAMES) >= set(f"{own} {cited} begg_greenes olofsson linearised".split())
