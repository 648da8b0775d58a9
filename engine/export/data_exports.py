"""CSV files that are too long to be reports: every threshold, and the rows behind a cell."""

import csv
from pathlib import Path

import numpy as np

from engine.export.formats.as_csv import ENCODING, as_text
from engine.project.evaluation import Evaluation
from engine.project.pricing import Pricing
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.studies.cases.rows import CaseRows
from engine.system.progress import Progress
from engine.text import Wording, msg

_THRESHOLD_METRICS = (
    "precision",
    "recall",
    "specificity",
    "npv",
    "accuracy",
    "f1",
    "fbeta",
    "mcc",
    "youden",
    "lr_pos",
    "lr_neg",
)
_BLOCK = 2000


def write_thresholds(evaluation: Evaluation, path: Path, progress: Progress) -> None:
    """Writes one row a distinct score, and one for "none positive". An undefined value is empty."""
    curve, error_costs = evaluation.curve, evaluation.project.error_costs
    assert curve is not None
    pricing = Pricing(evaluation)
    formulas = [MATRIX_METRICS[name].formula for name in _THRESHOLD_METRICS]
    with path.open("w", encoding=ENCODING, newline="") as file:
        writer = csv.writer(file)
        writer.writerow(
            ["threshold", "positive_when", "tp", "fn", "fp", "tn", *_THRESHOLD_METRICS, "cost"]
        )
        rule = "score < threshold" if curve.below else "score >= threshold"
        for start in range(0, len(curve), _BLOCK):
            progress.step(start / len(curve))
            block = slice(start, start + _BLOCK)
            counts = curve.counts(block)
            values = [formula.evaluate(counts, error_costs.beta) for formula in formulas if formula]
            columns = [
                curve.thresholds[block].tolist(),
                [rule] * len(counts.tp),
                *(count.tolist() for count in counts),
                *(np.where(np.isnan(value), None, value).tolist() for value in values),  # type: ignore[call-overload]
                [None] * len(counts.tp)
                if pricing.curve is None
                else pricing.at(curve.thresholds[block]).tolist(),
            ]
            writer.writerows(zip(*columns, strict=True))


def write_rows(rows: CaseRows, words: Wording, path: Path, progress: Progress) -> None:
    """Where there are marks, a last column has the class that the review gave."""
    added = [msg("Reviewed class")] if rows.verdicts else []
    with path.open("w", encoding=ENCODING, newline="") as file:
        writer = csv.writer(file)
        writer.writerow(as_text(words(title)) for title in (*rows.titles, *added))
        for place, cells in enumerate(rows.source.stream(rows.rows, progress)):
            if added:
                cells.append(verdict.truth if (verdict := rows.verdict(place)) else "")
            writer.writerow(map(as_text, (*map(words, rows.known(place)), *cells)))
