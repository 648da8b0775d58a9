"""The table of each class, and the list of top confusions."""

from engine import edits
from engine.stats.confusions import top_confusions
from engine.text import msg
from gui.panels.panel import Panel
from gui.session import Session
from gui.widgets.controls import OneLine, column, row
from gui.widgets.tables import BlockTable

_CONFUSIONS = 200


class ClassesPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = BlockTable(self.words, msg("Each class"))
        self.table.opened.connect(self._study)
        self.hint = OneLine(muted=True)
        self.setLayout(column(self.table, row(self.hint, margin=4), spacing=0))
        self._shown: object = None

    def refresh(self) -> None:
        if self._shown is not self.session.analysis:
            self._shown = self.session.analysis
            self.table.show_table(self.session.tables.classes())
        self.hint.say(self.words(msg("Double-click a class to make it the positive one.")))

    def _study(self, index: int) -> None:
        if index < len(self.session.document.classes):
            self.session.request(lambda document: edits.set_positive(document, index))


class ConfusionsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = BlockTable(self.words, msg("Top confusions"))
        self.table.picked.connect(self._show_rows)
        self.table.opened.connect(self._show_rows)
        self.hint = OneLine(muted=True)
        self.setLayout(column(self.table, row(self.hint, margin=4), spacing=0))
        self._shown: object = None

    def refresh(self) -> None:
        if self._shown is not self.session.analysis:
            self._shown = self.session.analysis
            self.table.show_table(self.session.tables.confusions(_CONFUSIONS))
        self.hint.say(self.words(msg("Choose a line to see its cases.")))

    def _show_rows(self, place: int) -> None:
        session = self.session
        cell = top_confusions(session.analysis.all_classes, _CONFUSIONS)[place][:2]

        def show() -> None:
            session.look_at(cell=cell, detail="rows")

        if session.analysis.against_rest:
            session.request(lambda document: edits.set_positive(document, None), done=show)
        else:
            show()
