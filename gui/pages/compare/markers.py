"""The marker table with its plots, and all the pairs of markers."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from engine.present.blocks import Table
from engine.present.charts.catalogue import CHARTS
from engine.present.diagnostic_metrics import interval_note
from engine.present.model_colours import model_colour
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.studies.compare.leaderboard import has_marker_table
from engine.studies.compare.markers import DotAxis, Markers, flip_marker
from engine.studies.compare.pair_tables import COMPARED, pairs_answer, pairs_method, pairs_table
from engine.studies.study import Results
from engine.text import Figure, Text, msg
from engine.text.typed_numbers import parse_threshold
from gui import theme
from gui.commands import Commands
from gui.pages.compare.section import CompareView
from gui.panel import Panel
from gui.plots.moving import LOCKED, is_locked
from gui.plots.plot_view import PlotView
from gui.widgets.controls import Choice, captioned, column, follow_in_tab_order, row
from gui.widgets.estimate_table import EstimateTable
from gui.widgets.pills import Pill
from gui.widgets.prose import Passage, Prose
from gui.widgets.sentence import Sentence
from gui.work.saving import Saver
from gui.work.session import Session

if TYPE_CHECKING:
    from gui.plots.pointing import Pointed

_CUT_OFF_COLUMN, _NOTE_LINES = 1, 4


def _has_editor(marker: Evaluation) -> bool:
    """Whether it has an editor here. A grey zone has its own, on the Trade-off page."""
    return marker.curve is not None and marker.band is None


class CutOffEditor(QWidget):
    """Holds one marker's direction and cut-off."""

    def __init__(self, panel: Panel, marker: Evaluation) -> None:
        super().__init__()
        self._session, self._model, words = panel.session, marker.model_name, panel.words
        flip = msg("Read “{name}” the other way round", name=marker.model_title)
        self.direction = Pill("≥", self._flip, "link", tip=words(flip))
        name = msg("Threshold of “{name}”", name=marker.model_title)
        self.value = panel.field(name, self._set, None, 7)
        self.value.why_fixed, self._flip_name = LOCKED, words(flip)
        self.setLayout(row(None, self.direction, self.value, spacing=0))

    def show_marker(self, marker: Evaluation) -> None:
        assert marker.curve is not None
        shown, locked = marker.threshold_shown, is_locked(self._session)
        self.direction.change("<" if marker.curve.below else "≥")
        self.direction.setAccessibleName(f"{self.direction.whole} {self._flip_name}")
        self.direction.setEnabled(not locked)
        self.value.setReadOnly(locked)
        self.value.show_value("" if shown is None else self._session.words(Figure(shown, "exact")))

    def _set(self, text: str, gesture: object) -> None:
        threshold = parse_threshold(text)
        change = partial(edits.set_model_threshold, model=self._model, threshold=threshold)
        self._session.edit(change, gesture)

    def _flip(self) -> None:
        self._session.request(partial(flip_marker, model=self._model))


class MarkerPlot(PlotView):
    """A drag moves the cut-off of the marker in view, and no other follows it."""

    def _point(self, target: "Pointed", drag: object) -> None:
        session, threshold = self.session, target.threshold
        if threshold is None or is_locked(session) or session.evaluation.band:
            super()._point(target, drag)
        elif threshold != session.evaluation.threshold:
            model = session.evaluation.model_name
            session.edit(partial(edits.set_model_threshold, model=model, threshold=threshold), drag)


class MarkerTable(CompareView):
    title = msg("Markers")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        words = self.words
        self.grid = EstimateTable(words, self.title, self._for_copying)
        for signal in (self.grid.clicked, self.grid.activated):
            signal.connect(self._show_marker)
        self.roc, self.dots = (MarkerPlot(session, commands, saver) for _ in range(2))
        self.log = QCheckBox(words(msg("Log axis")))
        self.log.setAccessibleName(self.log.text())
        self.log.clicked.connect(lambda is_log: session.set_study(DotAxis(is_log)))
        self.note = Prose(words, msg("Note"))
        self.note.setFont(theme.font(theme.SMALL))
        self.note.document().documentLayout().documentSizeChanged.connect(self._fit_note)
        plots = row(
            column(row(None, *self.roc.tools), self.roc, spacing=0),
            column(row(self.log, None, *self.dots.tools), self.dots, spacing=0),
            spacing=theme.WIDE,
        )
        plots.setStretch(0, 43)
        plots.setStretch(1, 57)
        layout = column(self.grid, plots, self.note, spacing=2)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.editors: dict[int, CutOffEditor] = {}
        self._edited: object = None
        self._study: Markers

    @classmethod
    def suits(cls, session: Session) -> bool:
        return has_marker_table(session.field, session.evaluation)

    @staticmethod
    def applies(results: Results) -> bool:
        return bool(results[Markers].markers)

    def fill_copies(self, menu: QMenu) -> None:
        self.grid.fill_menu(menu)

    def show_results(self, results: Results) -> Text:
        """The table follows each keystroke; only the tests between markers wait."""
        session, tested = self.session, results[Markers]
        study = self._study = session.results[Markers] if self.applies(session.results) else tested
        self._show_table(study)
        self.log.setChecked(session.project.settings(DotAxis).is_log)
        self.roc.show_chart(CHARTS["roc"])
        self.dots.show_chart(study.dot_plot)
        self.log.setVisible(session.evaluation.curve is not None)
        self.dots.present(session.evaluation.curve is not None)
        hints = [msg("Click a row to put it in view.")] if len(study.markers) > 1 else []
        hints += [msg("Click a sign to reverse it.")] if self.editors else []
        notes = *study.notes(), interval_note(session.evaluation), *study.p_note, *hints
        self.note.say([Passage(self.words.sentences(notes), "muted")])
        return tested.answer

    def _fit_note(self) -> None:
        most = _NOTE_LINES * self.note.fontMetrics().lineSpacing() + theme.WIDE
        self.note.setFixedHeight(min(int(self.note.document().size().height()) + 1, most))

    def _show_table(self, study: Markers) -> None:
        markers = [each.evaluation for each in study.markers]
        whole = study.table(self.tables(study.results))
        # The number of cases goes under the name, to leave room.
        rows = [
            (replace(name, detail=f"n = {cases.text}"), *rest) for name, cases, *rest in whole.rows
        ]
        columns = whole.columns[0], *whole.columns[2:]
        is_reset = self.grid.show_rows(columns, len(rows), rows.__getitem__)
        edited = [(each.model_name, each.model_title, _has_editor(each)) for each in markers]
        if is_reset or edited != self._edited:
            self._edited = edited
            self._add_editors(markers)
        for place, editor in self.editors.items():
            editor.show_marker(markers[place])
        self.grid.name_colours = dict(enumerate(model_colour(theme.current(), m) for m in markers))
        self.grid.mark(markers.index(study.evaluation))
        self.grid.fit_columns()
        # With room for a scroll bar, which would otherwise bring on the other one.
        self.grid.setMaximumHeight(self.grid.whole_height() + theme.GAP + 2)

    def _add_editors(self, markers: list[Evaluation]) -> None:
        self.editors = {
            place: CutOffEditor(self, marker)
            for place, marker in enumerate(markers)
            if _has_editor(marker)
        }
        for place in reversed(range(len(markers))):
            editor = self.editors.get(place)
            self.grid.setIndexWidget(self.grid.model().index(place, _CUT_OFF_COLUMN), editor)  # type: ignore[arg-type]
            if editor:
                follow_in_tab_order(self.grid, editor)

    def _show_marker(self, index: QModelIndex) -> None:
        name = self._study.markers[index.row()].evaluation.model_name
        if name != self.session.evaluation.model_name:
            self.session.request(partial(edits.show_model, name=name))

    def _for_copying(self) -> Table:
        return self.session.for_copying(self._study.table(self.tables(self._study.results)))


class AllPairs(CompareView):
    title = msg("All pairs")

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands, saver)
        title = self.words(msg("Metric"))
        self.shown = Choice(title, lambda _: session.changed.emit(), chip=True)
        self.note = Sentence(theme.SMALL, "muted", lines=2)
        self.setLayout(column(row(captioned(title, self.shown), None), self.table, self.note))

    @classmethod
    def suits(cls, session: Session) -> bool:
        return MarkerTable.suits(session)

    @staticmethod
    def applies(results: Results) -> bool:
        return len(results[Markers].markers) > 1

    def show_results(self, results: Results) -> Text:
        comparison, words = results[Markers].comparison, self.words
        metrics = COMPARED if comparison.contrasts(COMPARED[0]) else COMPARED[1:]
        metric = self.shown.value if self.shown.value in metrics else metrics[0]
        self.shown.offer(((each, words(each.name)) for each in metrics), metric)
        self.table.show_table(pairs_table(comparison, metric, self.tables(results)))
        self.note.say(words(pairs_method(comparison, metric)))
        return pairs_answer(comparison, metric)
