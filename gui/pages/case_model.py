"""The rows of a list of cases, fetched a page at a time as they are scrolled to."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.studies.case_rows import CaseRows
from engine.text import Wording
from engine.text.messages import shorten
from gui.widgets import tables
from gui.widgets.controls import tooltip
from gui.widgets.tables import Index, SizedModel
from gui.worker import Lane

PAGE, _PAGES_KEPT = 100, 20
_LISTED_ROWS = 10_000_000  # Beyond this the view's height in pixels would overflow.


class CaseModel(SizedModel):
    def __init__(self, words: Wording, parent: QWidget) -> None:
        super().__init__(parent)
        self._words, self._lane = words, Lane(self)
        self.rows: CaseRows | None = None
        self._pages: dict[int, list[list[str]]] = {}
        self._wanted: int | None = None

    def show_rows(self, rows: CaseRows | None, first_page: list[list[str]]) -> None:
        self._lane.cancel()
        self.beginResetModel()
        self.rows, self._pages, self._wanted = rows, {0: first_page}, None
        self.shape = (0, 0) if rows is None else (min(len(rows), _LISTED_ROWS), len(rows.titles))
        self.endResetModel()

    def cells(self, place: int) -> list[str]:
        """Empty until the row's page has come."""
        page, rows = place // PAGE, self.rows
        if page in self._pages:
            return self._pages[page][place % PAGE]
        if rows and self._wanted is None:
            self._wanted = page
            self._lane.start(lambda _: rows.page(page * PAGE, PAGE), self._arrive)
        return []

    def data(self, index: Index, role: int = tables.DISPLAY) -> Any:
        if role not in (tables.DISPLAY, tables.TIP) or not (cells := self.cells(index.row())):
            return None
        text = self._words(shorten(cells[index.column()], 1000))
        return text if role == tables.DISPLAY else tooltip(text)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = tables.DISPLAY
    ) -> Any:
        if role == tables.DISPLAY and orientation == tables.ACROSS and self.rows is not None:
            return self._words(self.rows.titles[section])
        return tables.LEFT if role == tables.ALIGNMENT else None

    def _arrive(self, page: list[list[str]]) -> None:
        assert self._wanted is not None
        self._pages = dict(list(self._pages.items())[-_PAGES_KEPT:]) | {self._wanted: page}
        self._wanted = None
        self.dataChanged.emit(self.index(0, 0), self.index(self.shape[0] - 1, self.shape[1] - 1))
