"""The narrowest grey zone that keeps a floor on recall and a floor on specificity."""

from bisect import bisect_left

from engine.data.curve import Curve
from engine.stats.intervals.methods import IntervalRule
from engine.stats.metrics.records import in_a_sentence
from engine.stats.thresholds.costs import ErrorCosts
from engine.stats.thresholds.search import FLOORED, Aim, Goal, Search
from engine.text import Figure, msg
from engine.text.errors import InputError


def narrowest_zone(
    curve: Curve, recall: float, specificity: float, assured_by: IntervalRule | None = None
) -> tuple[float, float]:
    """Returns its two thresholds, the lower first.

    They are equal where one threshold keeps both floors.
    With `assured_by`, the floors are required of that rule's lower limits.
    """
    positives, negatives = curve.positives, curve.negatives
    if not (positives and negatives):
        raise InputError(msg("A grey zone can be chosen only on cases of both classes."))
    points = range(len(curve))
    rules_out = _first_keeping(Aim.MIN_RECALL, recall, curve, points, assured_by)
    rules_in = _first_keeping(Aim.MIN_SPECIFICITY, specificity, curve, points[::-1], assured_by)
    if rules_out <= rules_in:
        # Every point between them keeps both floors, so Youden's index picks one.
        both = curve.counts(slice(rules_out, rules_in + 1)).floats()
        rules_in = rules_out = rules_out + int((both.tp * negatives - both.fp * positives).argmax())
    low, high = sorted(map(curve.shortest_threshold, (rules_out, rules_in)))
    return low, high


def _first_keeping(
    aim: Aim, floor: float, curve: Curve, points: range, rule: IntervalRule | None
) -> int:
    """Returns the first point at which enough of a class is on its own side, or in the zone."""
    search = Search(Goal(aim, floor, rule is not None), ErrorCosts(), rule or IntervalRule())

    def reached(point: int) -> float:
        return float(search.floored_values(curve, slice(point, point + 1))[0])

    place = bisect_left(points, floor, key=reached)
    if place == len(points):
        problem = msg(
            "With {n} {n:case|cases} of that class, the best {metric} that can be proven is {most}, and not {floor}.",
            n=curve.positives if aim is Aim.MIN_RECALL else curve.negatives,
            metric=in_a_sentence(FLOORED[aim]),
            most=Figure(reached(points[-1]), "answered"),
            floor=Figure(floor, "typed"),
        )
        raise InputError(problem)
    return points[place]
