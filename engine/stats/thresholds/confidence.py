"""The least confidence at which a case is answered, for a floor on the accuracy of the answers.

On a curve of confidences, the right answers are the positives. Accuracy is then its precision.
"""

from dataclasses import replace

import numpy as np

from engine.data.curve import Curve
from engine.data.matrix import Array, Counts
from engine.stats.thresholds.search import Aim, Search
from engine.text import Figure, msg
from engine.text.errors import InputError


def answered_and_right(counts: Counts) -> tuple[Array, Array]:
    """Returns the share of the cases that are answered, and the accuracy among those."""
    c = counts.floats()
    with np.errstate(invalid="ignore"):
        return (c.tp + c.fp) / sum(c), c.tp / (c.tp + c.fp)


def least_confidence(curve: Curve, search: Search) -> float:
    """Returns the one that answers the most cases."""
    goal = search.goal
    by_precision = Search(replace(goal, kind=Aim.MIN_PRECISION), search.error_costs, search.rule)
    reached = by_precision.floored_values(curve, slice(None))
    meeting = np.flatnonzero(reached[1:] >= goal.limit - 1e-12) + 1
    if len(meeting):
        return float(curve.thresholds[meeting[-1]])
    assert goal.target
    near = (
        msg("No threshold can prove {goal}. The best that can be proven is {value}.")
        if goal.assured
        else msg("No limit on the confidence gives {goal}. The nearest is {value}.")
    )
    best = float(np.nanmax(reached))
    value = Figure(1 - best if goal.as_errors else best, "answered")
    raise InputError(near.fill(goal=goal.target.text, value=value))
