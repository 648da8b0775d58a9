"""How the data file was read."""

from PySide6.QtWidgets import QWidget

from engine.data.limits import MAX_LISTED_LINES
from engine.data.record import ImportRecord
from engine.present.import_record import import_facts, import_notes
from engine.text import Wording, msg
from gui.dialogs.dialog import CLOSE, Dialog
from gui.widgets.controls import column
from gui.widgets.prose import Passage, Prose


class RecordDialog(Dialog):
    def __init__(self, parent: QWidget, words: Wording, record: ImportRecord) -> None:
        super().__init__(parent, words, msg("Import record"))
        self.text = Prose(words, msg("Import record"))
        facts = (Passage(value, lead=name) for name, value in import_facts(record))
        self.text.say([*facts, *map(Passage, import_notes(record, MAX_LISTED_LINES))])
        self.add_buttons(CLOSE)
        self.setLayout(column(self.text, self.buttons, margin=12, spacing=8))
        self.fit_screen(680, 440)
