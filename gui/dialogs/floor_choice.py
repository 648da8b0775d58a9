"""The plain and the assured threshold for a floor, side by side with their price."""

from PySide6.QtWidgets import QRadioButton, QWidget

from engine.present.tables import Tables
from engine.stats.thresholds.floors import FloorOptions
from engine.studies.thresholds.holdout import floor_table
from engine.text import msg
from gui.widgets.controls import Label, column
from gui.widgets.tables import BlockTable


class FloorChoice(QWidget):
    def __init__(self, tables: Tables) -> None:
        super().__init__()
        self._tables, words = tables, tables.words
        self.table = BlockTable(words, msg("Floor"), sortable=False)
        self.table.setSelectionMode(BlockTable.SelectionMode.NoSelection)
        self.assured = QRadioButton(
            words(msg("Assured: the interval’s lower limit reaches the floor"))
        )
        self.plain = QRadioButton(
            words(msg("Plain: only the estimate does, so new cases fall short about half the time"))
        )
        self.lack = Label(wrap=True)
        self.setLayout(column(self.table, self.assured, self.plain, self.lack))
        self._prefers_plain = False
        for button in (self.assured, self.plain):
            button.clicked.connect(self._remember)
        self.clear()

    @property
    def is_assured(self) -> bool:
        return self.assured.isChecked()

    def clear(self) -> None:
        self.shown_for: object = None
        self.hide()

    def offer(self, options: FloorOptions, question: object) -> None:
        self.shown_for = question
        for part in (self.table, self.assured, self.plain):
            part.setVisible(options.safest is not None)
        if options.safest:
            self.table.show_table(floor_table(options, self._tables))
            self.table.setFixedHeight(self.table.whole_height())
        self.assured.setEnabled(options.assured is not None)
        (self.assured if options.assured and not self._prefers_plain else self.plain).setChecked(
            True
        )
        self.lack.setText(self._tables.words(options.problem or ""))
        self.show()

    def _remember(self) -> None:
        self._prefers_plain = self.plain.isChecked() and self.assured.isEnabled()
