"""Asks for the user's own names for the matrix's two axes, and for what it counts."""

from dataclasses import replace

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
        super().__init__(parent, session.words, msg("Rename the axes and the unit"))
        self._session, form, self.fields = session, QFormLayout(), []
        names = axis_names(session.evaluation, session.field)
        for usual, name in zip((msg("Actual"), msg("Predicted")), names, strict=True):
            self.fields.append(QLineEdit(name, placeholderText=self.words(usual), maxLength=40))
            form.addRow(self.words(usual), self.fields[-1])
        one, several = session.project.unit or ("", "")
        plain = replace(self.words, unit=None)
        self.units = [QLineEdit(word, maxLength=20) for word in (one, several)]
        for field, example in zip(self.units, (msg("part"), msg("parts")), strict=True):
            field.setPlaceholderText(self.words(msg("such as “{word}”", word=example)))
        form.addRow(plain(msg("What is counted")), self.units[0])
        if self.words.language == "en":
            form.addRow(plain(msg("In the plural")), self.units[1])
        else:  # Japanese has no plural.
            self.units[1] = self.units[0]
        self.add_buttons(msg("Rename"), CANCEL)
        self.setLayout(column(form, self.buttons, margin=theme.WIDE, spacing=theme.WIDE))
        self.setMinimumWidth(360)

    def accept(self) -> None:
        actual, predicted = (field.text() for field in self.fields)
        one, several = (field.text() for field in self.units)
        self._session.edit(
            lambda project: edits.name_unit(
                edits.name_axes(project, actual, predicted), one, several
            )
        )
        super().accept()
