"""The finding that one kind of error is much commoner than the other."""

from collections.abc import Iterator

from engine.present.sentences import p_text
from engine.project.evaluation import Evaluation
from engine.stats.significance import ALPHA, fisher_greater
from engine.studies.checks.wishes import ALARMS, MISSES, accepts
from engine.studies.finding import CAUTION, Finding, Place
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
