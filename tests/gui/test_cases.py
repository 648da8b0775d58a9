"""The Cases page: its table, its gallery, and the marking of labels by key."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog


def reviews(user):
    return [row[user.page.model.rows.review_column] for row in user.rows(user.page)]


def test_a_cell_is_listed_searched_sorted_and_exported(user, answer):
    user.open()
    page = user.tab(page="cases")
    assert user.rows(page)[0] == ["8", "1", "0", "missed", "0.3", "", "7", "A", "0.3"]
    user.cell("TN").field.setFocus()
    page.filter.setText("b")
    page.table.horizontalHeader().setSortIndicator(8, Qt.SortOrder.DescendingOrder)
    user.wait()
    assert [row[6] for row in user.rows(page)] == ["6", "10", "8"]
    answer("file_to_write", user.folder / "rows.csv")
    user.pick(page.export.menu(), "These rows")
    lines = (user.folder / "rows.csv").read_text(encoding="utf-8-sig").splitlines()
    assert lines[1] == "7,0,0,let through,0.4,,6,B,0,0.4,0.8"
    user.window.opener.open_sample("markers")
    user.wait()
    assert page.filter.text() == ""


def test_keys_mark_and_move_on_and_the_corrections_are_a_what_if(user, answer):
    path = user.open()
    before, page = path.read_bytes(), user.tab(page="cases")
    for key in "WRW":
        user.press(key)
    assert reviews(user) == ["should be 0", "label right", "should be 1"]
    user.do("undo")
    user.do("undo")
    assert (reviews(user), page.model.selected) == (["should be 0", "", ""], 1)
    recall = page.corrections.tiles[2]
    assert (recall.value.whole, recall.remark.whole) == ("100.0%", "measured 75.0%")
    assert "flatters a model. Reviewed so far: 1 of 3 mistakes" in page.corrections.warning.whole
    assert user.counts() == ("3", "1", "2", "4")
    page.corrections.to_matrix.click()
    user.wait()
    assert (user.counts(), page.answer.whole) == (
        ("3", "0", "2", "5"),
        "What-if: 1 label corrected",
    )
    user.do("back")
    assert page.model.selected == 1
    answer("file_to_write", user.folder / "marks.csv")
    user.pick(page.export.menu(), "All marks")
    lines = (user.folder / "marks.csv").read_text(encoding="utf-8-sig").splitlines()
    assert lines[1:] == ["8,1,0,missed,0.3,should be 0,7,A,1,0.3,0.3,0"]
    page.table.setFocus()
    user.press("Up")
    user.press("U")
    assert (reviews(user), page.corrections.isVisible()) == (["", "", ""], False)
    assert path.read_bytes() == before


def test_with_many_classes_wrong_takes_the_call_or_else_asks(user):
    long = "<b>word</b> " * 400 + "end"
    user.open(
        f"text,actual,predicted\n{long},cat,dog\nb,dog,dog\nc,fox,cat\nd,fox,fox\ne,cat,cat\n"
    )
    page = user.tab(page="cases", cases_list="all")
    assert long in page.text.toPlainText()
    assert page.marks.wrong.whole == "Wrong: it is “dog” (W)"
    user.press("W")
    for key, name in (("W", "fox"), ("C", "dog")):
        user.press(key)
        assert page.marks.classes.isVisible()
        page.marks.classes.close()
        user.pick(page.marks.classes, name)
    assert reviews(user) == ["should be dog", "should be fox", "should be dog", "", ""]


def test_pictures_are_found_shown_as_a_gallery_and_enlarged(user, monkeypatch):
    folder = user.folder / "pictures"
    folder.mkdir()
    QImage(800, 400, QImage.Format.Format_RGB32).save(str(folder / "a.png"))
    user.open("x:image,y,y'\n" + ".\\a.png,1,0.2\n" * 449 + "b.png,1,0.4\nb.png,0,0.1\n")
    page = user.tab(page="cases")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    assert (page.locate.isVisible(), page.gallery.isVisible()) == (True, False)
    page.locate.click()
    user.wait()
    assert (page.locate.isVisible(), page.gallery.isVisible()) == (False, True)
    page.model.select(8)
    user.press("Left")
    user.press("Return")
    dialog = user.dialog
    assert (dialog.position.text(), dialog.picture.picture.width()) == ("8 / 450", 800)
    assert page.gallery.thumbnails.of_case(0).width() < 400
    dialog.marks.wrong.click()
    assert (dialog.position.text(), page.model.rows.verdict(7).truth) == ("9 / 450", "0")
    page.model.select(449)
    user.wait()
    assert "b.png" in dialog.text.toPlainText()
    dialog.accept()


def test_marks_come_back_when_a_reopened_projects_file_has_grown(user, answer, replies):
    path = user.open()
    user.tab(page="cases")
    user.cell("FN").field.setFocus()
    user.wait()
    user.press("W")
    assert (user.counts()[1], reviews(user)) == ("1", ["should be 0"])
    answer("file_to_write", user.folder / "p.fourfold")
    replies("Only the columns in use")
    user.do("save")
    path.write_text(path.read_text(encoding="utf-8").replace("old\n", "old\n11,B,1,0.1,0.1\n"))
    user.window.opener.open(user.folder / "p.fourfold")
    user.wait()
    assert "“in.csv” has changed" in user.bench.notice.text.whole
    user.bench.notice.reload.click()
    assert [row[0] for row in user.rows(user.tab(cases_list="marked"))] == ["9"]
