"""The findings that an evaluation alone can give.

A finding that rests on a test fires on a sound classifier at most 5% of the time. Most also need
the effect to be large enough to matter, so that a million cases do not make everything a finding.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from engine.present.sentences import p_text
from engine.project.evaluation import Evaluation
from engine.stats.confusions import top_confusions
from engine.stats.many_class import ACCURACY, BALANCED_ACCURACY, MCC
from engine.stats.plot_lines import calibration
from engine.stats.score_metrics import ROC_AUC
from engine.stats.significance import ALPHA, binomial_at_least, fisher_greater
from engine.stats.thresholds import Aim, Goal
from engine.stats.two_class import F1, PRECISION, RECALL, SPECIFICITY_METRIC
from engine.studies.finding import CAUTION, PROBLEM, REMARK, Finding, Place
from engine.text import Figure, Listing, msg
from engine.text.messages import quoted


def _agreement_z(evaluation: Evaluation) -> float:
    """How far the correct count lies above that of shuffled predictions, in standard errors."""
    matrix, n = evaluation.matrix, evaluation.matrix.total
    rows, columns = matrix.row_totals / n, matrix.column_totals / n
    c = matrix.per_class.floats()
    excess = float((c.tp * c.tn - c.fp * c.fn).sum()) / n
    chance = float((rows * columns).sum())
    variance = n * (chance + chance**2 - float((rows * columns * (rows + columns)).sum()))
    return excess / math.sqrt(variance) if variance > 1e-12 else 0.0


def _mcc_side(evaluation: Evaluation) -> int:
    """1 if MCC is clearly above 0, −1 if clearly below, else 0."""
    if evaluation.counts:
        tp, fn, fp, tn = evaluation.counts
        if fisher_greater(tp, tp + fn, fp, fp + tn) < ALPHA / 2:
            return 1
        return -(fisher_greater(fp, fp + tn, tp, tp + fn) < ALPHA / 2)
    z = _agreement_z(evaluation)
    return (z > 2) - (z < -2)


def _reversed_scores(evaluation: Evaluation) -> Iterator[Finding]:
    auc = evaluation.score_estimates.get(ROC_AUC.id)
    if auc and auc.value is not None and auc.value < 0.5:
        text = msg(
            "The scores look reversed: ROC AUC is {auc}, below the 0.5 of guessing. Read the other way round they would give {flipped}.",
            auc=auc.figure,
            flipped=Figure(1 - auc.value),
        )
        yield Finding("scores_reversed", PROBLEM, text, Place("plot", "roc"), "flip")


def _worse_than_chance(evaluation: Evaluation) -> Iterator[Finding]:
    if _mcc_side(evaluation) < 0:
        text = msg(
            "The predictions are worse than chance: MCC is {mcc}. Check whether the labels are mixed up.",
            mcc=Figure(evaluation.estimator.value(MCC), "index"),
        )
        yield Finding("worse_than_chance", PROBLEM, text, Place("metric", MCC.id))


def _lopsided_calls(evaluation: Evaluation) -> Iterator[Finding]:
    matrix = evaluation.matrix
    if evaluation.counts:
        tp, fn, fp, tn = evaluation.counts
        if tp + fn and fp + tn and min(tp / (tp + fn), fp / (fp + tn)) >= 0.85:
            text = msg(
                "Recall of {recall} is bought by calling nearly everything “{positive}”: {share} of all cases, and {fp} of the {negatives} that are not.",
                recall=Figure(tp / (tp + fn)),
                positive=evaluation.positive_label,
                share=Figure((tp + fp) / matrix.total, "percent"),
                fp=fp,
                negatives=fp + tn,
            )
            yield Finding("nearly_all_positive", PROBLEM, text, Place("metric", "specificity"))
    ignored = np.flatnonzero((matrix.column_totals == 0) & (matrix.row_totals > 0))
    if len(ignored):
        text = msg(
            "Never predicted: {classes}, with {n} actual {n:case|cases}.",
            classes=quoted([matrix.labels[index] for index in ignored]),
            n=int(matrix.row_totals[ignored].sum()),
        )
        yield Finding("class_never_predicted", PROBLEM, text, Place("classes"))


def _majority(evaluation: Evaluation) -> Iterator[Finding]:
    matrix = evaluation.matrix
    largest = int(matrix.row_totals.argmax())
    baseline = int(matrix.row_totals[largest]) / matrix.total
    p = binomial_at_least(int(matrix.counts.trace()), matrix.total, baseline)
    if p < ALPHA or baseline == 1:
        return
    has_skill = _mcc_side(evaluation) > 0
    template = (
        msg(
            "Accuracy ({accuracy}) is not shown to beat always answering “{label}” ({baseline}; exact binomial test, p {p}). That is a limit of accuracy here: MCC of {mcc} shows real skill."
        )
        if has_skill
        else msg(
            "Accuracy ({accuracy}) is not shown to beat always answering “{label}” ({baseline}; exact binomial test, p {p})."
        )
    )
    text = template.fill(
        accuracy=Figure(evaluation.estimator.value(ACCURACY)),
        label=matrix.labels[largest],
        baseline=Figure(baseline),
        p=p_text(p),
        mcc=Figure(evaluation.estimator.value(MCC), "index"),
    )
    severity = REMARK if has_skill else PROBLEM
    yield Finding("no_better_than_majority", severity, text, Place("metric", ACCURACY.id))


def _imbalance(evaluation: Evaluation) -> Iterator[Finding]:
    sizes = evaluation.matrix.row_totals
    occurring = np.flatnonzero(sizes)
    rarest = occurring[sizes[occurring].argmin()]
    if sizes.max() / 4 < sizes[rarest]:
        return
    accuracy, balanced, mcc = map(evaluation.estimator.value, (ACCURACY, BALANCED_ACCURACY, MCC))
    assert accuracy is not None and balanced is not None
    if accuracy - balanced >= 0.1 or accuracy - (mcc or 0) >= 0.25:
        text = msg(
            "Accuracy ({accuracy}) misleads here, as only {share} of the cases are “{label}”. Read MCC ({mcc}) and balanced accuracy ({balanced}) in its place.",
            accuracy=Figure(accuracy),
            share=Figure(int(sizes[rarest]) / evaluation.matrix.total, "percent"),
            label=evaluation.matrix.labels[rarest],
            mcc=Figure(mcc, "index"),
            balanced=Figure(balanced),
        )
        yield Finding("imbalance", CAUTION, text, Place("metric", MCC.id))


def _error_lean(evaluation: Evaluation) -> Iterator[Finding]:
    if (
        not evaluation.counts
        or evaluation.positive is None
        or not all(evaluation.matrix.row_totals)
    ):
        return
    tp, fn, fp, tn = evaluation.counts
    misses, alarms = (fn, tp + fn), (fp, fp + tn)
    fnr, fpr = fn / (tp + fn), fp / (fp + tn)
    higher, lower = (misses, alarms) if fnr > fpr else (alarms, misses)
    p = min(1.0, 2 * fisher_greater(*higher, *lower))
    if p >= ALPHA or abs(fnr - fpr) < 0.05 or max(fnr, fpr) < 1.5 * min(fnr, fpr):
        return
    positive, negative = evaluation.positive, 1 - evaluation.positive
    template = (
        msg(
            "As rates, errors lean toward misses: {fnr} of “{positive}” cases are missed, while {fpr} of “{negative}” cases raise a false alarm (p {p})."
        )
        if fnr > fpr
        else msg(
            "As rates, errors lean toward false alarms: {fpr} of “{negative}” cases raise one, while {fnr} of “{positive}” cases are missed (p {p})."
        )
    )
    text = template.fill(
        fnr=Figure(fnr, "percent"),
        fpr=Figure(fpr, "percent"),
        positive=evaluation.positive_label,
        negative=evaluation.negative_label,
        p=p_text(p),
    )
    if fnr > fpr:
        yield Finding("leans_to_misses", CAUTION, text, Place("cell", cell=(positive, negative)))
    else:
        yield Finding(
            "leans_to_false_alarms", CAUTION, text, Place("cell", cell=(negative, positive))
        )


def _few_cases(evaluation: Evaluation) -> Iterator[Finding]:
    matrix = evaluation.matrix
    metrics = (RECALL, PRECISION, SPECIFICITY_METRIC) if evaluation.counts else (ACCURACY,)
    widths = {
        estimate.high - estimate.low: metric
        for metric in metrics
        if (estimate := evaluation.estimate(metric)).low is not None and estimate.high is not None
    }
    scarce = np.flatnonzero((matrix.row_totals > 0) & (matrix.row_totals < 10))
    if max(widths) > 0.25:
        metric = widths[max(widths)]
        text = msg(
            "Too few cases to trust {metric}: it rests on {n} {n:case|cases}, and its interval is {interval}.",
            metric=metric.name,
            n=int(evaluation.estimator.quotient(metric)[1]),
            interval=evaluation.estimate(metric).interval,
        )
        yield Finding("too_few_cases", CAUTION, text, Place("metric", metric.id))
    elif len(scarce):
        text = msg(
            "Too few cases to trust the figures of {classes}: each has fewer than 10.",
            classes=quoted([matrix.labels[index] for index in scarce]),
        )
        yield Finding("too_few_cases", CAUTION, text, Place("classes"))


def _better_threshold(evaluation: Evaluation) -> Iterator[Finding]:
    curve = evaluation.curve
    # A threshold chosen for a goal of the user's is not second-guessed.
    if curve is None or evaluation.is_what_if or evaluation.goal:
        return
    if len(curve) < 3 or not (curve.positives and curve.negatives):
        return
    search, now = evaluation.search(Goal(Aim.MCC)), evaluation.estimate(MCC)
    needed = 0.3 if now.value is None else max(now.value + 0.05, now.high or 0)
    # The outline is within a hair of the whole curve, and mostly settles it.
    if np.nanmax(search.achieved(curve.counts(curve.outline()))) < needed - 0.01:
        return
    best = search.best(curve)
    reached = float(search.achieved(curve.counts(best.index)))
    if reached > needed:
        text = msg(
            "Another threshold would be clearly better: at {threshold}, MCC is {best} against {now} now.",
            threshold=Figure(best.threshold, "exact"),
            best=Figure(reached, "index"),
            now=now.figure,
        )
        yield Finding("better_threshold", CAUTION, text, Place("plot", "threshold"), "best_mcc")


def _calibration(evaluation: Evaluation) -> Iterator[Finding]:
    curve = evaluation.curve
    if curve is None or not curve.is_probability or evaluation.is_what_if:
        return
    bins = calibration(curve)
    gaps = np.abs(bins.observed - bins.stated)
    if np.average(gaps, weights=bins.cases) < 0.03:
        return
    for place in np.argsort(-gaps * bins.cases):
        positives, cases = int(bins.positives[place]), int(bins.cases[place])
        stated = min(max(float(bins.stated[place]), 0.0), 1.0)
        p = min(
            binomial_at_least(positives, cases, stated),
            binomial_at_least(cases - positives, cases, 1 - stated),
        )
        if gaps[place] >= 0.05 and 2 * p * len(gaps) < ALPHA:
            text = msg(
                "The scores are poorly calibrated as probabilities: of {n} cases given about {stated}, {observed} were “{positive}”.",
                n=cases,
                stated=Figure(stated, "percent"),
                observed=Figure(positives / cases, "percent"),
                positive=evaluation.positive_label,
            )
            yield Finding("poorly_calibrated", CAUTION, text, Place("plot", "calibration"))
            return


def _classes(evaluation: Evaluation) -> Iterator[Finding]:
    matrix = evaluation.matrix
    confusions = [] if evaluation.counts else top_confusions(matrix, 3)
    if not confusions:
        return
    pairs = tuple(
        msg(
            "{actual}→{predicted} ({n} {n:case|cases})",
            actual=matrix.labels[each.actual],
            predicted=matrix.labels[each.predicted],
            n=each.cases,
        )
        for each in confusions
    )
    text = msg("Most confused, from actual to predicted: {pairs}.", pairs=Listing(pairs))
    yield Finding("top_confusions", REMARK, text, Place("cell", cell=confusions[0][:2]))
    scores = np.where(matrix.row_totals > 0, evaluation.class_values(F1), np.nan)
    weakest, typical = int(np.nanargmin(scores)), float(np.nanmedian(scores))
    if scores[weakest] < typical - 0.05:
        text = msg(
            "The weakest class is “{label}”: its F1 is {f1}, where the median class has {median}.",
            label=matrix.labels[weakest],
            f1=Figure(float(scores[weakest])),
            median=Figure(typical),
        )
        yield Finding("weakest_class", REMARK, text, Place("classes", matrix.labels[weakest]))


def _rows_left_out(evaluation: Evaluation) -> Iterator[Finding]:
    record = evaluation.record
    if record is None or evaluation.is_what_if:
        return
    rows = record.rows_left_out + record.rows_used
    if rows and record.rows_left_out / rows >= 0.05:
        text = msg(
            "{n} of {rows} rows ({share}) were left out on import. If they differ from the rest, these figures are biased.",
            n=record.rows_left_out,
            rows=rows,
            share=Figure(record.rows_left_out / rows, "percent"),
        )
        yield Finding("rows_left_out", CAUTION, text, Place("import"))


CHECKS: tuple[Callable[[Evaluation], Iterator[Finding]], ...] = (
    _reversed_scores,
    _worse_than_chance,
    _lopsided_calls,
    _majority,
    _rows_left_out,
    _imbalance,
    _few_cases,
    _better_threshold,
    _error_lean,
    _calibration,
    _classes,
)
