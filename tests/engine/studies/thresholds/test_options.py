"""The thresholds that are offered for a goal, and the price that is told with each."""

from dataclasses import replace

import pytest

from engine.project.evaluation import Evaluation
from engine.stats.thresholds.costs import ErrorCosts, Use
from engine.stats.thresholds.search import Aim, Goal
from engine.studies.thresholds.options import threshold_options
from tests.engine.studies.written import EN
from tests.support import scored, typed

# From 0.8 there are 8 misses and 8 false alarms, and from 0.4 there are 1 and 34.
STEPS = scored([1, 1, 1, 0, 0, 0], [0.8, 0.4, 0.2] * 2, [92, 7, 1, 8, 26, 166])
SAME = "The counts would stay as they are."
LOWER = "Misses would go from 8 to 1, and false alarms from 8 to 34."
RISK = "New cases would then miss the goal about half the time."
SAFE, PLAIN = "which leaves a safety margin", "with no safety margin"


def offered(project, goal, column=None):
    options = threshold_options(Evaluation(project), goal, column)
    told = [[EN(each.title), *map(EN, each.details)] for each in options.offered]
    return told, options.problem and EN(options.problem)


@pytest.mark.parametrize(
    ("as_errors", "safe", "plain"),
    [
        (False, "Recall would be 99.0%.", "Recall would be 92.0%."),
        (True, "False negative rate would be 1.0%.", "False negative rate would be 8.0%."),
    ],
)
def test_a_floor_is_offered_with_a_margin_first_and_then_without(as_errors, safe, plain):
    assert offered(STEPS, Goal(Aim.MIN_RECALL, 0.9, as_errors=as_errors)) == (
        [
            [f"Use the threshold 0.4, {SAFE}", safe, LOWER],
            [f"Use the threshold 0.8, {PLAIN}", plain, SAME, RISK],
        ],
        None,
    )


@pytest.mark.parametrize(
    ("project", "aim", "told"),
    [
        (STEPS, Aim.F1, ["Use the threshold 0.8", SAME]),
        (
            replace(STEPS, error_costs=ErrorCosts(cost_fn=10)),
            Aim.COST,
            ["Use the threshold 0.4", LOWER, "The cost would go from 88 to 44 on these 300 cases."],
        ),
    ],
)
def test_a_goal_with_no_floor_has_one_threshold(project, aim, told):
    assert offered(project, Goal(aim)) == ([told], None)


def test_a_floor_on_precision_says_for_which_share_of_positives_it_holds():
    told, _ = offered(STEPS.with_settings(Use(0.1, 500)), Goal(Aim.MIN_PRECISION, 0.7))
    assert told[-1][1] == f"Precision would be {0.092 / (0.092 + 0.036):.1%}."
    assert told[-1][-1] == "That holds in 500 cases of which 10% are positive."


def test_a_goal_out_of_reach_has_a_reason_and_no_threshold():
    told, problem = offered(STEPS, Goal(Aim.MIN_PRECISION, 0.95))
    assert (told, "95%" in problem) == ([], True)


def test_four_counts_are_offered_only_an_estimate():
    [(title, price, caution)], _ = offered(typed(80, 20, 20, 80), Goal(Aim.MIN_RECALL, 0.9))
    assert title == "Show what another threshold would give"
    # With d′ = 2 × 0.842, a recall of 90% has a false positive rate of Φ(1.282 − 1.683) = 34%.
    assert price == "Misses would go from 20 to 10, and false alarms from 20 to 34."
    assert caution.startswith("That is only an estimate")


def test_a_floor_on_accuracy_tells_how_many_cases_would_be_answered(opened):
    rows = "a,a,0.9,60\nb,b,0.7,12\nb,c,0.7,8\nc,c,0.5,5\nc,a,0.5,15\n"
    project = opened("actual,predicted,confidence,count\n" + rows)
    answered = "{} of the cases would be answered, at an accuracy of {}."
    assert offered(project, Goal(Aim.MIN_ACCURACY, 0.85))[0] == [
        [f"Use the threshold 0.9, {SAFE}", answered.format("60.0%", "100.0%")],
        [f"Use the threshold 0.7, {PLAIN}", answered.format("80.0%", "90.0%"), RISK],
    ]
    # 60 of 60 have a lower limit of 94%.
    told, problem = offered(project, Goal(Aim.MIN_ACCURACY, 0.99))
    assert ([each[0] for each in told], bool(problem)) == (
        [f"Use the threshold 0.9, {PLAIN}"],
        True,
    )


def test_thresholds_for_each_group_are_offered_as_their_span(opened):
    project = opened("site,actual,score,count\nA,1,0.9,20\nA,0,0.6,20\nB,1,0.4,30\nB,0,0.1,20\n")
    price = "Misses would go from 30 to 0, and false alarms from 20 to 0."
    told = ["Use the threshold 0.4 – 0.9 by “site”", price]
    assert offered(project, Goal(Aim.F1), "site") == ([told], None)
