"""Intervals for cells that are sums of sampling weights.

Each cell is taken for a gamma variable with the mean and the variance of its sum, plus half a
case of the heaviest kind that could have fallen in it unseen. With equal weights that is the
usual posterior.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.data.curve import Curve
from engine.data.matrix import Array, Counts, Matrix, Strata
from engine.stats.intervals.methods import DRAWS, SEED, IntervalRule, dirichlet_draws, wilson
from engine.stats.metrics.formula import Formula, Operation
from engine.system.lazy import kept
from engine.text import msg

NEEDS_EQUAL_WEIGHTS = msg(
    "The cases are weighted, so intervals and tests that need equal weights are left out."
)
NO_WEIGHTED_FORM = msg("It has no interval, as none is reliable for weighted cases.")


class Gamma(NamedTuple):
    shape: Array
    scale: Array

    @classmethod
    def of(cls, sums: Array, squares: Array, unseen: Array, part: Array | float = 0.5) -> "Gamma":
        """Adds that `part` of a case whose weight is `unseen`."""
        mean, variance = sums + part * unseen, squares + part * unseen**2
        scale = typical_weight(mean, variance)
        return cls(typical_weight(scale, mean), scale)

    def draws(self, seed: int = SEED, draws: int = DRAWS) -> Array:
        # Rounded, so that scaling the weights cannot change the order in which the cells are drawn.
        shapes = np.round(self.shape, 8)
        return np.asarray(dirichlet_draws(shapes, seed, draws) * self.scale[..., None])


class WeightedShare(NamedTuple):
    """Holds a part and the rest of its whole."""

    value: Array
    part: Gamma
    rest: Gamma

    def limits(self, rule: IntervalRule) -> tuple[Array, Array]:
        """Takes the usual interval for the cases that each side is worth, and weighs its odds."""
        part, rest = self._worth
        low, high = map(self._weighed, rule.proportion(part, part + rest))
        return np.fmin(low, self.value), np.fmax(high, self.value)

    def reach(self, z: float, side: int) -> float:
        """Returns how far Wilson's limit at z lies above (side 1) or below (−1) the estimate.

        It has the continuity correction.
        """
        part, rest = self._worth
        limit = self._weighed(
            wilson(np.clip(part + side / 2, 0, part + rest), part + rest, z)[side > 0]
        )
        return max(side * float(limit - self.value), 0.0)

    @property
    def _worth(self) -> tuple[Array, Array]:
        part, rest = (np.round(np.maximum(g.shape - 0.5, 0), 9) for g in (self.part, self.rest))
        return part, rest

    def _weighed(self, share: Array) -> Array:
        part = self.part.scale * share
        with np.errstate(invalid="ignore"):
            return np.asarray(part / (part + self.rest.scale * (1 - share)))


@dataclass(frozen=True)
class WeightedCounts:
    """Holds four sums of weights, or four arrays of them, with the sums of their squares."""

    sums: Counts
    squares: Counts
    strata: Strata = None
    known_unseen: Counts | None = (
        None  # The weights of unseen cases, as a larger sample shows them.
    )

    @classmethod
    def of(cls, matrix: Matrix, positive: int) -> "WeightedCounts":
        assert matrix.squares
        return cls(
            matrix.against_rest(positive), matrix.squares.against_rest(positive), matrix.strata
        )

    @property
    def unseen(self) -> Counts:
        """Returns for each cell the larger of the typical weights of its row and of its column."""
        if self.known_unseen:
            return self.known_unseen
        sums, squares = np.array(self.sums.floats()), np.array(self.squares.floats())
        by_row, by_column = (
            typical_weight(sums + sums[beside], squares + squares[beside])
            for beside in ([1, 0, 3, 2], [2, 3, 0, 1])
        )
        unseen = np.maximum(by_row, by_column)
        if self.strata == "predicted":
            unseen = by_column
        elif self.strata == "actual":  # With no mistake, the weights could as well be by call.
            unseen = np.where(sums[1] + sums[2] > 0, by_row, unseen)
        overall = typical_weight(sums.sum(axis=0), squares.sum(axis=0))
        return Counts(*np.where(unseen > 0, unseen, overall))

    def draws(self, seed: int) -> Counts:
        cells = (np.array(each.floats()) for each in (self.sums, self.squares, self.unseen))
        return Counts(*Gamma.of(*cells).draws(seed))

    def share(self, formula: Formula | None) -> WeightedShare:
        """Takes a quotient of two sums of cells."""
        assert isinstance(formula, Operation)
        each_cell = Counts(*np.eye(4))
        in_part, in_whole = (side.evaluate(each_cell) > 0 for side in (formula.left, formula.right))
        sums, squares, unseen = (
            np.array(c.floats()) for c in (self.sums, self.squares, self.unseen)
        )
        part, rest = (
            Gamma.of(sums[own].sum(axis=0), squares[own].sum(axis=0), unseen[own].max(axis=0))
            for own in (in_part, in_whole & ~in_part)
        )
        return WeightedShare(formula.evaluate(self.sums), part, rest)


def typical_weight(sums: Array, squares: Array) -> Array:
    """Returns Σw²/Σw, the weight of the case that a member of the population is stood for by."""
    return np.asarray(squares / np.where(sums > 0, sums, np.inf))


def p_of_shortfall(own: WeightedShare, other: WeightedShare) -> float:
    """Returns the p at which Newcombe's interval for `own` being lower just reaches 0.

    It is two-sided: with a few heavy cases, a one-sided one is too often small.
    """
    gap, plausible, beyond = float(other.value - own.value), 0.0, 38.0
    if gap <= 0:
        return 1.0
    for _ in range(30):
        z = (plausible + beyond) / 2
        is_clear = gap > math.hypot(own.reach(z, 1), other.reach(z, -1))
        plausible, beyond = (z, beyond) if is_clear else (plausible, z)
    return math.erfc(plausible / math.sqrt(2))


def many_class_draws(matrix: Matrix, seed: int, draws: int) -> list[Array]:
    """Returns tables in which the unseen cases are all right, and tables in which they are wrong.

    One prior for both would pull every figure of many classes the same way, and so miss.
    """
    assert matrix.squares
    sums, squares = matrix.counts, matrix.squares.counts
    by_row = typical_weight(matrix.row_totals, matrix.squares.row_totals)[:, None]
    by_column = typical_weight(matrix.column_totals, matrix.squares.column_totals)
    unseen = {"actual": by_row, "predicted": by_column, None: np.maximum(by_row, by_column)}
    occurs = matrix.row_totals + matrix.column_totals > 0
    is_right, cells = np.eye(matrix.size, dtype=bool), occurs[:, None] & occurs
    parts = is_right * cells / 2, ~is_right * cells / (2 * max(int(occurs.sum()) - 1, 1))
    gammas = (Gamma.of(sums, squares, unseen[matrix.strata], part) for part in parts)
    return [np.moveaxis(each.draws(seed, draws), -1, 0) for each in gammas]


def _placements(curve: Curve) -> tuple[Array, Array]:
    """Returns those of a positive and of a negative at each step of the curve."""
    tp, fp = curve.tp / curve.positives, curve.fp / curve.negatives
    return 1 - (fp[:-1] + fp[1:]) / 2, (tp[:-1] + tp[1:]) / 2


@kept
def weighted_auc_variance(curve: Curve, auc: float) -> float:
    """Returns DeLong's, with each case's part weighed as a survey's is."""
    assert curve.squares is not None
    sides = (curve.squares.tp, curve.positives), (curve.squares.fp, curve.negatives)
    return sum(
        float(np.diff(squares) @ (placement - auc) ** 2) / total**2
        for placement, (squares, total) in zip(_placements(curve), sides, strict=True)
    )


@kept
def cases_behind_weighted_auc(curve: Curve, auc: float) -> float:
    """Returns how many independent cases a weighted ROC AUC is worth. Both classes must occur.

    To DeLong's variance it adds, for each class, half a case that is as heavy as those at its score.
    """
    assert curve.squares is not None
    tp, fp = curve.tp / curve.positives, curve.fp / curve.negatives
    placements = _placements(curve)
    squares = np.diff(curve.squares.tp), np.diff(curve.squares.fp)
    sums, totals = np.diff(curve.tp + curve.fp), (curve.positives, curve.negatives)
    heavy = typical_weight(sums, squares[0] + squares[1])
    variance, most, centre = 0.0, 0.0, auc
    for placement, own, total, other in zip(placements, squares, totals, (fp, tp), strict=True):
        pulls, typical = placement - auc, float(own.sum()) / total
        unseen = (np.full(len(pulls), typical) if curve.strata == "actual" else heavy) / total
        variance += float(own @ pulls**2 / total**2 + 0.5 * np.diff(other) @ (unseen * pulls) ** 2)
        centre += float(0.5 * np.diff(other) @ (np.minimum(unseen, 1) * pulls)) / 2
        most += total / typical
    return min(max(centre * (1 - centre), 1 / most) / variance, most) if variance else most
