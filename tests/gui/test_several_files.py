"""Folders of logs, and the questions that files from the field raise, in the window."""

from functools import partial

import numpy as np
import pytest

from engine.project import edits
from tests.gui.test_nothing_clipped import faults
from tests.support import calibrated, csv_of

TRUTH, SCORES = calibrated(np.random.default_rng(0), 500)


def write_day(folder, day, name=None):
    rows = slice(100 * day, 100 * day + 100)
    text = csv_of(id=range(500)[rows], actual=TRUTH[rows].astype(int), score=SCORES[rows].round(5))
    (path := folder / (name or f"day{day}.csv")).write_text(text)
    return path


@pytest.fixture
def logs(user):
    (folder := user.folder / "October").mkdir()
    return [write_day(folder, day) for day in range(3)]


def total(user):
    user.wait()
    return user.session.evaluation.matrix.total


def test_dropped_logs_are_one_data_set_and_a_reload_takes_in_a_new_one(user, logs):
    user.window.opener.open_several(logs)
    assert (total(user), user.dialog, user.session.project.dataset.name) == (300, None, "October")
    user.set_threshold("0.3")
    assert {row[0] for row in user.rows(user.tab(page="groups"))} == {each.name for each in logs}
    write_day(logs[0].parent, 3)
    user.do("reload")
    assert (total(user), user.session.evaluation.threshold) == (400, 0.3)


def test_a_reload_of_some_of_the_files_takes_in_no_others(user, logs):
    user.window.opener.open_several(logs[:2])
    user.wait()
    user.do("reload")
    assert total(user) == 200


def test_a_repeat_is_named_and_left_out(user, logs):
    write_day(logs[0].parent, 1, "day1 - Copy.csv")
    user.window.opener.open(logs[0].parent)
    user.wait()
    assert "“day1 - Copy.csv” repeats" in user.dialog.message.text()
    user.choose(user.dialog.form.choices["skip"], "Leave out “day1 - Copy.csv”")
    user.dialog.accept()
    assert total(user) == 300
    user.do("reload")
    assert (total(user), user.dialog) == (300, None)


def test_months_are_pooled_and_the_pool_is_no_month(user, logs):
    user.window.opener.open(logs[0])
    for path, cases in zip(logs[1:], (200, 300), strict=True):
        user.wait()
        user.window.opener.updates.add(path)
        user.wait()
        user.do("pool")
        assert total(user) == cases and faults(user) == []
    names = [each.name for each in user.session.project.datasets]
    assert sorted(names) == ["All data sets", "day0", "day1", "day2"]
    user.session.request(partial(edits.show_dataset, name="day2"))
    user.wait()
    assert len(user.rows(user.tab(page="compare", compare_view="over_time").section)) == 3


@pytest.mark.parametrize(
    ("text", "row", "choice", "cases"),
    [
        (
            "actual,score\ngood,.1\ngood,.2\ndent,.8\nburr,.7\n",
            "negative",
            "“good”: all others are positive",
            4,
        ),
        (
            "label,output\ncat,**Cat**\ndog,It is a dog.\ndog,Sorry!\n",
            "find_class",
            "Find the class that each names",
            2,
        ),
        ("actual,score\n0,1\n0,2\n1,8\n1,7\n1,999\n", "missing", "999 means no value", 4),
        ("Karte,yes,no\nyes,4,2\nno,1,5\n", "rows", "Predicted classes", 12),
        ("cut,TP,FN,FP,TN\n1,9,1,5,5\n2,7,3,2,8\n3,4,6,0,10\n", "pool", "cut = 2", 20),
    ],
    ids=["negative", "find_class", "missing", "rows", "cut-off"],
)
def test_each_question_is_answered_in_one_choice(user, text, row, choice, cases):
    user.open(text)
    assert not user.dialog.ok.isEnabled()
    user.choose(user.dialog.form.choices[row], choice)
    user.dialog.accept()
    assert total(user) == cases


def test_a_month_from_one_file_is_pooled_with_one_from_a_folder(user, logs):
    user.window.opener.open(write_day(user.folder, 4))
    user.wait()
    user.window.opener.updates.add(logs[0].parent)
    user.wait()
    user.do("pool")
    assert total(user) == 400
