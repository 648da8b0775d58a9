"""Searches the levels of some columns, and pairs of them, for more errors than their classes explain."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from engine.data.matrix import Array
from engine.system.progress import Progress

SHUFFLES = 999
LEAST_P = 1 / (SHUFFLES + 1)
LEVEL = 0.04  # A little under 5%, so that false alarms stay under 5% in any long run.
LEAST_CASES = 20
MOST_PAIRED = 24

Terms: TypeAlias = tuple[tuple[int, int], ...]  # One or two of (facet, level).


@dataclass(frozen=True)
class Facet:
    """Holds one way to divide the cases."""

    column: str  # Two facets of one column are not paired.
    codes: Array


@dataclass(frozen=True)
class Candidate:
    terms: Terms
    actual: int | None  # The class whose errors are counted; None is all.
    evidence: float
    rivals: int  # How many candidates it is the best of.
    p: float | None


def evidence(observed: Array, expected: Array, errors: Array) -> Array:
    """Returns G. By chance it is reached with a probability of at most exp(−G), which is Chernoff's bound."""
    rest = errors - observed
    with np.errstate(divide="ignore", invalid="ignore"):
        elsewhere = np.where(rest > 0, rest * np.log(rest / (errors - expected)), 0)
        return np.where(observed > expected, observed * np.log(observed / expected) + elsewhere, 0)


def excess(cases: Array, wrong: Array, all_cases: Array, all_wrong: Array) -> tuple[float, float]:
    """Returns, from counts by class: a slice's G, and how many times the others' errors it makes."""
    observed, errors = wrong.sum(dtype=float), all_wrong.sum(dtype=float)
    expected = (cases * (all_wrong / np.maximum(all_cases, 1))).sum()
    if not observed > expected > 0:
        return 0.0, 1.0
    elsewhere = (errors - observed) / (errors - expected)
    ratio = observed / expected / elsewhere if elsewhere else math.inf
    return float(evidence(*map(np.asarray, (observed, expected, errors)))), float(ratio)


def search(
    facets: Sequence[Facet],
    actual: Array,
    is_wrong: Array,
    generator: np.random.Generator | None,
    progress: Progress,
) -> Iterator[Candidate]:
    """Returns the worst slice, then the worst among the other cases, and so on: its overlaps are no news.

    With a generator they are tested, and end at the first that chance explains.
    """
    left = np.argsort(actual, kind="stable")
    while is_wrong[left].any():
        pool = _Pool([Facet(f.column, f.codes[left]) for f in facets], actual[left], is_wrong[left])
        if (best := pool.best(generator, progress)) is None:
            return
        yield best
        inside = [facets[facet].codes[left] == level for facet, level in best.terms]
        left = left[~np.logical_and.reduce(inside)]


class _Pool:
    """Holds the candidates among some cases, which are in order of their class."""

    def __init__(self, facets: Sequence[Facet], actual: Array, is_wrong: Array) -> None:
        self._actual, self._wrong = actual, np.flatnonzero(is_wrong)
        self._terms: list[Terms] = [()]  # Candidate 0 takes the cases of slices that are too small.
        pairs = itertools.combinations(range(min(len(facets), MOST_PAIRED)), 2)
        ways = [(place,) for place in range(len(facets))]
        chosen = [*ways, *(p for p in pairs if facets[p[0]].column != facets[p[1]].column)]
        # For each case, the candidate that it is in for each facet and each pair.
        self._members = np.empty((len(actual), len(chosen)), np.int32)
        for column, places in enumerate(chosen):
            self._members[:, column] = self._enlisted(facets, places)
        errors = np.bincount(actual, is_wrong)
        rates = (errors / np.maximum(np.bincount(actual), 1))[actual]
        # With two classes, a few misses would be lost among many false alarms: each is also counted alone.
        self._classes = np.flatnonzero(errors).tolist() if len(errors) == 2 and errors.all() else []
        parts = [slice(None), *(actual == each for each in self._classes)]
        self._expected = np.array([self._summed(part, rates[part]) for part in parts])
        self._errors = np.array([errors.sum(), *errors[self._classes]])[:, None]
        self._first_errors = int(errors[0])

    def best(self, generator: np.random.Generator | None, progress: Progress) -> Candidate | None:
        found = self._evidence(self._wrong)
        # Of equal slices, the first has the fewest conditions.
        place, row = divmod(int(found.T.round(9).argmax()), len(found))
        most, p = float(found[row, place]), None
        if most <= 0 or (generator and (p := self._p(most, generator, progress)) >= LEVEL):
            return None
        return Candidate(self._terms[place], [None, *self._classes][row], most, found.size, p)

    def _enlisted(self, facets: Sequence[Facet], places: tuple[int, ...]) -> Array:
        codes = [facets[place].codes for place in places]
        shape = [int(each.max()) + 1 for each in codes]
        cells = np.ravel_multi_index(codes, shape)
        sizes = np.bincount(cells)
        kept = np.flatnonzero((sizes >= LEAST_CASES) & (sizes < len(cells)))
        numbers = np.zeros(len(sizes), np.int32)
        numbers[kept] = len(self._terms) + np.arange(len(kept))
        levels = np.transpose(np.unravel_index(kept, shape)).tolist()
        self._terms += [tuple(zip(places, each, strict=True)) for each in levels]
        return np.asarray(numbers[cells])

    def _summed(self, part: slice | Array, values: Array) -> Array:
        members = self._members[part]
        return np.bincount(members.ravel(), np.repeat(values, members.shape[1]), len(self._terms))

    def _evidence(self, wrong: Array) -> Array:
        """Returns G for each way to count errors and each candidate, if these cases were the wrong ones."""
        parts = np.split(wrong, [self._first_errors]) if self._classes else [wrong]
        counts = [np.bincount(self._members[p].ravel(), minlength=len(self._terms)) for p in parts]
        observed = np.array([sum(counts), *counts] if self._classes else counts, float)
        observed[:, 0] = 0
        return np.nan_to_num(evidence(observed, self._expected, self._errors), posinf=0)

    def _p(self, most: float, generator: np.random.Generator, progress: Progress) -> float:
        """The shuffling stops once its verdict is certain."""
        if self._expected.size * math.exp(-most) < LEAST_P:  # Chernoff’s bound settles it.
            return LEAST_P
        reached = 1
        for _ in range(SHUFFLES):
            progress.step()
            shuffled = np.argsort(self._actual + generator.random(len(self._actual)))
            reached += bool(self._evidence(shuffled[self._wrong]).max() >= most - 1e-9)
            if reached * LEAST_P >= LEVEL:
                break
        return reached * LEAST_P
