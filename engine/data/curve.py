"""Scores reduced to what every threshold gives, so that nothing interactive reads the rows."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context
from typing import TypeVar

import numpy as np

from engine.data.matrix import Amount, Array, Counts, Matrix, Strata, amount
from engine.system.lazy import lazy

# Passes over a curve go a block at a time: the temporaries then stay small and in the cache.
BLOCK = 1 << 16
P = TypeVar("P")
R = TypeVar("R")


@dataclass(frozen=True, eq=False)
class Curve:
    """Holds one point a candidate threshold, from "none positive" to "all positive".

    The rule is score ≥ threshold. With `below` the score speaks for the negative class,
    and a case is positive when score < threshold.
    """

    thresholds: Array
    tp: Array
    fp: Array
    below: bool = False
    is_measurement: bool = False
    certainty: float = 1.0  # The score that means certain, which is 100 for percentages.
    # Positives and negatives that have no score. `counts` has them as wrong at every threshold.
    unanswered: tuple[Amount, Amount] = (0, 0)
    squares: "Curve | None" = None  # These two are as a matrix has them.
    strata: Strata = None

    @classmethod
    def of(cls, scores: Array, is_positive: Array, weights: Array | None = None) -> "Curve":
        if weights is None:
            return cls(*_points(*_sorted_with_classes(scores, is_positive)))
        order = np.argsort(scores)[::-1]
        order = order[weights[order] > 0]
        ordered, positive, weights = scores[order], is_positive[order], weights[order]
        is_last = np.append(ordered[:-1] != ordered[1:], np.ones(min(len(order), 1), bool))
        # Each class has its own sum, so that no rounding of the other's leaves a trace in it.
        tp, fp = (np.append(0, np.cumsum(weights * own)[is_last]) for own in (positive, ~positive))
        return cls(np.append(np.inf, ordered[is_last] + 0.0), tp, fp)

    def for_other_class(self) -> "Curve":
        """Returns the same decisions, seen with the other class as the positive one."""
        return Curve(
            self.thresholds[::-1],
            self.negatives - self.fp[::-1],
            self.positives - self.tp[::-1],
            not self.below,
            self.is_measurement,
            self.certainty,
            self.unanswered[::-1],
            None if self.squares is None else self.squares.for_other_class(),
            self.strata,
        )

    def __len__(self) -> int:
        return len(self.thresholds)

    @property
    def positives(self) -> Amount:
        return amount(self.tp[-1])

    @property
    def negatives(self) -> Amount:
        return amount(self.fp[-1])

    @lazy
    def scores(self) -> Array:
        """Returns the distinct scores; score i is the one passed between points i and i + 1."""
        return self.thresholds[:-1] if self.below else self.thresholds[1:]

    @lazy
    def score_range(self) -> tuple[float, float]:
        low, high = sorted((float(self.scores[0]), float(self.scores[-1])))
        return low, high

    @property
    def is_probability(self) -> bool:
        low, high = self.score_range
        return low >= 0 and high <= self.certainty and not self.is_measurement

    @property
    def possible_range(self) -> tuple[float, float]:
        return (0.0, self.certainty) if self.is_probability else self.score_range

    def index_at(self, threshold: float) -> int:
        if self.below:
            return int(np.searchsorted(self.thresholds, threshold))
        return len(self) - 1 - int(np.searchsorted(self.thresholds[::-1], threshold))

    def counts(self, points: int | slice | Array = slice(None)) -> Counts:
        kind = np.result_type(self.tp, np.int64)
        tp, fp = self.tp[points].astype(kind), self.fp[points].astype(kind)
        missed, false_alarms = self.unanswered
        tn = self.negatives - fp
        return Counts(tp, self.positives + missed - tp, fp + false_alarms, tn)

    def counts_at(self, threshold: float) -> Counts:
        return Counts(*map(amount, self.counts(self.index_at(threshold))))

    def matrix_at(self, threshold: float) -> Matrix:
        """Returns the counts with what their intervals need. The positive class comes first."""
        squares = None if self.squares is None else self.squares.matrix_at(threshold)
        return Matrix(("", ""), self.counts_at(threshold).table(), squares, self.strata)

    def shortest_threshold(self, index: int) -> float:
        """Returns the number with the fewest digits that gives this point."""
        return self.legible(float(self.thresholds[index]), least_digits=2)

    def legible(self, threshold: float, least_digits: int = 6) -> float:
        """Drops the last digits of a long number, as far as no case is called differently."""
        if np.isinf(threshold):
            return threshold
        index = self.index_at(threshold)
        for digits in range(least_digits, 17):
            rounded = float(Context(digits, ROUND_FLOOR).create_decimal(repr(threshold)))
            if self.index_at(rounded) == index:
                return rounded
        return threshold

    def steps(
        self, part: int = 0, parts: int = 1
    ) -> Iterator[tuple[Array, Array, Array, Array, Array]]:
        """Returns blocks of (score, positives at it, negatives at it, TP after it, FP after it).

        A score in percent comes as a probability.
        """
        for start in range(part * BLOCK, len(self) - 1, parts * BLOCK):
            tp = self.tp[start : start + BLOCK + 1].astype(np.float64)
            fp = self.fp[start : start + BLOCK + 1].astype(np.float64)
            scores = self.scores[start : start + BLOCK] / self.certainty
            yield scores, np.diff(tp), np.diff(fp), tp[1:], fp[1:]

    def outline(self, detail: int = 1000) -> Array:
        """Points for drawing: no rate changes by much more than 1/detail between neighbours."""
        last = len(self) - 1
        if last <= 10 * detail:
            return np.arange(last + 1)
        low, high = self.score_range
        by_score = np.searchsorted(
            self.thresholds if self.below else self.thresholds[::-1], np.linspace(low, high, detail)
        )
        picks = [by_score if self.below else last - by_score]
        for running in (self.tp, self.fp):
            levels = np.linspace(0, running[-1], detail).astype(running.dtype)
            picks.append(np.searchsorted(running, levels))
        # With the point before each, a large tie keeps both of its ends.
        picks += [points - 1 for points in picks]
        # Precision is touchy where few cases are positive, and NPV where few are negative.
        from_end = np.geomspace(1, last, int(detail * np.log(last))).astype(np.int64)
        picks += [from_end, last - from_end, np.array([0, last])]
        points = np.sort(np.clip(np.concatenate(picks), 0, last))
        return np.asarray(points[np.append(True, points[1:] > points[:-1])])


def in_halves(work: Callable[[P], R], halves: tuple[P, P], size: int) -> list[R]:
    """Runs the work on two threads if it is large, and never on more, or sums would depend on the machine."""
    if size <= BLOCK:
        return [work(half) for half in halves]
    with ThreadPoolExecutor(2) as threads:
        return list(threads.map(work, halves))


def _sorted_with_classes(scores: Array, is_positive: Array) -> tuple[Array, Array]:
    """Sorts from high to low, by one plain sort, which is several times quicker than an argsort.

    Floats of one sign sort as their bits do, and without the sign there is a bit for the class.
    """
    keys = np.asarray(scores, np.float64).view(np.uint64) << 1
    keys |= is_positive
    is_minus = np.signbit(scores)
    plus = len(keys) - int(np.count_nonzero(is_minus))
    if plus < len(keys):
        keys = np.concatenate((keys[~is_minus], keys[is_minus]))
    np.invert(keys[:plus], out=keys[:plus])
    for part in filter(len, (keys[:plus], keys[plus:])):
        part.partition(middle := len(part) // 2)
        in_halves(np.ndarray.sort, (part[:middle], part[middle:]), len(part))
    np.invert(keys[:plus], out=keys[:plus])
    positive = (keys.astype(np.uint8) & 1).view(bool)
    keys >>= 1
    ordered = keys.view(np.float64)
    ordered[plus:] *= -1
    return ordered, positive


def _points(descending: Array, positive: Array) -> tuple[Array, Array, Array]:
    """Returns each distinct score, and the positives and negatives at or above it."""
    is_last = np.ones(len(descending), dtype=bool)
    np.not_equal(descending[:-1], descending[1:], out=is_last[:-1])
    size = np.count_nonzero(is_last) + 1
    kind = np.int32  # A file has too few rows to overflow it.
    thresholds, tp, fp = np.empty(size), np.zeros(size, kind), np.zeros(size, kind)
    thresholds[0] = np.inf

    def fill(part: range) -> None:
        filled = 1 + int(np.count_nonzero(is_last[: part.start]))
        positives, cases = int(np.count_nonzero(positive[: part.start])), part.start
        for start in part:
            block = slice(start, start + BLOCK)
            scores, count = descending[block], int(np.count_nonzero(is_last[block]))
            found = np.cumsum(positive[block], dtype=kind)
            passed = np.arange(1, len(scores) + 1, dtype=kind)
            found += positives
            passed += cases
            # A mask is quick only where it is nearly all true.
            ends = is_last[block] if count > 0.95 * len(scores) else np.flatnonzero(is_last[block])
            points = slice(filled, filled + count)
            np.add(scores[ends], 0.0, out=thresholds[points])  # No negative zero.
            tp[points], fp[points] = found[ends], (passed - found)[ends]
            filled, positives, cases = points.stop, found[-1], passed[-1]

    starts = range(0, len(descending), BLOCK)
    in_halves(fill, (starts[: len(starts) // 2], starts[len(starts) // 2 :]), len(descending))
    return thresholds, tp, fp
