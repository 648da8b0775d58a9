"""Filters, groups and weak slices in the window."""

import csv
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from benchmarks import driving
from engine.data.slices import Field, OneOf
from engine.studies.findings.study import Findings
from engine.studies.groups.slices import searching
from engine.system.progress import Cancelled, Progress
from gui.work.history import Work
from tests.support import csv_of, table

LOG = csv_of(
    when=[f"0{1 + i % 3}/0{1 + i % 2}/2026 {i % 24}:10" for i in range(48)],
    age=range(30, 126, 2),
    actual="1100" * 12,
    predicted="100" * 16,
)


def chips(user):
    return [chip.whole for chip in user.bench.top.filters]


def test_the_samples_weak_slice_arrives_by_itself_and_becomes_the_filter(user):
    user.window.opener.open_sample("scored")
    page = user.tab(page="groups")
    found = [finding.id for finding in user.session.finished[Findings].ranked]
    assert found[0] == "weak_slice" and "group_does_worse" not in found
    assert user.rows(page)[0][:3] == ["C", "1,055", "66/95"]
    threshold = user.session.evaluation.threshold
    page.show_slice.click()
    user.wait()
    assert chips(user) == ["line = “C”", "shift = “night shift”"]
    assert not any(chip.is_clipped for chip in user.bench.top.filters)
    assert user.session.evaluation.threshold == threshold
    assert "other pages show only “C”" in page.note.text()


def test_the_search_holds_up_no_study_and_an_edit_cancels_it(user, monkeypatch, qtbot):
    begun, real = [], searching.find_slices

    def endless_at_first(evaluation, orders, progress):
        begun.append(progress)
        while len(begun) == 1 and not threading.Event().wait(0.005):
            progress.step()
        return real(evaluation, orders, progress)

    monkeypatch.setattr(searching, "find_slices", endless_at_first)
    user.window.opener.open_sample("scored")
    qtbot.waitUntil(lambda: bool(begun), timeout=20_000)
    assert user.session.is_studied
    user.set_threshold("0.4")
    driving.turn()
    assert begun[0].cancelled


def test_a_filter_on_the_night_asks_about_the_dates_and_can_be_changed(user):
    user.open(LOG)
    user.do("filter")
    dialog = user.dialog
    user.choose(dialog.field, "when (month)")
    dialog.accept()
    assert dialog.problem.text() == "Choose how the dates are written."
    user.choose(dialog.order, "Day first: 2026-02-01")
    assert [dialog.values.item(i).text() for i in range(2)] == ["2026-01", "2026-02"]
    dialog.values.item(0).setCheckState(Qt.CheckState.Checked)
    dialog.accept()
    for until, cases in (("8", 12), ("4", 8)):
        user.do("filter")
        dialog = user.dialog
        user.choose(dialog.field, "when (hour)")
        dialog.low.setText(dialog.low.text() or "20")
        dialog.high.setText(until)
        dialog.accept()
        assert chips(user) == ["when (month) = “2026-01”", f"when 20:00–{until}:00"]
        assert user.session.evaluation.matrix.total == cases


def test_grouping_asks_for_cuts_and_about_the_dates(user, replies):
    user.open(LOG)
    page = user.tab(page="groups")
    user.pick(page.by.menu(), "age", "at my own cuts")
    dialog = user.dialog
    dialog.cuts.setText("65, 40")
    dialog.accept()
    user.wait()
    assert {row[0]: row[1] for row in user.rows(page)} == {"<40": "5", "40≤x<65": "13", "≥65": "30"}
    asked = replies("Month first: 2026-01-02")
    user.pick(page.by.menu(), "when", "month")
    assert sorted(row[0] for row in user.rows(page)) == ["2026-01", "2026-02", "2026-03"]
    user.pick(page.by.menu(), "when", "day")
    assert len(asked) == 1
    assert list(user.line("trend").get_xdata()) == [0, 1, 31, 32, 59, 60]
    assert page.note.text() == "Dates are read month first."
    replies("Day first: 2026-02-01")
    user.pick(page.by.menu(), "when", "how its dates")
    assert list(user.line("trend").get_xdata()) == [0, 1, 2, 31, 32, 33]


def test_a_large_matrix_is_copied_as_plain_text_with_its_names_kept_as_text(user):
    counts = np.diag(np.arange(300)) + np.eye(300, k=1, dtype=int)
    labels = ["=1+1", 'a"b', *map(str, range(2, 300))]
    user.session.start_over(Work(table(counts, labels)))
    user.do("copy_matrix")
    copied = QApplication.clipboard().mimeData()
    rows = list(csv.reader(copied.text().splitlines(), delimiter="\t"))
    assert [row[0] for row in rows[1:3]] == rows[0][1:3] == ["'=1+1", 'a"b']
    assert [list(map(int, row[1:-1])) for row in rows[1:-1]] == counts.tolist()
    assert not copied.hasHtml()


def test_cancel_reaches_a_column_that_an_edit_is_reading(user):
    user.open(LOG)
    dataset, progress = user.session.project.dataset, Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        progress.run(lambda _: dataset.cases_in((OneOf(Field("age"), ("30",)),)))
