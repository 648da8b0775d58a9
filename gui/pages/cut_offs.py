"""Every threshold in a table. Choosing a row takes it."""

from functools import partial

from PySide6.QtCore import QModelIndex

from engine.present.blocks import Cell, Table
from engine.present.diagnostic_metrics import interval_note
from engine.studies.thresholds.cut_offs import MOST_ROWS, CutOffList
from engine.text import Text, msg
from gui.plots.moving import move_threshold
from gui.widgets.estimate_table import EstimateTable
from gui.work.session import Session


class CutOffTable(EstimateTable):
    def __init__(self, session: Session) -> None:
        super().__init__(session.words, msg("Table of thresholds"), self._for_copying)
        self._session = session
        self._listed: CutOffList
        self._listed_for: object = None
        self.clicked.connect(self._take)
        self.activated.connect(self._take)
        self.verticalScrollBar().valueChanged.connect(self._widen)

    @property
    def notes(self) -> list[Text | None]:
        hint = msg("Click any of the {n} thresholds to use it.", n=len(self._listed))
        evaluation = self._session.evaluation
        return [hint, evaluation.why_untested or interval_note(evaluation)]

    def present(self) -> None:
        session, evaluation = self._session, self._session.evaluation
        listed = self._listed = CutOffList(evaluation, session.field)
        shown = evaluation.threshold_shown
        row = None if shown is None else listed.row_at(shown)
        key = listed.curve, listed.metrics, evaluation.project.intervals, session.words
        if key == self._listed_for:
            self.mark(row)
            return
        self._listed_for, self.marked = key, None
        cells = partial(listed.cells, tables=session.tables)
        self.show_rows(listed.columns(self.words), len(listed), cells)
        self.mark(row)
        self.scrollTo(self.currentIndex(), self.ScrollHint.PositionAtCenter)
        self.fit_columns()

    def _widen(self) -> None:
        """Further down the thresholds may have more digits."""
        if self.sizeHintForColumn(0) + 4 > self.columnWidth(0):
            self.fit_columns()

    def _take(self, index: QModelIndex) -> None:
        move_threshold(self._session, self._listed[index.row()].threshold, object())

    def _for_copying(self) -> Table:
        listed, rows = self._listed, self._listed.spread(MOST_ROWS)
        table = listed.table(rows, self._session.tables)
        if shortfall := listed.shortfall(len(rows)):
            remark = Cell(self.words(shortfall)), *[Cell("")] * (len(table.columns) - 1)
            table = Table(table.columns, (*table.rows, remark))
        return self._session.for_copying(table)
