"""Floors and targets are shown by an interval, and by nothing less."""

import itertools
import re

import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from tests.support import calibrated, csv_of

COUNTS = ["--tp", 47, "--fn", 3, "--fp", 8, "--tn", 42]  # Recall 0.94, within 0.838–0.979.


def lower_limit(part, whole, method="wilson"):
    return proportion_confint(part, whole, method=method)[0]


@pytest.mark.parametrize(
    ("target", "status", "exits"),
    [
        ("recall>=0.83", "met", (0, 0)),
        ("Sensitivity ≥ 84%", "not_shown", (0, 3)),
        ("recall>=0.94", "not_shown", (0, 3)),
        ("再現率＞＝９５％", "missed", (3, 3)),
        ("miss rate ≤ 17%", "met", (0, 0)),
        ("fnr<=16%", "not_shown", (0, 3)),
        ("fnr<=5%", "missed", (3, 3)),
        ("LR+>=3", "met", (0, 0)),
    ],
)
def test_a_target_is_met_not_shown_or_missed(evaluate, target, status, exits):
    result = evaluate.json(*COUNTS, "--require", target, exit=exits[0])
    assert result["targets"][0]["status"] == status
    assert evaluate.run(*COUNTS, "--require", target, "--assured")[0] == exits[1]


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("recall", "not a goal"),
        ("recal>=0.9", "no metric “recal”"),
        ("recall>=99", "needs its % sign"),
        ("roc_auc>=0.9", "does not apply"),
    ],
)
def test_a_target_that_cannot_be_meant_is_refused(evaluate, target, cause):
    assert cause in evaluate.refusal(*COUNTS, "--require", target)


def test_an_undefined_metric_meets_no_target(evaluate):
    text = evaluate.run("--tp", 0, "--fn", 5, "--fp", 0, "--tn", 5, "--require", "precision>=0.5")[
        1
    ]
    assert (
        "The goal of precision at least 50% cannot be checked. Nothing was predicted positive."
        in text
    )


def test_a_missed_target_heads_the_report_and_stays_in_the_project(evaluate):
    assert (
        evaluate.run(*COUNTS, "--require", "recall>=0.99", "-o", "r.md", "-o", "p.fourfold")[0] == 3
    )
    report = (evaluate.folder / "r.md").read_text(encoding="utf-8")
    assert report.index("the 99% goal") < report.index("100 cases")
    assert evaluate.run("p.fourfold")[0] == 3
    assert [
        t["limit"] for t in evaluate.json("p.fourfold", "--require", "recall>=0.5")["targets"]
    ] == [0.5]


def test_a_limit_just_short_of_its_target_does_not_read_as_the_target(evaluate):
    counts = "--tp", 380, "--fn", 0, "--fp", 5, "--tn", 500
    text = evaluate.run(*counts, "--require", "recall>=99%")[1]
    assert "as low as 98.9992%" in text  # 380 / (380 + 1.96²)


def test_each_group_has_its_own_outcome(evaluate):
    rows = {"A": (99, 1), "B": (9, 0), "C": (40, 20)}
    text = "site,actual,score,count\n" + "".join(
        f"{site},1,0.9,{found}\n{site},1,0.1,{missed}\n{site},0,0.2,80\n"
        for site, (found, missed) in rows.items()
    )
    arguments = (
        evaluate.write(text),
        "--count",
        "count",
        "--by",
        "site",
        "--require",
        "recall>=0.8",
        "--require",
        "auc>=0.8",
    )
    for group, status in zip(
        evaluate.json(*arguments)["groups"].values(), ["met", "not_shown", "missed"], strict=True
    ):
        assert [each["status"] for each in group["targets"]] == [status] * 2
    assert re.search(
        r"^B .* Not yet proven +Not yet proven", evaluate.run(*arguments)[1], re.MULTILINE
    )


@pytest.fixture
def sample(evaluate):
    truth, scores = calibrated(np.random.default_rng(0), 300)
    return evaluate.write(csv_of(actual=truth * 1, score=scores)), truth, scores


def test_a_target_met_where_the_threshold_was_fitted_carries_a_caveat(evaluate, sample):
    arguments = sample[0], "--require", "recall>=0.3"
    assert "may do less well on new ones" in evaluate.run(*arguments, "--best", "f1")[1]
    assert "may do less well on new ones" not in evaluate.run(*arguments)[1]


def test_a_plain_floor_is_not_shown_and_names_the_assured_threshold_with_its_price(
    evaluate, sample
):
    file, truth, scores = sample
    precision = {
        t: truth[scores >= t].mean()
        for t in scores
        if lower_limit((scores[truth] >= t).sum(), truth.sum()) >= 0.9
    }
    expected = max(precision, key=precision.get)
    best = evaluate.json(file, "--min-recall", 0.9)["best"]
    assert (best["shown"], best["options"]["assured"]["threshold"]) == (False, expected)
    text = evaluate.run(file, "--min-recall", 0.9)[1]
    assert "Not yet proven: recall is" in text
    assert (
        f"threshold of {int(expected * 1e7) / 1e7} would leave a safety margin, with precision of {precision[expected]:.1%}"
        in text
    )
    assured = evaluate.json(file, "--min-recall", 0.9, "--assured")
    assert (assured["best"]["shown"], assured["threshold"]) == (True, expected)
    assert "Met: recall is" in evaluate.run(file, "--min-recall", 0.9, "--assured")[1]


@pytest.mark.parametrize(("method", "peer"), [("wilson", "wilson"), ("exact", "beta")])
def test_where_no_threshold_is_assured_the_cases_needed_are_given(evaluate, sample, method, peer):
    needed = next(n for n in itertools.count(1) if lower_limit(n, n, peer) >= 0.99)
    arguments = sample[0], "--min-recall", 0.99, "--interval", method
    options = evaluate.json(*arguments)["best"]["options"]
    assert (options["assured"], options["cases_needed"]) == (None, needed)
    said = f"take {needed} positive cases with none missed, and there are {sample[1].sum()}"
    assert said in evaluate.run(*arguments)[1]
    assert said in evaluate.refusal(*arguments, "--assured")


def test_the_alerts_needed_for_a_precision_floor_and_none_for_a_floor_of_1(evaluate):
    file = evaluate.write("actual,score,count\n1,0.9,19\n0,0.9,1\n0,0.1,50\n1,0.1,5\n")
    needed = next(n for n in itertools.count(1) if lower_limit(0.95 * n, n) >= 0.9)
    said = evaluate.refusal(file, "--count", "count", "--min-precision", 0.9, "--assured")
    assert f"At a precision of 0.950 it would take {needed} alarms" in said
    assert "would take" not in evaluate.refusal(
        file, "--count", "count", "--min-recall", 1, "--assured"
    )


@pytest.mark.parametrize("target", ["fnr<=1", "recall>=0"])
def test_a_target_that_cannot_be_missed_is_refused(evaluate, target):
    assert "could never be missed" in evaluate.refusal(*COUNTS, "--require", target)
