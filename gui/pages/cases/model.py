"""A list of cases and the one selected. The file's cells are fetched a page at a time."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from engine.studies.cases.review import Verdict
from engine.studies.cases.rows import CaseRows
from engine.text import Wording
from engine.text.messages import shorten
from gui import theme
from gui.widgets import tables
from gui.widgets.controls import tooltip
from gui.widgets.tables import Index, SizedModel
from gui.worker import Lane

PAGE, _PAGES_KEPT = 100, 20
_LISTED_ROWS = 10_000_000  # Beyond this the view's height in pixels would overflow.


class Pictures(NamedTuple):
    column: int  # Among the file's.
    folder: Path | None


class CaseModel(SizedModel):
    shown = Signal()  # The selection has moved, or there is more to show of the same cases.

    def __init__(self, words: Wording, parent: QWidget) -> None:
        super().__init__(parent)
        self.words, self._lane = words, Lane(self)
        self.rows: CaseRows | None = None
        self.pictures: Pictures | None = None
        self.columns: list[int] = []  # The places of its own among those of `rows`.
        self.selected: int | None = None
        self._pages: dict[int, list[list[str]]] = {}
        self._wanted: int | None = None

    def show_rows(
        self, rows: CaseRows | None, first_page: list[list[str]], pictures: Pictures | None = None
    ) -> None:
        self._lane.cancel()
        self.beginResetModel()
        self.rows, self._pages, self._wanted = rows, {0: first_page}, None
        self.columns, self.pictures = [] if rows is None else rows.shown_columns, pictures
        self.shape = min(len(rows or ()), _LISTED_ROWS), len(self.columns)
        self.selected = 0 if rows else None
        self.endResetModel()
        self.shown.emit()

    def show_verdicts(self, verdicts: dict[int, Verdict]) -> None:
        assert self.rows is not None
        self.rows = replace(self.rows, verdicts=verdicts)
        self.shown.emit()

    def select(self, place: int) -> None:
        if 0 <= place < self.shape[0] and place != self.selected:
            self.selected = place
            self.shown.emit()

    def step(self, by: int) -> None:
        if self.selected is not None:
            self.select(self.selected + by)

    def file_cells(self, place: int) -> list[str]:
        """Returns nothing until the row's page has come."""
        page, rows = place // PAGE, self.rows
        if page in self._pages:
            return self._pages[page][place % PAGE]
        if rows and self._wanted is None:
            self._wanted = page
            self._lane.start(lambda _: rows.file_cells(page * PAGE, PAGE), self._arrive)
        return []

    def picture_name(self, place: int) -> str | None:
        cells = self.file_cells(place)
        return cells[self.pictures.column] if cells and self.pictures else None

    def data(self, index: Index, role: int = tables.DISPLAY) -> Any:
        if self.rows is None or role not in (tables.DISPLAY, tables.TIP, tables.FOREGROUND):
            return None
        place, column = index.row(), self.columns[index.column()]
        if role == tables.FOREGROUND:
            return self._ink(self.rows, place, column)
        if column <= self.rows.review_column:
            text = self.words(self.rows.known(place)[column])
        else:
            cells = self.file_cells(place)
            text = (
                self.words(shorten(cells[column - self.rows.review_column - 1], 600))
                if cells
                else ""
            )
        return " ".join(text.split()) if role == tables.DISPLAY else tooltip(text)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = tables.DISPLAY
    ) -> Any:
        if role == tables.DISPLAY and orientation == tables.ACROSS and self.rows is not None:
            return self.words(self.rows.titles[self.columns[section]])
        return tables.LEFT if role == tables.ALIGNMENT else None

    def _ink(self, rows: CaseRows, place: int, column: int) -> QColor | None:
        colours, facts = theme.current(), rows.facts
        if column == 0:
            return QColor(colours.muted)
        if column == rows.review_column:
            verdict = rows.verdict(place)
            return QColor(colours.mark if verdict and verdict.is_wrong else colours.main)
        is_outcome = column == facts.columns.index(facts.outcome) + 1
        return QColor(colours.mark) if is_outcome and facts.is_mistake(place) else None

    def _arrive(self, page: list[list[str]]) -> None:
        assert self._wanted is not None
        self._pages = dict(list(self._pages.items())[-_PAGES_KEPT:]) | {self._wanted: page}
        self._wanted = None
        self.shown.emit()
