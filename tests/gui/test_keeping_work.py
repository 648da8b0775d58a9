"""Export, save, close, crash and carry on."""

import stat
import subprocess
import sys
import time

import pytest
from PySide6.QtWidgets import QApplication, QMenu

from benchmarks import driving
from benchmarks.walk import Walk
from engine.system.progress import Progress
from gui import application
from gui.dialogs.help import HELP_PAGES, HelpDialog
from gui.plots.plot_view import PlotView
from gui.work.recovery import RunFolder, Snapshot
from gui.work.session import ProjectFile
from tests.support import ROOT

SAVE, DISCARD, CANCEL = range(3)
CRASHING = """
import sys, time
from pathlib import Path
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from benchmarks import driving
from gui import application
application.prepare(QApplication([]))
window = driving.open_window(Path(sys.argv[1]))
field = window.workbench.matrix.two_by_two.tiles[0][0].field
field.selectAll()
QTest.keyClicks(field, "321")
QApplication.exec()
"""


def recovery_files(user):
    return list(user.folder.glob("home/recovery/*/work-*.json"))


def test_the_export_dialog_previews_and_writes_in_its_own_language(user, answer):
    user.do("export")
    dialog = user.dialog
    dialog.kinds["full"].click()
    first_look = dialog.preview.pages[0].pixmap().toImage()
    dialog.title.setText("<b>題</b>")
    dialog.sections["plots"].setChecked(False)
    user.choose(dialog.language, "日本語")
    user.choose(dialog.format, "Markdown")
    assert dialog.preview.pages[0].pixmap().toImage() != first_look
    answer("file_to_write", user.folder / "r.md")
    dialog.accept()
    user.wait()
    assert "| 再現率 | 94.0% |" in (user.folder / "r.md").read_text(encoding="utf-8")
    assert user.session.project.report.title == "<b>題</b>"
    assert user.metric("Recall").value == "94.0%"


def test_an_export_over_the_open_file_is_refused(user, answer):
    path = user.open()
    answer("file_to_write", path)
    user.do("thresholds")
    assert "came from" in user.complaint()
    assert path.read_text(encoding="utf-8").startswith("id,site")


def test_a_saved_project_reopens_without_its_source(user, answer):
    source = user.open()
    user.type(user.bar.value, "0.7")
    user.do("keep_columns")
    answer("file_to_write", user.folder / "p.fourfold")
    user.do("save")
    assert not user.window.isWindowModified()
    source.unlink()
    user.do("new")
    assert user.counts() == ("", "", "", "")
    user.menu("File", "Open recent", "p.fourfold")
    assert user.counts() == ("2", "2", "1", "5")
    user.pick(user.tab(page="groups").by.menu(), "site")
    assert len(user.rows(user.page)) == 2


def test_other_data_is_never_saved_over_the_open_project(user, answer):
    answer("file_to_write", user.folder / "first.fourfold")
    user.do("save")
    saved = (user.folder / "first.fourfold").read_bytes()
    user.open()
    answer("choose", 0)
    answer("file_to_write", user.folder / "second.fourfold")
    user.do("save")
    assert (user.folder / "first.fourfold").read_bytes() == saved


def test_closing_asks_about_unsaved_work_and_stays_open_if_saving_fails(user, answer):
    user.type("TP", "9")
    answer("choose", CANCEL)
    user.window.close()
    user.wait()
    assert user.window.isVisible()
    answer("choose", SAVE)
    answer("file_to_write", user.folder / "absent" / "p.fourfold")
    user.window.close()
    assert "does not exist" in user.complaint()
    assert user.window.isVisible()
    answer("file_to_write", user.folder / "p.fourfold")
    user.window.close()
    user.wait()
    assert not user.window.isVisible()
    assert (user.folder / "p.fourfold").exists()
    assert not list(user.folder.glob("home/recovery/*"))


@pytest.mark.skipif(sys.platform == "win32", reason="it reads POSIX permissions")
def test_work_is_offered_back_after_a_real_kill_but_not_taken_from_a_running_copy(user, answer):
    answer("choose", 0)
    with subprocess.Popen(
        [sys.executable, "-c", CRASHING, user.folder / "home"], cwd=ROOT
    ) as other:
        try:
            while not recovery_files(user):
                assert other.poll() is None
                time.sleep(0.05)
            [kept] = recovery_files(user)
            assert stat.S_IMODE(kept.parent.stat().st_mode) == 0o700
            user.window.begin(None)
            user.wait()
            assert (user.counts()[0], kept.exists()) == ("47", True)
        finally:
            other.kill()
    user.window.begin(None)
    user.wait()
    assert user.counts()[0] == "321"
    assert user.window.isWindowModified()
    assert len(recovery_files(user)) == 1
    assert not kept.parent.exists()


def test_an_unexpected_error_is_logged_and_shown_and_the_work_stays(user, caplog):
    user.type("TP", "9")
    application.report_error(user.window, ZeroDivisionError("boom"))
    assert "your work is still here" in user.complaint()
    assert "boom" in caplog.text
    assert user.counts()[0] == "9"


@pytest.mark.parametrize(("language", "word"), [("English", "trapezoid"), ("日本語", "台形")])
def test_the_help_works_in_both_languages(user, language, word):
    user.menu("View", "Language", language)
    user.do("other_tools")
    dialog = user.window.findChild(HelpDialog)
    assert word in dialog.page.toPlainText()
    for place in range(len(HELP_PAGES)):
        dialog.contents.setCurrentRow(place)
        assert dialog.page.toPlainText().startswith(dialog.contents.currentItem().text())
    dialog.accept()
    user.do("about")
    assert "MIT License" in user.dialog.licences.toPlainText()
    user.dialog.accept()


def test_a_short_random_walk_raises_nothing_and_ends_true(user):
    walk = Walk(user.window, user.folder, seed=1)
    walk.run(200)
    shown, computed = walk.shown_and_computed()
    assert shown == computed
    driving.turn()
    assert QApplication.activeModalWidget() is None


def test_recovered_work_knows_its_project_and_its_data_file(user, answer):
    answer("choose", 0)
    data, project = user.open(), user.folder / "mine.fourfold"
    crashed = RunFolder.create(user.folder / "home" / "recovery")
    crashed.keep(Snapshot(user.session.work, ProjectFile(project, None), None), Progress())
    crashed.release()
    user.do("new")
    user.window.begin(None)
    user.wait()
    assert (user.session.file.path, user.session.work.paths) == (project, (data,))
    user.do("reload")
    assert "site" in user.session.project.dataset.columns


def test_a_plot_that_is_not_yet_drawn_cannot_be_saved(user):
    plot, menu = PlotView(user.session, user.window.commands, user.window.saver), QMenu(user.window)
    for part in (plot, *plot.tools):
        part.setParent(user.window)
    plot.fill_menu(menu)
    tools = plot.adding, plot.saving, *menu.actions()[:2]
    assert [each.isEnabled() for each in tools] == [False] * 4
    assert user.window.workbench.book.tradeoff.plot.saving.isEnabled()
