"""Every way in which data enters the window. Until it has been read whole, the open work stays."""

from collections.abc import Callable, Sequence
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
from gui.rival_adding import RivalAdder
from gui.saving import Saver
from gui.session import Session
from gui.worker import Lane

# The importer is loaded on the worker, when first needed: DuckDB would delay the start.
if TYPE_CHECKING:
    from engine.importing.importer import Importer
    from engine.importing.reading import Reading

Found: TypeAlias = tuple["Importer", "Reading"]
Then: TypeAlias = Callable[[], object]
Take: TypeAlias = Callable[["Importer", "Reading"], object]


class Opener(QObject):
    """Opening starts a new project. Adding, reloading and the import settings change this one."""

    def __init__(self, window: QWidget, session: Session, saver: Saver) -> None:
        super().__init__(window)
        self._window, self._session, self._saver = window, session, saver
        self.lane = Lane(self)
        self.lane.refused.connect(session.refused)
        self.projects = Reopener(window, session, saver, self.lane, self.reload)
        self.rivals = RivalAdder(window, session, self.lane)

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

    def ask_and_apply(self) -> None:
        if path := prompts.file_to_open(
            self._window, self._session.words, msg("Apply to a new file")
        ):
            self.add(path, partial(self._session.look_at, page="compare", compare_view="over_time"))

    def open_several(self, paths: Sequence[Path]) -> None:
        """The first starts a project, and the others are its rivals or its later data sets."""
        first, *others = paths
        if not others or first.suffix.lower() == SUFFIX:
            self.open(first)
            return
        question = msg(
            "Do these {n} files hold different models’ answers for the same cases, or different cases?",
            n=len(paths),
        )
        answers = [msg("Models to compare"), msg("Different cases, such as months"), msg("Cancel")]
        answer = prompts.choose(self._window, self._session.words, question, answers)
        if answer < 2:
            then = partial(self._add_each if answer else self.rivals.add_files, others)
            take = partial(self._take_new, then=then)
            self._read(
                partial(self._importer, first.absolute()),
                first.name,
                partial(self._confirm, take=take),
            )

    def _add_each(self, paths: Sequence[Path]) -> None:
        if paths:
            self.add(paths[0], partial(self._add_each, paths[1:]))
        else:
            self._session.look_at(page="compare", compare_view="over_time")

    def add(self, path: Path, then: Then = lambda: None) -> None:
        if path.suffix.lower() == SUFFIX:
            self._session.refused.emit(
                msg("A project cannot be added to another. Add its data file.")
            )
        else:
            self._add(partial(self._importer, path.absolute()), path.name, then)

    def paste(self) -> None:
        data = QApplication.clipboard().mimeData()
        files = [url for url in data.urls() if url.isLocalFile()] if data else []
        if files:
            self.open_several(sorted(Path(url.toLocalFile()) for url in files))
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
        session = self._session
        self._start(Work(blank_project(session.words)), partial(session.look_at, page="tradeoff"))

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

    def _add(self, make: Callable[[], "Importer"], name: str, then: Then = lambda: None) -> None:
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

        take = partial(self._take_added, then=then)
        self.lane.start(read, lambda found: self._confirm(*found, take), _reading(name))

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

    def _take_new(
        self, importer: "Importer", reading: "Reading", then: Then = lambda: None
    ) -> None:
        project = reading.result()
        self._start(Work(project).with_files(project, _remembered(importer)), then)

    def _take_added(self, importer: "Importer", reading: "Reading", then: Then) -> None:
        from engine.importing.again import added

        session, new = self._session, reading.result()
        before, pin_name = session.project, session.words(msg("Typed counts"))
        if same := next((d for d in before.datasets if d.version == new.datasets[0].version), None):
            session.request(partial(edits.show_dataset, name=same.name), done=then)
            session.said.emit(
                msg("The project already has this file, as “{name}”.", name=same.name)
            )
            return
        if (is_same_model := self._is_same_model(new)) is None:
            return

        def done() -> None:
            if before.view and before.view.slice and not edits.view_of(session.project).slice:
                session.said.emit(
                    msg("The filter does not fit this file, so all its cases are shown.")
                )
            then()

        self._change(
            lambda project, progress: added(project, new, pin_name, progress, is_same_model),
            _remembered(importer),
            done,
        )

    def _is_same_model(self, new: Project) -> bool | None:
        """Asked only where a threshold depends on it. None if the user cancels."""
        from engine.importing.likeness import renamed_score

        if (doubt := renamed_score(self._session.project, new)) is None:
            return False
        question = msg(
            "The score here is “{new}”, and the threshold of {threshold} was set for “{old}”. Is it the same model?",
            old=doubt[0],
            new=doubt[1],
            threshold=Figure(doubt[2].threshold, "exact"),
        )
        answers = [msg("Yes, keep the threshold"), msg("No, start afresh"), msg("Cancel")]
        return (True, False, None)[
            prompts.choose(self._window, self._session.words, question, answers)
        ]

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

        if (is_same_model := self._is_same_model(reading.result())) is None:
            return

        def change(project: Project, progress: Progress) -> Project:
            if project.view and project.view.dataset != name:
                project = edits.show_dataset(project, name)
            project, chosen = (
                reloaded(project, reading.result(), progress, is_same_model),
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

    def _change(
        self,
        change: Callable[[Project, Progress], Project],
        files: DataFiles,
        then: Then = lambda: None,
    ) -> None:
        session = self._session
        before, history = session.project, session.history

        def show(project: Project) -> None:
            if session.project is before:
                session.push(session.work.with_files(project, files))
                then()
            elif session.history is history:
                self._change(change, files, then)

        self.lane.start(
            lambda progress: Evaluation(change(before, progress)).prepared().project,
            show,
            msg("Calculating…"),
        )

    def _start(self, work: Work, then: Then = lambda: None) -> None:
        def start() -> None:
            self._session.start_over(work)
            then()

        self.lane.cancel()
        self._saver.settle(start)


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
