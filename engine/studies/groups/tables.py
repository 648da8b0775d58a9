"""The groups as tables: one that fits a page, and one of their counts and tests."""

from collections.abc import Mapping, Sequence
from typing import Protocol, TypeAlias

from engine.data.matrix import CELLS
from engine.present.blocks import Cell, Column, Table
from engine.present.fields_of_work import FieldOfWork
from engine.present.tables import Tables, count_cell, short_name
from engine.project.evaluation import Evaluation
from engine.stats.metrics.records import Metric, in_a_sentence, needs_brackets
from engine.stats.thresholds.targets import STATUS_NAMES
from engine.studies.compare.trends import Shortfall
from engine.studies.groups.figures import Group
from engine.studies.thresholds.targets import worst_status
from engine.text import Listing, Text, msg
from engine.text.figures import format_count

_Filled: TypeAlias = tuple[Column, list[Cell]]

_TARGET_NOTES = {
    "met": msg("Met"),
    "not_shown": msg("Not yet proven"),
    "missed": msg("Not met"),
}


class JudgedGroups(Protocol):
    """Names what the tables need of the study of the groups."""

    evaluation: Evaluation

    @property
    def title(self) -> Text: ...
    @property
    def only_class(self) -> int | None: ...
    @property
    def shortfalls(self) -> Mapping[str, Shortfall]: ...
    def ranked(self, metric: Metric) -> Sequence[Group]: ...
    def name_of(self, group: Group) -> Text: ...
    def is_small(self, group: Group) -> bool: ...
    def worse(self, group: Group, field: FieldOfWork) -> Shortfall | None: ...


class GroupTables:
    """The weakest in `metric` comes first."""

    def __init__(
        self, study: JudgedGroups, tables: Tables, field: FieldOfWork, metric: Metric
    ) -> None:
        self._study, self._tables, self._field, self._metric = study, tables, field, metric
        self._words = tables.words
        self.groups = study.ranked(metric)

    def overview(self, others: Sequence[Metric]) -> Table:
        """Shows the metric with its counts and its interval, then the others without theirs."""
        figures = [*self._fractions(), self._estimates(self._metric), *map(self._values, others)]
        return _table(self._names(), self._sizes(), *figures, *self._notes(with_targets=True))

    def metrics(self, metrics: Sequence[Metric]) -> Table:
        return _table(self._names(), self._sizes(), *map(self._estimates, metrics))

    def counts(self) -> Table:
        return _table(self._names(), *self._counts_and_tests())

    def whole(self, metrics: Sequence[Metric]) -> Table:
        estimates = map(self._estimates, metrics)
        return _table(self._names(), self._sizes(), *estimates, *self._counts_and_tests())

    def _names(self) -> _Filled:
        names = [Cell(self._words(self._study.name_of(group))) for group in self.groups]
        return Column(self._words(self._study.title), "text"), names

    def _sizes(self) -> _Filled:
        only = self._study.only_class
        cases = (g.all_cases.sum() if only is None else g.all_cases[only] for g in self.groups)
        sizes = [count_cell(int(each)) for each in cases]
        return Column(self._words(msg("Cases"))), sizes

    def _fractions(self) -> list[_Filled]:
        if self._metric.id not in self.groups[0].fractions:
            return []
        cells = [
            Cell("/".join(map(format_count, g.fractions[self._metric.id]))) for g in self.groups
        ]
        return [(Column(self._words(msg("n/N"))), cells)]

    def _title(self, metric: Metric) -> str:
        return self._words(short_name(self._study.evaluation, metric))

    def _estimates(self, metric: Metric) -> _Filled:
        estimates = [group.estimates[metric.id] for group in self.groups]
        bracketed = needs_brackets(estimates)
        cells = [self._tables.estimate_cell(each, bracketed) for each in estimates]
        return Column(self._title(metric), "estimate"), cells

    def _values(self, metric: Metric) -> _Filled:
        values = (group.estimates[metric.id].value for group in self.groups)
        cells = [self._tables.figure_cell(value, metric.scale) for value in values]
        return Column(self._title(metric)), cells

    def _notes(self, with_targets: bool) -> list[_Filled]:
        notes = [Cell(self._words(self._note(group, with_targets))) for group in self.groups]
        title = Column(self._words(msg("Note")), "text")
        return [(title, notes)] if any(note.text for note in notes) else []

    def _note(self, group: Group, with_targets: bool) -> Text:
        notes = []
        if shortfall := self._study.worse(group, self._field):
            is_shown = shortfall.metric is self._metric
            worse = msg("Does worse") if is_shown else msg("Worse in {metric}")
            notes.append(worse.fill(metric=in_a_sentence(shortfall.metric)))
        elif self._study.is_small(group):
            notes.append(msg("Small group"))
        if with_targets and (status := worst_status(group.outcomes)):
            notes.append(_TARGET_NOTES[status])
        return Listing(tuple(notes), " · ")

    def _counts_and_tests(self) -> list[_Filled]:
        words, groups, tests = self._words, self.groups, self._study.shortfalls
        names: tuple[Text, ...] = CELLS if groups[0].counts else (msg("Correct"), msg("Wrong"))
        rows = (g.counts or (int(g.right.sum()), g.total - int(g.right.sum())) for g in groups)
        columns = [
            (Column(words(name)), list(map(count_cell, column)))
            for name, column in zip(names, zip(*rows, strict=True), strict=True)
        ]
        uncalled = [int((g.all_cases - g.cases).sum()) for g in groups]
        if any(uncalled):
            columns.append((Column(words(msg("No call"))), list(map(count_cell, uncalled))))
        for outcomes in zip(*(group.outcomes for group in groups), strict=True):
            statuses = [Cell(words(STATUS_NAMES[each.status])) for each in outcomes]
            columns.append((Column(words(outcomes[0].target.text), "text"), statuses))
        if tests:
            cells = [
                self._tables.figure_cell(tests[g.name].p, "p") if g.name in tests else Cell("")
                for g in groups
            ]
            columns.append((Column(words(msg("Corrected p"))), cells))
        return [*columns, *self._notes(with_targets=False)]


def _table(*columns: _Filled) -> Table:
    rows = zip(*(cells for _, cells in columns), strict=True)
    return Table(tuple(title for title, _ in columns), tuple(rows))
