"""How many more cases a checked sample needs, against Begg and Greenes’ formula."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import special, stats

from engine.project import edits
from engine.stats.intervals.methods import IntervalRule
from engine.stats.thresholds.targets import Target
from engine.studies.plan.more_checks import MoreChecks
from engine.studies.thresholds.targets import set_target
from tests.engine.studies.written import EN, Written
from tests.support import typed

COUNTED = typed(900, 4, 100, 396)
SAMPLE = edits.set_called(COUNTED, (None, 20_000))
CHECKED = "yes,yes,900\nno,yes,100\nyes,no,4\nno,no,396\n"


def for_recall(project, goal, metric="recall"):
    project = replace(project, intervals=IntervalRule(methods="published"))
    return Written(set_target(project, Target(metric, ">=", goal)), MoreChecks)


def needed(goal):
    """Of the 20,000 called “no”, 400 are checked and 1% are positive. All the others are checked."""
    checked = np.arange(400, 20_001)
    error = np.sqrt(1 / 900 + 1 / 20_000 + 99 / checked)
    return np.argmax(special.expit(np.log(900 / 200) - stats.norm.isf(0.025) * error) >= goal)


@pytest.mark.parametrize(("goal", "step"), [(0.64, 1), (0.7, 1), (0.75, 10), (0.79, 100)])
def test_the_checks_needed_are_told_in_three_digits_rounded_up(opened, goal, step):
    listed = "actual,predicted,count\n" + CHECKED + ",no,19600\n"
    for project in (SAMPLE, opened(listed, "--unchecked", "scale")):
        written = for_recall(project, goal)
        [found] = written.json["more_checks"]
        more = pytest.approx(needed(goal), rel=0.002, abs=1)
        assert found == {"metric": "recall", "more": more, "by_call": {"no": more}}
        told = step * int(np.ceil(found["more"] / step))
        assert written.said == [
            f"To prove recall at least {goal:.0%}, check about {told:,} more called “no”, picked at random. "
            "That is if recall stays at 81.8%."
        ]
        assert list(written.study.terminal_blocks(written.page)) == written.blocks


@pytest.mark.parametrize(
    ("goal", "more", "said"),
    [
        (0.6, 0, "The goal of recall at least 60% is proven, so no more cases need checking."),
        (0.8, None, "If recall stays at 81.8%, even checking every case would not prove recall"),
        (0.9, None, "would not prove recall at least 90%, as recall is estimated at 81.8%."),
    ],
)
def test_more_checks_are_of_no_use_to_a_goal_that_is_settled_or_out_of_reach(goal, more, said):
    written = for_recall(SAMPLE, goal)
    assert said in EN(written.study.needed[0].sentence)
    assert written.json == {"more_checks": [{"metric": "recall", "more": more, "by_call": {}}]}
    assert written.headings == ["More checks"] * (goal == 0.8)


def test_areas_set_no_limit_to_the_checks():
    # With totals of 1,000 and 20,000 cases, this goal would be out of reach.
    for areas in ((1000.5, 20_010), (10, 200)):
        [found] = for_recall(edits.set_called(COUNTED, areas), 0.8).json["more_checks"]
        # Olofsson’s interval is a normal one, and the calls are checked in the ratio of 20 to 1.
        variance = ((9 / 11 - 0.8) / (9 / 11 * 2 / 11) / stats.norm.isf(0.025)) ** 2
        checked = (99 + 20 / 9) / variance
        assert found["by_call"] == pytest.approx(
            {"no": checked - 400, "yes": checked / 20 - 1000}, abs=30
        )


def test_where_the_calls_are_not_the_strata_the_checks_have_no_call(opened):
    rows = "1,0.9,90\n0,0.9,10\n1,0.3,2\n0,0.3,18\n1,0.1,2\n0,0.1,78\n,0.3,380\n,0.1,1520\n"
    project = opened("actual,score,count\n" + rows, "--unchecked", "scale")
    written = for_recall(edits.set_threshold(project, 0.2), 0.6)
    [found] = written.json["more_checks"]
    assert (found["by_call"], 0 < found["more"] < 1000) == ({}, True)
    assert f"about {found['more']} more, picked at random from those not yet" in written.text


def test_only_a_checked_sample_with_a_goal_on_the_matrix_is_planned_for(opened):
    weighted = opened("actual,predicted,w\n" + CHECKED, "--weight", "w")
    never_checked = edits.set_called(typed(900, 0, 100, 0), (None, 20_000))
    in_full = edits.set_called(COUNTED, (1000, 400))
    for project in (COUNTED, weighted, never_checked, in_full):
        written = for_recall(project, 0.7)
        assert (written.study.applies, written.blocks, written.json) == (False, [], {})
    assert for_recall(SAMPLE, 0.7, "roc_auc").json == {}
