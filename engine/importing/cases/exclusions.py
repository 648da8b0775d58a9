"""Keeps track of the rows that are left out, and why."""

import numpy as np

from engine.data.cases import tally
from engine.data.limits import MAX_LISTED_LINES
from engine.data.matrix import Array
from engine.data.record import LeftOut
from engine.data.text_cells import Coded
from engine.text import Message
from engine.text.typed_numbers import MAX_COUNT


class Exclusions:
    """`counts` is the count column, if there is one. The entries' labels are still spellings."""

    def __init__(self, truth: Coded, counts: Array | None, first_line: int) -> None:
        self.kept = np.ones(len(truth.codes), dtype=bool)
        self.left_out: list[LeftOut] = []
        self._truth, self._counts, self._first_line = truth, counts, first_line

    def ignore(self, rows: Array) -> int:
        """Drops rows that never were cases, and so are not counted as left out."""
        ignored = int(np.count_nonzero(rows & self.kept))
        self.kept &= ~rows
        return ignored

    def leave_out(self, rows: Array, reason: Message, are_kept: bool = False) -> None:
        """A row is counted under the first reason that applies to it."""
        if not rows.any():
            return
        places = np.flatnonzero(rows & self.kept)
        if not len(places):
            return
        self.kept[places] = False
        weights, spellings = None, self._truth.spellings
        if self._counts is not None:
            counts = self._counts[places]
            weights = np.where(are_counts(counts), counts, 1).astype(np.int64)
        sizes = tally([self._truth.codes[places]], (len(spellings),), weights).tolist()
        by_spelling = {each: size for each, size in zip(spellings, sizes, strict=True) if size}
        lines = tuple((places[:MAX_LISTED_LINES] + self._first_line).tolist())
        self.left_out.append(LeftOut(reason, len(places), lines, sum(sizes), are_kept, by_spelling))


def are_counts(numbers: Array) -> Array:
    return np.asarray((numbers >= 0) & (numbers % 1 == 0) & (numbers <= MAX_COUNT))
