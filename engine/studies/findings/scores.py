"""Findings about the scores: their direction, their threshold and their calibration."""

import math
from collections.abc import Iterator

import numpy as np

from engine.present.answers import price_of
from engine.project.evaluation import Evaluation
from engine.stats.comparing.significance import ALPHA, binomial_at_least, normal_two_sided
from engine.stats.intervals.methods import IntervalRule
from engine.stats.intervals.sampling import estimator_for
from engine.stats.metrics.many_class import MCC
from engine.stats.metrics.plot_lines import calibration
from engine.stats.metrics.scores import ROC_AUC
from engine.stats.thresholds.search import Aim, Goal
from engine.studies.finding import CAUTION, PROBLEM, REMARK, Finding, Place
from engine.studies.findings.priorities import would_go_against
from engine.text import Figure, msg


def _is_reversed(evaluation: Evaluation) -> bool:
    auc, curve = evaluation.score_estimates.get(ROC_AUC.id), evaluation.curve
    if curve is None or auc is None or auc.value is None or auc.value > 0.45:
        return False
    if evaluation.why_inexact:
        return auc.high is not None and auc.high < 0.5
    # Mann and Whitney's test. Ties only make it more cautious.
    m, n = curve.positives, curve.negatives
    return normal_two_sided((0.5 - auc.value) / math.sqrt((m + n + 1) / (12 * m * n))) < ALPHA


def reversed_scores(evaluation: Evaluation) -> Iterator[Finding]:
    if _is_reversed(evaluation):
        auc = evaluation.score_estimates[ROC_AUC.id]
        assert auc.value is not None
        text = msg(
            "The scores look reversed: ROC AUC is {auc}, below the 0.5 of guessing. Read the other way round they would give {flipped}.",
            auc=auc.figure,
            flipped=Figure(1 - auc.value, auc.metric.scale),
        )
        yield Finding("scores_reversed", PROBLEM, text, Place("plot", "roc"), "flip")


def better_threshold(evaluation: Evaluation) -> Iterator[Finding]:
    curve, counts = evaluation.curve, evaluation.counts
    # A threshold that was chosen for a goal is not second-guessed.
    if curve is None or counts is None or evaluation.is_what_if or evaluation.goal:
        return
    seen = evaluation.seen.curve or curve
    if len(curve) < 3 or min(seen.positives, seen.negatives) < 5 or _is_reversed(evaluation):
        return
    # Both must be figures of the same cases.
    is_same = evaluation.seen.matrix.total == seen.positives + seen.negatives
    if evaluation.undecided is not None or not is_same:
        return
    search, now = evaluation.search(Goal(Aim.MCC)), evaluation.estimate(MCC)
    if now.high is None and evaluation.is_clustered:
        return
    needed = 0.3 if now.value is None else max(now.value + 0.05, now.high or 0)
    # The outline is within a hair of the whole curve, and mostly settles it.
    if np.nanmax(search.achieved(curve.counts(curve.outline()))) < needed - 0.01:
        return
    best = search.best(curve)
    there = curve.counts_at(best.threshold)
    # The best of many thresholds is partly luck, so their 95% intervals must not even touch.
    before, reached = (
        estimator_for(matrix, positive, 1, IntervalRule()).estimate(MCC)
        for matrix, positive in (
            (evaluation.matrix, evaluation.positive),
            (curve.matrix_at(best.threshold), 0),
        )
    )
    is_apart = (reached.low or 0) > (0.1 if before.high is None else before.high)
    if (
        (reached.value or 0) <= needed
        or not is_apart
        or would_go_against(evaluation, best.threshold)
    ):
        return
    template = (
        msg("A threshold of {threshold} would give an MCC of {best}. {price}")
        if now.value is None
        else msg("A threshold of {threshold} would raise MCC from {now} to {best}. {price}")
    )
    text = template.fill(
        threshold=Figure(curve.legible(best.threshold), "exact"),
        now=now.figure,
        best=reached.figure,
        price=price_of(counts, there),
    )
    # No figure here knows how much a miss matters.
    severity = REMARK if there.fn > counts.fn else CAUTION
    yield Finding("better_threshold", severity, text, Place("plot", "threshold"), "best_mcc")


def poor_calibration(evaluation: Evaluation) -> Iterator[Finding]:
    curve = evaluation.rule_curve
    if curve is None or not curve.is_probability or evaluation.is_what_if:
        return
    from engine.importing.words.names import names_an_anomaly_score  # Counts never pay for it.

    scores = evaluation.record.roles.get("score", ()) if evaluation.record else ()
    is_first = (
        evaluation.dataset and evaluation.model_name == evaluation.dataset.cases.model_names[0]
    )
    names = (evaluation.model_name, *(scores if is_first else ()))
    if _is_reversed(evaluation) or any(map(names_an_anomaly_score, names)):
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
            text = (
                msg(
                    "The confidence is not reliable as a probability. Of {n} cases given about {stated}, {observed} were right."
                )
                if evaluation.positive is None
                else msg(
                    "The scores are not reliable as probabilities. Of {n} cases given about {stated}, {observed} were “{positive}”."
                )
            ).fill(
                n=cases,
                stated=Figure(stated, "answered"),
                observed=Figure(positives / cases, "answered"),
                positive=evaluation.positive_label,
            )
            yield Finding("poorly_calibrated", CAUTION, text, Place("plot", "calibration"))
            return
