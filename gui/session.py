"""The open work, its history and its result. Panels read it and listen to `changed`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from engine import edits
from engine.analysis import Analysis
from engine.diagnosis.groups import Groups
from engine.diagnosis.result import Diagnosis, diagnose
from engine.document import Document
from engine.errors import InputError
from engine.layout import Arrangement
from engine.progress import Progress
from engine.report.blocks import Table
from engine.report.tables import Tables, marked
from engine.stats.records import Metric
from engine.text import Message, msg
from gui.history import History, Source, Work
from gui.preferences import Preferences
from gui.worker import Lane

Change = Callable[[Document], Document]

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

    def __init__(self, document: Document, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self.preferences, self.words = preferences, preferences.wording()
        self.focus = Focus()
        self.history = History(Work(document))
        self.analysis = Analysis(document)
        self.diagnosis: Diagnosis | None = None  # It follows the analysis after a moment.
        self._kept: Work | None = self.work
        self.editing, self._diagnosing = Lane(self), Lane(self)
        self._diagnosing.refused.connect(self.said)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_BEFORE_DIAGNOSIS_MS)
        self._pause.timeout.connect(self.diagnose)

    @property
    def work(self) -> Work:
        return self.history.now

    @property
    def document(self) -> Document:
        return self.work.document

    @property
    def is_unsaved(self) -> bool:
        return self.work is not self._kept

    @property
    def is_diagnosed(self) -> bool:
        return self.diagnosis is not None and self.diagnosis.analysis is self.analysis

    @property
    def groups(self) -> Groups | None:
        return self.diagnosis.groups if self.diagnosis else None

    @property
    def is_large(self) -> bool:
        cases = self.document.cases
        return cases is not None and len(cases.actual) > QUICK_ROWS

    @property
    def arrangement(self) -> Arrangement:
        return Arrangement.of(self.analysis.matrix, self.analysis.positive, self.preferences.layout)

    @property
    def tables(self) -> Tables:
        return Tables(self.analysis, self.words)

    @property
    def metric(self) -> Metric:
        """The selected metric, or the first one where it does not apply."""
        metrics = self.analysis.metrics
        return next((m for m in metrics if m.id == self.focus.metric), metrics[0])

    def for_copying(self, table: Table) -> Table:
        return marked(table, self.analysis, self.words)

    def edit(self, change: Change, gesture: object = None) -> None:
        """For a change that never reads the rows. It may raise InputError."""
        self._commit(Analysis(change(self.document)), gesture)

    def request(
        self,
        change: Change,
        gesture: object = None,
        done: Callable[[], object] = lambda: None,
        failed: Callable[[Message], object] | None = None,
    ) -> None:
        """For any change. With many rows it is made in the background."""
        before, failed = self.document, failed or self.refused.emit

        def prepare(_: Progress) -> Analysis:
            return Analysis(change(before)).prepared()

        def commit(analysis: Analysis) -> None:
            if self.document is before:
                self._commit(analysis, gesture)
                done()
            elif self.document.cases is before.cases:
                self.request(change, gesture, done, failed)

        if self.is_large:
            self.editing.start(prepare, commit, msg("Calculating…"), failed)
            return
        try:
            analysis = prepare(Progress())
        except InputError as error:
            failed(error.message)
        else:
            commit(analysis)

    def set_setting(self, group: str, gesture: object = None, **values: Any) -> None:
        """Change fields of the document's `stakes`, `intervals` or `service`."""

        def change(document: Document) -> Document:
            old = getattr(document, group)
            new = replace(old, **values)
            return document if new == old else edits.refit(replace(document, **{group: new}))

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

    def replace_data(self, document: Document, source: Source | None = None) -> None:
        """Other counts or another file, as one step that can be undone."""
        was_kept = not self.is_unsaved
        work = Work(edits.replace_data(self.document, document), source or Source())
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

        self._diagnosing.start(partial(diagnose, self.analysis), done)

    def _commit(self, analysis: Analysis, gesture: object) -> None:
        if analysis.document is not self.document:
            self.history.push(replace(self.work, document=analysis.document), gesture)
            self._show(analysis)

    def _show(self, analysis: Analysis | None = None) -> None:
        if self.document is not self.analysis.document:
            labels = self.analysis.matrix.labels
            self.analysis = analysis or Analysis(self.document)
            if self.analysis.matrix.labels != labels:
                self.focus = replace(self.focus, cell=None)
            self._diagnosing.cancel()
            self._pause.start()
        self.changed.emit()
