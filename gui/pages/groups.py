"""Each group's results, whether any does worse, and the weakest slice."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu

from engine.data.slices import Slice
from engine.present.blocks import Table
from engine.present.charts.overviews import FOREST, forest_excerpt
from engine.present.charts.trend import Series
from engine.present.filter_text import field_name
from engine.present.tables import Tables, marked
from engine.project import edits
from engine.stats.metrics.records import Metric
from engine.studies.groups.folds import Folds
from engine.studies.groups.grouping import GroupBy, compare_groups_on
from engine.studies.groups.metrics import ALWAYS_SHOWN, leading
from engine.studies.groups.slices.study import WeakSlices
from engine.studies.groups.study import Groups
from engine.studies.groups.tables import GroupTables
from engine.text import msg
from gui import theme
from gui.commands import Commands
from gui.pages.groups_menu import GroupMenu
from gui.pages.page import Page
from gui.plots.plot_view import PlotView
from gui.widgets.controls import Choice, Label, captioned, column, row
from gui.widgets.pills import Pill
from gui.widgets.sentence import Sentence
from gui.widgets.tables import BlockTable
from gui.work.saving import Saver
from gui.work.session import Session

_USE = msg("Groups show whether it does worse on some line, site, month or kind of case.")
_TABLE_SHARE, _BESIDE_TREND = 0.42, 0.3  # The most that it takes of the page's height.


class GroupsPage(Page):
    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands)
        words, self.menu = self.words, GroupMenu(self, session)
        self._shown: object = None
        self.by = Pill(look="chip").opening(self._fill_fields)
        self.plotted = Choice(
            words(msg("Metric")),
            lambda name: session.edit(partial(compare_groups_on, metric=name)),
            chip=True,
        )
        self.narrow = Pill(
            words(msg("Show only this group")),
            lambda: self._narrow(self.table.selected or 0),
            "link",
            "funnel",
        )
        self.table = BlockTable(words, msg("Groups"), copied=self._whole_table)
        self.table.opened.connect(self._narrow)
        self.copy = Pill(icon="copy", tip=words(msg("Copy"))).opening(self.table.fill_menu)
        self.plot = PlotView(session, commands, saver)
        self.folds = BlockTable(words, msg("Across the folds"), sortable=False)
        self.hint = Label(words(_USE), muted=True, wrap=True)
        self.hint.setAlignment(theme.CENTRED)
        self.note = Label(muted=True, wrap=True)
        self.note.setFont(theme.font(theme.SMALL))
        self.slices = Sentence(tone="muted")
        self.show_slice = Pill(
            words(msg("Show only these")), self._narrow_to_slice, "link", "funnel"
        )
        by = captioned(words(msg("Group by")), self.by)
        controls = row(by, self.plotted, self.narrow, None, self.copy, *self.plot.tools)
        evidence = column(self.hint, self.table, self.note, row(self.plot, self.folds))
        for place in (0, 3):
            evidence.setStretch(place, 1)
        self.fill(controls, evidence, row(self.slices, self.show_slice), stretched=1)

    @property
    def _study(self) -> Groups | None:
        finished = self.session.finished
        return finished[Groups] if finished and finished[Groups].groups else None

    @property
    def _weakest_slice(self) -> Slice:
        finished = self.session.finished
        found = finished[WeakSlices].slices if finished and self.session.is_studied else ()
        return found[0].conditions if found else ()

    def refresh(self) -> None:
        if self.lacks_rows(_USE):
            return
        session, words, study = self.session, self.words, self._study
        chosen = session.project.settings(GroupBy).field
        self.by.change(words(field_name(chosen) if chosen else msg("Choose a column")))
        self.hint.setVisible(study is None)
        for part in (self.plotted, self.narrow, self.table, self.copy, self.plot, *self.plot.tools):
            part.setVisible(study is not None)
        self._show_folds()
        self._show_slices()
        if study is None:
            self.note.hide()
            problem = session.finished[Groups].problem if session.finished else None
            waiting = chosen and not session.is_studied
            self.say(
                msg("Calculating…")
                if waiting
                else problem or msg("Choose a column such as site, fold, month or sex.")
            )
            return
        self.say(study.verdict(session.field), session.is_studied)
        self.narrow.setEnabled(session.is_studied)
        metric = study.metric(session.field)
        offered = study.offered(session.field)
        self.plotted.offer(((each.id, words(each.name)) for each in offered), metric.id)
        forest = study.forest(metric, words)
        if self._shown != (shown := (study, metric, offered, self.size())):
            self._shown = shown
            self._show_table(study, metric)
            share = _BESIDE_TREND if isinstance(forest, Series) else _TABLE_SHARE
            self.table.setFixedHeight(self.table.height_within(int(self.height() * share)))
        self.note.setText(
            words.sentences(
                filter(None, (study.target_sentence(), *study.notes(), forest_excerpt(forest)))
            )
        )
        self.note.setVisible(bool(self.note.text()))
        self.plot.show_chart(FOREST, forest)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.isVisible():
            self.refresh()

    def _tables(self, study: Groups) -> GroupTables:
        field = self.session.field
        metric = study.metric(field)
        return GroupTables(study, Tables(study.evaluation, self.words), field, metric)

    def _show_table(self, study: Groups, metric: Metric) -> None:
        """Shows the table with as many of the field's metrics as fit. The AUC is the last to go."""
        others = [
            m for m in leading([metric, *study.offered(self.session.field)]) if m is not metric
        ]
        tables, room = self._tables(study), self.width() - 2 * theme.WIDE
        while others and self.table.width_for(tables.overview(others)) > room:
            spare = [m for m in others if m.id not in ALWAYS_SHOWN] or others
            others.remove(spare[-1])
        self.table.show_table(tables.overview(others))
        places = [p for p, group in enumerate(tables.groups) if group.name in study.narrowed_to]
        if places or self.table.selected is None:
            self.table.select(min(places, default=0))

    def _show_folds(self) -> None:
        folds = self.session.finished[Folds] if self.session.finished else None
        self.folds.setVisible(bool(folds and folds.spreads))
        if folds and folds.spreads:
            self.folds.show_table(folds.table(Tables(folds.evaluation, self.words)))
            self.folds.setMinimumWidth(self.folds.whole_width())

    def _show_slices(self) -> None:
        finished, has_slice = self.session.finished, bool(self._weakest_slice)
        is_known = finished and self.session.is_studied and not finished[WeakSlices].is_due
        text = self.words(finished[WeakSlices].answer) if finished and is_known else ""
        self.slices.say(text, "mark" if has_slice else "muted")
        self.slices.setFixedHeight(theme.CONTROL)
        self.show_slice.setVisible(has_slice)

    def _whole_table(self) -> Table:
        if (study := self._study) is None:
            return Table((), ())
        table = self._tables(study).whole(study.offered(self.session.field))
        return marked(table, study.pooled, self.words)

    def _fill_fields(self, menu: QMenu) -> None:
        self.menu.fill(menu)
        dataset = self.session.project.dataset
        if dataset and dataset.lacks_columns:
            self.commands.fill(menu, (None, "locate"))

    def _narrow(self, place: int) -> None:
        study = self._study
        if study and study.field and self.session.is_studied:
            name = self._tables(study).groups[place].name
            self.session.request(partial(edits.narrow_to_group, field=study.field, name=name))

    def _narrow_to_slice(self) -> None:
        if view := self.session.project.view:
            conditions = (*view.slice, *self._weakest_slice)
            self.session.request(partial(edits.set_filter, conditions=conditions))
