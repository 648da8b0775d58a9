"""The table of each class, and the list of top confusions."""

from collections.abc import Callable

from engine import edits
from engine.explaining import apart_from_threshold
from engine.report.blocks import Table
from engine.report.tables import Tables
from engine.stats.confusions import top_confusions
from engine.text import Text, msg
from gui.panels.panel import Panel
from gui.session import Session
from gui.widgets.controls import OneLine, column, row
from gui.widgets.tables import BlockTable

_CONFUSIONS = 200


class _ClassTable(Panel):
    """A table over all the classes, with a line of advice under it."""

    def __init__(
        self, session: Session, name: Text, hint: Text, make: Callable[[Tables], Table]
    ) -> None:
        super().__init__(session)
        self._hint, self._make = hint, make
        self.table = BlockTable(self.words, name, for_copying=session.for_copying)
        self.hint = OneLine(muted=True)
        self.setLayout(column(self.table, row(self.hint, margin=4), spacing=0))
        self._shown: object = None

    def refresh(self) -> None:
        analysis = self.session.analysis
        if self._shown is not analysis:
            self._shown = analysis
            self.table.show_table(self._make(self.session.tables))
        self.hint.say(self.words(apart_from_threshold(analysis) or self._hint))


class ClassesPanel(_ClassTable):
    def __init__(self, session: Session) -> None:
        hint = msg("Double-click a class to make it the positive one.")
        super().__init__(session, msg("Each class"), hint, Tables.classes)
        self.table.opened.connect(self._study)

    def _study(self, index: int) -> None:
        if index < len(self.session.document.classes):
            self.session.request(lambda document: edits.set_positive(document, index))


class ConfusionsPanel(_ClassTable):
    def __init__(self, session: Session) -> None:
        hint = msg("Choose a line to see its cases.")
        super().__init__(session, msg("Top confusions"), hint, lambda t: t.confusions(_CONFUSIONS))
        self.table.picked.connect(self._show_rows)
        self.table.opened.connect(self._show_rows)

    def _show_rows(self, place: int) -> None:
        session = self.session
        cell = top_confusions(session.analysis.all_classes, _CONFUSIONS)[place][:2]

        def show() -> None:
            session.look_at(cell=cell, detail="rows")

        if session.analysis.against_rest:
            session.request(lambda document: edits.set_positive(document, None), done=show)
        else:
            show()
