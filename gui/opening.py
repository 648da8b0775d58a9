"""Every way in which data enters the window. Until it has been read whole, the open work stays."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.project.samples import blank_project, sample_project
from engine.storage import SUFFIX
from engine.system.files import file_name
from engine.system.progress import Progress
from engine.text import msg
from gui.dialogs import prompts
from gui.history import DataFiles, Work
from gui.preferences import remember_file
from gui.saving import Saver
from gui.session import Session
from gui.worker import Lane

# The importer is loaded on the worker, when first needed: DuckDB would delay the start.
if TYPE_CHECKING:
    from engine.importing.importer import Importer
    from engine.importing.reading import Reading


class Opener(QObject):
    def __init__(self, window: QWidget, session: Session, saver: Saver) -> None:
        super().__init__(window)
        self._window, self._session, self._saver = window, session, saver
        self.lane = Lane(self)
        self.lane.refused.connect(session.refused)

    def ask_and_open(self) -> None:
        if path := prompts.file_to_open(self._window, self._session.words, msg("Open")):
            self.open(path)

    def open(self, path: Path) -> None:
        if path.suffix.lower() == SUFFIX:
            self._saver.settle(partial(self.open_project, path))
        else:
            self._import(path.absolute())

    def open_project(self, path: Path, recovered: Callable[[Work], Work] | None = None) -> None:
        is_recovered = recovered is not None

        def read(progress: Progress) -> Work:
            from engine.importing.importer import Importer
            from engine.storage.archive import open_project

            saved = open_project(path, progress)
            table, record = saved.table, saved.project.record
            source = (
                DataFiles(Importer.of_table(table, record), table)
                if table and record
                else DataFiles()
            )
            place = None if is_recovered else path.absolute()
            return Work(saved.project, source, place, keeps_columns=table is not None)

        def show(work: Work) -> None:
            if recovered:
                work = recovered(work)
            else:
                remember_file(path)
            # Anything typed while the project was being read must not vanish with the history.
            if self._session.work is before:
                self._session.start_over(work, is_kept=not is_recovered)
            else:
                self._saver.settle(partial(self._session.start_over, work, not is_recovered))

        before = self._session.work
        self.lane.start(read, show, msg("Reading “{name}”…", name=file_name(path.name)))

    def paste(self) -> None:
        data = QApplication.clipboard().mimeData()
        files = [url for url in data.urls() if url.isLocalFile()] if data else []
        if files:
            self.open(Path(files[0].toLocalFile()))
        elif data and data.text().strip():
            self._import(Path(self._session.words(msg("Clipboard"))), data.text())
        else:
            self._session.refused.emit(
                msg("The clipboard holds no text. Copy a matrix or a table of cases first.")
            )

    def open_sample(self, name: str) -> None:
        self._replace(sample_project(name, self._session.words))

    def start_blank(self) -> None:
        """Unlike other data, which keeps the pins and settings to be compared by."""
        self.lane.cancel()
        blank = Work(blank_project(self._session.words))
        self._saver.settle(partial(self._session.start_over, blank))

    def reload(self) -> None:
        """The file as it is now, read as it was before."""
        path, *truth = self._session.work.source.paths
        self._read_again(partial(_importer, path, None, *truth), {})

    def reread(self, **changes: Any) -> None:
        importer = self._session.work.source.importer
        assert importer
        self._read_again(lambda: importer, changes)

    def change_import(self) -> None:
        importer = self._session.work.source.importer
        assert importer
        self._read_again(lambda: importer, {}, always_ask=True)

    def _import(self, path: Path, text: str | None = None) -> None:
        def read(progress: Progress) -> tuple["Importer", "Reading"]:
            from engine.importing.choices import Choices

            importer = _importer(path, text)
            return importer, importer.read(Choices(), progress).prepared()

        def show(found: tuple["Importer", "Reading"]) -> None:
            if found[1].error or found[1].to_confirm:
                self._ask(*found, self._take_new)
            else:
                self._take_new(*found)

        self.lane.start(read, show, msg("Reading “{name}”…", name=file_name(path.name)))

    def _read_again(
        self, make: Callable[[], "Importer"], changes: dict[str, Any], always_ask: bool = False
    ) -> None:
        record = self._session.project.record
        assert record

        def read(progress: Progress) -> tuple["Importer", "Reading"]:
            from engine.importing.choices import Choices

            importer, choices = make(), replace(Choices.restored(record.choices), **changes)
            return importer, importer.read(choices, progress).prepared()

        def show(found: tuple["Importer", "Reading"]) -> None:
            error = found[1].error
            if self._session.project.record is not record:
                return
            if error and changes:
                self._session.refused.emit(error.message)
                self._session.changed.emit()
            elif error or always_ask:
                found[1].to_confirm.clear()
                self._ask(*found, self._take_again)
            else:
                self._take_again(*found)

        self.lane.start(read, show, msg("Reading “{name}”…", name=record.file_name))

    def _ask(
        self,
        importer: "Importer",
        reading: "Reading",
        take: Callable[["Importer", "Reading"], object],
    ) -> None:
        from engine.importing.choices import Question
        from gui.dialogs.importing import ImportDialog

        session, error = self._session, reading.error
        if error and reading.source is None and not isinstance(error, Question):
            session.refused.emit(error.message)
        else:
            layout = session.preferences.layout
            is_again = take == self._take_again
            ImportDialog(
                self._window, session.words, layout, importer, reading, take, is_again
            ).open()

    def _take_new(self, importer: "Importer", reading: "Reading") -> None:
        source = _source(importer, reading)
        if source.paths:
            remember_file(source.paths[0])
        self._replace(reading.result(), source)

    def _take_again(self, importer: "Importer", reading: "Reading") -> None:
        session, source = self._session, _source(importer, reading)
        source = replace(source, paths=source.paths if session.work.source.paths else ())
        before = session.project

        def prepare(_: Progress) -> Project:
            return Evaluation(edits.reread_data(before, reading.result())).prepared().project

        def show(project: Project) -> None:
            if session.project is before:
                session.push(replace(session.work, project=project, source=source))
            elif session.project.record is before.record:
                self._take_again(importer, reading)

        self.lane.start(prepare, show, msg("Calculating…"))

    def _replace(self, project: Project, source: DataFiles | None = None) -> None:
        self.lane.cancel()
        replace_data = partial(self._session.replace_data, project, source)
        if self._session.work.path:
            self._saver.settle(replace_data)
        else:
            replace_data()


def _importer(path: Path, text: str | None, truth: Path | None = None) -> "Importer":
    from engine.importing.importer import Importer

    return Importer(path, text).with_truth(truth)


def _source(importer: "Importer", reading: "Reading") -> DataFiles:
    files = (each.path for each in (importer, importer.truth) if each and each.text is None)
    return DataFiles(importer, reading.table, tuple(files) if importer.text is None else ())
