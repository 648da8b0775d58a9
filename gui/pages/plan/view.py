"""One view of the Plan page."""

from dataclasses import replace
from typing import ClassVar

from PySide6.QtWidgets import QHBoxLayout

from engine.stats.thresholds.costs import Use
from engine.studies.plan.in_use import InUse
from engine.text import Figure, Message, Text
from engine.text.typed_settings import as_percentage, parse_share
from gui.commands import Commands
from gui.panel import Panel
from gui.widgets.controls import Label, captioned
from gui.widgets.fields import LiveField
from gui.work.saving import Saver
from gui.work.session import Session


class PlanView(Panel):
    """Its page says when it is to `present`, so it does not follow the session itself."""

    title: ClassVar[Message]

    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session)

    def present(self) -> Text:
        """Returns the answer."""
        raise NotImplementedError

    @property
    def is_fresh(self) -> bool:
        """Whether the answer is that of what has been entered."""
        return True

    def refresh(self) -> None:
        pass

    def prevalence_field(self, name: Message) -> tuple[LiveField, QHBoxLayout]:
        """Left empty, it stands for the data's own share."""

        def enter(text: str, gesture: object) -> None:
            share = parse_share(as_percentage(text)) if text.strip() else None
            use = replace(self.session.project.settings(Use), prevalence=share)
            self.session.set_study(use, gesture)

        field = self.field(name, enter, None, 6)
        layout = captioned(field.accessibleName(), field)
        layout.addWidget(Label("%"))
        return field, layout

    def show_prevalence(self, field: LiveField) -> None:
        given = self.session.project.settings(Use).prevalence
        forecast = self.session.results[InUse].forecast
        assert forecast
        field.show_value("" if given is None else f"{given * 100:.10g}")
        field.setPlaceholderText(self.words(Figure(forecast.prevalence, "percent")).rstrip("%"))
