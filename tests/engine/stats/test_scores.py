"""Curves, areas and best thresholds, against scikit-learn and brute force."""

import csv
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

from engine.data.cases import Cases, Model
from engine.data.curve import Curve
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.comparing.significance import binomial_at_least
from engine.stats.metrics.areas import summarise
from engine.stats.metrics.plot_lines import histogram
from engine.stats.thresholds.costs import ErrorCosts
from engine.stats.thresholds.search import Aim, Goal
from engine.studies.thresholds.holdout import WillItHold
from engine.text import Figure, Wording
from engine.text.errors import InputError
from engine.text.typed_numbers import parse_threshold
from tests.support import SHARED, calibrated, csv_of, measured, needs_shared, scored, study

KINDS = ["plain", "tied", "constant", "reversed", "negative", "counted"]
GOALS = [
    *map(Goal, [Aim.F1, Aim.FBETA, Aim.MCC, Aim.YOUDEN, Aim.COST]),
    Goal(Aim.MIN_RECALL, 0.8),
    Goal(Aim.MIN_PRECISION, 0.6),
    Goal(Aim.MAX_ALERTS, 11),
]


def sample(kind, seed):
    generator = np.random.default_rng(seed)
    truth, scores = calibrated(generator, 60, 0.4, 1.3)
    shaped = {
        "tied": scores.round(1),
        "constant": np.full(60, 0.25),
        "reversed": 1 - scores,
        "negative": (scores * 8 - 9).round(1),
    }
    weights = generator.integers(0, 5, 60) if kind == "counted" else None
    return truth, shaped.get(kind, scores), weights


def counts_by_hand(truth, scores, weights, threshold):
    weights, called = np.ones(len(truth), int) if weights is None else weights, scores >= threshold
    cells = (truth & called, truth & ~called, ~truth & called, ~truth & ~called)
    return tuple(int(weights[cell].sum()) for cell in cells)


def merit_by_hand(goal, tp, fn, fp, tn):
    """Exact, or None where the goal rules the threshold out."""
    recall, precision = Fraction(tp, tp + fn), Fraction(tp, tp + fp) if tp + fp else None
    margins, agreement = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn), tp * tn - fp * fn
    return {
        "f1": Fraction(2 * tp, 2 * tp + fn + fp),
        "fbeta": Fraction(5 * tp, 5 * tp + 4 * fn + fp),
        "mcc": Fraction(agreement * abs(agreement), margins) if margins else None,
        "youden": recall - Fraction(fp, fp + tn),
        "cost": -(2 * fp + 7 * fn),
        "min_recall": precision if recall >= Fraction(8, 10) else None,
        "min_precision": recall if precision and precision >= Fraction(6, 10) else None,
        "max_alerts": recall if tp + fp <= 11 else None,
    }[goal.kind]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", KINDS)
def test_areas_agree_with_scikit_learn(kind, seed):
    truth, scores, weights = sample(kind, seed)
    found = Evaluation(scored(truth, scores, weights)).score_estimates
    fpr, tpr, _ = sk.roc_curve(truth, scores, sample_weight=weights)
    expected = {
        "roc_auc": sk.roc_auc_score(truth, scores, sample_weight=weights),
        "average_precision": sk.average_precision_score(truth, scores, sample_weight=weights),
        "ks": np.abs(tpr - fpr).max(),
    }
    if kind != "negative":
        expected["brier"] = sk.brier_score_loss(truth, scores, sample_weight=weights)
        expected["log_loss"] = sk.log_loss(truth, scores, sample_weight=weights)
        sizes = np.ones(len(truth)) if weights is None else weights
        gaps = np.bincount(np.minimum(scores * 10, 9).astype(int), (truth - scores) * sizes)
        expected["ece"] = np.abs(gaps).sum() / sizes.sum()
    values = {name: each.value for name, each in found.items() if "calibration" not in name}
    assert values == pytest.approx(expected)


@pytest.mark.parametrize("kind", KINDS)
def test_any_threshold_gives_the_counts_made_by_hand_and_survives_being_typed_back(kind):
    truth, scores, weights = sample(kind, 0)
    curve = Evaluation(scored(truth, scores, weights)).curve
    for index, threshold in enumerate(curve.thresholds):
        expected = counts_by_hand(truth, scores, weights, threshold)
        for shown in (threshold, curve.shortest_threshold(index)):
            assert curve.counts_at(parse_threshold(Wording()(Figure(shown, "exact")))) == expected


@pytest.mark.parametrize("goal", GOALS, ids=lambda goal: goal.kind)
@pytest.mark.parametrize("kind", KINDS)
def test_the_best_threshold_is_the_highest_that_brute_force_finds(kind, goal):
    for seed in range(4):
        truth, scores, weights = sample(kind, seed)
        project = replace(scored(truth, scores, weights), error_costs=ErrorCosts(2, 2, 7))
        candidates = [np.inf, *(scores if weights is None else scores[weights > 0])]
        merits = {
            t: merit_by_hand(goal, *counts_by_hand(truth, scores, weights, t)) for t in candidates
        }
        allowed = [(merit, t) for t, merit in merits.items() if merit is not None]
        if not allowed:
            with pytest.raises(InputError):
                edits.find_best(project, goal)
            continue
        best = Evaluation(edits.find_best(project, goal)).cut
        assert best.threshold == max(allowed)[1]
        assert best.fit.ties == sum(merit == max(allowed)[0] for merit, _ in allowed) - 1


@pytest.mark.parametrize("assured", [False, True])
@pytest.mark.parametrize("aim", [Aim.MIN_SPECIFICITY, Aim.MIN_NPV])
@pytest.mark.parametrize("kind", ["plain", "tied", "counted"])
def test_a_floor_on_the_negatives_takes_the_best_point_that_keeps_it(kind, aim, assured):
    truth, scores, weights = sample(kind, 1)
    project = scored(truth, scores, weights)
    points = [counts_by_hand(truth, scores, weights, t) for t in (np.inf, *scores)]

    def merit(point):
        tp, fn, fp, tn = point
        whole = tn + (fn if aim is Aim.MIN_NPV else fp)
        if not whole:
            return ()
        reached = proportion_confint(tn, whole, method="wilson")[0] if assured else tn / whole
        return () if reached < 0.55 else (tn, tp) if aim is Aim.MIN_NPV else (tp, tn)

    goal = Goal(aim, 0.55, assured)
    assert Evaluation(edits.find_best(project, goal)).counts == max(points, key=merit)
    swapped = Evaluation(edits.find_best(edits.swap_positive(project), goal))
    assert swapped.counts == max((point[::-1] for point in points), key=merit)


def test_an_assured_specificity_out_of_reach_says_how_many_negatives_it_takes():
    project = scored([0, 1, 1, 0, 0], [0.9, 0.8, 0.7, 0.1, 0.2])
    with pytest.raises(InputError, match="35 negative cases with no false alarm, and there are 3"):
        edits.find_best(project, Goal(Aim.MIN_SPECIFICITY, 0.9, assured=True))


def test_a_goal_out_of_reach_says_how_near_one_can_get():
    with pytest.raises(InputError, match=r"nearest is 66\.7%, at threshold 0\.7"):
        edits.find_best(scored([0, 1, 1, 0], [0.9, 0.8, 0.7, 0.1]), Goal(Aim.MIN_PRECISION, 0.9))


def test_an_assured_floor_holds_for_the_lower_limit():
    project = scored(*calibrated(np.random.default_rng(0), 900))
    plain, safe = (
        Evaluation(edits.find_best(project, Goal(Aim.MIN_RECALL, 0.9, assured))).counts
        for assured in (False, True)
    )
    lower = [proportion_confint(c.tp, c.tp + c.fn, method="wilson")[0] for c in (plain, safe)]
    assert lower[0] < 0.9 <= lower[1]


def test_changing_the_positive_class_keeps_the_auc_and_the_mistakes():
    project = scored(*sample("tied", 1)[:2])
    before, after = Evaluation(project), Evaluation(edits.swap_positive(project))
    assert after.counts == before.counts.swapped()
    auc = [evaluation.score_estimates["roc_auc"].value for evaluation in (before, after)]
    assert auc[0] == pytest.approx(auc[1])


def test_a_what_if_has_no_score_metrics_and_leads_back_to_the_data():
    project = scored(*sample("plain", 1)[:2])
    what_if = edits.set_count(project, 0, 0, 999)
    assert not Evaluation(what_if).score_estimates
    assert Evaluation(what_if).threshold_shown is None
    assert Evaluation(edits.back_to_measured(what_if)).matrix == Evaluation(project).matrix


def test_many_class_score_metrics_agree_with_scikit_learn():
    generator = np.random.default_rng(2)
    truth = generator.integers(0, 6, 400)
    odds = np.exp(generator.normal(size=(400, 6)) + 1.5 * np.eye(6)[truth])
    p = odds / odds.sum(axis=1, keepdims=True)
    model = Model("m", p.argmax(axis=1).astype(np.int16), dict(enumerate(p.T.copy())))
    project = measured(Cases(tuple("abcdef"), truth.astype(np.int16), (model,)), None)
    found = {name: e.value for name, e in Evaluation(project).score_estimates.items()}
    gaps = np.bincount((p.max(axis=1) * 10).astype(int), (model.predicted == truth) - p.max(axis=1))
    assert found == pytest.approx(
        {
            "ece": np.abs(gaps).sum() / 400,
            "macro_roc_auc": sk.roc_auc_score(truth, p, multi_class="ovr"),
            "macro_average_precision": sk.average_precision_score(np.eye(6)[truth], p),
            "log_loss": sk.log_loss(truth, p),
            **{f"top_{k}_accuracy": sk.top_k_accuracy_score(truth, p, k=k) for k in (2, 3, 5)},
        }
    )
    against_rest = Evaluation(edits.set_positive(project, 2)).score_estimates["roc_auc"]
    assert against_rest.value == pytest.approx(sk.roc_auc_score(truth == 2, p[:, 2]))


@pytest.mark.parametrize(("scale", "combine"), [(1, np.add), (50, np.maximum)])
def test_merged_classes_add_their_probabilities_or_take_the_larger_score(scale, combine):
    generator = np.random.default_rng(2)
    truth = generator.integers(0, 4, 300)
    odds = np.exp(generator.normal(size=(300, 4)) + np.eye(4)[truth])
    p = scale * odds / odds.sum(axis=1, keepdims=True)
    model = Model("m", p.argmax(axis=1).astype(np.int16), dict(enumerate(p.T.copy())))
    project = measured(Cases(tuple("abcd"), truth.astype(np.int16), (model,)), None)
    merged = edits.set_positive(edits.merge_classes(project, [1, 3]), 1)
    assert Evaluation(merged).score_estimates["roc_auc"].value == pytest.approx(
        sk.roc_auc_score(truth % 2, combine(p[:, 1], p[:, 3]))
    )


def test_delongs_variance_agrees_with_its_definition_over_all_pairs():
    truth, scores, _ = sample("tied", 3)
    wins = (np.sign(scores[truth][:, None] - scores[~truth]) + 1) / 2
    expected = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    assert summarise(Curve.of(scores, truth)).auc_variance == pytest.approx(expected)


@needs_shared
def test_delongs_limits_agree_with_proc():
    with (SHARED / "files" / "yardstick_two_class_example.csv").open() as file:
        rows = list(csv.DictReader(file))
    truth = np.array([row["truth"] == "Class1" for row in rows])
    summary = summarise(Curve.of(np.array([float(row["Class1"]) for row in rows]), truth))
    limits = stats.norm(summary.auc, summary.auc_variance**0.5).ppf([0.025, 0.975])
    assert limits == pytest.approx([0.920265, 0.958363], abs=1e-6)


def test_thinning_a_curve_drops_no_visible_step():
    truth, scores = calibrated(np.random.default_rng(5), 300_000)
    curve = Curve.of(scores, truth)
    kept = curve.outline()
    assert len(kept) < len(curve) / 8
    for running in (curve.tp, curve.fp):
        assert np.diff(running[kept]).max() / running[-1] < 0.0011


def test_the_holdout_check_is_repeatable_and_takes_the_flattery_out_of_noise():
    generator = np.random.default_rng(6)
    gaps = []
    for _ in range(8):
        noise = scored(generator.random(80) < 0.5, generator.random(80))
        fitted = edits.find_best(noise, Goal(Aim.YOUDEN))
        holdout = study(fitted, WillItHold).holdout
        gaps.append((holdout.plain, holdout.corrected))
    assert holdout == study(fitted, WillItHold).holdout
    plain, corrected = np.mean(gaps, axis=0)
    assert abs(corrected) < 0.05 < 0.1 < plain  # The truth is 0.


def test_the_spread_of_the_threshold_is_that_of_an_ordinary_bootstrap(evaluate):
    generator = np.random.default_rng(1)
    truth, scores = calibrated(generator, 1000, 0.5)
    picks = []
    for rows in generator.integers(0, 1000, (600, 1000)):
        precision, recall, cuts = sk.precision_recall_curve(truth[rows], scores[rows])
        picks.append(cuts[np.argmax(precision * (recall >= 0.7))])
    file = evaluate.write(csv_of(actual=truth * 1, score=scores))
    for level in (0.5, 0.9):
        holdout = evaluate.json(file, "--min-recall", 0.7, "--level", level)["best"]["holdout"]
        for end, share in (("threshold_low", (1 - level) / 2), ("threshold_high", (1 + level) / 2)):
            below, up_to = (
                np.mean(is_under(picks, holdout[end])) for is_under in (np.less, np.less_equal)
            )
            assert below - 0.06 < share < up_to + 0.06


def test_the_table_of_thresholds_agrees_with_scikit_learn(evaluate):
    truth, scores, _ = sample("tied", 2)
    lines = "".join(f"{int(y)},{score}\n" for y, score in zip(truth, scores, strict=True))
    evaluate.json(evaluate.write("actual,score\n" + lines), "--thresholds", "all.csv")
    with (evaluate.folder / "all.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert rows[0]["precision"] == ""
    precision, recall, thresholds = sk.precision_recall_curve(truth, scores)
    for name, expected in (
        ("threshold", thresholds),
        ("precision", precision[:-1]),
        ("recall", recall[:-1]),
    ):
        assert [float(row[name]) for row in rows[:0:-1]] == pytest.approx(expected)


@pytest.mark.parametrize("bins", [10, 20, 50])
def test_a_score_on_the_edge_of_a_bin_belongs_to_the_bin_above(bins):
    curve = Curve.of(np.arange(100) / 100, np.ones(100, bool))
    assert histogram(curve, bins)[1].tolist() == [100 // bins] * bins


@pytest.mark.parametrize(("digits", "is_weighted"), [(1, False), (15, False), (4, True)])
def test_a_curve_of_many_blocks_and_both_signs_agrees_with_scikit_learn(digits, is_weighted):
    random = np.random.default_rng(digits)
    actual = random.random(200_000) < 0.3
    scores = (random.normal(size=len(actual)) + actual).round(digits)
    weights = random.integers(1, 4, len(actual)) if is_weighted else None
    curve = Curve.of(scores, actual, weights)
    fpr, tpr, thresholds = sk.roc_curve(
        actual, scores, sample_weight=weights, drop_intermediate=False
    )
    assert np.array_equal(curve.thresholds, thresholds)
    assert np.allclose(curve.tp / curve.positives, tpr, rtol=1e-12)
    assert np.allclose(curve.fp / curve.negatives, fpr, rtol=1e-12)
    assert summarise(curve).auc == pytest.approx(sk.auc(fpr, tpr), abs=1e-12)
    assert summarise(curve).ks == pytest.approx((tpr - fpr).max(), abs=1e-12)


@pytest.mark.parametrize("successes", [1, 400_000, 499_000, 501_000, 515_000, 600_000])
def test_far_tails_of_the_binomial_agree_with_scipy(successes):
    expected = stats.binom.sf(successes - 1, 10**6, 0.5)
    assert binomial_at_least(successes, 10**6, 0.5) == pytest.approx(expected, rel=1e-8, abs=0)
