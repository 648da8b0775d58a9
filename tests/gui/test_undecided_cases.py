"""Undecided cases, clusters and the order of classes, as a user comes to them in the window."""

import pytest
from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.project import edits
from engine.project.rule import Floors
from engine.samples.catalogue import sample_project
from gui.cards.two_by_two import CellTile
from gui.work.history import Work
from tests.gui.test_nothing_clipped import faults
from tests.support import csv_of

SCORES = csv_of(
    actual="0001011011", score=[0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95]
)


def third(user):
    tiles = user.bench.matrix.findChildren(CellTile)
    return [tile.field for tile in tiles if tile.isVisible() and tile.code == "?"]


@pytest.mark.parametrize("layout", ["positive_first", "clinical"])
def test_the_third_column_comes_when_asked_for_and_takes_counts(user, layout):
    user.session.prefer(layout=layout)
    assert third(user) == []
    user.menu("Edit", "Show undecided")
    for field, text in zip(third(user), ("12", "7"), strict=True):
        user.type(field, text)
    user.wait()
    assert user.page.answer.whole.startswith(
        "16.0% are undecided. Recall is 94.0% (75.8% at worst)"
    )
    assert user.metric("Specificity, worst").value == "73.7%"
    assert user.rows(user.page.zones.zones)[1][:3] == ["Undecided", "12", "7"]
    assert (user.bench.matrix.two_by_two.total.whole, faults(user)) == ("119", [])
    QApplication.clipboard().setText(
        "9\t1\t4\n2\t8\t3" if layout != "clinical" else "9\t2\n1\t8\n4\t3"
    )
    user.cell("TP").field.setFocus()
    user.press("Ctrl+V")
    assert user.session.evaluation.zones == (9, 1, 2, 8, 4, 3)
    user.menu("Edit", "Show undecided")
    assert (third(user), user.page.plot.isVisible()) == ([], True)


def test_a_grey_zone_is_set_by_floors_then_typed_dragged_and_removed(user):
    user.open(SCORES)
    user.set_threshold("0.4")
    user.bar.add_zone.click()
    dialog = user.dialog
    dialog.recall.setText("lots")
    assert dialog.problem.text()
    dialog.recall.setText("100%")
    user.wait()
    assert dialog.zone.text() == "50.0% of the cases would be undecided, with 0.35 ≤ score < 0.85."
    dialog.accept()
    user.wait()
    assert (user.counts(), [f.text() for f in third(user)]) == (("2", "0", "0", "3"), ["3", "2"])
    user.type(user.bar.grey.high, "0.6")
    assert user.counts() == ("3", "0", "1", "3")
    user.type(user.bar.grey.low, "7")
    assert "cannot lie above" in user.bar.grey.low.problem
    user.bar.grey.low.finish()
    spread = user.page.picture.spread
    QTest.mouseClick(spread, Qt.MouseButton.LeftButton, pos=QPoint(0, 60))
    assert user.counts() == ("3", "0", "1", "0")
    QTest.mouseClick(spread, Qt.MouseButton.LeftButton, pos=QPoint(spread.width() * 3 // 5, 60))
    assert user.bar.grey.high.text() == "0.65"
    user.bar.grey.remove.click()
    user.wait()
    assert (user.bar.value.text(), third(user)) == ("0.4", [])


def test_a_repeated_patient_is_asked_about_and_the_answer_is_stated(user):
    user.open(csv_of(patient="aabbcd", actual="111000", predicted="110010"))
    dialog = user.dialog
    assert "“patient” repeats" in dialog.message.text() and not dialog.ok.isEnabled()
    user.choose(dialog.form.choices["cluster"], "patient")
    dialog.accept()
    user.wait()
    assert "The cases come from 4 values of “patient”" in user.bench.notice.text.whole
    assert "–" in user.metric("Recall").interval and user.metric("F1").interval == "withheld"


def test_dragging_a_class_gives_weighted_kappa_its_order(user):
    user.session.choose_field("agreement")
    user.open(
        csv_of(
            actual=["low", "mid", "high"] * 2,
            predicted=["low", "mid", "high", "mid", "mid", "high"],
        )
    )
    assert user.metric("Kappa, linear").value == "no order"
    user.bench.metrics.order.click()
    dialog = user.dialog
    dialog.names.model().moveRow(QModelIndex(), 0, QModelIndex(), 3)
    user.wait()
    assert dialog.order.text() == "Weighted kappa uses low < mid < high."
    assert user.metric("Kappa, linear").value == "0.800"
    dialog.ordered.click()
    assert user.metric("Kappa, linear").value == "no order"
    dialog.accept()


def test_a_file_of_markers_opens_as_all_of_them(user):
    user.session.choose_field("diagnostic")
    levels = {"CRP": [0.5, 1.5, 2.5, 7.5, 3.5, 9.5], "PCT": [1.2, 4.2, 2.2, 3.2, 5.2, 6.2]}
    user.open(csv_of(diagnosis="000111", age=[50, 61, 42, 57, 70, 66], **levels))
    dialog = user.dialog
    assert (dialog.reading.asked, dialog.compare.isVisible()) == ("score", False)
    user.choose(dialog.form.choices["score"], "CRP")
    assert dialog.compare.text() == "Compare with PCT"
    dialog.accept()
    user.wait()
    assert user.session.project.dataset.cases.model_names == ("CRP", "PCT")


@pytest.mark.parametrize(("language", "field"), [("en", "diagnostic"), ("ja", "inspection")])
def test_nothing_is_clipped_with_a_grey_zone(user, language, field):
    user.session.prefer(language=language)
    user.session.choose_field(field)
    user.session.start_over(Work(sample_project("markers", user.session.words)))
    user.session.request(lambda project: edits.fit_grey_zone(project, Floors(0.95, 0.95)))
    user.wait()
    assert faults(user) == []
    user.page.charts[0].click()
    user.wait()
    assert (user.page.plot.isVisible(), faults(user)) == (True, [])
