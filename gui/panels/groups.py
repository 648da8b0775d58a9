"""Each group's results, and the choice of the column that makes the groups."""

from functools import partial

from engine.data.slices import Field
from engine.present.blocks import Table
from engine.present.sentences import field_name, lacks_rows
from engine.present.tables import Tables
from engine.project import edits
from engine.studies.groups import GroupBy, Groups, group_by
from engine.text import Message, msg
from gui.panels.panel import Panel
from gui.session import Session
from gui.widgets.controls import Choice, OneLine, button, captioned, column, row
from gui.widgets.tables import BlockTable


class GroupsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, waits_for_studies=True)
        words = self.words
        self.by = Choice(
            words(msg("Group by")), lambda field: session.request(partial(group_by, field=field))
        )
        self.plotted = Choice(
            words(msg("Plot")), lambda name: session.look_at(group_metric=name, chart="groups"), 8
        )
        self.plot = button(words(msg("Forest plot")), lambda: session.look_at(chart="groups"))
        self.narrow = button(
            words(msg("Show only this group")), lambda: self._narrow(self.table.selected or 0)
        )
        self.hint = OneLine(muted=True)
        self.table = BlockTable(words, msg("Groups"))
        self.table.opened.connect(self._narrow)
        controls = row(
            captioned(words(msg("Group by")), self.by),
            self.hint,
            self.plot,
            self.plotted,
            self.narrow,
            margin=4,
        )
        self.verdict = OneLine()
        self.verdict.setMargin(4)
        self.setLayout(column(controls, self.verdict, self.table, spacing=0))
        self._offered: tuple[object, list[Field]] = None, []

    @property
    def _study(self) -> Groups | None:
        finished = self.session.finished
        return finished[Groups] if finished and finished[Groups].groups else None

    def refresh(self) -> None:
        session, words, study = self.session, self.words, self._study
        dataset, chosen = session.project.dataset, session.project.settings(GroupBy).field
        table = dataset.table if dataset else None
        if self._offered[0] is not table:
            from engine.importing.cases.candidates import group_columns  # It loads DuckDB.

            self._offered = table, list(map(Field, group_columns(table))) if table else []
        fields = dict.fromkeys(filter(None, [*self._offered[1], chosen]))
        self.by.offer(
            [(None, words(msg("(none)"))), *((f, words(field_name(f))) for f in fields)], chosen
        )
        self.by.setEnabled(table is not None)
        self.hint.say(words(self._lack() or ""))
        for control in (self.plot, self.plotted, self.narrow, self.verdict):
            control.setVisible(study is not None)
        self.narrow.setEnabled(session.is_studied)
        if study is None:
            self.table.show_table(Table((), ()))
            return
        self.verdict.say(words(study.verdict))
        ids = [metric.id for metric in study.metrics]
        shown = session.focus.group_metric if session.focus.group_metric in ids else ids[0]
        self.plotted.offer(((metric.id, words(metric.name)) for metric in study.metrics), shown)
        self.table.show_table(study.table(Tables(study.evaluation, words)))
        if self.table.selected is None:
            self.table.select(0)

    def _lack(self) -> Message | None:
        session = self.session
        if lack := lacks_rows(session.evaluation):
            return lack
        if not (session.finished and session.is_studied):
            return msg("Calculating…")
        if self._study:
            return None
        return session.finished[Groups].problem or msg(
            "Choose a column such as site, fold, month or sex."
        )

    def _narrow(self, place: int) -> None:
        study = self._study
        if study and study.field and self.session.is_studied:
            self.session.request(
                partial(edits.narrow_to_group, field=study.field, name=study.groups[place].name)
            )
