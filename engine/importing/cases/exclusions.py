"""Keeps track of the rows that are left out, and why."""

import numpy as np

from engine.data.limits import MAX_LISTED_LINES
from engine.data.matrix import Array
from engine.data.record import LeftOut
from engine.text import Message


class Exclusions:
    def __init__(self, rows: int, first_line: int) -> None:
        self.kept = np.ones(rows, dtype=bool)
        self.left_out: list[LeftOut] = []
        self._first_line = first_line

    def ignore(self, rows: Array) -> int:
        """For rows that never were cases, and so are not counted as left out."""
        ignored = int(np.count_nonzero(rows & self.kept))
        self.kept &= ~rows
        return ignored

    def leave_out(self, rows: Array, reason: Message, are_undecided: bool = False) -> None:
        """A row is counted under the first reason that applies to it."""
        if not rows.any():
            return
        places = np.flatnonzero(rows & self.kept)
        if len(places):
            self.kept[places] = False
            lines = places[:MAX_LISTED_LINES] + self._first_line
            self.left_out.append(LeftOut(reason, len(places), tuple(lines.tolist()), are_undecided))
