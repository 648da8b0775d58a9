"""A predictive value at the stated share of positives, by which a goal on it is judged."""

import math

from engine.stats.intervals.estimates import Estimator, TwoClassEstimator
from engine.stats.intervals.predictive import predictive_limits
from engine.stats.intervals.sampling import WeightedEstimator
from engine.stats.metrics.records import Estimate, MatrixMetric, Metric
from engine.stats.metrics.two_class import NPV_METRIC, PRECISION
from engine.stats.thresholds.costs import Use

# Each metric that depends on that share, and the predictive value that it is or mirrors.
_PREDICTIVE = {"precision": PRECISION, "fdr": PRECISION, "npv": NPV_METRIC, "for": NPV_METRIC}


def depends_on(use: Use, metric: Metric) -> bool:
    return use.prevalence is not None and metric.id in _PREDICTIVE


def estimate_in_use(estimator: Estimator, metric: MatrixMetric, use: Use) -> Estimate:
    """Any other metric comes back as it was measured."""
    measured = estimator.estimate(metric)
    if not (depends_on(use, metric) and isinstance(estimator, TwoClassEstimator)):
        return measured
    assert metric.formula and use.prevalence is not None
    value = float(metric.formula.evaluate(use.expected(estimator.counts.floats())))
    if math.isnan(value) or estimator.clustering:
        return Estimate(metric, None if math.isnan(value) else value, undefined=measured.undefined)
    weighted = estimator.cells if isinstance(estimator, WeightedEstimator) else None
    base = _PREDICTIVE[metric.id]
    limits = predictive_limits(base, estimator.counts, weighted, use.prevalence, estimator.rule)
    ends = [float(each) if base is metric else 1 - float(each) for each in limits]
    return Estimate(metric, value, min(*ends, value), max(*ends, value), "log")
