"""A case with no output is counted everywhere, and never helps a model to meet a target."""

import re

import numpy as np
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score
from statsmodels.stats.proportion import proportion_confint

from engine.data.cases import NO_CALL, Cases, Model
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.thresholds.targets import Target
from engine.studies.thresholds.targets import outcome_of
from tests.support import calibrated, csv_of, measured

SCORES = "actual,score,count\n1,0.9,40\n1,NaN,45\n0,0.1,680\n0,0.8,5\n0,,2\n"
CALLS = "actual,predicted,count\nyes,yes,41\nno,no,40\nyes,,60\nno,NA,60\n"


def test_positives_with_no_score_are_misses_in_a_target_and_not_in_the_matrix(evaluate):
    result = evaluate.json(evaluate.write(SCORES), "--require", "recall>=0.85", exit=3)
    [target] = result["targets"]
    assert (target["low"], target["high"]) == pytest.approx(
        proportion_confint(40, 85, method="wilson")
    )
    assert (target["status"], result["metrics"]["recall"]["value"]) == ("missed", 1)
    assert result["cases"]["unanswered"] == {"0": 2, "1": 45}
    assert "45 of 85 “1” cases (52.9%) got no answer" in str(result["findings"])


@pytest.mark.parametrize("kind", ["brief", "paper", "full"])
def test_every_report_gives_the_blanks_by_class_and_the_figure_that_missed(evaluate, kind):
    options = "--require", "recall>=0.85", "--report", kind, "-o", "r.md"
    evaluate.json(evaluate.write(SCORES), *options, exit=3)
    report = (evaluate.folder / "r.md").read_text(encoding="utf-8")
    assert "45 “1”, 2 “0”" in report
    assert "47.1%" in report


@pytest.mark.parametrize(
    ("text", "options", "status"),
    [
        (CALLS, [], "missed"),
        (CALLS, ["--blank", "omit"], "met"),
        (CALLS, ["--blank", "undecided"], "met"),
        (CALLS.replace(",,", ",unsure,").replace("NA", "unsure"), [], "met"),
        ("actual \\ predicted,yes,no,(blank)\nyes,41,0,60\nno,0,40,60\n", [], "missed"),
        ("actual,predicted,count\nyes,,60\nno,no,90\n", [], "missed"),
        ("actual,p_a,p_b,p_c,count\na,1,0,0,50\nb,0,1,0,50\nc,0,,1,50\nc,0,0,1,9\n", [], "missed"),
    ],
)
def test_only_the_users_choice_or_a_deferral_keeps_blanks_out_of_a_target(
    evaluate, text, options, status
):
    file, code = evaluate.write(text), 3 * (status == "missed")
    result = evaluate.json(file, "--require", "accuracy>=0.9", *options, exit=code)
    assert result["targets"][0]["status"] == status


def test_a_case_that_only_the_truth_file_has_is_unanswered(evaluate):
    truth = evaluate.write(csv_of(id=range(100), actual=[1, 0] * 50), "t.csv")
    file = evaluate.write(csv_of(id=range(60), predicted=[1, 0] * 30))
    result = evaluate.json(file, "--truth", truth, "--require", "accuracy>=0.9", exit=3)
    assert (result["n"], result["targets"][0]["value"]) == (60, 0.6)
    assert result["import"]["left_out"][0]["lines"] == list(range(62, 102))


def test_a_figure_from_scores_takes_each_blank_at_the_wrong_end(evaluate):
    truth, scores = calibrated(np.random.default_rng(0), 200)
    blank = np.arange(200) % 9 == 0
    file = evaluate.write(csv_of(actual=truth.astype(int), prob=np.where(blank, np.nan, scores)))
    targets = "--require", "roc_auc>=0.85", "--require", "brier<=0.15"
    auc, brier = evaluate.json(file, *targets, exit=3)["targets"]
    worst = np.where(blank, 1 - truth, scores)
    assert auc["value"] == pytest.approx(roc_auc_score(truth, worst))
    assert brier["value"] == pytest.approx(brier_score_loss(truth, worst))


def test_each_group_counts_its_own_blanks(evaluate):
    rows = "site,actual,predicted,count\nA,1,1,90\nA,0,0,90\nB,1,1,90\nB,1,,90\nB,0,0,90\n"
    options = "--by", "site", "--require", "recall>=0.9"
    groups = evaluate.json(evaluate.write(rows), *options, exit=3)["groups"]
    assert [groups[name]["targets"][0]["status"] for name in "AB"] == ["met", "missed"]


def test_a_floor_is_sought_with_the_blanks_as_misses_where_it_can_be(evaluate):
    scores = [*np.linspace(0.01, 0.99, 99), "", *np.linspace(0, 0.5, 100)]
    file = evaluate.write(csv_of(actual=[1] * 100 + [0] * 100, score=scores))
    assert evaluate.json(file, "--min-recall", "0.8")["counts"]["tp"] >= 80
    unreachable = evaluate.json(evaluate.write(SCORES), "--min-recall", "0.8")
    assert unreachable["best"]["shown"] is False
    assert "floor_missed" in str(unreachable["findings"])


def project_with(actual, predicted, scores, blank, rule, clusters):
    if scores is None:
        model = Model("m", np.where(blank, NO_CALL, predicted).astype(np.int16))
    else:
        model = Model("m", scores={1: np.where(blank, np.nan, scores)})
    labels = tuple("abcd"[: actual.max() + 1])
    project = measured(
        Cases(labels, actual, (model,), clusters=clusters), 1 if labels[2:] == () else None
    )
    if rule == "grey":
        return edits.set_grey_zone(project, 0.3, 0.6)
    return edits.set_threshold(project, 0.4) if rule == "cut" else project


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("rule", ["calls", "cut", "grey", "many classes"])
def test_blanking_outputs_never_turns_a_missed_target_into_a_met_one(seed, rule):
    generator, size = np.random.default_rng(seed), 3000
    truth, scores = calibrated(generator, size)
    actual, predicted = truth.astype(np.int16), (scores > 0.4).astype(np.int16)
    if rule == "many classes":
        actual = generator.choice(4, size, p=[0.6, 0.25, 0.1, 0.05]).astype(np.int16)
        predicted = np.where(generator.random(size) < 0.75, actual, generator.integers(0, 4, size))
    own_scores = scores if rule in ("cut", "grey") else None
    clusters = np.arange(size, dtype=np.int32) // 2 if seed == 5 else None

    def evaluation(blank):
        return Evaluation(project_with(actual, predicted, own_scores, blank, rule, clusters))

    whole, is_wrong = evaluation(np.zeros(size, bool)), predicted != actual
    aims = is_wrong, ~is_wrong, predicted == 1, predicted == 0, np.abs(scores - 0.45) < 0.15
    blanked = [evaluation(aim & (generator.random(size) < 0.9)) for aim in aims]
    tried = 0
    for metric in whole.metrics:
        value = whole.estimate(metric).value
        for sign, limit in ((">=", (value or 0) + 0.002), ("<=", (value or 0) - 0.002)):
            if value is not None and metric.bounds[0] < limit < metric.bounds[1]:
                target = Target(metric.id, sign, limit)
                assert outcome_of(target, whole).status == "missed"
                assert "met" not in [outcome_of(target, each).status for each in blanked], target
                tried += 1
    assert tried > 20


@pytest.mark.parametrize("seed", range(12))
def test_every_reports_counts_add_up_to_the_files_cases(evaluate, seed):
    generator, size = np.random.default_rng(seed), 90
    actual = generator.choice(["yes", "no", "", "skip"], size, p=[0.4, 0.45, 0.1, 0.05])
    outputs = ["0.2", "0.7", "0.9"] if seed % 2 else ["yes", "no", "no"]
    output = generator.choice([*outputs, "", "unsure"], size, p=[0.25, 0.25, 0.25, 0.15, 0.1])
    counts, sites = generator.integers(1, 400, size), generator.choice(["A", "B", "C"], size)
    column = "score" if seed % 2 else "predicted"
    file = evaluate.write(csv_of(site=sites, actual=actual, **{column: output}, count=counts))
    options = [file, "--count", "count", "--ignore", "skip", "--by", "site", "--positive", "yes"]
    options += ["--score-for", "yes"] * (seed % 2) + ["--where", "site!=C"] * (seed % 3 == 0)
    options += ["--blank", "omit"] * (seed % 4 == 0) + ["--unchecked", "omit"]

    is_kept = np.isin(actual, ["yes", "no"]) & ((output != "") | (seed % 4 != 0))
    is_in_view = is_kept & ((sites != "C") | (seed % 3 != 0))
    in_file, in_view = counts.sum(), counts[is_in_view].sum()
    cases = evaluate.json(*options)["cases"]
    by_class = ("decided", "undecided", "unanswered", "left_out")
    parts = sum(sum(cases[each].values()) for each in by_class)
    assert parts + cases["left_out_without_class"] + cases["filtered_out"] == in_file
    assert (cases["in_file"], cases["in_view"]) == (in_file, in_view)
    assert sum(cases["unanswered"].values()) == counts[is_in_view & (output == "")].sum()

    def report(kind):
        evaluate.json(*options, "--report", kind, "-o", "r.md")
        return re.sub(r"(?<=\d),(?=\d)", "", (evaluate.folder / "r.md").read_text(encoding="utf-8"))

    full = report("full")
    totals = re.findall(r"· (\d+) cases|(\d+) cases\. The positive|Predictions for (\d+)", full)
    assert [int("".join(each)) for each in totals] == [in_view] * 3
    assert f"{counts[~is_kept].sum()} of its {in_file} cases were left out" in full
    groups = dict(re.findall(r"^\| ([ABC]) \| (\d+) \|", full, re.MULTILINE)[::-1])
    assert sum(map(int, groups.values())) == in_view
    told = re.search(r"We analysed (\d+) cases.*reasons: (.*?)\. ", report("paper"))
    assert int(told[1]) + sum(map(int, re.findall(r"n = (\d+)", told[2]))) == in_file


def test_a_few_lost_positives_are_a_finding_among_many_negatives(evaluate):
    rows = "actual,score,count\n1,0.9,90\n0,0.1,9000\n1,,{}\n"
    for lost, is_found in ((10, True), (4, False)):
        result = evaluate.json(evaluate.write(rows.format(lost)), "--blank", "omit")
        assert ("of the file’s 100 “1” cases (10%)" in str(result["findings"])) == is_found
        assert ("rows_left_out" in str(result["findings"])) == is_found
