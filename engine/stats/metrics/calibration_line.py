"""The logistic regression of the outcome on the log odds that a model states."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.data.curve import BLOCK, Curve, in_halves
from engine.data.matrix import Array
from engine.system.lazy import kept

# A long curve's log odds are pooled this finely, which moves a result by about a millionth.
_BINS_A_UNIT = 256
_MOST_STEPS = 100


@dataclass(frozen=True)
class Coefficient:
    value: float
    error: float


@dataclass(frozen=True)
class CalibrationLine:
    """A coefficient is None where it has no finite estimate."""

    slope: Coefficient | None
    intercept: Coefficient | None  # With the slope held at 1.
    left_out: int  # Cases with a probability of 0 or 1, which has no log odds.


@kept
def calibration_line(curve: Curve) -> CalibrationLine:
    halves = in_halves(partial(_log_odds, curve), (0, 1), len(curve))
    (ill, ill_cases), (well, well_cases) = map(np.hstack, zip(*halves, strict=True))
    stated, weights = np.append(ill, well), np.append(ill_cases, well_cases)
    left_out = round(curve.positives + curve.negatives - weights.sum())
    if not (len(ill) and len(well)):
        return CalibrationLine(None, None, left_out)
    outcome, ones = np.arange(len(stated)) < len(ill), np.ones(len(stated))
    intercept = _last_coefficient(ones[None], stated, outcome, weights)
    slope = None
    if ill.min() < well.max() and well.min() < ill.max():
        centred = stated - np.average(stated, weights=weights)
        slope = _last_coefficient(np.array([ones, centred]), 0 * ones, outcome, weights)
    return CalibrationLine(slope, intercept, left_out)


def _log_odds(curve: Curve, half: int) -> list[Array]:
    """Returns, for the positives and then the negatives: log odds, and the cases at each."""
    sides: tuple[list[Array], ...] = [np.empty((2, 0))], [np.empty((2, 0))]
    for score, *cases, _, _ in curve.steps(half, 2):
        with np.errstate(divide="ignore"):
            odds = np.log((1 - score) / score if curve.below else score / (1 - score))
        is_finite = np.isfinite(odds)
        odds[~is_finite] = 0
        bins = np.floor(odds * _BINS_A_UNIT) if len(curve) > BLOCK else odds
        starts = np.flatnonzero(np.append(True, bins[1:] != bins[:-1]))
        for side, at_score in zip(sides, cases, strict=True):
            at_score *= is_finite
            pooled, sums = (np.add.reduceat(each, starts) for each in (at_score, at_score * odds))
            means = sums / np.maximum(pooled, 1) if len(curve) > BLOCK else odds[starts]
            side.append(np.array([means, pooled])[:, pooled > 0])
    return [np.hstack(side) for side in sides]


def _last_coefficient(
    columns: Array, offset: Array, outcome: Array, weights: Array
) -> Coefficient | None:
    """Fits it by Newton's method, with a step halved until it is a gain."""
    sign = np.where(outcome, 1.0, -1.0)

    def surprises(at: Array) -> Array:
        return np.asarray(np.logaddexp(0, -sign * (offset + at @ columns)))

    fitted = np.zeros(len(columns))
    each = surprises(fitted)
    for _ in range(_MOST_STEPS):
        missed = -np.expm1(-each)
        information = (columns * (weights * missed * np.exp(-each))) @ columns.T
        if not np.linalg.det(information) > 1e-250:
            return None
        covariance = np.linalg.inv(information)
        step = covariance @ (columns @ (weights * sign * missed))
        if np.abs(step).max() < 1e-9 * (1 + np.abs(fitted).max()):
            return Coefficient(float(fitted[-1] + step[-1]), float(np.sqrt(covariance[-1, -1])))
        loss = weights @ each
        while weights @ (each := surprises(fitted + step)) > loss * (1 + 1e-12):
            step /= 2
        fitted += step
    return None
