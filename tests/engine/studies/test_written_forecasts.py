"""What is said of use elsewhere, of the next study and of a paper's figures, figure by figure."""

from dataclasses import replace
from itertools import product

import pytest
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import proportion_confint

from engine.project import edits
from engine.stats.intervals.methods import IntervalRule
from engine.stats.planning.plans import PlanAim, Terms, size_of, sizes_by_goal
from engine.stats.planning.rounded_figures import Printed
from engine.stats.thresholds.costs import ErrorCosts, Use
from engine.stats.thresholds.search import Aim, Goal
from engine.stats.thresholds.targets import Target
from engine.studies.plan.after_test import AfterTest
from engine.studies.plan.in_use import InUse
from engine.studies.plan.paper_check import PaperCheck
from engine.studies.plan.sizes import Plan, Planning, plan_for_target
from engine.studies.thresholds.targets import Targets, set_target
from engine.text.errors import InputError
from tests.engine.studies.written import EN, Written, calling, values, with_limits
from tests.support import scored, study, table, typed

TESTED = typed(80, 20, 20, 380)


def wilson(part, whole):
    return proportion_confint(part, whole, method="wilson")


def test_the_forecast_is_told_in_cases_and_costs():
    project = replace(TESTED, error_costs=ErrorCosts(cost_fp=2, cost_fn=10)).with_settings(
        Use(0.02, 5000)
    )
    written = Written(project, InUse)
    assert written.said == [
        "In 5,000 cases there would be 325 alarms, 245 of them false, and 20 misses. "
        "They would cost about 690. "
        f"With 2% of cases positive, precision would be {80 / 325:.3f} and NPV {4655 / 4675:.3f}, "
        "if recall and specificity stay as they are here."
    ]
    found = written.json["in_use"]
    assert found["misses_interval"] == pytest.approx([100 * end for end in wilson(20, 100)])
    assert found["false_alerts_interval"] == pytest.approx([4900 * end for end in wilson(20, 400)])
    assert "about 20 missed and about 245 false alarms" in EN(written.study.forecast.answer)


def test_no_miss_in_the_test_is_forecast_as_up_to_its_upper_limit():
    forecast = study(typed(50, 0, 10, 40).with_settings(Use(0.1)), InUse).forecast
    assert f"up to {1000 * wilson(0, 50)[1]:.0f} missed and about 1,800" in EN(forecast.answer)


@pytest.mark.parametrize("kind", [InUse, AfterTest])
def test_use_elsewhere_is_reported_only_if_asked_about_and_with_a_truth(kind):
    asked = TESTED.with_settings(Use(0.1))
    assert Written(asked, kind).blocks
    assert Written(TESTED, kind).blocks == Written(asked, kind, "agreement").blocks == []
    assert Written(table([[5, 1, 0]] * 3).with_settings(Use(0.1)), kind).blocks == []


def test_the_probability_after_each_result_carries_over_its_ratios_limits():
    written = Written(TESTED.with_settings(Use(0.2)), AfterTest)
    assert written.text.startswith(
        "The probability of “yes” goes from 20% to 80.0% after a positive result, and to 5.0% after a negative one. The intervals"
    )
    results = {"positive": [[80, 20], [20, 380]], "negative": [[20, 80], [380, 20]]}
    for row, (name, counts) in zip(written.tables[0].values(), results.items(), strict=True):
        ratios = [Table2x2(counts).riskratio, *Table2x2(counts).riskratio_confint()]
        after = [ratio / (ratio + 4) for ratio in ratios]
        assert row["Before the test"].text == "0.200"
        assert with_limits(row["Likelihood ratio"]) == pytest.approx(ratios)
        assert with_limits(row["After the test"]) == pytest.approx(after)
        assert written.json["post_test"][name] == pytest.approx(
            dict(zip(("value", "low", "high"), after, strict=True))
        )


def planned(project, question, metric="recall", **typed_in):
    return Written(project.with_settings(Plan(question, metric, typed_in)), Planning)


@pytest.mark.parametrize(
    ("metric", "expected", "concerned"),
    [
        ("recall", 0.778, 0.18),
        ("specificity", 0.927, 0.82),
        ("precision", 0.7, 0.2),
        ("npv", 0.95, 0.8),
        ("accuracy", 0.9, 1),
    ],
)
def test_a_plan_starts_from_the_cases_in_view(metric, expected, concerned):
    written = planned(typed(70, 20, 30, 380), PlanAim.WIDTH, metric)
    plan = written.json["plan"]
    assert (plan["question"], plan["metric"]) == ("width", metric)
    assert plan["terms"].items() >= {"expected": expected, "width": 0.1, "level": 0.95}.items()
    limits = (wilson(expected * n, n) for n in (plan["cases"], plan["cases"] - 1))
    assert [high - low <= 0.1 for low, high in limits] == [True, False]
    assert plan["total"] - 1 < plan["cases"] / concerned <= plan["total"] + 1e-9
    assert plan["sentence"] == written.said[0]
    assert "taken from the cases in view" in written.text


def test_what_was_typed_is_kept_and_needs_no_caveat():
    written = planned(TESTED, PlanAim.FLOOR, expected=0.95, floor=0.9)
    assert (written.study.terms.expected, written.study.terms.floor) == (0.95, 0.9)
    assert "taken from" not in written.text
    plan = Plan(PlanAim.FLOOR, "recall", {"expected": 0.95, "floor": 0.9, "power": 0.9})
    assert (plan.about("recall"), plan.about("npv").typed) == (plan, {"power": 0.9})
    unasked = Written(TESTED, Planning)
    assert (unasked.blocks, unasked.json, unasked.study.question) == ([], {}, PlanAim.WIDTH)


@pytest.mark.parametrize(
    ("project", "expected", "floor"),
    [
        (TESTED, 0.8, 0.75),
        (typed(99_877, 123, 5, 5), 0.9988, 0.9),
        (typed(30, 0, 5, 5), round((wilson(30, 30)[0] + 1) / 2, 3), 0.85),
        (set_target(TESTED, Target("fnr", "<=", 0.3)), 0.8, 0.7),
        (set_target(TESTED, Target("fnr", ">=", 0.3)), 0.8, 0.75),
        (
            edits.find_best(
                scored([1, 1, 0], [0.8, 0.2, 0.2], [9, 1, 9]), Goal(Aim.MIN_RECALL, 0.6)
            ),
            0.9,
            0.6,
        ),
    ],
)
def test_the_floor_comes_from_a_target_or_a_goal_or_lies_a_step_below(project, expected, floor):
    terms = study(project.with_settings(Plan(PlanAim.FLOOR)), Planning).terms
    assert (terms.expected, terms.floor) == (expected, floor)


def test_an_auc_and_a_pair_are_planned_from_what_was_measured():
    project = scored([1, 1, 0, 0], [0.8, 0.2, 0.8, 0.2], [16, 4, 8, 72])
    plan = planned(project, PlanAim.AUC).json["plan"]
    assert (plan["metric"], plan["terms"]["auc"], plan["terms"]["auc_floor"]) == (
        "roc_auc",
        0.85,
        0.8,
    )
    assert (plan["negatives"], plan["total"]) == (4 * plan["cases"], 5 * plan["cases"])
    assert planned(scored([1, 0], [0.8, 0.2]), PlanAim.AUC).study.terms.auc == 0.999
    pair = calling({(1, 1, 1): 40, (1, 1, 0): 2, (1, 0, 1): 8, (0, 0, 0): 50})
    terms = planned(pair, PlanAim.PAIR).study.terms
    assert (terms.fixed, terms.broke) == (0.16, 0.04)
    terms = planned(table([[5, 1, 0]] * 3), PlanAim.AUC).study.terms
    assert (terms.question, terms.metric) == (PlanAim.WIDTH, "accuracy")


@pytest.mark.parametrize(
    ("counts", "target", "plan"),
    [
        ((95, 5, 9, 91), ("fpr", "<=", 0.1), Plan(PlanAim.FLOOR, "specificity", {"floor": 0.9})),
        ((20, 0, 9, 91), ("recall", ">=", 0.9), Plan(PlanAim.MISSES, "recall", {"floor": 0.9})),
        ((18, 2, 9, 91), ("recall", ">=", 0.9), Plan(PlanAim.MISSES, "recall", {"floor": 0.9})),
        ((18, 2, 9, 91), ("roc_auc", ">=", 0.7), Plan(PlanAim.AUC, "recall", {"auc_floor": 0.7})),
    ],
)
def test_a_target_that_is_not_shown_leads_to_its_plan(counts, target, plan):
    project = set_target(typed(*counts), Target(*target))
    assert plan_for_target(project, study(project, Targets).outcomes[0]).settings(Plan) == plan


@pytest.mark.parametrize(
    ("question", "term", "sound", "unsound"),
    [
        ("width", "width", [0.99], [0, 1]),
        ("width", "expected", [0, 1], [-0.1, 1.1]),
        ("width", "prevalence", [0.001], [0, 1]),
        ("misses", "floor", [0.01], [0, 1]),
        ("misses", "misses", [0], [-1, 1_000_000]),
        ("floor", "expected", [1], [0.8]),
        ("floor", "power", [0.5, 0.999], [0.49, 1]),
        ("auc", "auc", [0.99], [0.5, 1]),
        ("pair", "fixed", [0, 0.95], [-0.1, 0.05, 0.96]),
    ],
)
def test_a_term_out_of_range_is_refused_by_name(question, term, sound, unsound):
    terms = Terms(PlanAim(question))
    for value in sound:
        assert size_of(terms.changed({term: value}), IntervalRule()).cases > 0
    for value in unsound:
        with pytest.raises(InputError) as refusal:
            size_of(terms.changed({term: value}), IntervalRule())
        assert refusal.value.option == f"--{term}"


def test_a_plan_that_cannot_be_met_says_why():
    written = planned(TESTED, PlanAim.FLOOR, floor=0.9)
    assert "at least 90% when 80% is expected" in written.text
    assert written.json == {"plan": {"question": "floor", "cases": None, "problem": written.text}}


@pytest.mark.parametrize(
    ("question", "ends"),
    [("width", (0.05, 0.2)), ("misses", (0.6, 0.9)), ("auc", (0.65, 0.98)), ("pair", (0.1, 0.25))],
)
def test_sizes_are_plotted_from_twice_as_hard_a_goal_to_half_as_hard(question, ends):
    terms = Terms(PlanAim(question))
    sizes = dict(sizes_by_goal(terms, IntervalRule()))
    assert (min(sizes), max(sizes)) == pytest.approx(ends, abs=0.005)
    assert sizes[terms.goal] == size_of(terms, IntervalRule()).cases


def checked(n, counts=(1, 1, 1, 1), **figures):
    return Written(typed(*counts).with_settings(Printed.of(n, figures)), PaperCheck)


def test_the_tables_behind_a_paper_are_counted_listed_and_ranged():
    fitting = [
        (tp, fn, fp, tn)
        for tp, fn, fp in product(range(31), repeat=3)
        if (tn := 30 - tp - fn - fp) > 0 and tp
        if 15 * (tp + fn) <= 20 * tp <= 17 * (tp + fn)
        and 17 * (fp + tn) <= 20 * tn <= 19 * (fp + tn)
    ]
    written = checked(30, fitting[0], recall="0.8", specificity="0.9")
    assert (
        f"{len(fitting)} tables of 30 cases fit these figures. The figures do not" in written.text
    )
    assert ("The first 20 are listed" in written.text) == (len(fitting) > 20)
    listed = [[cell.value for cell in row] for row in written.blocks[1].rows]
    assert len(listed) == min(len(fitting), 20)
    for tp, fn, fp, tn, *totals in listed:
        assert ((tp, fn, fp, tn) in fitting, totals) == (True, [tp + fn, fp + tn])
    precisions = [tp / (tp + fp) for tp, _, fp, _ in fitting]
    ends = {"low": min(precisions), "high": max(precisions)}
    assert values(written.tables[1]["Precision"]) == pytest.approx(list(ends.values()))
    assert written.json["reconstruction"]["ranges"]["precision"] == pytest.approx(ends)
    assert f"one of {len(fitting)} tables" in EN(written.findings["one_of_several_tables"].text)


def test_one_table_is_no_cause_for_caution():
    written = checked(30, (7, 2, 2, 19), recall="0.778", specificity="0.905")
    assert len(written.said) == 1
    assert written.text.endswith("Exactly one table of 30 cases fits these figures.")
    assert written.findings == {}
    assert written.text.endswith(written.json["reconstruction"]["text"])


@pytest.mark.parametrize(
    ("figures", "said"),
    [
        ({"recall": "0.777", "specificity": "0.904"}, "1 fits if their last digits were cut off."),
        (
            {"recall": "0.778", "specificity": "0.905", "accuracy": "0.123"},
            "Leave out accuracy, and the",
        ),
        (
            {"accuracy": "0.900", "recall": "0.500", "prevalence": "0.400"},
            " or share of positives, and the rest fit",
        ),
        ({"accuracy": "0.123", "prevalence": "0.123"}, "One may be a misprint"),
    ],
)
def test_figures_that_fit_no_table_are_explained(figures, said):
    assert said in checked(30, **figures).text


def test_tables_are_counted_across_a_search_of_many_blocks():
    # With nothing else known, 500 right and 500 wrong cases can each be split in 501 ways.
    assert checked(1000, accuracy="0.500").json["reconstruction"]["count"] == 501**2


def test_a_forecast_from_the_cases_of_the_fit_is_called_optimistic():
    project = scored([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1]).with_settings(Use(0.1))
    said = [Written(p, InUse).text for p in (project, edits.find_best(project, Goal(Aim.F1)))]
    assert ["may do less well" in text for text in said] == [False, True]


def test_a_study_with_no_negatives_gives_a_plan_no_share_of_positives():
    terms = planned(typed(8, 2, 0, 0), PlanAim.WIDTH).study.terms
    assert (terms.prevalence, terms.called) == (None, 0.8)


@pytest.mark.parametrize(("text", "is_in_percent"), [("0.9", False), ("0.9%", True), ("90", True)])
def test_a_papers_figures_are_known_to_be_percentages(text, is_in_percent):
    assert Printed.of(1000, {"recall": text}).is_in_percent == is_in_percent
