"""What every dialog shares."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QWidget

from engine.text import Text, Wording, msg
from gui.worker import Lane


class Dialog(QDialog):
    def __init__(self, parent: QWidget, words: Wording, title: Text) -> None:
        super().__init__(parent)
        self.words = words
        self.setWindowTitle(words(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox()
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def add_buttons(self, accept: Text, reject: Text | None = None) -> QPushButton:
        """Returns the one that accepts."""
        roles = QDialogButtonBox.ButtonRole
        made = self.buttons.addButton(self.words(accept), roles.AcceptRole)
        made.setDefault(True)
        if reject:
            self.buttons.addButton(self.words(reject), roles.RejectRole)
        return made

    def fit_screen(self, width: int, height: int) -> None:
        room = self.screen().availableSize() - QSize(40, 70)
        self.resize(QSize(width, height).boundedTo(room))

    def make_room(self) -> None:
        """Qt does not make a window taller for text that wraps."""
        layout = self.layout()
        assert layout
        layout.activate()
        if (needed := layout.totalHeightForWidth(self.width())) > self.height():
            self.fit_screen(self.width(), needed)

    def done(self, result: int) -> None:
        for lane in self.findChildren(Lane):
            lane.cancel()
        super().done(result)


CANCEL, CLOSE = msg("Cancel"), msg("Close")
