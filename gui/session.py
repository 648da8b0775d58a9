"""The open work, its history and its result. Panels read it and listen to `changed`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from engine.present.blocks import Table
from engine.present.layout import Arrangement
from engine.present.tables import Tables, marked
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.stats.records import Metric
from engine.studies.groups import Groups
from engine.studies.results import Diagnosis, diagnose
from engine.system.progress import Progress
from engine.text import Message, msg
from engine.text.errors import InputError
from gui.history import DataFiles, History, Work
from gui.preferences import Preferences
from gui.worker import Lane

Change = Callable[[Project], Project]

QUICK_ROWS = 100_000
_PAUSE_BEFORE_DIAGNOSIS_MS = 150


@dataclass(frozen=True)
class Focus:
    """What the user is looking at."""

    metric: str = "precision"
    cell: tuple[int, int] | None = None  # Actual and predicted, in the matrix in view.
    chart: str = "tradeoff"
    table: str = "metrics"
    detail: str = "explanation"
    group_metric: str = "recall"


class Session(QObject):
    changed = Signal()
    diagnosed = Signal()
    refused = Signal(object)
    said = Signal(object)

    def __init__(self, project: Project, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self.preferences, self.words = preferences, preferences.wording()
        self.focus = Focus()
        self.history = History(Work(project))
        self.evaluation = Evaluation(project)
        self.diagnosis: Diagnosis | None = None  # It follows the evaluation after a moment.
        self._kept: Work | None = self.work
        self.editing, self._diagnosing = Lane(self), Lane(self)
        self._diagnosing.refused.connect(self.said)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_BEFORE_DIAGNOSIS_MS)
        self._pause.timeout.connect(self.diagnose)

    @property
    def work(self) -> Work:
        return self.history.now

    @property
    def project(self) -> Project:
        return self.work.project

    @property
    def is_unsaved(self) -> bool:
        return self.work is not self._kept

    @property
    def is_diagnosed(self) -> bool:
        return self.diagnosis is not None and self.diagnosis.evaluation is self.evaluation

    @property
    def groups(self) -> Groups | None:
        return self.diagnosis.groups if self.diagnosis else None

    @property
    def is_large(self) -> bool:
        cases = self.project.cases
        return cases is not None and len(cases.actual) > QUICK_ROWS

    @property
    def arrangement(self) -> Arrangement:
        return Arrangement.of(
            self.evaluation.matrix, self.evaluation.positive, self.preferences.layout
        )

    @property
    def tables(self) -> Tables:
        return Tables(self.evaluation, self.words)

    @property
    def metric(self) -> Metric:
        """The selected metric, or the first one where it does not apply."""
        metrics = self.evaluation.metrics
        return next((m for m in metrics if m.id == self.focus.metric), metrics[0])

    def for_copying(self, table: Table) -> Table:
        return marked(table, self.evaluation, self.words)

    def edit(self, change: Change, gesture: object = None) -> None:
        """For a change that never reads the rows. It may raise InputError."""
        self._commit(Evaluation(change(self.project)), gesture)

    def request(
        self,
        change: Change,
        gesture: object = None,
        done: Callable[[], object] = lambda: None,
        failed: Callable[[Message], object] | None = None,
    ) -> None:
        """For any change. With many rows it is made in the background."""
        before, failed = self.project, failed or self.refused.emit

        def prepare(_: Progress) -> Evaluation:
            return Evaluation(change(before)).prepared()

        def commit(evaluation: Evaluation) -> None:
            if self.project is before:
                self._commit(evaluation, gesture)
                done()
            elif self.project.cases is before.cases:
                self.request(change, gesture, done, failed)

        if self.is_large:
            self.editing.start(prepare, commit, msg("Calculating…"), failed)
            return
        try:
            evaluation = prepare(Progress())
        except InputError as error:
            failed(error.message)
        else:
            commit(evaluation)

    def set_setting(self, group: str, gesture: object = None, **values: Any) -> None:
        """Change fields of the project's `stakes`, `intervals` or `service`."""

        def change(project: Project) -> Project:
            old = getattr(project, group)
            new = replace(old, **values)
            return project if new == old else edits.refit(replace(project, **{group: new}))

        self.request(change, gesture)

    def abandon(self, gesture: object) -> None:
        self.history.abandon(gesture)
        self._show()

    def undo(self) -> None:
        self.history.move(-1)
        self._show()

    def redo(self) -> None:
        self.history.move(1)
        self._show()

    def replace_data(self, project: Project, source: DataFiles | None = None) -> None:
        """Other counts or another file, as one step that can be undone."""
        was_kept = not self.is_unsaved
        work = Work(edits.replace_data(self.project, project), source or DataFiles())
        self._kept = work if was_kept else self._kept
        self.focus = replace(self.focus, cell=None)
        self.push(work)

    def push(self, work: Work) -> None:
        self.history.push(work)
        self._show()

    def start_over(self, work: Work, is_kept: bool = True) -> None:
        self.history, self._kept = History(work), work if is_kept else None
        self.focus = replace(self.focus, cell=None)
        self._show()

    def mark_saved(self, work: Work, saved: Work) -> None:
        self.history.amend(work, saved)
        self._kept = saved
        self.changed.emit()

    def look_at(self, **changes: Any) -> None:
        focus = replace(self.focus, **changes)
        if focus != self.focus:
            self.focus = focus
            self.changed.emit()

    def prefer(self, **changes: Any) -> None:
        self.preferences = replace(self.preferences, **changes)
        self.preferences.save()
        self.words = self.preferences.wording()
        self.changed.emit()

    def diagnose(self) -> None:
        def done(diagnosis: Diagnosis) -> None:
            self.diagnosis = diagnosis
            self.diagnosed.emit()

        self._diagnosing.start(partial(diagnose, self.evaluation), done)

    def _commit(self, evaluation: Evaluation, gesture: object) -> None:
        if evaluation.project is not self.project:
            self.history.push(replace(self.work, project=evaluation.project), gesture)
            self._show(evaluation)

    def _show(self, evaluation: Evaluation | None = None) -> None:
        if self.project is not self.evaluation.project:
            labels = self.evaluation.matrix.labels
            self.evaluation = evaluation or Evaluation(self.project)
            if self.evaluation.matrix.labels != labels:
                self.focus = replace(self.focus, cell=None)
            self._diagnosing.cancel()
            self._pause.start()
        self.changed.emit()
