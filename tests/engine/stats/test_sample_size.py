"""Sizes against plain searches with scipy and statsmodels, and against published figures."""

import json

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from engine.cli.plan import plan
from engine.project import edits
from engine.stats.comparing.paired import Switches
from engine.stats.intervals.methods import IntervalRule
from engine.stats.planning import sample_size
from engine.stats.planning.plans import PlanAim
from engine.studies.plan.sizes import Plan
from tests.support import as_json, scored

RULES = [
    IntervalRule(),
    IntervalRule("exact"),
    IntervalRule("exact", 0.999),
    IntervalRule(level=0.8),
]


def limits(hits, cases, rule):
    method = {"exact": "beta", "wilson": "wilson"}[rule.method]
    return proportion_confint(hits, cases, 1 - rule.level, method)


@pytest.fixture
def run(capsys):
    def planned(arguments):
        status = plan([*arguments.split(), "--json"])
        out, error = capsys.readouterr()
        return error if status else json.loads(out)

    return planned


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(("expected", "width"), [(0.9, 0.1), (0.5, 0.3), (1, 0.05), (0.02, 0.6)])
def test_the_size_for_a_width_is_the_least_that_is_narrow_enough(expected, width, rule):
    sizes = np.arange(1, 600)
    low, high = limits(expected * sizes, sizes, rule)
    assert sample_size.cases_for_width(expected, width, rule) == sizes[high - low <= width][0]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    ("floor", "expected", "power"),
    [(0.8, 0.93, 0.8), (0.9, 1, 0.9), (0.03, 0.2, 0.95), (0.5, 0.8, 0.5)],
)
def test_power_stays_high_enough_from_the_size_for_a_floor_on(floor, expected, power, rule):
    found = sample_size.cases_for_floor(floor, expected, power, rule)
    sizes = np.arange(max(found - 1, 1), found + 60)
    marks = [(limits(np.arange(n + 1), n, rule)[0] < floor).sum() for n in sizes]
    assert sample_size.pass_marks(sizes, floor, rule).tolist() == marks
    is_enough = stats.binom.sf(np.array(marks) - 1, sizes, expected) >= power
    assert is_enough.tolist() == (sizes >= found).tolist()


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("misses", [0, 1, 7])
def test_the_size_with_few_misses_is_the_least_that_passes(misses, rule):
    sizes = np.arange(misses + 1, 600)
    passing = sizes[limits(sizes - misses, sizes, rule)[0] >= 0.95]
    assert sample_size.cases_with_misses(0.95, misses, rule) == passing[0]


def test_the_size_for_an_auc_is_that_of_proc():
    found = sample_size.positives_for_auc(0.5, 0.75, 2, 0.8, IntervalRule())
    assert found == pytest.approx(14.46, abs=0.005)


@pytest.mark.parametrize(("fixed", "broke"), [(0.15, 0.05), (0, 0.3), (0.8, 0.2)])
def test_the_size_for_two_tests_is_the_least_with_the_power(fixed, broke):
    def power(n):
        b, c = np.indices((n + 1, n + 1))
        rejects = 2 * stats.binom.cdf(np.minimum(b, c), b + c, 0.5) <= 0.05
        chances = stats.binom.pmf(b + c, n, fixed + broke) * stats.binom.pmf(
            b, b + c, fixed / (fixed + broke)
        )
        return chances[rejects & ((b > c) == (fixed > broke))].sum()

    found = sample_size.cases_for_pair(fixed, broke, 0.8, IntervalRule())
    assert power(found - 1) < 0.8 <= power(found)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("--expected 0.9 --width 0.1", {"cases": 141, "total": None}),
        ("--expected 90% --width 10% --prevalence 0.3", {"cases": 141, "total": 470}),
        ("--expected 0.9 --width 0.1 --prevalence 0.3 --metric specificity", {"total": 202}),
        ("--expected 0.9 --width 0.1 --called 0.25 --metric npv", {"total": 188}),
        ("--floor 0.8 --expected 0.9 --interval exact", {"cases": 113, "pass_mark": 99}),
        ("--floor 0.95 --misses 0 --interval exact", {"cases": 72, "pass_mark": 72}),
        ("--auc 0.75 --prevalence 0.3333333333334", {"cases": 15, "negatives": 30, "total": 45}),
        ("--fixed 0.15 --broke 0.05", {"cases": 168}),
        ("--fixed 0 --broke 0 --margin 0.1", {"cases": 35, "question": "margin"}),
        ("--expected 0.9 --width 0.1 --prevalence 0.3 --decided 0.5", {"total": 940}),
    ],
)
def test_the_command_answers(run, arguments, expected):
    result = run(arguments)
    assert {key: result[key] for key in expected} == expected
    assert f"{result['cases']} " in result["sentence"]
    assert "{" not in result["sentence"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("", "--width W"),
        ("--expected 0.9 --width 0.1 --floor 0.8", "one of these ways"),
        ("--expected 0.9 --width 0.1 --power 0.9", "--power has no part"),
        ("--expected 0.8 --floor 0.8", "No number of cases"),
        ("--expected 0.9 --width 0", "See --width"),
        ("--expected 90 --width 0.1", "See --expected"),
        ("--expected 0.9 --width 0.00001", "more than 1,000,000"),
        ("--expected 0.90001 --floor 0.9", "more than 1,000,000"),
        ("--floor 1 --misses 0", "See --floor"),
        ("--auc 0.4", "See --auc"),
        ("--auc 0.8 --metric npv", "--metric has no part"),
        ("--fixed 0.1 --broke 0.1", "must differ"),
        ("--fixed 0.1 --broke 0.2 --margin 0.1", "worse by the margin"),
        ("--expected 0.9 --width 0.1 --prevalence 0", "See --prevalence"),
    ],
)
def test_the_command_refuses_what_cannot_be_planned(run, arguments, named):
    assert named in run(arguments)


@pytest.mark.parametrize(
    ("margin", "fixed", "broke"), [(0.2, 0.1, 0.1), (0.1, 0, 0), (0.1, 0.4, 0.1)]
)
def test_the_size_for_a_margin_has_the_power_by_the_interval_that_judges_it(margin, fixed, broke):
    def power(n):
        pairs = np.array([(b, c) for b in range(n + 1) for c in range(n + 1 - b)])
        cells = np.column_stack([pairs, n - pairs.sum(axis=1)])
        chances = stats.multinomial.pmf(cells, n, [fixed, broke, 1 - fixed - broke])
        return sum(
            chance
            for (b, c), chance in zip(pairs.tolist(), chances, strict=True)
            if chance > 1e-9 and Switches(n, b, c).limits(stats.norm.isf(0.025))[0] > -margin
        )

    found = sample_size.cases_for_margin(margin, fixed, broke, 0.8, IntervalRule())
    reached = sample_size.power_of_margin(found, margin, fixed, broke, IntervalRule())
    assert power(found - 1) < 0.8 <= reached == pytest.approx(power(found), abs=1e-6)


def test_a_plan_with_undecided_cases_counts_the_patients_that_it_takes():
    project = scored([1, 1, 1, 0, 0, 0], [3, 2, 1] * 2, weights=[29, 46, 10, 4, 67, 84])
    project = edits.set_grey_zone(project, 2, 3)
    width, area = (
        as_json(project.with_settings(Plan(q)))["plan"] for q in (PlanAim.WIDTH, PlanAim.AUC)
    )
    assert width["total"] == pytest.approx(width["cases"] * 240 / 39, rel=0.003)
    assert area["negatives"] == pytest.approx(area["cases"] * 155 / 85, rel=0.01)
    assert ["decided" in each["sentence"] for each in (width, area)] == [True, False]
