"""The cases in a cell, or those that a rival changes, with the selected row's picture."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QImage, QImageReader, QPixmap

from engine.data.matrix import CELLS
from engine.present.answers import cases_in, switched_cases
from engine.present.blocks import Cell, Column, Table
from engine.present.sentences import lacks_rows
from engine.project.evaluation import Evaluation
from engine.studies.case_rows import CaseRows, rows_behind, rows_switched
from engine.studies.pairing import pair_up
from engine.system.pictures import local_image
from engine.system.progress import Progress
from engine.text import Text, msg
from gui.commands import Commands
from gui.pages.case_model import PAGE, CaseModel
from gui.pages.page import Page
from gui.saving import Saver
from gui.session import Session, Switched
from gui.widgets.controls import Choice, Label, row
from gui.widgets.fields import Field
from gui.widgets.pills import Pill
from gui.widgets.progress import ProgressStrip
from gui.widgets.sentence import Sentence
from gui.widgets.tables import Index, TableView
from gui.worker import Lane

_COPIED_ROWS = 1000
_PICTURE = QSize(224, 224)


class CasesPage(Page):
    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands)
        words = self.words
        self.lane, self._pictures = Lane(self), Lane(self)
        self.lane.refused.connect(session.refused)
        self.cell = Choice(words(msg("Cell")), self._choose, chip=True)
        self.filter = Field(placeholderText=words(msg("Search")), clearButtonEnabled=True)
        self.filter.setAccessibleName(words(msg("Search")))
        self.filter.setMaximumWidth(200)
        self.filter.textChanged.connect(self.refresh)
        self.count = Sentence(tone="muted")
        self.export = Pill(
            words(msg("Export…")), lambda: saver.export_rows(self._rows), "link", "download-simple"
        )
        self.model = CaseModel(words, self)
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
        controls = row(self.cell, self.count, strip, self.filter, self.export)
        self.fill(controls, row(self.table, self.picture), stretched=1)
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
        asked = session.evaluation, self._listed, self.filter.text(), sorting
        if asked == self._asked:
            return
        self._asked = asked
        self.lane.cancel()
        if self.lacks_rows(
            msg("This page lists the cases in any cell, the most confident mistakes first.")
        ):
            self._pause.stop()
            self.model.show_rows(None, [])
            return
        listed, evaluation = self._listed, session.evaluation
        is_cell = not isinstance(listed, Switched)
        self.say(cases_in(evaluation, session.focus.cell) if is_cell else self._switch_answer())
        options = [*self._cell_options(), *self._switch_options()]
        self.cell.offer(((key, self.words(title)) for key, title in options), listed)
        self.export.setEnabled(False)
        self.count.say(self.words(msg("Calculating…")))
        self._pause.start()

    @property
    def _rival(self) -> Evaluation | None:
        switched = self.session.focus.switched
        rivals = self.session.evaluation.rivals if switched else ()
        return next(
            (each for each in rivals if switched and each.model_name == switched.rival), None
        )

    @property
    def _listed(self) -> Switched | tuple[int, int] | None:
        focus = self.session.focus
        return focus.switched if self._rival else focus.cell

    def _choose(self, listed: Switched | tuple[int, int] | None) -> None:
        self.session.look_at(**{"switched" if isinstance(listed, Switched) else "cell": listed})

    def _switch_answer(self) -> Text:
        switched, rival, main = self.session.focus.switched, self._rival, self.session.evaluation
        assert switched and rival
        actual = None if switched.actual is None else main.matrix.labels[switched.actual]
        return switched_cases(*((rival, main) if switched.are_fixed else (main, rival)), actual)

    def _switch_options(self) -> list[tuple[Switched, Text]]:
        evaluation, listed = self.session.evaluation, self._listed
        titles = {each.model_name: each.model_title for each in evaluation.rivals}
        offered = [Switched(name, are_fixed) for name in titles for are_fixed in (True, False)]
        options: list[tuple[Switched, Text]] = []
        for each in dict.fromkeys([*offered, *([listed] if isinstance(listed, Switched) else [])]):
            title = msg("Fixed by “{name}”") if each.are_fixed else msg("Broken by “{name}”")
            title = title.fill(name=titles[each.rival])
            if each.actual is not None:
                title = msg(
                    "{column} ({part})", column=title, part=evaluation.matrix.labels[each.actual]
                )
            options.append((each, title))
        return options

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
        switched, rival = session.focus.switched, self._rival
        text, by = self.filter.text().strip(), header.sortIndicatorSection()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        if lacks_rows(evaluation):
            return

        def work(progress: Progress) -> tuple[CaseRows, list[list[str]]]:
            if switched and rival:
                pair = pair_up(evaluation, rival)
                rows = rows_switched(pair, switched.are_fixed, switched.actual, progress)
            else:
                rows = rows_behind(evaluation, cell, progress)
            column = by if 0 <= by < len(rows.titles) else None
            rows = rows.refined(text, column, descending, progress)
            return rows, rows.page(0, PAGE)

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
