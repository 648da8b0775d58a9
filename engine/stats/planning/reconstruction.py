"""Finds every 2×2 table that gives some rounded figures.

With m positives and TP fixed, each figure's limits are linear in TN, so the tables that fit are a
run of TN, found in whole numbers. Eliminating TN first gives the few TP worth trying for each m.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import numpy as np

from engine.data.matrix import Array, Counts
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.planning.rounded_figures import QUOTIENTS, Printed, Rounded
from engine.system.progress import Progress
from engine.text import msg
from engine.text.errors import InputError

MOST_LISTED, MOST_TRIED = 1000, 5_000_000
RANGED = (*QUOTIENTS, "lr_pos", "lr_neg", "mcc")
_BLOCK, _NEAREST_LISTED = 1 << 16, 2


class Nearest(NamedTuple):
    """Holds a table that almost fits, and the figures that would have to change for it."""

    counts: Counts
    unfitted: tuple[Rounded, ...]


@dataclass(frozen=True)
class Reconstruction:
    count: int
    tables: tuple[Counts, ...]  # The first of them, by rising TP, FN and FP.
    ranges: dict[str, tuple[float, float]]  # Over all of them, of each metric that any has.
    is_truncated: bool = False  # They fit only if the figures were cut off, not rounded.
    # Where none fits: each figure without which the others do.
    suspects: tuple[str, ...] = ()
    nearest: tuple[Nearest, ...] = ()  # Where none fits. The smallest change comes first.


class _Limit(NamedTuple):
    """A limit holds where tn·TN + tp·TP + m·positives + rest ≥ 0."""

    tn: int
    tp: int
    m: int
    rest: int


class _Runs(NamedTuple):
    tp: Array
    m: Array
    first_tn: Array
    last_tn: Array

    def take(self, places: Array) -> "_Runs":
        return _Runs(*(column[places] for column in self))

    def counts(self, n: int, tn: Array) -> Counts:
        return Counts(self.tp, self.m - self.tp, n - self.m - tn, tn)


def reconstruct(printed: Printed, progress: Progress) -> Reconstruction:
    n, figures = printed.n, printed.figures()
    for is_truncated in (False, True):
        found = _gathered(n, _Search(n, figures, is_truncated), progress)
        if found.count:
            return replace(found, is_truncated=is_truncated)
    suspects = [
        each
        for each in (figures if len(figures) > 1 else ())
        if _Search(n, [other for other in figures if other != each], False).finds_any(progress)
    ]
    loosened = [[each] for each in suspects] or [list(figures)]
    near = (_nearest(n, figures, some, progress) for some in loosened)
    nearest = tuple(each for _, some in sorted(near, key=lambda pair: pair[0]) for each in some)
    return replace(found, suspects=tuple(each.metric for each in suspects), nearest=nearest)


def _nearest(
    n: int, figures: Sequence[Rounded], loosened: Sequence[Rounded], progress: Progress
) -> tuple[Fraction, list[Nearest]]:
    """Lets some figures stray by ever more of their last digit, until a table fits."""
    unit = min(each.unit for each in loosened)

    def search(steps: int) -> _Search:
        wider = [
            each._replace(unit=each.unit + 2 * steps * unit) if each in loosened else each
            for each in figures
        ]
        return _Search(n, wider, False)

    most = math.ceil(1 / unit)
    steps = bisect_left(range(most), True, key=lambda each: search(each).finds_any(progress))
    runs = next((each for each in search(steps).first_runs(progress) if len(each.tp)), None)
    tables = islice(_tables(n, runs), _NEAREST_LISTED) if runs else ()
    return steps * unit, [
        Nearest(each, tuple(figure for figure in loosened if not _gives(each, [figure], False)))
        for each in tables
    ]


def gives(counts: Counts, printed: Printed, is_truncated: bool) -> bool:
    return sum(counts) == printed.n and _gives(counts, printed.figures(), is_truncated)


def _gives(counts: Counts, figures: Sequence[Rounded], is_truncated: bool) -> bool:
    limits = _limits(int(sum(counts)), figures, is_truncated)
    terms = int(counts.tn), int(counts.tp), int(counts.tp + counts.fn), 1
    sums = (sum(a * b for a, b in zip(limit, terms, strict=True)) for limit in limits)
    return all(total >= 0 for total in sums)


def _limits(n: int, figures: Sequence[Rounded], is_truncated: bool) -> list[_Limit]:
    def at_least(weights: Array, least: int) -> _Limit:
        tp, fn, fp, tn = map(int, weights)
        return _Limit(tn - fp, tp - fn, fn - fp, fp * n - least)

    limits = [at_least(cell, 0) for cell in np.eye(4, dtype=int)]
    for figure in figures:
        part, whole = map(np.array, QUOTIENTS[figure.metric])
        low, high = figure.limits(is_truncated)
        limits += [
            at_least(whole, 1),
            at_least(low.denominator * part - low.numerator * whole, 0),
            at_least(high.numerator * whole - high.denominator * part, int(is_truncated)),
        ]
    return limits


class _Search:
    def __init__(self, n: int, figures: Sequence[Rounded], is_truncated: bool) -> None:
        self._n, self._limits = n, _limits(n, figures, is_truncated)
        self._first_tp, last_tp = self._tp_ranges()
        self._ends = np.cumsum(np.maximum(last_tp - self._first_tp + 1, 0))
        self.tries = int(self._ends[-1])

    def finds_any(self, progress: Progress) -> bool:
        return any(len(runs.tp) for runs in self.first_runs(progress))

    def first_runs(self, progress: Progress) -> Iterator[_Runs]:
        return islice(self.runs(progress), MOST_TRIED // _BLOCK)

    def runs(self, progress: Progress) -> Iterator[_Runs]:
        starts = np.append(0, self._ends[:-1])
        for start in range(0, self.tries, _BLOCK):
            progress.step(start / self.tries)
            turns = np.arange(start, min(start + _BLOCK, self.tries))
            m = np.searchsorted(self._ends, turns, "right")
            tp = self._first_tp[m] + turns - starts[m]
            first, last = np.zeros_like(m), self._n - m
            for limit in self._limits:
                rest = limit.tp * tp + limit.m * m + limit.rest
                if limit.tn > 0:
                    np.maximum(first, -(rest // limit.tn), out=first)
                elif limit.tn < 0:
                    np.minimum(last, rest // -limit.tn, out=last)
                else:
                    last[rest < 0] = -1
            yield _Runs(tp, m, first, last).take(np.flatnonzero(first <= last))

    def _tp_ranges(self) -> tuple[Array, Array]:
        """Returns a range for each m that is a little wider than need be: `runs` decides exactly."""
        free = {limit for limit in self._limits if not limit.tn}
        free.update(
            _Limit(*(a * -upper.tn + b * lower.tn for a, b in zip(lower, upper, strict=True)))
            for lower in self._limits
            for upper in self._limits
            if lower.tn > 0 > upper.tn
        )
        m = np.arange(self._n + 1.0)
        first, last = np.zeros_like(m), m.copy()
        for limit in free:
            scale = abs(limit.tp) or abs(limit.m) or abs(limit.rest) or 1
            slope, offset = limit.m / scale, limit.rest / scale
            rest = slope * m + (offset + 1e-9 * (abs(slope) * self._n + abs(offset)))
            if limit.tp > 0:
                np.maximum(first, -rest, out=first)
            elif limit.tp < 0:
                np.minimum(last, rest, out=last)
            else:
                last[rest < 0] = -1
        return np.ceil(first.clip(max=self._n + 1)).astype(int), np.floor(last.clip(-1)).astype(int)


def _gathered(n: int, search: _Search, progress: Progress) -> Reconstruction:
    if search.tries > MOST_TRIED:
        raise InputError(
            msg(
                "With {n} cases, these figures leave more than {most} possibilities to try. Add another figure, such as the share of positives.",
                n=n,
                most=MOST_TRIED,
            )
        )
    count, ranges = 0, dict[str, tuple[float, float]]()
    listed = _Runs(*np.zeros((4, 0), int))
    for runs in search.runs(progress):
        count += int((runs.last_tn - runs.first_tn + 1).sum())
        _widen(ranges, n, runs)
        both = _Runs(*map(np.concatenate, zip(listed, runs, strict=True)))
        listed = both.take(np.argsort(both.tp, kind="stable")[:MOST_LISTED])
    in_order = {name: ranges[name] for name in RANGED if name in ranges}
    return Reconstruction(count, tuple(islice(_tables(n, listed), MOST_LISTED)), in_order)


def _tables(n: int, runs: _Runs) -> Iterator[Counts]:
    for tp, m, first, last in zip(*(column.tolist() for column in runs), strict=True):
        yield from (Counts(tp, m - tp, n - m - tn, tn) for tn in range(last, first - 1, -1))


def _widen(ranges: dict[str, tuple[float, float]], n: int, runs: _Runs) -> None:
    """Each metric moves one way along a run. It can be 0/0 only where TN or FP is 0."""
    is_edge = (runs.first_tn == 0) | (runs.last_tn == n - runs.m)
    edges = runs.take(np.flatnonzero(is_edge & (runs.first_tn < runs.last_tn)))
    ends = (
        runs.counts(n, runs.first_tn),
        runs.counts(n, runs.last_tn),
        edges.counts(n, edges.first_tn + 1),
        edges.counts(n, edges.last_tn - 1),
    )
    counts = Counts(*map(np.concatenate, zip(*ends, strict=True))).floats()
    for name in RANGED:
        formula = MATRIX_METRICS[name].formula
        assert formula
        values = formula.evaluate(counts)
        values = values[~np.isnan(values)]
        if len(values):
            low, high = ranges.get(name, (math.inf, -math.inf))
            ranges[name] = min(low, float(values.min())), max(high, float(values.max()))
