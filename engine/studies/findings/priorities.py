"""What the user has said that they want, by a goal, a target or costs. No finding argues with it."""

import numpy as np

from engine.project.evaluation import Evaluation
from engine.project.pricing import Pricing
from engine.stats.intervals.sampling import estimator_for
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.many_class import ACCURACY
from engine.stats.thresholds.costs import CostColumn
from engine.stats.thresholds.search import Aim
from engine.stats.thresholds.targets import COMPLEMENT, Requirements, Target

# The metrics that each kind of error spoils.
MISSES = frozenset({"recall", "fnr", "npv", "for", "lr_neg"})
ALARMS = frozenset({"specificity", "fpr", "precision", "fdr", "lr_pos", "alert_rate"})
_EVEN_HANDED = Aim.F1, Aim.MCC, Aim.YOUDEN


def has_other_aim(evaluation: Evaluation) -> bool:
    """Whether the user judges by something else than accuracy."""
    named = {target.metric for target in _targets(evaluation)}
    if named & {ACCURACY.id, COMPLEMENT[ACCURACY.id]}:
        return False
    return bool(named) or _takes_sides(evaluation) or evaluation.project.error_costs.has_costs


def accepts(evaluation: Evaluation, errors: frozenset[str]) -> bool:
    """Whether more of these errors than of the others is a price that the user has agreed to."""
    targets = [each for each in _targets(evaluation) if each.metric in MISSES | ALARMS]
    for target in targets:
        estimate = evaluation.estimate(MATRIX_METRICS[target.metric])
        if target.metric in errors and target.status(estimate) == "missed":
            return False
    costs = evaluation.project.error_costs
    own, other = (costs.cost_fn, costs.cost_fp)[:: 1 if errors is MISSES else -1]
    is_cheaper = isinstance(own, CostColumn) or isinstance(other, CostColumn) or own < other
    return bool(targets) or _takes_sides(evaluation) or is_cheaper


def would_go_against(evaluation: Evaluation, threshold: float) -> bool:
    """Whether a threshold would cost more, or give ground on a target that it does not meet."""
    project, curve, pricing = evaluation.project, evaluation.curve, Pricing(evaluation)
    assert curve is not None
    if project.error_costs.has_costs and (
        pricing.curve is None or pricing.at(np.array([threshold]))[0] >= (pricing.total or 0)
    ):
        return True
    beta = project.error_costs.beta
    there = estimator_for(curve.matrix_at(threshold), 0, beta, project.intervals)
    for target in _targets(evaluation):
        metric = MATRIX_METRICS.get(target.metric)
        if metric is None or metric.formula is None:
            continue
        before, after = evaluation.estimator.value(metric), there.estimate(metric)
        if before is None or after.value is None:
            return True
        is_worse = after.value < before if target.sign == ">=" else after.value > before
        if is_worse and (evaluation.is_clustered or target.status(after) != "met"):
            return True
    return False


def _targets(evaluation: Evaluation) -> tuple[Target, ...]:
    return evaluation.project.settings(Requirements).targets


def _takes_sides(evaluation: Evaluation) -> bool:
    goal = evaluation.goal
    return evaluation.band is not None or (goal is not None and goal.kind not in _EVEN_HANDED)
