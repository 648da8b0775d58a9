"""How well three or more raters agree. A rating is a class's place, or −1 where there is none."""

import math
from itertools import combinations

import numpy as np

from engine.data.matrix import Array
from engine.stats.intervals.methods import IntervalRule
from engine.stats.metrics.records import Estimate, Metric
from engine.text import msg

FLEISS_KAPPA = Metric(
    id="fleiss_kappa",
    name=msg("Fleiss’ kappa"),
    bounds=(-1.0, 1.0),
    meaning=msg("The raters agree {value} of the way from chance to full agreement."),
    advice=msg("It is low when nearly all cases are in one class, however often they agree."),
)
ALL_AGREE = Metric(
    id="all_agree",
    name=msg("All raters agree"),
    meaning=msg("Every rater gives the same class to {value} of the cases."),
    advice=msg("It falls as raters are added, so compare it only between equal panels."),
)
_TOO_FEW = msg("It needs cases that two raters have rated, and more than one class.")


def fleiss_kappa(ratings: Array, amounts: Array, rule: IntervalRule | None) -> Estimate:
    """Takes a row for each rater. The variance is Gwet's (2008), which allows missing ratings."""
    given = (ratings >= 0).sum(axis=0)
    ratings, amounts, given = ratings[:, given > 1], amounts[given > 1], given[given > 1]
    cases, size = float(amounts.sum()), int(ratings.max(initial=0)) + 2
    if not cases:
        return Estimate(FLEISS_KAPPA, None, undefined=_TOO_FEW)
    alike = sum((first == second) & (first >= 0) for first, second in combinations(ratings, 2))
    agreement = 2 * alike / (given * (given - 1))
    shares = (
        np.sum([np.bincount(row + 1, amounts / given, size) for row in ratings], axis=0) / cases
    )
    shares[0] = 0
    by_chance = float(shares @ shares)
    if by_chance > 1 - 1e-12:
        return Estimate(FLEISS_KAPPA, None, undefined=_TOO_FEW)
    each = (agreement - by_chance) / (1 - by_chance)
    kappa = float(each @ amounts) / cases
    if rule is None or cases < 2:
        return Estimate(FLEISS_KAPPA, kappa)
    own_chance = np.sum([shares[row + 1] for row in ratings], axis=0) / given
    pulls = each - 2 * (1 - kappa) * (own_chance - by_chance) / (1 - by_chance) - kappa
    reach = rule.z * math.sqrt(float(pulls**2 @ amounts) / (cases * (cases - 1)))
    if reach < 1e-9:  # No disagreement was seen, which does not prove that there is none.
        unseen = 1 - float(rule.proportion(cases, cases)[0])
        return Estimate(
            FLEISS_KAPPA, kappa, max(kappa - unseen / (1 - by_chance), -1), kappa, rule.method
        )
    return Estimate(FLEISS_KAPPA, kappa, max(kappa - reach, -1.0), min(kappa + reach, 1.0), "gwet")


def unanimous_cases(ratings: Array, amounts: Array) -> tuple[float, float]:
    """Returns those on which all agree, and those that all have rated."""
    is_whole = (ratings >= 0).all(axis=0)
    return amounts[is_whole & (np.ptp(ratings, axis=0) == 0)].sum().item(), amounts[
        is_whole
    ].sum().item()


def all_agree(ratings: Array, amounts: Array, rule: IntervalRule | None) -> Estimate:
    part, whole = unanimous_cases(ratings, amounts)
    if not whole:
        return Estimate(ALL_AGREE, None, undefined=msg("No case was rated by every rater."))
    if rule is None:
        return Estimate(ALL_AGREE, float(part / whole))
    low, high = map(float, rule.proportion(part, whole))
    return Estimate(ALL_AGREE, float(part / whole), low, high, rule.method)
