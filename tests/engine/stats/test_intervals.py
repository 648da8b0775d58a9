"""Intervals on an effective number of cases, against scikit-learn run once for each case left out."""

from functools import partial

import numpy as np
import pytest
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

from engine.data.cases import Cases, Model
from engine.project.evaluation import Evaluation
from engine.stats.intervals.jackknife import Cells
from engine.stats.metrics.catalogue import MATRIX_METRICS, METRICS
from engine.text import Wording
from tests.support import calibrated, measured, scored, table

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

# The last class has one case, and the third is predicted once: both can vanish.
COUNTS = np.array([[7, 2, 0, 1], [1, 5, 1, 0], [2, 1, 0, 0], [0, 0, 0, 1]])
PEERS = {
    "mcc": sk.matthews_corrcoef,
    "kappa": sk.cohen_kappa_score,
    "kappa_linear": partial(sk.cohen_kappa_score, weights="linear", labels=range(4)),
    "kappa_quadratic": partial(sk.cohen_kappa_score, weights="quadratic", labels=range(4)),
    "balanced_accuracy": sk.balanced_accuracy_score,
    "macro_recall": partial(sk.recall_score, average="macro", zero_division=0),
    "macro_precision": partial(sk.precision_score, average="macro", zero_division=0),
    "macro_f1": partial(sk.f1_score, average="macro", zero_division=0),
    "weighted_precision": partial(sk.precision_score, average="weighted", zero_division=0),
    "weighted_f1": partial(sk.f1_score, average="weighted", zero_division=0),
}


def wilson(share, cases):
    return proportion_confint(share * cases, cases, method="wilson")


def limits(project, name):
    estimate = Evaluation(project).estimate(METRICS[name])
    return estimate.low, estimate.high


def left_out(peer, counts):
    """The whole sample's value, and the value without each case."""
    actual, predicted = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), len(counts))
    without = [peer(np.delete(actual, i), np.delete(predicted, i)) for i in range(len(actual))]
    return peer(actual, predicted), np.array(without)


@pytest.mark.parametrize("name", PEERS)
def test_taking_a_case_from_a_cell_matches_counting_again(name):
    matrix = Evaluation(table(COUNTS)).matrix
    value, without = left_out(PEERS[name], COUNTS)
    cells = Cells.of(matrix)
    changes = MATRIX_METRICS[name].many.jackknife.changes(matrix, cells, value)
    assert np.repeat(value + changes, cells.cases) == pytest.approx(without)


def test_the_limits_of_mcc_follow_from_the_jackknife():
    value, without = left_out(sk.matthews_corrcoef, COUNTS)
    share, shares, n = (value + 1) / 2, (without + 1) / 2, len(without)
    most = 2 * (n - COUNTS.sum(0) @ COUNTS.sum(1) / n)
    cases = min(most, share * (1 - share) / ((n - 1) * shares.var()))
    low, high = sorted([share, share - (n - 1) * (shares.mean() - share)])
    expected = 2 * wilson(low, cases)[0] - 1, 2 * wilson(high, cases)[1] - 1
    assert limits(table(COUNTS), "mcc") == pytest.approx(expected)


@pytest.mark.parametrize("name", PEERS)
def test_a_perfect_or_hopeless_matrix_has_an_interval_with_width(name):
    for counts in (np.eye(3, dtype=int) * 6, np.roll(np.eye(3, dtype=int) * 6, 1, axis=1)):
        low, high = limits(table(counts), name)
        assert high - low > 0.1


@pytest.mark.parametrize("name", PEERS)
def test_the_width_shrinks_with_the_root_of_the_cases_however_many(name):
    widths = [np.diff(limits(table((COUNTS + 1) * 10**power), name))[0] for power in (4, 10)]
    assert widths[0] / widths[1] == pytest.approx(1000, rel=0.02)


def test_among_many_tiny_classes_only_the_unreliable_intervals_are_withheld():
    def withheld(cases):
        evaluation = Evaluation(table(np.eye(40, dtype=int) * cases + np.eye(40, k=1, dtype=int)))
        estimates = map(evaluation.estimate, evaluation.metrics)
        return {e.metric.id: Wording()(e.note) for e in estimates if e.low is None}

    assert withheld(5) == {}
    assert withheld(1).keys() == {"macro_f1", "macro_precision", "weighted_precision"}
    assert "only one or two cases" in withheld(1)["macro_f1"]


def test_the_limits_of_roc_auc_follow_from_all_pairs():
    truth, scores = calibrated(np.random.default_rng(3), 60)
    wins = (np.sign(scores.round(1)[truth][:, None] - scores.round(1)[~truth]) + 1) / 2
    area, per_case = wins.mean(), 0
    for placements in (wins.mean(1), wins.mean(0)):
        size, squares = len(placements), ((placements - area) ** 2).sum()
        per_case += (squares + 0.3) / ((size - 1) * area * (1 - area) + 0.5) / size
    expected = wilson(area, max(min(wins.shape), 1 / per_case))
    assert limits(scored(truth, scores.round(1)), "roc_auc") == pytest.approx(expected)


def test_classes_that_do_not_overlap_leave_doubt_under_either_method(evaluate):
    file = evaluate.write("actual,score\n1,0.9\n1,0.8\n1,0.7\n0,0.2\n0,0.1\n0,0.3\n")
    for method in ("wilson", "delong"):
        auc = evaluate.json(file, "--auc-interval", method)["metrics"]["roc_auc"]
        assert (auc["low"], auc["high"]) == pytest.approx(wilson(1, 3))


def test_the_limits_of_the_brier_score_follow_from_the_squared_errors():
    truth, scores = calibrated(np.random.default_rng(4), 80)
    errors = (scores - truth) ** 2
    brier = errors.mean()
    cases = 80 * (79 * brier * (1 - brier) + 0.5) / (79 * errors.var(ddof=1) + 0.5)
    assert limits(scored(truth, scores), "brier") == pytest.approx(wilson(brier, cases))


def test_macro_auc_has_about_the_width_of_a_bootstrap():
    generator = np.random.default_rng(5)
    actual = generator.integers(3, size=600).astype(np.int16)
    scores = np.exp(generator.normal(np.eye(3)[actual]))
    scores /= scores.sum(axis=1, keepdims=True)
    model = Model("m", scores.argmax(1).astype(np.int16), dict(enumerate(scores.T.copy())))
    picks = generator.integers(600, size=(150, 600))
    areas = [sk.roc_auc_score(actual[p], scores[p], multi_class="ovr") for p in picks]
    low, high = limits(measured(Cases(("a", "b", "c"), actual, (model,))), "macro_roc_auc")
    assert high - low == pytest.approx(2 * 1.96 * np.std(areas), rel=0.15)
