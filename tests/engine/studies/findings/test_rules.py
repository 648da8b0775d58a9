"""The edges of each finding's rule, as docs/command-line.md gives them, and its exact words."""

from dataclasses import replace

import numpy as np
import pytest

from engine.data.cases import Cases, Model
from engine.project import edits
from engine.stats.thresholds.costs import ErrorCosts
from engine.stats.thresholds.search import Aim, Goal
from engine.stats.thresholds.targets import Target
from engine.studies.finding import Place
from engine.studies.findings.study import Findings
from engine.studies.thresholds.targets import set_target
from engine.text import Wording
from tests.engine.studies.written import calling
from tests.support import measured, scored, study, table, typed

# Shares are then percentages, and MCC is not.
WORDS = Wording(percent=True)


def found(project):
    return {finding.id: finding for finding in study(project, Findings).findings()}


def told(project, name):
    finding = found(project).get(name)
    return finding and f"{finding.severity}: {WORDS(finding.text)}"


def binned(*bins):
    """From (score, positives, negatives)."""
    rows = [(actual, b[0], b[2 - actual]) for b in bins for actual in (0, 1) if b[2 - actual]]
    return scored(*zip(*rows, strict=True))


@pytest.mark.parametrize(
    ("name", "counts", "said"),
    [
        ("most_alarms_false", (80, 20, 120, 280), "caution: About 6 in 10 alarms are false (120 of 200), because only 20.0% of the cases are “yes”."),
        ("most_alarms_false", (80, 20, 120, 279), None),  # Positives are over a fifth.
        ("most_alarms_false", (70, 30, 300, 700), "caution: About 8 in 10"),
        ("most_alarms_false", (69, 31, 300, 700), None),  # Under 70% with classes of one size.
        ("most_alarms_false", (4, 1, 96, 899), "caution: 96.0% of the alarms are false (96 of 100)"),
        ("most_alarms_false", (460, 40, 540, 8960), "caution: 54.0% of the alarms are false (540 of 1,000)"),
        ("most_alarms_false", (1, 0, 7, 92), "caution: About 9"),  # p is 9/256.
        ("most_alarms_false", (1, 0, 6, 93), None),  # p is 8/128.
        ("leans_to_misses", (70, 30, 15, 135), "remark: Misses are the weak side: 30.0% of “yes” cases are missed, while only 10.0% of “no” cases raise a false alarm. That is usual for the rarer class"),
        ("leans_to_misses", (70, 30, 15, 134), "caution"),  # The classes are nearly of one size.
        ("leans_to_misses", (50, 50, 15, 135), "caution"),  # Half are missed.
        ("leans_to_misses", (625, 375, 250, 750), "caution"),  # Just 1.5 times.
        ("leans_to_misses", (950, 50, 0, 1000), "caution"),  # Just 0.05 apart.
        ("leans_to_false_alarms", (135, 15, 30, 70), "remark: False alarms are the weak side: 30.0% of “no” cases raise one, while only 10.0% of “yes” cases are missed."),
        ("no_better_than_majority", (10, 10, 10, 70), "remark: Accuracy (80.0%) is not clearly better than always answering “no” (80.0%; p = 0.559). Accuracy is the wrong measure here: an MCC of 0.375 shows real skill."),
        ("no_better_than_majority", (1, 19, 1, 79), "problem"),  # It is level with the baseline.
        ("no_better_than_majority", (4, 16, 4, 76), "problem"),  # Fisher's p is 0.048 on one side.
        ("worse_than_chance", (20, 80, 80, 20), "problem: The predictions are worse than chance: MCC is −0.600."),
        ("imbalance", (10, 10, 10, 970), "caution: Accuracy (98.0%) misleads here, as only 2.0% of the cases are “yes”. Read MCC (0.490) and balanced accuracy (74.5%)"),
        ("imbalance", (0, 1, 0, 99), "caution"),
        ("too_few_cases", (500, 0, 5, 5), "caution: There are too few cases to trust specificity. It rests on 10 cases, and could be anywhere in 23.7"),
        ("too_few_cases", (5, 95, 5, 95), "caution: There are too few cases to trust precision. It rests on 10 cases"),
    ],
)  # fmt: skip
def test_a_finding_on_four_counts_follows_its_rule_to_the_edge(name, counts, said):
    text = told(typed(*counts), name)
    assert (text and text[: len(said or text)]) == said


def test_a_lean_leads_to_its_cell_whichever_class_is_positive():
    project = calling({(1, 1): 60, (1, 0): 40, (0, 1): 5, (0, 0): 95})
    assert found(project)["leans_to_misses"].place == Place("cell", cell=(1, 0))


@pytest.mark.parametrize(
    ("counts", "name", "said"),
    [
        ([[90, 0, 0], [0, 1, 0], [0, 0, 0]], "too_few_cases", "figures of “c1”, with"),
        ([[4, 1, 0], [0, 3, 1], [1, 0, 2]], "too_few_cases", "trust accuracy. It rests on 12 cases"),
        ([[30, 0, 0], [6, 0, 0], [0, 0, 0]], "class_never_predicted", "problem: The model never predicts “c1”, though there are 6"),
        ([[0, 0, 0], [0, 5, 15], [0, 0, 180]], "imbalance", "only 10.0% of the cases are “c1”"),
        ([[800, 0, 0], [50, 50, 0], [60, 40, 0]], "no_better_than_majority", None),
        ([[700, 50, 50], [50, 50, 0], [50, 0, 50]], "no_better_than_majority", "shows real skill"),
        # An even share of 6,000 mistakes is 1,000.
        ([[8000, 1501, 499], [1000, 8000, 1000], [1000, 1000, 8000]], "top_confusions", "c0→c1 (1,501 cases)."),
        ([[8000, 1499, 501], [1000, 8000, 1000], [1000, 1000, 8000]], "top_confusions", None),
        # Of six pairs, one takes every mistake with a chance of 6 × 6⁻⁴, and then 6 × 6⁻³.
        ([[96, 4, 0], [0, 100, 0], [0, 0, 100]], "top_confusions", "c0→c1 (4 cases)."),
        ([[97, 3, 0], [0, 100, 0], [0, 0, 100]], "top_confusions", None),
        # Mistakes fall on the largest class just as its size would have it.
        ([[7200, 400, 400], [89, 900, 11], [89, 11, 900]], "top_confusions", None),
        ([[100, 400, 50], [0, 5000, 0], [0, 0, 0]], "weakest_class", "“c0” does clearly worse"),
        ([[8800, 600, 600], [0, 10_000, 0], [0, 0, 10_000]], "weakest_class", None),  # 0.035 below.
        ([[8200, 900, 900], [0, 10_000, 0], [0, 0, 10_000]], "weakest_class", "90.1%, where the median class has 95.7%."),
    ],
)  # fmt: skip
def test_a_finding_on_more_classes_follows_its_rule_to_the_edge(counts, name, said):
    text = told(table(counts), name)
    assert said in text if said else text is None


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("1,\n" * 2, "2 of 40 “1” cases (5%) got no answer."),
        ("1,\n", None),
        ("0,\n" * 10 + "1,\n" * 12, "12 of 50 “1” cases (24%) got no answer."),
    ],
)
def test_cases_with_no_answer_are_weighed_against_their_own_class(opened, rows, said):
    project = opened("actual,predicted\n" + "1,1\n" * 38 + "0,0\n" * 90 + rows)
    biased = f"caution: {said} If they differ from the rest, these figures are biased."
    assert told(project, "rows_left_out") == (said and biased)


@pytest.mark.parametrize(
    ("name", "bins", "said"),
    [
        ("scores_reversed", [(0.2, 5500, 4500), (0.8, 4500, 5500)], "problem: The scores look reversed"),
        # With no allowance for ties, z is 2.15 and then 1.90.
        ("scores_reversed", [(0.2, 21, 11), (0.8, 11, 21)], "problem"),
        ("scores_reversed", [(0.2, 21, 12), (0.8, 12, 21)], None),
        ("better_threshold", [(0.1, 0, 100), (0.2, 0, 100), (0.3, 5, 0)], "caution: A threshold of 0.3 would give an MCC of 1.000. Misses would go from 5 to 0"),
        ("better_threshold", [(0.1, 0, 100), (0.2, 0, 100), (0.3, 4, 0)], None),
        # With no call above the threshold, MCC must pass 0.3.
        ("better_threshold", [(0.1, 0, 1), (0.2, 345, 654), (0.3, 655, 345)], "an MCC of 0.310."),
        ("better_threshold", [(0.1, 0, 1), (0.2, 355, 644), (0.3, 645, 355)], None),
        # Fewer false alarms, at the price of no miss or of one.
        ("better_threshold", [(0.1, 0, 100), (0.6, 0, 100), (0.9, 100, 0)], "caution: A threshold of 0.9 would raise MCC from 0.500 to 1.000."),
        ("better_threshold", [(0.1, 0, 100), (0.6, 1, 100), (0.9, 99, 0)], "remark"),
        # MCC goes from about 0.74 or 0.76 to 0.8.
        ("better_threshold", [(0.1, 10_000, 90_000), (0.3, 7000, 1000), (0.9, 83_000, 9000)], "to 0.800."),
        ("better_threshold", [(0.1, 10_000, 90_000), (0.3, 5000, 1000), (0.9, 85_000, 9000)], None),
        ("poorly_calibrated", [(0.25, 150, 850), (0.75, 90, 10)], "Of 1,000 cases given about 25.0%, 15.0% were “1”."),
        ("poorly_calibrated", [(0.25, 29_000, 71_000), (0.75, 900, 100)], "Of 1,000 cases given about 75.0%, 90.0%"),
    ],
)  # fmt: skip
def test_a_finding_on_the_scores_follows_its_rule_to_the_edge(name, bins, said):
    text = told(edits.set_threshold(binned(*bins), 0.5), name)
    assert said in text if said else text is None


@pytest.mark.parametrize(("column", "is_said"), [("score", True), ("anomaly_score", False)])
def test_an_anomaly_score_never_claimed_to_be_a_probability(opened, column, is_said):
    rows = "1,1,0.6\n0,0,0.4\n" * 50
    project = opened(f"actual,call,{column}\n{rows}", "--predicted", "call", "--score", column)
    assert ("poorly_calibrated" in found(project)) == is_said


def test_confidence_among_many_classes_is_held_against_being_right():
    model = Model("m", np.array([0, 1, 0], np.int16), confidence=np.array([0.95, 0.95, 0.65]))
    cases = Cases(tuple("abc"), np.array([0, 2, 0], np.int16), (model,), np.array([60, 40, 1]))
    said = "caution: The confidence is not reliable as a probability. Of 100 cases given about 95.0%, 60.0% were right."
    assert told(measured(cases), "poorly_calibrated") == said


def wishing(project, wish):
    if isinstance(wish, Target):
        return set_target(project, wish)
    return replace(project, error_costs=wish)


@pytest.mark.parametrize(
    ("counts", "name", "metrics"),
    [
        ((60, 40, 5, 95), "leans_to_misses", "recall>= fnr<= npv>= for<= lr_neg<="),
        ((95, 5, 40, 60), "leans_to_false_alarms", "specificity>= fpr<= precision>= fdr<= lr_pos>= alert_rate<="),
    ],
)  # fmt: skip
def test_a_goal_that_an_error_spoils_accepts_that_error_while_it_is_met(counts, name, metrics):
    for each in metrics.split():
        metric, sign = each[:-2], each[-2:]
        met, missed = (0.01, 99 if metric == "lr_pos" else 0.99)[:: 1 if sign == ">=" else -1]
        aimed = (set_target(typed(*counts), Target(metric, sign, n)) for n in (met, missed))
        assert [name in found(project) for project in aimed] == [False, True], metric


def test_false_alarms_that_cost_less_than_misses_are_only_remarked_on():
    project = wishing(typed(20, 10, 180, 1820), ErrorCosts(cost_fn=5))
    assert found(project)["most_alarms_false"].severity == "remark"


@pytest.mark.parametrize(
    ("wish", "is_said"),
    [
        # Misses go from 80 to 5, and false alarms from 10 to 20.
        (ErrorCosts(cost_fn=2, cost_fp=14), True),
        (ErrorCosts(cost_fn=2, cost_fp=15), False),
        (Target("fpr", "<=", 0.2), True),
        (Target("fnr", "<=", 0.01), True),
        (Target("prevalence", ">=", 0.9), True),
    ],
)
def test_a_better_threshold_must_cost_less_and_give_no_ground_on_a_goal(wish, is_said):
    project = wishing(binned((0.1, 5, 180), (0.3, 75, 10), (0.9, 20, 10)), wish)
    assert ("better_threshold" in found(project)) == is_said


def test_a_threshold_that_was_fitted_unasked_is_a_caution_once_there_is_a_goal():
    project = binned((10, 5, 90), (20, 15, 8), (30, 80, 2))
    aimed = found(wishing(project, Target("recall", ">=", 0.5)))["fitted_here"]
    chosen = found(edits.find_best(project, Goal(Aim.F1)))["fitted_here"]
    assert "fitted_here" not in found(project) and "No threshold was given" in WORDS(aimed.text)
    expected = [("caution", True, Place("in_use")), ("remark", False, Place("in_use"))]
    assert [(f.severity, f.comes_first, f.place) for f in (aimed, chosen)] == expected
