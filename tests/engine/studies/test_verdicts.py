"""What is said of two or more models is true, whatever their scale or order."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn import metrics as sk
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from engine.data.cases import Cases, Model
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.comparing.paired import Joint, Switches
from engine.stats.intervals.methods import IntervalRule
from engine.stats.thresholds.search import Aim, Goal
from engine.studies.cases.rows import rows_switched
from engine.studies.compare.leaderboard import Leaderboard
from engine.studies.compare.rivals import Rivals
from engine.system.progress import Progress
from engine.text import Wording
from tests.support import as_json, calibrated, csv_of, measured, page, scored, study

MIRROR = {
    "better": "worse",
    "worse": "better",
    "trade_off": "trade_off",
    "cannot_tell": "cannot_tell",
}


def paired(positives, negatives):
    """For each class: the cases right under both, only a, only b and neither."""
    rows = [
        (actual, actual if a else 1 - actual, actual if b else 1 - actual, count)
        for actual, counts in ((1, positives), (0, negatives))
        for (a, b), count in zip([(1, 1), (1, 0), (0, 1), (0, 0)], counts, strict=True)
    ]
    return csv_of(**dict(zip(["actual", "a", "b", "count"], zip(*rows, strict=True), strict=True)))


def compare(evaluate, positives, negatives, *more):
    file = evaluate.write(paired(positives, negatives))
    arguments = file, "--predicted", "a", "--versus", "b", "--count", "count", *more
    return evaluate.json(*arguments)["versus"]["b"], evaluate.run(*arguments)[1]


def calling(actual, **calls):
    models = tuple(Model(name, np.asarray(c, np.int16)) for name, c in calls.items())
    labels = tuple(f"c{i}" for i in range(max(actual) + 1))
    return measured(
        Cases(labels, np.asarray(actual, np.int16), models), 1 if len(labels) == 2 else None
    )


def erring(generator, actual, rate):
    classes = actual.max() + 1
    wrong = (actual + generator.integers(1, classes, len(actual))) % classes
    return np.where(generator.random(len(actual)) < rate, wrong, actual)


@pytest.mark.parametrize(
    ("positives", "negatives", "verdict", "said"),
    [
        (
            (0, 48, 0, 12),
            (1840, 0, 100, 0),
            "trade_off",
            "recall fell from 80.0% to 0.0%, but false alarms fell from 100 to 0",
        ),
        (
            (0, 3, 0, 0),
            (900, 0, 100, 0),
            "trade_off",
            "but recall fell from 100.0% to 0.0%, which may be chance",
        ),
        (
            (33, 0, 14, 3),
            (900, 26, 14, 10),
            "better",
            "“b” is better than “a”: recall rose from 66.0% to 94.0%.",
        ),
        (
            (33, 14, 0, 3),
            (80, 20, 2, 8),
            "worse",
            "“b” is worse than “a”: recall fell from 94.0% to 66.0%, and false alarms rose from 10 to 28.",
        ),
        ((40, 3, 4, 3), (80, 6, 5, 9), "cannot_tell", "no clear difference between “b” and “a”"),
        ((40, 2, 7, 1), (40, 2, 7, 1), "cannot_tell", "Only with the two classes pooled"),
    ],
)
def test_each_class_is_judged_apart(evaluate, positives, negatives, verdict, said):
    result, text = compare(evaluate, positives, negatives)
    assert result["verdict"] == verdict
    assert said in text
    assert ("classes pooled" in text) == ("pooled" in said)
    assert result["by_class"]["1"] == {"fixed": positives[2], "broke": positives[1]}


@pytest.mark.parametrize(
    ("n", "fixed", "broke"), [(50, 12, 2), (44, 0, 1), (30, 0, 0), (20, 9, 11)]
)
def test_paired_limits_are_where_the_score_test_just_rejects(n, fixed, broke):
    def z(change):
        def surprise(q):
            shares = [q + change, q, 1 - 2 * q - change]
            return -stats.multinomial.logpmf([fixed, broke, n - fixed - broke], n, shares)

        bounds = max(0, -change), (1 - change) / 2
        q = optimize.minimize_scalar(surprise, bounds=bounds, options={"xatol": 1e-11}).x
        return (fixed - broke - n * change) / np.sqrt(n * (2 * q + change - change**2))

    assert list(map(z, Switches(n, fixed, broke).limits(1.96))) == pytest.approx(
        [1.96, -1.96], abs=1e-4
    )


def test_the_verdict_follows_the_users_level_and_owns_up_to_slight_evidence(evaluate):
    slight, sound = ((40, 2, 9, 3), (80, 3, 3, 9)), ((40, 2, 25, 3), (80, 3, 3, 9))
    result, text = compare(evaluate, *slight)
    assert (result["verdict"], "is slight" in text) == ("better", True)
    assert compare(evaluate, *slight, "--level", "99%")[0]["verdict"] == "cannot_tell"
    assert "is slight" not in compare(evaluate, *sound)[1]


def test_a_limit_that_decides_the_verdict_is_not_rounded_to_0(evaluate):
    text = compare(evaluate, (90, 0, 0, 10), (99_000, 10, 40, 950))[1]
    assert "Specificity differs by +0.0003 (95% interval [0.00017, 0.00045])" in text


def test_non_inferiority_needs_a_margin_and_a_lower_limit_above_it(evaluate):
    counts = (90, 4, 4, 2), (900, 20, 20, 60)
    assert "non_inferior" not in compare(evaluate, *counts)[0]["differences"]["recall"]
    result, text = compare(evaluate, *counts, "--margin", "3%")
    changes = result["differences"]
    assert (changes["recall"]["non_inferior"], changes["specificity"]["non_inferior"]) == (
        False,
        True,
    )
    assert "In recall it is not shown to be non-inferior" in text
    assert "In specificity it is non-inferior" in text


def test_with_many_classes_fewer_errors_bought_with_the_rare_ones_is_a_trade_off():
    actual = np.repeat([0, 1, 2], [900, 30, 30])
    careful = np.where(np.arange(960) < 150, 1, actual)
    [rival] = study(calling(actual, careful=careful, lazy=actual * 0), Rivals).rivals
    assert rival.pair.verdict == "trade_off"
    assert "accuracy rose from 84.4% to 93.8%, but balanced accuracy fell" in Wording()(
        rival.sentences()[0]
    )


@pytest.mark.parametrize("seed", range(12))
def test_scale_and_order_change_no_verdict_and_swapping_mirrors_it(seed):
    generator = np.random.default_rng(seed)
    size = int(generator.choice([30, 120, 500]))
    truth, first = calibrated(generator, size)
    second = generator.normal(truth * generator.uniform(0.3, 3.5)).round(1)
    goal = [Goal(Aim.F1), Goal(Aim.MIN_RECALL, 0.8), Goal(Aim.MAX_ALERTS, size // 4)][seed % 3]

    def verdicts(truth, main, rival):
        result = as_json(edits.find_best(scored(truth, main, rivals=[rival]), goal))
        other = result["versus"]["m1"]
        for name, verdict in (("roc_auc", "ranking_verdict"), ("recall", "verdict")):
            if not other["differences"][name]["low"] <= 0 <= other["differences"][name]["high"]:
                assert other[verdict] != "cannot_tell"
        return other["verdict"], other["ranking_verdict"], len(result["best_set"])

    found, order = verdicts(truth, first, second), generator.permutation(size)
    assert verdicts(truth, first * 100 - 7, np.exp(second)) == found
    assert verdicts(truth[order], first[order], second[order]) == found
    assert verdicts(truth, second, first) == (MIRROR[found[0]], MIRROR[found[1]], found[2])


@pytest.mark.parametrize("threshold", [None, 0.3])
def test_a_rival_on_another_scale_raises_the_same_alerts_and_says_so(threshold):
    truth, scores = calibrated(np.random.default_rng(1), 200)
    project = scored(truth, scores, rivals=[scores * 100, scores**2])
    project = edits.set_threshold(project, threshold) if threshold else project
    result = as_json(project)
    scaled, squared = result["versus"].values()
    assert (scaled["counts"], scaled["verdict"]) == (result["counts"], "cannot_tell")
    assert ["same share" in " ".join(each["notes"]) for each in (scaled, squared)] == [True, False]
    assert squared["threshold"] == result["threshold"]


def test_a_rivals_own_threshold_stays_and_moves_no_other():
    truth, scores = calibrated(np.random.default_rng(1), 200)
    project = edits.set_model_threshold(scored(truth, scores, rivals=[scores * 100]), "m1", 80)
    assert Evaluation(project).threshold == 0.5
    [rival] = Evaluation(edits.find_best(project, Goal(Aim.F1))).rivals
    assert (rival.threshold, rival.counts.tp) == (80, (truth & (scores >= 0.8)).sum())


def test_a_marker_where_low_means_ill_is_asked_about_and_a_useless_one_is_not(evaluate):
    generator = np.random.default_rng(2)
    truth, scores = calibrated(generator, 200)
    noise = generator.normal(50 - 0.2 * truth, 5)
    file = evaluate.write(csv_of(actual=truth * 1, p=scores, marker=60 - 20 * scores, noise=noise))
    main = file, "--score", "p", "--versus"
    assert "--flip-versus" in evaluate.refusal(*main, "marker")
    assert sk.roc_auc_score(truth, noise) < 0.5
    assert "rival_reversed" not in str(evaluate.json(*main, "noise")["findings"])
    kept = evaluate.json(*main, "marker", "--versus-threshold", "marker=50")
    assert kept["findings"][0]["id"] == "rival_reversed"
    for more in ([], ["--best", "f1"]):
        result = evaluate.json(*main, "marker", "--flip-versus", "marker", *more)
        marker = result["versus"]["marker"]
        assert (marker["counts"], marker["rule"]) == (result["counts"], "<")
        assert marker["metrics"]["roc_auc"]["value"] == pytest.approx(
            sk.roc_auc_score(truth, scores)
        )


def test_a_lone_score_is_a_rival_for_one_class_of_many(evaluate):
    text = "actual,predicted,risk\na,a,0.9\na,b,0.7\nb,b,0.2\nc,c,0.6\nc,a,0.1\n"
    arguments = "--predicted", "predicted", "--positive", "a", "--versus", "risk"
    rival = evaluate.json(evaluate.write(text), *arguments)["versus"]["risk"]
    assert rival["counts"] == {"tp": 2, "fn": 0, "fp": 1, "tn": 2}
    assert rival["classes"]["a"]["precision"]["value"] == pytest.approx(2 / 3)


def test_a_handful_of_cases_settles_no_ranking():
    rival = as_json(scored([1, 1, 0, 0], [0.9, 0.8, 0.2, 0.1], rivals=[[0.5] * 4]))["versus"]["m1"]
    assert (rival["ranking_verdict"], rival["delong_p"]) == ("cannot_tell", None)
    many = as_json(scored([1, 0] * 40, [0.9, 0.1] * 40, rivals=[[0.5] * 80]))["versus"]["m1"]
    assert many["ranking_verdict"] == "worse"


def test_models_with_no_case_in_common_get_no_verdict():
    project = scored([1, 0, 1, 0], [0.9, 0.1, np.nan, np.nan], rivals=[[np.nan, np.nan, 0.8, 0.2]])
    result = as_json(project)
    assert (result["versus"]["m1"]["verdict"], result["best_set"]) == ("cannot_tell", None)
    assert "No case has an answer" in Wording()(study(project, Rivals).rivals[0].sentences()[0])


@pytest.mark.parametrize("name", ["macro_f1", "mcc"])
def test_a_many_class_difference_has_about_the_width_of_a_bootstrap(name):
    generator = np.random.default_rng(3)
    actual = generator.integers(4, size=400)
    a, b = erring(generator, actual, 0.3), erring(generator, actual, 0.2)
    peer = sk.matthews_corrcoef if name == "mcc" else lambda *c: sk.f1_score(*c, average="macro")
    picks = generator.integers(400, size=(200, 400))
    spread = np.std([peer(actual[p], b[p]) - peer(actual[p], a[p]) for p in picks])
    change = as_json(calling(actual, a=a, b=b))["versus"]["b"]["differences"][name]
    assert change["value"] == pytest.approx(peer(actual, b) - peer(actual, a))
    assert change["high"] - change["low"] == pytest.approx(2 * 1.96 * spread, rel=0.15)


def test_switches_are_counted_for_hundreds_of_classes():
    actual, a, b = np.array([[0, 299, 299, 7], [0, 5, 5, 7], [0, 299, 299, 8]], np.int16)
    joint = Joint.of(300, [actual, a, b], np.array([1, 2, 3, 4]))
    assert (joint.overall, joint.by_class[299]) == (Switches(10, 5, 4), Switches(5, 5, 0))


def test_the_cases_fixed_and_broken_open_as_lists():
    project = calling([0, 0, 1, 1, 2, 2], a=[0, 1, 0, 1, 2, 0], b=[0, 0, 1, 0, 2, 1], c=[0] * 6)
    pair = study(project, Rivals).rivals[0].pair

    def lines(fixed, actual_class):
        return [row[0] for row in rows_switched(pair, fixed, actual_class, Progress()).page(0, 9)]

    assert (lines(True, None), lines(True, 1), lines(False, None)) == (["2", "3"], ["3"], ["4"])


@pytest.fixture
def runs():
    generator = np.random.default_rng(4)
    actual = generator.integers(3, size=300)
    rates = {"old": 0.4, "poor": 0.5, "fair": 0.3, "near": 0.16, "top": 0.12}
    return actual, {name: erring(generator, actual, rate) for name, rate in rates.items()}


@pytest.mark.parametrize("level", [0.5, 0.95])
def test_the_best_set_is_those_that_no_corrected_test_beats(runs, level):
    actual, calls = runs
    right = {name: called == actual for name, called in calls.items()}
    pairs = [(a, b) for a in right for b in right if right[a].sum() < right[b].sum()]
    raw = [mcnemar(stats.contingency.crosstab(right[a], right[b]).count).pvalue for a, b in pairs]
    rejected = multipletests(raw, 1 - level, "holm")[0]
    losses = {pair for pair, is_rejected in zip(pairs, rejected, strict=True) if is_rejected}
    project = replace(calling(actual, **calls), intervals=IntervalRule(level=level))
    for in_view in ("old", "top"):
        result = as_json(edits.show_model(project, in_view))
        models = result["leaderboard"]["models"]
        assert [each["name"] for each in models] == sorted(right, key=lambda n: -right[n].sum())
        assert {(each["name"], by) for each in models for by in each["beaten_by"]} == losses
        assert result["best_set"] == sorted(right.keys() - {loser for loser, _ in losses})


def test_the_first_page_names_the_best_rival_and_a_corrected_p_is_called_so(evaluate, runs):
    actual, calls = runs
    rivals = [word for name in list(calls)[1:] for word in ("--versus", name)]
    file = evaluate.write(csv_of(actual=actual, **calls))
    evaluate.json(file, "--predicted", "old", *rivals, "-o", "r.md")
    first_page = (evaluate.folder / "r.md").read_text(encoding="utf-8").split("## All metrics")[0]
    assert "“top” leads in accuracy" in first_page
    assert "“near” may be as good" in first_page
    assert "“top” is better than “old”" in first_page
    assert "corrected p" in evaluate.run(file, "--predicted", "old", *rivals)[1]
    assert "corrected p" not in evaluate.run(file, "--predicted", "old", *rivals[:2])[1]


def test_a_clear_lead_is_called_so_and_each_class_has_a_row(runs):
    actual, calls = runs
    project = calling(actual, **{name: calls[name] for name in ("old", "poor", "top")})
    board = study(project, Leaderboard)
    assert "clearly ahead of the rest" in Wording()(board.sentences()[0])
    table = board.class_table(page(project).tables)
    assert table.columns[2].title == "top"
    assert [row[2].value for row in table.rows] == pytest.approx(
        sk.recall_score(actual, calls["top"], average=None)
    )


def test_the_users_metric_ranks_the_models_and_one_without_a_test_marks_none(evaluate):
    file = evaluate.write(paired((50, 40, 2, 8), (50, 2, 40, 8)))
    arguments = file, "--predicted", "a", "--versus", "b", "--count", "count", "--rank-by"
    found = [
        evaluate.json(*arguments, name)["best_set"]
        for name in ("recall", "miss rate", "fpr", "mcc", "dor")
    ]
    assert found == [["a"], ["a"], ["b"], ["a", "b"], None]
    assert "has not been tested" in evaluate.run(*arguments, "dor")[1]
    assert "cannot be ranked" in evaluate.refusal(*arguments, "roc_auc")


@pytest.mark.parametrize("option", ["--cost-fn", "--beta", "--prevalence", "--margin"])
def test_an_option_that_needs_a_positive_class_is_refused_without_one(evaluate, runs, option):
    actual, calls = runs
    file = evaluate.write(csv_of(actual=actual, **calls))
    arguments = file, "--predicted", "old", "--versus", "top", option, "0.5"
    assert f"{option} needs a positive class" in evaluate.refusal(*arguments)
    assert evaluate.json(*arguments, "--positive", "1")["positive"] == "1"
