"""How the intervals of some estimates were made, in sentences for a Methods section."""

from collections.abc import Iterable, Iterator

from engine.stats.intervals.methods import DRAWS, METHOD_NAMES, IntervalRule
from engine.stats.metrics.records import Estimate
from engine.text import Figure, Listing, Message, msg

PUBLISHED = ("wilson", "exact", "log", "bayesian", "delong", "wald", "wilson_positives")
_PROPORTIONS = msg("Proportions have {method} intervals.")
_SENTENCES = {
    "wilson": _PROPORTIONS,
    "exact": _PROPORTIONS,
    "log": msg(
        "Ratios have intervals by the log method; where a cell is zero, 0.5 was added to every cell for the limits only."
    ),
    "bayesian": msg(
        "Other metrics of the matrix have equal-tailed Bayesian intervals from {draws} draws of a Dirichlet posterior with a prior of 0.5 for each cell.",
        draws=DRAWS,
    ),
    "jackknife": msg(
        "Other metrics of the matrix have Wilson intervals on an effective number of cases from the jackknife, widened for bias. This method is Fourfold’s own, and is backed by simulation only."
    ),
    "wilson_effective": msg(
        "{metrics}: Wilson intervals on an effective number of cases, found from how much the cases vary. This method is Fourfold’s own, and is backed by simulation only."
    ),
    "weighted": msg(
        "Each weighted cell was taken as a gamma variable with the mean and the variance of its sum of weights, plus half a case of the typical weight of its row or column. Shares have the usual interval for the cases that their two parts are worth; other metrics have equal-tailed intervals from draws, and ROC AUC a Wilson interval on an effective number of cases. These methods are Fourfold’s own, and are backed by simulation only."
    ),
    "delong": msg("DeLong’s method was used for an interval of ROC AUC."),
    "wald": msg(
        "The calibration slope is from a logistic regression on the log odds, and the intercept from a second with the slope held at 1. Both have Wald intervals."
    ),
    "wilson_positives": msg(
        "Average precision is summed by steps, with a Wilson interval on the number of positives."
    ),
}


def interval_methods(estimates: Iterable[Estimate], rule: IntervalRule) -> Iterator[Message]:
    estimates = list(estimates)
    yield msg("Intervals are two-sided at {level}.", level=Figure(rule.level, "percent"))
    for method, sentence in _SENTENCES.items():
        if names := tuple(each.metric.name for each in estimates if each.method == method):
            yield sentence.fill(method=METHOD_NAMES[method], metrics=Listing(names, " / "))
