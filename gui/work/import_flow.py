"""Reads a file in the background, and asks whatever its reading leaves in doubt."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from PySide6.QtWidgets import QWidget

from engine.system.files import file_name
from engine.system.progress import Progress
from engine.text import Message, msg
from gui.preferences import remember_file
from gui.work.history import DataFiles
from gui.work.session import Session
from gui.worker import Lane

# The importer is loaded on the worker, when first needed: DuckDB would delay the start.
if TYPE_CHECKING:
    from engine.importing.importer import Importer
    from engine.importing.reading import Reading

Found: TypeAlias = tuple["Importer", "Reading"]
Then: TypeAlias = Callable[[], object]
Take: TypeAlias = Callable[["Importer", "Reading"], object]


class ImportFlow:
    def __init__(self, window: QWidget, session: Session, lane: Lane) -> None:
        self._window, self._session, self._lane = window, session, lane

    def importer(self, path: Path, text: str | None = None) -> "Importer":
        from engine.importing.formats.encodings import LEGACY
        from engine.importing.importer import Importer

        return Importer(path, text, legacy=LEGACY[self._session.words.language])

    def importer_of(self, paths: Sequence[Path]) -> "Importer":
        from engine.importing.formats.encodings import LEGACY
        from engine.importing.importer import Importer

        return Importer.of_paths(
            [p.absolute() for p in paths], LEGACY[self._session.words.language]
        )

    def read(self, make: Callable[[], "Importer"], name: str, show: Take) -> None:
        def read(progress: Progress) -> Found:
            from engine.importing.choices import Choices

            importer = make()
            return importer, importer.read(Choices(), progress).prepared()

        self._lane.start(read, lambda found: show(*found), reading_title(name))

    def confirm(self, importer: "Importer", reading: "Reading", take: Take) -> None:
        if reading.error or reading.to_confirm:
            self.ask(importer, reading, take)
        else:
            take(importer, reading)

    def ask(
        self, importer: "Importer", reading: "Reading", take: Take, is_again: bool = False
    ) -> None:
        from gui.dialogs.importing import ImportDialog

        session, error = self._session, reading.error
        if error and is_unreadable(reading):
            session.refused.emit(error.message)
        else:
            layout = session.preferences.layout
            ImportDialog(
                self._window, session.words, layout, importer, reading, take, is_again
            ).open()


def is_unreadable(reading: "Reading") -> bool:
    """Whether no choice in the import dialog could mend it."""
    from engine.importing.choices import Question

    return bool(reading.error and reading.source is None) and not isinstance(
        reading.error, Question
    )


def reading_title(name: str) -> Message:
    return msg("Reading “{name}”…", name=file_name(name))


def remembered(importer: "Importer") -> DataFiles:
    if importer.paths and not importer.files:
        remember_file(importer.path)
    return DataFiles(importer, importer.paths)
