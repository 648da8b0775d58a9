"""Changes the data of the open project: another file, or its own read again."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from engine.present.rule_text import new_groups_note, threshold_text
from engine.project import edits
from engine.project.classes import Classes
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.storage import SUFFIX
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError
from gui.dialogs import prompts
from gui.work.history import DataFiles
from gui.work.import_flow import Found, ImportFlow, Then, reading_title, remembered
from gui.work.session import Session
from gui.worker import Lane

# The importer is loaded on the worker, when first needed: DuckDB would delay the start.
if TYPE_CHECKING:
    from engine.importing.importer import Importer
    from engine.importing.reading import Reading


class Updater:
    def __init__(self, window: QWidget, session: Session, lane: Lane, flow: ImportFlow) -> None:
        self._window, self._session, self._lane, self._flow = window, session, lane, flow

    def ask_and_add(self) -> None:
        title = msg("Add a file to this project")
        if path := prompts.file_to_open(self._window, self._session.words, title):
            self.add(path)

    def ask_and_apply(self, is_folder: bool = False) -> None:
        ask = prompts.folder_to_open if is_folder else prompts.file_to_open
        if path := ask(self._window, self._session.words, msg("Apply to a new file")):
            self.add(path, partial(self._session.look_at, page="compare", compare_view="over_time"))

    def add(self, path: Path, then: Then = lambda: None) -> None:
        if path.suffix.lower() == SUFFIX:
            self._session.refused.emit(
                msg("A project cannot be added to another. Add its data file.")
            )
        else:
            self.add_from(partial(self._flow.importer, path.absolute()), path.name, then)

    def pool(self) -> None:
        from engine.updating.pooling import pooled

        name, pin_name = map(self._session.words, (msg("All data sets"), msg("Typed counts")))
        self._change(
            lambda project, progress: pooled(project, name, pin_name, progress), DataFiles()
        )

    def reload(self, paths: tuple[Path, ...] = ()) -> None:
        """Reads the file as it is now, read as it was before."""
        from engine.updating import reload as again

        files, project = self._session.work.files_in_view, self._session.project
        paths, dataset = paths or files.paths or files.changed, project.dataset
        assert dataset

        def read(progress: Progress) -> Found:
            assert dataset.record
            importer = again.importer_of(paths, dataset.record, takes_new=True)
            return importer, again.read_like(importer, project, progress).prepared()

        def show(found: Found) -> None:
            take = partial(self._take_again, dataset.name, paths, None)
            if found[1].error or again.NEW_LABELS in found[1].to_confirm:
                self._flow.ask(*found, take, is_again=True)
            else:
                take(*found)

        self._lane.start(read, show, reading_title(paths[0].name))

    def change_import(self) -> None:
        from engine.importing.choices import Choices

        files, dataset = self._session.work.files_in_view, self._session.project.dataset
        assert dataset and dataset.record and files.importer
        importer, choices = files.importer, Choices.restored(dataset.record.choices)

        def show(reading: "Reading") -> None:
            reading.to_confirm.clear()
            take = partial(self._take_again, dataset.name, files.paths, choices.positive or "")
            self._flow.ask(importer, reading, take, is_again=True)

        self._lane.start(
            lambda progress: importer.read(choices, progress).prepared(),
            show,
            reading_title(dataset.record.file_name),
        )

    def add_from(
        self, make: Callable[[], "Importer"], name: str, then: Then = lambda: None
    ) -> None:
        project, dataset = self._session.project, self._session.project.dataset

        def read(progress: Progress) -> Found:
            from engine.importing.choices import Choices
            from engine.updating import reload as again

            importer = make()
            if dataset and dataset.record and dataset.has_rows:
                alike = again.read_like(importer, project, progress)
                if again.has_same_columns(alike, dataset):
                    return importer, alike.prepared()
            return importer, importer.read(Choices(), progress).prepared()

        take = partial(self._take_added, then=then)
        self._lane.start(read, lambda found: self._flow.confirm(*found, take), reading_title(name))

    def _take_added(self, importer: "Importer", reading: "Reading", then: Then) -> None:
        from engine.updating.match_names import refuse_other_scale
        from engine.updating.reload import added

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
            if new_groups_note(session.evaluation):
                from gui.dialogs.group_thresholds import GroupThresholdsDialog

                GroupThresholdsDialog(self._window, session).open()

        def change(project: Project, progress: Progress) -> Project:
            refuse_other_scale(project, new, is_same_model)
            return added(project, new, pin_name, progress, is_same_model)

        self._change(change, remembered(importer), done)

    def _is_same_model(self, new: Project) -> bool | None:
        """It is asked only where a threshold depends on it. None if the user cancels."""
        from engine.updating.match_names import renamed_score

        if (doubt := renamed_score(self._session.project, new)) is None:
            return False
        question = msg(
            "The score here is “{new}”, and the threshold of {threshold} was set for “{old}”. Is it the same model?",
            old=doubt[0],
            new=doubt[1],
            threshold=threshold_text(doubt[2]),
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
        from engine.updating.match_names import refuse_other_scale
        from engine.updating.reload import reloaded

        if (is_same_model := self._is_same_model(reading.result())) is None:
            return

        def change(project: Project, progress: Progress) -> Project:
            if all(dataset.name != name for dataset in project.datasets):
                raise InputError(msg("“{name}” was closed while it was being read.", name=name))
            if project.view and project.view.dataset != name:
                project = edits.show_dataset(project, name)
            refuse_other_scale(project, reading.result(), is_same_model)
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

        self._change(change, DataFiles(importer, importer.paths if paths else ()))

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

        self._lane.start(
            lambda progress: Evaluation(change(before, progress)).prepared().project,
            show,
            msg("Calculating…"),
        )
