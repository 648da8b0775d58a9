"""Summaries and lines of curves that are long, tied, reversed or in percent."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit
from sklearn import metrics as sk
from statsmodels.nonparametric.smoothers_lowess import lowess

from engine.data.cases import Cases, Model
from engine.data.curve import Curve
from engine.data.matrix import Counts, Matrix
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.comparing.paired_auc import AucChange
from engine.stats.intervals.methods import IntervalRule
from engine.stats.metrics import plot_lines
from engine.stats.metrics.areas import summarise
from engine.stats.metrics.confusions import confused_order
from engine.stats.metrics.spread import equal_groups, quartiles, smooth_calibration
from engine.stats.thresholds.binormal import BinormalCurve
from tests.support import calibrated, measured

FORMS = pytest.mark.parametrize(("scale", "is_swapped"), [(1, False), (100, False), (100, True)])


def curve_of(truth, chances, scale=1, is_swapped=False):
    """The same chances of being positive, as the file would hold them in that form."""
    truth, chances = (1 - truth, 1 - chances) if is_swapped else (truth, chances)
    model = Model("m", scores={1: (chances * scale).round(9)}, is_percent=scale == 100)
    project = measured(Cases(("0", "1"), truth.astype(np.int16), (model,)), 1)
    return Evaluation(edits.swap_positive(project) if is_swapped else project).curve


@FORMS
def test_a_curve_that_is_read_in_blocks_has_the_figures_of_all_its_cases(
    monkeypatch, scale, is_swapped
):
    monkeypatch.setattr("engine.data.curve.BLOCK", 4)
    truth, chances = calibrated(np.random.default_rng(1), 150)
    truth, chances = np.append(truth, [True, False]), np.append(chances.round(2), [0, 1])
    wins = (np.sign(chances[truth][:, None] - chances[~truth]) + 1) / 2
    found, errors = summarise(curve_of(truth, chances, scale, is_swapped)), (chances - truth) ** 2
    expected = {
        "auc": wins.mean(),
        "auc_variance": stats.sem(wins.mean(0)) ** 2 + stats.sem(wins.mean(1)) ** 2,
        "average_precision": sk.average_precision_score(truth, chances),
        "ks": stats.ks_2samp(chances[truth], chances[~truth]).statistic,
        "ties": ((np.unique(chances, return_counts=True)[1] / 152) ** 3).sum(),
        "brier": errors.mean(),
        "brier_variance": stats.sem(errors) ** 2,
        "log_loss": sk.log_loss(truth, chances),
        "clipped": (errors == 1).sum(),
    }
    assert {name: getattr(found, name) for name in expected} == pytest.approx(expected)


@FORMS
@pytest.mark.parametrize(("size", "slack"), [(41, 1e-4), (400, 1e-4), (1500, 0.004)])
def test_the_smooth_curve_is_lowess_even_where_scores_are_pooled(scale, is_swapped, size, slack):
    generator = np.random.default_rng(2)
    chances = generator.random(size)
    truth = generator.random(size) < expit(9 * chances - 5)
    stated, observed = smooth_calibration(curve_of(truth, chances, scale, is_swapped))
    assert stated[[0, -1]] == pytest.approx([chances.min(), chances.max()], abs=slack)
    expected = lowess(truth, chances, 0.75, 0, xvals=stated).clip(0, 1)
    assert observed == pytest.approx(expected, abs=slack)


@FORMS
def test_deciles_are_those_of_pandas(scale, is_swapped):
    generator = np.random.default_rng(3)
    chances = generator.beta(1, 5, 500)
    truth = generator.random(500) < chances
    found = equal_groups(curve_of(truth, chances, scale, is_swapped), 10)
    known = (
        pd.DataFrame({"p": chances, "y": truth}).groupby(pd.qcut(chances, 10, labels=False)).mean()
    )
    order = np.argsort(found.stated)
    assert found.stated[order] == pytest.approx(known.p)
    assert found.observed[order] == pytest.approx(known.y)


def test_scores_that_are_alike_are_smoothed_to_their_share_of_positives():
    truth = np.arange(10) < 3
    assert smooth_calibration(curve_of(truth, np.full(10, 0.5)))[1] == pytest.approx(0.3)
    # Nine cases at 0.2 are all the neighbours that the curve has there.
    chances = np.array([0.9] + [0.2] * 9)
    assert smooth_calibration(curve_of(truth, chances))[1][0] == pytest.approx(2 / 9)


@pytest.mark.parametrize("counts", [[1, 0, 0], [1, 1, 0], [3, 1, 2], [1, 5, 1], [2, 2, 5]])
def test_quartiles_of_tied_scores_are_numpys(counts):
    scores = np.array([1.0, 4, 9, 5])
    curve = Curve.of(scores, np.arange(4) < 3, np.array([*counts, 2]))
    assert quartiles(curve, True) == pytest.approx(
        np.percentile(scores[:3].repeat(counts), [25, 50, 75])
    )


@FORMS
def test_a_case_whose_chance_is_just_the_risk_is_acted_on(scale, is_swapped):
    truth, chances = np.array([1, 1, 0, 0, 1, 0]), np.array([0.7, 0.3, 0.3, 0.1, 0.1, 0.7])
    curve = curve_of(truth, chances, scale, is_swapped)
    found = plot_lines.decision_curve(curve, np.array([0.1, 0.3, 0.7, 0.8]))
    assert 6 * found == pytest.approx([3 - 3 / 9, 2 - 2 * 3 / 7, 1 - 7 / 3, 0])
    bins = plot_lines.calibration(curve)
    assert sorted(bins.stated) == pytest.approx([0.1, 0.3, 0.7])
    assert (list(bins.cases), list(bins.observed)) == ([2] * 3, [0.5] * 3)


@pytest.mark.parametrize("seed", range(6))
def test_classes_that_are_confused_only_with_neighbours_are_put_back_in_line(seed):
    generator = np.random.default_rng(seed)
    line, counts = generator.permutation(8), np.diag([100] * 8 + [0])
    for pair, cases in zip(pairwise(line), generator.permutation(7) + 1, strict=True):
        counts[tuple(generator.permutation(pair))] = cases
    found = confused_order(Matrix.of(tuple("abcdefghi"), counts))
    assert found in ([*line, 8], [*line[::-1], 8])


@pytest.mark.parametrize("shift", [0, 0.4])
def test_the_likely_curve_runs_from_end_to_end_at_one_separation(shift):
    curve, z = BinormalCurve(Counts(40, 10, 20, 180)), stats.norm.ppf
    tp, fn, fp, tn = curve.whole_line(shift)
    assert (tp + fn, fp + tn) == (pytest.approx(50), pytest.approx(200))
    assert (tp[0], tp[-2], tp[-1], fp[-1]) == pytest.approx((0, 50, 50, 200))
    separation = z(40.5 / 51) - z(20.5 / 201) + shift
    false = 201 * stats.norm.cdf(z((tp[:-1] + 0.5) / 51) - separation) - 0.5
    assert fp[:-1] == pytest.approx(false.clip(0))
    assert [curve.found_at(z(share)) for share in (1e-9, 30.5 / 51, 1 - 1e-9)] == [0, 30, 50]


@pytest.mark.parametrize(
    ("variances", "freedom"),
    # Welch's degrees of freedom, or those of the smaller class where nothing varies.
    [((0.004, 0.002), 36 / (16 / 4 + 4 / 9)), ((0, 0), 4)],
)
@pytest.mark.parametrize("change", [0.1, 0.95, -0.95])
def test_a_change_in_auc_has_students_limits_within_its_range(change, variances, freedom):
    error = np.sqrt(sum(variances) + (1 / 20) ** 2 + (1 / 40) ** 2)
    found = AucChange(change, (5, 10), variances).difference(IntervalRule())
    expected = np.clip(stats.t.interval(0.95, freedom, change, error), -1, 1)
    assert (found.low, found.high) == pytest.approx(expected)
    assert found.p == pytest.approx(2 * stats.t.sf(abs(change) / error, freedom))
