"""Every way in which files leave the window. Each is written in the background, whole or not at all."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from engine.project.evaluation import Evaluation
from engine.project.inputs import inputs_of
from engine.project.project import ReportKind, ReportOptions
from engine.storage import SUFFIX
from engine.studies.study import ReportPage
from engine.system.files import Inputs, file_name, replacing, stamp_of, write_file
from engine.system.progress import Progress
from engine.text import Text, msg
from engine.text.errors import InputError
from engine.text.messages import quoted
from gui.dialogs import prompts
from gui.preferences import remember_file
from gui.work.history import UndoHistory
from gui.work.session import ProjectFile, Session
from gui.worker import Lane

if TYPE_CHECKING:
    from engine.studies.cases.rows import CaseRows

T = TypeVar("T")

_CHANGED = msg(
    "“{name}” has been saved by another window or program since it was opened here. Saving over it would erase that work."
)


class Saver(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self.lane = Lane(self, queue=True)
        self.lane.refused.connect(session.refused)
        self._opened: WeakKeyDictionary[UndoHistory, set[str]] = WeakKeyDictionary()

    def note_opened(self, chart: str) -> None:
        """A full report is offered with the plots that the user has looked at in this work."""
        if chart != self._session.field.chart:  # That one opens by itself.
            self.opened_charts.add(chart)

    @property
    def opened_charts(self) -> set[str]:
        return self._opened.setdefault(self._session.history, set())

    def settle(self, then: Callable[[], object]) -> None:
        """Goes on once unsaved work has been saved or given up."""
        if not self._session.is_unsaved:
            then()
            return
        answer = prompts.choose(
            self._window,
            self._session.words,
            msg("This work has not been saved. Save it as a project first?"),
            [msg("Save"), msg("Don’t save"), msg("Cancel")],
        )
        if answer == 0:
            self.save(then=lambda: self.settle(then))
        elif answer == 1:
            then()

    def save(self, ask: bool = False, then: Callable[[], object] = lambda: None) -> None:
        from engine.storage.archive import save_project
        from engine.storage.saved_work import SavedWork
        from engine.studies.groups.slices.study import SliceSearch, report_slices

        session = self._session
        if self.lane.jobs:  # This window's own earlier save must not pass for another's.
            self.lane.start(lambda _: None, lambda _: self.save(ask, then))
            return
        is_settled = session.keeps_all_columns is not None or self.ask_about_columns()
        if not is_settled or (target := self._target(ask)) is None:
            return
        work, history, path = session.work, session.history, target.path
        report = replace(work.project.report, field_of_work=session.preferences.field)
        project = report_slices(work.project, work.project.settings(SliceSearch).is_wanted)
        saved = SavedWork(replace(project, report=report), session.keeps_all_columns)
        inputs = inputs_of(work.project, work.paths)

        def refuse_if_changed() -> None:
            if stamp_of(path) != target.stamp:
                raise InputError(_CHANGED.fill(name=file_name(path.name)))

        def write(progress: Progress) -> ProjectFile:
            save_project(saved, path, inputs, progress, refuse_if_changed)
            return ProjectFile(path, stamp_of(path))

        def done(file: ProjectFile) -> None:
            remember_file(path)
            session.said.emit(msg("“{name}” is saved.", name=file_name(path.name)))
            if session.history is history:
                session.mark_saved(work, file)
            then()

        self._write(path, write, done)

    def toggle_columns(self) -> None:
        """Columns are dropped only once the user has seen which."""
        if self._session.keeps_all_columns:
            self.ask_about_columns(otherwise=False)
        else:
            self._session.keep_all_columns(True)

    def ask_about_columns(self, otherwise: bool | None = None) -> bool:
        """Asks which columns to save, if any would be left out. False if the user cancels."""
        from engine.storage.saved_work import SavedWork

        session = self._session
        kept, lost = SavedWork(session.project).other_columns()
        if not lost:
            if otherwise is not None:
                session.keep_all_columns(otherwise)
            return True
        fewer = (
            msg(
                "With only the columns in use, it leaves out {lost}. It still holds each case’s class and score, and every value of {kept}."
            )
            if kept
            else msg(
                "With only the columns in use, it leaves out {lost}. It still holds each case’s class and score."
            )
        )
        afterwards = (
            msg("There is no file from which the columns left out could be read again.")
            if session.work.without_files
            else msg(
                "Fourfold reads the others from the data file, for as long as it is unchanged."
            )
        )
        words = session.words
        question = "\n\n".join(
            (
                words(msg("Anyone who gets the project can read the columns that it keeps.")),
                words.sentences(
                    [fewer.fill(lost=quoted(lost, 12), kept=quoted(kept, 100)), afterwards]
                ),
            )
        )
        answers = [msg("Keep all columns"), msg("Only the columns in use"), msg("Cancel")]
        answer = prompts.choose(self._window, words, question, answers)
        if answer < 2:
            session.keep_all_columns(answer == 0)
        return answer < 2

    def _target(self, ask: bool) -> ProjectFile | None:
        """Returns where to save, and how that file stands now."""
        file = self._session.file
        if file and not ask:
            stamp = stamp_of(file.path)
            if stamp in (None, file.stamp):
                return ProjectFile(file.path, stamp)
            answers = [msg("Save under another name…"), msg("Replace it"), msg("Cancel")]
            question = _CHANGED.fill(name=file_name(file.path.name))
            if answer := prompts.choose(self._window, self._session.words, question, answers):
                return ProjectFile(file.path, stamp) if answer == 1 else None
        path = self._ask(self._window, msg("Save project"), SUFFIX)
        return ProjectFile(path, stamp_of(path)) if path else None

    def page_maker(
        self, options: ReportOptions | None = None, kind: ReportKind | None = None
    ) -> Callable[[Progress], ReportPage]:
        """Returns a function with which a worker makes the page of the work as it stands now."""
        evaluation, words = self._session.evaluation, self._session.words
        preferences, folder = self._session.preferences, self._session.picture_folder
        if options and options != evaluation.project.report:
            evaluation = Evaluation(replace(evaluation.project, report=options))

        def make(progress: Progress) -> ReportPage:
            from engine.export.documents.report import page_of

            page = page_of(evaluation, words, preferences.layout, progress, kind)
            return replace(page, picture_folder=folder)

        return make

    def export_report(
        self,
        parent: QWidget,
        suffix: str,
        kind: ReportKind = "full",
        options: ReportOptions | None = None,
    ) -> bool:
        from engine.export.formats.catalogue import FORMATS, export

        name = "report" if kind == "full" else kind
        path = self._ask(parent, msg("Export report"), f"-{name}{suffix}", FORMATS)
        inputs, make_page = self._inputs(), self.page_maker(options, kind)

        def write(progress: Progress) -> None:
            assert path
            export(make_page(progress), path, inputs, progress, kind)

        if path:
            self._write(path, write)
        return path is not None

    def export_thresholds(self) -> None:
        from engine.export.data_exports import write_thresholds

        evaluation = self._session.evaluation
        self._export_csv(
            msg("Export all thresholds"), "-thresholds.csv", partial(write_thresholds, evaluation)
        )

    def export_rows(self, rows: "CaseRows") -> None:
        from engine.export.data_exports import write_rows

        words = self._session.words
        self._export_csv(msg("Export rows"), "-rows.csv", partial(write_rows, rows, words))

    def save_figure(self, parent: QWidget, draw: Callable[[str], bytes], ending: str) -> bool:
        """`draw` takes the ending that the file is given."""
        from engine.export.figures.options import FIGURE_FORMATS

        inputs = self._inputs()
        if path := self._ask(parent, msg("Save figure"), ending, (*FIGURE_FORMATS, ".tif")):
            kind = ".tiff" if path.suffix.lower() == ".tif" else path.suffix.lower()
            self._write(path, lambda _: write_file(path, draw(kind), inputs))
        return path is not None

    def _export_csv(
        self, title: Text, ending: str, write: Callable[[Path, Progress], None]
    ) -> None:
        path, inputs = self._ask(self._window, title, ending), self._inputs()

        def write_whole(progress: Progress) -> None:
            assert path
            with replacing(path, inputs) as scratch:
                write(scratch, progress)

        if path:
            self._write(path, write_whole)

    def _inputs(self) -> Inputs:
        work, file = self._session.work, self._session.file
        if file is None:
            return inputs_of(work.project, work.paths)
        return inputs_of(work.project, (*work.paths, file.path), file.path.parent)

    def _ask(
        self, parent: QWidget, title: Text, ending: str, also: Collection[str] = ()
    ) -> Path | None:
        file, record = self._session.file, self._session.evaluation.record
        name = record.file_name if record else "fourfold"
        stem = file.path.stem if file else Path(name).stem
        return prompts.file_to_write(parent, self._session.words, title, stem + ending, also)

    def _write(
        self,
        path: Path,
        write: Callable[[Progress], T],
        then: Callable[[T], object] | None = None,
    ) -> None:
        """Unless something else is to follow, the user is offered the file."""
        done = then or (lambda _: self._session.written.emit(path))
        self.lane.start(write, done, msg("Writing “{name}”…", name=file_name(path.name)))
