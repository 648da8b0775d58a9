"""Two tests within one actual class: the change, its table of disagreement, and the margin."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from engine.studies.compare.disagreement import Disagreement
from engine.studies.compare.verdicts import margin_sentence
from engine.text import Wording, msg
from gui import theme
from gui.widgets.controls import column
from gui.widgets.sentence import Sentence, Tone
from gui.widgets.tables import BlockTable


class ClassCard(QWidget):
    """`list_cases` takes whether they are those fixed, and their actual class."""

    def __init__(self, words: Wording, list_cases: Callable[[bool, int], object]) -> None:
        super().__init__()
        self._words, self._list_cases = words, list_cases
        self.values = Sentence(theme.TITLE, strong=True)
        self.evidence, self.margin = (
            Sentence(theme.SMALL),
            Sentence(theme.SMALL, strong=True, lines=2),
        )
        self.table = BlockTable(words, msg("Table of disagreement"), sortable=False)
        self.table.setSelectionBehavior(BlockTable.SelectionBehavior.SelectItems)
        for signal in (self.table.clicked, self.table.activated):
            signal.connect(self._list)
        self.setLayout(column(self.values, self.evidence, self.margin, self.table, spacing=0))
        self._shown: Disagreement

    def show_class(self, shown: Disagreement, margin: float | None) -> None:
        self._shown, words, change = shown, self._words, shown.change
        self.values.say(words(shown.values))
        self.evidence.say(words(shown.evidence))
        self.table.show_table(shown.table(words))
        self.table.setFixedHeight(self.table.whole_height())
        self.margin.setVisible(margin is not None)
        if margin is not None and change:
            tone: Tone = "main" if shown.pair.is_non_inferior(change, margin) else "mark"
            self.margin.say(words(margin_sentence(shown.pair, change, margin)), tone)
        else:
            self.margin.say("")

    def _list(self, index: QModelIndex) -> None:
        first, second = index.row(), index.column() - 1
        if second == 1 - first and self._shown.counts[first][second]:
            self._list_cases(self._shown.is_fixed(first), self._shown.actual)
