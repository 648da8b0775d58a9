"""In the import dialog, the user points at the file's own cells."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from engine.present.import_record import how_read
from engine.text import Wording
from gui.dialogs.import_labels import FOUND

LEFT = Qt.MouseButton.LeftButton
TWO = "old,予測NG,予測OK,,new,予測NG,予測OK\n実際NG,9,1,,実際NG,31,5\n実際OK,2,8,,実際OK,7,57\n"


def middle(sheet, row, column):
    return sheet.visualRect(sheet.model().index(row, column)).center()


def drag(user, first, last):
    sheet = user.dialog.sheet
    QTest.mousePress(sheet.viewport(), LEFT, pos=middle(sheet, *first))
    QTest.mouseMove(sheet.viewport(), middle(sheet, *last))
    QTest.mouseRelease(sheet.viewport(), LEFT, pos=middle(sheet, *last))
    user.wait()


def click_heading(user, header, place):
    along = header.sectionViewportPosition(place) + header.sectionSize(place) // 2
    is_across = header.orientation() == Qt.Orientation.Horizontal
    QTest.mouseClick(
        header.viewport(), LEFT, pos=QPoint(along, 5) if is_across else QPoint(5, along)
    )
    user.wait()


def give_role(user, column, role):
    sheet = user.dialog.sheet
    click_heading(user, sheet.horizontalHeader(), column)
    menu = QApplication.activePopupWidget()
    assert isinstance(menu, QMenu)
    user.pick(menu, role)
    menu.close()


def shown(user):
    return [row[1:3] for row in user.rows(user.dialog.matrix)[:2]]


def test_several_matrices_are_outlined_and_a_click_or_a_drag_picks_one(user):
    user.open(TWO)
    assert [block.name for block in user.dialog.sheet.blocks] == ["A1:C3", "E1:G3"]
    assert not user.dialog.ok.isEnabled()
    drag(user, (1, 1), (1, 1))
    assert shown(user) == [["9 (TP)", "1 (FN)"], ["2 (FP)", "8 (TN)"]]
    drag(user, (1, 5), (2, 6))
    assert user.dialog.range.text() == "F2:G3"
    user.dialog.accept()
    assert user.counts() == ("31", "5", "7", "57")
    assert Wording()(how_read(user.session.evaluation.record)) == (
        "The file was read as a finished matrix, with its rows as the actual classes. Range: F2:G3."
    )


def test_a_block_that_is_only_square_is_confirmed_by_a_click(user):
    user.open("kind,ship,scrap\nsound,40,3\ncracked,2,15\n")
    assert not user.dialog.ok.isEnabled()
    drag(user, (1, 1), (1, 1))
    user.dialog.accept()
    assert user.counts() == ("15", "2", "3", "40")


def test_the_keyboard_picks_a_block_and_enter_does_not_yet_open_it(user):
    user.open(TWO)
    dialog = user.dialog
    dialog.sheet.setCurrentIndex(dialog.sheet.model().index(0, 4))
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Down):
        QTest.keyClick(dialog.sheet, key, Qt.KeyboardModifier.ShiftModifier)
    QTest.keyClick(dialog.sheet, Qt.Key.Key_Return)
    assert shown(user)[0] == ["31 (TP)", "5 (FN)"]
    dialog.activateWindow()
    dialog.range.setFocus()
    dialog.range.setText("a1:c3")
    user.wait()
    QTest.keyClick(dialog.range, Qt.Key.Key_Return)
    assert shown(user)[0] == ["9 (TP)", "1 (FN)"]
    dialog.reject()


def test_a_header_row_is_clicked_and_columns_get_their_roles_from_their_headings(user):
    user.open("lot,shift,by\nA7,night,Mori\nNr,Soll,Ist\n1,1,1\n2,1,0\n3,0,0\n4,0,0\n")
    click_heading(user, user.dialog.sheet.verticalHeader(), 2)
    give_role(user, 2, "Actual class")
    give_role(user, 1, "Predicted class")
    assert shown(user)[0] == ["1 (TP)", "0 (FN)"]
    give_role(user, 1, "Actual class")
    assert user.dialog.sheet.model().headerData(1, Qt.Orientation.Horizontal) == "B: Actual class ▼"
    user.dialog.accept()
    assert user.counts() == ("1", "1", "0", "2")


def test_each_column_has_its_own_positive_value(user):
    user.open(
        "truth,prediction\nMalignant,High\nMalignant,Low\nBenign,Low\nBenign,Low\nBenign,Low\n"
    )
    choices = user.dialog.form.choices
    user.choose(choices["positive"], "Malignant")
    assert not user.dialog.ok.isEnabled()
    user.choose(choices["positive_call"], "High")
    assert [choices[name].currentText() for name in ("positive", "positive_call")] == [
        "Malignant",
        "High",
    ]
    user.dialog.accept()
    assert user.counts() == ("1", "1", "0", "3")


def test_a_label_is_left_out_and_taken_back_and_other_choices_stay(user):
    user.open("actual,pred_a,pred_b\nx,x,x\nx,y,x\ny,y,y\ny,y,x\nz,x,x\n")
    dialog = user.dialog
    user.choose(dialog.form.choices["predicted"], "pred_b")
    for state, classes in (
        (Qt.CheckState.Unchecked, 2),
        (Qt.CheckState.Checked, 3),
        (Qt.CheckState.Unchecked, 2),
    ):
        dialog.labels.mapping.item(2, FOUND).setCheckState(state)
        user.wait()
        assert len(dialog.reading.labels) == classes
    user.choose(dialog.form.choices["positive"], "x")
    user.choose(dialog.form.choices["encoding"], "cp1252")
    user.choose(dialog.form.choices["header"], "Column names")
    dialog.accept()
    assert user.counts() == ("2", "0", "1", "1")


def test_a_guessed_encoding_is_confirmed_by_the_class_names(user):
    user.open("actual,predicted\nбрак,брак\nбрак,норма\nнорма,норма\n", encoding="cp1251")
    assert "was guessed to be" in user.dialog.message.text()
    user.choose(user.dialog.form.choices["encoding"], "cp1251")
    assert user.dialog.reading.labels == ("брак", "норма")
    user.dialog.reject()


def test_of_stacked_models_one_is_chosen_and_it_stays_in_view_on_reloading(user):
    lines = [
        f"{i},{m},{i % 2},{i % 2 if m == 'new' else 0}" for m in ("old", "new") for i in range(20)
    ]
    user.open("\n".join(["id,model,actual,predicted", *lines]))
    assert not user.dialog.ok.isEnabled()
    user.choose(user.dialog.form.choices["pool"], "model = old")
    user.dialog.accept()
    user.do("reload")
    assert (user.dialog, user.counts()) == (None, ("0", "10", "0", "10"))


def test_ids_with_other_names_are_chosen_in_each_file(user, answer):
    (user.folder / "truth.csv").write_text("key,code,actual\n1,3,0\n2,2,1\n3,1,1\n4,4,0\n")
    answer("file_to_open", user.folder / "truth.csv")
    user.open("id,predicted\n1,1\n2,1\n3,0\n4,0\n")
    user.dialog.truth.click()
    user.choose(user.dialog.form.choices["truth_id"], "code")
    user.choose(user.dialog.form.choices["join_on"], "id")
    user.dialog.accept()
    assert user.counts() == ("2", "0", "0", "2")


def test_one_line_says_how_a_table_was_read(user):
    user.open("actual,score,weight\n1,0.9,2\n0,0.2,1\nNA,0.3,1\n0,0.6,5\n")
    assert Wording()(how_read(user.session.evaluation.record)) == (
        "Read from a table. Actual class: “actual”, Score: “score”. Left out 1 case."
        " “weight” may hold weights. It is not used, so the cases count equally."
    )
