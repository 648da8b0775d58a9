"""How the intervals of some estimates were made, in sentences for a Methods section."""

from collections.abc import Iterable, Iterator

from engine.stats.intervals.methods import DRAWS, METHOD_NAMES, RESAMPLES, IntervalRule
from engine.stats.metrics.records import Estimate, in_a_sentence
from engine.text import Figure, Message, msg
from engine.text.messages import all_of

_OWN = "jackknife", "wilson_effective", "weighted", "clustered"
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
        "The intervals of {metrics} are Wilson intervals on an effective number of cases, found from how much the cases vary. This method is Fourfold’s own, and is backed by simulation only."
    ),
    "weighted": msg(
        "Each weighted cell was taken as a gamma variable with the mean and the variance of its sum of weights, plus half a case of the typical weight of its row or column. Shares have the usual interval for the cases that their two parts are worth; other metrics have equal-tailed intervals from draws, and ROC AUC a Wilson interval on an effective number of cases. These methods are Fourfold’s own, and are backed by simulation only."
    ),
    "delong": msg("The interval of a ROC AUC is by DeLong’s method."),
    "fleiss_cohen_everitt": msg("Kappa has the interval of Fleiss, Cohen and Everitt."),
    "bootstrap": msg(
        "A percentile bootstrap of {n} resamples was used for {metrics}.",
        n=RESAMPLES,
    ),
    "normal": msg("The Brier score has the normal interval of a mean."),
    "clustered": msg(
        "The intervals of {metrics} are Wilson intervals on an effective number of cases, found from how much the clusters vary. This method is Fourfold’s own, and is backed by simulation only."
    ),
    "rao_scott": msg(
        "Proportions have normal intervals with the ratio estimator’s variance of Rao and Scott."
    ),
    "obuchowski": msg(
        "ROC AUC has a normal interval with Obuchowski’s variance for clustered data."
    ),
    "begg_greenes": msg(
        "Estimates from the counts have the variances of Begg and Greenes, with proportions on the logit scale and ratios on the log scale."
    ),
    "olofsson": msg(
        "Estimates from the counts have normal intervals with the stratified variances of Olofsson et al."
    ),
    "linearised": msg(
        "The intervals of {metrics} are by Taylor linearisation, with proportions on the logit scale and ratios on the log scale."
    ),
    "wald": msg(
        "The calibration slope is from a logistic regression on the log odds, and the intercept from a second with the slope held at 1. Both have Wald intervals."
    ),
    "wilson_positives": msg(
        "Average precision is summed by steps, with a Wilson interval on the number of positives."
    ),
}


def interval_methods(estimates: Iterable[Estimate], rule: IntervalRule) -> Iterator[Message]:
    estimates = list(estimates)
    yield msg("Confidence intervals are two-sided at {level}.", level=Figure(rule.level, "percent"))
    for method, sentence in _SENTENCES.items():
        if names := [in_a_sentence(each.metric) for each in estimates if each.method == method]:
            yield sentence.fill(method=METHOD_NAMES[method], metrics=all_of(names))

    if any(each.metric.id == "pabak" and each.method in ("wilson", "exact") for each in estimates):
        yield msg("The interval of PABAK is that of the accuracy, rescaled.")
    stand_ins = [in_a_sentence(each.metric) for each in estimates if each.method in _OWN]
    if stand_ins and rule.is_published and rule.auc != "wilson":
        said = msg(
            "For {metrics}, the published interval had no width or could not be found, so the more conservative one was used."
        )
        yield said.fill(metrics=all_of(stand_ins))
    if any(
        each.method in ("bayesian", "bootstrap", "log") and each.value in (each.low, each.high)
        for each in estimates
    ):
        yield msg("An interval that did not hold its estimate was stretched to it.")
