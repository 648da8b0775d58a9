"""Adding other models: columns of the file in view, or files of their own."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.system.progress import Progress
from engine.text import Message, msg
from engine.text.errors import InputError
from gui.dialogs import prompts
from gui.widgets.controls import add_item
from gui.work.history import Work
from gui.work.session import Session
from gui.worker import Lane


class RivalAdder:
    """The importer is loaded when first needed: DuckDB would delay the start."""

    def __init__(self, window: QWidget, session: Session, lane: Lane) -> None:
        self._window, self._session, self._lane = window, session, lane

    def fill_menu(self, menu: QMenu) -> None:
        from engine.importing.cases.candidates import rival_columns

        session, dataset = self._session, self._session.project.dataset
        assert dataset
        for name in dataset.cases.model_names[1:]:
            add_item(
                menu, name, partial(session.request, partial(edits.remove_model, name=name)), True
            )
        columns, others = rival_columns(dataset)
        for name in columns:
            add_item(menu, name, partial(self.add_columns, [name]), False)
        if len(columns) > 1:
            add_item(
                menu, session.words(msg("All these columns")), partial(self.add_columns, columns)
            )
        menu.addSeparator()
        if others:
            further = menu.addMenu(session.words(msg("Other columns")))
            for name in others:
                add_item(further, name, partial(self.add_columns, [name]))
        add_item(menu, session.words(msg("From other files…")), self.ask_and_add)

    def add_columns(self, columns: Sequence[str]) -> None:
        from engine.importing.rivals import add_rival

        def change(project: Project) -> Project:
            for column in columns:
                project = add_rival(project, column)
            return project

        self._session.request(change, done=partial(self._ask_directions, self._session.project))

    def ask_and_add(self) -> None:
        if paths := prompts.files_to_open(self._window, self._session.words, msg("Add a model")):
            self.add_files(paths)

    def add_files(self, paths: Sequence[Path], on: str | None = None) -> None:
        """Adds all of them or none. `on` is the id column, once the user has had to name it."""
        from engine.importing.choices import Question
        from engine.importing.formats.encodings import LEGACY
        from engine.importing.rival_files import add_rival_file, importer_beside

        session, before = self._session, self._session.work
        legacy = LEGACY[session.words.language]

        def join(progress: Progress) -> Project | Message:
            project = before.project
            try:
                for path in paths:
                    importer = importer_beside(project, path, legacy)
                    project = add_rival_file(project, importer, on, progress=progress)
            except Question as question:
                return question.message
            except InputError as error:
                none = msg("None of the files was added.")
                raise InputError(
                    msg("{first} {second}", first=error.message, second=none)
                ) from None
            return Evaluation(project).prepared().project

        def show(found: Project | Message) -> None:
            if isinstance(found, Message):
                self._ask_id(paths, found)
            elif session.work is not before:
                self.add_files(paths, on)
            else:
                session.push(Work(found, before.files, (*before.rival_files, *paths)))
                session.look_at(page="compare", compare_view="")
                self._ask_directions(before.project)

        self._lane.start(join, show, msg("Reading “{name}”…", name=paths[0].name))

    def _ask_id(self, paths: Sequence[Path], question: Message) -> None:
        from engine.importing.cases.join_keys import BY_ORDER

        words, dataset = self._session.words, self._session.project.dataset
        assert dataset
        keys = {name: name for name in dataset.columns} | {
            words(msg("The order of the rows")): BY_ORDER
        }
        text = words.sentences([question, msg("Match the cases by:")])
        if (chosen := prompts.ask_which(self._window, words, text, list(keys))) is not None:
            self.add_files(paths, keys[chosen])

    def _ask_directions(self, before: Project) -> None:
        from engine.studies.compare.rivals import reversal

        session, known = self._session, before.dataset.cases.model_names if before.dataset else ()
        reversed_models = [
            rival.model_name
            for rival in session.evaluation.without_what_if.rivals
            if rival.model_name not in known
            and not rival.is_flipped
            and (reason := reversal(rival))
            if prompts.choose(
                self._window, session.words, reason, [msg("Flip the scores"), msg("Leave it")]
            )
            == 0
        ]

        def flip(project: Project) -> Project:
            for name in reversed_models:
                project = edits.flip_model(project, name)
            return project

        if reversed_models:
            session.request(flip)
