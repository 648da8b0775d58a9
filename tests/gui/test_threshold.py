"""One threshold, linked everywhere. The file's scores are in conftest.py."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from engine.present.charts.catalogue import CHARTS
from engine.present.fields_of_work import FIELDS


@pytest.fixture
def bar(user):
    user.open()
    return user.bar


@pytest.mark.parametrize(
    ("chart", "places"),
    [
        ("tradeoff", [(0.5, 1), (0.75, 0.75), (1, 0.57)]),
        ("roc", [(0, 0.5), (0.17, 0.75), (0.5, 1)]),
        ("threshold", [(0.75, 0.5), (0.6, 0.5), (0.28, 0.5)]),
        ("distribution", [(0.75, 0.1), (0.6, 0.1), (0.28, 0.1)]),
        ("gain", [(0.2, 0.5), (0.4, 0.75), (0.7, 1)]),
    ],
)
def test_dragging_on_a_plot_moves_the_threshold_in_one_undo_step(user, bar, chart, places):
    user.tab(chart=chart)
    start, middle, end = (user.pixel(*place) for place in places)
    QTest.mousePress(user.canvas, Qt.MouseButton.LeftButton, pos=start)
    assert user.counts() == ("2", "2", "0", "6")
    QTest.mouseMove(user.canvas, middle)
    assert user.counts() == ("3", "1", "1", "5")
    QTest.mouseMove(user.canvas, end)
    QTest.mouseRelease(user.canvas, Qt.MouseButton.LeftButton, pos=end)
    assert user.counts() == ("4", "0", "3", "3")
    assert 0.25 < float(bar.value.text()) <= 0.3
    user.do("undo")
    assert (bar.value.text(), user.counts()) == ("0.5", ("3", "1", "2", "4"))


def test_hovering_reads_out_and_changes_nothing(user, bar):
    QTest.mouseMove(user.canvas, user.pixel(0.75, 0.75))
    assert user.page.note.whole == "Threshold 0.65: precision 75.0%, recall 75.0%"
    assert bar.value.text() == "0.5"


def test_typing_stepping_and_sliding(user, bar):
    user.type(bar.value, "0.7")
    assert (user.counts(), bar.slider.value()) == (("2", "2", "1", "5"), 333)
    user.press("Up")
    assert (bar.value.text(), user.point()) == ("0.8", (0.5, 1))
    bar.slider.setValue(900)
    assert (bar.value.text(), user.counts()) == ("0.15", ("4", "0", "5", "1"))
    user.do("swap")
    assert (bar.rule.text(), user.counts()) == ("score <", ("1", "5", "0", "4"))


def test_editing_measured_counts_is_a_marked_what_if_with_one_click_back(user, bar):
    assert user.metric("ROC AUC").value == "0.833"
    user.type("TP", "30")
    assert user.page.answer.whole.startswith("What-if")
    assert "ROC AUC" not in [row.name for row in user.metrics()]
    assert (bar.value.text(), user.page.plot.caption.items) == ("", ())
    assert len(user.line("curve").get_xdata()) == 11
    user.bench.top.what_if.click()
    assert user.counts() == ("3", "1", "2", "4")


def test_find_best_says_whether_the_threshold_will_hold(user, bar):
    user.reach("The highest F1")
    assert (bar.value.text(), user.metric("F1").value) == ("0.65", "75.0%")
    assert "On new cases, expect F1 score of about" in user.page.note.whole


def test_a_goal_that_cannot_be_proven_says_what_it_would_take(user, bar):
    dialog = user.goal("Recall", "99")
    offered = dialog.thresholds
    assert [option.isVisible() for option in offered.options] == [True, False]
    assert "with no safety margin" in offered.options[0].text()
    assert "381" in offered.lack.text()  # The least n for which n / (n + 1.96²) reaches 0.99.
    offered.options[0].click()
    dialog.accept()
    assert user.counts() == ("4", "0", "3", "3")


def test_a_changed_cost_moves_the_threshold_only_when_it_is_chosen_again(user, bar):
    user.reach("The least cost", "1", "5")
    assert bar.value.text() == "0.8"
    user.tab(page="plan").section.costs.click()
    user.dialog.form.miss.amount.setText("100")
    user.dialog.accept()
    user.wait()
    assert bar.value.text() == "0.8"
    assert "when a false alarm cost 5 and a miss 1" in user.page.section.text.toPlainText()
    user.reach("The least cost")
    assert bar.value.text() == "0.3"


def test_in_use_works_from_four_counts_and_leaves_them_alone(user):
    panel = user.tab(page="plan").section
    user.type(panel.prevalence, "1%")
    assert [panel.tiles[name].value.whole for name in ("alerts", "false", "misses")] == [
        "1,678",
        "1,584",
        "6",
    ]
    # From LR+ = 5.875, whose log has the variance 3/(47 × 50) + 42/(8 × 50).
    assert panel.tiles["precision"].remark.whole == "95% interval 3.0%–10.1%"
    assert panel.dots.shown.dots.decided() == (9, 1, 158, 832)
    user.type("FN", "0")
    assert "up to 7.6 missed" in user.page.answer.whole  # 100 × 1.96² / (47 + 1.96²)
    assert user.metric("Precision").value == "85.5%"


def plots_offered(user):
    menu = user.window.findChild(QMenu, "charts")
    menu.aboutToShow.emit()
    return [action.text() for action in menu.actions()]


@pytest.mark.parametrize("sample", ["spam", "scored", "runs"])
def test_every_plot_that_is_offered_can_be_drawn(user, sample):
    user.sample(sample)
    offered = plots_offered(user)
    assert ("Calibration" in offered) == (sample != "spam")
    for title in offered:
        user.menu("View", "Plot", title)
        assert (user.page.plot.is_drawn, user.canvas.accessibleName()) == (True, title)


def test_a_factory_is_offered_nothing_of_the_clinic_or_of_calibration(user):
    user.sample("scored")
    user.session.choose_field("inspection")
    assert not {"Calibration", "Fagan nomogram"} & set(plots_offered(user))
    assert not user.tab(page="plan").views["after_test"].isVisible()
    user.session.choose_field("diagnostic")
    assert {"Calibration", "Fagan nomogram"} <= set(plots_offered(user))


@pytest.mark.parametrize("chart", CHARTS)
def test_every_plot_can_be_zoomed_copied_and_saved(user, answer, chart):
    user.window.opener.open_sample("runs" if chart in ("class_curves", "answered") else "scored")
    user.session.choose_field("ml" if FIELDS["ml"].suits(chart) else "diagnostic")
    user.wait()
    plots = user.tab(chart=chart).plot
    assert plots.chart.id == chart
    whole, menu = user.canvas.axes.viewLim.width, QMenu(plots)
    plots.fill_menu(menu)
    user.pick(menu, "Zoom in")
    assert user.canvas.axes.viewLim.width == pytest.approx(0.7 * whole)
    user.pick(menu, "Copy plot")
    assert QApplication.clipboard().image().width() > 1000
    answer("file_to_write", user.folder / "plot.svg")
    plots.saving.click()
    user.dialog.format.setCurrentText("SVG")
    user.dialog.accept()
    user.wait()
    assert "<svg" in (user.folder / "plot.svg").read_text(encoding="utf-8")
    plots.whole.click()
    assert user.canvas.axes.viewLim.width == pytest.approx(whole)


def test_a_what_if_stays_marked_when_copied_or_kept(user):
    user.open()
    user.type("TP", "99")
    user.do("copy_matrix")
    assert "What-if" in QApplication.clipboard().text()
    user.do("baseline")
    user.do("back")
    user.tab(page="tradeoff")
    assert user.line("pin").get_xydata()[0, 0] == pytest.approx(0.99)
    assert "What-if: in" in user.plotted_texts()
