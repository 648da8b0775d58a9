"""The names of the typed counts and of their baseline, to be typed over where they stand."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from engine.present.sentences import AFTER
from engine.project import edits
from engine.studies.compare.baseline import baseline_pin, rename_baseline
from engine.text import msg
from gui import theme
from gui.commands import Commands
from gui.panel import Panel
from gui.widgets.controls import Label, row
from gui.widgets.pills import Pill
from gui.work.session import Session

_WIDEST_NAME = 170


class NameChip(Panel):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__(session)
        words = self.words
        self.example = Label(words(msg("Example:")), muted=True)
        self.name = self.name_field(
            msg("Name of the model"),
            lambda name, how: session.edit(partial(edits.name_model, name=name), how),
        )
        self.against = Label(words(msg("against")), muted=True)
        self.baseline = self.name_field(
            msg("Name of the baseline"),
            lambda name, how: session.edit(partial(rename_baseline, name=name), how),
        )
        self.remove = Pill.of_action(commands["remove_baseline"], "x").small()
        self.samples = Pill(icon="caret-down", tip=words(msg("Samples"))).small()
        self.samples.opening(commands.fill_samples)
        parts = self.example, self.name, self.against, self.baseline, self.remove, self.samples
        layout = row(*parts, spacing=theme.TIGHT)
        layout.setContentsMargins(12, 0, theme.TIGHT + 2, 0)
        self.setLayout(layout)
        self.setFixedHeight(theme.CONTROL)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        for field in (self.name, self.baseline):
            field.textChanged.connect(self._fit)

    def refresh(self) -> None:
        project, pin = self.session.project, baseline_pin(self.session.project)
        is_typed = project.dataset is None
        self.example.setVisible(is_typed and project.sample is not None)
        self.name.setVisible(is_typed)
        unnamed = AFTER if pin else msg("Name the model")
        self.name.setPlaceholderText(self.words(unnamed))
        self.name.show_value(project.name)
        for part in (self.against, self.baseline, self.remove):
            part.setVisible(pin is not None)
        self.against.setText(self.words(msg("against") if is_typed else msg("Baseline:")))
        self.baseline.show_value(pin.name if pin else "")
        self.samples.setVisible(is_typed and pin is None)
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.tint(theme.current().muted, 0.1))
            painter.drawRoundedRect(self.rect(), self.height() / 2, self.height() / 2)

    def _fit(self) -> None:
        for field in (self.name, self.baseline):
            field.setFixedWidth(min(max(field.text_width, 24), _WIDEST_NAME))
