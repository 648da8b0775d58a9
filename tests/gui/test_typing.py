"""The grid takes a keyboard's own key events as a spreadsheet does."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.widgets.callout import Callout

OWN = ("47", "3", "8", "42")


def matrix(user):
    return user.session.evaluation.matrix.counts.tolist()


def estimate(user):
    user.bar.slider.setFocus()
    user.keys("Left Left Left")
    assert user.counts() == ("≈44", "≈6", "≈4", "≈46")


@pytest.mark.parametrize("key", ["Return", "Enter", "Tab"])
def test_four_counts_are_typed_in_reading_order_without_a_click(user, key):
    user.keys(f"20 {key} 10 {key} 180 {key} 1820")
    assert user.counts() == ("20", "10", "180", "1820")
    assert user.page.answer.whole.startswith("The model catches 20 of 30 “positive” cases")


def test_the_clinical_layout_is_typed_in_its_own_reading_order(user):
    user.session.prefer(layout="clinical")
    user.keys("1 Return 2 Return 3 Return 4 Return")
    assert user.counts() == ("1", "3", "2", "4")


def test_the_arrows_move_and_change_nothing(user):
    for key, cell in zip(
        ("Down", "Down", "Right", "Up", "Left", "Shift+Return", "Shift+Tab", "PgDown"),
        ("FP", "FP", "TN", "FN", "TP", "TN", "FP", "FP"),
        strict=True,
    ):
        user.keys(key)
        assert QApplication.focusWidget() is user.cell(cell).field
    assert (user.counts(), user.session.is_unsaved) == (OWN, False)


def test_f2_edits_within_a_count_and_escape_takes_the_typing_back(user):
    user.keys("F2 Left 0")
    assert user.counts()[0] == "407"
    user.keys("Escape")
    assert user.counts() == OWN


@pytest.mark.parametrize("key", ["Return", "Tab"])
def test_a_class_is_added_and_nine_counts_are_typed(user, key):
    user.bench.matrix.add_class.click()
    user.keys(f" {key} ".join(["50", "3", "2", "4", "40", "6", "1", "5", "44"]))
    assert matrix(user) == [[50, 3, 2], [4, 40, 6], [1, 5, 44]]
    user.keys("Up Left 41 Left Delete Return")
    assert matrix(user) == [[50, 3, 2], [0, 41, 6], [1, 5, 44]]
    user.keys("F2 0 Return 7x Escape")
    assert matrix(user)[1] == [0, 410, 6]


def test_tab_leaves_the_grid_after_the_last_count_and_enter_goes_round(user):
    user.keys("Return Return Return Return")
    assert QApplication.focusWidget() is user.cell("TP").field
    user.keys("Tab Tab Tab Tab")
    assert QApplication.focusWidget() not in [user.cell(name).field for name in ("TP", "TN")]


def test_an_error_stands_at_its_cell_and_the_keyboard_stays_there(user):
    user.keys("Return 3.5")
    field, callout = user.cell("FN").field, user.window.findChild(Callout)
    foot = field.mapTo(user.window, field.rect().bottomLeft())
    assert abs(callout.y() - foot.y()) <= 2
    user.keys("Return")
    assert (QApplication.focusWidget(), user.counts()) == (field, OWN)
    assert user.problem().endswith("It stays at 3.")


def test_estimated_counts_look_estimated_and_claim_nothing(user):
    estimate(user)
    assert user.cell("TP").text.aside == "yours: 47"
    assert {row.interval for row in user.metrics()} == {""}
    assert "really were" not in user.explanation()
    assert user.page.picture.dots.shown.captions[0].endswith("(estimated)")
    assert not user.window.commands["baseline"].isEnabled()


@pytest.mark.parametrize(
    ("keys", "counts"), [("43", ("43", "3", "8", "42")), ("Ctrl+Down", ("46", "3", "8", "42"))]
)
def test_typing_during_an_estimate_starts_from_the_users_own_counts(user, keys, counts):
    estimate(user)
    QTest.mouseClick(user.cell("TP"), Qt.MouseButton.LeftButton)
    user.keys("Down Up")
    assert user.counts()[0] == "≈44"
    user.keys(keys)
    assert user.counts() == counts
    assert "your own counts" in user.toast()


@pytest.mark.parametrize(("link", "counts"), [("adopt", ("44", "6", "4", "46")), ("back", OWN)])
def test_an_estimate_is_kept_or_dropped(user, link, counts):
    estimate(user)
    getattr(user.bench.matrix, link).click()
    assert (user.counts(), user.metric("Recall").interval != "") == (counts, True)


def test_new_invites_typing(user):
    user.do("new")
    assert user.page.answer.whole == "Type your counts into the matrix."
    assert {row.value for row in user.metrics()} == {"–"}
    user.keys("5 Return 1")
    assert matrix(user) == [[5, 1], [0, 0]]


def test_the_examples_names_go_with_its_counts_and_the_users_stay(user):
    user.type(user.bench.matrix.two_by_two.names[0], "fraud")
    QTest.mouseClick(user.cell("TP"), Qt.MouseButton.LeftButton)
    user.keys("9 Return 1 Return 2 Return 8")
    names = user.bench.top.names
    assert user.session.project.classes.names == ("fraud", "negative")
    assert (names.name.text(), names.example.isVisible()) == ("", False)
    user.type(names.name, "Model v3")
    assert user.page.answer.whole == "Model v3 catches 9 of 10 “fraud” cases, with 2 false alarms."
