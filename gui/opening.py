"""Every way in which data enters the window. Until it has been read whole, the open work stays."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from engine.project import edits
from engine.project.classes import Classes
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.samples.catalogue import blank_project, sample_project
from engine.storage import SUFFIX
from engine.system.files import file_name
from engine.system.progress import Progress
from engine.text import Figure, Message, msg
from gui.dialogs import prompts
from gui.history import DataFiles, Work
from gui.preferences import remember_file
from gui.reopening import Reopener
from gui.saving import Saver
from gui.session import Session
from gui.worker import Lane

# The importer is loaded on the worker, when first needed: DuckDB would delay the start.
if TYPE_CHECKING:
    from engine.importing.importer import Importer
    from engine.importing.reading import Reading

Found: TypeAlias = tuple["Importer", "Reading"]
Take: TypeAlias = Callable[["Importer", "Reading"], object]


class Opener(QObject):
    """Opening starts a new project. Adding, reloading and the import settings change this one."""

    def __init__(self, window: QWidget, session: Session, saver: Saver) -> None:
        super().__init__(window)
        self._window, self._session, self._saver = window, session, saver
        self.lane = Lane(self)
        self.lane.refused.connect(session.refused)
        self.projects = Reopener(window, session, saver, self.lane, self.reload)

    def ask_and_open(self) -> None:
        if path := prompts.file_to_open(self._window, self._session.words, msg("Open")):
            self.open(path)

    def ask_and_add(self) -> None:
        title = msg("Add a file to this project")
        if path := prompts.file_to_open(self._window, self._session.words, title):
            self.add(path)

    def open(self, path: Path) -> None:
        if path.suffix.lower() == SUFFIX:
            self._saver.settle(partial(self.projects.open, path))
        else:
            self._read(partial(self._importer, path.absolute()), path.name, self._offer_new)

    def add(self, path: Path) -> None:
        if path.suffix.lower() == SUFFIX:
            self._session.refused.emit(
                msg("A project cannot be added to another. Add its data file.")
            )
        else:
            self._add(partial(self._importer, path.absolute()), path.name)

    def paste(self) -> None:
        data = QApplication.clipboard().mimeData()
        files = [url for url in data.urls() if url.isLocalFile()] if data else []
        if files:
            self.open(Path(files[0].toLocalFile()))
        elif data and data.text().strip():
            name = self._session.words(msg("Clipboard"))
            self._read(partial(self._importer, Path(name), data.text()), name, self._offer_new)
        else:
            self._session.refused.emit(
                msg("The clipboard holds no text. Copy a matrix or a table of cases first.")
            )

    def open_sample(self, name: str) -> None:
        self._start(Work(sample_project(name, self._session.words)))

    def start_blank(self) -> None:
        self._start(Work(blank_project(self._session.words)))

    def reload(self, paths: tuple[Path, ...] = ()) -> None:
        """The file as it is now, read as it was before."""
        from engine.importing import again

        paths, dataset = (
            paths or self._session.work.files_in_view.paths,
            self._session.project.dataset,
        )
        assert dataset

        def read(progress: Progress) -> Found:
            importer = again.importer_of(paths)
            return importer, again.read_like(importer, dataset, progress).prepared()

        def show(found: Found) -> None:
            take = partial(self._take_again, dataset.name, paths, None)
            if found[1].error:
                self._ask(*found, take, is_again=True)
            else:
                take(*found)

        self.lane.start(read, show, _reading(paths[0].name))

    def change_import(self) -> None:
        from engine.importing.choices import Choices

        files, dataset = self._session.work.files_in_view, self._session.project.dataset
        assert dataset and dataset.record and files.importer
        importer, choices = files.importer, Choices.restored(dataset.record.choices)

        def show(reading: "Reading") -> None:
            reading.to_confirm.clear()
            take = partial(self._take_again, dataset.name, files.paths, choices.positive or "")
            self._ask(importer, reading, take, is_again=True)

        self.lane.start(
            lambda progress: importer.read(choices, progress).prepared(),
            show,
            _reading(dataset.record.file_name),
        )

    def _importer(self, path: Path, text: str | None = None) -> "Importer":
        from engine.importing.formats.encodings import LEGACY
        from engine.importing.importer import Importer

        return Importer(path, text, legacy=LEGACY[self._session.words.language])

    def _read(self, make: Callable[[], "Importer"], name: str, show: Take) -> None:
        def read(progress: Progress) -> Found:
            from engine.importing.choices import Choices

            importer = make()
            return importer, importer.read(Choices(), progress).prepared()

        self.lane.start(read, lambda found: show(*found), _reading(name))

    def _offer_new(self, importer: "Importer", reading: "Reading") -> None:
        """Next month's file must not lose this month's threshold without a word."""
        from engine.importing.again import has_same_columns

        measured = Evaluation(self._session.project.as_measured())
        cut, dataset = measured.cut, measured.dataset
        if cut and (cut.is_chosen or cut.fit) and dataset and has_same_columns(reading, dataset):
            question = msg(
                "“{name}” has the same columns as the data that is open. Add it to this project, to judge it at the same threshold of {threshold}? A new project starts with a threshold of its own.",
                name=file_name(importer.path.name),
                threshold=Figure(cut.threshold, "exact"),
            )
            answers = [msg("Add to this project"), msg("Start a new project"), msg("Cancel")]
            answer = prompts.choose(self._window, self._session.words, question, answers)
            if answer == 0:
                self._add(lambda: importer, importer.path.name)
            if answer != 1:
                return
        self._confirm(importer, reading, self._take_new)

    def _add(self, make: Callable[[], "Importer"], name: str) -> None:
        dataset = self._session.project.dataset

        def read(progress: Progress) -> Found:
            from engine.importing import again
            from engine.importing.choices import Choices

            importer = make()
            if dataset and dataset.record and dataset.has_rows:
                alike = again.read_like(importer, dataset, progress)
                if again.has_same_columns(alike, dataset):
                    return importer, alike.prepared()
            return importer, importer.read(Choices(), progress).prepared()

        self.lane.start(read, lambda found: self._confirm(*found, self._take_added), _reading(name))

    def _confirm(self, importer: "Importer", reading: "Reading", take: Take) -> None:
        if reading.error or reading.to_confirm:
            self._ask(importer, reading, take)
        else:
            take(importer, reading)

    def _ask(
        self, importer: "Importer", reading: "Reading", take: Take, is_again: bool = False
    ) -> None:
        from engine.importing.choices import Question
        from gui.dialogs.importing import ImportDialog

        session, error = self._session, reading.error
        if error and reading.source is None and not isinstance(error, Question):
            session.refused.emit(error.message)
        else:
            layout = session.preferences.layout
            ImportDialog(
                self._window, session.words, layout, importer, reading, take, is_again
            ).open()

    def _take_new(self, importer: "Importer", reading: "Reading") -> None:
        project = reading.result()
        self._start(Work(project).with_files(project, _remembered(importer)))

    def _take_added(self, importer: "Importer", reading: "Reading") -> None:
        from engine.importing.again import added

        pin_name = self._session.words(msg("Typed counts"))
        self._change(
            lambda project, progress: added(project, reading.result(), pin_name, progress),
            _remembered(importer),
        )

    def _take_again(
        self,
        name: str,
        paths: tuple[Path, ...],
        old_positive: str | None,
        importer: "Importer",
        reading: "Reading",
    ) -> None:
        """With `old_positive`, a positive class that was newly chosen in the dialog is taken."""
        from engine.importing.again import reloaded

        def change(project: Project, progress: Progress) -> Project:
            if project.view and project.view.dataset != name:
                project = edits.show_dataset(project, name)
            project, chosen = (
                reloaded(project, reading.result(), progress),
                reading.choices.positive,
            )
            classes = project.classes
            if (
                old_positive is not None
                and chosen not in (None, old_positive)
                and reading.positive is not None
            ):
                studied = classes.holding(reading.labels[reading.positive])
                return edits.set_positive(
                    project, Classes.studying(classes.items, studied).positive
                )
            return project

        self._change(change, DataFiles(importer, _paths(importer) if paths else ()))

    def _change(self, change: Callable[[Project, Progress], Project], files: DataFiles) -> None:
        session = self._session
        before, history = session.project, session.history

        def show(project: Project) -> None:
            if session.project is before:
                session.push(session.work.with_files(project, files))
            elif session.history is history:
                self._change(change, files)

        self.lane.start(
            lambda progress: Evaluation(change(before, progress)).prepared().project,
            show,
            msg("Calculating…"),
        )

    def _start(self, work: Work) -> None:
        self.lane.cancel()
        self._saver.settle(partial(self._session.start_over, work))


def _reading(name: str) -> Message:
    return msg("Reading “{name}”…", name=file_name(name))


def _paths(importer: "Importer") -> tuple[Path, ...]:
    if importer.text is not None:
        return ()
    return tuple(each.path for each in (importer, importer.truth) if each)


def _remembered(importer: "Importer") -> DataFiles:
    if paths := _paths(importer):
        remember_file(paths[0])
    return DataFiles(importer, paths)
