"""Baselines, rivals and groups, compared from the command line."""

import numpy as np
import pytest
from statsmodels.stats.contingency_tables import mcnemar

from tests.support import csv_of, four_counts


@pytest.mark.parametrize(
    ("before", "verdict"),
    [("74,6,20,4000", "worse"), ("20,60,20,4000", "better"), ("74,6,220,3800", "trade_off")],
)
def test_a_change_in_recall_decides_though_accuracy_hardly_shows_it(evaluate, before, verdict):
    counts = "--tp", 48, "--fn", 32, "--fp", 19, "--tn", 4001
    pin = evaluate.json(*counts, "--before", before)["pins"]["Before"]
    assert (pin["verdict"], pin["matrix"][0]) == (verdict, [int(n) for n in before.split(",")[:2]])


def test_the_main_model_is_the_one_that_is_held_to_the_baseline(evaluate):
    rows = "1,1,1,60\n1,1,0,19\n1,0,1,1\n0,0,0,50\n0,1,0,6\n0,0,1,4\n"
    options = evaluate.write("actual,next,live,count\n" + rows), "--count", "count"
    forth = *options, "--predicted", "next", "--baseline", "live"
    found = evaluate.json(*forth, "--margin", 0.04)["baseline"]
    assert [found[key] for key in ("name", "verdict", "fixed", "broke")] == [
        "live",
        "better",
        23,
        7,
    ]
    recall, specificity = (found["differences"][name] for name in ("recall", "specificity"))
    assert (recall["value"], specificity["value"]) == pytest.approx((18 / 80, -2 / 60))
    assert (recall["non_inferior"], specificity["non_inferior"]) == (True, False)
    evaluate.json(*forth, "--no-worse", exit=0)
    back = evaluate.json(
        *options, "--predicted", "live", "--baseline", "next", "--no-worse", exit=3
    )
    assert back["baseline"]["verdict"] == "worse"


def test_a_rival_that_skips_most_cases_does_not_beat_one_that_answers_them(evaluate):
    rows = "1,1,1,30\n1,0,1,20\n0,0,0,45\n1,1,,80\n0,0,,70\n"
    file = evaluate.write("actual,full,picky,count\n" + rows)
    result = evaluate.json(file, "--count", "count", "--predicted", "full", "--versus", "picky")
    assert (result["versus"]["picky"]["verdict"], "full" in result["best_set"]) == (
        "cannot_tell",
        True,
    )


def test_a_model_with_few_scores_does_not_blur_the_other_pairs(evaluate):
    generator, truth = np.random.default_rng(3), np.arange(300) % 2
    sharp, dull, rare = (generator.normal(gap * truth).round(3) for gap in (2.2, 0.6, 1))
    file = evaluate.write(
        csv_of(actual=truth, sharp=sharp, dull=dull, rare=[*rare[:8], *[""] * 292])
    )
    options = "--score sharp --versus dull --versus rare --rank-by roc_auc"
    best = evaluate.json(file, *options.split())["best_set"]
    assert ("sharp" in best, "dull" in best) == (True, False)


def test_each_model_is_cut_at_the_threshold_typed_for_it(evaluate):
    file = evaluate.write(
        csv_of(actual="111000", prob=[0.8, 0.3, 0.1, 0.4, 0.1, 0.1], stars="976752")
    )
    options = "--score prob --threshold 0.25 --versus stars --versus-threshold stars=8"
    result = evaluate.json(file, *options.split())
    assert four_counts(result) == (2, 1, 1, 2)
    assert result["versus"]["stars"]["counts"] == {"tp": 1, "fn": 2, "fp": 0, "tn": 3}


def test_runs_of_many_classes_in_files_of_their_own_are_matched_and_ranked(evaluate):
    cases, birds = np.arange(90), np.array(["gull", "rook", "tern"])
    for seed, (name, first, last) in enumerate(
        [("may", 0, 36), ("june", 33, 42), ("july", 80, 90)]
    ):
        rows = np.random.default_rng(seed).permutation(cases)
        called = birds[(rows + ((rows >= first) & (rows < last))) % 3]
        evaluate.write(
            csv_of(id=rows + 700, actual=birds[rows % 3], predicted=called), f"{name}.csv"
        )
    result = evaluate.json("may.csv", "--versus", "june.csv", "--versus", "july.csv")
    june = result["versus"]["june"]
    assert (june["fixed"], june["broke"], june["classes"]["rook"]["recall"]["value"]) == (
        33,
        6,
        0.9,
    )
    assert june["mcnemar_p_raw"] == pytest.approx(mcnemar([[48, 6], [33, 3]]).pvalue)
    assert result["best_set"] == ["july", "june"]


def test_groups_are_tested_on_the_auc_when_it_is_the_metric_in_view(evaluate):
    truth, ward = np.arange(240) % 2, np.repeat(["east", "west"], 120)
    levels = np.random.default_rng(2).normal(20 + np.where(ward == "east", 2.5, 0.4) * truth)
    file = evaluate.write(csv_of(ward=ward, actual=truth, urea=levels.round(2)))
    # Every case is called positive, so the calls cannot tell the wards apart.
    options = file, "--score", "urea", "--threshold", 1, "--by", "ward"
    for more, worse in (([], []), (["--rank-by", "roc_auc"], ["west"])):
        groups = evaluate.json(*options, *more)["groups"]
        assert [name for name, group in groups.items() if group["does_worse"]] == worse
