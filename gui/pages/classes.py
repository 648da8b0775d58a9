"""The classes: a heat map, each one's curve or their table, beside the top confusions."""

from functools import partial

from engine.present.answers import worst_confusion
from engine.present.blocks import Table
from engine.present.charts.catalogue import CHARTS
from engine.present.rule_text import apart_from_threshold
from engine.project import edits
from engine.stats.metrics.confusions import top_confusions
from engine.text import Text, msg
from gui import theme
from gui.commands import Commands
from gui.pages.page import Page
from gui.plots.plot_view import PlotView
from gui.plots.scenes import has_class_curves
from gui.widgets.controls import row
from gui.widgets.pills import Pill
from gui.widgets.sentence import Sentence
from gui.widgets.tables import BlockTable
from gui.work.saving import Saver
from gui.work.session import Session

_CONFUSIONS = 200
_VIEWS: dict[str, Text] = {
    "heat_map": CHARTS["heat_map"].title,
    "class_curves": CHARTS["class_curves"].title,
    "table": msg("Each class"),
    "confusions": msg("Top confusions"),
}


class ClassesPage(Page):
    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands)
        words = self.words
        self.views = {
            name: Pill(words(title), partial(session.look_at, classes_view=name), "chip")
            for name, title in _VIEWS.items()
        }
        self.plot = PlotView(session, commands, saver)
        self.table = BlockTable(words, msg("Classes"), for_copying=session.for_copying)
        self.table.picked.connect(self._pick)
        self.table.opened.connect(self._open)
        self.copy = Pill(icon="copy", tip=words(msg("Copy"))).opening(self.table.fill_menu)
        self.note = Sentence(theme.SMALL, "muted")
        self.plot.hovered.connect(self._write_note)
        chips = row(*self.views.values(), None, *self.plot.tools, self.copy)
        self.fill(chips, row(self.plot, self.table), self.note, stretched=1)
        self._shown: object = None

    @property
    def _view(self) -> str:
        view = self.session.focus.classes_view
        return view if view in self._offered else "heat_map"

    @property
    def _offered(self) -> list[str]:
        has_curves = has_class_curves(self.session)
        return [name for name in _VIEWS if has_curves or name != "class_curves"]

    def refresh(self) -> None:
        evaluation, is_plot = self.session.evaluation, self._view in CHARTS
        self.say(worst_confusion(evaluation))
        for name, chip in self.views.items():
            chip.setVisible(name in self._offered)
            chip.change(look="chosen" if name == self._view else "chip")
        self.plot.present(is_plot)
        for control in (self.table, self.copy):
            control.setVisible(not is_plot)
        if is_plot:
            self.plot.show_chart(CHARTS[self._view])
        elif self._shown != (evaluation, self._view):
            self._shown = evaluation, self._view
            self.table.show_table(self._table())
        self._write_note()

    def _table(self) -> Table:
        tables = self.session.tables
        return tables.classes() if self._view == "table" else tables.confusions(_CONFUSIONS)

    def _write_note(self) -> None:
        hints = {
            "table": msg("Double-click a class to make it the positive one."),
            "confusions": msg("Choose a row to see its cases."),
        }
        usual = hints.get(self._view) or self.plot.readout or self.plot.caption
        warning = (
            None if self._view == "class_curves" else apart_from_threshold(self.session.evaluation)
        )
        self.note.say(self.words(warning or usual))

    def _open(self, place: int) -> None:
        if self._view == "confusions":
            self._pick(place)
        elif place < len(self.session.project.classes.items):
            self.session.request(partial(edits.set_positive, positive=place))

    def _pick(self, place: int) -> None:
        session = self.session
        if self._view != "confusions":
            return
        show = partial(
            session.show_cell,
            top_confusions(session.evaluation.all_classes, _CONFUSIONS)[place][:2],
        )
        if session.evaluation.against_rest:
            session.request(partial(edits.set_positive, positive=None), done=show)
        else:
            show()
