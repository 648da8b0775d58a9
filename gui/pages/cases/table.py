"""The cases as a table. Long texts give way, so that it fits the page where it can."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from engine.present.blocks import Table
from engine.text import msg
from gui.pages.cases.model import CaseModel
from gui.widgets.tables import ACROSS, TableView

_MEASURED_COLUMNS, _MEASURED_ROWS = 40, 30
_NARROWEST, _LONG, _WIDEST, _PADDING, _REVIEW = 78, 120, 900, 14, 104


class CaseTableView(TableView):
    def __init__(self, cases: CaseModel, copied: Callable[[], Table]) -> None:
        super().__init__(cases.words, msg("Rows"), copied)
        self._cases = cases
        self._widths: list[int] = []
        self.setModel(cases)
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        self.selectionModel().currentRowChanged.connect(lambda index: cases.select(index.row()))
        cases.modelReset.connect(self.fit_columns)
        cases.shown.connect(self._follow)

    def fit_columns(self) -> None:
        cases, width_of = self._cases, self.fontMetrics().horizontalAdvance
        self._widths = []
        for column in range(min(cases.shape[1], _MEASURED_COLUMNS)):
            texts = [
                cases.index(r, column).data() for r in range(min(cases.shape[0], _MEASURED_ROWS))
            ]
            texts.append(cases.headerData(column, ACROSS))
            self._widths.append(min(max(map(width_of, texts)) + _PADDING, _WIDEST))
        if rows := cases.rows:
            last_line = str(rows.source.table.first_line + int(rows.rows.max()))
            self._widths[0] = max(self._widths[0], width_of(last_line) + _PADDING)
            self._widths[rows.review_column] = max(self._widths[rows.review_column], _REVIEW)
        self._spread()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()

    def _spread(self) -> None:
        rows, widths = self._cases.rows, self._widths
        first_own = rows.review_column + 1 if rows else len(widths)
        narrow = [0 if c >= first_own and w > _LONG else w for c, w in enumerate(widths)]
        # Long texts go before the table scrolls: the selected case's are written out beside it.
        fitted = self._fitted(widths) or self._fitted(narrow) or [min(w, 200) for w in widths]
        for column in range(self._cases.shape[1]):
            self.setColumnHidden(column, column < len(fitted) and not fitted[column])
        for column, width in enumerate(fitted):
            if width:
                self.setColumnWidth(column, width)

    def _fitted(self, widths: list[int]) -> list[int]:
        """Returns nothing where they cannot fit."""
        room = self.viewport().width()
        for cap in range(_WIDEST, _NARROWEST, -2):
            capped = [min(width, cap) for width in widths]
            if 0 < sum(capped) <= room:
                spare = (room - sum(capped)) // (len(capped) - capped.count(0))
                return [width and width + spare for width in capped]
        return []

    def _follow(self) -> None:
        place, current = self._cases.selected, self.currentIndex()
        if place is not None and place != current.row():
            self.setCurrentIndex(self._cases.index(place, max(current.column(), 0)))
        self.viewport().update()
