"""Groups among very many classes, at the edges of quartiles, and by dates or a model's output."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics as sk

from engine.data.cases import Cases, Model
from engine.data.slices import AnsweredBy, Between, Bound, Field, Not, OneOf
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.thresholds.targets import Target
from engine.studies.groups.grouping import GroupBy, group_by, with_date_order
from engine.studies.groups.slices.facets import divisions, searched_columns
from engine.studies.groups.study import Groups
from engine.studies.thresholds.targets import set_target
from engine.system.progress import Progress
from tests.engine.studies.groups.making import with_columns
from tests.engine.studies.written import Written, share
from tests.support import SITE, study

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def plain(columns, size):
    calls = (np.arange(size) % 2).astype(np.int16)
    return with_columns(Cases(("no", "yes"), calls, (Model("m", calls),)), columns)


@pytest.mark.parametrize("classes", [64, 65])
@pytest.mark.parametrize("kind", ["plain", "weighted", "clustered"])
def test_a_group_among_very_many_classes_has_the_figures_of_its_own_cases(classes, kind):
    actual = np.array([5, 5, 40, 40, 63, 63, 7, 9, 9, 9], np.int16)
    called = np.array([5, 40, 40, 40, 2, -1, 7, 9, 9, 7], np.int16)
    repeats, weights = np.arange(1, 11), 1.0 + np.arange(10) % 3 if kind == "weighted" else None
    cases = Cases(tuple(map(str, range(classes))), actual, (Model("m", called),), repeats)
    cases = replace(
        cases, weights=weights, clusters=np.arange(10) // 2 if kind == "clustered" else None
    )
    project = group_by(with_columns(cases, {"site": list("AAAAAABBBB")}, None), SITE)
    group = study(project, Groups).groups[0]
    assert [list(each[[5, 40, 63]]) for each in (group.all_cases, group.cases, group.right)] == [
        [3, 7, 11],
        [3, 7, 5],
        [1, 7, 0],
    ]
    assert (group.total, group.counts) == (15, None)
    amounts, sides = (
        (repeats if weights is None else repeats * weights)[:5],
        (actual[:5], called[:5]),
    )
    assert group.fractions["accuracy"] == (amounts[[0, 2, 3]].sum(), amounts.sum())
    expected = sk.f1_score(*sides, average="macro", sample_weight=amounts)
    assert group.estimates["macro_f1"].value == pytest.approx(expected)
    found = group.estimates["accuracy"]
    assert ((found.value, found.low, found.high) == share(8, 15)) == (kind == "plain")
    assert (found.method == "weighted") == (kind == "weighted")


def test_a_value_on_the_edge_of_a_quartile_belongs_to_the_lower_one():
    numbers = [f"{n}.5" for n in range(40)] + [""] * 2
    project = plain({"age": numbers}, 42)
    dataset, rows = project.dataset, np.arange(42)
    [found], _ = divisions(dataset, searched_columns(dataset), rows, {}, Progress())
    assert list(found.codes) == list(rows // 10)
    for code, condition in enumerate(found.conditions):
        assert list(dataset.meeting(condition)) == list(rows // 10 == code)
    groups = study(group_by(project, Field("age", "quartile")), Groups).groups
    titles = ["Q1 (≤9.5)", "Q2 (9.5<x≤19.5)", "Q3 (19.5<x≤29.5)", "Q4 (>29.5)"]
    assert [(each.title, each.total) for each in groups[:4]] == [(t, 10) for t in titles]


@pytest.mark.parametrize(
    ("condition", "sizes"),
    [
        (lambda month: OneOf(month, ("2024-02",)), [5, 3]),
        (lambda month: Not(OneOf(month, ("2024-02",))), [5, 7]),
        (lambda month: Between(Field("day", order="dmy"), Bound("2024-02-15")), [2, 7]),
    ],
)
def test_a_new_order_of_day_and_month_reaches_the_filters_on_that_column(condition, sizes):
    days = ["02/01/2024"] * 3 + ["03/02/2024"] * 5 + ["04/03/2024"] * 2
    month, other = Field("day", "month", order="dmy"), Field("due", "month", order="dmy")
    kept = AnsweredBy("m", False), OneOf(other, ("2024-02",))
    project = plain({"day": days, "due": ["01/02/2024"] * 10}, 10)
    project = edits.set_filter(group_by(project, other), (condition(month), *kept))
    changed = with_date_order(project, "day", "mdy")
    assert [Evaluation(each).case_count.total for each in (project, changed)] == sizes
    assert (changed.view.slice[1:], changed.settings(GroupBy).field) == (kept, other)
    assert with_date_order(project, "day", None).view == project.view


@pytest.mark.parametrize("column", ["call", "risk", "copy"])
def test_groups_are_not_tested_where_they_are_the_models_own_output(opened, column):
    rows = "1,1,0.9,a\n" * 30 + "1,0,0.2,b\n" * 10 + "0,0,0.2,b\n" * 30 + "0,1,0.9,a\n" * 10
    options = "--predicted", "call", "--score", "risk", "--by", column
    written = Written(opened("actual,call,risk,copy\n" + rows, *options), Groups)
    is_output = column != "copy"
    assert ("a model’s own output, so its groups differ by design" in written.text) == is_output
    assert ("were not tested" in written.text, not written.findings) == (is_output, is_output)


@pytest.mark.parametrize(("metric", "value"), [("recall", 40 / 60), ("f1", 80 / 105)])
def test_a_groups_blanks_count_against_its_goal_and_no_others(opened, metric, value):
    rows = "".join(f"{s},1,1\n" * 40 + f"{s},0,0\n" * 40 + f"{s},0,1\n" * 5 for s in "AB")
    project = opened("site,actual,predicted\n" + rows + "A,1,\n" * 20, "--by", "site")
    groups = study(set_target(project, Target(metric, ">=", 0.8)), Groups).groups
    assert groups[0].outcomes[0].estimate.value == pytest.approx(value)
    assert [each.outcomes[0].status for each in groups] == ["missed", "met"]


def test_groups_whose_cases_are_all_undecided_are_still_listed(opened):
    text = "site,actual,score\n" + "A,1,0.6\nA,0,0.4\nB,1,0.5\nB,0,0.3\n"
    written = Written(opened(text, "--by", "site", "--grey", "0.1,0.9"), Groups)
    assert list(written.tables[0]) == ["A", "B"]


def test_a_weighted_group_with_no_score_at_all_misses_its_goal(opened):
    text = "site,actual,score,w\n" + "A,1,0.9,1\nA,0,0.1,2.5\nB,1,,1.5\nB,0,,4\n" * 5
    project = opened(text, "--score", "score", "--by", "site", "--weight", "w")
    groups = study(set_target(project, Target("recall", ">=", 0.8)), Groups).groups
    assert [each.outcomes[0].estimate.value for each in groups] == [1, 0]
