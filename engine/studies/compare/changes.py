"""Each metric before and after, marked as better or worse."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from engine.present.blocks import Cell, Table
from engine.present.tables import Tables
from engine.stats.metrics.records import Difference
from engine.studies.compare.pairs import Pair
from engine.text import Message, Text, msg

MERITS = {1: msg("Better"), -1: msg("Worse"), 0: msg("No clear change")}


class Change(NamedTuple):
    name: Text
    before: Cell
    after: Cell
    difference: Difference | None
    merit: int | None = None  # A key of MERITS, or None where nothing can be said.


def merit_of(pair: Pair, difference: Difference | None) -> int | None:
    """No metric is marked while the verdict turns on the cases that were not answered."""
    if difference is None or difference.low is None or not difference.metric.direction:
        return None
    return difference.merit if pair.verdict == pair.verdict_as_answered else None


def change_table(names: tuple[str, str], changes: Iterable[Change], tables: Tables) -> Table:
    return tables.comparison(*names, (change[:4] for change in changes))


def has_same_totals(pair: Pair) -> bool:
    """Whether the two hold as many cases of each class, so that their counts can be compared."""
    first, second = pair.first, pair.second
    if first.counts and second.counts:
        sizes = [(each.zones.positives, each.zones.negatives) for each in (first, second)]
        return bool(np.allclose(sizes[0], sizes[1], rtol=1e-12, atol=0))
    is_alike = first.matrix.labels == second.matrix.labels
    is_alike = is_alike and np.allclose(first.matrix.row_totals, second.matrix.row_totals, 1e-12, 0)
    return is_alike and first.case_count.answered == second.case_count.answered


def exchange_rate(pair: Pair) -> Message | None:
    """Says what one kind of error was paid for with, where one rose and the other fell."""
    before, after = pair.first.counts, pair.second.counts
    if not (before and after and has_same_totals(pair)) or pair.is_at_worst:
        return None
    misses, alarms = after.fn - before.fn, after.fp - before.fp
    if misses * alarms >= 0:
        return None
    said = (
        msg("{alarms} fewer false {alarms:alarm|alarms} cost {misses} more {misses:miss|misses}.")
        if misses > 0
        else msg(
            "{misses} fewer {misses:miss|misses} cost {alarms} more false {alarms:alarm|alarms}."
        )
    )
    return said.fill(misses=abs(misses), alarms=abs(alarms))
