"""Two tests on the same cases, within each actual class: who called which cases positive."""

from dataclasses import dataclass

from engine.data.cases import tally
from engine.present.blocks import Cell, Column, Table
from engine.present.journal_style import beside_margin
from engine.present.sentences import p_text
from engine.present.tables import Tables, count_cell, interval_title
from engine.stats.metrics.records import Difference, MatrixMetric
from engine.stats.metrics.two_class import RECALL, SPECIFICITY_METRIC
from engine.studies.compare.pairs import SameCases
from engine.text import Listing, Message, Text, Wording, msg
from engine.text.messages import shorten

_NAME_LENGTH = 12
_BY_CALL = msg("Both +"), msg("Only {name} +"), msg("Both −")
_BY_RIGHT = msg("Both right"), msg("Only {name} right"), msg("Neither right")


@dataclass(frozen=True)
class Disagreement:
    pair: SameCases
    metric: MatrixMetric
    actual: int  # The class's place in the matrix.
    # By the first test's call and then the second's, with the positive call first.
    counts: list[list[int]]

    @property
    def change(self) -> Difference | None:
        return self.pair.differences.get(self.metric.id)

    @property
    def cases(self) -> Message:
        label = shorten(self.pair.first.matrix.labels[self.actual], _NAME_LENGTH)
        return msg("{n} “{name}”", n=sum(map(sum, self.counts)), name=label)

    @property
    def values(self) -> Text:
        before, after = (
            e.estimate(self.metric).figure for e in (self.pair.first, self.pair.second)
        )
        return Listing((self.pair.name_of(self.metric), before, "→", after), " ")

    @property
    def evidence(self) -> Text:
        change = self.change
        if change is None or change.p is None:
            return change.figure if change else ""
        return msg(
            "{change}, {title} {interval}, p {p}",
            change=change.figure,
            title=interval_title(self.pair.first),
            interval=change.interval,
            p=p_text(change.p),
        )

    def is_fixed(self, first_call: int) -> bool:
        """Whether the second test is the right one, in the cases on which they differ."""
        return bool(first_call) == (self.metric is RECALL)

    def table(self, words: Wording) -> Table:
        calls = msg("{name} +"), msg("{name} −")
        if self.pair.is_at_worst:  # An undecided case was given neither call.
            right, wrong = msg("{name} right"), msg("{name} not right")
            calls = (right, wrong) if self.metric is RECALL else (wrong, right)
        rows, columns = ([words(call.fill(name=n)) for call in calls] for n in _names(self.pair))

        def cell(first: int, second: int) -> Cell:
            count = self.counts[first][second]
            if first == second:
                return count_cell(count)
            return Cell(f"{count:,}", count, shade="correct" if self.is_fixed(first) else "error")

        return Table(
            (Column(words(self.cases), "text"), *map(Column, columns)),
            tuple((Cell(name), cell(row, 0), cell(row, 1)) for row, name in enumerate(rows)),
        )


def disagreements(pair: SameCases) -> list[Disagreement]:
    """Returns one for the positives and one for the negatives, or none with more than two classes."""
    positive, joint = pair.first.positive, pair.joint
    if positive is None:
        return []
    calls = [joint.actual, joint.first != positive, joint.second != positive]
    counts = tally(calls, (2, 2, 2), joint.cases)
    return [
        Disagreement(pair, metric, actual, counts[actual].tolist())
        for metric, actual in ((RECALL, positive), (SPECIFICITY_METRIC, 1 - positive))
    ]


def disagreement_table(pair: SameCases, margin: float | None, tables: Tables) -> Table:
    """Puts both classes in one, for a report."""
    words, (both, only, neither) = tables.words, _BY_RIGHT if pair.is_at_worst else _BY_CALL
    first, second = _names(pair)
    calls = both, only.fill(name=first), only.fill(name=second), neither
    columns = (
        Column(words(msg("Actual")), "text"),
        *(Column(words(title)) for title in calls),
        Column(
            words(
                msg(
                    "{column} ({part})",
                    column=msg("Difference"),
                    part=Listing((second, first), " − "),
                )
            ),
            "estimate",
        ),
        Column("p" if margin is None else words(msg("p for a difference"))),
        *([] if margin is None else [Column(words(msg("Non-inferiority")), "text")]),
    )

    def row(each: Disagreement) -> tuple[Cell, ...]:
        change, label = each.change, pair.first.matrix.labels[each.actual]
        counts = [count for line in each.counts for count in line]
        if pair.is_at_worst and each.metric is not RECALL:
            counts.reverse()
        cells = [
            Cell(words(msg("{column} ({part})", column=label, part=each.metric.name))),
            *map(count_cell, counts),
            _change_cell(change, beside_margin(words, change, margin)),
            tables.figure_cell(change.p, "p") if change and change.p is not None else Cell(""),
        ]
        if margin is not None:
            is_shown = change is not None and pair.is_non_inferior(change, margin)
            cells.append(Cell(words(msg("Established") if is_shown else msg("Not established"))))
        return tuple(cells)

    return Table(columns, tuple(map(row, disagreements(pair))))


def _change_cell(change: Difference | None, words: Wording) -> Cell:
    if change is None:
        return Cell("")
    if change.low is None or change.high is None:
        return Cell(words(change.figure), change.value, "share")
    limits = change.low, change.high
    return Cell(words(change.figure), change.value, "share", limits, words(change.interval))


def _names(pair: SameCases) -> list[str]:
    return [shorten(each.model_title, _NAME_LENGTH) for each in (pair.first, pair.second)]
