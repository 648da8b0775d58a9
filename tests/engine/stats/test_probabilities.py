"""The calibration line against statsmodels, and probabilities after a test against Bayes' rule."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit

from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.thresholds.costs import Use
from engine.studies.plan.after_test import AfterTest
from engine.text import Wording
from tests.support import as_json, calibrated, scored, study, typed

NAMES = "calibration_slope", "calibration_intercept"


def line_of(project):
    estimates = Evaluation(project).score_estimates
    return [estimates[name] for name in NAMES]


def figures(project):
    return np.array([(each.value, each.low, each.high) for each in line_of(project)])


def by_statsmodels(truth, stated, weights=None):
    shared = {"family": sm.families.Binomial(), "freq_weights": weights}
    fits = (
        sm.GLM(truth * 1.0, sm.add_constant(logit(stated)), **shared).fit(tol=1e-12),
        sm.GLM(truth * 1.0, np.ones(len(truth)), offset=logit(stated), **shared).fit(tol=1e-12),
    )
    return np.array([(fit.params[-1], *fit.conf_int()[-1]) for fit in fits])


@pytest.mark.parametrize(
    ("size", "stretch", "shift", "is_counted"),
    [(80, 1, 0, False), (200, 3, -6, True), (200, -0.5, 1, False), (70_000, 1.5, 1, False)],
)
def test_the_calibration_line_agrees_with_statsmodels(size, stretch, shift, is_counted):
    generator = np.random.default_rng(size)
    truth, right = calibrated(generator, size)
    stated = expit(stretch * logit(right) + shift)
    weights = generator.integers(1, 5, size) if is_counted else None
    project, expected = scored(truth, stated, weights), by_statsmodels(truth, stated, weights)
    assert figures(project) == pytest.approx(expected, abs=1e-5)
    expected[1] = -expected[1][[0, 2, 1]]
    assert figures(edits.swap_positive(project)) == pytest.approx(expected, abs=1e-5)


def test_certainties_are_left_out_of_the_line_and_that_is_said():
    truth, stated = calibrated(np.random.default_rng(0), 50)
    project = scored([*truth, 0, 1, 1], [*stated, 1, 0, 1])
    assert figures(project) == pytest.approx(by_statsmodels(truth, stated), abs=1e-6)
    assert line_of(project)[0].note.values["n"] == 3
    assert line_of(scored(truth, stated))[0].note is None


@pytest.mark.parametrize(
    ("stated", "has_intercept"),
    [([0.1, 0.4, 0.4, 0.9], True), ([0.3] * 4, True), ([0, 0, 1, 0.5], False)],
)
def test_classes_that_do_not_overlap_have_no_slope(stated, has_intercept):
    slope, intercept = line_of(scored([0, 0, 1, 1], stated))
    assert (slope.value, intercept.value is not None) == (None, has_intercept)
    assert ("overlap" in slope.undefined.template) == has_intercept


def test_the_probability_after_a_test_follows_from_the_likelihood_ratios():
    result = as_json(typed(47, 3, 8, 42).with_settings(Use(0.1)))
    for side, name in (("positive", "lr_pos"), ("negative", "lr_neg")):
        ratio = result["metrics"][name]
        expected = {key: ratio[key] / (ratio[key] + 9) for key in ("value", "low", "high")}
        assert result["post_test"][side] == pytest.approx(expected)
    measured = as_json(typed(47, 3, 8, 42))["post_test"]
    assert (measured["before"], measured["negative"]["value"]) == pytest.approx((0.5, 3 / 45))


@pytest.mark.parametrize(("missed", "said"), [(0, "to 8.4% or less after"), (3, "to 6.7% after")])
def test_no_miss_in_the_study_is_not_told_as_certainty(missed, said):
    # With none of 42 wrong, Wilson's upper limit is 1.96² / (42 + 1.96²).
    assert said in Wording()(study(typed(47, missed, 8, 42), AfterTest).answer)
