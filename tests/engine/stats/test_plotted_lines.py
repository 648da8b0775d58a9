"""The lines that plots draw, and the order of confusions, each against its definition."""

import numpy as np
import pytest
from sklearn.calibration import calibration_curve

from engine.data.curve import Curve
from engine.data.matrix import Counts, Matrix
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.metrics import plot_lines
from engine.stats.metrics.confusions import confused_order, top_confusions
from tests.support import calibrated, scored


@pytest.mark.parametrize("beta", [0.5, 2])
def test_every_point_of_an_iso_line_has_its_f_score(beta):
    recall, precision = plot_lines.iso_f(0.6, beta)
    assert (1 + beta**2) * precision * recall / (beta**2 * precision + recall) == pytest.approx(0.6)
    assert (recall[0], precision[-1]) == (1, 1)
    assert -0.05 < np.diff(recall).min() <= np.diff(recall).max() <= 0


def test_turning_calls_at_random_gives_two_straight_lines_through_the_matrix():
    tp, fn, fp, tn = plot_lines.reachable(Counts(40, 10, 30, 120))
    assert (tp + fn, fp + tn) == (pytest.approx(50), pytest.approx(150))
    assert tp == pytest.approx(np.interp(fp, [0, 30, 150], [0, 40, 50]))
    assert (fp[0], fp[-1], np.diff(fp).min()) == pytest.approx((0, 150, 0), abs=1e-6)


def test_gain_and_lift_are_shares_of_the_cases_and_of_the_positives():
    assert plot_lines.gain(Counts(40, 10, 30, 120)) == pytest.approx((0.35, 0.8))
    assert plot_lines.lift(Counts(40, 10, 30, 120)) == pytest.approx((0.35, 0.8 / 0.35))


@pytest.mark.parametrize("is_swapped", [False, True])
def test_the_decision_curve_and_the_calibration_bins_are_of_the_positive_class(is_swapped):
    truth, scores = calibrated(np.random.default_rng(4), 300)
    project = scored(truth, scores)
    if is_swapped:
        project, truth, scores = edits.swap_positive(project), ~truth, 1 - scores
    curve, risks = Evaluation(project).curve, np.array([0.1, 0.35, 0.8])
    benefit = [np.mean((scores >= r) * np.where(truth, 1, -r / (1 - r))) for r in risks]
    assert plot_lines.decision_curve(curve, risks) == pytest.approx(benefit)
    bins, order = plot_lines.calibration(curve), slice(None, None, -1 if is_swapped else 1)
    observed, stated = calibration_curve(truth, scores, n_bins=10)
    assert bins.observed[order] == pytest.approx(observed)
    assert bins.stated[order] == pytest.approx(stated)


def test_the_histogram_of_a_measurement_is_numpys():
    truth = np.arange(200) < 70
    scores = np.random.default_rng(4).normal(50 + 9 * truth, 8)
    edges, *sides = plot_lines.histogram(Curve.of(scores, truth, None), 7)
    assert edges == pytest.approx(np.histogram_bin_edges(scores, 7))
    for found, side in zip(sides, (truth, ~truth), strict=True):
        assert list(found) == list(np.histogram(scores[side], edges)[0])


def test_confusions_come_by_count_and_then_by_share_of_their_class():
    matrix = Matrix.of(tuple("abc"), [[95, 5, 0], [0, 15, 5], [8, 1, 41]])
    assert top_confusions(matrix, 3) == [(2, 0, 8, 0.16), (1, 2, 5, 0.25), (0, 1, 5, 0.05)]


def test_classes_are_chained_by_the_shares_confused_and_not_by_the_counts():
    counts = np.diag([1000, 10, 10, 10, 10, 10])
    counts[1, 4], counts[4, 2], counts[2, 1], counts[3, 5], counts[5, 2] = 9, 8, 7, 3, 2
    counts[0, 1], counts[0, 3] = 30, 20
    assert confused_order(Matrix.of(tuple("abcdef"), counts)) in (
        [0, 1, 4, 2, 5, 3],
        [3, 5, 2, 4, 1, 0],
    )
