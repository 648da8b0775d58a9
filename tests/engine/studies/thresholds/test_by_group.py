"""What a threshold for each group is said to gain over a single one."""

import pytest

from engine.project import edits
from engine.stats.thresholds.search import Aim, Goal
from engine.studies.finding import Place
from engine.studies.thresholds.by_group import GroupThresholds
from tests.engine.studies.written import Written, texts

HEAD = "site,actual,score,count\n"
# Each site parts its classes fully. The best single threshold is 0.4, which calls all of site A.
APART = HEAD + "A,1,0.9,400\nA,0,0.6,100\nB,1,0.4,400\nB,0,0.1,300\n"
BY_SITE = "--threshold-by", "site", "--best", "f1"


def test_the_gain_is_told_for_these_cases_and_for_new_ones(opened):
    written = Written(opened(APART, *BY_SITE), GroupThresholds)
    found = written.json["threshold_by"]
    single = {"threshold": 0.4, "tp": 800, "fn": 0, "fp": 100, "tn": 300}
    assert (found["column"], found["single"]) == ("site", single)
    assert found["out_of_bag"] == {
        "single": {"fn": 0, "fp": pytest.approx(100, abs=5)},
        "by_group": {"fn": 0, "fp": 0},
    }
    later = round(found["out_of_bag"]["single"]["fp"])
    assert written.headlines == [
        "With a threshold for each “site” there are 0 misses and 0 false alarms, against 0 and 100 with a single threshold.",
        f"On as many new cases, expect about 0 misses and 0 false alarms, against 0 and {later}.",
    ]
    assert {name: texts(row) for name, row in written.tables[0].items()} == {
        "A": ["0.9", "500", "0", "0", "0", "100"],
        "B": ["0.4", "700", "0", "0", "0", "0"],
    }
    assert ("bootstrap" in written.methods, set(written.study.columns())) == (True, {"site"})


def test_groups_that_are_alike_gain_nothing_and_a_small_one_keeps_the_single_threshold(opened):
    alike = "{0},1,0.8,450\n{0},1,0.2,50\n{0},0,0.8,100\n{0},0,0.2,900\n"
    text = HEAD + alike.format("A") + alike.format("B") + "C,1,0.1,4\nC,0,0.05,4\nA,1,,900\n"
    written = Written(opened(text, *BY_SITE), GroupThresholds)
    expected = written.json["threshold_by"]["out_of_bag"]
    assert expected["single"] == expected["by_group"]
    assert expected["single"] == pytest.approx({"fn": 104, "fp": 200}, abs=8)
    assert written.text.endswith(
        "So a threshold for each is unlikely to help. For “C”, the cases give no threshold of its own that meets the goal, so the single one is kept."
    )


@pytest.mark.parametrize(
    ("last", "options"), [("w", ("--weight", "w")), ("price", ("--cost-fn", "price"))]
)
def test_unlike_cases_are_not_resampled_and_the_gain_is_called_optimistic(opened, last, options):
    text = (
        f"site,actual,score,count,{last}\nA,1,0.9,40,1\nA,0,0.6,10,2\nB,1,0.4,40,3\nB,0,0.1,30,1\n"
    )
    written = Written(opened(text, *BY_SITE, "--count", "count", *options), GroupThresholds)
    assert written.text.endswith("so the gain will be smaller on new ones.")
    assert (written.json["threshold_by"]["out_of_bag"], written.methods) == (None, "")


def test_typed_thresholds_are_held_against_the_files_own_predictions(opened):
    text = "site,actual,predicted,score\nA,1,0,0.4\nA,0,0,0.1\nB,1,1,0.9\nB,0,1,0.6\n"
    written = Written(
        edits.set_group_thresholds(opened(text), "site", {"A": 0.25}), GroupThresholds
    )
    assert written.text.endswith("1 false alarm, against 1 and 1 with the file’s own predictions.")
    assert [row["Threshold"].text for row in written.tables[0].values()] == [
        "0.25",
        "As in the file",
    ]


def test_a_new_group_has_no_threshold_yet_and_that_is_a_problem(opened):
    first = edits.find_best_by_group(opened(APART), Goal(Aim.F1), "site")
    later = opened(HEAD + "A,1,0.95,5\nA,0,0.2,5\nC,1,0.5,3\n", "--count", "count")
    written = Written(edits.add_dataset(first, later, ""), GroupThresholds)
    assert written.said == ["“C” has no threshold yet, so its cases are undecided."]
    assert written.tables[0]["C"]["Threshold"].text == "None yet"
    finding = written.findings["group_without_threshold"]
    assert (finding.severity, finding.place) == ("problem", Place("group_thresholds"))
