"""Findings, many classes, the rows behind a cell, groups and rivals."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.data.slices import OneOf
from engine.studies.finding import REMARK, Finding, Place
from engine.studies.findings.study import Findings
from engine.studies.groups.study import Groups
from engine.text import msg
from gui.work.history import Work
from tests.support import SITE, csv_of, table

ANIMALS = "actual,cat,dog,fox\ncat,8,1,0\ndog,2,7,5\nfox,0,3,9\n"


def test_a_finding_leads_to_its_place_and_its_remedy(user):
    user.open("actual,score\n" + "1,0.1\n1,0.2\n0,0.8\n0,0.9\n" * 10)
    user.choose(user.dialog.form.choices["score_class"], "1")
    user.dialog.accept()
    first = user.tab(page="findings").tiles[0]
    assert "The scores look reversed" in first.text.text()
    first.go.click()
    assert user.canvas.axes.get_xlabel().startswith("False positive rate")
    first.remedy.click()
    assert user.counts() == ("20", "0", "0", "20")


def test_a_late_finding_can_come_first_and_one_click_makes_it_the_filter(user, monkeypatch):
    user.open()
    page, results = user.tab(page="findings"), user.session.finished
    late = Finding(
        "late", REMARK, msg("Findings"), Place("cell"), None, (OneOf(SITE, ("A",)),), True
    )
    monkeypatch.setattr(results[Groups], "findings", lambda: [late])
    results[Findings].take_in(results[Groups])
    user.session.studied.emit()
    user.wait()
    assert (page.tiles[0].finding, page.tiles[1].finding.severity) == (late, "caution")
    page.tiles[0].go.click()
    user.wait()
    assert (user.bench.top.count.text(), user.session.focus.page) == ("5 of 10 cases", "cases")


def test_a_large_grid_is_typed_in_and_shows_one_class_against_the_rest(user):
    user.open(ANIMALS)
    grid = user.bench.matrix.class_grid.table
    grid.setFocus()
    grid.setCurrentIndex(grid.model().index(1, 2))
    QTest.keyClick(grid, "2")
    QTest.keyClick(QApplication.focusWidget(), "5")
    assert user.metric("Accuracy").value == "43.6%"  # 24 of 55
    user.press("Return")
    assert user.rows(grid)[1] == ["2", "7", "25", "34"]
    user.do("undo")
    assert user.line("classes").get_xydata()[0].tolist() == [8 / 9, 8 / 10]
    user.choose(user.bench.matrix.positive, "dog")
    assert user.counts() == ("7", "7", "4", "17")


def test_the_table_of_classes_sorts_with_the_averages_at_its_foot(user):
    user.open(ANIMALS)
    panel = user.tab(page="classes", classes_view="table")
    panel.table.horizontalHeader().setSortIndicator(2, Qt.SortOrder.AscendingOrder)
    assert [row[0] for row in user.rows(panel)][:4] == ["dog", "fox", "cat", "Macro average"]
    user.pick(panel.copy.menu(), "Copy as Markdown")
    assert "| dog | 63.6% | 50.0% | 56.0% | 14 |" in QApplication.clipboard().text()


def test_classes_are_added_renamed_moved_merged_and_removed_and_all_of_it_undone(user):
    user.open(ANIMALS)
    user.do("classes")
    dialog = user.dialog
    dialog.add.click()
    dialog.names.currentItem().setText("owl")
    user.wait()
    dialog.up.click()
    assert user.session.project.classes.names == ("cat", "dog", "owl", "fox")
    dialog.remove.click()
    dialog.names.item(1).setSelected(True)
    dialog.merge.click()
    dialog.accept()
    assert user.counts() == ("8", "1", "2", "24")
    for _ in range(5):
        user.do("undo")
    assert user.rows(user.bench.matrix.class_grid)[1] == ["2", "7", "5", "14"]
    assert not user.session.project.is_what_if


def test_a_thousand_classes_stay_usable(user):
    counts = np.eye(1000, dtype=int) * 20
    counts[123, 876] = 7
    user.session.start_over(Work(table(counts)))
    assert user.rows(user.tab(page="classes", classes_view="confusions")) == [
        ["c123", "c876", "7", "25.9%"]
    ]
    user.page.table.picked.emit(0)
    assert user.bench.matrix.class_grid.table.currentIndex().data() == "7"


def test_the_top_confusion_of_the_digits_lists_its_nine_rows(user):
    digits = [*range(10)] * 20
    user.open(csv_of(actual=[*digits, *[7] * 9, 3], predicted=[*digits, *[2] * 9, 5]))
    confusions = user.tab(page="classes", classes_view="confusions")
    assert user.rows(confusions)[0][:3] == ["7", "2", "9"]
    corner = confusions.table.visualRect(confusions.table.model().index(0, 0)).center()
    QTest.mouseClick(confusions.table.viewport(), Qt.MouseButton.LeftButton, pos=corner)
    user.wait()
    assert [row[1:3] for row in user.rows(user.page)] == [["7", "2"]] * 9


def test_a_group_narrows_the_whole_window_visibly(user):
    user.open()
    user.type(user.bar.value, "0.6")
    panel = user.tab(page="groups")
    user.pick(panel.by.menu(), "site")
    assert [[*row[:2], row[-1]] for row in user.rows(panel)] == [
        ["A", "5", "Small group"],
        ["B", "5", "Small group"],
    ]
    panel.narrow.click()
    assert user.counts() == ("1", "1", "1", "2")
    assert (user.bench.top.filters[0].whole, user.bench.top.count.text()) == (
        "site = “A”",
        "5 of 10 cases",
    )
    user.bench.top.filters[0].click()
    assert user.counts() == ("3", "1", "1", "5")
