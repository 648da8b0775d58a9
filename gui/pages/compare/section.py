"""One view of the Compare page."""

from typing import ClassVar

from PySide6.QtWidgets import QMenu

from engine.present.tables import Tables
from engine.studies.study import Results
from engine.system.lazy import lazy
from engine.text import Message, Text
from gui.commands import Commands
from gui.panel import Panel
from gui.plots.plot_view import PlotView
from gui.widgets.tables import BlockTable
from gui.work.saving import Saver
from gui.work.session import Session


class CompareView(Panel):
    """Its page says when it is to `show`, so it does not follow the session itself."""

    title: ClassVar[Message]

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session)
        self.commands, self._saver = commands, saver

    @lazy
    def table(self) -> BlockTable:
        return BlockTable(self.words, self.title, False, self.session.for_copying)

    @classmethod
    def suits(cls, session: Session) -> bool:
        """Whether the user's field has it."""
        return True

    @staticmethod
    def applies(results: Results) -> bool:
        raise NotImplementedError

    def show_results(self, results: Results) -> Text:
        """Returns the answer."""
        raise NotImplementedError

    def refresh(self) -> None:
        pass

    def fill_copies(self, menu: QMenu) -> None:
        self.table.fill_menu(menu)

    def tables(self, results: Results) -> Tables:
        return Tables(results.evaluation, self.words)

    def new_plot(self) -> PlotView:
        return PlotView(self.session, self.commands, self._saver)
