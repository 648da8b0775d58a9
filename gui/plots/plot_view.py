"""One chart on a page, with its tools: zooming, copying and saving."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QMenu

from engine.data.matrix import Counts
from engine.present.charts.many_classes import CLASS_CURVES
from engine.present.charts.overviews import FOREST
from engine.present.charts.scene import Chart, Forest, Scene
from engine.project import edits
from engine.project.edits import NO_CURVE
from engine.studies.study import Results
from engine.studies.summary.classes import EachClass
from engine.text import Message, Text, msg
from gui.clipboard import copy_picture
from gui.commands import Commands
from gui.pages.page import EmptyState
from gui.plots.moving import move_along, move_threshold
from gui.plots.savable import SavablePlot
from gui.plots.scenes import bare_scene, quick_scene
from gui.widgets.controls import add_item, column
from gui.widgets.pills import Pill
from gui.work.reporting import ADD_TO_REPORT, add_plot, can_add_plot
from gui.work.saving import Saver
from gui.work.session import Session
from gui.worker import Lane

if TYPE_CHECKING:
    from gui.plots.canvas import Canvas
    from gui.plots.pointing import Pointed


class PlotView(SavablePlot):
    """Its page shows the `tools` and the `caption`, and calls `show_chart` at each change."""

    hovered = Signal()

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__()
        self.session, self._commands, self._saver = session, commands, saver
        words = self._words = session.words
        self.canvas: Canvas | None = None
        self.chart: Chart | None = None
        self.caption: Text = ""
        self.readout: Message | None = None
        self.tools = self.whole, self.adding, self.saving = (
            Pill(words(msg("Show the whole plot")), self._show_whole, "link"),
            Pill(words(ADD_TO_REPORT), self._add_to_report, "link"),
            Pill(words(msg("Save figure…")), self.save, "link"),
        )
        self.whole.hide()
        for tool in self.tools[1:]:
            tool.setEnabled(False)  # A page may be in view before its plot has been drawn.
        self._is_shown = True
        self.offer = EmptyState(session, commands)
        self.offer.hide()
        self._layout = column(self.offer)
        self.setLayout(self._layout)
        self.setMinimumSize(280, 170)
        self._read_from: object = None
        self._forest: Forest | None = None
        self._lane = Lane(self)
        self._curves_for: Hashable = None
        self._curves: tuple[tuple[int, Counts], ...] | None = None

    @property
    def scene(self) -> Scene:
        session, scene = self.session, bare_scene(self.session)
        if self._forest:
            return replace(scene, forest=self._forest)
        if self.chart is FOREST and session.finished:
            from engine.studies.groups.study import Groups

            return session.finished[Groups].add_to(scene)
        if self.chart is CLASS_CURVES:
            return replace(scene, class_curves=self._class_curves())
        return quick_scene(session)

    def show_chart(self, chart: Chart, forest: Forest | None = None) -> None:
        if chart is not self.chart:
            self._saver.note_opened(chart.id)
        self.chart, self._forest = chart, forest
        scene = self.scene
        if self._read_from is not scene.evaluation:
            self.readout = None
        lack = chart.lacks(scene)
        self.caption = "" if lack else chart.caption(scene)
        self.offer.setVisible(lack is not None)
        if lack:
            predictions = scene.evaluation.predictions
            wants_data = not (predictions and predictions.model.scores) and lack != NO_CURVE
            sample = "runs" if chart is CLASS_CURVES else "scored"
            self.offer.say(lack, sample if wants_data else "")
        if self.canvas:
            self.canvas.setVisible(lack is None)
            if lack is None:
                self.canvas.setAccessibleName(self._words(chart.title))
                self.canvas.show_chart(chart, scene)
        self._enable_tools()

    @property
    def is_drawn(self) -> bool:
        return self.canvas is not None and self.offer.isHidden()

    def paintEvent(self, event: QPaintEvent) -> None:
        # matplotlib is loaded only once the metrics are on the screen.
        if self.canvas is None:
            QTimer.singleShot(0, self, self._add_canvas)

    def _add_to_report(self) -> None:
        assert self.chart
        add_plot(self.session, self.chart.id)

    def _class_curves(self) -> tuple[tuple[int, Counts], ...] | None:
        evaluation = self.session.evaluation.without_what_if
        predictions = evaluation.predictions

        def show(curves: tuple[tuple[int, Counts], ...]) -> None:
            self._curves = curves
            self.session.changed.emit()

        if self._curves_for != (
            key := predictions and (predictions.cases, predictions.model, predictions.classes.items)
        ):
            self._curves_for, self._curves = key, None
            self._lane.start(
                lambda progress: Results(evaluation, [EachClass], progress)[EachClass].curves, show
            )
        return self._curves

    def _add_canvas(self) -> None:
        from gui.plots.canvas import Canvas

        if self.canvas is None and self.chart:
            self.canvas = canvas = Canvas()
            canvas.hovered.connect(self._hover)
            canvas.pointed.connect(self._point)
            canvas.zoomed.connect(self._enable_tools)
            canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            canvas.customContextMenuRequested.connect(self._pop_up)
            canvas.resize(self.size())
            self._layout.addWidget(canvas)
            self.setTabOrder(self.saving, canvas)
            self.show_chart(self.chart, self._forest)
            self.repaint()  # Before the findings' worker begins to compete with it.
            if not self.session.is_studied:
                self.session.study()

    def present(self, is_shown: bool) -> None:
        """Shows or hides the plot together with its tools."""
        self._is_shown = is_shown
        self.setVisible(is_shown)
        self._enable_tools()

    def _enable_tools(self) -> None:
        self.whole.setVisible(self._is_shown and bool(self.canvas and self.canvas.zoom_limits))
        self.adding.setVisible(self._is_shown and bool(self.chart and can_add_plot(self.chart.id)))
        self.adding.setEnabled(self.is_drawn)
        self.saving.setVisible(self._is_shown)
        self.saving.setEnabled(self.is_drawn)

    def _pop_up(self, place: QPoint) -> None:
        assert self.canvas
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_menu(menu)
        menu.popup(self.canvas.mapToGlobal(place))

    def fill_menu(self, menu: QMenu) -> None:
        words = self._words
        add_item(menu, words(msg("Copy plot")), self._copy).setEnabled(self.is_drawn)
        add_item(menu, words(msg("Save figure…")), self.save).setEnabled(self.is_drawn)
        menu.addSeparator()
        add_item(menu, words(msg("Zoom in")), partial(self._zoom, 1))
        if self.canvas and self.canvas.zoom_limits:
            add_item(menu, words(msg("Zoom out")), partial(self._zoom, -1))
        self._commands.fill(menu, ("layers",))

    def _copy(self) -> None:
        """Copies the plot as it is on the screen, zoom and all, but on white and fit to print."""
        from engine.export.figures.drawing import render, view_remarks
        from engine.export.figures.options import FigureOptions

        assert self.canvas and self.chart
        scene = self.scene
        title = " ".join(filter(None, (view_remarks(scene), self._words(self.caption))))
        options = FigureOptions(title=title, limits=self.canvas.zoom_limits)
        copy_picture(render(self.chart, scene, ".png", options))

    def save(self) -> None:
        from gui.dialogs.figure import FigureDialog, ShownChart

        assert self.canvas and self.chart
        shown = ShownChart(self.chart, self.scene, self.canvas.zoom_limits)
        FigureDialog(self.window(), self.session, self._saver, shown).open()

    def _zoom(self, steps: int) -> None:
        if self.canvas:
            self.canvas.zoom(steps)

    def _show_whole(self) -> None:
        if self.canvas:
            self.canvas.set_limits(None)

    def _hover(self, target: "Pointed | None") -> None:
        self.readout, self._read_from = target.readout if target else None, self.session.evaluation
        self.hovered.emit()

    def _point(self, target: "Pointed", drag: object) -> None:
        session = self.session
        if target.studied is not None:
            self.readout = None
            session.request(partial(edits.set_positive, positive=target.studied))
        elif target.cell:
            session.show_cell(target.cell)
        elif target.found is not None:
            move_along(session, target.found, drag)
        elif target.threshold is not None:
            move_threshold(session, target.threshold, drag)
