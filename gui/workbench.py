"""The inside of the main window. It is built anew when the language or the colours change."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtWidgets import QMenu, QSplitter, QWidget

from engine.studies.findings import Findings
from engine.text import Text, msg
from gui.commands import DETAIL_TITLES, Commands
from gui.panels.banner import Banner
from gui.panels.classes import ClassesPanel, ConfusionsPanel
from gui.panels.comparisons import ComparisonsPanel
from gui.panels.explanation import ExplanationPanel
from gui.panels.findings import FindingsPanel
from gui.panels.groups import GroupsPanel
from gui.panels.in_use import InUsePanel
from gui.panels.matrix import MatrixPanel
from gui.panels.metrics import MetricsPanel
from gui.panels.panel import Panel, PanelTabs
from gui.panels.plots import PlotsPanel
from gui.saving import Saver
from gui.session import Session
from gui.widgets.controls import button, column, menu_button, row
from gui.widgets.tables import TableView


class Workbench(Panel):
    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, waits_for_studies=True)
        words = self.words
        self.tools = {
            name: button(commands[name].text(), commands[name].trigger)
            for name in ("open", "paste", "undo", "redo", "export")
        }
        self._commands = commands
        self.samples = menu_button(words(msg("Samples")), commands.fill_samples)
        self.banner = Banner(session, commands)
        self.matrix = MatrixPanel(session, commands)
        self.tables = PanelTabs(
            session,
            "table",
            {
                "metrics": (msg("Metrics"), partial(MetricsPanel, session)),
                "classes": (msg("Each class"), partial(ClassesPanel, session)),
                "confusions": (msg("Top confusions"), partial(ConfusionsPanel, session)),
            },
        )
        self.copy = menu_button(words(msg("Copy")), self._fill_copies)
        self.tables.setCornerWidget(self.copy)
        self.plots = PlotsPanel(session, commands, saver)
        makers: dict[str, Callable[[], Panel]] = {
            "explanation": partial(ExplanationPanel, session),
            "findings": partial(FindingsPanel, session, commands),
            "in_use": partial(InUsePanel, session),
            "rows": partial(_rows_panel, session, saver),
            "groups": partial(GroupsPanel, session),
            "comparisons": partial(ComparisonsPanel, session),
        }
        self.details = PanelTabs(
            session,
            "detail",
            {name: (title, makers[name]) for name, title in DETAIL_TITLES.items()},
        )
        commands.wanted.connect(self._go_to)
        vertical = Qt.Orientation.Vertical
        self._left = _splitter("left", vertical, self.matrix, self.tables, (250, 370))
        right = _splitter("right", vertical, self.plots, self.details, (410, 210))
        sides = _splitter("sides", Qt.Orientation.Horizontal, self._left, right, (550, 730))
        self._splitters = self._left, right, sides
        tools = self.tools
        toolbar = row(
            *(tools["open"], tools["paste"], self.samples, None),
            *(tools["undo"], tools["redo"], None, tools["export"]),
            margin=4,
        )
        layout = column(toolbar, self.banner, sides, spacing=0)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._has_many_classes = False

    def refresh(self) -> None:
        session = self.session
        for name, tool in self.tools.items():
            tool.setEnabled(self._commands[name].isEnabled())
        found = len(session.finished[Findings].ranked) if session.finished else 0
        title: Text = msg("Findings ({n})", n=found) if found else msg("Findings")
        place = self.details.place_of("findings")
        if self.details.tabText(place) != self.words(title):
            self.details.setTabText(place, self.words(title))
        if self._has_many_classes != (many := session.evaluation.matrix.size > 6):
            # Half the height for a large grid, and the usual share again afterwards.
            self._has_many_classes, height = many, sum(self._left.sizes())
            share = 0.53 if many else 0.4
            self._left.setSizes([int(height * share), int(height * (1 - share))])

    def save_layout(self) -> None:
        for splitter in self._splitters[self._has_many_classes :]:
            QSettings().setValue(f"splitters/{splitter.objectName()}", splitter.saveState())

    def _go_to(self, name: str) -> None:
        if name == "matrix":
            self.matrix.focus_grid()
        elif name == "find_best":
            self.plots.threshold.best.animateClick()
        else:
            tabs, field = (self.tables, "table") if name == "metrics" else (self.details, "detail")
            self.session.look_at(**{field: name})
            tabs.tabBar().setFocus()
            tabs.focusNextChild()

    def _fill_copies(self, menu: QMenu) -> None:
        if table := self.tables.current.findChild(TableView):
            table.fill_menu(menu)


def _rows_panel(session: Session, saver: Saver) -> Panel:
    from gui.panels.rows import RowsPanel  # It loads DuckDB.

    return RowsPanel(session, saver)


def _splitter(
    name: str, way: Qt.Orientation, first: QWidget, second: QWidget, sizes: tuple[int, int]
) -> QSplitter:
    splitter = QSplitter(way, childrenCollapsible=False)
    splitter.setObjectName(name)
    splitter.addWidget(first)
    splitter.addWidget(second)
    splitter.setSizes([10 * size for size in sizes])
    if isinstance(state := QSettings().value(f"splitters/{name}"), QByteArray):
        splitter.restoreState(state)
    return splitter
