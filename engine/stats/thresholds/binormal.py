"""The trade-off that four counts suggest, if scores are bell-shaped and of equal spread.

Half a case is added to each cell to find the separation, and taken off again along the curve, so
that it passes through the counts themselves.
"""

import math
from functools import lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from engine.data.matrix import Array, Counts
from engine.stats.thresholds.search import Search
from engine.system.lazy import lazy

_BELL = NormalDist()
_DRAWN_POINTS = 120


class BinormalCurve:
    """A point on it is named by how many positives it finds."""

    def __init__(self, own: Counts) -> None:
        self.own, self.positives, self.negatives = own, own.tp + own.fn, own.fp + own.tn
        self._z_found, self._z_false = _z(own.tp, self.positives), _z(own.fp, self.negatives)
        self.separation = self._z_found - self._z_false  # d′

    @property
    def error(self) -> float:
        """Returns the separation's standard error, by the delta method."""
        sides = (self._z_found, self.positives), (self._z_false, self.negatives)
        return math.sqrt(sum(_below(z) * _below(-z) / (n * _BELL.pdf(z) ** 2) for z, n in sides))

    def at(self, found: int) -> Counts:
        if found == self.own.tp:
            return self.own
        false = round(float(self._false_alarms([self.place_of(found)])[0]))
        false = min(false, self.negatives)
        return Counts(found, self.positives - found, false, self.negatives - false)

    def place_of(self, found: int) -> float:
        """Returns how far the threshold lies below the positives' mean, in standard deviations."""
        return _z(found, self.positives)

    def found_at(self, place: float) -> int:
        return min(max(round(_below(place) * (self.positives + 1) - 0.5), 0), self.positives)

    @lazy
    def places(self) -> Array:
        """They run from finding none to finding all. The own counts are among them."""
        end = self.place_of(self.positives)
        return np.sort(np.append(np.linspace(-end, end, _DRAWN_POINTS), self._z_found))

    def line(self, shift: float = 0.0) -> Counts:
        """Returns unrounded counts at `places`, with the separation changed by `shift`."""
        return self._counts(self._found, self._false_alarms(self.places - shift))

    def whole_line(self, shift: float = 0.0) -> Counts:
        """Continues the line on to the end at which every case is called positive."""
        end = self.positives, 0, self.negatives, 0
        return Counts(*map(np.append, self.line(shift), end))

    def candidates(self, most: int) -> Array:
        """Returns every number found, or for many cases a spread of them."""
        if self.positives <= most:
            return np.arange(self.positives + 1)
        end = self.place_of(self.positives)
        spread = _cases_below(np.linspace(-end, end, most), self.positives).round()
        return np.unique(np.append(spread.astype(np.int64), self.own.tp))

    def expected(self, found: Array) -> Counts:
        places = np.array([self.place_of(each) for each in found.tolist()])
        return self._counts(found.astype(np.float64), self._false_alarms(places))

    def best(self, search: Search, most: int = 5000) -> int | None:
        """Returns how many are found where the goal is best met. None if it is met nowhere."""
        at_floor = min(math.ceil(search.goal.limit * self.positives - 1e-9), self.positives)
        found = np.unique(np.append(self.candidates(most), at_floor))
        expected = self.expected(found)
        whole = search.merit(self._counts(expected.tp, expected.fp.round()))
        if whole.max() == -np.inf:
            return None
        # Judged before rounding, which would favour a point that is merely rounded down.
        merit = np.where(whole > -np.inf, search.merit(expected), -np.inf)
        best = int((merit if merit.max() > -np.inf else whole).argmax())
        is_gain = whole[best] > whole[found == self.own.tp][0]
        return int(found[best]) if is_gain else int(self.own.tp)

    @lazy
    def _found(self) -> Array:
        return _cases_below(self.places, self.positives)

    def _false_alarms(self, places: ArrayLike) -> Array:
        return _cases_below(np.asarray(places) - self.separation, self.negatives)

    def _counts(self, found: Array, false: Array) -> Counts:
        return Counts(found, self.positives - found, false, self.negatives - false)


@lru_cache(maxsize=4)
def likely_through(counts: Counts) -> BinormalCurve | None:
    """Returns the same curve throughout a drag, or None unless each class occurs and is called."""
    c = counts
    return (
        BinormalCurve(counts) if all((c.tp + c.fn, c.fp + c.tn, c.tp + c.fp, c.fn + c.tn)) else None
    )


def _z(part: int, whole: int) -> float:
    # From the nearer tail: a share just under 1 has lost its digits.
    z = _BELL.inv_cdf((min(part, whole - part) + 0.5) / (whole + 1))
    return z if part <= whole - part else -z


def _below(z: float) -> float:
    return math.erfc(-z / math.sqrt(2)) / 2


def _cases_below(places: Array, whole: int) -> Array:
    shares = np.fromiter(map(math.erfc, (places / -math.sqrt(2)).tolist()), np.float64) / 2
    cases = shares * (whole + 1) - 0.5
    return np.where(cases < 1e-9, 0.0, np.minimum(cases, whole))
