"""The plots: three tabs and the rest under More, with the threshold beneath."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPaintEvent, QPalette
from PySide6.QtWidgets import QMenu, QStackedWidget, QTabBar

from engine.present.charts.catalogue import CHARTS
from engine.present.charts.overviews import FOREST
from engine.present.charts.scene import LIGHT, Chart, Scene
from engine.project import edits
from engine.studies.groups import Groups
from engine.studies.in_use import InUse
from engine.studies.pins import Pins
from engine.studies.rivals import Rivals
from engine.text import Message, Text, msg
from gui import theme
from gui.clipboard import copy_picture
from gui.commands import Commands
from gui.panels.panel import Panel
from gui.panels.threshold_bar import ThresholdBar
from gui.saving import Saver
from gui.session import Session
from gui.widgets.controls import (
    Label,
    OneLine,
    add_item,
    column,
    menu_button,
    row,
    small_button,
)

if TYPE_CHECKING:
    from gui.panels.canvas import Canvas
    from gui.panels.pointing import Target

_TABS = 3


class PlotsPanel(Panel):
    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, waits_for_studies=True)
        words, self._commands, self._saver = self.words, commands, saver
        self.canvas: Canvas | None = None
        self._names = list(CHARTS)[:_TABS]
        self.tabs = QTabBar(documentMode=True, drawBase=False, expanding=False)
        self.tabs.setAccessibleName(words(msg("Plots")))
        for name in self._names:
            self.tabs.addTab(words(CHARTS[name].title))
        self.tabs.currentChanged.connect(lambda place: session.look_at(chart=self._names[place]))
        self.more = menu_button(words(msg("More")), self._fill_charts)
        self.zoom_in = small_button("+", words(msg("Zoom in")), partial(self._zoom, 1))
        self.zoom_out = small_button("−", words(msg("Zoom out")), partial(self._zoom, -1))
        self.actions_button = menu_button(words(msg("Plot")), self._fill_actions)
        self.lack = Label(muted=True, wrap=True)
        self.lack.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.lack.setMinimumSize(360, 170)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.lack)
        self._stack.setBackgroundRole(QPalette.ColorRole.Base)
        self._stack.setAutoFillBackground(True)
        self.caption = OneLine(muted=True)
        self.caption.setIndent(8)
        self.caption.setBackgroundRole(QPalette.ColorRole.Base)
        self.caption.setAutoFillBackground(True)
        self.caption.setFixedHeight(self.fontMetrics().height() + 6)
        self.threshold = ThresholdBar(session)
        top = row(self.tabs, self.more, None, self.zoom_in, self.zoom_out, self.actions_button)
        top.setContentsMargins(0, 4, 4, 0)
        layout = column(top, self._stack, self.caption, self.threshold, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._caption: Text = ""
        self._readout: Message | None = None
        self._read_from: object = None

    @property
    def chart(self) -> Chart:
        return CHARTS[self.session.focus.chart]

    @property
    def scene(self) -> Scene:
        session = self.session
        preferences, finished = session.preferences, session.finished
        forest = (
            finished[Groups].forest(session.focus.group_metric)
            if finished and self.chart is FOREST
            else None
        )
        scene = Scene(
            session.evaluation,
            self.words,
            theme.current(),
            preferences.layers,
            preferences.layout,
            forest=forest,
        )
        for study in (Rivals, Pins, InUse):  # The others are too slow to follow a keystroke.
            scene = session.results[study].add_to(scene)
        return scene

    def refresh(self) -> None:
        chart, scene = self.chart, self.scene
        if self._read_from is not scene.evaluation:
            self._readout = None
        self._show_tab(chart)
        self.threshold.setVisible(scene.evaluation.curve is not None)
        lack = chart.lacks(scene)
        self.lack.setText(self.words(lack or ""))
        self._caption = "" if lack else chart.caption(scene)
        self.caption.say(self.words(self._readout or self._caption))
        is_drawn = self.canvas is not None and not lack
        self._stack.setCurrentIndex(is_drawn)
        if self.canvas and is_drawn:
            self.canvas.setAccessibleName(self.words(chart.title))
            self.canvas.show_chart(chart, scene)
        self.zoom_in.setEnabled(is_drawn)
        self.zoom_out.setEnabled(is_drawn and bool(self.canvas and self.canvas.zoom_limits))
        self.actions_button.setEnabled(is_drawn)

    def paintEvent(self, event: QPaintEvent) -> None:
        # matplotlib is loaded only once the metrics are on the screen.
        if self.canvas is None:
            QTimer.singleShot(0, self, self._add_canvas)

    def picture(self, file_format: str) -> bytes:
        """As it is on the screen, zoom and all, but always on white."""
        from engine.present.charts.drawing import picture

        assert self.canvas
        scene = replace(self.scene, palette=LIGHT)
        return picture(
            self.chart, scene, file_format, captioned=True, limits=self.canvas.zoom_limits
        )

    def _add_canvas(self) -> None:
        from gui.panels.canvas import Canvas

        if self.canvas is None:
            self.canvas = canvas = Canvas()
            canvas.hovered.connect(self._hover)
            canvas.pointed.connect(self._point)
            canvas.zoomed.connect(self.refresh)
            canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            canvas.customContextMenuRequested.connect(self.actions_button.showMenu)
            self._stack.addWidget(canvas)
            self.setTabOrder(self.actions_button, canvas)
            self.refresh()
            self.repaint()  # Before the findings' worker begins to compete with it.
            self.session.study()

    def _show_tab(self, chart: Chart) -> None:
        self.tabs.blockSignals(True)
        if chart.id not in self._names:
            self._names[_TABS:] = [chart.id]
            self.tabs.removeTab(_TABS)
            self.tabs.addTab(self.words(chart.title))
        self.tabs.setCurrentIndex(self._names.index(chart.id))
        self.tabs.blockSignals(False)

    def _fill_charts(self, menu: QMenu) -> None:
        for chart in list(CHARTS.values())[_TABS:]:
            add_item(menu, self.words(chart.title), partial(self.session.look_at, chart=chart.id))

    def _fill_actions(self, menu: QMenu) -> None:
        words = self.words
        add_item(menu, words(msg("Copy plot")), lambda: copy_picture(self.picture("png")))
        for file_format in ("png", "svg"):
            text = words(msg("Save as {format}…", format=file_format.upper()))
            add_item(menu, text, partial(self._save, file_format))
        menu.addSeparator()
        add_item(menu, words(msg("Show the whole plot")), partial(self._zoom, -100))
        self._commands.fill(menu, ("layers",))

    def _save(self, file_format: str) -> None:
        self._saver.save_picture(self.picture(file_format), self.chart.id, f".{file_format}")

    def _zoom(self, steps: int) -> None:
        if self.canvas:
            self.canvas.zoom(steps)

    def _hover(self, target: "Target | None") -> None:
        self._readout, self._read_from = target.readout if target else None, self.session.evaluation
        self.caption.say(self.words(self._readout or self._caption))

    def _point(self, target: "Target", drag: object) -> None:
        session = self.session
        if target.studied is not None:
            self._readout = None
            session.request(partial(edits.set_positive, positive=target.studied))
        elif target.cell:
            session.look_at(cell=target.cell, detail="rows")
        elif target.threshold not in (None, session.evaluation.threshold):
            session.edit(partial(edits.set_threshold, threshold=target.threshold), drag)
