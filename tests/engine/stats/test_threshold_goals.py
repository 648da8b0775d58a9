"""Goals for a threshold on small curves, worked by hand or by trying every threshold."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm
from statsmodels.stats.proportion import proportion_confint

from engine.data.curve import Curve
from engine.data.matrix import Counts
from engine.stats.intervals.methods import IntervalRule
from engine.stats.metrics.catalogue import METRICS
from engine.stats.metrics.records import Estimate
from engine.stats.thresholds.binormal import BinormalCurve
from engine.stats.thresholds.confidence import answered_and_right, least_confidence
from engine.stats.thresholds.costs import CostColumn, ErrorCosts, Use
from engine.stats.thresholds.floors import floor_options
from engine.stats.thresholds.grey_zone import narrowest_zone
from engine.stats.thresholds.holdout import check_holdout
from engine.stats.thresholds.search import Aim, Goal, Search, first_threshold
from engine.stats.thresholds.targets import Target
from engine.system.progress import Progress
from engine.text import Wording
from engine.text.errors import InputError

RULE = IntervalRule()


def curve_of(positives, negatives):
    """Takes the cases at each score, from the highest down to a score of 2."""
    scores = np.arange(len(positives) + 1.0, 1, -1)
    return Curve(np.append(np.inf, scores), np.cumsum([0, *positives]), np.cumsum([0, *negatives]))


# At 5, 4, 3 and 2 it finds 8, 14, 18 and 20 positives, with 2, 6, 15 and 30 false alarms.
CURVE = curve_of([8, 6, 4, 2], [2, 4, 9, 15])
WEIGHTED = replace(CURVE, tp=CURVE.tp * 1.0, fp=CURVE.fp * 1.0, squares=CURVE)


def search(*goal, use=None, **costs):
    return Search(Goal(*goal), ErrorCosts(**costs), RULE, use or Use())


@pytest.mark.parametrize(
    ("goal", "use", "threshold"),
    [
        ((Aim.MIN_RECALL, 0.7), None, 4),
        ((Aim.MIN_RECALL, 0.7, True), None, 2),
        ((Aim.MIN_PRECISION, 0.7), None, 4),
        ((Aim.MIN_PRECISION, 0.55), Use(0.2), 5),
        ((Aim.MIN_PRECISION, 0.85, True), Use(0.8), 4),
        ((Aim.MIN_NPV, 0.9), Use(0.2), 4),
        ((Aim.MAX_ALERTS, 20), None, 4),
        ((Aim.MAX_ALERTS, 30), Use(0.2, 100), 4),
        ((Aim.MAX_ALERTS, 29), Use(0.2, 100), 5),
        ((Aim.COST,), Use(0.9), 2),
    ],
)
def test_a_goal_is_met_at_its_very_limit_and_at_the_share_in_use(goal, use, threshold):
    assert [search(*goal, use=use).best(c).threshold for c in (CURVE, WEIGHTED)] == [threshold] * 2


@pytest.mark.parametrize(
    ("goal", "said"),
    [
        (
            (Aim.MIN_PRECISION, 0.9),
            r"gives precision at least 90%\. .* 80\.?0*%, at threshold 5\.$",
        ),
        ((Aim.MIN_PRECISION, 0.9, False, True), r"rate at most 10%\. The nearest is 20\.?0*%"),
        ((Aim.MIN_RECALL, 0.9, True), r"is 83\.\d+%\. It would take 35 positive .* are 20\.$"),
        ((Aim.MIN_PRECISION, 0.9, True), r"can be proven is 49\.\d+%\.$"),
        ((Aim.MIN_NPV, 0.8, True), r"At an NPV of (0\.882|88\.2%) it would take 91 cases"),
    ],
)
def test_a_goal_out_of_reach_is_told_in_the_terms_that_it_was_set_in(goal, said):
    with pytest.raises(InputError, match=said):
        search(*goal).best(CURVE)


def test_the_cases_needed_are_given_only_for_plain_cases_at_their_own_share():
    asked, in_use = (search(Aim.MIN_PRECISION, 0.6, True, use=use) for use in (None, Use(0.2)))
    sizes = np.arange(1, 99)
    least = sizes[proportion_confint(0.8 * sizes, sizes, method="wilson")[0] >= 0.6][0]
    assert (asked.needed_to_assure(CURVE), asked.needed_to_assure(WEIGHTED)) == ((least, 0.8), None)
    assert in_use.needed_to_assure(CURVE) is None
    with pytest.raises(InputError, match="both classes"):
        in_use.best(curve_of([3, 2], [0, 0]))
    options = [floor_options(CURVE, asked, is_clustered) for is_clustered in (False, True)]
    assert [(o.cases_needed, o.safest.threshold, o.safest.floored.method) for o in options] == [
        (least, 4, "wilson"),
        (None, 4, None),
    ]


def test_the_first_threshold_is_a_half_or_youdens_or_the_middle_score():
    assert first_threshold(replace(CURVE, certainty=100)) == (50, None)
    assert first_threshold(CURVE) == (4, Goal(Aim.YOUDEN))
    assert first_threshold(curve_of([1] * 6, [0] * 6)) == (5, None)


@pytest.mark.parametrize(
    ("sign", "figures", "status", "room"),
    [
        (">=", (0.4, 0.3 - 1e-15, 0.5), "met", 0.1),
        (">=", (0.3, 0.2, 0.5), "not_shown", 0),
        ("<=", (0.2, 0.1, 0.1 + 0.2), "met", 0.1),
        ("<=", (0.3 + 1e-9, 0.1, 0.5), "missed", -1e-9),
        ("<=", (None, None, None), "not_shown", 0),
    ],
)
def test_a_target_forgives_rounding_and_nothing_more(sign, figures, status, room):
    target, estimate = Target("f1", sign, 0.3), Estimate(METRICS["f1"], *figures)
    assert (target.status(estimate), target.room(estimate)) == (status, pytest.approx(room))


def test_a_target_becomes_a_search_that_gives_it_back():
    ceiling, goal = Target("fnr", "<=", 0.07), Goal(Aim.MIN_RECALL, 0.93, as_errors=True)
    assert (Goal.for_target(ceiling), goal.target) == (goal, ceiling)
    assert Goal.for_target(Target("accuracy", ">=", 0.9), True) == Goal(Aim.MIN_ACCURACY, 0.9)
    assert Goal.for_target(Target("recall", "<=", 0.9)) is None


def test_the_least_confidence_answers_the_most_cases_that_keep_the_floor():
    floors = 0.8, 0.7, 0.4
    assert [least_confidence(CURVE, search(Aim.MIN_ACCURACY, f)) for f in floors] == [5, 4, 2]
    assert answered_and_right(CURVE.counts(2)) == (0.4, 0.7)
    ways = ((), "nearest is 80"), ((False, True), "is 20"), ((True,), "proven is 49")
    for options, said in ways:
        with pytest.raises(InputError, match=said):
            least_confidence(CURVE, search(Aim.MIN_ACCURACY, 0.9, *options))


def test_a_grey_zone_closes_on_youdens_point_or_names_the_class_that_is_too_small():
    floors = (0.9, 0.9), (0.7, 0.8), (0.4, 0.5), (0.9, 0)
    assert [narrowest_zone(CURVE, *each) for each in floors] == [(3, 5), (4, 4), (4, 4), (3, 3)]
    for floors, said in (((0.9, 0.5), "20 cases .* is 83"), ((0.5, 0.9), "30 cases .* is 88")):
        with pytest.raises(InputError, match=said):
            narrowest_zone(CURVE, *floors, RULE)
    with pytest.raises(InputError, match="both classes"):
        narrowest_zone(curve_of([3, 2], [0, 0]), 0.5, 0.5)


def test_a_threshold_that_every_resample_chooses_keeps_its_figure_out_of_the_bag():
    curve, progress = replace(curve_of([900, 100], [200, 1800]), unanswered=(250, 500)), Progress()
    found = check_holdout(curve, search(Aim.YOUDEN), progress, 40)
    assert (found.threshold_low, found.threshold_high, found.resamples) == (3, 3, 40)
    assert (found.plain, progress.share) == pytest.approx((900 / 1250 - 700 / 2500, 39 / 40))
    assert found.corrected == pytest.approx(0.44, abs=0.01)


def test_a_resample_that_lacks_a_class_is_passed_over():
    # One case is drawn with a chance of 1 − 1/e, and two given cases with the square of that.
    found = check_holdout(curve_of([1, 0], [0, 50]), search(Aim.COST))
    assert (found.resamples, found.corrected) == (pytest.approx(126, abs=20), 0)
    assert check_holdout(curve_of([1, 0], [0, 1]), search(Aim.COST)) is None


@pytest.mark.parametrize(
    ("costs", "fp", "fn"),
    [
        (ErrorCosts(2, 0, 2.5), "0", "2.5"),
        (ErrorCosts(2, 3, 1500, "US$"), "US$3", "US$1,500"),
        (ErrorCosts(unit="円"), "1円", "1円"),
        (ErrorCosts(2, CostColumn("fee"), 4, "hours"), "its “fee”", "4 hours"),
        (ErrorCosts(2, 1, CostColumn("kind", (("a", 0),))), "1", "the amount for its “kind”"),
    ],
)
def test_costs_are_told_in_their_unit_or_by_their_column(costs, fp, fn):
    assert Wording()(costs.sentence) == f"A false alarm costs {fp} and a miss costs {fn}."
    assert (costs.has_costs, ErrorCosts(beta=3).has_costs) == (True, False)


@pytest.mark.parametrize("own", [(47, 3, 8, 42), (12, 28, 1, 29), (30, 10, 9, 11)])
def test_the_cheapest_point_of_a_likely_curve_is_judged_before_rounding(own):
    curve, found = BinormalCurve(Counts(*own)), np.arange(own[0] + own[1] + 1)
    shift = norm.ppf((own[2] + 0.5) / (curve.negatives + 1)) - norm.ppf((own[0] + 0.5) / len(found))
    false = norm.cdf(norm.ppf((found + 0.5) / len(found)) + shift) * (curve.negatives + 1) - 0.5
    costs = false.clip(0, curve.negatives) + 1.5 * found[::-1]
    best = costs.argmin()
    is_gain = round(false[best]) + 1.5 * found[::-1][best] < own[2] + 1.5 * own[1]
    assert curve.best(search(Aim.COST, cost_fn=1.5)) == (best if is_gain else own[0])
    assert [each[-1] for each in curve.whole_line()] == [curve.positives, 0, curve.negatives, 0]
    assert (curve.line(0.5).fp <= curve.line().fp).all()
    places = -9, *map(curve.place_of, found), 9
    assert list(map(curve.found_at, places)) == [0, *found, found[-1]]
