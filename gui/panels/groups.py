"""Each group's results, and the choice of the column that makes the groups."""

from typing import TypeVar

from engine.present.blocks import Table
from engine.present.sentences import lacks_rows
from engine.present.tables import Tables
from engine.project import edits
from engine.text import Message, msg
from gui.opening import Opener
from gui.panels.panel import Panel
from gui.session import Session
from gui.widgets.controls import Choice, OneLine, button, captioned, column, row
from gui.widgets.tables import BlockTable

T = TypeVar("T")


class GroupsPanel(Panel):
    def __init__(self, session: Session, opener: Opener) -> None:
        super().__init__(session, uses_diagnosis=True)
        words = self.words
        self.by = Choice(words(msg("Group by")), lambda name: opener.reread(group=name))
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
        self._offered: tuple[object, list[str]] = None, []

    def refresh(self) -> None:
        session, words, groups = self.session, self.words, self.session.groups
        cases, table = session.project.cases, session.work.source.table
        chosen = cases.grouping.column if cases and cases.grouping else None
        if self._offered[0] is not table:
            from engine.importing.cases.candidates import group_columns  # It loads DuckDB.

            self._offered = table, group_columns(table) if table else []
        names = dict.fromkeys(filter(None, [*self._offered[1], chosen]))
        self.by.offer([(None, words(msg("(none)"))), *((name, name) for name in names)], chosen)
        self.by.setEnabled(table is not None)
        self.hint.say(words(self._lack() or ""))
        for control in (self.plot, self.plotted, self.narrow, self.verdict):
            control.setVisible(groups is not None)
        self.narrow.setEnabled(session.is_diagnosed)
        if groups is None or session.diagnosis is None:
            self.table.show_table(Table((), ()))
            return
        self.verdict.say(words(groups.verdict))
        ids = [metric.id for metric in groups.metrics]
        shown = session.focus.group_metric if session.focus.group_metric in ids else ids[0]
        self.plotted.offer(((metric.id, words(metric.name)) for metric in groups.metrics), shown)
        tables = Tables(session.diagnosis.evaluation, words)
        self.table.show_table(_side_by_side(tables.group_counts(groups), tables.groups(groups)))
        if self.table.selected is None:
            self.table.select(0)

    def _lack(self) -> Message | None:
        session = self.session
        if lack := lacks_rows(session.evaluation):
            return lack
        if not session.is_diagnosed:
            return msg("Calculating…")
        if self.session.groups:
            return None
        if session.work.source.table is None:
            return msg("Open the data file again to choose among its columns.")
        return msg("Choose a column such as site, fold, month or sex.")

    def _narrow(self, place: int) -> None:
        if self.session.groups and self.session.is_diagnosed:
            name = self.session.groups.groups[place].name
            self.session.request(lambda project: edits.narrow_to_group(project, name))


def _side_by_side(counts: Table, metrics: Table) -> Table:
    """The name, any remarks and the counts, then the metrics, then the test."""
    has_remarks = any(cells[1].text for cells in counts.rows)

    def joined(left: tuple[T, ...], right: tuple[T, ...]) -> tuple[T, ...]:
        return *left[: 1 + has_remarks], right[1], *left[2:-1], *right[2:], left[-1]

    rows = map(joined, counts.rows, metrics.rows)
    return Table(joined(counts.columns, metrics.columns), tuple(rows))
