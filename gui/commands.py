"""The commands as actions, and the menus made of them."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from engine.present.charts.scene import LAYERS
from engine.present.fields_of_work import FIELDS
from engine.project import edits
from engine.samples.catalogue import SAMPLES
from engine.text import Message, msg
from gui import preferences
from gui.command_table import PLACES, Command, CommandTable
from gui.plots.scenes import drawable_charts
from gui.widgets.controls import add_item, filled_when_shown
from gui.work.opening import Opener
from gui.work.saving import Saver
from gui.work.session import Session

MENUS: tuple[tuple[Message, tuple[str | None, ...]], ...] = (
    (
        msg("&File"),
        (
            *("new", "open", "open_folder", "add", "apply", "apply_to_folder"),
            *("recent", "samples", "check_paper", None),
            *(
                "datasets",
                "pool",
                "models",
                "reload",
                "locate",
                "import_settings",
                "import_record",
                None,
            ),
            *("save", "save_as", "keep_columns", None),
            *("export", "figure", "thresholds", None, "quit"),
        ),
    ),
    (
        msg("&Edit"),
        (
            *("undo", "redo", None, "copy_matrix", "copy_counts", "paste", None),
            *(
                "swap",
                "transpose",
                "undecided",
                "called",
                "add_class",
                "classes",
                "axes",
                "lock",
                None,
            ),
            *(
                "back",
                "adopt",
                None,
                "goal",
                "costs",
                "grey_zone",
                "group_thresholds",
                "one_threshold",
            ),
            *("own_predictions", "flip", None),
            *("filter", "unfilter", None, "baseline", "remove_baseline"),
        ),
    ),
    (
        msg("&View"),
        (
            *("go_to", "charts", None, "language", "field", None, "layout", "shares", None),
            *("percent", "digits", None, "layers", "appearance"),
        ),
    ),
    (msg("&Help"), ("help", "other_tools", None, "about")),
)
_ALWAYS_LISTED = "undo", "redo"  # Any other command is listed only while it applies.
_PREFERENCE_TITLES = {
    "language": Message("Language / 言語"),  # In both, for whoever cannot read the one in use.
    "layout": msg("Matrix layout"),
    "shares": msg("Cells show"),
    "percent": msg("Write shares as"),
    "digits": msg("Digits"),
    "appearance": msg("Appearance"),
}


class Commands(QObject):
    wanted = Signal(str)  # A part of the window that is to have the keyboard.

    def __init__(self, window: QWidget, session: Session, opener: Opener, saver: Saver) -> None:
        super().__init__(window)
        self._session, self._opener = session, opener
        self._commands = CommandTable(window, session, opener, saver, self.wanted.emit).commands()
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
        self._of_data: list[QMenu] = []  # The submenus that typed counts have no use for.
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
                if name in ("datasets", "models"):
                    self._of_data.append(submenu)
                    self._follow()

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
        assert dataset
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
            action, applies = self._actions[name], bool(command.applies())
            if applies != action.isEnabled():
                action.setVisible(applies or name in _ALWAYS_LISTED)
                action.setEnabled(applies)
            if command.checked:
                action.setChecked(command.checked())
        dataset = self._session.project.dataset
        for submenu in self._of_data:
            has_models = dataset is not None and len(dataset.cases.models) > 1
            is_listed = has_models if submenu.objectName() == "models" else dataset is not None
            submenu.menuAction().setVisible(is_listed)

    def _submenu_table(self) -> dict[str, tuple[Message, Callable[[QMenu], None]]]:
        return {
            "recent": (msg("Open recent"), self._fill_recent),
            "samples": (msg("Samples"), self.fill_samples),
            "datasets": (msg("Data sets"), self.fill_datasets),
            "models": (msg("Models"), self.fill_models),
            "field": (msg("Field"), self.fill_fields),
            "go_to": (
                msg("Go to"),
                lambda menu: self.fill(menu, (f"to_{name}" for name in PLACES)),
            ),
            "charts": (msg("Plot"), self._fill_charts),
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
        if session.evaluation.binormal_curve and session.field.has_truth:
            is_shown = session.focus.picture == "spread"
            toggle = partial(session.look_at, picture=None if is_shown else "spread")
            add_item(
                menu,
                session.words(msg("The assumed scores, in place of the dots")),
                toggle,
                is_shown,
            )
        for name, title in LAYERS.items():
            layers = session.preferences.layers
            toggle = partial(session.prefer, layers=layers ^ {name})
            add_item(menu, session.words(title), toggle, name in layers)

    def _fill_recent(self, menu: QMenu) -> None:
        for path in preferences.recent_files():
            add_item(menu, f"{path.name}  —  {path.parent}", partial(self._opener.open, path))
        menu.addSeparator()
        add_item(menu, self._session.words(msg("Clear this list")), preferences.forget_files)

    def _fill_charts(self, menu: QMenu) -> None:
        session = self._session
        for chart in drawable_charts(session):
            show = partial(session.look_at, page="tradeoff", chart=chart.id)
            add_item(menu, session.words(chart.title), show)


def _act(command: Command) -> None:
    command.act()
