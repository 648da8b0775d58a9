"""Findings that a model does no better than one with no skill."""

import math
from collections.abc import Iterator

from engine.present.answers import calls_nearly_all
from engine.present.sentences import p_text
from engine.project.evaluation import Evaluation
from engine.stats.comparing.significance import ALPHA, binomial_at_least, fisher_greater
from engine.stats.metrics.many_class import ACCURACY, MCC
from engine.studies.finding import CAUTION, PROBLEM, REMARK, Finding, Place
from engine.studies.findings.priorities import has_other_aim
from engine.text import Figure, msg


def _agreement_z(evaluation: Evaluation) -> float:
    """Returns how far the correct count lies above that of shuffled predictions, in standard errors."""
    matrix, n = evaluation.matrix, evaluation.matrix.total
    rows, columns = matrix.row_totals / n, matrix.column_totals / n
    c = matrix.per_class.floats()
    excess = float((c.tp * c.tn - c.fp * c.fn).sum()) / n
    chance = float((rows * columns).sum())
    variance = n * (chance + chance**2 - float((rows * columns * (rows + columns)).sum()))
    return excess / math.sqrt(variance) if variance > 1e-12 else 0.0


def _mcc_side(evaluation: Evaluation) -> int:
    """Returns 1 if MCC is clearly above 0, −1 if clearly below, else 0."""
    if evaluation.counts:
        tp, fn, fp, tn = evaluation.counts
        if fisher_greater(tp, tp + fn, fp, fp + tn) < ALPHA / 2:
            return 1
        return -(fisher_greater(fp, fp + tn, tp, tp + fn) < ALPHA / 2)
    z = _agreement_z(evaluation)
    return (z > 2) - (z < -2)


def worse_than_chance(evaluation: Evaluation) -> Iterator[Finding]:
    if _mcc_side(evaluation) < 0:
        text = msg(
            "The predictions are worse than chance: MCC is {mcc}. Check whether the labels are mixed up.",
            mcc=Figure(evaluation.estimator.value(MCC), "index"),
        )
        yield Finding("worse_than_chance", PROBLEM, text, Place("metric", MCC.id))


def nearly_all_positive(evaluation: Evaluation) -> Iterator[Finding]:
    if evaluation.counts is None:
        return
    tp, fn, fp, tn = evaluation.counts
    if (share := calls_nearly_all(evaluation.counts)) and binomial_at_least(
        fp, fp + tn, 0.5
    ) < ALPHA:
        text = msg(
            "Recall is {recall} only because nearly everything is called “{positive}”: {share} of all cases, and {fp} of the {negatives} that are not.",
            recall=Figure(tp / (tp + fn)),
            positive=evaluation.positive_label,
            share=share,
            fp=fp,
            negatives=fp + tn,
        )
        yield Finding("nearly_all_positive", PROBLEM, text, Place("metric", "specificity"))


def majority(evaluation: Evaluation) -> Iterator[Finding]:
    matrix = evaluation.matrix
    largest = int(matrix.row_totals.argmax())
    baseline = int(matrix.row_totals[largest]) / matrix.total
    p = binomial_at_least(int(matrix.counts.trace()), int(matrix.total), baseline)
    if p < ALPHA or baseline == 1:
        return
    has_skill = _mcc_side(evaluation) > 0
    if has_skill and has_other_aim(evaluation):
        return
    template = (
        msg(
            "Accuracy ({accuracy}) is not clearly better than always answering “{label}” ({baseline}; p {p}). Accuracy is the wrong measure here: an MCC of {mcc} shows real skill."
        )
        if has_skill
        else msg(
            "Accuracy ({accuracy}) is not clearly better than always answering “{label}” ({baseline}; p {p})."
        )
    )
    text = template.fill(
        accuracy=Figure(evaluation.estimator.value(ACCURACY)),
        label=matrix.labels[largest],
        baseline=Figure(baseline),
        p=p_text(p),
        mcc=Figure(evaluation.estimator.value(MCC), "index"),
    )
    # Ahead of the baseline, it may only lack the cases to show it.
    is_ahead = matrix.counts.trace() > matrix.row_totals[largest]
    unskilled = CAUTION if is_ahead else PROBLEM
    severity = REMARK if has_skill else unskilled
    yield Finding("no_better_than_majority", severity, text, Place("metric", ACCURACY.id))
