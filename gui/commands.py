"""Every command in one table, and the menus and the toolbar made from it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from engine.data.slices import ALL
from engine.present.charts.scene import LAYERS
from engine.present.fields_of_work import FIELDS
from engine.project import edits
from engine.samples.catalogue import SAMPLES
from engine.text import Message, msg
from gui import preferences
from gui.clipboard import copy_table, copy_text
from gui.dialogs import prompts
from gui.opening import Opener
from gui.plots.moving import can_move
from gui.saving import Saver
from gui.session import Change, Session
from gui.widgets.controls import add_item, filled_when_shown

Keys = QKeySequence.StandardKey

MENUS: tuple[tuple[Message, tuple[str | None, ...]], ...] = (
    (
        msg("&File"),
        (
            *("new", "open", "add", "apply", "recent", "samples", None),
            *("datasets", "models", "reload", "locate", "import_settings", "import_record", None),
            *("save", "save_as", "keep_columns", None),
            *("export", "thresholds", None, "quit"),
        ),
    ),
    (
        msg("&Edit"),
        (
            *("undo", "redo", None, "copy_matrix", "copy_counts", "paste", None),
            *("swap", "transpose", "classes", "axes", "lock", None, "back", "adopt", None),
            *("find_best", "target", "flip", None, "filter", "unfilter", None, "pin", "unpin"),
        ),
    ),
    (
        msg("&View"),
        (
            *(
                "go_to",
                None,
                "language",
                "field",
                None,
                "vocabulary",
                "lead",
                "layout",
                "shares",
                None,
            ),
            *("percent", "digits", None, "layers", "appearance"),
        ),
    ),
    (msg("&Help"), ("help", "other_tools", None, "about")),
)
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
_PLACES = {"matrix": msg("Confusion matrix"), "metrics": msg("Metrics")} | {
    name: PAGE_TITLES[name]
    for name in ("tradeoff", "findings", "plan", "cases", "groups", "compare", "classes")
}
_PREFERENCE_TITLES = {
    "language": Message("Language / 言語"),  # In both, for whoever cannot read the one in use.
    "vocabulary": msg("Vocabulary"),
    "lead": msg("First metrics"),
    "layout": msg("Matrix layout"),
    "shares": msg("Cells show"),
    "percent": msg("Figures"),
    "digits": msg("Digits"),
    "appearance": msg("Appearance"),
}


@dataclass(frozen=True)
class Command:
    text: Message
    act: Callable[[], object]
    keys: Keys | str = ""
    applies: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None


class Commands(QObject):
    wanted = Signal(str)  # A part of the window that is to have the keyboard.

    def __init__(self, window: QWidget, session: Session, opener: Opener, saver: Saver) -> None:
        super().__init__(window)
        self._window, self._session, self._opener, self._saver = window, session, opener, saver
        self._commands = self._table()
        self._actions: dict[str, QAction] = {}
        for name, command in self._commands.items():
            action = QAction(session.words(command.text), self, checkable=bool(command.checked))
            if isinstance(command.keys, str):
                action.setShortcut(QKeySequence(command.keys))
            else:
                action.setShortcuts(command.keys)
            action.triggered.connect(partial(_act, command))
            window.addAction(action)
            self._actions[name] = action
        self["redo"].setShortcuts(
            [*dict.fromkeys([*self["redo"].shortcuts(), QKeySequence("Ctrl+Y")])]
        )
        self._submenus = self._submenu_table()
        self._follow()
        session.changed.connect(self._follow)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def fill(self, menu: QMenu, names: Iterable[str | None]) -> None:
        for name in names:
            if name is None:
                menu.addSeparator()
            elif name in self._actions:
                menu.addAction(self._actions[name])
            else:
                title, fill = self._submenus[name]
                submenu = menu.findChild(QMenu, name) or filled_when_shown(QMenu(menu), fill)
                submenu.setObjectName(name)
                submenu.setTitle(self._session.words(title))
                menu.addMenu(submenu)

    def fill_samples(self, menu: QMenu) -> None:
        for name, sample in SAMPLES.items():
            add_item(
                menu, self._session.words(sample.title), partial(self._opener.open_sample, name)
            )

    def fill_datasets(self, menu: QMenu) -> None:
        session = self._session
        for dataset in session.project.datasets:
            show = partial(session.request, partial(edits.show_dataset, name=dataset.name))
            add_item(menu, dataset.name, show, dataset is session.project.dataset)
        menu.addSeparator()
        self.fill(menu, ("add", "apply", "remove_dataset"))

    def fill_models(self, menu: QMenu) -> None:
        session, dataset = self._session, self._session.project.dataset
        if dataset is None or not dataset.has_rows:
            menu.addAction(session.words(msg("(none)"))).setEnabled(False)
            return
        for name in dataset.cases.model_names:
            show = partial(session.request, partial(edits.show_model, name=name))
            add_item(menu, dataset.title_of(name), show, name == session.evaluation.model_name)

    def fill_rivals(self, menu: QMenu) -> None:
        self._opener.rivals.fill_menu(menu)
        if self["locate"].isEnabled():
            self.fill(menu, ("locate",))

    def fill_fields(self, menu: QMenu) -> None:
        session = self._session
        for name, field in FIELDS.items():
            is_current = name == session.preferences.field
            add_item(
                menu, session.words(field.title), partial(session.choose_field, name), is_current
            )

    def open_sample(self, name: str) -> None:
        self._opener.open_sample(name)

    def _follow(self) -> None:
        for name, command in self._commands.items():
            self._actions[name].setEnabled(bool(command.applies()))
            if command.checked:
                self._actions[name].setChecked(command.checked())

    def _table(self) -> dict[str, Command]:
        session, opener, saver = self._session, self._opener, self._saver

        def change(edit: Change) -> Callable[[], None]:
            return partial(session.request, edit)

        def has_scores() -> bool:
            return session.evaluation.curve is not None

        return {
            "new": Command(msg("New"), opener.start_blank, Keys.New),
            "open": Command(msg("Open…"), opener.ask_and_open, Keys.Open),
            "add": Command(msg("Add a file to this project…"), opener.ask_and_add, "Ctrl+Shift+O"),
            "apply": Command(
                msg("Apply to a new file…"),
                opener.ask_and_apply,
                applies=lambda: session.evaluation.record and session.evaluation.record.roles,
            ),
            "target": Command(msg("Set a target…"), self._set_target, "Ctrl+G"),
            "locate": Command(
                msg("Locate the data file…"),
                opener.projects.locate,
                applies=lambda: session.evaluation.record and not session.work.files_in_view.paths,
            ),
            "remove_dataset": Command(
                msg("Remove this data set"),
                change(edits.remove_dataset),
                applies=lambda: session.project.other_views,
            ),
            "reload": Command(
                msg("Reload the file"),
                opener.reload,
                "F5",
                lambda: session.work.files_in_view.paths,
            ),
            "import_settings": Command(
                msg("Import settings…"),
                opener.change_import,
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
                lambda: session.keep_all_columns(not session.keeps_all_columns),
                applies=lambda: any(d.table and d.record for d in session.project.datasets),
                checked=lambda: bool(session.keeps_all_columns),
            ),
            "export": Command(msg("Export report…"), self._export, "Ctrl+E"),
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
                lambda: copy_table(session.for_copying(session.tables.matrix(session.arrangement))),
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
            "transpose": Command(msg("My counts were transposed"), change(edits.transpose)),
            "classes": Command(msg("Edit classes…"), self._edit_classes, "Ctrl+L"),
            "find_best": Command(
                msg("Reach a goal"),
                partial(self.wanted.emit, "find_best"),
                "Ctrl+B",
                partial(can_move, session),
            ),
            "axes": Command(msg("Rename the axes…"), self._name_axes),
            "lock": Command(
                msg("Lock the actual totals"),
                lambda: session.look_at(locks_totals=not session.focus.locks_totals),
                checked=lambda: session.focus.locks_totals,
            ),
            "adopt": Command(
                msg("Keep the what-if as my counts"),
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
                f"to_{name}": Command(title, partial(self.wanted.emit, name), f"Ctrl+{number}")
                for number, (name, title) in enumerate(_PLACES.items(), 1)
            },
            "flip": Command(msg("Flip the scores"), change(edits.flip_scores), applies=has_scores),
            "back": Command(
                msg("End the what-if"),
                change(edits.back_to_measured),
                applies=lambda: session.project.is_what_if,
            ),
            "pin": Command(msg("Pin this matrix…"), self._pin, "Ctrl+K"),
            "help": Command(msg("Fourfold help"), partial(self._help, "use.md"), Keys.HelpContents),
            "other_tools": Command(
                msg("Why other tools differ"), partial(self._help, "other-tools.md")
            ),
            "about": Command(msg("About Fourfold"), self._about),
        }

    def _submenu_table(self) -> dict[str, tuple[Message, Callable[[QMenu], None]]]:
        return {
            "recent": (msg("Open recent"), self._fill_recent),
            "samples": (msg("Samples"), self.fill_samples),
            "datasets": (msg("Data sets"), self.fill_datasets),
            "models": (msg("Models"), self.fill_models),
            "field": (msg("Field"), self.fill_fields),
            "go_to": (
                msg("Go to"),
                lambda menu: self.fill(menu, (f"to_{name}" for name in _PLACES)),
            ),
            "unpin": (msg("Unpin"), self._fill_pins),
            "layers": (msg("Plot layers"), self._fill_layers),
            **{
                name: (title, partial(self._fill_preference, name))
                for name, title in _PREFERENCE_TITLES.items()
            },
        }

    def _fill_preference(self, name: str, menu: QMenu) -> None:
        session = self._session
        for value, text in preferences.OPTIONS[name].items():
            is_current = getattr(session.preferences, name) == value
            add_item(
                menu, session.words(text), partial(session.prefer, **{name: value}), is_current
            )

    def _fill_layers(self, menu: QMenu) -> None:
        session = self._session
        for name, title in LAYERS.items():
            layers = session.preferences.layers
            toggle = partial(session.prefer, layers=layers ^ {name})
            add_item(menu, session.words(title), toggle, name in layers)

    def _fill_recent(self, menu: QMenu) -> None:
        for path in preferences.recent_files():
            add_item(menu, f"{path.name}  —  {path.parent}", partial(self._opener.open, path))
        menu.addSeparator()
        add_item(menu, self._session.words(msg("Clear this list")), preferences.forget_files)

    def _fill_pins(self, menu: QMenu) -> None:
        session = self._session
        for index, pin in enumerate(session.project.pins):
            add_item(menu, pin.name, partial(session.edit, partial(edits.unpin, index=index)))
        if menu.isEmpty():
            menu.addAction(session.words(msg("(none)"))).setEnabled(False)

    def _copy_counts(self) -> None:
        view = self._session.arrangement
        places = range(view.matrix.size)
        copy_text("".join("\t".join(str(view.count(r, c)) for c in places) + "\n" for r in places))

    def _pin(self) -> None:
        session = self._session
        taken = [pin.name for pin in session.project.pins]
        offered = edits.unused_name(session.words(msg("Pin")), taken)
        name = prompts.ask_name(self._window, session.words, msg("Pin this matrix"), offered)
        if name is not None:
            session.request(partial(edits.pin_matrix, name=name))

    # Dialogs are loaded when first opened, to keep the start quick.
    def _export(self) -> None:
        from gui.dialogs.export import ExportDialog

        ExportDialog(self._window, self._session, self._saver).open()

    def _filter(self) -> None:
        from gui.dialogs.filter import FilterDialog

        FilterDialog(self._window, self._session).open()

    def _set_target(self) -> None:
        from gui.dialogs.target import TargetDialog

        TargetDialog(self._window, self._session).open()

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


def _act(command: Command) -> None:
    command.act()
