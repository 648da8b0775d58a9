"""Every way in which files leave the window. Each is written in the background, whole or not at all."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from engine.storage import SUFFIX
from engine.system.files import file_name, replacing, write_file
from engine.system.progress import Progress
from engine.text import Text, msg
from gui.dialogs import prompts
from gui.history import Work
from gui.preferences import remember_file
from gui.session import Session
from gui.worker import Lane

if TYPE_CHECKING:
    from engine.studies.case_rows import CaseRows


def write_project(work: Work, path: Path, progress: Progress) -> None:
    from engine.storage.archive import SavedWork, save_project

    table = work.source.table if work.keeps_columns else None
    save_project(SavedWork(work.project, table), path, work.source.paths, progress)


class Saver(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self.lane = Lane(self, queue=True)
        self.lane.refused.connect(session.refused)

    def settle(self, then: Callable[[], object]) -> None:
        """Go on once unsaved work has been saved or given up."""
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
        path = self._session.work.path
        if ask or path is None:
            path = self._ask(self._window, msg("Save project"), SUFFIX)
        if path is None:
            return
        work = self._session.work

        def done() -> None:
            remember_file(path)
            self._session.mark_saved(work, replace(work, path=path))
            if work.source.table and not work.keeps_columns:
                self._session.said.emit(
                    msg(
                        "Saved with only the columns in use. The File menu can keep the others too."
                    )
                )
            then()

        self._write(path, lambda progress: write_project(work, path, progress), done)

    def export_report(self, parent: QWidget, suffix: str) -> bool:
        session = self._session
        path = self._ask(parent, msg("Export report"), f"-report{suffix}")
        evaluation, words, layout = session.evaluation, session.words, session.preferences.layout
        table, inputs = session.work.source.table, self._inputs()

        def write(progress: Progress) -> None:
            from engine.export.formats import export, gather

            assert path
            export(gather(evaluation, words, layout, table, progress), path, inputs, progress)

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

    def save_picture(self, content: bytes, name: str, suffix: str) -> None:
        inputs = self._inputs()
        if path := self._ask(self._window, msg("Save plot"), f"-{name}{suffix}"):
            self._write(path, lambda _: write_file(path, content, inputs))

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

    def _inputs(self) -> tuple[Path, ...]:
        work = self._session.work
        return (*work.source.paths, *filter(None, [work.path]))

    def _ask(self, parent: QWidget, title: Text, ending: str) -> Path | None:
        work = self._session.work
        record = work.project.record
        stem = Path(work.path or (record.file_name if record else "fourfold")).stem
        return prompts.file_to_write(parent, self._session.words, title, stem + ending)

    def _write(
        self,
        path: Path,
        write: Callable[[Progress], object],
        then: Callable[[], object] = lambda: None,
    ) -> None:
        name = file_name(path.name)

        def done(_: object) -> None:
            self._session.said.emit(msg("“{name}” was written.", name=name))
            then()

        self.lane.start(write, done, msg("Writing “{name}”…", name=name))
