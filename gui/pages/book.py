"""The tabs and their pages. Each page is built when first shown."""

from PySide6.QtWidgets import QStackedWidget, QTabBar

from engine.text import msg
from gui import theme
from gui.command_table import PAGE_TITLES
from gui.commands import Commands
from gui.pages.page import Page
from gui.pages.tradeoff import TradeOffPage
from gui.panel import Panel
from gui.widgets.controls import column, follow_in_tab_order
from gui.work.saving import Saver
from gui.work.session import Session

_NAMES = list(PAGE_TITLES)


class Book(Panel):
    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, waits_for_studies=True)
        self._given = session, commands, saver
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setFont(theme.font(theme.TITLE - 1))
        self.tabs.setAccessibleName(self.words(msg("Pages")))
        for title in PAGE_TITLES.values():
            self.tabs.addTab(self.words(title))
        self.tabs.setCurrentIndex(_NAMES.index(session.focus.page))
        self.tabs.currentChanged.connect(lambda place: session.look_at(page=_NAMES[place]))
        self.tradeoff = TradeOffPage(session, commands, saver)
        self.pages: dict[str, Page] = {"tradeoff": self.tradeoff}
        self._stack = QStackedWidget()
        self._stack.addWidget(self.tradeoff)
        self.setLayout(column(self.tabs, self._stack, spacing=0))

    @property
    def current(self) -> Page:
        return self.pages[self.session.focus.page]

    def refresh(self) -> None:
        session, name = self.session, self.session.focus.page
        if name not in self.pages:
            self.pages[name] = self._build(name)
            self._stack.addWidget(self.pages[name])
            follow_in_tab_order(self.tabs, self.pages[name])
        self.tabs.blockSignals(True)
        has_classes = len(session.project.classes.items) > 2 or name == "classes"
        for place, page in enumerate(_NAMES):
            is_listed = has_classes if page == "classes" else session.has_page(page)
            if self.tabs.isTabVisible(place) != is_listed:
                self.tabs.setTabVisible(place, is_listed)
        self.tabs.setCurrentIndex(_NAMES.index(name))
        self.tabs.blockSignals(False)
        self._stack.setCurrentWidget(self.current)
        found = self._count_findings()
        title = self.words(msg("Findings ({n})", n=found) if found else PAGE_TITLES["findings"])
        if self.tabs.tabText(_NAMES.index("findings")) != title:
            self.tabs.setTabText(_NAMES.index("findings"), title)

    def _count_findings(self) -> int:
        if self.session.finished is None:
            return 0
        from engine.studies.findings.study import Findings

        return len(self.session.finished[Findings].shown_in(self.session.field))

    def _build(self, name: str) -> Page:
        # Loaded here, to keep the start quick.
        from gui.pages import classes, findings, groups
        from gui.pages.cases.page import CasesPage
        from gui.pages.compare.page import ComparePage
        from gui.pages.plan.page import PlanPage

        return {
            "classes": classes.ClassesPage,
            "findings": findings.FindingsPage,
            "cases": CasesPage,
            "groups": groups.GroupsPage,
            "compare": ComparePage,
            "plan": PlanPage,
        }[name](*self._given)
