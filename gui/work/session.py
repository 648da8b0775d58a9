"""The open work, its history and its result. Panels read it and listen to `changed`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from engine.present.blocks import Table
from engine.present.fields_of_work import FIELDS, FieldOfWork
from engine.present.layout import Arrangement
from engine.present.raters import axis_names
from engine.present.sentences import lacks_rows
from engine.present.tables import Tables, marked
from engine.project.edits import called_of
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.project.rule import SetRule
from engine.samples.plain_names import with_plain_names
from engine.stats.metrics.records import Metric
from engine.studies.study import Results
from engine.system.progress import Progress
from engine.text import Message, msg
from engine.text.errors import InputError
from engine.text.vocabulary import FieldId
from gui.preferences import Preferences
from gui.work.history import UndoHistory, Work
from gui.worker import Lane

Change = Callable[[Project], Project]

QUICK_ROWS = 100_000
_PAUSE_BEFORE_STUDYING_MS = 150


@dataclass(frozen=True)
class Switched:
    """Holds the cases that one of two models gets right and its baseline wrong, or the reverse."""

    rival: str
    are_fixed: bool
    actual: int | None = None


@dataclass(frozen=True)
class Focus:
    """Holds what the user is looking at."""

    metric: str = "precision"
    cell: tuple[int, int] | None = None  # Actual and predicted, in the matrix in view.
    switched: Switched | None = None  # Listed in place of the cell's cases.
    cases_list: str = "mistakes"  # Listed while no cell is chosen.
    cases_view: str = "gallery"  # Where there are pictures.
    picture_folders: tuple[tuple[str, Path], ...] = ()  # Chosen for a data set, by its name.
    chart: str = "tradeoff"
    page: str = "tradeoff"
    classes_view: str = "heat_map"
    compare_view: str = ""  # Until the user chooses, the one that suits the project.
    plan_view: str = ""  # Likewise.
    rival: str = ""  # The model that the one in view is compared with.
    lists_thresholds: bool = False  # In place of the plot.
    history_metric: str = ""  # Until the user chooses, the one that the answer is about.
    picture: str | None = None  # "dots" or "spread". None is dots, unless there are scores.
    locks_totals: bool = False
    shows_advice: bool = False  # Under the selected metric.
    unlocked: SetRule | None = None  # One from other cases that may be moved all the same.


@dataclass(frozen=True)
class ProjectFile:
    path: Path
    stamp: tuple[int, ...] | None  # As this window last read or wrote it.


class Session(QObject):
    changed = Signal()
    studied = Signal()
    started_over = Signal()
    refused = Signal(object)
    said = Signal(object)
    written = Signal(object)  # The path of a file that the user may want to see.

    def __init__(self, project: Project, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self.preferences, self.words = preferences, preferences.wording(project.unit)
        self.focus = Focus(chart=self.field.chart)
        if self.field.two_class:
            self.focus = replace(self.focus, metric=self.field.two_class[0])
        self.history = UndoHistory(Work(project))
        self.file: ProjectFile | None = None
        self.keeps_all_columns: bool | None = None  # None until the user has been asked.
        self.results = Results(Evaluation(self._in_field(project)), ())  # For the quick studies.
        self._shown = project
        self.finished: Results | None = None  # With the slow parts done. It follows after a moment.
        self._kept: Work | None = self.work
        self.editing, self._studying = Lane(self), Lane(self)
        self._studying.refused.connect(self.said)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_BEFORE_STUDYING_MS)
        self._pause.timeout.connect(self.study)

    @property
    def work(self) -> Work:
        return self.history.now

    @property
    def project(self) -> Project:
        return self.work.project

    @property
    def picture_folder(self) -> Path | None:
        """Returns where the names of the cases' pictures start from."""
        paths = [*self.work.files_in_view.paths, *([self.file.path] if self.file else [])]
        view = self.project.view
        chosen = dict(self.focus.picture_folders).get(view.dataset) if view else None
        return chosen or (paths[0].parent if paths else None)

    @property
    def is_unsaved(self) -> bool:
        return self.work is not self._kept

    @property
    def is_one_step_from_saved(self) -> bool:
        return self.history.before is self._kept

    @property
    def evaluation(self) -> Evaluation:
        return self.results.evaluation

    @property
    def is_studied(self) -> bool:
        return self.finished is not None and self.finished.evaluation is self.evaluation

    @property
    def is_large(self) -> bool:
        return sum(dataset.cases.entries for dataset in self.project.datasets) > QUICK_ROWS

    @property
    def arrangement(self) -> Arrangement:
        """Lays out the counts that were seen, which are those that can be typed."""
        seen, names = self.evaluation.seen, axis_names(self.evaluation, self.field)
        view = Arrangement.of(
            seen.matrix, seen.positive, self.preferences.layout, names, seen.undecided
        )
        called = None if seen.against_rest else called_of(self.evaluation)
        return view if called is None else replace(view, called=called)

    @property
    def estimates(self) -> Arrangement:
        """Lays out what those counts stand for."""
        evaluation = self.evaluation
        return replace(self.arrangement, matrix=evaluation.matrix, undecided=evaluation.undecided)

    @property
    def tables(self) -> Tables:
        return Tables(self.evaluation, self.words)

    @property
    def metric(self) -> Metric:
        """Returns the selected metric, or the first one where it does not apply."""
        metrics = self.metrics_listed
        return next((m for m in metrics if m.id == self.focus.metric), metrics[0])

    @property
    def metrics_listed(self) -> tuple[Metric, ...]:
        field = self.field
        return (field.metrics if self.preferences.more_metrics else field.leading)(self.evaluation)

    @property
    def field(self) -> FieldOfWork:
        """Returns the field of work that the user has chosen."""
        return FIELDS[self.preferences.field]

    def has_page(self, name: str) -> bool:
        dataset = self.project.dataset
        return name not in ("cases", "groups") or bool(dataset and dataset.has_rows)

    def for_copying(self, table: Table) -> Table:
        return marked(table, self.evaluation, self.words)

    def edit(self, change: Change, gesture: object = None) -> None:
        """It is for a change that never reads the rows. It may raise InputError."""
        self._commit(Evaluation(self._changed(self.project, change)), gesture)

    def request(
        self,
        change: Change,
        gesture: object = None,
        done: Callable[[], object] = lambda: None,
        failed: Callable[[Message], object] | None = None,
    ) -> None:
        """It is for any change. With many rows it is made in the background."""
        before, history, failed = self.project, self.history, failed or self.refused.emit

        def prepare(_: Progress) -> Evaluation:
            return Evaluation(self._changed(before, change)).prepared()

        def commit(evaluation: Evaluation) -> None:
            if self.project is before:
                self._commit(evaluation, gesture)
                done()
            elif self.history is history:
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

    def set_stakes(self, gesture: object = None, **values: Any) -> None:
        if (error_costs := replace(self.project.error_costs, **values)) != self.project.error_costs:
            self.edit(lambda project: replace(project, error_costs=error_costs), gesture)

    def set_intervals(self, gesture: object = None, **values: Any) -> None:
        if (rule := replace(self.project.intervals, **values)) != self.project.intervals:
            self.edit(lambda project: replace(project, intervals=rule), gesture)

    def set_study(self, settings: object, gesture: object = None) -> None:
        if settings != self.project.settings(type(settings)):
            self.edit(lambda project: project.with_settings(settings), gesture)

    def abandon(self, gesture: object) -> None:
        self.history.abandon(gesture)
        self._show()

    def undo(self) -> None:
        self.history.move(-1)
        self._show()

    def redo(self) -> None:
        self.history.move(1)
        self._show()

    def push(self, work: Work, needs_saving: bool = True) -> None:
        if not (needs_saving or self.is_unsaved):
            self._kept = work
        self.history.push(work)
        self._show()

    def start_over(
        self,
        work: Work,
        file: ProjectFile | None = None,
        keeps_all_columns: bool | None = None,
        is_kept: bool = True,
    ) -> None:
        """Nothing of the old project stays."""
        self.editing.cancel()
        self.history, self._kept = UndoHistory(work), work if is_kept else None
        self.file, self.keeps_all_columns, self.finished = file, keeps_all_columns, None
        self.focus = replace(self.focus, cell=None, switched=None, locks_totals=False)
        self.focus = replace(
            self.focus, cases_list="mistakes", picture_folders=(), compare_view="", rival=""
        )
        if Evaluation(work.project).confidence_curve is not None:
            self.focus = replace(self.focus, chart="answered")
        if self.focus.page == "classes" and len(work.project.classes.items) == 2:
            self.focus = replace(self.focus, page="tradeoff")
        self._show()
        self.started_over.emit()

    def keep_all_columns(self, is_kept: bool) -> None:
        self.keeps_all_columns, self._kept = is_kept, None
        self.changed.emit()

    def mark_saved(self, work: Work, file: ProjectFile | None) -> None:
        self._kept, self.file = work, file
        self.changed.emit()

    def look_at(self, **changes: Any) -> None:
        if "cell" in changes:
            changes.setdefault("switched", None)
        if "chart" in changes:
            changes.setdefault("lists_thresholds", False)
        focus = replace(self.focus, **changes)
        if focus != self.focus:
            self.focus = focus
            self.changed.emit()

    def show_cell(self, cell: tuple[int, int]) -> None:
        """Shows it in the matrix, and its cases where there are any to list."""
        self.look_at(cell=cell, page=self.focus.page if lacks_rows(self.evaluation) else "cases")

    def show_metric(self, metric_id: str) -> None:
        if all(metric.id != metric_id for metric in self.metrics_listed):
            self.prefer(more_metrics=True)
        self.look_at(metric=metric_id)

    def choose_field(self, name: FieldId) -> None:
        field = FIELDS[name]
        self.focus = replace(
            self.focus, chart=field.chart, metric=field.leading(self.evaluation)[0].id
        )
        self.prefer(field=name, layout=field.layout)

    def prefer(self, **changes: Any) -> None:
        self.preferences = replace(self.preferences, **changes)
        self.preferences.save()
        self.words = self.preferences.wording(self.project.unit)
        self._show()

    def study(self) -> None:
        from engine.studies.catalogue import STUDIES  # The window starts without most of them.

        evaluation = self.evaluation

        def done(results: Results) -> None:
            self.finished = results
            self.studied.emit()

        self._studying.start(
            lambda progress: Results(evaluation, STUDIES, progress, is_on_screen=True).prepared(),
            done,
        )

    def _changed(self, project: Project, change: Change) -> Project:
        changed = with_plain_names(project, change(project), self.words)
        return project if changed is project else self._in_field(changed)

    def _in_field(self, project: Project) -> Project:
        return project.with_usual_methods(self.field.methods)

    def _commit(self, evaluation: Evaluation, gesture: object) -> None:
        if evaluation.project is not self.project:
            is_dropped = self.project.is_what_if and not evaluation.is_what_if
            if is_dropped and evaluation.view != self.project.view:
                self.said.emit(msg("The what-if has ended. Undo brings it back."))
            self.history.push(replace(self.work, project=evaluation.project), gesture)
            self._show(evaluation)

    def _show(self, evaluation: Evaluation | None = None) -> None:
        project = self._in_field(self.project)
        if (
            self.project is not self._shown
            or project.intervals != self.evaluation.project.intervals
        ):
            self._shown = self.project
            cells = self.evaluation.matrix.labels, self.evaluation.undecided is None
            self.results = Results(evaluation or Evaluation(project), ())
            if (self.evaluation.matrix.labels, self.evaluation.undecided is None) != cells:
                self.focus = replace(self.focus, cell=None, switched=None)
            if self.words.unit != self.project.unit:
                self.words = self.preferences.wording(self.project.unit)
            if not self.has_page(self.focus.page):
                self.focus = replace(self.focus, page="tradeoff")
            self._studying.cancel()
            self._pause.start()
        self.changed.emit()
