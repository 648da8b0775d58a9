"""The marker table, the table of thresholds and two tests, as a user works them."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def click(view, row, column):
    place = view.visualRect(view.model().index(row, column)).center()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)


def open_markers(user, field="diagnostic"):
    user.session.choose_field(field)
    user.window.opener.open_sample("markers")
    user.wait()
    return user.session.project.dataset.cases


def test_each_marker_has_its_own_cut_off_and_direction(user):
    cases = open_markers(user)
    scores, ill = cases.model("Marker B").scores[0], cases.actual == 0
    table = user.tab(page="compare").section
    before = user.rows(table.grid)
    user.type(table.editors[1].value, "55")
    assert user.rows(table.grid)[1][4].startswith(f"{(scores[ill] >= 55).mean():.1%} (")
    table.editors[1].direction.click()
    assert user.rows(table.grid)[1][4].startswith(f"{(scores[ill] < 55).mean():.1%} (")
    assert "“Marker B” looks reversed" in table.note.toPlainText()
    table.log.click()
    user.wait()
    QTest.mouseClick(table.dots.canvas, Qt.MouseButton.LeftButton)
    user.wait()
    after = user.rows(table.grid)
    assert (after[0] != before[0], after[2] == before[2]) == (True, True)
    click(table.grid, 2, 0)
    user.wait()
    assert user.session.evaluation.model_name == "Marker C"

    pair = user.tab(compare_view="case_by_case").section
    user.type(pair.margin, "10")
    user.wait()
    assert "margin of 10%" in pair.cards[0].margin.whole
    fixed = int(user.rows(pair.cards[1])[0][2])
    click(pair.cards[1].table, 0, 2)
    user.wait()
    assert len(user.rows(user.page)) == fixed


def test_a_row_of_the_table_of_thresholds_is_taken_by_a_click_or_by_enter(user):
    user.open()
    user.page.listing.click()
    table = user.page.table
    assert user.rows(table)[table.marked][0] == "score ≥ 0.55"
    click(table, 7, 1)
    assert (user.session.evaluation.threshold, user.counts()) == (0.7, ("2", "2", "1", "5"))
    QTest.keyClick(table, Qt.Key.Key_Down)
    QTest.keyClick(table, Qt.Key.Key_Return)
    assert (user.session.evaluation.threshold, table.marked) == (0.8, 8)
    user.page.charts[0].click()
    assert (table.isVisible(), user.page.plot.isVisible()) == (False, True)


def test_without_a_truth_compare_offers_no_precision(user):
    open_markers(user, "agreement")
    ranking = user.tab(page="compare").section
    offered = [ranking.by.itemText(place) for place in range(ranking.by.count())]
    assert not ranking.plot.isVisible()
    offered += [row[0] for row in user.rows(user.tab(compare_view="two_models").section.both)]
    shown = user.tab(compare_view="by_class").section.shown
    offered += [shown.itemText(place) for place in range(shown.count())]
    assert "Positive agreement" in offered
    assert [name for name in offered if "recision" in name or "F1" in name] == []
