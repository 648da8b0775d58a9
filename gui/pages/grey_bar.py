"""The two ends of a grey zone, between the names of what lies on either side."""

from functools import partial

from engine.present.layout import UNDECIDED
from engine.project import edits
from engine.text import Figure, Listing, Message, msg
from engine.text.messages import shorten
from engine.text.typed_numbers import parse_threshold
from gui import theme
from gui.dialogs.grey_zone import GreyZoneDialog
from gui.panel import Panel
from gui.plots.moving import LOCKED, is_locked, move_end, push_end
from gui.widgets.controls import Label, row
from gui.widgets.fields import LiveField
from gui.widgets.pills import Pill
from gui.work.session import Session

_NAME = 10


class GreyBar(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        words = self.words
        self.low = self._end(msg("Lower end of the grey zone"), False)
        self.high = self._end(msg("Upper end of the grey zone"), True)
        self.under, self.over = Label(), Label()
        between = Label(words(Listing(("≤", UNDECIDED, "<"), " ")))
        between.setFont(theme.font(strong=True))
        self.floors = Pill(words(msg("From two goals…")), self._ask, "link")
        self.remove = Pill(
            "",
            partial(session.request, edits.remove_grey_zone),
            icon="x",
            tip=words(msg("Remove the grey zone")),
        )
        self.setLayout(
            row(self.under, self.low, between, self.high, self.over, self.remove, None, self.floors)
        )

    def refresh(self) -> None:
        evaluation, words = self.session.evaluation, self.words
        if (band := evaluation.band) is None or evaluation.predictions is None:
            return
        labels = evaluation.negative_label, evaluation.positive_label
        under, over = (
            msg("“{word}”", word=shorten(label, _NAME))
            for label in (labels[::-1] if evaluation.predictions.is_below else labels)
        )
        self.under.setText(words(Listing((under, "<"), " ")))
        self.over.setText(words(Listing(("≤", over), " ")))
        for field, end in ((self.low, band.low), (self.high, band.high)):
            field.show_value(words(Figure(end, "exact")))
            field.setReadOnly(is_locked(self.session))

    def _end(self, name: Message, is_upper: bool) -> LiveField:
        def enter(text: str, gesture: object) -> None:
            move_end(self.session, is_upper, parse_threshold(text), gesture)

        field = self.field(name, enter, partial(self._step, is_upper), 8)
        field.why_fixed = LOCKED
        return field

    def _step(self, is_upper: bool, by: int, gesture: object) -> None:
        """Moves to the next distinct score, so that every step moves a case."""
        curve, band = self.session.evaluation.curve, self.session.evaluation.band
        assert curve is not None and band
        index = curve.index_at(band.high if is_upper else band.low) + (by if curve.below else -by)
        score = curve.shortest_threshold(min(max(index, 0), len(curve) - 1))
        push_end(self.session, is_upper, score, gesture)

    def _ask(self) -> None:
        GreyZoneDialog(self.window(), self.session).open()
