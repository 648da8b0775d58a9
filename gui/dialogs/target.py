"""Asks for a target: a metric, and the limit that it must keep."""

from functools import partial

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.stats.metrics.records import Metric
from engine.stats.thresholds.targets import parse_target
from engine.studies.thresholds.targets import set_target
from engine.text import Figure, msg
from engine.text.errors import InputError
from engine.text.typed_numbers import parse_number
from engine.text.typed_settings import as_percentage
from gui import theme
from gui.dialogs.dialog import CANCEL, Dialog
from gui.dialogs.safeguards import are_guesses_confirmed
from gui.widgets.controls import Choice, Label, column, row, set_colour
from gui.work.session import Session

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
            limit = self._as_share(text) if metric.scale == "share" else text
            target = parse_target(f"{metric.id}{self.sign.value}{limit or ' '}")
        except InputError as error:
            self.problem.setText(self.words(error.message))
            return
        if not are_guesses_confirmed(self, self._session, [metric]):
            self.reject()
            return
        self._session.edit(partial(set_target, target=target))
        self._session.look_at(page="tradeoff")
        super().accept()

    def _as_share(self, text: str) -> str:
        """A bare 1 is all for a floor, and 1% for a ceiling."""
        if self.sign.value == ">=":
            return as_percentage(text, above=1)
        is_bare = as_percentage(text) != text
        if is_bare and 0 < (number := parse_number(text)) < 1:
            if not self.words.percent:
                return text
            problem = msg("Is that {small} or {large}? Type it with its % sign.")
            raise InputError(
                problem.fill(small=Figure(number / 100, "typed"), large=Figure(number, "typed"))
            )
        return as_percentage(text)

    def _suit(self, metric: Metric) -> None:
        is_ceiling = metric.better == "lower"
        self.sign.offer([(">=", "≥"), ("<=", "≤")], "<=" if is_ceiling else ">=")
        if not self.limit.isModified():
            usual = "1%" if is_ceiling else "99%"
            self.limit.setText(usual if metric.scale == "share" else "")
            self.limit.selectAll()
