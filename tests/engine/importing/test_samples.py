"""Files whose cases are only a sample: weights, and cases that were not checked."""

import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from tests.support import csv_of

FACTORY = "actual,predicted,count\nNG,NG,90\nOK,NG,30\nNG,OK,2\nOK,OK,198\n{blank},OK,9800\n"
COUNTED = "--count", "count"
TYPED = "--tp", 90, "--fn", 2, "--fp", 30, "--tn", 198
RECALL = 90 / (90 + 2 * 50)


def log(seed=0, size=6000):
    generator = np.random.default_rng(seed)
    truth = generator.random(size) < 0.05
    scores = generator.normal(2.5 * truth).round(3)
    is_checked = (scores >= 1.8) | (generator.random(size) < 0.1)
    return truth.astype(int), scores, is_checked


@pytest.mark.parametrize("name", ["sample_weight", "Sampling Weight", "weights", "ipw", "重み"])
def test_a_column_named_as_weights_is_asked_about_and_is_no_count(evaluate, name):
    file = evaluate.write(f"actual,predicted,{name}\n1,1,3\n1,0,1\n0,1,20\n0,0,40\n")
    assert "--weight" in evaluate.refusal(file)
    assert "--weight" in evaluate.refusal(file, "--count", name)
    assert evaluate.json(file, "--weight", name)["metrics"]["precision"]["value"] == 3 / 23
    assert evaluate.json(file, "--weight", "")["metrics"]["precision"]["value"] == 0.5


@pytest.mark.parametrize(("weights", "is_asked"), [([1, 20] * 10, True), (range(50, 70), False)])
def test_a_plain_weight_is_asked_about_only_if_it_follows_the_classes(evaluate, weights, is_asked):
    file = evaluate.write(csv_of(actual=[1, 0] * 10, predicted=[1, 0, 0, 0] * 5, weight=weights))
    assert ("--weight" in evaluate.run(file)[2]) is is_asked


@pytest.mark.parametrize("bad", ["", "-1", "heavy"])
def test_a_bad_weight_is_refused_with_its_line(evaluate, bad):
    file = evaluate.write(f"actual,predicted,w\n1,1,1.5\n0,0,{bad}\n0,1,2\n")
    assert "line 3" in evaluate.refusal(file, "--weight", "w")


@pytest.mark.parametrize("blank", ["", "NA", "not checked", "未確認"])
def test_a_truth_that_is_blank_for_one_call_is_asked_about(evaluate, blank):
    file = evaluate.write(FACTORY.format(blank=blank))
    assert "blank for 98.0% of the cases called “OK”" in evaluate.refusal(file, *COUNTED)
    scaled = evaluate.json(file, *COUNTED, "--unchecked", "scale")
    assert (scaled["n"], scaled["counts"]["fn"], scaled["import"]["left_out"]) == (320, 100, [])
    assert scaled["metrics"]["recall"]["value"] == pytest.approx(RECALL)
    omitted = evaluate.json(file, *COUNTED, "--unchecked", "omit")
    assert omitted["metrics"]["recall"]["value"] == 90 / 92


@pytest.mark.parametrize("seed", range(5))
def test_a_truth_that_is_blank_at_random_is_not_asked_about(evaluate, seed):
    truth, scores, _ = log(seed)
    actual = np.where(np.random.default_rng(seed + 9).random(6000) < 0.3, "", truth.astype(str))
    for output in ({"score": scores}, {"predicted": (scores > 1.8).astype(int)}):
        assert "sampling" not in evaluate.json(evaluate.write(csv_of(actual=actual, **output)))


def test_with_scores_alone_the_threshold_of_the_checks_is_found_and_its_weights_stay(evaluate):
    truth, scores, is_checked = log()
    evaluate.write(csv_of(id=np.flatnonzero(is_checked), actual=truth[is_checked]), "truth.csv")
    files = evaluate.write(csv_of(id=range(6000), score=scores)), "--truth", "truth.csv"
    assert "with a score under 1.8" in evaluate.refusal(*files)
    passed = scores < 1.8
    weights = np.where(passed, passed.sum() / (passed & is_checked).sum(), 1) * is_checked
    result = evaluate.json(*files, "--unchecked", "scale", "--threshold", 1)
    assert result["counts"]["fp"] == pytest.approx(
        weights[(truth == 0) & (scores >= 1)].sum(), 0.01
    )


def test_a_call_with_no_checked_case_gives_no_estimate(evaluate):
    file = evaluate.write("actual,predicted,count\nNG,NG,90\nOK,NG,30\n,OK,9800\n")
    assert "None of the 9,800" in evaluate.refusal(file, *COUNTED, "--unchecked", "scale")
    counts = "--tp", 90, "--fn", 0, "--fp", 30, "--tn", 0
    assert "None of the 9,800" in evaluate.refusal(*counts, "--called", "negative=9800")


def test_typed_totals_give_what_the_file_gives(evaluate):
    file = evaluate.write(FACTORY.format(blank=""))
    from_file = evaluate.json(file, *COUNTED, "--unchecked", "scale")["metrics"]
    typed = evaluate.json(*TYPED, "--called", "negative=10000", "-o", "p.fourfold")
    assert typed["metrics"] == from_file
    # Every alarm was checked, so precision is a plain share.
    precision = typed["metrics"]["precision"]
    limits = proportion_confint(90, 120, method="wilson")
    assert (precision["low"], precision["high"]) == pytest.approx(limits)
    assert evaluate.json("p.fourfold") == typed


@pytest.mark.parametrize(
    ("called", "cause"),
    [("negative=150", "less than the 200"), ("other=5", "other"), ("5", "CLASS=N")],
)
def test_a_total_that_cannot_be_meant_is_refused(evaluate, called, cause):
    assert cause in evaluate.refusal(*TYPED, "--called", called)


def test_a_maps_accuracy_and_areas_are_olofssons(evaluate):
    """Olofsson et al. (2014), tables 8 and 9: 21,158 ± 6,158 ha were deforested."""
    file = evaluate.write(",a,b,c,d\na,66,0,5,4\nb,0,55,8,12\nc,1,0,153,11\nd,2,1,9,313\n")
    areas = "a=18000", "b=13500", "c=288000", "d=580500"
    options = "--rows", "predicted", *(f"--called={each}" for each in areas)
    result = evaluate.json(file, *options, "-o", "p.fourfold")
    assert result["metrics"]["accuracy"]["value"] == pytest.approx(0.947, abs=0.001)
    area = result["classes"]["a"]["total"]
    assert area["value"] == pytest.approx(21_158, abs=1)
    assert 6158 < (area["high"] - area["low"]) / 2 < 1.3 * 6158
    assert evaluate.json("p.fourfold") == result


def test_one_months_totals_are_not_taken_for_the_next(evaluate):
    rows = "actual,predicted,count\nNG,NG,{}\nOK,NG,30\nNG,OK,2\nOK,OK,198\n"
    october = evaluate.write(rows.format(90), "october.csv")
    evaluate.json(october, *COUNTED, "--called", "OK=10000", "-o", "p.fourfold")
    november = evaluate.write(rows.format(80), "november.csv"), "--like", "p.fourfold"
    result = evaluate.json(*november)
    assert ("sampling" in result, list(result["import"]["guesses"])) == (False, ["called"])
    result = evaluate.json(*november, "--called", "OK=4000")
    assert (result["counts"]["fn"], result["import"]["guesses"]) == (40, {})


def test_the_headline_says_what_the_figures_rest_on(evaluate):
    evaluate.run(*TYPED, "--called", "negative=10000", "-o", "r.md")
    text = (evaluate.folder / "r.md").read_text(encoding="utf-8")
    assert "≈90 of ≈190 “positive” cases" in text
    assert "estimated from 2 misses among 200 checked cases called “negative”" in text


def test_as_many_more_checks_as_the_plan_says_prove_the_goal(evaluate):
    def status(checked):
        counts = "--tp", 900, "--fn", checked // 200, "--fp", 30, "--tn", checked - checked // 200
        return evaluate.json(*counts, "--called", "negative=20000", "--require", "fnr<=15%")

    result = status(400)
    [needed] = result["more_checks"]
    assert (result["targets"][0]["status"], needed["by_call"]) == (
        "not_shown",
        {"negative": needed["more"]},
    )
    enough = 400 + needed["more"]
    assert status(-(-enough // 200) * 200)["targets"][0]["status"] == "met"
    assert status(enough // 200 * 200 - 200)["targets"][0]["status"] == "not_shown"


def by_line():
    rows = ["line,kind,actual,predicted,count"]
    for line, checked in (("A", 2000), ("B", 200), ("C", 0)):
        rows += [f"{line},dent,NG,NG,600", f"{line},,OK,NG,100", f"{line},,,OK,{20000 - checked}"]
        rows += [f"{line},dent,NG,OK,{checked // 100}", f"{line},,OK,OK,{checked * 99 // 100}"]
    return "\n".join(rows)


def test_each_line_is_weighted_by_its_own_share_checked(evaluate):
    options = evaluate.write(by_line()), *COUNTED, "--unchecked", "scale"
    saved = evaluate.folder / "lines.fourfold"
    evaluate.json(*options, "--by", "line", "-o", saved)
    options[0].unlink()
    groups = evaluate.json(saved)["groups"]
    recalls = [group["metrics"]["recall"]["value"] for group in groups.values()]
    assert recalls == [pytest.approx(0.75), pytest.approx(0.75), None]
    assert not any(group["does_worse"] for group in groups.values())
    assert evaluate.json(saved, "--where", "line=A")["sampling"]["total"] == pytest.approx(20700)
    assert "never checked" in evaluate.refusal(saved, "--where", "line=C")


def test_a_column_that_only_checked_cases_have_keeps_the_weights(evaluate):
    options = evaluate.write(by_line()), *COUNTED, "--unchecked", "scale"
    counts = evaluate.json(*options, "--where", "kind=dent")["counts"]
    assert (counts["tp"], counts["fn"]) == pytest.approx((1800, 22 * 60000 / 2200))


def test_scores_that_all_weigh_nothing_are_refused(evaluate):
    data = evaluate.write("actual,score,w\n" + "1,0.9,0\n0,0.1,0\n1,,1.5\n0,,4\n" * 5)
    assert "that has a score has a weight of 0" in evaluate.refusal(data, "--weight", "w")
