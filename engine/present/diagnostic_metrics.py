"""The figures that a test is reported with at a cut-off, under titles short enough for one row."""

from engine.present.tables import interval_title
from engine.project.evaluation import Evaluation
from engine.stats.catalogue import MATRIX_METRICS
from engine.stats.records import MatrixMetric
from engine.text import Message, Text, msg

_SHORT: dict[str, Text] = {"npv": msg("NPV"), "lr_pos": msg("LR+"), "lr_neg": msg("LR−")}

AT_A_CUT_OFF = tuple(
    MATRIX_METRICS[name] for name in ("recall", "specificity", "precision", *_SHORT)
)


def column_title(metric: MatrixMetric) -> Text:
    return _SHORT.get(metric.id, metric.name)


def interval_note(evaluation: Evaluation) -> Message:
    return msg("Under each figure is its {interval}.", interval=interval_title(evaluation))
