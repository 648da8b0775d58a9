"""What the window offers unasked, and the order of its questions."""

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QAbstractButton

from benchmarks import driving
from engine.studies.groups.grouping import GroupBy
from tests.support import csv_of


def test_after_an_export_the_file_and_its_folder_can_be_opened(user, answer, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()))
    answer("file_to_write", user.folder / "r.md")
    for link in user.window.toast.links:
        user.window.saver.export_report(user.window, ".md")
        user.wait()
        link.click()
    assert opened == [(user.folder / "r.md").as_posix(), user.folder.as_posix()]


def test_a_message_covers_no_button(user):
    user.session.said.emit("A message that is long enough to reach across most of the page. " * 2)
    user.wait()
    buttons = (each for each in user.bench.findChildren(QAbstractButton) if each.isVisible())
    places = [QRect(each.mapToGlobal(QPoint()), each.size()) for each in buttons]
    toast = user.window.toast
    assert toast.isVisible()
    assert not any(map(QRect(toast.mapToGlobal(QPoint()), toast.size()).intersects, places))


def test_the_last_project_is_offered_at_the_start(user, answer):
    user.type("TP", "9")
    answer("file_to_write", user.folder / "p.fourfold")
    user.do("save")
    driving.discard(user.window)
    user.start()
    user.window.begin(None)
    user.wait()
    assert (user.toast(), user.counts()[0]) == ("Last time you worked on “p.fourfold”.", "47")
    user.window.toast.links[0].click()
    user.wait()
    assert user.counts()[0] == "9"


def test_unsaved_work_is_asked_about_before_the_file_is(user, replies):
    user.type("TP", "9")
    replies("Cancel")
    user.open("5 1\n2 9\n", "bare.txt")
    assert (user.dialog, user.counts()[0]) == (None, "9")
    replies("Don’t save")
    user.open("5 1\n2 9\n", "bare.txt")
    user.dialog.reject()
    assert user.counts()[0] == "9"


def test_groups_opens_on_a_column_which_reaches_a_report_only_when_taken(user):
    user.open(csv_of(id=range(40), line="AB" * 20, actual="1100" * 10, predicted="1000" * 10))
    page = user.tab(page="groups")
    assert (page.by.whole, [row[0] for row in user.rows(page)]) == ("line", ["B", "A"])
    assert user.session.project.settings(GroupBy).field is None
    page.take.click()
    user.wait()
    assert user.session.project.settings(GroupBy).field.column == "line"


def test_the_unit_is_the_users_own_word(user):
    user.do("axes")
    for field, word in zip(user.dialog.units, ("email", "emails"), strict=True):
        field.setText(word)
    user.dialog.accept()
    user.wait()
    assert "47 of 50 “spam” emails" in user.page.answer.whole
