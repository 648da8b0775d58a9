"""A threshold for each group, the least confidence, and the record of what was in force."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import precision_recall_curve

from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.marks import adopt_corrections, clear_marks, new_mark, set_mark
from engine.stats.thresholds.search import Aim, Goal
from engine.storage.archive import open_project, save_project
from engine.storage.saved_work import SavedWork
from engine.studies.cases.rows import rows_behind
from engine.system.progress import Progress
from tests.support import csv_of, four_counts


def products(seed, names=("P1", "P2", "P3"), shift=1.5, size=900):
    generator = np.random.default_rng(seed)
    codes, truth = generator.integers(0, len(names), size), generator.random(size) < 0.3
    scores = (generator.normal(2 * truth + shift * codes, 1) / 10).round(4)
    return {"product": np.array(names)[codes], "actual": truth.astype(int), "score": scores}


def counts_at(columns, thresholds):
    called = columns["score"] >= np.array([thresholds[name] for name in columns["product"]])
    truth = columns["actual"] == 1
    return tuple(int((a & c).sum()) for a in (truth, ~truth) for c in (called, ~called))


BY_PRODUCT = "--threshold-by", "product", "--min-recall", 0.9


def test_each_group_meets_the_goal_and_keeps_its_threshold_next_month(evaluate):
    october, november, expected = products(0), products(1), {}
    for name in ("P1", "P2", "P3"):
        own = october["product"] == name
        precision, recall, cuts = precision_recall_curve(
            october["actual"][own], october["score"][own]
        )
        expected[name] = cuts[np.where(recall >= 0.9, precision, 0)[:-1].argmax()]
    result = evaluate.json(evaluate.write(csv_of(**october)), *BY_PRODUCT, "-o", "p.fourfold")
    assert (result["thresholds"], four_counts(result)) == (expected, counts_at(october, expected))
    later = evaluate.json(evaluate.write(csv_of(**november), "nov.csv"), "--like", "p.fourfold")
    assert four_counts(later) == counts_at(november, expected)
    assert evaluate.json("p.fourfold", "--where", "product=P2")["threshold"] == expected["P2"]


@pytest.mark.parametrize(("shift", "least", "most"), [(1.5, 0.3, 1), (0, -0.25, 0.1)])
def test_the_gain_out_of_bag_is_real_only_where_the_groups_differ(evaluate, shift, least, most):
    file = evaluate.write(csv_of(**products(2, shift=shift)))
    found = evaluate.json(file, *BY_PRODUCT)["threshold_by"]["out_of_bag"]
    assert least < 1 - sum(found["by_group"].values()) / sum(found["single"].values()) < most


def test_a_small_group_keeps_the_single_threshold_and_a_new_one_is_asked_about(evaluate):
    columns = products(0)
    columns["product"][:12] = "P4"
    result = evaluate.json(evaluate.write(csv_of(**columns)), *BY_PRODUCT, "-o", "p.fourfold")
    assert result["thresholds"]["P4"] == result["threshold_by"]["single"]["threshold"]
    assert "For “P4”, the cases give no threshold" in evaluate.run("p.fourfold")[1]
    later = evaluate.write(csv_of(**products(1, ("P1", "P9"))), "nov.csv"), "--like", "p.fourfold"
    assert "“P9” has no threshold" in evaluate.refusal(*later)
    typed = evaluate.json(*later, "--threshold-by", "product", "--threshold", "P9=0.2")
    assert typed["thresholds"] == result["thresholds"] | {"P9": 0.2}


def test_moving_one_groups_threshold_moves_no_other(evaluate):
    before = evaluate.json(evaluate.write(csv_of(**products(0))), *BY_PRODUCT, "-o", "p.fourfold")
    evaluate.json("p.fourfold", "--where", "product=P1", "--threshold", 0.2, "-o", "q.fourfold")
    after = evaluate.json("q.fourfold", "--where", "")
    assert after["thresholds"] == before["thresholds"] | {"P1": 0.2}


def test_a_month_keeps_the_threshold_that_was_in_force(evaluate):
    months = [products(seed) for seed in range(3)]
    files = [evaluate.write(csv_of(**each), f"{n}.csv") for n, each in enumerate(months)]
    evaluate.json(files[0], "--threshold", 0.2, "-o", "a.fourfold")
    evaluate.json(files[1], "--like", "a.fourfold", "--threshold", 0.3, "-o", "b.fourfold")
    evaluate.json(files[2], "--like", "b.fourfold", "-o", "p.fourfold")
    history = evaluate.json("p.fourfold", "--threshold", 0.5)["history"]["datasets"]
    assert [each["threshold"] for each in history] == [0.2, 0.3, 0.3]
    assert four_counts(history[0]) == counts_at(months[0], dict.fromkeys(["P1", "P2", "P3"], 0.2))
    assert "in force for “2” was 0.3" in evaluate.run("p.fourfold", "--threshold", 0.5)[1]
    assert "what-if" not in evaluate.run("p.fourfold")[1]


def tickets(seed, size=600, gap=0.0):
    generator = np.random.default_rng(seed)
    confidence, calls = generator.uniform(0.3, 1, size).round(4), generator.integers(0, 4, size)
    is_right = generator.random(size) < confidence + gap
    return {
        "actual": np.where(is_right, calls, (calls + 1) % 4),
        "predicted": calls,
        "confidence": confidence,
    }


def test_a_floor_on_accuracy_answers_the_most_cases_and_is_judged_on_others(evaluate):
    columns = tickets(0)
    confidence, is_right = columns["confidence"], columns["actual"] == columns["predicted"]
    least = min(c for c in confidence if is_right[confidence >= c].mean() >= 0.85)
    file, other = evaluate.write(csv_of(**columns)), tickets(1)
    result = evaluate.json(file, "--min-accuracy", 0.85, "-o", "p.fourfold")
    assert (result["min_confidence"], result["n"]) == (least, (confidence >= least).sum())
    assert (
        evaluate.json(file, "--min-accuracy", 0.85, "--assured")["metrics"]["accuracy"]["low"]
        >= 0.85
    )
    later = evaluate.json(evaluate.write(csv_of(**other), "later.csv"), "--like", "p.fourfold")
    assert (later["n"], later["tuning"]["n"]) == ((other["confidence"] >= least).sum(), result["n"])
    assert "--grey" in evaluate.refusal(
        evaluate.write(csv_of(**products(0))), "--min-confidence", 0.5
    )


@pytest.mark.parametrize(("gap", "is_found"), [(0, False), (0.25, True)])
def test_a_timid_confidence_is_a_finding(evaluate, gap, is_found):
    columns = tickets(3, 2000, gap)
    result = evaluate.json(evaluate.write(csv_of(**columns)))
    gaps = (columns["actual"] == columns["predicted"]) - columns["confidence"]
    sums = np.bincount(np.minimum(columns["confidence"] * 10, 9).astype(int), gaps)
    assert result["metrics"]["ece"]["value"] == pytest.approx(np.abs(sums).sum() / 2000)
    assert ("poorly_calibrated" in [each["id"] for each in result["findings"]]) == is_found


def test_adopted_corrections_are_the_truth_until_they_are_taken_back(evaluate):
    text = "id,actual,score\n" + "".join(
        f"a{i},{int(i > 9 or i == 1)},{i / 20}\n" for i in range(20)
    )
    evaluate.json(evaluate.write(text), "--all-columns", "-o", "p.fourfold")
    project = open_project(Path("p.fourfold")).project
    marked = set_mark(project, 1, new_mark(project.dataset, 1, ("0",)))
    adopted, goal = adopt_corrections(marked), Goal(Aim.MIN_RECALL, 1.0)
    assert [Evaluation(edits.find_best(each, goal)).counts.fp for each in (marked, adopted)] == [
        8,
        0,
    ]
    for undone in (
        adopt_corrections(adopted, False),
        clear_marks(adopted),
        set_mark(adopted, 1, None),
    ):
        assert Evaluation(undone).counts == Evaluation(project).counts
    save_project(SavedWork(adopted, True), Path("p.fourfold"))
    for kind in ("brief", "paper", "full"):
        evaluate.json("p.fourfold", "--report", kind, "-o", "out.md")
        assert "1 label that a review corrected" in Path("out.md").read_text(encoding="utf-8")
    assert four_counts(evaluate.json("p.fourfold", "--ignore", "none")) == (10, 0, 0, 10)


def test_the_cases_that_every_model_contradicts_come_first(evaluate):
    text = "actual,score,b,c\n1,.1,1,1\n1,.4,0,0\n0,.9,1,0\n0,.2,0,0\n1,.8,1,1\n"
    evaluate.json(evaluate.write(text), "--versus", "b", "--versus", "c", "-o", "p.fourfold")
    evaluation = Evaluation(open_project(Path("p.fourfold")).project)
    assert rows_behind(evaluation, "mistakes", Progress()).rows.tolist()[0] == 1


def test_with_one_group_in_view_the_others_keep_their_own_thresholds(evaluate):
    columns = products(0)
    whole = evaluate.json(evaluate.write(csv_of(**columns)), *BY_PRODUCT, "-o", "p.fourfold")
    groups = evaluate.json("p.fourfold", "--where", "product=P1", "--by", "product")["groups"]
    for name, found in groups.items():
        own = {key: column[columns["product"] == name] for key, column in columns.items()}
        assert four_counts(found) == counts_at(own, whole["thresholds"])


def test_a_new_groups_threshold_completes_the_record_of_its_month(evaluate):
    evaluate.json(evaluate.write(csv_of(**products(0))), *BY_PRODUCT, "-o", "p.fourfold")
    project = open_project(Path("p.fourfold"), Progress()).project
    project = edits.record_rules(project)
    project = edits.set_group_thresholds(project, "product", {"P9": 0.2, "P1": 0.3})
    then = project.as_in_force(project.view.dataset).rule_of(project.view).thresholds
    assert then["P9"] == 0.2 and then["P1"] != 0.3
