"""The groups' tables, plot and JSON, the folds, and the column that is first suggested."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from engine.data.cases import Cases, Model
from engine.data.slices import Field
from engine.present.charts.trend import Series
from engine.project import edits
from engine.stats.metrics.two_class import RECALL
from engine.stats.thresholds.targets import Target
from engine.studies.groups.folds import Folds
from engine.studies.groups.grouping import GroupBy, compare_groups_on, group_by
from engine.studies.groups.study import Groups
from engine.studies.groups.suggestion import suggested_field
from engine.studies.groups.tables import GroupTables
from engine.studies.thresholds.targets import set_target
from engine.text.errors import InputError
from tests.engine.studies.groups.making import grouped, with_columns
from tests.engine.studies.written import EN, Written, by_name, texts
from tests.support import SITE, calibrated, scored

SITES = {"A": (90, 10, 10, 90), "B": (50, 50, 10, 90), "C": (8, 1, 2, 18)}
MONTHS = ["2026-01-05", "2026-02-05"]
THREE = {"A": [[9, 1, 0], [0, 9, 1], [1, 0, 9]], "B": [[9, 2, 0], [0, 7, 1], [1, 0, 9]]}


def tables_of(written, metric=RECALL):
    return GroupTables(written.study, written.page.tables, written.page.field, metric)


@pytest.mark.parametrize(
    ("groups", "field", "titles", "first"),
    [
        (SITES, "ml", "Accuracy, Precision, Recall, Specificity, F1", "recall"),
        (THREE, "ml", "Accuracy, Balanced accuracy, F1 score, macro average, MCC, Cohen’s kappa", "accuracy"),
        ({"A": SITES["A"]}, "inspection", "Miss rate, Over-detection rate, Reject rate, Precision, Accuracy", "fnr"),
        ({"A": SITES["A"], "B": (90, 10, 60, 40)}, "ml", "Accuracy, Precision, Recall, Specificity, F1", "specificity"),
        ({"A": (9, 1, 0, 0), "": (0, 0, 1, 9)}, "inspection", "Miss rate", "fnr"),
        ({"A": (9, 1, 1, 9, 2)}, "ml", "Share undecided, Recall, Recall, worst case, Specificity, Specificity, worst case", "recall"),
    ],
)  # fmt: skip
def test_the_table_has_a_few_metrics_of_which_none_repeats_another(groups, field, titles, first):
    written = Written(grouped(groups), Groups, field)
    assert ", ".join(written.tables[0]["A"]) == f"Cases, {titles}"
    assert written.pictures[0].scene.forest.metric.id == first


def test_the_groups_are_ranked_by_the_chosen_metric_or_else_by_that_of_a_goal():
    alike = grouped({"A": (9, 1, 3, 7), "B": (18, 2, 6, 14), "C": (0, 0, 0, 9), "D": (7, 3, 0, 9)})
    aimed = set_target(alike, Target("npv", ">=", 0.5))
    for project, metric, order in (
        (alike, "recall", "DBAC"),  # Of equals the larger comes first, and one with no figure last.
        (aimed, "npv", "DBAC"),
        (compare_groups_on(aimed, "fdr"), "fdr", "BADC"),
    ):
        forest = Written(project, Groups).pictures[0].scene.forest
        assert (forest.metric.id, "".join(row.name for row in forest.rows)) == (metric, order)


def test_the_plot_marks_small_and_worse_groups_against_the_figure_of_all():
    written = Written(edits.narrow_to_group(grouped(SITES), SITE, "A"), Groups)
    [picture], forest = written.pictures, written.page.scene.forest
    assert picture.title == "Recall by site"
    assert picture.scene.forest == forest
    assert forest.overall == 148 / 209
    expected = [("B", 0.5, False, True), ("C", 8 / 9, True, False), ("A", 0.9, False, False)]
    assert [(r.name, r.estimate.value, r.is_small, r.does_worse) for r in forest.rows] == expected
    assert not isinstance(forest, Series)
    assert written.blocks[1].caption == "Results by site, weakest first"
    assert "targets" not in written.json["groups"]["A"]()


@pytest.mark.parametrize(
    ("field", "cells", "names"),
    [
        (Field("d", "weekday"), ("2026-10-05", "2026-10-09"), ["Mon", "Fri"]),
        (Field("d", cuts=("5",)), ("1", "9"), ["<5", "≥5"]),
    ],
)
def test_weekdays_and_ranges_are_plotted_in_their_order_without_the_blanks(field, cells, names):
    written = Written(grouped(dict(zip((*cells, ""), SITES.values(), strict=True)), field), Groups)
    forest = written.pictures[0].scene.forest
    assert ([row.name for row in forest.rows], forest.places) == (names, (0, 1))
    assert list(written.tables[0]) == [names[1], "(blank)", names[0]]


def test_the_overview_has_fractions_that_are_marked_where_they_are_estimates():
    plain, weighed = (Written(grouped(SITES, weights=w), Groups) for w in (None, (3, 1)))
    rows = [by_name(tables_of(each).overview([]))["B"] for each in (plain, weighed)]
    expected = [(200, "50/100"), (200, "≈50/≈200")]
    assert [(row["Cases"].value, row["n/N"].text) for row in rows] == expected
    whole = tables_of(plain).whole([RECALL])
    assert [(column.title, column.kind) for column in whole.columns] == [
        *(("site", "text"), ("Cases", "number"), ("Recall", "estimate")),
        *((title, "number") for title in ("TP", "FN", "FP", "TN", "Corrected p")),
        ("Note", "text"),
    ]
    assert texts(by_name(whole)["B"])[2:] == ["50", "50", "10", "90", "< 0.001", "Does worse"]
    missed = Written(set_target(grouped(SITES), Target("recall", ">=", 0.6)), Groups)
    assert by_name(tables_of(missed).overview([]))["B"]["Note"].text == "Does worse · Not met"


def test_groups_are_held_against_the_others_auc_when_that_is_chosen():
    truth, scores = calibrated(np.random.default_rng(0), 400)
    site = np.arange(400) % 2
    scores[site == 1] = np.random.default_rng(1).random(200)
    written = Written(compare_groups_on(scored(truth, scores, groups=site), "roc_auc"), Groups)
    other, own = (metrics.roc_auc_score(truth[site == g], scores[site == g]) for g in (0, 1))
    assert f"“g1” does worse. ROC AUC is {own:.3f}, against {other:.3f} elsewhere" in written.text
    assert written.tables[0]["g1"]["ROC AUC"].value == pytest.approx(own)
    assert "unpaired DeLong" in written.methods


def test_a_column_that_makes_no_groups_is_refused_or_else_explained():
    project, wrong = grouped(SITES), Field("site", "month")
    with pytest.raises(InputError):
        group_by(project, wrong)
    written = Written(project.with_settings(GroupBy(wrong)), Groups)
    none = Written(group_by(project, None), Groups)
    assert "“site”" in EN(written.study.problem) and none.study.problem is None
    assert (written.blocks, written.json, list(none.study.columns())) == ([], {}, [])


@pytest.mark.parametrize(
    ("column", "names", "are_folds"),
    [("cv", "AB", True), ("part", ("Fold1", "Fold2"), True), ("part", ("Fold1", "B"), False), ("scaffold", "AB", False)],
)  # fmt: skip
def test_folds_are_known_by_the_name_of_their_column_or_of_them_all(column, names, are_folds):
    folds = dict(zip(names, ((6, 4, 0, 0), (27, 3, 1, 9)), strict=True))
    written = Written(grouped(folds, column), Folds)
    assert (written.headings, bool(written.json)) == (["Across the folds"] * are_folds, are_folds)
    if are_folds:
        expected = {"pooled": 33 / 40, "mean": 0.75, "sd": 0.3 / 2**0.5, "folds": 2}
        assert written.json["folds"]["recall"] == pytest.approx(expected)
        assert "specificity" not in written.json["folds"]  # One fold has no negatives.


@pytest.mark.parametrize(
    ("columns", "suggested"),
    [
        ({"colour": "rgb", "line": "xy", "when": MONTHS}, Field("line")),
        ({"when": MONTHS, "colour": "abcdefghijkl"}, Field("colour")),
        ({"colour": "abcdefghijklm", "line": "x", "when": MONTHS}, Field("when", "month")),
        ({"operator": "xy", "correct": "yn", "m": "01", "size": range(60)}, None),
    ],
)
def test_a_line_is_suggested_then_a_column_of_few_values_then_the_month(columns, suggested):
    actual = np.arange(60, dtype=np.int16) % 2
    cells = {name: np.resize(list(each), 60) for name, each in columns.items()}
    dataset = with_columns(Cases(("0", "1"), actual, (Model("m", actual),)), cells).dataset
    assert suggested_field(dataset) == suggested
    assert suggested_field(replace(dataset, table=None)) is None
