"""The narrowest grey zone that keeps a floor on recall and a floor on specificity."""

from bisect import bisect_left

from engine.data.curve import Curve
from engine.stats.intervals.methods import IntervalRule
from engine.stats.metrics.records import Metric, in_a_sentence
from engine.stats.metrics.two_class import RECALL, SPECIFICITY_METRIC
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
    found = _fewest(RECALL, positives, recall, assured_by)
    cleared = _fewest(SPECIFICITY_METRIC, negatives, specificity, assured_by)
    points = range(len(curve))
    rules_out = bisect_left(points, found, key=curve.tp.__getitem__)
    rules_in = bisect_left(points, negatives - cleared + 1, key=curve.fp.__getitem__) - 1
    if rules_out <= rules_in:
        # Every point between them keeps both floors, so Youden's index picks one.
        both = curve.counts(slice(rules_out, rules_in + 1)).floats()
        rules_in = rules_out = rules_out + int((both.tp * negatives - both.fp * positives).argmax())
    low, high = sorted(map(curve.shortest_threshold, (rules_out, rules_in)))
    return low, high


def _fewest(metric: Metric, cases: int, floor: float, rule: IntervalRule | None) -> int:
    """Returns how many of a class's cases must be on their own side, or in the zone."""

    def reached(right: int) -> float:
        return float(rule.proportion(right, cases)[0]) if rule else right / cases

    fewest = bisect_left(range(cases + 1), floor, key=reached)
    if fewest > cases:
        problem = msg(
            "With {n} {n:case|cases} of that class, the best {metric} that can be proven is {most}, and not {floor}.",
            n=cases,
            metric=in_a_sentence(metric),
            most=Figure(reached(cases), "answered"),
            floor=Figure(floor, "typed"),
        )
        raise InputError(problem)
    return fewest
