"""Findings that one kind of error is much commoner than the other."""

from collections.abc import Iterator

from engine.project.evaluation import Evaluation
from engine.stats.comparing.significance import ALPHA, binomial_at_least, fisher_greater
from engine.studies.finding import CAUTION, REMARK, Finding, Place
from engine.studies.findings.priorities import ALARMS, MISSES, accepts
from engine.text import Figure, msg

_RARE, _RIGHT_IF_COMMON = 0.2, 0.7


def false_alarms_by_rarity(evaluation: Evaluation) -> Iterator[Finding]:
    """Rarity is the cause only if most alarms would be right among classes of one size."""
    counts, positive = evaluation.counts, evaluation.positive
    if counts is None or positive is None or not (counts.tp and counts.fp):
        return
    tp, fn, fp, tn = counts
    share, recall, fpr = (tp + fn) / sum(counts), tp / (tp + fn), fp / (fp + tn)
    is_most = binomial_at_least(fp, tp + fp, 0.5) < ALPHA
    if not is_most or share > _RARE or recall / (recall + fpr) < _RIGHT_IF_COMMON:
        return
    tenths = round(10 * fp / (tp + fp))
    most = msg("About {n} in 10 alarms are false", n=tenths)
    if not 5 < tenths < 10:
        most = msg("{share} of the alarms are false", share=Figure(fp / (tp + fp), "answered"))
    text = msg(
        "{most} ({fp} of {alarms}), because only {share} of the cases are “{positive}”.",
        most=most,
        fp=fp,
        alarms=tp + fp,
        share=Figure(share, "answered"),
        positive=evaluation.positive_label,
    )
    severity = REMARK if accepts(evaluation, ALARMS) else CAUTION
    yield Finding("most_alarms_false", severity, text, Place("metric", "precision"))


def error_lean(evaluation: Evaluation) -> Iterator[Finding]:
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
    if accepts(evaluation, MISSES if fnr > fpr else ALARMS):
        return
    positive, negative = evaluation.positive, 1 - evaluation.positive
    template = (
        msg(
            "Misses are the weak side: {fnr} of “{positive}” cases are missed, while only {fpr} of “{negative}” cases raise a false alarm."
        )
        if fnr > fpr
        else msg(
            "False alarms are the weak side: {fpr} of “{negative}” cases raise one, while only {fnr} of “{positive}” cases are missed."
        )
    )
    text = template.fill(
        fnr=Figure(fnr, "answered"),
        fpr=Figure(fpr, "answered"),
        positive=evaluation.positive_label,
        negative=evaluation.negative_label,
    )
    severity = CAUTION
    # Even a model with true probabilities errs more often on the rarer class.
    if 1.5 * higher[1] <= lower[1] and max(fnr, fpr) < 0.5:
        usual = msg(
            "That is usual for the rarer class; another threshold would trade one for the other."
        )
        severity, text = REMARK, msg("{first} {second}", first=text, second=usual)
    if fnr > fpr:
        # Beside "most alarms are false" it would only confuse.
        repeats = severity == REMARK and any(false_alarms_by_rarity(evaluation))
        place = Place("cell", cell=(positive, negative))
        yield Finding("leans_to_misses", severity, text, place, repeats=repeats)
    else:
        yield Finding(
            "leans_to_false_alarms", severity, text, Place("cell", cell=(negative, positive))
        )
