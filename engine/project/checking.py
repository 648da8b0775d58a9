"""Weights from how many cases got each call in all, and how many of those were checked."""

from collections.abc import Sequence

import numpy as np

from engine.data.matrix import Array, Matrix, Strata
from engine.text import Figure, Message, msg
from engine.text.messages import shorten

NONE_CHECKED = msg(
    "Among these cases, one of the calls was never checked, so nothing can be estimated. Check some of those."
)

_NAME = 24


def totals_of(called: Sequence[float | None], checked: Array) -> Array:
    """A call with no total was checked in full."""
    given = np.array(called, np.float64)
    return np.where(np.isnan(given), checked, given)


def why_no_estimate(called: Sequence[float | None], seen: Matrix) -> Message | None:
    checked, totals = seen.column_totals, totals_of(called, seen.column_totals)
    names = [shorten(label, _NAME) for label in seen.labels]
    for name, total, cases in zip(names, totals.tolist(), checked.tolist(), strict=True):
        if total and not cases:
            return msg(
                "None of the {all} called “{name}” was checked, so nothing can be estimated. Check some of them.",
                all=Figure(total, "amount"),
                name=name,
            )
        # Areas may be smaller numbers than the counts, but then every class has one.
        if total < cases and (not total or any(checked[[each is None for each in called]])):
            return msg(
                "The total called “{name}” is less than the {n} that were checked. If it is an area, give one for every class.",
                name=name,
                n=cases,
            )
    return None


def are_cases(totals: Array, weights: Array) -> bool:
    """Whether the totals could be numbers of cases, and need not be areas."""
    return bool((totals % 1 == 0).all() and (weights[weights > 0] > 0.999).all())


def strata_of(seen: Matrix, sums: Matrix, squares: Matrix, is_checked: bool) -> Strata:
    """Returns the side of the matrix on which each class has one weight, if there is one."""
    totals = [each.counts.sum(axis=0 if is_checked else 1) for each in (seen, sums, squares)]
    if not np.allclose(totals[0] * totals[2], totals[1] ** 2, rtol=1e-9, atol=0):
        return None
    return "predicted" if is_checked else "actual"
