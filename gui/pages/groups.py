"""Each group's results, whether any does worse, and the weakest slice."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu

from engine.data.record import LABEL_COLUMN
from engine.data.slices import Field, Slice
from engine.present.blocks import Table
from engine.present.charts.overviews import FOREST, forest_excerpt
from engine.present.charts.trend import Series
from engine.present.filter_text import field_name
from engine.present.tables import Tables, marked
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.stats.metrics.records import Metric
from engine.studies.groups.folds import Folds
from engine.studies.groups.grouping import GroupBy, compare_groups_on, group_by
from engine.studies.groups.metrics import ALWAYS_SHOWN, leading
from engine.studies.groups.slices.study import WeakSlices
from engine.studies.groups.study import Groups
from engine.studies.groups.tables import GroupTables
from engine.studies.study import Results
from engine.studies.summary.label_sets import LabelSets
from engine.system.progress import Progress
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
from gui.worker import Lane

_USE = msg("Groups show whether the model does worse on some line, site, month or kind of case.")
_TABLE_SHARE, _BESIDE_TREND = 0.42, 0.3  # The most that it takes of the page's height.


class GroupsPage(Page):
    def __init__(self, session: Session, commands: Commands, saver: Saver) -> None:
        super().__init__(session, commands)
        words, self.menu = self.words, GroupMenu(self, session)
        self._shown: object = None
        self._preview: Results | None = None
        self._previewed: Project | None = None
        self._lane, self._is_preview_fresh = Lane(self), False
        self.take = Pill(words(msg("Include in reports")), self._take_suggestion, "link")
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
        controls = row(by, self.plotted, self.take, self.narrow, None, self.copy, *self.plot.tools)
        evidence = column(self.hint, self.table, self.note, row(self.plot, self.folds))
        for place in (0, 3):
            evidence.setStretch(place, 1)
        self.fill(controls, evidence, row(self.slices, self.show_slice), stretched=1)

    @property
    def _study(self) -> Groups | None:
        results = self._results
        return results[Groups] if results and results[Groups].groups else None

    @property
    def _label_sets(self) -> LabelSets | None:
        study, results = self._study, self._results
        is_by_label = study and study.field == Field(LABEL_COLUMN)
        return (
            results[LabelSets] if results and is_by_label and results[LabelSets].estimates else None
        )

    @property
    def _results(self) -> Results | None:
        is_chosen = self.session.project.settings(GroupBy).field is not None
        return self.session.finished if is_chosen else self._preview

    def _look_ahead(self) -> None:
        """Works out a suggested column's groups. They reach no report until the user takes them."""
        project = self.session.project
        if project.settings(GroupBy).field or self._previewed is project:
            return

        def work(progress: Progress) -> Results | None:
            from engine.studies.groups.suggestion import suggested_field  # It loads DuckDB.

            field = suggested_field(project.dataset) if project.dataset else None
            grouped = Evaluation(group_by(project, field))
            return Results(grouped, [Groups, Folds], progress, is_on_screen=True).prepared()

        def show(results: Results | None) -> None:
            self._preview, self._is_preview_fresh = results, True
            self.refresh()

        if self._previewed is None or self._previewed.dataset is not project.dataset:
            self._preview = None
        self._previewed, self._is_preview_fresh = project, False
        self._lane.start(work, show, failed=lambda _: show(None))

    def _take_suggestion(self) -> None:
        if study := self._study:
            self.menu.choose(study.field)

    @property
    def _weakest_slice(self) -> Slice:
        finished = self.session.finished
        found = finished[WeakSlices].slices if finished and self.session.is_studied else ()
        return found[0].conditions if found else ()

    def refresh(self) -> None:
        if self.lacks_rows(_USE):
            return
        self._look_ahead()
        session, words, study = self.session, self.words, self._study
        chosen = session.project.settings(GroupBy).field
        field = chosen or (study and study.field)
        is_fresh = session.is_studied if chosen else self._is_preview_fresh
        self.by.change(words(field_name(field) if field else msg("Choose a column")))
        self.take.setVisible(bool(field) and not chosen)
        self.hint.setVisible(study is None)
        for part in (self.plotted, self.narrow, self.table, self.copy):
            part.setVisible(study is not None)
        self.plot.present(study is not None)
        self._show_folds()
        self._show_slices()
        if study is None:
            self.note.hide()
            problem = session.finished[Groups].problem if session.finished else None
            waiting = not is_fresh
            self.say(
                msg("Calculating…")
                if waiting
                else problem or msg("Choose a column such as site, fold, month or sex.")
            )
            return
        averages = self._label_sets and self._label_sets.answer
        self.say(averages or study.verdict(session.field), is_fresh)
        self.narrow.setEnabled(is_fresh)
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
                filter(
                    None,
                    (
                        study.second_verdict(self.session.field),
                        study.about_the_goal(self.session.field),
                        *study.notes(),
                        forest_excerpt(forest),
                    ),
                )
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
        folds = self._results[Folds] if self._results else None
        beside = self._label_sets or (folds if folds and folds.spreads else None)
        self.folds.setVisible(beside is not None)
        if beside:
            self.folds.show_table(beside.table(Tables(beside.evaluation, self.words)))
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
        if study and (field := study.field) and self.narrow.isEnabled():
            name = self._tables(study).groups[place].name
            self.session.request(
                lambda project: edits.narrow_to_group(group_by(project, field), field, name),
                done=partial(
                    self.session.look_at, page="tradeoff" if self._label_sets else "groups"
                ),
            )

    def _narrow_to_slice(self) -> None:
        if view := self.session.project.view:
            conditions = (*view.slice, *self._weakest_slice)
            self.session.request(partial(edits.set_filter, conditions=conditions))
