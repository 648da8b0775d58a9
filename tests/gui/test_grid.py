"""Typing into the real grid, and reading the real table and plot."""

import re

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from benchmarks import driving
from engine.project import edits
from engine.stats.thresholds.costs import Use
from gui.command_table import PAGE_TITLES
from gui.widgets.focus_ring import FocusRing
from gui.widgets.sentence import Sentence
from tests.support import TRICKY


def test_it_opens_on_a_marked_example(user):
    assert user.counts() == ("47", "3", "8", "42")
    assert (user.bench.top.names.example.isVisible(), user.bench.top.names.name.text()) == (
        True,
        "Spam filter",
    )
    assert (user.metric("Precision").value, user.metric("Precision").interval) == (
        "85.5%",
        "73.8%–92.4%",
    )
    assert user.point() == pytest.approx((47 / 50, 47 / 55))
    assert "Fourfold" in user.window.windowTitle()


def test_the_first_keys_replace_the_first_count(user):
    QTest.keyClicks(QApplication.focusWidget(), "12")
    assert user.counts()[0] == "12"


def test_a_shortcut_does_not_act_on_half_of_a_bad_entry(user):
    user.type("TP", "3.5")
    user.press("Ctrl+K")
    assert user.session.project.pins[0].subject.counts[0, 0] == 47


def test_every_keystroke_reaches_the_totals_the_table_and_the_painted_plot(user):
    user.type("FN", "5")
    user.wait()
    painted = user.canvas.grab().toImage()
    assert user.metric("Recall").value == "90.4%"
    QTest.keyClicks(user.cell("FN").field, "3")
    assert user.metric("Recall").value == "47.0%"
    assert user.bench.matrix.two_by_two.total.whole == "150"
    assert user.point() == pytest.approx((0.47, 47 / 55))
    assert user.canvas.grab().toImage() != painted


@pytest.mark.parametrize(
    ("text", "shown"), [("１２３", "123"), ("1,234", "1,234"), ("3000000000", "3,000,000,000")]
)
def test_counts_are_taken_as_people_type_them(user, text, shown):
    user.type("TP", text)
    user.press("Tab")
    assert user.counts()[0] == shown
    assert QApplication.focusWidget() is user.cell("FN").field


@pytest.mark.parametrize(
    ("text", "reason"), [("-5", "negative"), ("3.5", "not a whole"), ("many", "not a number")]
)
def test_bad_typing_is_marked_and_loses_nothing(user, text, reason):
    user.type("TP", text)
    assert reason in user.problem()
    assert user.counts()[0] == text
    user.press("Tab")
    assert user.counts()[0] == "47"
    assert user.metric("Recall").value == "94.0%"
    assert "stays at 47" in user.problem()


def test_the_wheel_and_a_modifier_step_a_count_but_not_below_zero(user):
    field = user.cell("FN").field
    field.setFocus()
    user.keys("Ctrl+Up")
    assert field.text() == "4"
    user.keys("Alt+Down " * 5)
    assert field.text() == "0"
    place, nothing = QPointF(5, 5), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(
        field,
        QWheelEvent(
            place, place, QPoint(), QPoint(0, 240), *nothing, Qt.ScrollPhase.NoScrollPhase, False
        ),
    )
    assert field.text() == "2"


def test_one_typed_number_is_one_undo_step(user):
    user.type("TP", "123")
    user.type("TN", "456")
    user.press("Ctrl+Z")
    assert user.counts() == ("123", "3", "8", "42")
    user.press("Ctrl+Z")
    assert user.counts()[0] == "47"
    user.press("Ctrl+Y")
    assert user.counts()[0] == "123"


def test_swapping_transposing_and_the_layouts(user):
    user.menu("View", "Matrix layout", "Clinical")
    assert user.bench.matrix.two_by_two.tiles[0][1].field.text() == "8"
    assert user.counts() == ("47", "3", "8", "42")
    user.bench.matrix.two_by_two.swaps[0].click()
    assert user.counts() == ("42", "8", "3", "47")
    assert user.bench.matrix.positive.currentText() == "other"
    user.do("transpose")
    assert user.counts() == ("42", "3", "8", "47")


@pytest.mark.parametrize(
    ("shares", "shown"),
    [("Shares of the row", "16%"), ("Shares of the column", "14.5%"), ("Shares of all", "8%")],
)
def test_shares(user, shares, shown):
    user.menu("View", "Cells show", shares)
    assert user.cell("FP").text.aside == shown


def test_a_block_is_pasted_and_copied_in_the_visible_layout(user):
    user.menu("View", "Matrix layout", "scikit-learn")
    QApplication.clipboard().setText("1,000\t2\r\n3\t4\r\n")
    user.cell("TP").field.setFocus()
    user.press("Ctrl+V")
    assert user.counts() == ("4", "3", "2", "1,000")
    user.do("copy_counts")
    assert QApplication.clipboard().text() == "1000\t2\n3\t4\n"
    QApplication.clipboard().setText("0.9\t0.1\n0.2\t0.8")
    user.press("Ctrl+V")
    assert "not shares" in user.complaint()


def test_a_copied_matrix_pastes_back_the_same_from_any_layout(user):
    user.menu("View", "Matrix layout", "Clinical")
    user.do("copy_matrix")
    assert "<table" in QApplication.clipboard().mimeData().html()
    user.window.opener.open_sample("digits")
    user.do("paste")
    assert user.counts() == ("47", "3", "8", "42")


def test_a_selected_metric_is_explained_and_advises_when_asked(user):
    user.bench.metrics.list.selectRow(3)
    assert user.explanation() == (
        "Of 50 actual “spam” cases, 47 were caught. TP / (TP + FN) = 47 / (47 + 3)"
    )
    user.bench.metrics.advice.click()
    assert "misses are costly" in user.explanation()


def test_an_undefined_metric_gives_its_reason(user):
    user.type("TP", "0")
    user.type("FP", "0")
    assert user.metric("Precision").value == "undefined"
    assert "Nothing was predicted positive." in user.explanation()


def test_beta_sits_in_its_row_and_the_legend_opens_the_interval_settings(user):
    metrics = user.bench.metrics
    middle = metrics.beta.mapTo(metrics.list.viewport(), metrics.beta.rect().center())
    assert user.metrics()[metrics.list.rowAt(middle.y())].name.startswith("Fβ")
    user.type(metrics.beta, "0.5")
    assert user.metric("Fβ").value == "87.0%"  # 1.25 × 47 / (1.25 × 47 + 0.25 × 3 + 8)
    metrics.legend.click()
    panel = QApplication.activePopupWidget()
    user.choose(panel.method, "Clopper–Pearson")
    assert user.metric("Recall").interval == "83.5%–98.7%"
    panel.close()


@pytest.mark.parametrize("text", TRICKY)
def test_a_class_name_stays_text_everywhere(user, text):
    user.type(user.bench.matrix.two_by_two.names[0], text)
    assert f"called “{text}”" in user.explanation()
    assert user.bench.matrix.positive.currentText() == text
    assert {label.textFormat() for label in user.bench.findChildren(QLabel)} == {
        Qt.TextFormat.PlainText
    }
    user.tab(chart="heat_map")
    assert user.canvas.axes.get_xticklabels()[0].get_text() == text


def test_switching_language_keeps_the_work_and_leaves_no_english(user):
    user.type("TP", "60")
    user.menu("View", "Language", "日本語")
    assert user.counts() == ("60", "3", "8", "42")
    assert user.metric("再現率").value == "95.2%"
    assert user.canvas.axes.get_xlabel().startswith("再現率")
    for page in filter(user.session.has_page, PAGE_TITLES):
        user.tab(page=page)
    texts = [w.text() for kind in (QLabel, QAbstractButton) for w in user.window.findChildren(kind)]
    texts += [sentence.whole for sentence in user.window.findChildren(Sentence)]
    assert set(re.findall("[a-z]{4,}", " ".join(texts))) <= {"positive", "negative"}
    user.do("undo")
    assert user.counts()[0] == "47"


def test_choices_persist(user):
    user.menu("View", "Field", "Diagnostic")
    user.menu("View", "Write shares as", "Decimals")
    driving.discard(user.window)
    user.start()
    assert user.metric("Sensitivity").value == "0.940"


def test_tab_goes_round_the_whole_window(user):
    user.open()
    visited = []
    for _ in range(45):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        visited.append(QApplication.focusWidget())
    bench = user.bench
    wanted = [bench.metrics.list, bench.book.tabs, user.canvas, user.bar.goal, bench.top.export]
    places = [visited.index(widget) for widget in wanted]
    assert places == sorted(places)


def test_a_clinician_gets_the_rows_of_a_paper_and_can_copy_just_some(user):
    user.menu("View", "Field", "Diagnostic")
    table, names = user.bench.metrics.list, [row.name for row in user.metrics()]
    assert names[:4] == ["Sensitivity", "Specificity", "PPV", "NPV"]
    for place, keys in (
        (0, Qt.KeyboardModifier.NoModifier),
        (3, Qt.KeyboardModifier.ControlModifier),
    ):
        spot = table.visualRect(table.model().index(place, 0)).center()
        QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, keys, spot)
    QTest.keySequence(table, "Ctrl+C")
    copied = [line.split("\t")[:2] for line in QApplication.clipboard().text().splitlines()[1:]]
    assert copied == [["Sensitivity", "94.0% (47/50)"], ["NPV", "93.3% (42/45)"]]


def test_a_shortcut_reaches_the_prevalence_where_a_bare_number_is_a_percentage(user):
    user.press("Ctrl+5")
    assert QApplication.focusWidget() is user.page.section.prevalence
    user.type(QApplication.focusWidget(), "1")
    assert user.session.project.settings(Use).prevalence == 0.01


def test_the_ring_follows_the_keyboard(user):
    user.bench.top.tools["open"].setFocus()
    user.press("Tab")
    user.press("Tab")
    assert [ring.parent() for ring in user.window.findChildren(FocusRing)] == [
        user.bench.top.tools["save"]
    ]


def test_a_class_can_be_added_while_the_window_is_being_rebuilt(user):
    user.session.prefer(language="ja")
    user.window._rebuild()
    user.session.edit(lambda project: edits.add_class(project, "class"))
    user.wait()
    assert user.bench.matrix.class_grid.isVisible()


def test_a_click_on_the_count_that_has_the_keyboard_selects_it(user):
    field = user.cell("TP").field
    QTest.mouseClick(field, Qt.MouseButton.LeftButton)
    QTest.keyClicks(field, "60")
    assert user.counts()[0] == "60"


def test_the_shortcut_of_the_trade_off_reaches_its_slider(user):
    user.press("Ctrl+3")
    assert QApplication.focusWidget() is user.bar.slider
