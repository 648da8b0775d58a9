"""Findings about the cases at hand, which are true whatever the model."""

from collections.abc import Iterator

import numpy as np

from engine.data.slices import ALL
from engine.project.evaluation import Evaluation
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.many_class import ACCURACY, BALANCED_ACCURACY, MCC
from engine.stats.metrics.records import Estimate, in_a_sentence
from engine.stats.metrics.two_class import PRECISION, RECALL, SPECIFICITY_METRIC
from engine.studies.finding import CAUTION, Finding, Place
from engine.studies.findings.priorities import has_other_aim
from engine.text import Figure, msg
from engine.text.messages import quoted


def imbalance(evaluation: Evaluation) -> Iterator[Finding]:
    sizes = evaluation.matrix.row_totals
    occurring = np.flatnonzero(sizes)
    rarest = occurring[sizes[occurring].argmin()]
    if sizes.max() / 4 < sizes[rarest] or has_other_aim(evaluation):
        return
    accuracy, balanced, mcc = map(evaluation.estimator.value, (ACCURACY, BALANCED_ACCURACY, MCC))
    assert accuracy is not None and balanced is not None
    if accuracy - balanced >= 0.1 or accuracy - (mcc or 0) >= 0.25:
        text = msg(
            "Accuracy ({accuracy}) misleads here, as only {share} of the cases are “{label}”. Read MCC ({mcc}) and balanced accuracy ({balanced}) in its place.",
            accuracy=Figure(accuracy),
            share=Figure(sizes[rarest] / evaluation.matrix.total, "answered"),
            label=evaluation.matrix.labels[rarest],
            mcc=Figure(mcc, "index"),
            balanced=Figure(balanced),
        )
        yield Finding("imbalance", CAUTION, text, Place("metric", MCC.id))


def few_cases(evaluation: Evaluation) -> Iterator[Finding]:
    matrix = evaluation.seen.matrix
    # Precision only where the others are firm: without a truth, it is not shown.
    groups = [(RECALL, SPECIFICITY_METRIC), (PRECISION,)] if evaluation.counts else [(ACCURACY,)]
    for metrics in groups:
        widest = max(map(evaluation.estimate, metrics), key=_width)
        if _width(widest) > 0.25:
            metric = MATRIX_METRICS[widest.metric.id]
            text = msg(
                "There are too few cases to trust {metric}. It rests on {n} {n:case|cases}, and could be anywhere in {interval}.",
                metric=in_a_sentence(metric),
                n=int(evaluation.seen.estimator.quotient(metric)[1]),
                interval=widest.interval,
            )
            if evaluation.is_weighted:
                few = msg(
                    "Too few cases were seen to estimate {metric} closely. It could be anywhere in {interval}."
                )
                text = few.fill(**text.values)
            yield Finding("too_few_cases", CAUTION, text, Place("metric", metric.id))
            return
    scarce = np.flatnonzero((matrix.row_totals > 0) & (matrix.row_totals < 10))
    if len(scarce):
        text = msg(
            "There are too few cases to trust the figures of {classes}, with fewer than 10 of each.",
            classes=quoted([matrix.labels[index] for index in scarce]),
        )
        yield Finding("too_few_cases", CAUTION, text, Place("classes"))


def _width(estimate: Estimate) -> float:
    return 0.0 if estimate.low is None or estimate.high is None else estimate.high - estimate.low


def rows_left_out(evaluation: Evaluation) -> Iterator[Finding]:
    """Each class is weighed alone, as a few lost positives are hidden by many negatives."""
    count, labels = evaluation.case_count, evaluation.matrix.labels
    if not (count.total_left_out or any(count.unanswered)):
        return
    # Rows are left out before any filter, so they are weighed against the whole file.
    whole = (evaluation.narrowed(ALL) if count.filtered_out else evaluation).case_count
    losses = [
        (msg("{n} of {all} “{name}” cases ({share}) got no answer.", name=name), blanks, cases)
        for name, blanks, cases in zip(labels, count.unanswered, count.all, strict=True)
    ]
    missing = msg("{n} of the file’s {all} “{name}” cases ({share}) are missing from the matrix.")
    losses += [
        (missing.fill(name=name), left_out + blanks, left_out + cases)
        for name, left_out, blanks, cases in zip(
            labels, whole.left_out, whole.unanswered, whole.all, strict=True
        )
        if left_out
    ]
    on_import = msg("{n} of the file’s {all} cases ({share}) were left out on import.")
    losses.append((on_import, count.total_left_out, count.in_file))
    text, lost, cases = max(losses, key=lambda loss: loss[1] / max(loss[2], 1))
    if lost / cases >= 0.05:
        text = text.fill(n=lost, all=cases, share=Figure(lost / cases, "percent"))
        biased = msg("{first} If they differ from the rest, these figures are biased.", first=text)
        yield Finding("rows_left_out", CAUTION, biased, Place("import"))
