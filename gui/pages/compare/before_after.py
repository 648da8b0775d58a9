"""The two matrices and the table of changes, with which every comparison of two leads."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from engine.present.blocks import Table
from engine.present.tables import Tables, interval_title
from engine.studies.compare.changes import Change, change_table, exchange_rate
from engine.studies.compare.pairs import Pair
from engine.studies.compare.savings import saving
from engine.text import Message, msg
from gui import theme
from gui.commands import Commands
from gui.pages.compare.change_table import ChangeTable
from gui.pages.compare.side_by_side import SideBySide, SmallMatrix
from gui.widgets.controls import column, row
from gui.widgets.pills import Pill
from gui.widgets.prose import Passage, Prose
from gui.work.session import Session

_USUAL_HEIGHT = 480


class BeforeAfter(QWidget):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session, words = session, session.words
        self._copied = Table((), ())
        self.matrices = SideBySide(words)
        self.table = ChangeTable(words, lambda: session.for_copying(self._copied))
        self._row_height = self.table.verticalHeader().defaultSectionSize()
        self.text = Prose(words, msg("Verdict"))
        self.costs = Pill.of_action(
            commands["costs"], "", words(msg("Enter what each costs…")), "link"
        )
        told = row(self.text, column(self.costs, None))
        layout = column(self.matrices, self.table, told, spacing=theme.GAP)
        layout.setStretch(1, 100)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.text.setMinimumHeight(3 * self.fontMetrics().lineSpacing() + theme.GAP)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """On a large screen the matrices and the rows grow to fill it."""
        scale = min(max(self.height() / _USUAL_HEIGHT, 1), 1.8)
        for matrix in self.findChildren(SmallMatrix):
            matrix.stretch(scale)
        self.table.verticalHeader().setDefaultSectionSize(round(scale * self._row_height))
        self.table.setMaximumHeight(self.table.whole_height())

    def show_pair(self, pair: Pair, changes: list[Change], notes: list[Message]) -> None:
        words = self._session.words
        first, second = map(words, pair.names)
        self._copied = change_table((first, second), changes, Tables(pair.second, words))
        self.matrices.show_pair(pair, self._session.preferences.layout)
        self.table.show_changes((first, second), changes, words(interval_title(pair.second)))
        self.table.setVisible(bool(changes))
        rate = None if pair.why_untested else exchange_rate(pair)
        money = saving(pair) if changes else None
        self.costs.setVisible(bool(rate and self._session.field.has_truth) and not money)
        self.text.say(
            [*map(Passage, filter(None, [money or rate])), Passage(words.sentences(notes), "muted")]
        )
