import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from gui.work import session as session_module

EXAMPLE = ("47", "3", "8", "42")


def test_a_file_opens_by_menu_with_no_question_and_is_remembered(user, answer):
    path = user.open()
    user.do("new")
    answer("files_to_open", [path])
    user.do("open")
    assert (user.dialog, user.counts()) == (None, ("3", "1", "2", "4"))
    user.window.opener.open_sample("digits")
    user.menu("File", "Open recent", "in.csv")
    assert user.window.windowTitle().startswith("in.csv")


def test_a_file_can_be_dropped(user):
    (user.folder / "a.csv").write_text("actual,predicted\n1,1\n0,0\n0,0\n")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(user.folder / "a.csv")])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for event in (QDragEnterEvent(QPointF(9, 9), *how), QDropEvent(QPointF(9, 9), *how)):
        QApplication.sendEvent(user.window, event)
    user.wait()
    assert user.counts() == ("1", "0", "0", "2")


def test_a_failed_or_cancelled_import_leaves_the_work(user):
    path = user.open("")
    assert user.complaint() == "The file is empty."
    path.write_text("actual,predicted\n1,1\n0,0\n")
    user.window.opener.open(path)
    user.window.opener.lane.cancel()
    user.open("5 1\n2 9\n", "bare.txt")
    user.dialog.reject()
    assert user.counts() == EXAMPLE


def test_a_bare_matrix_asks_for_its_axes_and_its_tp(user):
    QApplication.clipboard().setText("5\t1\n2\t9\n")
    user.bench.top.tools["paste"].click()
    dialog = user.dialog
    assert "TP is the bottom right cell: 9" in dialog.message.text()
    user.choose(dialog.form.choices["rows"], "Predicted classes")
    user.choose(dialog.form.choices["positive"], "The top left cell")
    assert user.rows(dialog.matrix)[0][1:3] == ["5 (TP)", "2 (FN)"]
    dialog.accept()
    assert user.counts() == ("5", "2", "1", "9")


def test_labels_with_no_convention_ask_for_the_positive_class(user):
    user.open("正解,判定\n○,○\n○,○\n○,×\n×,×\n", encoding="cp932")
    assert user.dialog.form.choices["encoding"].currentText() == "Shift_JIS (cp932)"
    user.choose(user.dialog.form.choices["positive"], "○")
    user.dialog.accept()
    assert user.counts() == ("2", "1", "0", "1")


def test_two_plausible_columns_cannot_be_opened_until_one_is_chosen(user):
    user.open("actual,pred_a,pred_b\n1,1,0\n1,1,1\n0,1,0\n0,0,0\n")
    assert not user.dialog.ok.isEnabled()
    user.choose(user.dialog.form.choices["predicted"], "pred_b")
    user.dialog.accept()
    assert user.counts() == ("1", "1", "0", "2")


def test_labels_are_mapped_merges_undone_and_missing_words_kept_in_the_dialog(user):
    user.open("actual,predicted\nspam,S\nSpam,S\nham,H\nNA,H\n")
    assert "no label in common" in user.dialog.message.text()
    labels = user.dialog.labels
    for old, new in (("S", "spam"), ("H", "ham")):
        [found] = [
            r for r in range(labels.mapping.rowCount()) if labels.mapping.item(r, 0).text() == old
        ]
        labels.mapping.item(found, 1).setText(new)
        user.wait()
    assert user.dialog.reading.project.classes.names in [("ham", "spam"), ("ham", "Spam")]
    for text in ("Leave out", "Read “"):
        labels.switches.findItems(text, Qt.MatchFlag.MatchStartsWith)[0].setCheckState(
            Qt.CheckState.Unchecked
        )
        user.wait()
    user.dialog.accept()
    assert sorted(user.session.project.classes.names) == ["NA", "Spam", "ham", "spam"]


def test_the_truth_can_come_from_a_second_file(user, answer):
    (user.folder / "truth.csv").write_text("id,actual,site\n3,0,A\n2,1,B\n1,1,A\n")
    answer("file_to_open", user.folder / "truth.csv")
    user.open("id,predicted\n1,1\n2,0\n3,0\n")
    user.dialog.truth.click()
    user.dialog.accept()
    assert user.counts() == ("1", "1", "0", "1")
    user.do("reload")
    user.pick(user.tab(page="groups").by.menu(), "site")
    assert [row[0] for row in user.rows(user.page)] == ["B", "A"]  # The weakest first.


def test_reloading_keeps_the_mapping_and_the_threshold(user):
    path = user.open()
    user.do("import_settings")
    user.choose(user.dialog.form.choices["score"], "old")
    user.dialog.accept()
    user.wait()
    user.type(user.bar.value, "0.85")
    path.write_text(path.read_text(encoding="utf-8") + "11,A,1,0.1,0.99\n")
    user.do("reload")
    assert user.counts() == ("2", "3", "0", "6")


def test_with_many_rows_an_edit_runs_behind_and_loses_no_typing(user, monkeypatch):
    monkeypatch.setattr(session_module, "QUICK_ROWS", 5)
    user.open()
    user.window.commands["swap"].trigger()
    user.type(user.bar.value, "0.7")
    user.wait()
    assert user.counts() == ("5", "1", "2", "2")


@pytest.mark.parametrize(
    ("title", "counts"),
    [("Digits 4", ("239", "11", "12", "238")), ("Call everything", ("250", "0", "250", "0"))],
)
def test_samples(user, title, counts):
    user.pick(user.bench.top.names.samples.menu(), title)
    assert user.counts() == counts
    user.pick(user.bench.top.names.samples.menu(), "An inspection")
    assert "synthetic" in user.bench.notice.text.whole
