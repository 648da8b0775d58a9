"""What every panel shares: it follows the session, but only while it can be seen."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine.project import edits
from engine.text import Text
from engine.text.errors import InputError
from engine.text.typed_numbers import MAX_COUNT, parse_count
from gui.widgets.fields import LiveField
from gui.work.session import Session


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
        """Returns a field whose complaints float over the window."""
        made = LiveField(self.words, self.words(name), enter, step, characters)
        made.abandoned.connect(self.session.abandon)
        self.session.started_over.connect(made.forget)
        made.complained.connect(self.session.said)
        return made

    def count_field(self, name: Text, down: int, across: int) -> LiveField:
        """Returns the field for one place in the grid, in whichever layout is in view."""
        session = self.session

        def set_count(count: int, gesture: object) -> None:
            cell = session.arrangement.cell(down, across)
            session.edit(
                lambda project: edits.set_count(project, *cell, count, session.focus.locks_totals),
                gesture,
            )

        def step(by: int, gesture: object) -> None:
            count = session.arrangement.count(down, across) + by
            with suppress(InputError):  # It stops at a locked total, as it does at 0.
                set_count(min(max(count, 0), MAX_COUNT), gesture)

        made = self.field(name, lambda text, gesture: set_count(parse_count(text), gesture), step)
        made.takes_letters = False
        return made

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _follow(self) -> None:
        if self.isVisible():
            self.refresh()
