"""Every command in one table: its name, its keys, when it applies and what it does."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from engine.data.slices import ALL
from engine.present.sentences import BEFORE
from engine.project import edits
from engine.project.project import Project
from engine.samples.plain_names import CLASS
from engine.studies.compare.baseline import keep_as_baseline, remove_baseline
from engine.text import Message, msg
from gui.clipboard import copy_table, copy_text
from gui.plots.savable import SavablePlot
from gui.work.opening import Opener
from gui.work.saving import Saver
from gui.work.session import Change, Session

Keys = QKeySequence.StandardKey

PAGE_TITLES = {
    "tradeoff": msg("Trade-off"),
    "classes": msg("Classes"),
    "findings": msg("Findings"),
    "cases": msg("Cases{page}", page=""),  # Apart from the heading of a count, for Japanese.
    "groups": msg("Groups"),
    "compare": msg("Compare"),
    "plan": msg("Plan"),
}
# In the order of their shortcuts, from Ctrl+1.
PLACES = {"matrix": msg("Confusion matrix"), "metrics": msg("Metrics")} | {
    name: PAGE_TITLES[name]
    for name in ("tradeoff", "findings", "plan", "cases", "groups", "compare", "classes")
}


@dataclass(frozen=True)
class Command:
    text: Message
    act: Callable[[], object]
    keys: Keys | str = ""
    applies: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None


class CommandTable:
    def __init__(
        self,
        window: QWidget,
        session: Session,
        opener: Opener,
        saver: Saver,
        go_to: Callable[[str], object],
    ) -> None:
        self._window, self._session, self._opener, self._saver = window, session, opener, saver
        self._go_to = go_to

    def commands(self) -> dict[str, Command]:
        session, opener, saver = self._session, self._opener, self._saver

        def change(edit: Change) -> Callable[[], None]:
            return partial(session.request, edit)

        def has_counts() -> bool:
            return session.evaluation.matrix.total > 0

        def has_scores() -> bool:
            return session.evaluation.curve is not None

        def has_called() -> bool:
            return edits.called_of(session.evaluation) is not None

        return {
            "new": Command(msg("New"), opener.start_blank, Keys.New),
            "open": Command(msg("Open…"), opener.ask_and_open, Keys.Open),
            "open_folder": Command(msg("Open a folder…"), opener.ask_and_open_folder),
            "pool": Command(
                msg("Pool the data sets"),
                opener.updates.pool,
                applies=lambda: session.project.other_views,
            ),
            "apply_to_folder": Command(
                msg("Apply to a new folder…"),
                partial(opener.updates.ask_and_apply, is_folder=True),
                applies=lambda: session.evaluation.record and session.evaluation.record.is_folder,
            ),
            "add": Command(
                msg("Add a file to this project…"), opener.updates.ask_and_add, "Ctrl+Shift+O"
            ),
            "apply": Command(
                msg("Apply to a new file…"),
                opener.updates.ask_and_apply,
                applies=lambda: session.evaluation.record and session.evaluation.record.roles,
            ),
            "check_paper": Command(msg("Check a paper…"), self._check_paper),
            "goal": Command(msg("Set a goal…"), self._set_goal, "Ctrl+G", has_counts),
            "locate": Command(
                msg("Locate the data file…"),
                opener.projects.locate,
                applies=lambda: (
                    (record := session.evaluation.record)
                    and record.own_files
                    and not session.work.files_in_view.paths
                ),
            ),
            "remove_dataset": Command(
                msg("Remove this data set"),
                change(_without_dataset),
                applies=lambda: session.project.other_views,
            ),
            "reload": Command(
                msg("Reload the file"),
                opener.updates.reload,
                "F5",
                lambda: session.work.files_in_view.paths or session.work.files_in_view.changed,
            ),
            "import_settings": Command(
                msg("Import settings…"),
                opener.updates.change_import,
                "Ctrl+I",
                lambda: session.work.files_in_view.importer,
            ),
            "import_record": Command(
                msg("Import record"), self._show_record, applies=lambda: session.evaluation.record
            ),
            "save": Command(msg("Save project"), saver.save, Keys.Save),
            "save_as": Command(
                msg("Save project as…"), partial(saver.save, ask=True), "Ctrl+Shift+S"
            ),
            "keep_columns": Command(
                msg("Keep all the file’s columns in the project"),
                saver.toggle_columns,
                applies=lambda: any(d.table and d.record for d in session.project.datasets),
                checked=lambda: bool(session.keeps_all_columns),
            ),
            "export": Command(msg("Export report…"), self._export, "Ctrl+E"),
            "figure": Command(msg("Save figure…"), self._save_figure, "Ctrl+Shift+E"),
            "matrix_figure": Command(msg("Save the matrix as a figure…"), self._save_matrix),
            "thresholds": Command(
                msg("Export all thresholds…"), saver.export_thresholds, applies=has_scores
            ),
            "quit": Command(msg("Quit"), self._window.close, "Ctrl+Q"),
            "undo": Command(
                msg("Undo"), session.undo, Keys.Undo, lambda: session.history.can_move(-1)
            ),
            "redo": Command(
                msg("Redo"), session.redo, Keys.Redo, lambda: session.history.can_move(1)
            ),
            "copy_matrix": Command(
                msg("Copy the matrix"),
                lambda: copy_table(session.for_copying(session.tables.matrix(session.estimates))),
                "Ctrl+Shift+C",
            ),
            "copy_counts": Command(msg("Copy the counts alone"), self._copy_counts),
            "paste": Command(msg("Paste"), opener.paste, Keys.Paste),
            "swap": Command(
                msg("Swap the positive class"),
                change(edits.swap_positive),
                "Ctrl+T",
                lambda: len(session.project.classes.items) == 2,
            ),
            "transpose": Command(
                msg("Exchange the rows and columns"),
                change(edits.transpose),
                applies=lambda: session.project.is_what_if or not session.has_page("cases"),
            ),
            "classes": Command(msg("Edit classes…"), self._edit_classes, "Ctrl+L"),
            "add_class": Command(
                msg("Add a class"), self._add_class, applies=lambda: not session.project.dataset
            ),
            "own_predictions": Command(
                msg("Use the file’s own predictions"),
                change(partial(edits.set_threshold, threshold=None)),
                applies=self._has_other_predictions,
            ),
            "grey_zone": Command(msg("Set a grey zone…"), self._set_grey_zone, applies=has_scores),
            "group_thresholds": Command(
                msg("A threshold for each group…"),
                self._set_group_thresholds,
                applies=lambda: has_scores() and _has_other_columns(session),
            ),
            "one_threshold": Command(
                msg("Use a single threshold"),
                change(edits.use_one_threshold),
                applies=lambda: session.evaluation.by_group,
            ),
            "undecided": Command(
                msg("Show undecided cases in the grid"),
                lambda: session.request(
                    partial(edits.show_undecided, is_shown=session.evaluation.undecided is None)
                ),
                applies=lambda: (
                    (session.project.is_what_if or session.project.dataset is None)
                    and not has_called()
                ),
                checked=lambda: session.evaluation.undecided is not None,
            ),
            "called": Command(
                msg("Only some cases were checked"),
                lambda: session.request(partial(edits.show_called, is_shown=not has_called())),
                applies=lambda: has_called() or not edits.why_not_called(session.evaluation),
                checked=has_called,
            ),
            "costs": Command(
                msg("Say what the errors cost…"),
                self._set_costs,
                applies=lambda: session.evaluation.counts and session.field.has_truth,
            ),
            "axes": Command(msg("Rename the axes and the unit…"), self._name_axes),
            "lock": Command(
                msg("Lock the actual totals"),
                lambda: session.look_at(locks_totals=not session.focus.locks_totals),
                checked=lambda: session.focus.locks_totals,
            ),
            "adopt": Command(
                msg("Keep these as my counts"),
                change(edits.adopt_counts),
                applies=lambda: session.project.is_what_if and not session.project.dataset,
            ),
            "filter": Command(
                msg("Filter…"),
                self._filter,
                "Ctrl+F",
                lambda: session.project.dataset and session.project.dataset.table,
            ),
            "unfilter": Command(
                msg("Show all cases"),
                change(partial(edits.set_filter, conditions=ALL)),
                applies=lambda: session.project.view and session.project.view.slice,
            ),
            **{
                f"to_{name}": Command(
                    title,
                    partial(self._go_to, name),
                    f"Ctrl+{number}",
                    partial(session.has_page, name),
                )
                for number, (name, title) in enumerate(PLACES.items(), 1)
            },
            "flip": Command(msg("Flip the scores"), change(edits.flip_scores), applies=has_scores),
            "back": Command(
                msg("End the what-if"),
                change(edits.back_to_measured),
                applies=lambda: session.project.is_what_if,
            ),
            "baseline": Command(
                msg("Keep as baseline"),
                self._keep_as_baseline,
                "Ctrl+K",
                lambda: has_counts() and not session.evaluation.is_estimated,
            ),
            "remove_baseline": Command(
                msg("Remove the baseline"),
                change(remove_baseline),
                applies=lambda: session.project.pins,
            ),
            "help": Command(
                msg("Fourfold help"), partial(self._help, "start.md"), Keys.HelpContents
            ),
            "other_tools": Command(
                msg("Why other tools differ"), partial(self._help, "other-tools.md")
            ),
            "about": Command(msg("About Fourfold"), self._about),
        }

    def _copy_counts(self) -> None:
        view = self._session.arrangement
        rows, columns = map(range, view.shape)
        copy_text("".join("\t".join(str(view.count(r, c)) for c in columns) + "\n" for r in rows))

    def _has_other_predictions(self) -> bool:
        evaluation = self._session.evaluation
        predictions = (evaluation.cut or evaluation.confident) and evaluation.predictions
        return bool(predictions and predictions.model.predicted is not None)

    def _add_class(self) -> None:
        session = self._session

        def add(project: Project) -> Project:
            return edits.set_positive(edits.add_class(project, session.words(CLASS)), None)

        session.request(add, done=self._start_typing)

    def _start_typing(self) -> None:
        if self._session.evaluation.positive is None:  # The 2×2 starts at its first count anyway.
            self._session.look_at(cell=(0, 0))
        self._go_to("matrix")

    def _keep_as_baseline(self) -> None:
        session, evaluation = self._session, self._session.evaluation
        name = session.project.name or session.words(BEFORE)
        if dataset := evaluation.dataset:
            name = evaluation.model_title if len(dataset.cases.models) > 1 else dataset.name

        def await_the_next() -> None:
            session.look_at(page="compare", compare_view="baseline")
            self._start_typing()

        session.request(partial(keep_as_baseline, name=name), done=await_the_next)

    # Dialogs are loaded when first opened, to keep the start quick.
    def _export(self) -> None:
        from gui.dialogs.export import ExportDialog

        ExportDialog(self._window, self._session, self._saver).open()

    def _check_paper(self) -> None:
        from gui.dialogs.paper_check import PaperCheckDialog

        PaperCheckDialog(self._window, self._session, self._saver).open()

    def _save_figure(self) -> None:
        plots = [p for p in self._window.findChildren(SavablePlot) if p.isVisible() and p.is_drawn]
        if plots:
            plots[0].save()
        else:
            self._save_matrix()

    def _save_matrix(self) -> None:
        from gui.dialogs.figure import FigureDialog

        FigureDialog(self._window, self._session, self._saver).open()

    def _filter(self) -> None:
        from gui.dialogs.filter import FilterDialog

        FilterDialog(self._window, self._session).open()

    def _set_goal(self) -> None:
        from gui.dialogs.goal import GoalDialog

        GoalDialog(self._window, self._session).open()

    def _set_costs(self) -> None:
        from gui.dialogs.costs import CostsDialog

        CostsDialog(self._window, self._session).open()

    def _set_group_thresholds(self) -> None:
        from gui.dialogs.group_thresholds import GroupThresholdsDialog

        GroupThresholdsDialog(self._window, self._session).open()

    def _set_grey_zone(self) -> None:
        from gui.dialogs.grey_zone import GreyZoneDialog

        self._session.look_at(page="tradeoff")
        GreyZoneDialog(self._window, self._session).open()

    def _name_axes(self) -> None:
        from gui.dialogs.axes import AxesDialog

        AxesDialog(self._window, self._session).open()

    def _edit_classes(self) -> None:
        from gui.dialogs.classes import ClassesDialog

        ClassesDialog(self._window, self._session).open()

    def _show_record(self) -> None:
        from gui.dialogs.import_record import RecordDialog

        assert self._session.evaluation.record
        RecordDialog(self._window, self._session.words, self._session.evaluation.record).open()

    def _help(self, page: str) -> None:
        from gui.dialogs.help import HelpDialog

        HelpDialog(self._window, self._session.words, page).show()

    def _about(self) -> None:
        from gui.dialogs.about import AboutDialog

        AboutDialog(self._window, self._session.words).open()


def _has_other_columns(session: Session) -> bool:
    if session.project.dataset is None:
        return False
    from gui.dialogs.group_thresholds import group_columns  # It loads DuckDB.

    return bool(group_columns(session))


def _without_dataset(project: Project) -> Project:
    from engine.updating.reload import removed  # DuckDB would delay the start.

    return removed(project)
