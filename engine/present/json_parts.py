"""An evaluation's figures as JSON. Ids are never translated."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from engine.data.matrix import CELLS, Matrix
from engine.present.sampling import class_total, is_sampled
from engine.project.evaluation import Evaluation
from engine.stats.metrics.many_class import PER_CLASS
from engine.stats.metrics.records import Difference, Estimate
from engine.stats.thresholds.costs import scaled
from engine.system.progress import running
from engine.text import Wording

_LISTED_CLASSES = 64  # A larger matrix stays an array, and is written a row at a time.


def matrix_json(evaluation: Evaluation) -> dict[str, Any]:
    matrix, counts = evaluation.matrix, evaluation.counts
    if (weight := evaluation.common_weight) != 1:
        matrix = Matrix(matrix.labels, matrix.counts * weight)
        counts = counts and scaled(counts, weight, weight)
    data = {
        "labels": list(matrix.labels),
        "positive": None if counts is None else evaluation.positive_label,
        "matrix": counts_json(matrix),
        "n": evaluation.seen.matrix.total,
    }
    if counts is not None:
        data["counts"] = dict(zip(map(str.lower, CELLS), counts, strict=True))
    return data


def counts_json(matrix: Matrix) -> Any:
    return matrix.counts if matrix.size > _LISTED_CLASSES else matrix.counts.tolist()


def case_count_json(evaluation: Evaluation) -> dict[str, Any]:
    count, labels = evaluation.case_count, evaluation.matrix.labels
    parts = {"decided": count.decided, "undecided": count.undecided}
    parts |= {"unanswered": count.unanswered, "left_out": count.left_out}
    return {
        "in_file": count.in_file,
        "in_view": count.total,
        **{key: dict(zip(labels, part, strict=True)) for key, part in parts.items()},
        "left_out_without_class": count.left_out_without_class,
        "filtered_out": count.filtered_out,
    }


def figures_json(evaluation: Evaluation, words: Wording) -> dict[str, Any]:
    rule = None
    if evaluation.cut and evaluation.predictions:
        rule = "<" if evaluation.predictions.is_below else ">="
    return matrix_json(evaluation) | {
        "threshold": evaluation.threshold,
        "rule": rule,
        **({"min_confidence": evaluation.confident.threshold} if evaluation.confident else {}),
        "metrics": estimates_json(map(evaluation.estimate, evaluation.metrics), words),
        "classes": partial(_classes_json, evaluation, words),
    }


def _classes_json(evaluation: Evaluation, words: Wording) -> dict[str, Any]:
    classes, alike = {}, {}
    for index, label in enumerate(evaluation.all_classes.labels):
        running().step()
        # Among thousands of small classes, many have the same counts.
        counts = evaluation.all_classes.against_rest(index)
        if counts not in alike or evaluation.is_weighted:
            estimator = evaluation.class_estimator(index)
            alike[counts] = estimates_json(map(estimator.estimate, PER_CLASS), words)
        classes[label] = alike[counts] | {"n": int(evaluation.seen.all_classes.row_totals[index])}
        if is_sampled(evaluation):
            classes[label]["total"] = class_total(evaluation, index)._asdict()
    return classes


def estimates_json(estimates: Iterable[Estimate | None], words: Wording) -> dict[str, Any]:
    data = {}
    for estimate in filter(None, estimates):
        entry: dict[str, Any] = {"value": estimate.value}
        if estimate.method:
            entry |= {"low": estimate.low, "high": estimate.high, "method": estimate.method}
        remarks = {"undefined": estimate.undefined, "note": estimate.note}
        data[estimate.metric.id] = entry | {
            key: words(text) for key, text in remarks.items() if text
        }
    return data


def differences_json(differences: Iterable[Difference | None]) -> dict[str, Any]:
    return {d.metric.id: {"value": d.value, "low": d.low, "high": d.high} for d in differences if d}
