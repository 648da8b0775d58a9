"""A list of cases as a table or a gallery, with the selected case and the review of its label."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QHBoxLayout,
    QMenu,
    QTabBar,
    QWidget,
)

from engine.data.slices import ALL
from engine.present.blocks import Cell, Column, Table
from engine.present.fields_of_work import field_of_work
from engine.present.raters import axis_names
from engine.present.sentences import lacks_rows
from engine.project.marks import clear_marks
from engine.studies.cases.review import Review
from engine.studies.cases.rows import CaseRows, rows_behind
from engine.system.pictures import picture_column
from engine.system.progress import Progress
from engine.text import msg
from gui import theme
from gui.commands import Commands
from gui.dialogs import prompts
from gui.pages.cases import lists
from gui.pages.cases.corrections import Corrections
from gui.pages.cases.detail import SelectedPicture, SelectedText
from gui.pages.cases.enlarged import EnlargedCase
from gui.pages.cases.gallery import Gallery
from gui.pages.cases.marking import MarkButtons, ReviewActions
from gui.pages.cases.model import PAGE, CaseModel, Pictures
from gui.pages.cases.table import CaseTableView
from gui.pages.page import Page
from gui.widgets.controls import Choice, add_item, column, row
from gui.widgets.fields import TextBox
from gui.widgets.pills import Pill
from gui.widgets.progress import ProgressStrip
from gui.widgets.sentence import Sentence
from gui.work.saving import Saver
from gui.work.session import Session
from gui.worker import Lane

_COPIED_ROWS = 1000
# The selected case is written out beside a list that cannot show it whole.
_SIDE, _SHORT_CELL, _FEW_COLUMNS = 230, 24, 13


class _Found(NamedTuple):
    rows: CaseRows
    first_page: list[list[str]]
    picture_column: int | None
    are_pictures_found: bool


class CasesPage(Page):
    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands)
        words, self._saver = self.words, saver
        self.lane, self._exporting = Lane(self), Lane(self)
        self.lane.refused.connect(session.refused)
        self.model = CaseModel(words, self)
        self.marker = ReviewActions(session, self.model, self)
        self.table, self.gallery = CaseTableView(self.model, self._copied), Gallery(self.model)
        self.table.horizontalHeader().sortIndicatorChanged.connect(self.refresh)
        for view in (self.table, self.gallery):
            view.activated.connect(self._enlarge)
        self.corrections = Corrections(session)
        self.side = self._side()
        body = row(self.table, self.gallery, self.side, spacing=theme.GAP)
        self.fill(self._controls(), body, self.corrections, self._foot(), stretched=1)
        self._asked: tuple[object, ...] = ()
        self._left_at: tuple[object, int] = None, 0  # To come back to after a what-if.
        self._pause = QTimer(self, singleShot=True, interval=80)
        self._pause.timeout.connect(self._fetch)
        session.started_over.connect(self._start_over)

    def _controls(self) -> QHBoxLayout:
        words, session = self.words, self.session
        self.cell = Choice(words(msg("Cell")), partial(lists.choose_list, session), chip=True)
        self.count = Sentence(tone="muted")
        self.views = {
            name: Pill(words(title), partial(session.look_at, cases_view=name), "chip")
            for name, title in (("gallery", msg("Gallery")), ("table", msg("Table")))
        }
        self.locate = Pill(words(msg("Find the pictures…")), self._locate, "link", "image")
        self.filter = TextBox(placeholderText=words(msg("Search")), clearButtonEnabled=True)
        self.filter.setAccessibleName(words(msg("Search")))
        self.filter.setMaximumWidth(160)
        self.filter.textChanged.connect(self.refresh)
        self.filter.returnPressed.connect(self._take_keys)
        self.export = Pill(words(msg("Export")), look="link", icon="download-simple")
        self.export.opening(self._fill_exports)
        optional = *self.views.values(), self.locate
        for button in optional:
            button.hide()
        strip = ProgressStrip(words, self.lane)
        return row(self.cell, self.count, strip, *optional, self.filter, self.export)

    def _side(self) -> QWidget:
        self.picture, self.text = SelectedPicture(self.model, 600), SelectedText(self.model)
        self.picture.setFixedHeight(_SIDE * 5 // 8)
        side = QWidget()
        side.setLayout(column(self.picture, self.text))
        side.setFixedWidth(_SIDE)
        side.hide()
        return side

    def _foot(self) -> QHBoxLayout:
        words = self.words
        self.marks = MarkButtons(self.marker)
        self.marker.marked.connect(self._take_keys)
        self.note = Sentence(theme.SMALL, "muted", align=Qt.AlignmentFlag.AlignRight, lines=1.7)
        name = words(msg("Enlarge (Enter)"))
        self.enlarge = Pill("", self._enlarge, icon="arrows-out-simple", tip=name)
        return row(self.marks, self.note, self.enlarge)

    @property
    def _view(self) -> QWidget:
        is_gallery = self.model.pictures and self.session.focus.cases_view == "gallery"
        return self.gallery if is_gallery else self.table

    def refresh(self) -> None:
        session, review = self.session, self.session.results[Review]
        if self.lacks_rows(
            msg("This page lists the cases in any cell, the most confident mistakes first.")
        ):
            self._forget()
            if review.is_in_matrix:
                self.lack(review.title, review.warning, is_what_if=True)
            return
        listed, header = lists.listed_in(session), self.table.horizontalHeader()
        self.say(lists.answer_of(session, listed))
        options = lists.options_of(session, listed)
        self.cell.offer(((key, self.words(title)) for key, title in options), listed)
        self.note.say(self.words(review.unplaced_note or (review.answer if review.in_view else "")))
        self.corrections.follow()
        self._arrange()
        project = session.project
        # Not the evaluation itself: a mark makes a new one, and the list must stay as it is.
        cases = project.dataset, project.shown, project.rules, project.classes, project.axis_names
        sorting = header.sortIndicatorSection(), header.sortIndicatorOrder()
        asked = cases, listed, self.filter.text(), sorting, self.session.picture_folder
        if asked != self._asked or not self._follow_marks(review, listed):
            self._asked = asked
            self.lane.cancel()
            self.marker.allow(False)
            self.export.setEnabled(False)
            self.count.say(self.words(msg("Calculating…")))
            self._pause.start()

    def showEvent(self, event: QShowEvent) -> None:
        """The list takes the keyboard, as its keys would otherwise be typed into a count."""
        super().showEvent(event)
        if not (event.spontaneous() or isinstance(QApplication.focusWidget(), QTabBar)):
            self._view.setFocus()

    def _take_keys(self) -> None:
        self._view.setFocus()

    def _start_over(self) -> None:
        self.filter.clear()
        self.table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    def _forget(self) -> None:
        if self._asked:
            self._left_at = self._asked, self.model.selected or 0
        self._asked = ()
        self._pause.stop()
        self.lane.cancel()
        self.model.show_rows(None, [])

    def _follow_marks(self, review: Review, listed: lists.Listed) -> bool:
        """Selects the case whose mark has changed, as by Undo. False if the list lacks it."""
        rows = self.model.rows
        if (
            rows is None
            or self._pause.isActive()
            or self.lane.jobs
            or rows.verdicts == review.verdicts
        ):
            return True
        changed = {row for row, _ in rows.verdicts.items() ^ review.verdicts.items()}
        self.model.show_verdicts(review.verdicts)
        selected = self.model.selected
        if selected is not None and changed == {int(rows.rows[selected])}:
            return True
        places = np.flatnonzero(np.isin(rows.rows, list(changed)))
        if len(changed) == len(places) == 1:
            self.model.select(int(places[0]))
            return True
        return listed != "marked"

    def _arrange(self) -> None:
        has_pictures, is_gallery = self.model.pictures is not None, self._view is self.gallery
        for name, chip in self.views.items():
            chip.setVisible(has_pictures)
            chip.change(look="chosen" if name == self.session.focus.cases_view else "chip")
        other = self.table if is_gallery else self.gallery
        self._view.show()
        if self.window().focusWidget() is other:
            self._view.setFocus()
        other.hide()
        self.picture.setVisible(has_pictures and not is_gallery)
        rows = self.model.rows
        sample = rows.source.table.sample[:PAGE] if rows else []
        is_wordy = any(len(cell) > _SHORT_CELL for cells in sample for cell in cells)
        self.side.setVisible(has_pictures or is_wordy or self.model.shape[1] > _FEW_COLUMNS)

    def _fetch(self) -> None:
        header = self.table.horizontalHeader()
        evaluation, listed = self.session.evaluation, lists.listed_in(self.session)
        text, by, folder = (
            self.filter.text().strip(),
            header.sortIndicatorSection(),
            self.session.picture_folder,
        )
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        if lacks_rows(evaluation):
            return
        axes = axis_names(evaluation, field_of_work(self.words))

        def work(progress: Progress) -> _Found:
            rows = lists.rows_of(evaluation, listed, progress).with_axes(*axes)
            shown = rows.shown_columns
            rows = rows.refined(
                text, shown[by] if 0 <= by < len(shown) else None, descending, progress
            )
            first = rows.file_cells(0, PAGE)
            return _Found(rows, first, *picture_column(first or rows.source.table.sample, folder))

        self.lane.start(work, partial(self._arrive, folder), msg("Finding rows…"))

    def _arrive(self, folder: Path | None, found: _Found) -> None:
        rows, place = found.rows, found.picture_column
        pictures = (
            Pictures(place, folder) if place is not None and found.are_pictures_found else None
        )
        self.model.show_rows(rows, found.first_page, pictures)
        self.model.select(self._left_at[1] if self._left_at[0] == self._asked else 0)
        self._left_at = None, 0
        self.marker.allow(True)
        self.model.show_verdicts(self.session.results[Review].verdicts)
        self.locate.setVisible(place is not None and pictures is None)
        self.count.say(self.words(msg("{n} {n:row|rows}", n=len(rows))))
        self.export.setEnabled(True)
        self.enlarge.setEnabled(bool(rows))
        self._arrange()

    def _enlarge(self) -> None:
        if self.model.rows and not QApplication.activeModalWidget():
            EnlargedCase(self, self.marker, [self.commands["undo"], self.commands["redo"]]).open()

    def _locate(self) -> None:
        session, title = self.session, self.words(msg("The folder that holds the pictures"))
        chosen = QFileDialog.getExistingDirectory(
            self, title, str(self.session.picture_folder or "")
        )
        if chosen and (dataset := session.project.dataset):
            folders = *session.focus.picture_folders, (dataset.name, Path(chosen))
            session.look_at(picture_folders=folders)

    def _fill_exports(self, menu: QMenu) -> None:
        words, rows, review = self.words, self.model.rows, self.session.results[Review]
        assert rows is not None
        listed = add_item(menu, words(msg("These rows…")), partial(self._saver.export_rows, rows))
        listed.setEnabled(bool(rows))
        add_item(menu, words(msg("All marks…")), self._export_marks).setEnabled(
            bool(review.verdicts)
        )
        menu.addSeparator()
        clear = add_item(
            menu, words(msg("Remove all marks")), partial(self.session.edit, clear_marks)
        )
        clear.setEnabled(bool(review.verdicts or review.unplaced))

    def _export_marks(self) -> None:
        """Exports all the marks, whatever the filter."""
        dataset = self.session.project.dataset
        question = msg(
            "The data file is not open. The export will lack its other columns, and its line numbers are those of the file when it was last read."
        )
        answers = [msg("Export"), msg("Cancel")]
        if (
            dataset
            and dataset.lacks_columns
            and prompts.choose(self, self.words, question, answers)
        ):
            return
        everything = self.session.evaluation.narrowed(ALL)
        self._exporting.start(partial(rows_behind, everything, "marked"), self._saver.export_rows)

    def _copied(self) -> Table:
        rows = self.model.rows
        if rows is None:
            return Table((), ())
        if len(rows) > _COPIED_ROWS:
            note = msg("The first {n} rows were copied. Export gives them all.", n=_COPIED_ROWS)
            self.session.said.emit(note)
        return Table(
            tuple(Column(self.words(title), "text") for title in rows.titles),
            tuple(
                tuple(Cell(self.words(c)) for c in cells) for cells in rows.page(0, _COPIED_ROWS)
            ),
        )
