"""Findings about single classes, corrected for how many there are to choose from."""

import math
from collections.abc import Iterator

import numpy as np

from engine.project.evaluation import Evaluation
from engine.stats.comparing.significance import ALPHA, binomial_at_least, fisher_greater
from engine.stats.metrics.confusions import top_confusions
from engine.stats.metrics.two_class import F1
from engine.studies.finding import PROBLEM, REMARK, Finding, Place
from engine.text import Figure, Listing, msg
from engine.text.messages import quoted

_CLASSES_TESTED = 50


def never_predicted(evaluation: Evaluation) -> Iterator[Finding]:
    matrix = evaluation.matrix
    # With fewer cases, a model that finds every second one could miss them all by chance.
    enough = math.log2(matrix.size / ALPHA)
    ignored = np.flatnonzero((matrix.column_totals == 0) & (matrix.row_totals > 0))
    if matrix.row_totals[ignored].max(initial=0) >= enough:
        text = msg(
            "The model never predicts {classes}, though there {n:is|are} {n} such {n:case|cases}.",
            classes=quoted([matrix.labels[index] for index in ignored]),
            n=int(matrix.row_totals[ignored].sum()),
        )
        yield Finding("class_never_predicted", PROBLEM, text, Place("classes"))


def common_confusions(evaluation: Evaluation) -> Iterator[Finding]:
    """Returns those that are commoner than if mistakes fell on the other classes evenly, or by their size."""
    matrix = evaluation.matrix
    sizes, wrong = matrix.row_totals / matrix.total, int(matrix.wrong)
    confusions = []
    for each in [] if evaluation.counts else top_confusions(matrix, 3):
        by_size = sizes[each.predicted] / (1 - sizes[each.actual]) if sizes[each.predicted] else 0
        chance = float(sizes[each.actual] * max(by_size, 1 / (matrix.size - 1)))
        p = (
            binomial_at_least(int(each.cases), wrong, min(chance, 1))
            * matrix.size
            * (matrix.size - 1)
        )
        if p < ALPHA / 2 and each.cases >= 1.5 * chance * wrong:
            confusions.append(each)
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
    text = msg(
        "These classes are mixed up more often than the others ({rows}→{columns}): {pairs}.",
        rows=evaluation.project.axis_names[0] or msg("Actual"),
        columns=evaluation.project.axis_names[1] or msg("Predicted"),
        pairs=Listing(pairs),
    )
    yield Finding("top_confusions", REMARK, text, Place("cell", cell=confusions[0][:2]))


def weakest_class(evaluation: Evaluation) -> Iterator[Finding]:
    matrix = evaluation.matrix
    occurring = np.flatnonzero(matrix.row_totals)
    if evaluation.counts or len(occurring) < 2:
        return
    scores, c = evaluation.class_values(F1)[occurring], matrix.per_class
    # F1 rises with TP's share of TP + FN + FP, which can be tested as a proportion.
    hits, involved = c.tp[occurring], (c.tp + c.fn + c.fp)[occurring]
    typical, weak = float(np.median(scores)), []
    for place in np.argsort(scores, kind="stable")[:_CLASSES_TESTED]:
        if scores[place] >= typical - 0.05:
            break
        # The others' median is about as sure as the mean of 2/π as many cases.
        size = int(np.median(np.delete(involved, place)) * (len(occurring) - 1) * 2 / math.pi) + 1
        # Where classes are tiny, most are perfect by luck, and the median flatters them.
        pooled = (hits.sum() - hits[place]) / (involved.sum() - involved[place])
        usual = round(size * float(min(np.median(np.delete(hits / involved, place)), pooled)))
        p = fisher_greater(usual, size, int(hits[place]), int(involved[place]))
        if p * len(occurring) < ALPHA:
            weak.append(int(place))
    if not weak:
        return
    labels = [matrix.labels[occurring[place]] for place in weak]
    text = msg(
        "“{label}” does clearly worse than most classes: its F1 is {f1}, where the median class has {median}.",
        label=labels[0],
        f1=Figure(float(scores[weak[0]])),
        median=Figure(typical),
    )
    if labels[1:]:
        others = msg("So {n:does|do} {classes}.", n=len(weak) - 1, classes=quoted(labels[1:]))
        text = msg("{first} {second}", first=text, second=others)
    yield Finding("weakest_class", REMARK, text, Place("classes", labels[0]))
