"""The result as strict JSON. Ids are never translated."""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

from engine import __version__
from engine.data.matrix import CELLS, Matrix
from engine.export.content import Material
from engine.export.methods import import_notes
from engine.project.evaluation import Evaluation
from engine.project.project import ImportRecord
from engine.stats.many_class import PER_CLASS
from engine.stats.records import Estimate
from engine.studies.groups import Group
from engine.studies.rivals import Difference, Rival, change_since_pin
from engine.text import Wording

Json = dict[str, Any]


def render(material: Material) -> bytes:
    text = json.dumps(_finite(result(material)), ensure_ascii=False, allow_nan=False, indent=1)
    return (text + "\n").encode(errors="replace")


def result(material: Material) -> Json:
    diagnosis, words = material.diagnosis, material.words
    evaluation, project = diagnosis.evaluation, diagnosis.evaluation.project
    data = {"version": __version__, **_results(evaluation, words)}
    data |= {
        "beta": project.stakes.beta,
        "level": project.intervals.level,
        "what_if": project.is_what_if,
        "group": project.group,
        "findings": [
            {"id": f.id, "severity": f.severity, "text": words(f.text)} for f in diagnosis.findings
        ],
    }
    if evaluation.against_rest:
        data["all_classes"] = _results(
            Evaluation(replace(project, positive=None, threshold=None)), words
        )
    if evaluation.goal and project.fit:
        holdout = diagnosis.holdout and asdict(diagnosis.holdout)
        data["best"] = {**asdict(evaluation.goal), "ties": project.fit.ties, "holdout": holdout}
    if evaluation.forecast:
        data["in_use"] = asdict(evaluation.forecast)
    if project.record:
        data["import"] = _import(project.record, words)
    if diagnosis.groups:
        data["groups"] = {
            group.name: _group(evaluation, group, words) for group in diagnosis.groups.groups
        }
    if diagnosis.rivals:
        data["versus"] = {
            rival.name: _rival(evaluation, rival, words) for rival in diagnosis.rivals
        }
    if evaluation.pinned:
        data["pins"] = {
            pinned.pin.name: _matrix(pinned.pin.matrix, pinned.positive)
            | {
                "differences": _differences(
                    change_since_pin(evaluation, pinned, m) for m in evaluation.first_metrics
                )
            }
            for pinned in evaluation.pinned
        }
    return data


def _matrix(matrix: Matrix, positive: int | None) -> Json:
    data = {
        "labels": list(matrix.labels),
        "positive": None if positive is None else matrix.labels[positive],
        "matrix": matrix.counts.tolist(),
        "n": matrix.total,
    }
    if positive is not None:
        data["counts"] = dict(
            zip(map(str.lower, CELLS), matrix.against_rest(positive), strict=True)
        )
    return data


def _results(evaluation: Evaluation, words: Wording) -> Json:
    classes = {}
    for index, label in enumerate(evaluation.all_classes.labels):
        estimates = _estimates(map(evaluation.class_estimator(index).estimate, PER_CLASS), words)
        classes[label] = estimates | {"n": int(evaluation.all_classes.row_totals[index])}
    rule = (
        None
        if evaluation.threshold is None or evaluation.curve is None
        else "<"
        if evaluation.curve.below
        else ">="
    )
    return _matrix(evaluation.matrix, evaluation.positive) | {
        "threshold": evaluation.threshold,
        "rule": rule,
        "metrics": _estimates(map(evaluation.estimate, evaluation.metrics), words),
        "classes": classes,
    }


def _estimates(estimates: Iterable[Estimate | None], words: Wording) -> Json:
    data = {}
    for estimate in filter(None, estimates):
        entry: Json = {"value": estimate.value}
        if estimate.method:
            entry |= {"low": estimate.low, "high": estimate.high, "method": estimate.method}
        remarks = {"undefined": estimate.undefined, "note": estimate.note}
        data[estimate.metric.id] = entry | {
            key: words(text) for key, text in remarks.items() if text
        }
    return data


def _differences(differences: Iterable[Difference | None]) -> Json:
    return {d.metric.id: {"value": d.value, "low": d.low, "high": d.high} for d in differences if d}


def _group(evaluation: Evaluation, group: Group, words: Wording) -> Json:
    narrowed = Evaluation(replace(evaluation.project, group=group.name))
    return _results(narrowed, words) | {
        "small": group.small,
        "does_worse": group.does_worse,
        "p": group.shortfall and group.shortfall.p,
    }


def _rival(evaluation: Evaluation, rival: Rival, words: Wording) -> Json:
    return _matrix(rival.matrix, evaluation.positive) | {
        "threshold": rival.threshold,
        "metrics": _estimates(map(rival.estimate, evaluation.metrics), words),
        "differences": _differences(rival.differences.values()),
        "mcnemar_p": rival.mcnemar_p,
        "delong_p": rival.delong_p,
        "verdict": rival.verdict,
        "ranking_verdict": rival.ranking_verdict,
    }


def _import(record: ImportRecord, words: Wording) -> Json:
    return {
        "file": record.file_name,
        "sha256": record.sha256,
        "encoding": record.encoding,
        "sheet": record.sheet,
        "roles": record.roles,
        "rows_used": record.rows_used,
        "rows_left_out": record.rows_left_out,
        "left_out": [
            {"reason": words(e.reason), "rows": e.rows, "lines": e.lines} for e in record.left_out
        ],
        "merges": {merge.label: merge.spellings for merge in record.merges},
        "stacked_by": record.stacked_by,
        "notices": [words(note) for note in import_notes(record)],
    }


def _finite(value: Any) -> Any:
    """JSON has no infinity, so it is written as a string."""
    if isinstance(value, dict):
        return {
            key: inner if key == "matrix" and isinstance(inner, list) else _finite(inner)
            for key, inner in value.items()
        }
    if isinstance(value, list):
        return list(map(_finite, value))
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else "inf" if value > 0 else "-inf"
    return value
