"""Asks for the user's own names for the matrix's two axes."""

from functools import partial

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from engine.present.raters import axis_names
from engine.project import edits
from engine.text import msg
from gui import theme
from gui.dialogs.dialog import CANCEL, Dialog
from gui.widgets.controls import column
from gui.work.session import Session


class AxesDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session.words, msg("Rename the axes"))
        self._session, form, self.fields = session, QFormLayout(), []
        names = axis_names(session.evaluation, session.field)
        for usual, name in zip((msg("Actual"), msg("Predicted")), names, strict=True):
            self.fields.append(QLineEdit(name, placeholderText=self.words(usual), maxLength=40))
            form.addRow(self.words(usual), self.fields[-1])
        self.add_buttons(msg("Rename"), CANCEL)
        self.setLayout(column(form, self.buttons, margin=theme.WIDE, spacing=theme.WIDE))
        self.setMinimumWidth(360)

    def accept(self) -> None:
        actual, predicted = (field.text() for field in self.fields)
        self._session.edit(partial(edits.name_axes, actual=actual, predicted=predicted))
        super().accept()
