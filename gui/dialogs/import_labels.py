"""The labels found in a file: what each is read as, which were merged, and which are left out."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from engine.data.record import ROLE_NAMES
from engine.importing.choices import Choices
from engine.importing.labels import ACTUAL, PREDICTED, find_label
from engine.importing.reading import Reading
from engine.text import Text, Wording, msg
from engine.text.messages import quoted
from gui.widgets.controls import Label, button, column, row

FOUND, READ_AS, SIDE = range(3)
_MOST_OFFERED = 8
_SIDES: dict[str, Text] = {
    "relabel": msg("Both"),
    "relabel_actual": ROLE_NAMES["actual"],
    "relabel_predicted": ROLE_NAMES["predicted"],
}


class _Entry(NamedTuple):
    field: str  # Of the choices, which holds this label's mapping.
    label: str
    read_as: str


class ImportLabels(QWidget):
    def __init__(self, words: Wording, choose: Callable[..., object]) -> None:
        super().__init__()
        self._words, self._choose = words, choose
        self._choices = Choices()
        self._entries: list[_Entry] = []
        self._switches: list[tuple[str, str]] = []  # A field of the choices, and a word in it.
        self.mapping = QTableWidget(0, 3)
        self.mapping.setAccessibleName(words(msg("Labels")))
        titles = msg("In the file"), msg("Read as"), msg("Applies to")
        self.mapping.setHorizontalHeaderLabels(list(map(words, titles)))
        self.mapping.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.mapping.verticalHeader().hide()
        self.mapping.setTabKeyNavigation(False)
        self.mapping.itemChanged.connect(self._edit)
        self.switches = QListWidget()
        self.switches.setWordWrap(True)
        self.switches.setAccessibleName(words(msg("Merges and missing labels")))
        self.switches.itemChanged.connect(self._switch)
        self.keep = button(words(msg("Keep the labels as they are")), self._keep)
        hint = msg(
            "Type over a name under “Read as” to change it. Labels with the same name become one class. Clear a tick to leave out the cases of that actual class."
        )
        lists = row(self.mapping, self.switches)
        lists.setStretch(0, 3)
        lists.setStretch(1, 2)
        foot = row(Label(words(hint), muted=True, wrap=True), self.keep)
        foot.setStretch(0, 1)
        self.setLayout(column(lists, foot, margin=4))

    def show_reading(self, reading: Reading) -> None:
        self._choices, self._entries = reading.choices, _entries(reading)
        self.mapping.blockSignals(True)
        self.mapping.setRowCount(len(self._entries))
        for place, entry in enumerate(self._entries):
            found, side = (
                QTableWidgetItem(entry.label),
                QTableWidgetItem(self._words(_SIDES[entry.field])),
            )
            side.setFlags(Qt.ItemFlag.ItemIsEnabled)
            found.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable)
            if entry.field != "relabel_predicted":
                found.setCheckState(_ticked(entry.label not in self._choices.ignore))
            for at, item in enumerate((found, QTableWidgetItem(entry.read_as), side)):
                self.mapping.setItem(place, at, item)
        self.mapping.blockSignals(False)
        actual, predicted = reading.labelling.found if reading.labelling else ((), ())
        self.keep.setVisible(reading.asked == "relabel" and bool(set(actual) & set(predicted)))
        self._show_switches(reading)

    def _show_switches(self, reading: Reading) -> None:
        self.switches.blockSignals(True)
        self.switches.clear()
        self._switches = []
        for merge in reading.labelling.spelling_merges if reading.labelling else ():
            text = msg("Read {spellings} as one class", spellings=quoted(merge.spellings))
            self._add("separate", merge.label, self._words(text))
        for label in self._choices.separate:
            text = msg("Read the spellings of “{label}” as one class", label=label)
            self._add("separate", label, self._words(text))
        for word in reading.missing_words:
            text = msg("Leave out rows labelled “{word}” as missing", word=word)
            self._add("keep_words", word, self._words(text))
        self._add_undecided(reading)
        self.switches.blockSignals(False)
        self.switches.setVisible(bool(self._switches))

    def _add_undecided(self, reading: Reading) -> None:
        """Any prediction that is no actual class may be no decision."""
        actual, predicted = reading.labelling.found if reading.labelling else ((), ())
        others = [label for label in predicted if label not in actual] if len(predicted) > 2 else []
        for word in (*reading.undecided_words, *others[:_MOST_OFFERED]):
            text = self._words(msg("Read “{word}” as undecided", word=word))
            self._add("undecided", word, text, word in reading.undecided_words)

    def _add(self, field: str, word: str, text: str, is_on: bool | None = None) -> None:
        item = QListWidgetItem(text, self.switches)
        item.setCheckState(
            _ticked(word not in getattr(self._choices, field) if is_on is None else is_on)
        )
        self._switches.append((field, word))

    def _switch(self, item: QListWidgetItem) -> None:
        field, word = self._switches[self.switches.row(item)]
        is_off = item.checkState() == Qt.CheckState.Unchecked
        if field == "undecided":
            undecided = self._toggled(field, word, not is_off)
            self._choose(undecided=undecided, keep_words=self._toggled("keep_words", word, is_off))
        else:
            self._choose(**{field: self._toggled(field, word, is_off)})

    def _toggled(self, field: str, word: str, is_in: bool) -> tuple[str, ...]:
        others = tuple(each for each in getattr(self._choices, field) if each != word)
        return (*others, word) if is_in else others

    def _edit(self, item: QTableWidgetItem) -> None:
        field, label, _ = self._entries[item.row()]
        if item.column() == FOUND:
            is_off = item.checkState() == Qt.CheckState.Unchecked
            self._choose(ignore=self._toggled("ignore", label, is_off))
            return
        mapping = {old: new for old, new in getattr(self._choices, field).items() if old != label}
        if (name := item.text().strip()) and (name != label or field != "relabel"):
            mapping[label] = name
        self._choose(**{field: mapping})

    def _keep(self) -> None:
        label = self._entries[-1].label
        self._choose(relabel_predicted={label: label} | self._choices.relabel_predicted)


def _ticked(is_on: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if is_on else Qt.CheckState.Unchecked


def _entries(reading: Reading) -> list[_Entry]:
    """Returns each label once, or once for each side where the sides have labels of their own."""
    choices, labelling = reading.choices, reading.labelling
    sides: list[dict[str, str]] = [{}, {}]
    if labelling:
        sides = [labelling.read_as(ACTUAL), labelling.read_as(PREDICTED)]
    for label in choices.ignore:
        if find_label(label, list(sides[ACTUAL])) is None:
            sides[ACTUAL][label] = sides[PREDICTED].get(label, label)
    is_split = bool(choices.relabel_actual or choices.relabel_predicted)
    if not is_split and sides[PREDICTED].items() <= sides[ACTUAL].items():
        return [_Entry("relabel", *each) for each in sides[ACTUAL].items()]
    return [
        _Entry(field, *each)
        for field, side in zip(("relabel_actual", "relabel_predicted"), sides, strict=True)
        for each in side.items()
    ]
