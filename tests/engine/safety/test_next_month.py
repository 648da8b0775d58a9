"""Applying a project to another file changes none of its choices without a word."""

import numpy as np
import pytest

from tests.support import calibrated, csv_of


def month(seed, score="score", scale=1, labels=("OK", "NG"), rival="v2"):
    truth, scores = calibrated(np.random.default_rng(seed), 150)
    columns = {"site": list("AB") * 75, "actual": np.array(labels)[truth.astype(int)]}
    return csv_of(**columns, **{score: scores * scale}, **({rival: scores**2} if rival else {}))


@pytest.fixture(autouse=True)
def october(evaluate):
    options = "--score", "score", "--versus", "v2", "--threshold", "0.31", "-o", "p.fourfold"
    evaluate.json(evaluate.write(month(0), "oct.csv"), *options)


def like(evaluate, text):
    return evaluate.write(text), "--like", "p.fourfold"


def test_a_renamed_score_keeps_the_threshold_and_the_history(evaluate):
    result = evaluate.json(*like(evaluate, month(1, "prob")), "--score", "prob")
    assert (result["threshold"], len(result["history"]["datasets"])) == (0.31, 2)


def test_another_column_beside_the_old_score_needs_a_threshold_of_its_own(evaluate):
    options = *like(evaluate, month(1, rival="v3")), "--score", "v3"
    assert "was set for “score”" in evaluate.refusal(*options)
    assert evaluate.json(*options, "--threshold", "0.2")["threshold"] == 0.2


def test_scores_on_another_scale_are_not_cut_at_the_old_threshold(evaluate):
    for scale in (10, 100):
        assert "same scale" in evaluate.refusal(*like(evaluate, month(1, scale=scale)))
    tuned = "--score", "score", "--tune", "oct.csv", "--best", "f1"
    assert "same scale" in evaluate.refusal("in.csv", *tuned)
    assert evaluate.json(*like(evaluate, month(1, scale=1.3)))["threshold"] == 0.31


def test_reading_options_apply_to_a_file_that_the_project_holds(evaluate):
    result = evaluate.json("oct.csv", "--like", "p.fourfold", "--score-for", "OK")
    assert "points to “OK”" in str(result["import"]["notices"])
    assert "history" not in result


def test_a_new_actual_label_is_a_question_that_a_mapping_settles(evaluate):
    plain = evaluate.json(*like(evaluate, month(1)))
    options = like(evaluate, month(1).replace(",NG,", ",NG(dent),", 9))
    assert "“NG(dent)” is new" in evaluate.refusal(*options)
    mapped = evaluate.json(*options, "--map", "NG(dent)=NG", "-o", "q.fourfold")
    assert mapped["counts"] == plain["counts"]
    apart = evaluate.json(*options, "--map", "NG(dent)=NG(dent)")
    assert (
        apart["counts"]["tp"] + apart["counts"]["fn"]
        == plain["counts"]["tp"] + plain["counts"]["fn"] - 9
    )
    december = month(2).replace(",NG,", ",NG(dent),", 5).replace(",NG,", ",NG(rust),", 5)
    result = evaluate.json(evaluate.write(december), "--like", "q.fourfold", "--map", "NG(rust)=NG")
    assert sorted(result["labels"]) == ["NG", "OK"]


def test_a_rival_that_a_month_lacks_is_named_and_comes_back_with_its_column(evaluate):
    options = "--report", "brief", "-o", "r.md", "-o", "q.fourfold"
    assert evaluate.json(*like(evaluate, month(1, rival=None)), *options)["import"][
        "missing_models"
    ] == ["v2"]
    assert "no results from “v2”" in (evaluate.folder / "r.md").read_text(encoding="utf-8")
    december = evaluate.json(evaluate.write(month(2)), "--like", "q.fourfold")
    assert (list(december["versus"]), december["import"]["missing_models"]) == (["v2"], [])


def test_an_empty_filter_removes_the_projects_own(evaluate):
    assert evaluate.json("p.fourfold", "--where", "site=A", "-o", "q.fourfold")["n"] == 75
    assert evaluate.json("q.fourfold", "--where", "")["n"] == 150
    assert evaluate.json("q.fourfold", "--where", "", "--where", "site=B")["where"] == ["site=B"]


def test_a_goal_under_a_filter_is_saved_for_all_cases_only_when_that_is_said(evaluate):
    goal = "p.fourfold", "--where", "site=A", "--best", "f1"
    looked_at = evaluate.json(*goal)["threshold"]
    assert "replace it everywhere" in evaluate.refusal(*goal, "-o", "q.fourfold")
    saved = evaluate.json(*goal, "--tune-where", "site=A", "-o", "q.fourfold")
    assert saved["threshold"] == looked_at != 0.31
