"""The table of each class, and the list of top confusions."""

from collections.abc import Callable

from engine.present.blocks import Table
from engine.present.sentences import apart_from_threshold
from engine.present.tables import Tables
from engine.project import edits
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
        evaluation = self.session.evaluation
        if self._shown is not evaluation:
            self._shown = evaluation
            self.table.show_table(self._make(self.session.tables))
        self.hint.say(self.words(apart_from_threshold(evaluation) or self._hint))


class ClassesPanel(_ClassTable):
    def __init__(self, session: Session) -> None:
        hint = msg("Double-click a class to make it the positive one.")
        super().__init__(session, msg("Each class"), hint, Tables.classes)
        self.table.opened.connect(self._study)

    def _study(self, index: int) -> None:
        if index < len(self.session.project.classes.items):
            self.session.request(lambda project: edits.set_positive(project, index))


class ConfusionsPanel(_ClassTable):
    def __init__(self, session: Session) -> None:
        hint = msg("Choose a line to see its cases.")
        super().__init__(session, msg("Top confusions"), hint, lambda t: t.confusions(_CONFUSIONS))
        self.table.picked.connect(self._show_rows)
        self.table.opened.connect(self._show_rows)

    def _show_rows(self, place: int) -> None:
        session = self.session
        cell = top_confusions(session.evaluation.all_classes, _CONFUSIONS)[place][:2]

        def show() -> None:
            session.look_at(cell=cell, detail="rows")

        if session.evaluation.against_rest:
            session.request(lambda project: edits.set_positive(project, None), done=show)
        else:
            show()
