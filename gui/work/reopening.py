"""Opens saved projects, and finds the data files that they came from."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from engine.data.record import ImportRecord
from engine.system.files import file_name, stamp_of
from engine.system.places import place_of, remember_place
from engine.system.progress import Progress
from engine.text import Message, msg
from engine.text.errors import InputError
from gui.dialogs import prompts
from gui.preferences import recent_files, remember_file
from gui.work.history import DataFiles, Work
from gui.work.recovery import RunFolder
from gui.work.saving import Saver
from gui.work.session import ProjectFile, Session
from gui.worker import Lane

if TYPE_CHECKING:
    from engine.storage.saved_work import SavedWork


class Reopener:
    def __init__(
        self,
        window: QWidget,
        session: Session,
        saver: Saver,
        lane: Lane,
        reload: Callable[[tuple[Path, ...]], object],
    ) -> None:
        self._window, self._session, self._saver = window, session, saver
        self._lane, self._reload = lane, reload

    def open(self, path: Path) -> None:
        def read(progress: Progress) -> "SavedWork":
            from engine.storage.archive import open_project

            return open_project(path, progress)

        # Stamped first: a change while it is being read must not pass for this window's own.
        file = ProjectFile(path.absolute(), stamp_of(path))
        self._start(read, file, recent_files(), partial(remember_file, path))

    def recover(self, crashed: RunFolder, own: RunFolder, then: Callable[[], object]) -> None:
        file, known = crashed.places()
        take_over = partial(own.take_over, crashed)
        self._start(crashed.read, file, known, take_over, is_kept=False, afterwards=then)

    def locate(self) -> None:
        """Asks for the file of the data set in view."""
        session = self._session
        before, dataset = session.work, session.project.dataset
        assert dataset and dataset.record
        paths = []
        files = dataset.record.own_files
        if parts := dataset.record.parts:
            title = msg("The folder that holds “{name}”", name=parts[0].name)
            if (folder := prompts.folder_to_open(self._window, session.words, title)) is None:
                return
            paths, files = [folder / Path(part.name).name for part in parts], files[len(parts) :]
        for name, _, _ in files:
            path = prompts.file_to_open(
                self._window, session.words, msg("Locate “{name}”", name=name)
            )
            if path is None:
                return
            paths.append(path.absolute())

        def show(work: Work) -> None:
            if session.work is not before:
                return
            if work.files_in_view.paths:
                remember_file(paths[0])
                session.push(work, needs_saving=bool(session.keeps_all_columns))
                return
            question = msg(
                "“{name}” is not the file that this data set was read from, or has changed since. Read it in its place? The classes and the threshold stay.",
                name=file_name(paths[0].name),
            )
            if (
                prompts.choose(
                    self._window, session.words, question, [msg("Read it"), msg("Cancel")]
                )
                == 0
            ):
                self._reload(tuple(paths))

        self._lane.start(
            partial(_with_files, before, dataset.name, paths, None),
            show,
            msg("Reading “{name}”…", name=file_name(paths[0].name)),
        )

    def _start(
        self,
        read: Callable[[Progress], "SavedWork"],
        file: ProjectFile | None,
        known: list[Path],
        then: Callable[[], object],
        is_kept: bool = True,
        afterwards: Callable[[], object] = lambda: None,
    ) -> None:
        session, before = self._session, self._session.work

        def read_all(progress: Progress) -> tuple[Work, bool | None]:
            saved = read(progress)
            work = Work(saved.project)
            for dataset in saved.project.datasets:
                names = [each.name for each in dataset.record.own_files] if dataset.record else []
                alike = [path for path in known if file_name(path.name) in names]
                work = _with_files(
                    work, dataset.name, alike, file.path.parent if file else None, progress
                )
            return work, saved.keeps_all_columns

        def start(work: Work, keeps_all_columns: bool | None) -> None:
            then()
            session.start_over(work, file, keeps_all_columns, is_kept)
            field = work.project.report.field_of_work
            if is_kept and field and field != session.preferences.field:
                session.choose_field(field)
            afterwards()

        def failed(problem: Message) -> None:
            session.refused.emit(problem)
            afterwards()

        def show(found: tuple[Work, bool | None]) -> None:
            # Anything typed while the project was being read must not vanish with the history.
            if session.work is before:
                start(*found)
            else:
                self._saver.settle(partial(start, *found))

        name = file_name(file.path.name) if file else session.words(msg("Untitled"))
        self._lane.start(read_all, show, msg("Reading “{name}”…", name=name), failed)


def _with_files(
    work: Work, name: str, known: Sequence[Path], folder: Path | None, progress: Progress
) -> Work:
    """Returns the work with a data set's files and their columns, if they are found unchanged."""
    from engine.importing.importer import Importer
    from engine.updating import reload as again

    dataset = work.project.dataset_named(name)
    if dataset.record is None:
        return work
    project, files = work.project, DataFiles()
    if dataset.table and not dataset.lacks_columns:
        files = DataFiles(Importer.of_table(dataset.table, dataset.record))
    if paths := again.find_files(dataset.record, known, folder, progress):
        importer = again.importer_of(paths, dataset.record)
        for file, path in zip(dataset.record.own_files, paths, strict=True):
            remember_place(file.sha256, path)
        with suppress(InputError):  # The project is whole without it.
            project = again.with_columns(project, name, importer, progress)
            files = DataFiles(importer, paths)
    else:
        files = replace(files, changed=_namesakes(dataset.record, known, folder))
    return Work(project, work.files | {name: files}, work.rival_files)


def _namesakes(
    record: ImportRecord, known: Sequence[Path], folder: Path | None
) -> tuple[Path, ...]:
    """Returns files with the names of the data file and any truth file. Empty unless all are there."""
    found = []
    for name, sha256, _ in record.own_files:
        places = filter(None, (place_of(sha256), folder and folder / Path(name).name, *known))
        found.append(next((p for p in places if file_name(p.name) == name and p.is_file()), None))
    # Old logs may have been cleared out of a folder.
    is_whole = all(found) or (record.is_folder and not record.truth_file_name)
    return tuple(filter(None, found)) if is_whole else ()
