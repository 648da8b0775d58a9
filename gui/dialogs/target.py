"""Asks for a target: a metric, and the limit that it must keep."""

from functools import partial

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.stats.records import Metric
from engine.stats.targets import parse_target
from engine.studies.targets import set_target
from engine.text import msg
from engine.text.errors import InputError
from engine.text.typed_settings import as_percentage
from gui import theme
from gui.dialogs.dialog import CANCEL, Dialog
from gui.session import Session
from gui.widgets.controls import Choice, Label, column, row, set_colour

_HINT = msg(
    "A target is met when its whole interval keeps the limit, missed when the estimate does not, and otherwise not shown."
)


class TargetDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session.words, msg("Set a target"))
        words, self._session = self.words, session
        metrics = session.field.metrics(session.evaluation)
        self.subject = Choice(words(msg("Metric")), self._suit, 22)
        self.subject.offer(((metric, words(metric.name)) for metric in metrics), session.metric)
        self.sign = Choice(words(msg("Keep if it")), lambda _: None, 8)
        self.limit = QLineEdit()
        self.limit.setAccessibleName(words(msg("Limit")))
        self.problem = Label(wrap=True)
        set_colour(self.problem, QPalette.ColorRole.WindowText, theme.warning())
        self.add_buttons(msg("Set"), CANCEL)
        parts = (
            row(self.subject, self.sign, self.limit),
            Label(words(_HINT), muted=True, wrap=True),
            self.problem,
        )
        self.setLayout(column(*parts, None, self.buttons, margin=theme.WIDE, spacing=theme.GAP))
        self.setMinimumSize(500, 190)
        self._suit(session.metric)
        self.limit.setFocus()

    def accept(self) -> None:
        metric, text = self.subject.value, self.limit.text()
        try:
            limit = as_percentage(text, above=1) if metric.scale == "share" else text
            target = parse_target(f"{metric.id}{self.sign.value}{limit or ' '}")
        except InputError as error:
            self.problem.setText(self.words(error.message))
            return
        self._session.edit(partial(set_target, target=target))
        self._session.look_at(page="tradeoff")
        super().accept()

    def _suit(self, metric: Metric) -> None:
        is_ceiling = metric.better == "lower"
        self.sign.offer([(">=", "≥"), ("<=", "≤")], "<=" if is_ceiling else ">=")
        self.limit.setPlaceholderText(
            ("1%" if is_ceiling else "99%") if metric.scale == "share" else ""
        )
