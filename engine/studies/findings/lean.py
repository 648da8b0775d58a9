"""The finding that one kind of error is much commoner than the other."""

from collections.abc import Iterator

from engine.present.sentences import p_text
from engine.project.evaluation import Evaluation
from engine.stats.comparing.significance import ALPHA, fisher_greater
from engine.studies.finding import CAUTION, REMARK, Finding, Place
from engine.studies.findings.priorities import ALARMS, MISSES, accepts
from engine.text import Figure, msg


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
            "As rates, errors lean toward misses: {fnr} of “{positive}” cases are missed, while {fpr} of “{negative}” cases raise a false alarm (p {p})."
        )
        if fnr > fpr
        else msg(
            "As rates, errors lean toward false alarms: {fpr} of “{negative}” cases raise one, while {fnr} of “{positive}” cases are missed (p {p})."
        )
    )
    text = template.fill(
        fnr=Figure(fnr, "answered"),
        fpr=Figure(fpr, "answered"),
        positive=evaluation.positive_label,
        negative=evaluation.negative_label,
        p=p_text(p),
    )
    severity = CAUTION
    # Even a model with true probabilities errs more often on the rarer class.
    if 1.5 * higher[1] <= lower[1] and max(fnr, fpr) < 0.5:
        usual = msg(
            "That is usual for the rarer class; another threshold would trade one for the other."
        )
        severity, text = REMARK, msg("{first} {second}", first=text, second=usual)
    if fnr > fpr:
        yield Finding("leans_to_misses", severity, text, Place("cell", cell=(positive, negative)))
    else:
        yield Finding(
            "leans_to_false_alarms", severity, text, Place("cell", cell=(negative, positive))
        )
