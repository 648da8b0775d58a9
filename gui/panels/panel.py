"""What every panel shares: it follows the session, but only while it can be seen."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from engine.project import edits
from engine.text import Text
from engine.text.typed_numbers import MAX_COUNT, parse_count
from gui.session import Session
from gui.widgets.controls import column, follow_in_tab_order
from gui.widgets.fields import LiveField


class Panel(QWidget):
    def __init__(self, session: Session, waits_for_studies: bool = False) -> None:
        super().__init__()
        self.session, self.words = session, session.words
        session.changed.connect(self._follow)
        if waits_for_studies:
            session.studied.connect(self._follow)

    def refresh(self) -> None:
        raise NotImplementedError

    def field(
        self,
        name: Text,
        enter: Callable[[str, object], object],
        step: Callable[[int, object], object] | None = None,
        characters: int = 0,
    ) -> LiveField:
        """A field whose complaints go to the status bar."""
        made = LiveField(self.words, self.words(name), enter, step, characters)
        made.abandoned.connect(self.session.abandon)
        self.session.started_over.connect(made.forget)
        made.complained.connect(self.session.said)
        return made

    def count_field(self, name: Text, down: int, across: int) -> LiveField:
        """For one place in the grid, in whichever layout is in view."""
        session = self.session

        def set_count(count: int, gesture: object) -> None:
            cell = session.arrangement.cell(down, across)
            session.edit(lambda project: edits.set_count(project, *cell, count), gesture)

        def step(by: int, gesture: object) -> None:
            count = session.arrangement.count(down, across) + by
            set_count(min(max(count, 0), MAX_COUNT), gesture)

        return self.field(name, lambda text, gesture: set_count(parse_count(text), gesture), step)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _follow(self) -> None:
        if self.isVisible():
            self.refresh()


class PanelTabs(QTabWidget):
    """Tabs whose current one is a field of the session's focus. Each is built when first shown."""

    def __init__(
        self, session: Session, field: str, panels: dict[str, tuple[Text, Callable[[], Panel]]]
    ) -> None:
        super().__init__()
        self._session, self._field, self._makers = session, field, panels
        self._names = list(panels)
        self.panels: dict[str, Panel] = {}
        self.setDocumentMode(True)
        for title, _ in panels.values():
            self.addTab(QWidget(), session.words(title))
        self._follow()
        self.currentChanged.connect(self._turn_to)
        session.changed.connect(self._follow)

    @property
    def current(self) -> Panel:
        return self.panels[self._names[self.currentIndex()]]

    def place_of(self, name: str) -> int:
        return self._names.index(name)

    def _turn_to(self, place: int) -> None:
        self._session.look_at(**{self._field: self._names[place]})

    def _follow(self) -> None:
        name = getattr(self._session.focus, self._field)
        page = self.widget(self.place_of(name))
        if name not in self.panels and page:
            self.panels[name] = self._makers[name][1]()
            page.setLayout(column(self.panels[name]))
            follow_in_tab_order(self.tabBar(), self.panels[name])
        self.setCurrentIndex(self.place_of(name))
