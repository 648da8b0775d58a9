"""The version and the licences."""

from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from engine import __version__
from engine.system.locations import licence_text
from engine.text import Wording, msg
from gui.dialogs.dialog import CLOSE, Dialog
from gui.widgets.controls import Label, column, row, scale_font


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget, words: Wording) -> None:
        super().__init__(parent, words, msg("About Fourfold"))
        icon, name = Label(), Label(f"Fourfold {__version__}")
        icon.setPixmap(QApplication.windowIcon().pixmap(64))
        scale_font(name, 1.5, bold=True)
        about = msg(
            "Fourfold tells you how good a classifier or a diagnostic test is. It never uses the network. The Japanese translation is model-written."
        )
        self.licences = QPlainTextEdit(licence_text(), readOnly=True)
        self.licences.setAccessibleName(words(msg("Licences")))
        self.add_buttons(CLOSE)
        head = row(icon, column(name, Label(words(about), wrap=True)), spacing=12)
        head.setStretch(1, 1)
        parts = head, Label(words(msg("Licences"))), self.licences, self.buttons
        self.setLayout(column(*parts, margin=12, spacing=8))
        self.fit_screen(720, 520)
