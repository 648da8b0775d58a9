"""Sampling weights, against scikit-learn and against the laws that weights obey."""

import json
import re

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk

from benchmarks import weighted
from engine.data.matrix import Matrix
from tests.support import csv_of

ALL = (
    "--by",
    "site",
    "--versus",
    "other",
    "--require",
    "recall>=0.6",
    "--sections",
    "summary,metrics",
)


def sample(seed, size=300, classes=2):
    generator = np.random.default_rng(seed)
    actual = generator.integers(0, classes, size)
    columns = {"site": generator.choice(list("ABC"), size), "actual": actual}
    for name, skill in (("score", 1.5), ("other", 1.0)):
        if classes == 2:
            columns[name] = stats.norm.cdf(generator.normal(skill * (actual - 0.5))).round(3)
        else:
            wrong = generator.integers(0, classes, size)
            name = name.replace("score", "predicted")
            columns[name] = np.where(generator.random(size) < skill / 2, actual, wrong)
    return columns, generator.lognormal(0, 1, size).round(3)


def result_of(evaluate, columns, *options, weights=None):
    more = {} if weights is None else {"w": weights}
    role = ("--score", "score") if "score" in columns else ("--predicted", "predicted")
    given = () if weights is None else ("--weight", "w")
    file = evaluate.write(csv_of(**columns, **more))
    return json.loads(evaluate.run(file, *role, *given, *options, "--json")[1])


def leaves(value, path=""):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {k: v for key, each in items for k, v in leaves(each, f"{path}/{key}").items()}
    return {path: value}


def figures(result, leaving_out):
    return {k: v for k, v in leaves(result).items() if not re.search(leaving_out, k)}


@pytest.mark.parametrize("seed", range(3))
def test_the_estimates_are_scikit_learns(evaluate, seed):
    columns, weights = sample(seed)
    truth, scores = columns["actual"], columns["score"]
    result = result_of(evaluate, columns, weights=weights)
    expected = {
        "precision": (sk.precision_score, scores >= 0.5),
        "mcc": (sk.matthews_corrcoef, scores >= 0.5),
        "kappa": (sk.cohen_kappa_score, scores >= 0.5),
        "roc_auc": (sk.roc_auc_score, scores),
        "average_precision": (sk.average_precision_score, scores),
        "brier": (sk.brier_score_loss, scores),
    }
    for name, (score, output) in expected.items():
        known = score(truth, output, sample_weight=weights)
        assert result["metrics"][name]["value"] == pytest.approx(known)
    table = sk.confusion_matrix(truth, scores >= 0.5, sample_weight=weights)
    assert np.array(result["matrix"]) == pytest.approx(table)
    assert result["sampling"]["matrix"] == sk.confusion_matrix(truth, scores >= 0.5).tolist()
    assert (result["n"], result["sampling"]["total"]) == (300, pytest.approx(weights.sum()))


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("seed", range(2))
def test_weights_of_one_change_nothing(evaluate, seed, classes):
    columns, weights = sample(seed, classes=classes)
    options = ALL if classes == 2 else ALL[:4]
    plain = result_of(evaluate, columns, *options)
    ones = result_of(evaluate, columns, *options, weights=np.ones(len(weights)))
    assert figures(ones, "^/import") == figures(plain, "^/import")


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("seed", range(2))
def test_whole_weights_give_the_estimates_of_repeated_rows(evaluate, seed, classes):
    columns, weights = sample(seed, classes=classes)
    times = np.ceil(weights).astype(int)
    options = *ALL[:4], *(("--best", "f1", "--cost-fn", "7") if classes == 2 else ())
    repeated = {name: np.repeat(column, times) for name, column in columns.items()}
    found, known = (
        {
            k: v
            for k, v in leaves(each).items()
            if re.search(r"^/(matrix|cost|threshold)|metrics/\w+/value", k)
        }
        for each in (
            result_of(evaluate, columns, *options, weights=times),
            result_of(evaluate, repeated, *options),
        )
    )
    assert found == pytest.approx(known) and len(found) > 100


@pytest.mark.parametrize("is_equal", [False, True])
@pytest.mark.parametrize("factor", [1e-4, 1e6])
@pytest.mark.parametrize("classes", [2, 4])
def test_scaling_the_weights_changes_no_share_interval_or_verdict(
    evaluate, classes, factor, is_equal
):
    columns, weights = sample(1, classes=classes)
    weights = np.full(300, 2.0) if is_equal else weights
    options = (*ALL, "--min-recall", 0.7, "--assured") if classes == 2 else ALL[:4]
    amounts = "^/import|/matrix/|/counts/|/total|/text$"
    first, second = (
        figures(result_of(evaluate, columns, *options, weights=each), amounts)
        for each in (weights, weights * factor)
    )
    assert first.keys() == second.keys() and len(first) > 500
    for key, value in first.items():
        near = pytest.approx(value, rel=1e-5, abs=1e-9) if isinstance(value, float) else value
        assert second[key] == near, key


def test_thinned_negatives_leave_the_interval_of_recall_as_it_was(evaluate):
    columns, _ = sample(0)
    plain = result_of(evaluate, columns)["metrics"]
    thinned = result_of(evaluate, columns, weights=np.where(columns["actual"], 1, 20))["metrics"]
    for name in ("recall", "specificity"):
        assert thinned[name] | {"method": "wilson"} == pytest.approx(plain[name])
    assert thinned["precision"]["high"] < plain["precision"]["low"]


def test_a_threshold_with_a_safety_margin_proves_its_goal(evaluate):
    columns, weights = sample(2)
    goal = "--min-recall", 0.8, "--assured", "--require", "recall>=0.8"
    result = result_of(evaluate, columns, *goal, weights=weights)
    unweighted = result_of(evaluate, columns, *goal)
    assert (result["targets"][0]["status"], result["best"]["holdout"]) == ("met", None)
    assert result["metrics"]["recall"]["value"] > unweighted["metrics"]["recall"]["value"]


def test_a_grey_zone_keeps_its_weighted_floors(evaluate):
    columns, weights = sample(3)
    result = result_of(evaluate, columns, "--grey-floors", "0.9,0.9", weights=weights)
    truth, scores, zone = columns["actual"] == 1, columns["score"], result["undecided"]["grey"]
    missed = weights[truth & (scores < zone["low"])].sum() / weights[truth].sum()
    assert 0.07 < missed <= 0.1
    assert result["undecided"]["as_right"]["recall"]["value"] == pytest.approx(1 - missed)


def test_an_unanswered_case_counts_against_a_goal_by_its_weight(evaluate):
    file = evaluate.write("actual,predicted,w\n" + "1,1,1\n0,0,2\n" * 40 + "1,,60\n")
    result = evaluate.json(file, "--weight", "w", "--require", "recall>=0.5", exit=3)
    assert (result["targets"][0]["value"], result["cases"]["unanswered"]["1"]) == (0.4, 1)


def test_what_has_no_weighted_form_says_so(evaluate):
    columns, weights = sample(0)
    result = result_of(evaluate, columns, "--versus", "other", weights=weights)
    assert "weighted" in result["metrics"]["average_precision"]["note"]
    assert result["versus"]["other"]["mcnemar_p"] is result["versus"]["other"]["delong_p"] is None
    assert "weighted" in evaluate.refusal("in.csv", "--score", "score", "--weight", "w", "--slices")
    columns["patient"] = np.arange(300) // 2
    clustered = result_of(evaluate, columns, "--cluster", "patient", weights=weights)
    assert [name for name, each in clustered["metrics"].items() if "low" in each] == []


def test_a_group_that_is_truly_worse_is_found(evaluate):
    columns, weights = sample(0, 1500)
    columns["score"] = np.where(columns["site"] == "B", columns["score"] / 2, columns["score"])
    groups = result_of(evaluate, columns, "--by", "site", weights=weights)["groups"]
    assert groups["B"]["does_worse"]


@pytest.mark.parametrize("kind", ["brief", "paper", "full"])
def test_every_report_marks_the_estimates_and_gives_what_was_seen(evaluate, kind):
    columns, weights = sample(0)
    outputs = [part for end in ("md", "xlsx", "docx", "pdf") for part in ("-o", f"r.{end}")]
    result_of(evaluate, columns, *ALL[:4], "--report", kind, *outputs, weights=weights)
    text = (evaluate.folder / "r.md").read_text(encoding="utf-8")
    assert f"the 300 cases stand for {weights.sum():.0f}" in text and "≈" in text
    assert not re.search(r"\d\.\d{7}", text)


def test_a_project_keeps_the_weights(evaluate):
    columns, weights = sample(0)
    result = result_of(
        evaluate, columns, "--before", "5,1,2,9", "-o", "p.fourfold", weights=weights
    )
    (evaluate.folder / "in.csv").unlink()
    assert evaluate.json("p.fourfold") == result


def test_a_fraction_is_never_cut_to_a_count():
    with pytest.raises(ValueError, match="whole"):
        Matrix.of(("a", "b"), [[1.5, 2], [3, 4]])


def test_the_simulations_run_and_the_intervals_mostly_cover(monkeypatch):
    monkeypatch.setattr(weighted, "_TRUTH", 100_000)
    monkeypatch.setattr(weighted, "_SCENARIOS", {k: v[:1] for k, v in weighted._SCENARIOS.items()})
    assert min(each.value for each in weighted.weighted_coverage(None, 20)) >= 0.75
