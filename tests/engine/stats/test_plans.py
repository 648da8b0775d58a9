"""Which plans can be asked for, and the tables nearest to figures that no table gives."""

from fractions import Fraction
from itertools import product
from math import ceil

import numpy as np
import pytest
from scipy import stats

from engine.data.matrix import Counts
from engine.stats.intervals.methods import IntervalRule
from engine.stats.planning.plans import PlanAim, Terms, size_of, sizes_by_goal
from engine.stats.planning.reconstruction import gives, reconstruct
from engine.stats.planning.rounded_figures import Printed
from engine.system.progress import Progress
from engine.text.errors import InputError

RULE = IntervalRule()


@pytest.mark.parametrize(
    ("question", "term", "taken", "refused"),
    [
        ("width", "width", [0.99], [0, 1]),
        ("width", "expected", [0, 1], [-0.01, 1.01]),
        ("width", "decided", [1, 1e-6], [0, 1.01]),
        ("width", "prevalence", [1e-6, 0.99], [0, 1]),
        ("misses", "floor", [0.01, 0.99], [0, 1]),
        ("misses", "misses", [0, 5], [-1, 10**6]),
        ("floor", "expected", [1], [0.8, 0.7]),
        ("auc", "power", [0.5, 0.999], [0.49, 0.9991]),
        ("auc", "auc", [0.99], [0.5, 1]),
        ("auc", "decided", [0], []),
        ("pair", "fixed", [0, 0.95], [-0.01, 0.05, 0.96]),
        ("margin", "fixed", [0.05], [0.96]),
        ("margin", "margin", [0.99], [0, 1]),
    ],
)
def test_a_term_is_taken_up_to_its_bounds_and_named_beyond_them(question, term, taken, refused):
    terms = Terms(PlanAim(question))
    assert all(size_of(terms.changed({term: each}), RULE).cases > 0 for each in taken)
    for each in refused:
        with pytest.raises(InputError) as error:
            size_of(terms.changed({term: each}), RULE)
        assert error.value.option == f"--{term}"


@pytest.mark.parametrize(
    ("metric", "one_in"),
    [("recall", 5), ("specificity", 1.25), ("precision", 2.5), ("npv", 1 / 0.6), ("accuracy", 1)],
)
def test_the_total_follows_from_the_share_of_cases_that_a_metric_concerns(metric, one_in):
    # With no mistake, Wilson's lower limit n / (n + 3.84) first reaches 0.75 at 12 cases.
    terms = Terms(PlanAim.MISSES, metric, floor=0.75, prevalence=0.2, called=0.4)
    totals = [size_of(terms.changed({"decided": each}), RULE).total for each in (None, 0.5)]
    assert totals == pytest.approx([12 * one_in, 24 * one_in])


@pytest.mark.parametrize(
    ("question", "ends"),
    [
        ("width", (0.05, 0.2)),
        ("misses", (0.6, 0.9)),
        ("auc", (0.65, 0.5 + 0.3 * 2 ** (8 / 12))),
        ("pair", (0.1, 0.25)),
        ("floor", (0.7, 0.85)),
        ("margin", (0.025, 0.4)),
    ],
)
def test_sizes_are_plotted_from_a_goal_twice_as_hard_to_one_half_as_hard(question, ends):
    terms = Terms(PlanAim(question), margin=0.15)
    sizes = sizes_by_goal(terms, RULE)
    assert (sizes[0][0], sizes[-1][0]) == pytest.approx(ends)
    assert dict(sizes)[terms.goal] == size_of(terms, RULE).cases


def test_a_large_study_has_few_points_and_the_size_of_the_normal_formula():
    sizes = sizes_by_goal(Terms(PlanAim.WIDTH, expected=0.5, width=0.005), RULE)
    widths = np.geomspace(0.0025, 0.01, 9)
    assert [cases for _, cases in sizes] == list(np.ceil(RULE.z**2 * (1 / widths**2 - 1)))


@pytest.mark.parametrize(("floor", "expected"), [(0.97, 0.98), (0.001, 0.9)])
def test_a_floor_has_the_size_mark_and_power_of_a_scan_of_all_sizes(floor, expected):
    sizes = np.arange(1, 4000)
    marks = np.ceil(sizes * floor + RULE.z * np.sqrt(sizes * floor * (1 - floor)))
    powers = stats.binom.sf(marks - 1, sizes, expected)
    last = max(sizes[powers < 0.8], default=0)
    found = size_of(Terms(PlanAim.FLOOR, floor=floor, expected=expected), RULE)
    assert (found.cases, found.pass_mark) == (last + 1, marks[last])
    assert found.power == pytest.approx(powers[last])


@pytest.mark.parametrize(
    "texts",
    [
        {"recall": "0.46"},
        {"recall": "0.75", "specificity": "0.80", "accuracy": "0.93"},
        {"recall": "0.67", "specificity": "0.5", "accuracy": "0.62"},
        {"recall": "0.46", "accuracy": "0.39"},
    ],
)
def test_the_nearest_tables_are_those_that_need_the_smallest_change(texts):
    def stray(name, tp, fn, fp, tn):
        """Returns by how many hundredths the figure would have to be loosened."""
        shares = {"recall": (tp, tp + fn), "specificity": (tn, tn + fp), "accuracy": (tp + tn, 9)}
        gap = abs(Fraction(*shares[name]) - Fraction(texts[name])) if shares[name][1] else 9
        return max(ceil(100 * (gap - Fraction(5, 10 ** (len(texts[name]) - 1)))), 0)

    tables = [t for t in product(range(10), repeat=4) if sum(t) == 9]
    found, steps = reconstruct(Printed.of(9, texts), Progress()), []
    for counts, unfitted in found.nearest:
        names = {name for name in texts if stray(name, *counts)}
        assert {each.metric for each in unfitted} == names
        held = texts.keys() - names if found.suspects else ()
        rivals = [t for t in tables if not any(stray(name, *t) for name in held)]
        steps.append(max(stray(name, *counts) for name in texts))
        assert steps[-1] == min(max(stray(name, *t) for name in texts) for t in rivals)
    assert steps == sorted(steps)
    assert 1 <= len(steps) / max(len(found.suspects), 1) <= 2
    assert len(texts) > 1 or found.suspects == ()


def test_a_table_gives_a_figure_by_rounding_or_by_cutting_off():
    asked = product((9, 10), ("0.66", "0.67"), (False, True))
    found = [gives(Counts(2, 1, 0, 6), Printed.of(n, {"recall": t}), cut) for n, t, cut in asked]
    assert found == [False, True, True, False] + [False] * 4


@pytest.mark.parametrize(
    ("text", "value", "is_in_percent"),
    [("1", 1, False), ("1.5", 0.015, True), ("100", 1, True), ("100%", 1, True), ("0%", 0, True)],
)
def test_a_figure_above_1_is_a_percentage(text, value, is_in_percent):
    printed = Printed.of(1, {"npv": text})
    assert (float(printed.figures()[0].value), printed.is_in_percent) == (value, is_in_percent)
