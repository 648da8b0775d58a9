"""Whether a threshold will hold, and what is said when it is measured on other cases."""

from dataclasses import replace

import pytest
from scipy import stats

from engine.project import edits
from engine.project.rule import Floors
from engine.stats.thresholds.search import Aim, Goal
from engine.stats.thresholds.targets import Target
from engine.studies.finding import Place
from engine.studies.thresholds.holdout import WillItHold
from engine.studies.thresholds.targets import set_target
from engine.studies.thresholds.transfer import Transfer
from tests.engine.studies.written import EN, Written, values
from tests.support import scored

FLOOR = Goal(Aim.MIN_RECALL, 0.9)
STEPS = scored([1, 1, 1, 0, 0, 0], [0.8, 0.5, 0.2] * 2, [92, 7, 1, 8, 26, 166])
SPLIT = (
    "part,actual,score,count,x\na,1,0.8,95,1\na,1,0.2,5,1\na,0,0.8,20,2\na,0,0.2,180,2\n"
    "b,1,0.8,49,3\nb,1,0.2,1,3\nb,0,0.8,10,4\nb,0,0.2,90,4\n"
)


def then(first, later):
    return edits.add_dataset(first, edits.project_of(replace(later.dataset, name="later"), 1), "")


def test_both_thresholds_for_a_floor_are_in_json_and_the_safer_is_the_remedy():
    project = edits.find_best(STEPS, FLOOR)
    written = Written(project, WillItHold)
    best = written.json["best"]
    assert (best["ties"], best["shown"]) == (False, False)
    for name, threshold, tp, fp in (("plain", 0.8, 92, 8), ("assured", 0.5, 99, 34)):
        option = best["options"][name]
        assert option["counts"] == {"tp": tp, "fn": 100 - tp, "fp": fp, "tn": 200 - fp}
        assert (option["threshold"], option["metrics"]["recall"]["value"]) == (threshold, tp / 100)
    finding = written.findings["floor_may_not_hold"]
    assert (finding.place, finding.repeats) == (Place("in_use"), False)
    assert EN(finding.text).endswith("in place of 92.0%.")
    with_goal = Written(set_target(project, Target("recall", ">=", 0.9)), WillItHold)
    assert with_goal.findings["floor_may_not_hold"].repeats
    assert (
        "would leave"
        not in Written(edits.find_best(STEPS, replace(FLOOR, limit=0.8)), WillItHold).text
    )


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (("f1", "--cluster", "x"), "not checked, as some cases share a patient or unit."),
        (("f1", "--weight", "x"), "not checked, as the cases are weighted."),
        (("cost", "--cost-fn", "x"), "not checked, as the costs differ from case to case."),
        (("f1", "--cost-fn", "x"), f"it was chosen on, it is {288 / 324:.3f}."),
        (("cost", "--cost-fn", 2), "expect a cost per case of about 0.09"),
    ],
)
def test_a_threshold_is_resampled_only_where_the_cases_are_alike(opened, options, said):
    written = Written(opened(SPLIT, "--count", "count", "--best", *options), WillItHold)
    assert said in written.text
    assert bool(written.methods) != ("not checked" in said)
    assert written.headings == ["Will it hold?"]


@pytest.mark.parametrize(
    ("counts", "metric", "said"),
    [
        ([70, 10, 20, 0, 0, 100], "recall", "recall is 80.0%, and the goal is at least 95%."),
        ([100, 0, 0, 30, 20, 50], "specificity", "is 70.0%, and the goal is at least 90%."),
    ],
)
def test_a_grey_zone_is_judged_by_its_worse_floor_with_the_undecided_as_right(counts, metric, said):
    later = scored([1, 1, 1, 0, 0, 0], [0.8, 0.5, 0.2] * 2, counts)
    written = Written(then(edits.fit_grey_zone(STEPS, Floors(0.95, 0.9)), later), WillItHold)
    finding = written.findings["floor_missed"]
    assert EN(finding.text).endswith(f"{said} That counts the undecided as right.")
    assert (finding.place, written.json) == (Place("metric", metric), {})


def test_cases_that_served_to_choose_the_threshold_are_left_out_of_its_proof(opened):
    options = "--count", "count", "--min-recall", 0.85, "--tune-where", "part=a"
    written = Written(opened(SPLIT, *options), Transfer)
    overlap = "300 of these cases also served to choose the threshold, so this is not an independent test of it."
    assert EN(written.study.answer) == overlap
    assert f"{overlap} Met: recall is 98.0%" in written.text
    assert written.text.endswith(
        "That is on the 150 cases that are new to it. Only the other cases were tested for a shift. "
        "There is no clear shift in the share of positives or in the scores."
    )
    assert (written.headlines, written.study.columns()) == ([], ["part"])
    assert written.findings["judged_where_chosen"].place == Place("other_cases")
    assert list(written.tables[0]["Cases"]) == ["Where chosen", "Where measured"]
    apart = Written(opened(SPLIT, *options, "--where", "part=b"), Transfer)
    assert ("Only the other" in apart.text, apart.json["tuning"]["shared_cases"]) == (False, 0)
    assert EN(apart.study.answer) == apart.headlines[0]


def test_lower_scores_and_blanks_on_later_cases_are_told():
    later = scored([1, 1, 0, 0, 0, 1], [0.8, 0.2, 0.8, 0.5, 0.2, None], [60, 40, 8, 26, 166, 7])
    written = Written(then(edits.find_best(STEPS, Goal(Aim.F1)), later), Transfer)
    distance = stats.ks_2samp([0.8] * 92 + [0.5] * 7 + [0.2], [0.8] * 60 + [0.2] * 40).statistic
    assert f"“1” cases have shifted down (distance {distance:.3f}," in written.text
    assert EN(written.study.answer).endswith("and is measured here on “later”.")
    sizes = {name: each["size"] for name, each in written.json["tuning"]["shifts"].items()}
    assert list(sizes.values()) == pytest.approx([0, -distance, 0])
    assert list(written.findings) == ["scores_shifted"]
    rows = written.tables[0]
    assert [values(rows[name]) for name in ("Cases", "Unanswered")] == [[300, 307], [0, 7]]
    assert values(rows["Share of positives"]) == pytest.approx([1 / 3, 1 / 3])


def test_the_share_that_shifted_is_the_positives_whichever_class_comes_first(opened):
    text = SPLIT.replace("b,0,0.2,90", "b,0,0.2,40")
    project = opened(
        text, "--count", "count", "--best", "f1", "--tune-where", "part=a", "--where", "part=b"
    )
    for order in ([0, 1], [1, 0]):
        shifts = Written(edits.reorder_classes(project, order), Transfer).json["tuning"]["shifts"]
        assert shifts["share_of_positives"]["size"] == pytest.approx(1 / 2 - 1 / 3)
