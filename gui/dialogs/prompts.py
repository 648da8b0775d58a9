"""Short questions and messages."""

import html
from collections.abc import Collection, Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QLabel, QMessageBox, QWidget

from engine.storage import SUFFIX
from engine.system.files import DATA_ENDINGS
from engine.text import Text, Wording, msg

_PLAIN_BUTTONS = "QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0 }"


def tell(parent: QWidget | None, words: Wording, text: Text, details: str = "") -> None:
    box = _box(parent, words(text), QMessageBox.Icon.Warning)
    box.setDetailedText(details)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def choose(parent: QWidget, words: Wording, text: Text, answers: Sequence[Text]) -> int:
    """Returns the place of the answer given. The first is the default, and the last is Escape's."""
    box = _box(parent, words(text), QMessageBox.Icon.Question)
    roles = QMessageBox.ButtonRole
    kinds = [roles.AcceptRole, *[roles.DestructiveRole] * (len(answers) - 2), roles.RejectRole]
    buttons = [box.addButton(words(a), kind) for a, kind in zip(answers, kinds, strict=True)]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    _run(box)
    return next((i for i, b in enumerate(buttons) if b is box.clickedButton()), len(answers) - 1)


def ask_which(parent: QWidget, words: Wording, text: str, options: Sequence[str]) -> str | None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle("Fourfold")
    dialog.setComboBoxItems(list(options))
    dialog.setCancelButtonText(words(msg("Cancel")))
    dialog.setLabelText(f"<qt>{html.escape(text)}</qt>")
    for label in dialog.findChildren(QLabel):
        label.setWordWrap(True)
    return dialog.textValue() if _run(dialog) else None


def file_to_open(parent: QWidget, words: Wording, title: Text) -> Path | None:
    return _chosen_file(
        _opening_dialog(parent, words, title, QFileDialog.FileMode.ExistingFile), words
    )


def files_to_open(parent: QWidget, words: Wording, title: Text) -> list[Path]:
    dialog = _opening_dialog(parent, words, title, QFileDialog.FileMode.ExistingFiles)
    return list(map(Path, dialog.selectedFiles())) if _chosen_file(dialog, words) else []


def folder_to_open(parent: QWidget, words: Wording, title: Text) -> Path | None:
    dialog = QFileDialog(parent, words(title), _folder())
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return _chosen_file(dialog, words)


def _opening_dialog(
    parent: QWidget, words: Wording, title: Text, mode: QFileDialog.FileMode
) -> QFileDialog:
    patterns = " ".join([*(f"*.{ending}" for ending in DATA_ENDINGS), f"*{SUFFIX}"])
    kinds = [words(msg("Data and projects")) + f" ({patterns})", words(msg("All files")) + " (*)"]
    dialog = QFileDialog(parent, words(title), _folder())
    dialog.setFileMode(mode)
    dialog.setNameFilters(kinds)
    return dialog


def file_to_write(
    parent: QWidget, words: Wording, title: Text, name: str, also: Collection[str] = ()
) -> Path | None:
    """`also` are other endings that the user may type, which are then kept."""
    suffix = Path(name).suffix
    dialog = QFileDialog(parent, words(title), _folder(), f"{suffix[1:].upper()} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    path = _chosen_file(dialog, words)
    if path is None or path.suffix.lower() in (suffix, *also):
        return path
    # A name such as "v1.2" already seems to have an ending, so the dialog checked another file.
    path = path.with_name(path.name + suffix)
    question = msg("“{name}” already exists. Replace it?", name=path.name)
    if path.exists() and choose(parent, words, question, [msg("Replace"), msg("Cancel")]):
        return None
    return path


def _box(parent: QWidget | None, text: str, icon: QMessageBox.Icon) -> QMessageBox:
    box = QMessageBox(icon, "Fourfold", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setStyleSheet(_PLAIN_BUTTONS)
    return box


def _run(dialog: QDialog) -> bool:
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return accepted


def _folder() -> str:
    projects = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = str(QSettings().value("folder", projects))
    return folder if Path(folder).is_dir() else ""


def _chosen_file(dialog: QFileDialog, words: Wording) -> Path | None:
    # Qt's own catalogue lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, words(msg("Look in:")))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, words(msg("Files of type:")))
    if not _run(dialog):
        return None
    path = Path(dialog.selectedFiles()[0])
    QSettings().setValue("folder", str(path.parent))
    return path
