"""A report does not leave out what would change its reader's mind."""

import io

import numpy as np
import pytest
from PIL import Image, ImageColor

from engine.export.documents.report import build_report
from engine.export.formats.as_pdf import page_pictures
from engine.present.palette import LIGHT
from engine.project.evaluation import Evaluation
from engine.stats.thresholds.search import Aim, Goal
from engine.stats.thresholds.targets import Target
from engine.studies.compare.rivals import Rivals
from engine.studies.thresholds.options import threshold_options
from engine.studies.thresholds.targets import set_target
from tests.engine.export.readers import text_of
from tests.engine.export.test_composing import written
from tests.engine.studies.compare.subjects import calls, tango
from tests.engine.studies.written import EN, Written
from tests.support import csv_of, page, scored, typed


@pytest.mark.parametrize(("lowest", "is_said"), [(0.05, True), (0.6, False)])
def test_a_goal_met_by_calling_nearly_everything_says_so(evaluate, lowest, is_said):
    truth, scores, counts = [1, 1, 0, 0], [0.9, lowest, 0.1, 0.01], [80, 20, 90, 10]
    goal = Goal(Aim.MIN_RECALL, 0.9)
    for option in threshold_options(Evaluation(scored(truth, scores, counts)), goal).offered:
        assert ("calls 95% of all cases “1”" in EN.sentences(option.details)) == is_said
    data = evaluate.write(csv_of(actual=truth, score=scores, count=counts))
    text = written(
        evaluate, data, "--count", "count", "--min-recall", 0.9, "--require", "recall>=0.9"
    )
    assert ("goal is met, but 95% of all cases are called “1”" in text) == is_said


def test_a_raised_threshold_tells_exact_misses_from_estimated_ones(evaluate):
    # All 100 alarms were checked, and 10 of the 500 passed parts.
    rows = [("NG", "NG", 0.9, 60), ("NG", "NG", 0.6, 30), ("OK", "NG", 0.7, 10)]
    rows += [("NG", "OK", 0.3, 1), ("OK", "OK", 0.2, 9), ("", "OK", 0.2, 490)]
    cases = [row[:3] for row in rows for _ in range(row[3])]
    truth, called, scores = zip(*cases, strict=True)
    data = evaluate.write(csv_of(再検査結果=truth, 判定=called, score=scores))
    text = written(evaluate, data, "--unchecked", "scale", "--threshold", 0.8)
    assert (
        "10 spot checks found 1 “NG”, of which the threshold misses 1. That stands for ≈50 of the ≈80"
        in text
    )
    assert "At the chosen threshold: " in text
    assert (
        f"in the file, the miss rate is {50 / 140:.1%} and the false positive rate is {10 / 460:.1%}"
        in text
    )
    lower = written(evaluate, data, "--unchecked", "scale", "--threshold", 0.25)
    assert "10 spot checks found 1 “NG”, and the threshold misses none of those." in lower
    plain = written(evaluate, data, "--unchecked", "scale")
    assert "from 1 miss among 10 checked" in plain and "As it was called" not in plain
    assert "chosen threshold" not in plain


@pytest.mark.parametrize(("broken", "is_said"), [(15, True), (3, False)])
def test_a_better_model_is_not_allowed_to_hide_a_class_that_fell(broken, is_said):
    rows = {
        (0, 0, 0): 400,
        (0, 1, 0): 200,
        (1, 1, 1): 400,
        (2, 2, 2): 60 - broken,
        (2, 2, 0): broken,
    }
    said = Written(calls(rows, "xyz"), Rivals).headlines[0]
    assert ("But its recall of “z” fell from 100.0% to 75.0%." in said) == is_said
    assert ("But its recall" in said) == is_said


def test_a_paper_says_why_missing_results_spoil_non_inferiority(evaluate):
    truth = [1] * 100 + [0] * 100
    data = evaluate.write(csv_of(actual=truth, old=truth, new=[""] * 5 + truth[5:]))
    options = "--predicted new --baseline old --margin 0.06 --field diagnostic --index-test MRI"
    text = written(evaluate, data, *options.split(), kind="paper")
    low = -100 * tango(100, 0, 5)[0]
    assert f"its 5 missing results counted as wrong, the lower limit was −{low:.1f} points" in text
    assert "In sensitivity, MRI was not shown" in text and "In specificity, MRI was non-inf" in text
    assert "In the 195 patients with both results, MRI" in text and "new differed" not in text
    assert text.count("missing results counted as wrong") == 2


@pytest.mark.parametrize(("checks", "is_said"), [(10, True), (1000, False)])
def test_a_product_whose_few_checks_found_no_miss_is_not_passed_off_as_safe(
    evaluate, checks, is_said
):
    rows = []
    for product, checked in (("A", 1000), ("B", checks)):
        rows += [(product, "NG", "NG", 0.9, 400), (product, "OK", "NG", 0.7, 20)]
        rows += [(product, "OK", "OK", 0.2, checked), (product, "", "OK", 0.2, 2000 - checked)]
    names = "product", "actual", "predicted", "score", "count"
    data = evaluate.write(csv_of(**dict(zip(names, zip(*rows, strict=True), strict=True))))
    options = "--count count --unchecked scale --min-recall 0.9 --threshold-by product"
    assert ("prove the goal for “B”." in written(evaluate, data, *options.split())) == is_said


def test_a_brief_on_answering_by_confidence_keeps_the_baseline_and_names_the_model(evaluate):
    truth = list("abc") * 40
    new, old = (["c" if n < wrong else t for n, t in enumerate(truth)] for wrong in (12, 60))
    data = evaluate.write(
        csv_of(actual=truth, new=new, old=old, confidence=[0.5] * 12 + [0.9] * 108)
    )
    options = "--predicted new --score confidence --baseline old --min-confidence 0.8"
    text = written(evaluate, data, *options.split())
    assert (
        "With every case answered: “new” is better than “old”: accuracy rose from 66.7% to 93.3%"
        in text
    )
    assert "- A case is answered when its confidence is 0.8 or more." in text and "· new ·" in text


@pytest.mark.parametrize(
    ("column", "named"), [("sepsis", " (“sepsis”)"), ("actual", ""), ("pcr", "")]
)
def test_a_paper_names_the_outcome_beside_its_reference_standard(evaluate, column, named):
    data = evaluate.write(csv_of(**{column: [1, 1, 0, 0]}, predicted=[1, 0, 0, 0]))
    options = "--actual", column, "--field", "diagnostic", "--reference-standard", "PCR"
    text = written(evaluate, data, *options, kind="paper")
    assert f"2 (50.0%) had the outcome{named} according to PCR" in text


@pytest.mark.parametrize("label", ["Positive", "malignant"])
def test_a_paper_names_the_positive_class_unless_its_name_says_so(evaluate, label):
    classes = [label, "negative"] * 2
    data = evaluate.write(csv_of(actual=classes, predicted=classes))
    text = written(evaluate, data, "--positive", label, kind="paper")
    assert ("The positive class is" in text) == (label == "malignant")


@pytest.mark.parametrize(("fixed", "is_doubted"), [(65, True), (90, False)])
def test_a_gain_that_the_ranking_does_not_bear_out_is_doubted(evaluate, fixed, is_doubted):
    # 65 against 41 has a p of 0.025, which three comparisons make 0.075.
    rows = {"a,a,a,a": 100, "b,b,b,b": 100, "c,c,c,c": 90, "a,a,b,b": fixed, "b,c,b,b": 41}
    data = evaluate.write("actual,new,old,other\n" + "".join(f"{r}\n" * n for r, n in rows.items()))
    text = written(evaluate, data, "--predicted", "new", "--versus", "other", "--baseline", "old")
    assert "“new” is better than “old”" in text
    assert ("may be as good" in text, "could be chance" in text) == (is_doubted, is_doubted)


def test_a_paper_in_markdown_has_the_legends_that_it_cites_and_rounds_halves_up(evaluate):
    data = evaluate.write(csv_of(actual=[1, 1, 0, 0], crp=[12.2, 12.3, 1.79, 1.8]))
    text = written(evaluate, data, "--score", "crp", "--field", "diagnostic", kind="paper")
    assert "only the legends" in text and "\nFigure 1" in text
    assert "was 12.3 (12.2 to 12.3) in" in text and "and 1.8 (1.79 to 1.8) in" in text


def test_a_full_report_names_the_model_that_answers_by_confidence(evaluate):
    data = evaluate.write("actual,predicted,sure\n" + "a,a,0.9\nb,b,0.9\nc,c,0.8\nc,a,0.4\n" * 9)
    options = "--score", "sure", "--score-is", "confidence", "--min-accuracy", 0.9
    text = written(evaluate, data, *options, kind="full")
    assert "\nThe model answers 75.0% of the cases at 100.0%" in text and "{" not in text


def monthly(evaluate, caught, *options, each=100):
    """Each month has as many faulty cases as sound ones, and no false alarm."""
    rows = [
        (f"2025-0{month}-1{place % 9}", actual, "ng" if actual == "ng" and place < found else "ok")
        for month, found in enumerate(caught, 1)
        for actual in ("ng", "ok")
        for place in range(each)
    ]
    date, actual, predicted = zip(*rows, strict=True)
    file = evaluate.write(csv_of(date=date, actual=actual, predicted=predicted))
    evaluate.json(file, "--positive", "ng", *options, "--report", "brief", "-o", "r.md")
    return text_of(evaluate.folder / "r.md")


@pytest.mark.parametrize(("last", "is_worse"), [(60, True), (88, False)])
def test_months_in_one_file_lead_with_the_latest(evaluate, last, is_worse):
    text = monthly(evaluate, (90, 91, 89, 90, 92, 90, last), "--by", "date:month")
    assert f"### Recall is {last}.0% in “2025-07”, against 90.0% in “2025-04”, 92.0% in" in text
    assert "all 7 months, from “2025-01” to “2025-07”." in text
    assert ("“2025-07” is worse than the other months" in text) == is_worse
    assert "date (month)" not in text


def test_an_earlier_month_that_did_worse_is_named_without_its_column(evaluate):
    text = monthly(evaluate, (90, 60, 90), "--by", "date:month")
    assert "- “2025-02” does worse. Recall is 60.0%, against 90.0% elsewhere." in text


@pytest.mark.parametrize(("by", "each"), [("date:month", 8), ("date:weekday", 100)])
def test_a_month_of_few_cases_or_a_weekday_does_not_lead(evaluate, by, each):
    text = monthly(evaluate, (8, 8, 4), "--by", by, each=each)
    assert "### The model catches" in text
    assert ("Unless a month is named" in text) == (by == "date:month")


@pytest.mark.parametrize(
    ("more", "name"),
    [
        ((), "陽性"),
        (("--positive", "positive"), "陽性"),
        (("--json",), "positive"),
        (("-o", "r.csv"), "positive"),
    ],
)
def test_four_counts_are_named_in_japanese_unless_a_program_reads_them(evaluate, more, name):
    counts = "--tp", 87, "--fn", 13, "--fp", 42, "--tn", 858
    evaluate.run(*counts, "--lang", "ja", "--report", "brief", "-o", "r.md", *more)
    assert f"「{name}」100件中87件" in text_of(evaluate.folder / "r.md")


@pytest.mark.parametrize(("goal", "is_apart"), [("precision>=0.9", True), ("recall>=0.99", False)])
def test_a_group_that_misses_more_is_not_blamed_for_false_alarms(evaluate, goal, is_apart):
    rows = [
        (line, actual, "ng" if place < called else "ok")
        for line, caught in (("A", 96), ("B", 95), ("C", 70))
        for actual, called in (("ng", caught), ("ok", 20))
        for place in range(100)
    ]
    line, actual, predicted = zip(*rows, strict=True)
    file = evaluate.write(csv_of(line=line, actual=actual, predicted=predicted))
    options = "--positive", "ng", "--require", goal, "--by", "line", "--report", "brief"
    evaluate.run(file, *options, "-o", "r.md")
    text = text_of(evaluate.folder / "r.md")
    apart = "- None of the 3 groups meets the goal.\n- Apart from the goal: Line “C” does worse."
    assert (apart in text) == ("Apart from" in text) == is_apart
    assert ("Line “C” has 30 of the 39 misses" in text) != is_apart


@pytest.mark.parametrize("alarms", [(20, 25, 30, 35, 40, 45), (60, 50, 40, 30, 20, 10)])
def test_a_drift_in_false_alarms_does_not_hide_a_month_of_misses(evaluate, alarms):
    rows = [
        (f"2025-0{month}-15", actual, "ng" if place < called else "ok")
        for month, false in enumerate(alarms, 1)
        for actual, cases, called in (("ng", 200, 184 if month < 6 else 120), ("ok", 800, false))
        for place in range(cases)
    ]
    date, actual, predicted = zip(*rows, strict=True)
    file = evaluate.write(csv_of(date=date, actual=actual, predicted=predicted))
    evaluate.run(file, "--positive", "ng", "--by", "date:month", "--report", "brief", "-o", "r.md")
    text = text_of(evaluate.folder / "r.md")
    assert "### Recall is 60.0% in “2025-06”, against 92.0% in" in text
    drift = "falls" if alarms[0] < alarms[-1] else "rises"
    assert f".\n- Specificity {drift} over time." in text


@pytest.mark.parametrize(
    ("alarms", "headline"), [(120, "Specificity is 70.0%"), (21, "Recall is 90.0%")]
)
def test_the_months_of_a_project_lead_with_the_rate_that_fell(evaluate, alarms, headline):
    like = ()
    for month, false in enumerate((20, 22, 19, alarms)):
        actual, predicted = ["ng"] * 100 + ["ok"] * 400, ["ok"] * 10 + ["ng"] * (90 + false)
        predicted += ["ok"] * (400 - false)
        file = evaluate.write(csv_of(actual=actual, predicted=predicted), f"m{month}.csv")
        evaluate.run(file, *like, "--report", "brief", "-o", f"{month}.fourfold", "-o", "r.md")
        like = "--like", f"{month}.fourfold"
    assert f"### {headline} in “m3”" in text_of(evaluate.folder / "r.md")


@pytest.mark.parametrize(("lowest", "is_said"), [(0.05, True), (0.6, False)])
def test_a_group_whose_threshold_calls_everything_is_named(evaluate, lowest, is_said):
    rows = (
        f"{site},1,0.9,400\n{site},1,{low},100\n{site},0,0.1,500\n"
        for site, low in (("A", lowest), ("B", 0.6))
    )
    data = evaluate.write("site,actual,score,count\n" + "".join(rows))
    options = data, "--count", "count", "--threshold-by", "site", "--min-recall", 0.9
    text = written(evaluate, *options, "--require", "recall>=0.9")
    assert ("goal is met, but in “A” nearly every case is called “1”" in text) == is_said
    assert text.count("so that threshold is of little use") == is_said
    findings = [each["id"] for each in evaluate.json(*options)["findings"]]
    assert ("nearly_all_positive" in findings) == is_said


def test_misses_that_were_all_found_by_spot_checks_are_told_once(evaluate):
    rows = [("NG", "NG", 0.9, 90), ("OK", "NG", 0.7, 10), ("NG", "OK", 0.4, 1)]
    rows += [("NG", "OK", 0.1, 1), ("OK", "OK", 0.2, 8), ("", "OK", 0.2, 490)]
    truth, called, scores = zip(*(row[:3] for row in rows for _ in range(row[3])), strict=True)
    data = evaluate.write(csv_of(再検査結果=truth, 判定=called, score=scores))
    text = written(evaluate, data, "--unchecked", "scale", "--threshold", 0.3)
    assert "2 “NG”, of which the threshold misses 1. That stands for ≈50 misses in all." in text


def test_a_paper_says_whose_results_are_missing_and_by_what_standard(evaluate):
    truth = ["ill"] * 30 + ["well"] * 30
    data = evaluate.write(csv_of(actual=truth, kit=["", "", *truth[2:-1], ""]))
    options = "--predicted", "kit", "--positive", "ill", "--field", "diagnostic"
    text = written(evaluate, data, *options, kind="paper")
    assert "kit was missing in 3 patients (2 “ill”, 1 “well” by the reference standard)." in text
    assert "They were left out." in text and "for these reasons" not in text


def test_a_brief_on_answering_by_confidence_keeps_the_ranking(evaluate):
    truth = list("abc") * 40
    new, old, older = (["c" if n < k else t for n, t in enumerate(truth)] for k in (12, 60, 90))
    sure = [0.5] * 12 + [0.9] * 108
    data = evaluate.write(csv_of(actual=truth, new=new, old=old, older=older, confidence=sure))
    options = "--predicted new --score confidence --versus old --versus older --min-confidence 0.8"
    text = written(evaluate, data, *options.split())
    assert "With every case answered: “new” leads in accuracy (93.3%), clearly ahead" in text


def test_a_change_of_an_exact_half_is_rounded_up(evaluate):
    counts = "--tp", 231, "--fn", 9, "--fp", 88, "--tn", 872, "--before", "182,18,45,755"
    assert "+5.3" in evaluate.run(*counts, "--percent")[1]


@pytest.mark.parametrize("kind", ["full", "paper"])
def test_mcnemars_test_is_claimed_only_for_sensitivity_and_specificity(evaluate, kind):
    truth = [1, 0] * 30
    data = evaluate.write(csv_of(actual=truth, new=[0, 1, *truth[2:]], old=[0] * 9 + truth[9:]))
    options = "--predicted", "new", "--baseline", "old", "--field", "diagnostic"
    text = written(evaluate, data, *options, kind=kind)
    assert "The p-values for sensitivity and specificity are from McNemar’s test" in text


@pytest.mark.parametrize(("limit", "is_marked"), [(0.95, True), (0.5, False)])
def test_the_figure_that_misses_its_goal_is_coloured_on_the_page(limit, is_marked):
    project = set_target(typed(80, 20, 5, 95), Target("recall", ">=", limit))
    [picture] = page_pictures(build_report(page(project), "brief"), 72)
    pixels = np.asarray(Image.open(io.BytesIO(picture)).convert("RGB"))
    tiles = pixels[: len(pixels) // 5]  # The matrix has that colour too, further down.
    distance = np.abs(tiles - np.array(ImageColor.getrgb(LIGHT.mark))).max(axis=2)
    assert (distance.min() < 3) == is_marked  # Blending moves a channel by a step or two.
