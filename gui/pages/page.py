"""What every page shares: its answer first, then the evidence or what that needs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

from engine.present.sentences import lacks_rows
from engine.samples.catalogue import SAMPLES
from engine.text import Text, msg
from gui import theme
from gui.commands import Commands
from gui.panel import Panel
from gui.widgets.controls import Label, column, row
from gui.widgets.pills import Pill
from gui.widgets.sentence import Sentence
from gui.work.session import Session


class EmptyState(QWidget):
    """Says what is missing, with the ways to get it."""

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session, self._sample = session, ""
        self.text = Label(muted=True, wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.sample = Pill("", lambda: commands.open_sample(self._sample), "outline", "flask")
        self.open = Pill.of_action(
            commands["open"], "folder-open", session.words(msg("Open a file…")), "outline"
        )
        self.back = Pill(commands["back"].text(), commands["back"].trigger, "outline")
        self._title = Label(muted=True)
        self._title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._ways = row(None, self.back, self.open, self.sample, None)
        self.setLayout(
            column(
                None,
                self.text,
                self._ways,
                self._title,
                None,
                margin=theme.WIDE,
                spacing=theme.WIDE,
            )
        )

    def add_ways(self, *buttons: QWidget) -> None:
        for place, button in enumerate(buttons, 1):
            self._ways.insertWidget(place, button)

    def say(self, text: Text, sample: str = "", is_what_if: bool = False) -> None:
        words, self._sample = self._session.words, sample
        self.text.setText(words(text))
        self.back.setVisible(is_what_if)
        for part in (self.sample, self.open, self._title):
            part.setVisible(bool(sample) and not is_what_if)
        if sample:
            self.sample.change(words(msg("See it with a sample")))
            self._title.setText(words(msg("Example: {name}", name=SAMPLES[sample].title)))


class Page(Panel):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__(session, waits_for_studies=True)
        self.commands = commands
        self.answer = Sentence(theme.HEADLINE, strong=True, lines=1.6)
        self.body, self.offer = QWidget(), EmptyState(session, commands)
        self.offer.hide()
        layout = column(self.answer, self.body, self.offer, spacing=2)
        layout.setContentsMargins(theme.WIDE, theme.TIGHT, theme.WIDE, theme.GAP)
        for place in (1, 2):
            layout.setStretch(place, 1)
        self.setLayout(layout)

    def fill(self, *parts: QWidget | QLayout, stretched: int) -> None:
        layout = column(*parts, spacing=theme.TIGHT)
        layout.setStretch(stretched, 1)
        self.body.setLayout(layout)

    def first_field(self) -> QWidget | None:
        """Returns where the page's shortcut puts the keyboard, if not on its first control."""
        return None

    def say(self, answer: Text, is_fresh: bool = True) -> None:
        """An answer that is being worked out again is greyed."""
        self.answer.say(self.words(answer), "ink" if is_fresh else "muted")
        self.offer.hide()
        self.body.show()

    def lack(self, answer: Text, advice: Text, sample: str = "", is_what_if: bool = False) -> None:
        self.answer.say(self.words(answer), "ink")
        self.offer.say(advice, sample, is_what_if)
        self.body.hide()
        self.offer.show()

    def lacks_rows(self, advice: Text) -> bool:
        """Whether the data lacks rows, in which case the page says so."""
        evaluation = self.session.evaluation
        if lack := lacks_rows(evaluation):
            self.lack(lack, advice, "scored", is_what_if=not lacks_rows(evaluation.without_what_if))
        return lack is not None
