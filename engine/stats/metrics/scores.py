"""Metrics that need scores, and hold for every threshold."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.data.curve import Curve
from engine.data.matrix import Amount, Array, amount
from engine.stats.intervals.estimates import NO_PUBLISHED_FORM
from engine.stats.intervals.methods import IntervalRule, effective_cases, share_limits
from engine.stats.intervals.published import logit_limits
from engine.stats.intervals.weighted import (
    NO_WEIGHTED_FORM,
    cases_behind_weighted_auc,
    weighted_auc_variance,
)
from engine.stats.metrics.areas import (
    CLIP,
    auc_interval,
    average_precision_interval,
    brier_interval,
    placements,
    summarise,
)
from engine.stats.metrics.calibration_line import calibration_line
from engine.stats.metrics.plot_lines import calibration
from engine.stats.metrics.records import Estimate, Metric
from engine.stats.metrics.two_class import NO_NEGATIVES, NO_POSITIVES
from engine.text import Message, msg
from engine.text.messages import Scale

_NOT_PROBABILITIES = msg("The scores are not probabilities: some lie outside 0–1.")


@dataclass(frozen=True, kw_only=True)
class ScoreMetric(Metric):
    text: Message
    field: str = ""  # In a curve's summary.
    interval: Callable[[Curve, IntervalRule], tuple[float, float, str]] | None = None
    needs_probabilities: bool = False

    @property
    def scale(self) -> Scale:
        """Papers write an area as 0.731, even among percentages."""
        return "ratio" if self.bounds == (0.0, math.inf) else "index"


ROC_AUC = ScoreMetric(
    id="roc_auc",
    name=msg("ROC AUC"),
    synonyms=msg("area under the ROC curve, c-statistic"),
    text=msg("pairs of a positive and a negative ranked rightly (ties count ½) / all such pairs"),
    field="auc",
    interval=auc_interval,
    symmetric=True,
    meaning=msg(
        "A random “{positive}” case is ranked ahead of a random “{negative}” case with probability {value}."
    ),
    advice=msg(
        "It compares rankings without a threshold, and 0.5 is guessing. With rare positives it can be high while most alarms are false."
    ),
)
AVERAGE_PRECISION = ScoreMetric(
    id="average_precision",
    name=msg("Average precision (AP)"),
    synonyms=msg("area under the PR curve"),
    text=msg("Σ (rise in recall × precision), over every threshold"),
    field="average_precision",
    interval=average_precision_interval,
    meaning=msg("As the “{positive}” cases are found one by one, precision averages {value}."),
    advice=msg("Use it when positives are rare. Guessing scores the share of positives, not 0.5."),
)
LOG_LOSS = ScoreMetric(
    id="log_loss",
    name=msg("Log loss"),
    synonyms=msg("cross-entropy"),
    text=msg("mean of −ln(probability given to the actual class)"),
    field="log_loss",
    needs_probabilities=True,
    bounds=(0.0, math.inf),
    better="lower",
    symmetric=True,
    meaning=msg("The average penalty for a case’s probability is {value}, where 0 is perfect."),
    advice=msg("It punishes confident mistakes hard, so a few cases can dominate it."),
)
BRIER = ScoreMetric(
    id="brier",
    name=msg("Brier score"),
    text=msg("mean of (probability − outcome)², with the outcome 1 or 0"),
    field="brier",
    interval=brier_interval,
    needs_probabilities=True,
    better="lower",
    symmetric=True,
    meaning=msg("The probabilities have a mean squared error of {value}; 0 is perfect."),
    advice=msg(
        "Use it when the probabilities themselves are acted on. It is small by itself when one class is rare."
    ),
)
CALIBRATION_SLOPE = ScoreMetric(
    id="calibration_slope",
    name=msg("Calibration slope"),
    text=msg("the slope of a logistic regression of the outcome on ln(p / (1 − p))"),
    field="slope",
    needs_probabilities=True,
    bounds=(-math.inf, math.inf),
    better=None,
    symmetric=True,
    meaning=msg(
        "The observed log odds rise by {value} for each unit of the stated ones; 1 is right."
    ),
    advice=msg(
        "Below 1 the probabilities are too extreme, as after overfitting. Above 1 they are too timid."
    ),
)
CALIBRATION_INTERCEPT = ScoreMetric(
    id="calibration_intercept",
    name=msg("Calibration intercept"),
    synonyms=msg("calibration-in-the-large"),
    text=msg("the intercept of a logistic regression on ln(p / (1 − p)), with the slope held at 1"),
    field="intercept",
    needs_probabilities=True,
    bounds=(-math.inf, math.inf),
    better=None,
    meaning=msg("Adding {value} to the log odds of “{positive}” makes them right on average."),
    advice=msg(
        "0 is right. Below 0 the probabilities are too high on the whole, and above 0 too low."
    ),
)
ECE = ScoreMetric(
    id="ece",
    name=msg("Expected calibration error (ECE)"),
    text=msg("Σ |cases right − sum of their probabilities| over ten equal bins / all cases"),
    needs_probabilities=True,
    better="lower",
    symmetric=True,
    meaning=msg("A stated probability is off by {value} on average."),
    advice=msg(
        "With many classes it is of the confidence in the predicted class. On few cases it comes out too high."
    ),
)
SCORE_METRICS = (
    ROC_AUC,
    AVERAGE_PRECISION,
    ScoreMetric(
        id="ks",
        name=msg("KS statistic"),
        synonyms=msg("Kolmogorov–Smirnov distance"),
        text=msg("largest gap between recall and the false positive rate, over every threshold"),
        field="ks",
        symmetric=True,
        meaning=msg("The scores of “{positive}” and “{negative}” are at most {value} apart."),
        advice=msg("It is usual in credit scoring. It describes only the one best threshold."),
    ),
    BRIER,
    LOG_LOSS,
    CALIBRATION_SLOPE,
    CALIBRATION_INTERCEPT,
    ECE,
)

MACRO_ROC_AUC, MACRO_AVERAGE_PRECISION = (
    ScoreMetric(
        id=f"macro_{base.id}",
        name=msg("{metric}, macro average", metric=base.name),
        text=msg("mean, over the classes that actually occur, of each against the rest"),
        field=base.field,
        meaning=msg("With every class counted equally, the mean is {value}."),
        advice=msg("It judges the ranking by each class’s score, whatever was predicted."),
    )
    for base in (ROC_AUC, AVERAGE_PRECISION)
)
TOP_K = {
    k: ScoreMetric(
        id=f"top_{k}_accuracy",
        name=msg("Top-{k} accuracy", k=k),
        text=msg("cases whose actual class is among the {k} highest scores / all cases", k=k),
        meaning=msg(
            "The actual class is among the first {k} suggestions in {value} of cases.", k=k
        ),
        advice=msg("Use it when a person picks from a short list. A tie counts against the model."),
    )
    for k in (2, 3, 5)
}
MANY_CLASS_SCORE_METRICS = (MACRO_ROC_AUC, MACRO_AVERAGE_PRECISION, LOG_LOSS, *TOP_K.values())


def score_estimate(metric: ScoreMetric, curve: Curve, rule: IntervalRule) -> Estimate:
    found = _unweighted_estimate(metric, curve, rule)
    if curve.squares is None or found.value is None:
        return found
    if metric is not ROC_AUC:
        return without_interval(found)
    variance = weighted_auc_variance(curve, found.value) if rule.uses_delong else 0
    if limits := logit_limits(found.value, variance, rule.z):
        return Estimate(metric, found.value, *limits, "linearised")
    limits = share_limits(found.value, cases_behind_weighted_auc(curve, found.value), rule.z)
    return Estimate(metric, found.value, *limits, "weighted")


def without_interval(estimate: Estimate) -> Estimate:
    """Takes away what holds only for equal weights."""
    if estimate.value is None:
        return estimate
    return Estimate(
        estimate.metric, estimate.value, note=NO_WEIGHTED_FORM if estimate.method else None
    )


def _unweighted_estimate(metric: ScoreMetric, curve: Curve, rule: IntervalRule) -> Estimate:
    if metric.needs_probabilities and not curve.is_probability:
        return Estimate(metric, None, undefined=_NOT_PROBABILITIES)
    if metric in (CALIBRATION_SLOPE, CALIBRATION_INTERCEPT):
        return _calibration_estimate(metric, curve, rule)
    if metric is ECE:
        bins = calibration(curve)
        gaps = np.abs(bins.observed - bins.stated)
        return Estimate(metric, float(np.average(gaps, weights=bins.cases)))
    summary = summarise(curve)
    value: float = getattr(summary, metric.field)
    if math.isnan(value):
        gap = NO_NEGATIVES if curve.positives else NO_POSITIVES
        return Estimate(metric, None, undefined=gap.reason)
    value = min(value, metric.bounds[1])
    if metric.interval:
        return Estimate(metric, value, *metric.interval(curve, rule))
    note = _clipping_note(summary.clipped) if metric is LOG_LOSS else None
    return Estimate(metric, value, note=note)


def _calibration_estimate(metric: ScoreMetric, curve: Curve, rule: IntervalRule) -> Estimate:
    line = calibration_line(curve)
    if (fitted := getattr(line, metric.field)) is None:
        reason = msg("It needs cases of both classes whose probabilities lie strictly within 0–1.")
        overlap = msg("The probabilities of the two classes do not overlap enough to fit a slope.")
        return Estimate(metric, None, undefined=overlap if line.intercept else reason)
    note = msg(
        "{n} {n:case|cases} with a probability of exactly 0 or 1 {n:is|are} left out.",
        n=line.left_out,
    )
    limits = fitted.value - rule.z * fitted.error, fitted.value + rule.z * fitted.error
    return Estimate(metric, fitted.value, *limits, "wald", note=note if line.left_out else None)


class _MacroSpread:
    """Gathers each case's pull on the mean of the classes' ROC AUCs, a class at a time."""

    def __init__(self, entries: int) -> None:
        self._pulls = np.zeros(entries)
        self._areas: list[float] = []
        self._least_variance = 0.0

    def add(self, curve: Curve, scores: Array, is_class: Array) -> None:
        if not curve.negatives:
            return
        auc, sizes = summarise(curve).auc, (curve.positives, curve.negatives)
        own, other = (math.sqrt(max(size * (size - 1), 1)) for size in sizes)
        self._pulls += (placements(curve, scores, is_class) - auc) / np.where(is_class, own, other)
        self._areas.append(auc)
        self._least_variance += sum(0.6 / size for size in sizes)

    def effective_cases(self, weight: Array) -> float:
        if not (classes := len(self._areas)):
            return 0.0
        variance = float((weight * self._pulls**2).sum()) / classes**2
        most = classes**2 / self._least_variance
        return effective_cases(sum(self._areas) / classes, variance, max(weight.sum(), 1), most)


@dataclass(frozen=True)
class ManyClassScores:
    """Holds what is kept of one score a class once the rows have been read."""

    total: Amount
    macro: dict[str, float]
    auc_cases: float  # The effective number behind the macro ROC AUC.
    log_loss: float | None
    clipped: int
    within_top: dict[int, Amount]

    @classmethod
    def of(
        cls, scores: dict[int, Array], actual: Array, weights: Array | None, certainty: float = 1.0
    ) -> "ManyClassScores":
        own = np.zeros(len(actual))
        summaries, spread = [], _MacroSpread(len(actual))
        for code, column in scores.items():
            is_class = actual == code
            own[is_class] = column[is_class]
            if is_class.any() and (curve := Curve.of(column, is_class, weights)).positives:
                summaries.append(summarise(curve))
                spread.add(curve, column, is_class)
        rank = np.zeros(len(actual), dtype=np.int16)
        for column in scores.values():
            rank += column >= own
        weight = np.ones(len(actual), dtype=np.int64) if weights is None else weights
        probabilities = all(0 <= each.min() <= each.max() <= certainty for each in scores.values())
        own /= certainty
        loss = np.average(-np.log(np.clip(own, CLIP, 1 - CLIP)), weights=weight)
        return cls(
            total=amount(weight.sum()),
            macro={
                metric.id: float(np.mean([getattr(summary, metric.field) for summary in summaries]))
                for metric in (MACRO_ROC_AUC, MACRO_AVERAGE_PRECISION)
            },
            auc_cases=spread.effective_cases(weight),
            log_loss=float(loss) if probabilities else None,
            clipped=int(weight[own < CLIP].sum()),
            within_top={k: amount(weight[rank <= k].sum()) for k in TOP_K if k < len(scores)},
        )

    def estimates(self, rule: IntervalRule) -> list[Estimate]:
        results = [
            Estimate(metric, None, undefined=msg("Only one class actually occurs."))
            if math.isnan(self.macro[metric.id])
            else Estimate(metric, self.macro[metric.id])
            for metric in (MACRO_ROC_AUC, MACRO_AVERAGE_PRECISION)
        ]
        if (auc := results[0].value) is not None and rule.is_published:
            results[0] = Estimate(MACRO_ROC_AUC, auc, note=NO_PUBLISHED_FORM)
        elif auc is not None:
            limits = share_limits(auc, self.auc_cases, rule.z)
            results[0] = Estimate(MACRO_ROC_AUC, auc, *limits, "wilson_effective")
        if self.log_loss is None:
            results.append(Estimate(LOG_LOSS, None, undefined=_NOT_PROBABILITIES))
        else:
            results.append(Estimate(LOG_LOSS, self.log_loss, note=_clipping_note(self.clipped)))
        for k, hits in self.within_top.items():
            low, high = map(float, rule.proportion(hits, self.total))
            results.append(Estimate(TOP_K[k], hits / self.total, low, high, rule.method))
        return results


def _clipping_note(cases: int) -> Message | None:
    if not cases:
        return None
    return msg(
        "In {n} {n:case|cases} the actual class was given probability 0, which is counted as 2.2e-16.",
        n=cases,
    )
