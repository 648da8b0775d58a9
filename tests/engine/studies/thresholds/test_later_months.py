"""What is said of thresholds across months, and of groups with few cases seen."""

import pytest
from statsmodels.stats.proportion import proportion_confint

from engine.data.slices import OneOf
from engine.project import edits
from engine.project.rule import Floors
from engine.stats.thresholds.search import Aim, Goal
from engine.studies.compare.history import History
from engine.studies.thresholds.by_group import GroupThresholds
from engine.studies.thresholds.holdout import WillItHold
from engine.studies.thresholds.transfer import Transfer
from tests.engine.studies.compare.subjects import weighted
from tests.engine.studies.written import EN, Written, values
from tests.support import SITE, scored, study


def month(found=90, negatives=200, blanks=0):
    counts = [found, 100 - found, 20, negatives - 20, blanks]
    return scored([1, 1, 0, 0, 1], [0.8, 0.2, 0.8, 0.2, None], counts, groups=[0, 1, 0, 1, 1])


def then(first, *later):
    for each in later:
        first = edits.add_dataset(first, each, "")
    return first


def test_a_month_is_titled_with_its_filter_and_has_the_cases_in_it():
    project = edits.set_filter(then(month(), month(70)), (OneOf(SITE, ("g1",)),))
    written = Written(project, History)
    rows = written.tables[0]
    assert {name: row["Cases"].value for name, row in rows.items()} == {
        "data": 300,
        "data 2 (site = “g1”)": 210,
    }
    assert [each["where"] for each in written.json["history"]["datasets"]] == [[], ["site=g1"]]


def test_months_before_the_latest_change_of_threshold_make_no_trend():
    project = then(edits.set_threshold(month(95), 0.5), month(80), month(65), month(50))
    assert Written(project, History).text.startswith("Recall is falling, by about 15 points")
    changed = Written(edits.record_rules(edits.set_threshold(project, 0.1)), History)
    assert (changed.study.trends, changed.findings) == ((), {})


def test_each_month_lists_the_thresholds_of_its_groups():
    project = edits.set_group_thresholds(month(), "site", {"g0": 0.9, "g1": 0.1})
    found = Written(then(project, month(70)), History).json["history"]["datasets"]
    assert [each["thresholds"] for each in found] == [{"g0": 0.9, "g1": 0.1}] * 2
    assert [each["metrics"]["recall"]["value"] for each in found] == [0.1, 0.3]


@pytest.mark.parametrize(
    ("later", "said"),
    [
        (month(), "There is no clear shift in the share of positives or in the scores."),
        (month(negatives=900), "The share of positives has shifted from 33.3% to 10% (corrected p"),
        (weighted(month()), "The cases are weighted"),
    ],
)
def test_no_shift_is_claimed_only_after_a_test_that_found_none(opened, later, said):
    first = opened("actual,m0,count\n1,0.8,90\n1,0.2,10\n0,0.8,20\n0,0.2,180\n", "--score", "m0")
    project = then(edits.find_best(first, Goal(Aim.F1)), later)
    written = Written(project, Transfer)
    assert said in written.text
    assert ("no clear shift" in written.text) == ("no clear shift" in said)
    rows = [row[0].text for row in written.blocks[-1].rows]
    assert rows[:2] == ["Cases", "Share of positives"] and len(set(rows)) == len(rows)
    assert values(written.tables[0]["Recall"])[0] == 0.9
    assert list(written.tables[0]["Cases"]) == ["Where chosen (in)", "Where measured (data)"]
    # The history would repeat that table, until it has a third month.
    shown = [Written(each, History).headings for each in (project, then(project, month()))]
    assert shown == [[], ["History"]]


@pytest.mark.parametrize(("blanks", "status"), [(0, "met"), (3, "not_shown")])
def test_blanks_keep_a_grey_zones_floors_from_being_proven(blanks, status):
    project = then(edits.fit_grey_zone(month(), Floors(0.95, 0.95)), month(80, blanks=blanks))
    floor = study(project, WillItHold).floor
    assert (floor.status, floor.estimate.value) == (status, 1)
    said = EN(floor.sentence)
    assert ("3 cases" in said, "undecided as right" in said) == (blanks > 0, blanks == 0)


@pytest.mark.parametrize(
    ("sizes", "heavy", "named"),
    [((20, 12, 200), 5, "“A”, “B”"), ((200, 15, 200), 5, "“B”"), ((200,) * 3, 5, ""), ((20, 12, 200), 1, "")],
)  # fmt: skip
def test_weighted_groups_that_cannot_prove_the_goal_are_named(opened, sizes, heavy, named):
    rows = (f"{s},1,0.9,{n},1\n{s},0,0.1,50,{heavy}\n" for s, n in zip("ABC", sizes, strict=True))
    options = "--count", "count", "--weight", "w", "--threshold-by", "site", "--min-recall", 0.9
    project = opened("site,actual,score,count,w\n" + "".join(rows), *options)
    said = [s for s in Written(project, GroupThresholds).headlines if s.startswith("Too few")]
    low = proportion_confint(sizes[1], sizes[1], method="wilson")[0]
    low /= low + heavy * (1 - low)  # An unseen miss would weigh as the other negative calls do.
    expected = f"Too few cases were seen to prove the goal for {named}. For “B” the true recall may be as poor as {low:.1%}."
    assert said == [expected] * bool(named)
