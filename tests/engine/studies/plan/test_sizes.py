"""What a plan takes from the cases in view, and what it warns of."""

import pytest

from engine.project import edits
from engine.stats.planning.plans import PlanAim
from engine.stats.thresholds.targets import Target
from engine.studies.compare.baseline import Baseline, Margin
from engine.studies.plan.sizes import Plan, Planning, floor_of
from engine.studies.thresholds.targets import set_target
from tests.engine.studies.written import EN, Written, calling
from tests.support import scored, study, table, typed

TESTED = typed(80, 20, 20, 380)
RANKED = scored([1, 1, 0, 0], [0.8, 0.2, 0.8, 0.2], [16, 4, 8, 72])
PAIR = calling({(1, 1, 1): 40, (1, 1, 0): 2, (1, 0, 1): 8, (0, 0, 0): 45, (0, 1, 0): 5})


def planning(project, question, metric="recall", **typed_in):
    return study(project.with_settings(Plan(PlanAim(question), metric, typed_in)), Planning)


@pytest.mark.parametrize(
    ("project", "question", "metrics"),
    [
        (TESTED, "floor", ("recall", "specificity", "precision", "npv", "accuracy")),
        (TESTED, "pair", ("recall", "specificity", "accuracy")),
        (TESTED, "auc", ("recall",)),
        (table([[5, 1, 0]] * 3), "pair", ("accuracy",)),
    ],
)
def test_a_question_offers_its_metrics_and_falls_back_on_the_first(project, question, metrics):
    found = planning(project, question, "npv")
    assert found.metrics == metrics
    assert found.terms.metric == ("npv" if question == "floor" else metrics[0])


def test_all_that_was_typed_about_one_metric_is_dropped_for_another():
    typed_in = dict.fromkeys(["expected", "floor", "fixed", "broke", "decided", "width"], 0.2)
    assert Plan(None, "recall", typed_in).about("npv") == Plan(None, "npv", {"width": 0.2})


@pytest.mark.parametrize(
    ("metric", "decided"), [("recall", 65 / 80), ("specificity", 98 / 120), ("accuracy", 163 / 200)]
)
def test_the_shares_of_a_plan_allow_for_the_undecided(metric, decided):
    project = scored([1, 1, 1, 0, 0, 0], [0.9, 0.5, 0.1] * 2, [60, 15, 5, 8, 22, 90])
    terms = planning(edits.set_grey_zone(project, 0.3, 0.7), "width", metric).terms
    assert (terms.decided, terms.prevalence, terms.called) == (round(decided, 3), 0.4, 0.417)


@pytest.mark.parametrize(
    ("project", "shares"),
    [
        (typed(8, 0, 2, 0), (0.8, None)),
        (typed(0, 8, 0, 2), (0.8, None)),
        (typed(0, 0, 2, 8), (None, 0.2)),
        (typed(5, 5, 5, 5), (0.5, 0.5)),
        (table([[5, 1, 0], [1, 5, 1], [0, 1, 5]]), (None, None)),
    ],
)
def test_a_share_is_taken_only_where_both_its_sides_occur(project, shares):
    terms = planning(project, "width").terms
    assert (terms.prevalence, terms.called, terms.decided) == (*shares, None)


@pytest.mark.parametrize(
    ("project", "target", "plan"),
    [
        (TESTED, ("recall", ">=", 0.75), Plan("floor", "recall", {"floor": 0.75})),
        (typed(9, 0, 1, 9), ("fnr", "<=", 0.25), Plan("misses", "recall", {"floor": 0.75})),
        (TESTED, ("recall", ">=", 0.5), Plan()),
        (TESTED, ("recall", ">=", 0.9), Plan()),
        (TESTED, ("mcc", ">=", 0.74), Plan()),
        (typed(0, 0, 1, 9), ("recall", ">=", 0.75), Plan()),
    ],
)
def test_until_one_is_typed_the_plan_is_for_a_goal_that_more_cases_can_prove(project, target, plan):
    project = set_target(project, Target(*target))
    assert study(project, Planning).plan == plan
    assert planning(project, "width").plan == Plan("width")


def test_an_auc_is_to_beat_its_goal_or_else_chance_at_the_least():
    assert floor_of(Target("roc_auc", "<=", 0.7)) is None
    aimed, poor = set_target(RANKED, Target("roc_auc", ">=", 0.7)), scored([1, 0], [0.5, 0.5])
    assert [planning(each, "auc").terms.auc_floor for each in (aimed, poor)] == [0.7, 0.5]


def test_a_recall_of_0_is_not_expected_again_and_its_floor_stays_above_0():
    terms = planning(typed(0, 96, 5, 5), "floor").terms
    # Wilson’s upper limit for 0 of 96 is 3.84 / 99.84.
    assert (terms.expected, terms.floor) == (0.019, 0.05)


def test_two_tests_are_planned_from_a_rival_and_without_one_are_taken_to_be_as_good():
    alone = planning(TESTED, "margin").terms
    assert (alone.margin, alone.fixed) == (0.1, alone.broke)
    terms = planning(PAIR.with_settings(Margin(0.04)), "margin", "specificity").terms
    assert (terms.margin, terms.fixed, terms.broke) == (0.04, 0.1, 0)
    turned = planning(PAIR.with_settings(Baseline(model="m1")), "pair")
    assert (turned.terms.fixed, turned.terms.broke) == (0.04, 0.16)
    assert EN(turned.caveats()[0]) == "“m0” stands for the new test, and “m1” for the old one."


@pytest.mark.parametrize(
    ("project", "question", "typed_in", "caveats"),
    [
        (PAIR, "pair", {}, ["“m1” stands for the new test", "What is expected was taken"]),
        (PAIR, "pair", {"fixed": 0.2, "broke": 0.1}, ["“m1” stands for the new test"]),
        (edits.set_count(PAIR, 0, 0, 7), "pair", {}, []),
        (PAIR, "misses", {}, ["With so few"]),
        (RANKED, "auc", {}, ["What is expected was taken"]),
        (RANKED, "auc", {"auc": 0.85}, []),
        (TESTED, "floor", {"floor": 0.9}, []),
    ],
)
def test_a_plan_has_the_caveats_that_apply_to_it(project, question, typed_in, caveats):
    said = map(EN, planning(project, question, **typed_in).caveats())
    assert all(each.startswith(start) for each, start in zip(said, caveats, strict=True))


def test_a_plan_is_written_with_its_caveats_and_its_plot(opened):
    rows = "".join(f"p{n // 2},{n % 2},{n % 2}\n" for n in range(8))
    project = opened("who,actual,predicted\n" + rows, "--cluster", "who")
    written = Written(project.with_settings(Plan(PlanAim.MISSES, typed={"floor": 0.9})), Planning)
    # With no miss, Wilson’s lower limit is n / (n + 3.84), which reaches 0.9 at 35.
    assert EN(written.study.answer).startswith("It takes 35 positive cases, with 0 of them wrong")
    assert written.said[1].endswith("With several for each patient it takes more.")
    assert (written.json["plan"]["terms"]["interval"], len(written.pictures)) == ("wilson", 1)
    in_terminal = written.study.terminal_blocks(written.page)
    assert [block.text for block in in_terminal] == ["Sample size", written.text]
