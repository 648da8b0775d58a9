"""Each group's results, and whether any does worse."""

from functools import partial

from PySide6.QtWidgets import QMenu

from engine.present.blocks import Table
from engine.present.charts.overviews import FOREST
from engine.present.sentences import field_name
from engine.present.tables import Tables
from engine.project import edits
from engine.studies.folds import Folds
from engine.studies.groups import GroupBy, Groups, group_by
from engine.text import msg
from gui import theme
from gui.commands import Commands
from gui.pages.page import Page
from gui.plots.plot_view import PlotView
from gui.saving import Saver
from gui.session import Session
from gui.widgets.controls import Choice, Label, add_item, captioned, column, row
from gui.widgets.pills import Pill
from gui.widgets.tables import BlockTable

_USE = msg("Groups show whether it does worse on some line, site, month or kind of case.")


class GroupsPage(Page):
    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands)
        words = self.words
        self.by = Pill(look="chip").opening(self._fill_fields)
        self.plotted = Choice(
            words(msg("Metric")), lambda name: session.look_at(group_metric=name), chip=True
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
        by = captioned(words(msg("Group by")), self.by)
        controls = row(by, self.plotted, self.narrow, None, self.copy, *self.plot.tools)
        evidence = column(self.hint, self.table, row(self.plot, self.folds), spacing=theme.GAP)
        evidence.setStretch(1, 1)
        evidence.setStretch(2, 1)
        self.hint.setAlignment(theme.CENTRED)
        self.fill(controls, evidence, stretched=1)

    @property
    def _study(self) -> Groups | None:
        finished = self.session.finished
        return finished[Groups] if finished and finished[Groups].groups else None

    def refresh(self) -> None:
        if self.lacks_rows(_USE):
            return
        session, words, study = self.session, self.words, self._study
        chosen = session.project.settings(GroupBy).field
        self.by.change(words(field_name(chosen) if chosen else msg("Choose a column")))
        self.hint.setVisible(study is None)
        for part in (self.plotted, self.narrow, self.table, self.copy, self.plot, *self.plot.tools):
            part.setVisible(study is not None)
        folds = session.finished[Folds] if session.finished else None
        self.folds.setVisible(bool(folds and folds.spreads))
        if folds and folds.spreads:
            self.folds.show_table(folds.table(Tables(folds.evaluation, words)))
            self.folds.setMinimumWidth(self.folds.whole_width())
        if study is None:
            problem = session.finished[Groups].problem if session.finished else None
            waiting = chosen and not session.is_studied
            self.say(
                msg("Calculating…")
                if waiting
                else problem or msg("Choose a column such as site, fold, month or sex.")
            )
            return
        self.say(study.verdict, session.is_studied)
        self.narrow.setEnabled(session.is_studied)
        metric = study.metric(session.focus.group_metric)
        self.plotted.offer(((each.id, words(each.name)) for each in study.metrics), metric.id)
        self.table.show_table(study.table(Tables(study.evaluation, words), metrics=[metric]))
        self.table.setMaximumHeight(self.table.whole_height())
        if self.table.selected is None:
            self.table.select(0)
        self.plot.show_chart(FOREST)

    def _whole_table(self) -> Table:
        study = self._study
        return study.table(Tables(study.evaluation, self.words)) if study else Table((), ())

    def _fill_fields(self, menu: QMenu) -> None:
        from engine.data.offered_fields import offers  # It loads DuckDB.

        session, dataset = self.session, self.session.project.dataset
        chosen = session.project.settings(GroupBy).field
        offered = offers(dataset.table) if dataset and dataset.table else []
        for field in (None, *(field for offer in offered for field in offer.groups)):
            name = self.words(field_name(field) if field else msg("(none)"))
            add_item(
                menu,
                name,
                partial(session.request, partial(group_by, field=field)),
                field == chosen,
            )
        if dataset and dataset.lacks_columns:
            self.commands.fill(menu, (None, "locate"))

    def _narrow(self, place: int) -> None:
        study = self._study
        if study and study.field and self.session.is_studied:
            self.session.request(
                partial(edits.narrow_to_group, field=study.field, name=study.groups[place].name)
            )
