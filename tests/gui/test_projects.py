"""A project's life in the window: other files, other windows, and coming back to it."""

import json

from engine.project.evaluation import Evaluation
from engine.stats.thresholds.costs import Use
from engine.storage.archive import open_project, save_project
from engine.storage.saved_work import SavedWork
from tests.gui.conftest import SCORES
from tests.support import typed

NEXT_MONTH = (
    "id,site,actual,score,old\n1,A,1,0.6,0.6\n2,B,1,0.8,0.4\n3,A,0,0.75,0.7\n4,B,0,0.1,0.2\n"
)


def saved_counts(path):
    return Evaluation(open_project(path).project).counts


def save_as(user, answer, name):
    answer("file_to_write", user.folder / name)
    user.do("save_as")
    return user.folder / name


def test_undo_does_not_take_saving_back_to_the_first_file(user, answer):
    first = save_as(user, answer, "first.fourfold")
    user.type("TP", "1")
    second = save_as(user, answer, "second.fourfold")
    user.do("undo")
    user.type("FN", "9")
    user.do("save")
    assert (saved_counts(first), saved_counts(second)) == ((47, 3, 8, 42), (47, 9, 8, 42))


def test_another_windows_save_is_not_erased(user, answer, replies):
    path = save_as(user, answer, "p.fourfold")
    save_project(SavedWork(typed(1, 2, 3, 4)), path)
    user.type("TP", "9")
    asked = replies("Save under another name…")
    answer("file_to_write", user.folder / "mine.fourfold")
    user.do("save")
    assert "another window" in asked[0]
    assert (saved_counts(path), saved_counts(user.folder / "mine.fourfold")) == (
        (1, 2, 3, 4),
        (9, 3, 8, 42),
    )


def test_opening_asks_about_unsaved_work_and_carries_nothing_over(user, replies):
    user.type("TP", "9")
    user.session.set_study(Use(prevalence=0.01))
    user.type("FN", "-")
    replies("Cancel")
    user.open()
    assert user.counts()[0] == "9"
    replies("Don’t save")
    user.open()
    project = user.session.project
    assert (project.pins, project.settings(Use).prevalence) == ((), None)
    assert user.counts() == ("3", "1", "2", "4")
    assert user.problem() == ""


def test_next_months_file_can_join_the_project_at_its_threshold(user, replies):
    user.open(name="october.csv")
    user.set_threshold("0.7")
    asked = replies("Add to this project")
    user.open(NEXT_MONTH, "november.csv")
    assert "threshold of 0.7" in asked[0]
    assert user.counts() == ("1", "1", "1", "1")
    user.menu("File", "Data sets", "october")
    assert user.counts() == ("2", "2", "1", "5")


def test_a_score_under_another_name_keeps_the_threshold_if_the_user_says_so(user, replies):
    user.open(name="october.csv")
    user.set_threshold("0.7")
    later = user.folder / "november.csv"
    later.write_text("actual,score_v2\n1,0.6\n1,0.8\n0,0.75\n0,0.1\n")
    asked = replies("Yes, keep the threshold")
    user.window.opener.updates.add(later)
    user.wait()
    assert ("“score_v2”" in asked[0], user.counts()) == (True, ("1", "1", "1", "1"))


def test_the_first_save_says_what_is_kept_and_the_file_beside_it_gives_the_rest(
    user, answer, replies
):
    source = user.open()
    asked = replies("Only the columns in use")
    path = save_as(user, answer, "p.fourfold")
    assert "“id”, “site”, “old”" in asked[0]
    assert open_project(path).project.dataset.columns == ()
    user.do("new")
    source.rename(user.folder / "renamed.csv")
    user.window.opener.open(path)
    user.wait()
    assert "site" in user.session.project.dataset.columns
    assert not user.window.isWindowModified()


def test_a_data_file_that_is_elsewhere_can_be_located_and_another_is_told_apart(
    user, answer, replies
):
    source = user.open()
    replies("Only the columns in use")
    path = save_as(user, answer, "p.fourfold")
    user.do("new")
    source.write_text(NEXT_MONTH)
    user.window.opener.open(path)
    user.wait()
    assert user.session.project.dataset.columns == ()
    asked = replies("Cancel")
    answer("file_to_open", source)
    user.do("locate")
    assert "has changed since" in asked[-1]
    (user.folder / "away").mkdir()
    (user.folder / "away" / "in.csv").write_text(SCORES)
    answer("file_to_open", user.folder / "away" / "in.csv")
    user.do("locate")
    assert "site" in user.session.project.dataset.columns


def test_notes_reach_the_recovery_file_while_they_are_typed(user, qtbot):
    user.do("export")
    dialog = user.dialog
    qtbot.keyClicks(dialog.notes, "half a thought")

    def kept_notes():
        files = user.folder.glob("home/recovery/*/work-*.json")
        return [json.loads(file.read_bytes())["project"]["report"]["notes"] for file in files]

    qtbot.waitUntil(lambda: kept_notes() == ["half a thought"], timeout=20_000)
    dialog.reject()


def test_a_project_opens_in_the_field_that_it_was_saved_in(user, answer, evaluate):
    path = user.folder / "study.fourfold"
    answer("file_to_write", path)
    user.session.choose_field("diagnostic")
    user.do("save")
    user.session.choose_field("agreement")
    user.window.opener.open(path)
    user.wait()
    assert user.metrics()[0].name == "Sensitivity"
    assert not user.session.is_unsaved
    assert "Sensitivity" in evaluate.run(path)[1]
