"""The cases behind a cell, fetched a page at a time, with the selected row's picture."""

from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QImage, QImageReader, QPixmap
from PySide6.QtWidgets import QWidget

from engine.data.matrix import CELLS
from engine.present.blocks import Cell, Column, Table
from engine.present.sentences import lacks_rows
from engine.studies.case_rows import CaseRows, rows_behind
from engine.system.pictures import local_image
from engine.system.progress import Progress
from engine.text import Text, Wording, msg
from engine.text.messages import shorten
from gui.panels.panel import Panel
from gui.saving import Saver
from gui.session import Session
from gui.widgets import tables
from gui.widgets.controls import Choice, Label, OneLine, button, column, row, tooltip
from gui.widgets.fields import Field
from gui.widgets.progress import ProgressStrip
from gui.widgets.tables import Index, SizedModel, TableView
from gui.worker import Lane

_PAGE, _PAGES_KEPT = 100, 20
_LISTED_ROWS = 10_000_000  # Beyond this the view's height in pixels would overflow.
_COPIED_ROWS = 1000
_PICTURE = QSize(128, 128)


class _Model(SizedModel):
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
        page, rows = place // _PAGE, self.rows
        if page in self._pages:
            return self._pages[page][place % _PAGE]
        if rows and self._wanted is None:
            self._wanted = page
            self._lane.start(lambda _: rows.page(page * _PAGE, _PAGE), self._arrive)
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


class RowsPanel(Panel):
    def __init__(self, session: Session, saver: Saver) -> None:
        super().__init__(session)
        words = self.words
        self.lane, self._pictures = Lane(self), Lane(self)
        self.lane.refused.connect(session.refused)
        self.cell = Choice(words(msg("Cell")), lambda cell: session.look_at(cell=cell), 14)
        self.filter = Field(placeholderText=words(msg("Filter")), clearButtonEnabled=True)
        self.filter.setAccessibleName(words(msg("Filter")))
        self.filter.setMaximumWidth(150)
        self.filter.textChanged.connect(self.refresh)
        self.count = OneLine(muted=True)
        self.export = button(words(msg("Export…")), lambda: saver.export_rows(self._rows))
        self.model = _Model(words, self)
        self.table = TableView(words, msg("Rows"), self._copied)
        self.table.setModel(self.model)
        self.table.selectionModel().currentRowChanged.connect(self._find_picture)
        header = self.table.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self.refresh)
        self.picture = Label()
        self.picture.setAccessibleName(words(msg("The selected row’s picture")))
        self.picture.hide()
        strip = ProgressStrip(words, self.lane)
        controls = row(self.cell, self.count, strip, self.filter, self.export, margin=4)
        self.setLayout(column(controls, row(self.table, self.picture), spacing=0))
        self._asked: tuple[object, ...] = ()
        self._pause = QTimer(self, singleShot=True, interval=80)
        self._pause.timeout.connect(self._fetch)

    @property
    def _rows(self) -> CaseRows:
        assert self.model.rows is not None
        return self.model.rows

    def refresh(self) -> None:
        session, header = self.session, self.table.horizontalHeader()
        sorting = header.sortIndicatorSection(), header.sortIndicatorOrder()
        asked = session.evaluation, session.focus.cell, self.filter.text(), sorting
        if asked == self._asked:
            return
        self._asked, lack = asked, lacks_rows(session.evaluation)
        self.cell.offer(((c, self.words(t)) for c, t in self._cell_options()), session.focus.cell)
        for control in (self.cell, self.filter, self.export):
            control.setVisible(lack is None)
        self.lane.cancel()
        self.export.setEnabled(False)
        self.count.say(self.words(lack or msg("Calculating…")))
        if lack:
            self._pause.stop()
            self.model.show_rows(None, [])
            self.picture.hide()
        else:
            self._pause.start()

    def _cell_options(self) -> list[tuple[tuple[int, int] | None, Text]]:
        evaluation, chosen = self.session.evaluation, self.session.focus.cell
        labels, positive = evaluation.matrix.labels, evaluation.positive
        named = [("", chosen)] if chosen else []
        if positive is not None:
            order = positive, 1 - positive
            named = list(zip(CELLS, ((a, p) for a in order for p in order), strict=True))
        return [
            (None, msg("All mistakes")),
            *((c, f"{name} {labels[c[0]]}→{labels[c[1]]}".strip()) for name, c in named),
        ]

    def _fetch(self) -> None:
        session, header = self.session, self.table.horizontalHeader()
        evaluation, cell = session.evaluation, session.focus.cell
        text, by = self.filter.text().strip(), header.sortIndicatorSection()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        if lacks_rows(evaluation):
            return

        def work(progress: Progress) -> tuple[CaseRows, list[list[str]]]:
            rows = rows_behind(evaluation, cell, progress)
            column = by if 0 <= by < len(rows.titles) else None
            rows = rows.refined(text, column, descending, progress)
            return rows, rows.page(0, _PAGE)

        self.lane.start(work, self._arrive, msg("Finding rows…"))

    def _arrive(self, found: tuple[CaseRows, list[list[str]]]) -> None:
        rows = found[0]
        self.model.show_rows(*found)
        self.count.say(self.words(msg("{n} {n:row|rows}", n=len(rows))))
        self.export.setEnabled(bool(len(rows)))
        self.picture.hide()
        if len(rows.titles) <= 60:
            self.table.fit_columns()
        self.table.selectRow(0)

    def _find_picture(self, index: Index) -> None:
        file = self.session.file
        paths = [*self.session.work.files_in_view.paths, *([file.path] if file else [])]
        cells = self.model.cells(index.row()) if index.isValid() else []

        def read(_: Progress) -> QImage:
            found = (local_image(cell, paths[0].parent if paths else None) for cell in cells)
            path = next(filter(None, found), None)
            image = QImageReader(str(path)).read() if path else QImage()
            if image.isNull():
                return image
            return image.scaled(_PICTURE, Qt.AspectRatioMode.KeepAspectRatio)

        self._pictures.start(read, self._show_picture)

    def _show_picture(self, image: QImage) -> None:
        self.picture.setPixmap(QPixmap.fromImage(image))
        self.picture.setVisible(not image.isNull())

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
