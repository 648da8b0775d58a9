"""What weighted figures rest on, and what each class comes to in all."""

import math
from typing import NamedTuple

from engine.project.evaluation import Evaluation
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.text import Figure, Message, msg
from engine.text.messages import shorten


class ClassTotal(NamedTuple):
    value: float
    low: float | None
    high: float | None


def is_sampled(evaluation: Evaluation) -> bool:
    """Whether the cases stand for others, with equal weights or not."""
    return evaluation.is_weighted or evaluation.common_weight != 1


def rests_on(evaluation: Evaluation) -> Message | None:
    """Follows a sentence with estimated counts in it. The thinnest part of the sample is named."""
    if not evaluation.is_weighted:
        return None
    seen, counts = evaluation.seen.counts, evaluation.counts
    if not (seen and counts):
        matrix = evaluation.seen.matrix
        said = (
            msg(
                "The figures are estimated from {wrong} {wrong:mistake|mistakes} among {n} checked cases."
            )
            if evaluation.is_checked
            else msg(
                "The figures are estimated from {wrong} {wrong:mistake|mistakes} among {n} weighted cases."
            )
        )
        return said.fill(wrong=matrix.wrong, n=matrix.total)
    if not evaluation.is_checked:
        said = msg(
            "The figures are estimated from {n} weighted cases, with {fn} {fn:miss|misses} and {fp} false {fp:alarm|alarms}."
        )
        return said.fill(n=sum(seen), fn=seen.fn, fp=seen.fp)
    alarms, passed = seen.tp + seen.fp, seen.fn + seen.tn
    if not (alarms and passed):
        return None
    if spotted := _misses_in_spot_checks(evaluation):
        return spotted
    if (counts.fn + counts.tn) * alarms >= (counts.tp + counts.fp) * passed:
        said = msg(
            "The figures are estimated from {wrong} {wrong:miss|misses} among {n} checked cases called “{name}”."
        )
        return said.fill(wrong=seen.fn, n=passed, name=shorten(evaluation.negative_label, 20))
    said = msg(
        "The figures are estimated from {wrong} false {wrong:alarm|alarms} among {n} checked cases called “{name}”."
    )
    return said.fill(wrong=seen.fp, n=alarms, name=shorten(evaluation.positive_label, 20))


def _misses_in_spot_checks(evaluation: Evaluation) -> Message | None:
    """At another threshold than the cases were checked by, the calls mix exact counts and estimates."""
    cases = evaluation.predictions and evaluation.predictions.cases
    if not cases or cases.weights is None or cases.weights.min() != 1:
        return None
    is_spot = cases.weights > 1
    found, whole = (evaluation.over(each.times(is_spot)).counts for each in (cases.seen, cases))
    assert found and whole and evaluation.counts and evaluation.seen.counts
    is_as_checked = found.fn == evaluation.seen.counts.fn and not found.tp
    if is_as_checked or not found.fn + found.tn:
        return None
    said = msg(
        "The {n} spot checks found {found} “{name}”, of which the threshold misses {wrong}. That stands for {part} of the {all} misses."
    )
    if found.fn == evaluation.seen.counts.fn:
        said = msg(
            "The {n} spot checks found {found} “{name}”, of which the threshold misses {wrong}. That stands for {all} misses in all."
        )
    if not found.fn:
        said = msg(
            "The {n} spot checks found {found} “{name}”, and the threshold misses none of those. So the estimate has no miss among the unchecked cases."
        )
    said = said.fill(n=round(sum(found)), found=round(found.tp + found.fn), wrong=round(found.fn))
    return said.fill(
        all=evaluation.counts.fn, part=whole.fn, name=shorten(evaluation.positive_label, 20)
    )


def sampling_note(evaluation: Evaluation) -> Message | None:
    if not is_sampled(evaluation) or evaluation.why_no_estimate:
        return None
    if not evaluation.is_weighted:
        said = msg("Every case stands for {weight}, so the counts are shown as they were seen.")
        return said.fill(weight=Figure(evaluation.common_weight, "amount"))
    said = (
        msg(
            "The {n} checked cases stand for {all}, if they were picked at random within each call. A count with ≈ is an estimate."
        )
        if evaluation.is_checked
        else msg("By their weights, the {n} cases stand for {all}. A count with ≈ is an estimate.")
    )
    return said.fill(n=evaluation.case_count.total, all=Figure(evaluation.table.sum(), "amount"))


def class_total(evaluation: Evaluation, index: int) -> ClassTotal:
    """Where the totals of the calls are known, only the shares within them are uncertain."""
    matrix, estimator = evaluation.all_classes, evaluation.class_estimator(index)
    value = float(matrix.row_totals[index]) * evaluation.common_weight
    parts = [("prevalence", matrix.total)]
    if matrix.strata == "predicted":
        called = matrix.column_totals[index]
        parts = [("precision", called), ("for", matrix.total - called)]
    below, above = [], []
    for name, whole in (part for part in parts if part[1]):
        share, size = estimator.estimate(MATRIX_METRICS[name]), whole * evaluation.common_weight
        if share.value is None or share.low is None or share.high is None:
            return ClassTotal(value, None, None)
        below.append(size * (share.value - share.low))
        above.append(size * (share.high - share.value))
    return ClassTotal(value, value - math.hypot(*below), value + math.hypot(*above))
