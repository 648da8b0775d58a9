"""Choosing here and judging there, month after month, and folds."""

import numpy as np
import pytest
from scipy import stats
from scipy.stats import chi2, chi2_contingency
from sklearn import metrics as sk
from statsmodels.stats.contingency_tables import Table

from engine.data.curve import Curve
from engine.stats.comparing.shifts import departure_from_line, score_shift, trend
from tests.support import csv_of, four_counts


def month(seed, size=600, prevalence=0.3, drop=0.0):
    """`drop` lowers the positives' scores."""
    generator = np.random.default_rng(seed)
    truth = generator.random(size) < prevalence
    scores = stats.logistic.cdf(generator.normal((2.5 - drop) * truth - 1)).round(4)
    return {"line": np.arange(size) % 2 + 1, "actual": truth * 1, "score": scores}


def best_f1(data):
    precision, recall, thresholds = sk.precision_recall_curve(data["actual"], data["score"])
    return thresholds[np.nanargmax(2 * precision * recall / (precision + recall))]


def counts_at(data, threshold):
    tn, fp, fn, tp = sk.confusion_matrix(data["actual"], data["score"] >= threshold).ravel()
    return tp, fn, fp, tn


def on_line(data, line):
    return {name: column[data["line"] == line] for name, column in data.items()}


def findings(result):
    return {finding["id"] for finding in result["findings"]}


@pytest.fixture
def october(evaluate):
    evaluate.write(csv_of(**month(0)), "october.csv")
    return month(0)


def test_a_threshold_is_chosen_on_one_file_and_measured_on_the_other(evaluate, october):
    november = month(1)
    arguments = (
        evaluate.write(csv_of(**november), "november.csv"),
        "--tune",
        "october.csv",
        "--best",
        "f1",
    )
    result = evaluate.json(*arguments, "-o", "p.fourfold")
    assert result["threshold"] == best_f1(october) != best_f1(november)
    assert four_counts(result) == counts_at(november, best_f1(october))
    assert four_counts(result["tuning"]) == counts_at(october, best_f1(october))
    text = evaluate.run(*arguments)[1]
    assert "chosen on “october”, and is measured here on “november”" in text
    assert "no clear shift in the share of positives" in text
    assert evaluate.json("p.fourfold") == result


def test_a_split_is_remembered_and_an_overlap_is_owned_up_to(evaluate, october):
    arguments = "october.csv", "--tune-where", "line=1", "--best", "f1"
    apart = evaluate.json(*arguments, "--where", "line=2")
    assert four_counts(apart) == counts_at(on_line(october, 2), best_f1(on_line(october, 1)))
    assert "judged_where_chosen" not in findings(apart)
    mixed = evaluate.json(*arguments, "-o", "p.fourfold")
    assert mixed["tuning"]["shared_cases"] == 300
    assert mixed["tuning"]["shifts"] == apart["tuning"]["shifts"]  # Only the others are tested.
    assert "judged_where_chosen" in findings(mixed)
    (evaluate.folder / "october.csv").unlink()
    assert evaluate.json("p.fourfold") == mixed


def test_tuning_needs_a_goal(evaluate, october):
    assert "chosen for" in evaluate.refusal("october.csv", "--tune-where", "line=1")


@pytest.mark.parametrize(
    ("change", "shifted", "said"),
    [
        ({"prevalence": 0.1}, "share_of_positives", "The share of positives has shifted from"),
        ({"drop": 1.0}, "positive_scores", "The scores of “1” cases have shifted down"),
        ({"drop": -1.0}, "positive_scores", "The scores of “1” cases have shifted up"),
    ],
)
def test_what_has_shifted_is_named_and_nothing_else(evaluate, october, change, shifted, said):
    arguments = (
        evaluate.write(csv_of(**month(1, **change))),
        "--tune",
        "october.csv",
        "--best",
        "f1",
    )
    result = evaluate.json(*arguments)
    assert [name for name, each in result["tuning"]["shifts"].items() if each["shifted"]] == [
        shifted
    ]
    assert len(findings(result) & {"share_shifted", "scores_shifted"}) == 1
    text = evaluate.run(*arguments)[1]
    assert (said in text, "Neither" in text) == (True, False)


@pytest.mark.parametrize("below", [False, True])
def test_the_distance_between_scores_is_kolmogorov_and_smirnovs(below):
    samples = month(0), month(1, 400, drop=0.3)
    curves = [Curve.of(each["score"], each["actual"] == 1) for each in samples]
    curves = [curve.for_other_class() for curve in curves] if below else curves
    peer = stats.ks_2samp(*(each["score"][each["actual"] == 1] for each in samples))
    distance, p = score_shift(*curves, of_positives=not below)
    assert distance == pytest.approx(peer.statistic * peer.statistic_sign)
    assert p == pytest.approx(peer.pvalue, rel=0.2)


def test_the_trend_test_is_cochran_and_armitages():
    right, wrong = np.array([[90, 170, 60, 77], [10, 25, 15, 23]])
    peer = Table(np.array([wrong, right])).test_ordinal_association()
    n = right.sum() + wrong.sum()
    slope, p = trend(list(zip(right, right + wrong, strict=True)))
    assert stats.norm.isf(p / 2) == pytest.approx(-peer.zscore * np.sqrt(n / (n - 1)))
    assert slope == pytest.approx(
        np.polyfit(range(4), right / (right + wrong), 1, w=np.sqrt(right + wrong))[0]
    )


@pytest.mark.parametrize(
    ("drops", "direction", "status"),
    [((0, 0.8, 1.6), "falling", "missed"), ((0, 0, 0), None, "met")],
)
def test_each_month_is_judged_like_the_first_and_joins_the_history(
    evaluate, october, drops, direction, status
):
    set_up = "--where", "line=1", "--min-recall", 0.9, "--assured", "--require", "recall>=0.8"
    threshold = evaluate.json("october.csv", *set_up, "--title", "Line 1", "-o", "0.fourfold")[
        "threshold"
    ]
    for number, drop in enumerate(drops, 1):
        data = month(number, drop=drop)
        file = evaluate.write(csv_of(**data), f"month{number}.csv")
        _, out, _ = evaluate.run(
            file, "--like", f"{number - 1}.fourfold", "-o", f"{number}.fourfold", "-o", "r.md"
        )
    result = evaluate.json("3.fourfold", exit=3 if direction else 0)
    assert (result["threshold"], four_counts(result)) == (
        threshold,
        counts_at(on_line(data, 1), threshold),
    )
    history = result["history"]
    assert [each["dataset"] for each in history["datasets"]] == [
        "october",
        "month1",
        "month2",
        "month3",
    ]
    assert [each["chosen_here"] for each in history["datasets"]] == [True, False, False, False]
    assert history["trends"]["recall"]["direction"] == direction
    assert history["trends"]["specificity"]["direction"] is None
    assert result["targets"][0]["status"] == status
    assert ("Recall is falling" in out, "no clear trend" in out) == (
        bool(direction),
        not direction,
    )
    assert (evaluate.folder / "r.md").read_text(encoding="utf-8").startswith("# Line 1")
    twice = evaluate.json(file, "--like", "3.fourfold", exit=3 if direction else 0)
    assert twice["history"] == history


def test_a_filter_that_the_new_file_cannot_take_is_not_dropped_unasked(evaluate, october):
    evaluate.json("october.csv", "--where", "line=1", "-o", "p.fourfold")
    file = evaluate.write(csv_of(**{name: month(1)[name] for name in ("actual", "score")}))
    assert "“line=1” does not fit" in evaluate.refusal(file, "--like", "p.fourfold")
    assert evaluate.json(file, "--like", "p.fourfold", "--where", "")["n"] == 600


def test_a_project_lends_its_columns_labels_and_rivals(evaluate):
    text = (
        "truth,mine,theirs,score\nNG,bad,NG,0.1\nOK,good,NG,0.2\nNG,good,NG,0.3\nOK,good,OK,0.4\n"
    )
    reading = (
        "--actual",
        "truth",
        "--predicted",
        "mine",
        "--score",
        "",
        "--map",
        "bad=NG",
        "--map",
        "good=OK",
    )
    evaluate.json(evaluate.write(text), *reading, "--versus", "theirs", "-o", "p.fourfold")
    result = evaluate.json(
        evaluate.write(text + "NG,bad,OK,0.5\n", "next.csv"), "--like", "p.fourfold"
    )
    assert (four_counts(result), four_counts(result["versus"]["theirs"])) == (
        (2, 1, 0, 2),
        (2, 1, 1, 1),
    )


def test_folds_have_a_mean_and_sd_and_other_groups_do_not(evaluate):
    data = month(0) | {"cv_fold": np.arange(600) % 5}
    file = evaluate.write(csv_of(**data))
    folds = evaluate.json(file, "--by", "cv_fold")["folds"]
    for name, peer, output in (
        ("f1", sk.f1_score, data["score"] >= 0.5),
        ("roc_auc", sk.roc_auc_score, data["score"]),
    ):
        each = [peer(data["actual"][fold::5], output[fold::5]) for fold in range(5)]
        expected = {
            "pooled": peer(data["actual"], output),
            "mean": np.mean(each),
            "sd": np.std(each, ddof=1),
            "folds": 5,
        }
        assert folds[name] == pytest.approx(expected)
    assert "folds" not in evaluate.json(file, "--by", "line")


@pytest.mark.parametrize(
    ("found", "said"),
    [
        ((96, 96, 80, 97), "not steadily"),
        ((96, 91, 86, 81), "Recall is falling"),
        ((96, 95, 96, 95), "no clear trend"),
    ],
)
def test_one_bad_month_is_named_and_is_no_trend(evaluate, found, said):
    for number, share in enumerate(found):
        rows = (
            f"actual,predicted,count\n1,1,{4 * share}\n1,0,{400 - 4 * share}\n0,0,{900 + number}\n"
        )
        like = ["--like", f"{number - 1}.fourfold"] if number else []
        text = evaluate.run(
            evaluate.write(rows, f"m{number}.csv"), *like, "-o", f"{number}.fourfold"
        )[1]
    assert said in text
    assert ("lowest in “m2”, at 0.800" in text, "falling" in text) == (
        "steadily" in said,
        "falling" in said,
    )


def test_the_departure_from_a_line_is_chi_square_less_the_trend():
    shares = [(384, 400), (383, 400), (318, 400), (290, 300)]
    slope, p = trend(shares)
    whole = chi2_contingency([[part, n - part] for part, n in shares]).statistic
    assert departure_from_line(shares, slope) == pytest.approx(
        chi2.sf(whole - chi2.isf(p, 1), 2), rel=1e-6, abs=0
    )
