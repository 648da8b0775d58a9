"""The window loses, leaks and changes nothing unasked."""

import openpyxl
from PySide6.QtWidgets import QDialog

from engine.data.slices import Field, OneOf
from engine.project import edits
from engine.stats.thresholds.search import Aim
from engine.storage.archive import open_project
from engine.studies.groups.grouping import group_by
from engine.studies.groups.slices.study import WeakSlices
from engine.system.progress import Progress
from gui import preferences
from gui.work.recovery import RunFolder, Snapshot
from tests.engine.safety.test_guesses import UNNAMED_AXES, keyed_files
from tests.engine.safety.test_leaks import planted
from tests.gui.conftest import SCORES


def save(user, answer, path):
    answer("file_to_write", path)
    user.do("save_as")
    return path


def crash(user):
    crashed = RunFolder.create(user.folder / "home" / "recovery")
    crashed.keep(Snapshot(user.session.work, None, None), Progress())
    crashed.release()
    user.session.mark_saved(user.session.work, None)
    user.do("new")


def test_the_plain_answer_keeps_all_columns(user, answer):
    user.open()
    answer("choose", 0)
    path = save(user, answer, user.folder / "p.fourfold")
    assert len(open_project(path).project.dataset.columns) == 5


def test_dropping_columns_names_those_that_stay(user, replies):
    user.open(SCORES.replace("site", "dob"))
    user.session.request(lambda project: group_by(project, Field("dob")))
    user.do("keep_columns")
    asked = replies("Cancel")
    user.do("keep_columns")
    assert "leaves out “id”, “old”" in asked[0]
    assert "every value of “dob”" in asked[0]
    assert user.session.keeps_all_columns


def test_a_data_file_is_found_after_it_has_left_the_recent_files(user, answer, replies):
    data = user.open()
    replies("Only the columns in use")
    (user.folder / "elsewhere").mkdir()
    path = save(user, answer, user.folder / "elsewhere" / "p.fourfold")
    user.do("new")
    preferences.forget_files()
    user.window.opener.open(path)
    user.wait()
    assert (user.session.work.paths, len(user.session.project.dataset.columns)) == ((data,), 5)


def test_pasted_data_is_recovered_with_all_its_columns(user, qapp, replies):
    qapp.clipboard().setText(SCORES)
    user.window.opener.paste()
    user.wait()
    crash(user)
    replies("Recover")
    user.window.begin(None)
    user.wait()
    assert user.session.project.dataset.columns == ("id", "site", "actual", "score", "old")


def test_the_file_that_was_double_clicked_opens_after_the_recovered_work(user, replies):
    user.open()
    crash(user)
    (other := user.folder / "other.csv").write_text("actual,predicted\n1,1\n0,0\n")
    asked = replies("Recover", "Don’t save")
    user.window.begin(other)
    user.wait()
    assert ("has not been saved" in asked[1], user.session.project.dataset.name) == (True, "other")


def test_a_slice_that_the_window_found_is_exported_only_when_ticked(user, answer):
    user.open(planted("town", [f"Zq{letter}" for letter in "abcdef"]))
    assert user.session.finished[WeakSlices].slices
    for is_ticked in (False, True):
        user.do("export")
        dialog = user.dialog
        dialog.slices.setChecked(is_ticked)
        answer("file_to_write", path := user.folder / "r.md")
        dialog.accept()
        user.wait()
        assert ("Zqa" in path.read_text(encoding="utf-8")) == is_ticked


def test_a_goal_under_a_filter_asks_before_it_replaces_the_threshold(user, replies):
    user.open()
    user.reach("The highest F1")
    chosen = user.session.evaluation.threshold
    user.session.request(lambda p: edits.set_filter(p, (OneOf(Field("site"), ("A",)),)))
    asked = replies("Keep the threshold", "Replace it everywhere")
    user.reach("The highest MCC")
    assert (user.session.evaluation.threshold, "site = “A”" in asked[0]) == (chosen, True)
    user.reach("The highest MCC")
    assert user.session.evaluation.own_cut_fit.goal.kind is Aim.MCC


def test_a_guess_is_stated_until_the_user_confirms_it(user, evaluate, replies):
    user.open(UNNAMED_AXES)
    user.dialog.accept()
    user.wait()
    assert user.session.evaluation.record.guesses == {}
    evaluate.json("in.csv", "-o", "p.fourfold")
    user.window.opener.open(user.folder / "p.fourfold")
    user.wait()
    assert "Rows were read as the actual" in user.bench.notice.text.whole
    asked = replies("Yes")
    user.goal("Recall", "90").accept()
    assert "Is it right?" in asked[0]
    assert user.session.evaluation.record.guesses == {}


def test_a_new_label_and_a_lost_rival_are_both_told_at_reload(user):
    path = user.open()
    user.window.opener.rivals.add_columns(["old"])
    user.wait()
    lines = (line.rpartition(",")[0] for line in SCORES.replace("2,B,1", "2,B,dent").split())
    path.write_text("\n".join(lines))
    user.do("reload")
    dialog = user.dialog
    assert "“dent” is new to this project" in dialog.message.text()
    dialog.choose(relabel={"dent": "1"})
    user.wait()
    dialog.accept()
    user.wait()
    assert user.counts() == ("3", "1", "2", "4")
    assert "no results from “old”" in user.bench.notice.text.whole


def test_hidden_rows_are_chosen_in_the_import_window(user):
    book = openpyxl.Workbook()
    for line in SCORES.split():
        book.active.append(line.split(","))
    book.active.row_dimensions[2].hidden = True
    book.save(user.folder / "in.xlsx")
    user.window.opener.open(user.folder / "in.xlsx")
    dialog = user.dialog
    assert not dialog.ok.isEnabled()
    user.choose(dialog.form.choices["hidden"], "Leave out")
    dialog.accept()
    user.wait()
    assert user.counts() == ("2", "1", "2", "4")


def test_the_import_window_shows_two_columns_as_one_id(user, evaluate, answer):
    user.window.opener.open(keyed_files(evaluate))
    dialog = user.dialog
    answer("file_to_open", user.folder / "t.csv")
    dialog.truth.click()
    user.wait()
    assert dialog.form.choices["join_on"].currentText() == "lot + position"
    dialog.accept()
    assert dialog.result() == QDialog.DialogCode.Accepted
    user.wait()
    assert user.counts()[1:3] == ("0", "0")
