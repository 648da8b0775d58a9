"""The labels found in a file: what each is read as, which were merged, and which mean missing."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from engine.importing.choices import Choices
from engine.importing.reading import Reading
from engine.text import Wording, msg
from engine.text.messages import quoted
from gui.widgets.controls import Label, column, row


class ImportLabels(QWidget):
    def __init__(self, words: Wording, choose: Callable[[str, Any], object]) -> None:
        super().__init__()
        self._words, self._choose = words, choose
        self._choices = Choices()
        self._switches: list[tuple[str, str]] = []  # A field of the choices, and a word in it.
        self.mapping = QTableWidget(0, 2)
        self.mapping.setAccessibleName(words(msg("Labels")))
        self.mapping.setHorizontalHeaderLabels([words(msg("In the file")), words(msg("Read as"))])
        self.mapping.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.mapping.verticalHeader().hide()
        self.mapping.setTabKeyNavigation(False)
        self.mapping.cellChanged.connect(self._map)
        self.switches = QListWidget()
        self.switches.setWordWrap(True)
        self.switches.setAccessibleName(words(msg("Merges and missing labels")))
        self.switches.itemChanged.connect(self._switch)
        hint = msg("Type over a name on the right. Labels given the same name become one class.")
        parts = row(self.mapping, self.switches), Label(words(hint), muted=True, wrap=True)
        self.setLayout(column(*parts, margin=4))

    def show_reading(self, reading: Reading) -> None:
        choices = self._choices = reading.choices
        self.mapping.blockSignals(True)
        self.mapping.setRowCount(len(reading.found_labels))
        for place, label in enumerate(reading.found_labels):
            found = QTableWidgetItem(label)
            found.setFlags(Qt.ItemFlag.ItemIsEnabled)
            self.mapping.setItem(place, 0, found)
            self.mapping.setItem(place, 1, QTableWidgetItem(choices.relabel.get(label, label)))
        self.mapping.blockSignals(False)

        self.switches.blockSignals(True)
        self.switches.clear()
        self._switches = []
        by_hand = set(choices.relabel.values())
        for merge in reading.merges:
            if merge.label in reading.found_labels and merge.label not in by_hand:
                text = msg("Read {spellings} as one class", spellings=quoted(merge.spellings))
                self._add("separate", merge.label, self._words(text))
        for label in choices.separate:
            text = msg("Read the spellings of “{label}” as one class", label=label)
            self._add("separate", label, self._words(text))
        for word in reading.missing_words:
            text = msg("Leave out rows labelled “{word}” as missing", word=word)
            self._add("keep_words", word, self._words(text))
        self.switches.blockSignals(False)
        self.switches.setVisible(bool(self._switches))

    def _add(self, field: str, word: str, text: str) -> None:
        is_default = word not in getattr(self._choices, field)
        item = QListWidgetItem(text, self.switches)
        item.setCheckState(Qt.CheckState.Checked if is_default else Qt.CheckState.Unchecked)
        self._switches.append((field, word))

    def _switch(self, item: QListWidgetItem) -> None:
        field = self._switches[self.switches.row(item)][0]
        unchecked = (
            word
            for place, (kind, word) in enumerate(self._switches)
            if kind == field and self.switches.item(place).checkState() == Qt.CheckState.Unchecked
        )
        self._choose(field, tuple(unchecked))

    def _map(self) -> None:
        pairs = (
            (self.mapping.item(place, 0), self.mapping.item(place, 1))
            for place in range(self.mapping.rowCount())
        )
        mapping = {old.text(): new.text().strip() for old, new in pairs if old and new}
        self._choose("relabel", {old: new for old, new in mapping.items() if new not in ("", old)})
