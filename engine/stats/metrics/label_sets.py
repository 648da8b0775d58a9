"""Metrics for cases that have several labels each. An entry is one label of one case."""

import numpy as np

from engine.data.matrix import Array
from engine.stats.intervals.methods import IntervalRule, effective_cases, share_limits
from engine.stats.intervals.published import logit_limits
from engine.stats.metrics.records import Estimate, Metric
from engine.text import Message, msg


def _metric(name: str, title: Message, meaning: Message) -> Metric:
    return Metric(id=name, name=title, meaning=meaning, advice=meaning)


MICRO_F1, MACRO_F1, SAMPLES_F1, HAMMING_LOSS, SUBSET_ACCURACY = LABEL_SET_METRICS = (
    _metric("micro_f1", msg("Micro F1"), msg("It pools the counts of all the labels.")),
    _metric("macro_f1", msg("Macro F1"), msg("It is the mean of the labels’ F1 scores.")),
    _metric("samples_f1", msg("F1 for each case"), msg("It is the mean of the cases’ F1 scores.")),
    _metric("hamming_loss", msg("Hamming loss"), msg("It is the share of wrong calls.")),
    _metric(
        "subset_accuracy",
        msg("All labels right"),
        msg("It is the share of cases with no wrong call."),
    ),
)


def label_set_estimates(
    cases: Array, labels: Array, actual: Array, called: Array, rule: IntervalRule
) -> list[Estimate]:
    """Takes codes from 0 for the cases and the labels. The case is the unit of every interval."""
    hits, sizes, wrong = 2.0 * (actual & called), 1.0 * actual + called, 1.0 * (actual != called)

    def by_case(values: Array | None) -> Array:
        return np.bincount(cases, values)

    def estimate(metric: Metric, value: float, pulls: Array, most: float) -> Estimate:
        """`pulls` is each case's part in the error of the value, and `most` the calls behind it."""
        if rule.is_published and (limits := logit_limits(value, float(pulls @ pulls), rule.z)):
            return Estimate(metric, value, *limits, "linearised")
        worth = min(effective_cases(value, float(pulls @ pulls), len(pulls), most), most)
        return Estimate(metric, value, *share_limits(value, worth, rule.z), "wilson_effective")

    def ratio(metric: Metric, parts: Array, wholes: Array) -> Estimate:
        value, whole = float(parts.sum() / wholes.sum()), float(wholes.sum())
        return estimate(metric, value, (parts - value * wholes) / whole, whole)

    if not sizes.any():
        reason = msg("No case has any label, actual or predicted.")
        return [Estimate(metric, None, undefined=reason) for metric in LABEL_SET_METRICS]
    own_sizes, each = by_case(sizes), np.ones(int(cases.max()) + 1)
    own_f1 = np.where(own_sizes > 0, by_case(hits) / np.maximum(own_sizes, 1), 1.0)
    label_sizes = np.bincount(labels, sizes)
    used, divisors = int(np.count_nonzero(label_sizes)), np.maximum(label_sizes, 1)
    label_f1 = np.bincount(labels, hits) / divisors
    pulls = by_case((hits - label_f1[labels] * sizes) / divisors[labels]) / used
    rarest = used**2 / float((2 / label_sizes[label_sizes > 0]).sum())
    whole_right = int(np.count_nonzero(by_case(wrong) == 0))
    low, high = map(float, rule.proportion(whole_right, len(each)))
    return [
        ratio(MICRO_F1, by_case(hits) / 2, own_sizes / 2),
        estimate(MACRO_F1, float(label_f1.sum()) / used, pulls, rarest),
        ratio(SAMPLES_F1, own_f1, each),
        ratio(HAMMING_LOSS, by_case(wrong), by_case(None)),
        Estimate(SUBSET_ACCURACY, whole_right / len(each), low, high, rule.method),
    ]
