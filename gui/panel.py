"""What every panel shares: it follows the session, but only while it can be seen."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine.text import Text
from gui.widgets.fields import LiveField, NameField
from gui.work.session import Session

FieldT = TypeVar("FieldT", bound=LiveField)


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
        return self._attached(LiveField(self.words, self.words(name), enter, step, characters))

    def name_field(self, name: Text, rename: Callable[[str, object], object]) -> NameField:
        return self._attached(NameField(self.words, self.words(name), rename))

    def _attached(self, field: FieldT) -> FieldT:
        field.abandoned.connect(self.session.abandon)
        self.session.started_over.connect(field.forget)
        return field

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _follow(self) -> None:
        if self.isVisible():
            self.refresh()
