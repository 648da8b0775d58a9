"""Starts new projects. Until a file has been read whole, the open work stays."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from engine.data.record import FILE_COLUMNS
from engine.present.rule_text import threshold_text
from engine.project.evaluation import Evaluation
from engine.samples.catalogue import blank_project, sample_project
from engine.storage import SUFFIX
from engine.studies.compare.baseline import Baseline, awaits_the_next, with_baselines_of
from engine.system.files import file_name
from engine.text import msg
from gui.dialogs import prompts
from gui.work.history import Work
from gui.work.import_flow import ImportFlow, Take, Then, is_unreadable, remembered
from gui.work.reopening import Reopener
from gui.work.rival_adding import RivalAdder
from gui.work.saving import Saver
from gui.work.session import Session
from gui.work.updating import Updater
from gui.worker import Lane

# The importer is loaded on the worker, when first needed: DuckDB would delay the start.
if TYPE_CHECKING:
    from engine.importing.importer import Importer
    from engine.importing.reading import Reading

_MOST_MODELS = 12  # More files than this are logs.


class Opener(QObject):
    def __init__(self, window: QWidget, session: Session, saver: Saver) -> None:
        super().__init__(window)
        self._window, self._session, self._saver = window, session, saver
        self.lane = Lane(self)
        self.lane.refused.connect(session.refused)
        self._flow = ImportFlow(window, session, self.lane)
        self.updates = Updater(window, session, self.lane, self._flow)
        self.projects = Reopener(window, session, saver, self.lane, self.updates.reload)
        self.rivals = RivalAdder(window, session, self.lane)

    def ask_and_open(self) -> None:
        if paths := prompts.files_to_open(self._window, self._session.words, msg("Open")):
            self.open_several(paths)

    def open(self, path: Path) -> None:
        if path.suffix.lower() == SUFFIX:
            self._saver.settle(partial(self.projects.open, path))
        else:
            self._flow.read(
                partial(self._flow.importer, path.absolute()), path.name, self._offer_new
            )

    def ask_and_open_folder(self) -> None:
        if folder := prompts.folder_to_open(
            self._window, self._session.words, msg("Open a folder")
        ):
            self.open(folder)

    def open_several(self, paths: Sequence[Path]) -> None:
        if not paths[1:] or paths[0].suffix.lower() == SUFFIX:
            self.open(paths[0])
        else:
            self._flow.read(partial(self._flow.importer_of, paths), paths[0].name, self._offer_new)

    def _offer_several(self, importer: "Importer", reading: "Reading") -> bool:
        """Returns whether the files were taken as something other than one data set."""
        from engine.importing.several_files import named_files

        are_models = any(name in FILE_COLUMNS for name in reading.stacked_by)
        # Without the actual classes, or with other columns, the files do not show what they are.
        is_unclear = reading.asked in ("actual", "skip")
        if not (are_models or is_unclear):
            return False
        first, *others = named_files(importer.path, importer.files).values()
        if not others or (is_unclear and len(others) >= _MOST_MODELS):
            return False
        question = msg(
            "Do these {n} files hold different models’ answers for the same cases, or different cases?",
            n=len(others) + 1,
        )
        answers = [msg("Models to compare"), msg("Different cases, as one data set"), msg("Cancel")]
        words = self._session.words
        answer = 0 if are_models else prompts.choose(self._window, words, question, answers)
        if answer == 0:
            take = partial(self._take_new, then=partial(self.rivals.add_files, others))
            show = partial(self._confirm, take=take)
            self._flow.read(partial(self._flow.importer, first), first.name, show)
        return answer != 1

    def paste(self) -> None:
        data = QApplication.clipboard().mimeData()
        files = [url for url in data.urls() if url.isLocalFile()] if data else []
        if files:
            self.open_several(sorted(Path(url.toLocalFile()) for url in files))
        elif data and data.text().strip():
            name = self._session.words(msg("Clipboard"))
            self._flow.read(
                partial(self._flow.importer, Path(name), data.text()), name, self._offer_new
            )
        else:
            self._session.refused.emit(
                msg("The clipboard holds no text. Copy a matrix or a table of cases first.")
            )

    def open_sample(self, name: str) -> None:
        self._start(Work(sample_project(name, self._session.words)))

    def start_blank(self) -> None:
        session = self._session
        self._start(Work(blank_project(session.words)), partial(session.look_at, page="tradeoff"))

    def _offer_new(self, importer: "Importer", reading: "Reading") -> None:
        """Next month's file must not lose this month's threshold without a word."""
        from engine.updating.reload import has_same_columns

        if importer.is_several and self._offer_several(importer, reading):
            return
        measured = Evaluation(self._session.project.as_measured())
        cut, dataset = measured.rule, measured.dataset
        if cut and (cut.is_chosen or cut.fit) and dataset and has_same_columns(reading, dataset):
            question = msg(
                "“{name}” has the same columns as the data that is open. Add it to this project, to judge it at the same threshold of {threshold}? A new project starts with a threshold of its own.",
                name=file_name(importer.path.name),
                threshold=threshold_text(cut),
            )
            answers = [msg("Add to this project"), msg("Start a new project"), msg("Cancel")]
            answer = prompts.choose(self._window, self._session.words, question, answers)
            if answer == 0:
                self.updates.add_from(lambda: importer, importer.path.name)
            if answer != 1:
                return
        self._confirm(importer, reading, self._take_new)

    def _confirm(self, importer: "Importer", reading: "Reading", take: Take) -> None:
        """The question about unsaved work comes before any about the file, which may take a while."""
        confirm = partial(self._flow.confirm, importer, reading, take)
        if is_unreadable(reading) or self._has_only_a_baseline():
            confirm()
        else:
            self._saver.settle(confirm)

    def _has_only_a_baseline(self) -> bool:
        """Whether all that is unsaved is the baseline, which goes along to the next file."""
        session, project = self._session, self._session.project
        is_typed_only = not (project.datasets or project.study_settings.keys() - {Baseline})
        return awaits_the_next(project) and (is_typed_only or session.is_one_step_from_saved)

    def _take_new(
        self, importer: "Importer", reading: "Reading", then: Then = lambda: None
    ) -> None:
        from engine.studies.groups.grouping import as_opened

        session, read = self._session, as_opened(reading.result())
        project = with_baselines_of(session.project, read)

        def start() -> None:
            work = Work(project).with_files(project, remembered(importer))
            session.start_over(work, is_kept=project is read)
            if field := read.report.field_of_work:
                session.choose_field(field)
            if project is not read or read.datasets[0].raters:
                session.look_at(page="compare")
            elif read.datasets[0].has_label_sets:
                session.look_at(page="groups")
            elif session.focus.page == "compare":  # A new file has nothing there yet.
                session.look_at(page="tradeoff")
            if reading.rivals_wanted:
                self._session.look_at(page="compare", compare_view="")
                self.rivals.add_columns(reading.rivals_wanted)
            then()

        self.lane.cancel()
        if project is read and self._has_only_a_baseline():  # The baseline does not fit this file.
            self._saver.settle(start)
        else:
            start()

    def _start(self, work: Work, then: Then = lambda: None) -> None:
        def start() -> None:
            self._session.start_over(work)
            then()

        self.lane.cancel()
        self._saver.settle(start)
