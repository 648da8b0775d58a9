"""From four counts: the likely curve, its what-ifs, the cases beside it, and the fields."""

import re

import pytest
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks import driving

LEFT = Qt.MouseButton.LeftButton
OWN, MOVED = ("47", "3", "8", "42"), ("≈49", "≈1", "≈14", "≈36")


@pytest.mark.parametrize(
    ("chart", "own", "there"),
    [("tradeoff", (0.94, 47 / 55), (0.98, 0.78)), ("roc", (0.16, 0.94), (0.28, 0.98))],
)
def test_dragging_the_point_is_a_what_if_with_its_price(user, chart, own, there):
    user.tab(chart=chart)
    QTest.mousePress(user.canvas, LEFT, pos=user.pixel(*own))
    assert (user.counts(), user.session.is_unsaved) == (OWN, False)
    QTest.mouseMove(user.canvas, user.pixel(*there))
    QTest.mouseRelease(user.canvas, LEFT, pos=user.pixel(*there))
    assert (user.counts(), user.metric("Recall").value) == (MOVED, "≈98.0%")
    assert user.page.answer.whole.startswith(
        "A looser threshold would catch about 2 more, with about 6 more false alarms."
    )
    assert tuple(user.line("own").get_xydata()[0]) == pytest.approx(own)
    user.bench.matrix.back.click()
    assert (user.counts(), user.bench.matrix.back.isVisible()) == (OWN, False)


def test_each_key_on_the_slider_reaches_the_next_case(user):
    user.bar.slider.setFocus()
    for keys, found in (
        ("Right", "48"),
        ("Right", "49"),
        ("End", "50"),
        ("Left", "49"),
        ("Home", "0"),
    ):
        user.press(keys)
        assert user.counts()[0] == f"≈{found}"


def test_a_goal_is_reached_from_counts(user):
    user.reach("Recall", "98")
    assert user.counts() == MOVED


def test_beta_moves_the_best_point_and_the_goal_goes_there(user):
    user.tab(metric="fbeta")
    before = user.line("best").get_xydata()[0].copy()
    user.session.set_stakes(beta=0.5)
    best = user.line("best").get_xydata()[0]
    assert best[0] < before[0] - 0.1
    user.reach("The highest Fβ (β = 0.5)")
    assert user.point() == pytest.approx(tuple(best))


def test_typing_ends_a_drag_so_that_no_estimate_becomes_a_count(user):
    user.bar.slider.setValue(900)
    user.type("TP", "5")
    assert (user.counts(), user.session.project.is_what_if) == (("5", *OWN[1:]), False)


def test_the_slider_follows_a_drag_from_its_track(user):
    slider = user.bar.slider
    start, end = (QPoint(round(along * slider.width()), slider.height() // 2) for along in (0.2, 1))
    QTest.mousePress(slider, LEFT, pos=start)
    QTest.mouseMove(slider, end)
    QTest.mouseRelease(slider, LEFT, pos=end)
    assert user.counts()[0] == "≈50"


def test_the_shortcut_to_the_matrix_selects_the_first_count(user):
    user.cell("TN").field.setFocus()
    user.press("Ctrl+1")
    QTest.keyClicks(QApplication.focusWidget(), "50")
    assert user.counts()[0] == "50"


def test_locked_totals_move_cases_as_they_are_typed(user):
    user.bench.matrix.lock.click()
    user.type("FN", "12")
    assert user.counts() == ("38", "12", "8", "42")
    user.type("FN", "120")
    assert "at most 50" in user.problem()
    user.press("Tab")
    assert sum(map(int, user.counts()[:2])) == 50


def test_the_dots_follow_the_counts_and_the_selected_metric(user):
    user.session.look_at(metric="specificity")
    shown = user.page.picture.dots.shown
    assert (shown.dots.decided(), shown.lit) == ((47, 3, 8, 42), {"FP", "TN"})
    assert shown.captions[0] == "50 “spam”: 47 caught, 3 missed"


def test_the_bells_and_the_histogram_can_be_dragged(user):
    spread = user.page.picture.spread
    user.menu("View", "Plot layers", "The assumed scores")
    QTest.mouseClick(spread, LEFT, pos=QPoint(spread.width() - 1, 200))
    assert user.counts() == ("≈0", "≈50", "≈0", "≈50")
    user.do("undo")
    user.open()
    QTest.mouseClick(spread, LEFT, pos=QPoint(round(0.75 * spread.width()), 200))
    assert (spread.isVisible(), user.counts()) == (True, ("2", "2", "0", "6"))


def test_the_plot_is_framed_anew_once_the_typing_pauses(user):
    for cell, text in (("TP", "995"), ("TN", "995")):
        user.type(cell, text)
    user.wait()
    assert user.canvas.axes.get_xlim()[0] > 0.9


@pytest.mark.parametrize(
    ("field", "first", "chart"),
    [
        ("Diagnostic test", ("Sensitivity", "94.0%", "47/50"), "roc"),
        ("Inspection", ("Miss rate", "6.0%", "3/50"), "rates"),
        ("Agreement", ("Positive agreement", "94.0%", "47/50"), "heat_map"),
    ],
)
def test_a_field_sets_the_words_the_metrics_and_the_plot_and_is_remembered(
    user, field, first, chart
):
    user.pick(user.bench.top.field_of_work.menu(), field)
    driving.discard(user.window)
    user.start()
    row = user.metrics()[0]
    assert ((row.name, row.value, row.fraction), user.page.plot.chart.id) == (first, chart)
    assert user.counts() == OWN


def test_agreement_speaks_of_no_truth_and_no_predictive_value(user):
    user.pick(user.bench.top.field_of_work.menu(), "Agreement")
    texts = [user.page.answer.whole, *user.plotted_texts(), *user.page.picture.dots.shown.captions]
    for row in user.metrics():
        user.session.look_at(metric=row.estimate.metric.id)
        texts.append(user.explanation().partition("Also called")[0])
    user.bench.metrics.more.click()
    assert re.findall("(?i)actual|truth|correct|missed", " ".join(texts)) == []
    assert {"precision", "npv"}.isdisjoint(row.estimate.metric.id for row in user.metrics())


def test_the_clinical_vocabulary_of_version_1_is_kept(user):
    driving.discard(user.window)
    QSettings().setValue("clinical", "True")
    user.start()
    assert user.metrics()[0].name == "Sensitivity"


def test_renamed_axes_reach_the_grid_and_a_copy(user):
    user.do("axes")
    for field, name in zip(user.dialog.fields, ("Biopsy", "<b>MRI"), strict=True):
        field.setText(name)
    user.dialog.accept()
    assert user.bench.matrix.two_by_two.heads[0].whole == "<b>MRI: spam"
    user.do("copy_matrix")
    assert QApplication.clipboard().text().startswith("Biopsy ↓ / <b>MRI →")


def test_filters_are_made_in_a_dialog_and_shown_as_chips(user):
    user.open()
    user.bench.top.add_filter.click()
    dialog = user.dialog
    user.choose(dialog.field, "site")
    dialog.values.item(1).setCheckState(Qt.CheckState.Checked)
    dialog.accept()
    user.do("filter")
    dialog = user.dialog
    user.choose(dialog.field, "old")
    user.choose(dialog.test, "lies between")
    dialog.low.setText("5")
    dialog.accept()
    assert "There is no case" in dialog.problem.text()
    dialog.low.setText("0.4")
    dialog.accept()
    assert [chip.whole for chip in user.bench.top.filters] == ["site = “B”", "old ≥ 0.4"]
    assert user.counts() == ("2", "0", "0", "1")
