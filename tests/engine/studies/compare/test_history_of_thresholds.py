"""A model's history, where the months differ in their rule, their cases or their classes."""

import pytest

from engine.project import edits
from engine.stats.thresholds.targets import Target
from engine.studies.compare.history import History, HistoryView
from engine.studies.thresholds.targets import set_target
from tests.engine.studies.compare.subjects import BLANK, UNSURE, calls, clustered, has, weighted
from tests.engine.studies.written import EN, Written, values
from tests.support import scored, study

# Recall is 0.9 at a threshold of 0.5, and 0.6 at one of 0.7.
SCORED = scored([1, 1, 1, 0, 0], [0.8, 0.6, 0.2, 0.6, 0.2], [60, 30, 10, 20, 80])


def month(tp, more=(), **options):
    return calls({(1, 1): tp, (1, 0): 100 - tp, (0, 1): 20, (0, 0): 180} | dict(more), **options)


def months(first, *later):
    """They are named data, data 2 and so on."""
    for each in later:
        first = edits.add_dataset(first, each, "")
    return first


@pytest.mark.parametrize(("is_what_if", "cut", "recall"), [(False, 0.5, 0.9), (True, 0.7, 0.6)])
def test_each_month_keeps_its_threshold_unless_todays_is_tried(is_what_if, cut, recall):
    project = edits.set_threshold(months(edits.set_threshold(SCORED, 0.5), SCORED), 0.7)
    project = months(edits.record_rules(project), SCORED).with_settings(HistoryView(is_what_if))
    written = Written(project, History)
    rows, found = written.tables[0].values(), written.json["history"]
    assert [row["Threshold"].text for row in rows] == [str(cut), "0.7", "0.7"]
    assert [each["threshold"] for each in found["datasets"]] == [cut, 0.7, 0.7]
    assert [each["metrics"]["recall"]["value"] for each in found["datasets"]] == [recall, 0.6, 0.6]
    said = "What-if: every data set", "no clear trend", "needs three", "that was in force"
    assert tuple(has(written.text, *said)) == (said[:2] if is_what_if else said[2:])
    assert (found["what_if"], len(written.headlines)) == (is_what_if, 2 * is_what_if)
    assert written.text.startswith(EN(written.study.answer))


def test_a_threshold_that_never_changed_has_no_column_and_no_what_if():
    written = Written(months(SCORED, SCORED).with_settings(HistoryView(True)), History)
    assert values(written.tables[0]["data"]) == pytest.approx([200, 0.5, 0.9, 0.8, 90 / 110])
    assert (written.json["history"]["what_if"], written.headings) == (False, ["History"])
    assert "thresholds" not in written.json["history"]["datasets"][0]


def test_a_month_without_the_model_in_view_is_left_out():
    project = months(month(90, names="z"), month(80), month(70))
    assert list(Written(project, History).tables[0]) == ["data 2", "data 3"]


@pytest.mark.parametrize(("change", "why"), [(weighted, "The cases are"), (clustered, "Some")])
def test_one_month_that_is_no_plain_sample_withholds_the_trend(change, why):
    written = Written(months(change(month(95)), month(80), month(65)), History)
    assert written.text.startswith(f"No trend was tested. {why}")
    assert (written.findings, written.json["history"]["trends"]) == ({}, {})


def test_blanks_have_a_column_and_count_against_the_trend():
    written = Written(months(*(month(90, {(1, BLANK): n}) for n in (0, 20, 50))), History)
    assert values(written.tables[0]["data 3"])[:2] == [350, 50]
    assert written.text.startswith("Recall is falling, by about 15 points")
    assert ("no call" in written.text, list(written.findings)) == (True, ["falling_trend"])
    row = Written(months(month(90), month(90, {(1, UNSURE): 20})), History).tables[0]["data 2"]
    assert {20 / 320, 90 / 120} < set(values(row))


def test_many_classes_are_followed_in_accuracy():
    later = (calls({(0, 0): n, (0, 1): 100 - n, (1, 1): 100}, "xyz") for n in (90, 70, 50))
    written = Written(months(*later), History)
    assert [each.id for each in written.study.metrics] == ["accuracy", "macro_f1", "mcc"]
    assert written.text.startswith("Accuracy is falling, by about 10 points")
    assert [row.estimate.value for row in written.study.trend(EN).rows] == [0.95, 0.85, 0.75]


@pytest.mark.parametrize(
    ("target", "metrics"),
    [
        (("fnr", "<=", 0.1), "prevalence specificity precision fnr"),
        (("precision", ">=", 0.1), "prevalence recall specificity precision"),
        (("mcc", ">=", 0.1), "prevalence recall specificity precision mcc"),
    ],
)
def test_a_goal_is_followed_in_its_own_terms(target, metrics):
    history = study(set_target(months(month(90), month(80)), Target(*target)), History)
    assert [each.id for each in history.metrics_in(EN)] == metrics.split()
    forest = history.trend(EN)
    assert (forest.metric.id, history.trend(EN, "fpr").metric.id) == (target[0], "specificity")
    assert not any(row.is_small or row.does_worse for row in forest.rows)
