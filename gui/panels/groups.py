"""Each group's results, and the choice of the column that makes the groups."""

from engine import edits
from engine.explaining import lacks_rows
from engine.report.blocks import Table
from engine.report.tables import Tables
from engine.text import Message, msg
from gui.opening import Opener
from gui.panels.panel import Panel
from gui.session import Session
from gui.widgets.controls import Choice, OneLine, button, captioned, column, row
from gui.widgets.tables import BlockTable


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
        self.setLayout(column(controls, self.table, spacing=0))

    def refresh(self) -> None:
        session, words, groups = self.session, self.words, self.session.groups
        cases, table = session.document.cases, session.work.source.table
        chosen = cases.grouping.column if cases and cases.grouping else None
        names = table.names if table else tuple(filter(None, [chosen]))
        self.by.offer([(None, words(msg("(none)"))), *((name, name) for name in names)], chosen)
        self.by.setEnabled(table is not None)
        self.hint.say(words(self._lack() or ""))
        for control in (self.plot, self.plotted, self.narrow):
            control.setVisible(groups is not None)
        self.narrow.setEnabled(session.is_diagnosed)
        if groups is None or session.diagnosis is None:
            self.table.show_table(Table((), ()))
            return
        ids = [metric.id for metric in groups.metrics]
        shown = session.focus.group_metric if session.focus.group_metric in ids else ids[0]
        self.plotted.offer(((metric.id, words(metric.name)) for metric in groups.metrics), shown)
        tables = Tables(session.diagnosis.analysis, words)
        self.table.show_table(_side_by_side(tables.group_counts(groups), tables.groups(groups)))
        if self.table.selected is None:
            self.table.select(0)

    def _lack(self) -> Message | None:
        session = self.session
        if lack := lacks_rows(session.analysis):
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
            self.session.request(lambda document: edits.narrow_to_group(document, name))


def _side_by_side(counts: Table, metrics: Table) -> Table:
    """The name and the remark, then the metrics, then the counts and the test."""
    return Table(
        (*counts.columns[:2], *metrics.columns[1:], *counts.columns[2:]),
        tuple(
            (*left[:2], *right[1:], *left[2:])
            for left, right in zip(counts.rows, metrics.rows, strict=True)
        ),
    )
