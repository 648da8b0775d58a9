"""The intervals that a journal can cite. Each gives None where it would have no width."""

import math
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from engine.data.matrix import Array, Matrix
from engine.stats.intervals.methods import RESAMPLES, SEED, IntervalRule
from engine.stats.metrics.records import Metric

Limits: TypeAlias = tuple[float, float]

MOST_RESAMPLED_CLASSES = 30
KAPPA_POWERS = {"kappa": 0, "kappa_linear": 1, "kappa_quadratic": 2}
STEP = 1e-5  # The share of a cell by which it is moved to find a gradient.
_ROUNDING = 1e-24


def normal_limits(
    value: float, variance: float, z: float, bounds: Limits = (0, 1)
) -> Limits | None:
    if not _ROUNDING < variance < math.inf:
        return None
    reach = z * math.sqrt(variance)
    return float(max(value - reach, bounds[0])), float(min(value + reach, bounds[1]))


def logit_limits(share: float, variance: float, z: float) -> Limits | None:
    if not (0 < share < 1 and _ROUNDING < variance < math.inf):
        return None
    shrunk = math.exp(-z * math.sqrt(variance) / (share * (1 - share)))
    low = share * shrunk / (share * shrunk + 1 - share)
    return low, share / (share + (1 - share) * shrunk)


def transformed_limits(
    metric: Metric, value: float, variance: float, rule: IntervalRule
) -> Limits | None:
    """Takes a share on the logit scale and a ratio on the log scale."""
    if metric.scale == "share":
        return logit_limits(value, variance, rule.z)
    if metric.scale == "ratio":
        return rule.of_ratio(value, variance / value**2) if variance > _ROUNDING else None
    return normal_limits(value, variance, rule.z, metric.bounds)


def kappa_limits(table: Array, metric: Metric, kappa: float, z: float) -> Limits | None:
    """Returns those of Fleiss, Cohen and Everitt (1969)."""
    total, places = float(table.sum()), np.arange(len(table))
    steps, power = np.abs(places[:, None] - places) / (len(table) - 1), KAPPA_POWERS[metric.id]
    agreement = 1 - steps**power if power else np.eye(len(table))
    shares = table / total
    rows, columns = shares.sum(axis=1), shares.sum(axis=0)
    of_row, of_column = (agreement * columns).sum(axis=1), (agreement * rows[:, None]).sum(axis=0)
    pulls = agreement - (of_row[:, None] + of_column) * (1 - kappa)
    spread = float((shares * (pulls - (shares * pulls).sum()) ** 2).sum())
    unlike = float((rows[:, None] * columns * (1 - agreement)).sum())
    return normal_limits(kappa, spread / (total * unlike**2), z, (-1, 1))


def resampled(cases: Array, seed: int = SEED) -> Array:
    """Returns a row of counts for each bootstrap sample of the cases in some cells."""
    total, order = int(cases.sum()), np.argsort(cases, kind="stable")
    drawn = np.empty((RESAMPLES, len(cases)))
    # In order of size, so that reordering the classes leaves the limits as they were.
    drawn[:, order] = np.random.default_rng(seed).multinomial(
        total, cases[order] / total, RESAMPLES
    )
    return drawn


def tables_of(drawn: Array, cells: Iterable[Array], classes: int) -> Array:
    """Lays each row of counts out as a matrix. `cells` are their actual and predicted classes."""
    tables = np.zeros((len(drawn), classes, classes))
    actual, predicted = cells
    np.add.at(np.moveaxis(tables, 0, -1), (actual, predicted), drawn.T)
    return tables


def percentile_limits(draws: Array, value: float, rule: IntervalRule) -> Limits | None:
    if np.isnan(draws).mean() > rule.tail:
        return None
    low, high = rule.of_draws(draws, value)
    return (low, high) if high - low > 1e-12 else None


def weighted_variance(matrix: Matrix, gradient: Array) -> float:
    """Returns the delta method's variance of a figure with this gradient in the weighted cells.

    A checked sample has that of Begg and Greenes (1983). With more classes, or with areas, the
    totals are taken as known, which gives that of Olofsson et al. (2014).
    """
    assert matrix.squares
    spread = (gradient**2 * matrix.squares.counts).sum(axis=0)
    if matrix.strata != "predicted":
        return float(spread.sum())
    is_called = matrix.column_totals > 0
    totals, pulls = (
        matrix.column_totals[is_called],
        (gradient * matrix.counts).sum(axis=0)[is_called],
    )
    checked = np.round(totals**2 / matrix.squares.column_totals[is_called])
    within = spread[is_called] - pulls**2 / checked
    if is_begg_greenes(matrix):
        return float((within + pulls**2 / totals).sum())
    return float((within * checked / (checked - 1)).sum()) if checked.min() > 1 else math.nan


def is_begg_greenes(matrix: Matrix) -> bool:
    assert matrix.squares
    totals = matrix.column_totals
    are_cases = (
        np.allclose(totals, totals.round())
        and (matrix.squares.column_totals >= 0.999 * totals).all()
    )
    return bool(matrix.size == 2 and matrix.strata == "predicted" and are_cases)


def weighted_method(matrix: Matrix) -> str:
    if matrix.strata != "predicted":
        return "linearised"
    return "begg_greenes" if is_begg_greenes(matrix) else "olofsson"
