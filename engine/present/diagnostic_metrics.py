"""The figures that a test is reported with at a cut-off, under titles short enough for one row."""

from engine.present.tables import interval_title
from engine.project.evaluation import Evaluation
from engine.project.rule import Band
from engine.stats.metrics.catalogue import MATRIX_METRICS
from engine.stats.metrics.records import MatrixMetric
from engine.text import Figure, Message, Text, msg

_SHORT: dict[str, Text] = {"npv": msg("NPV"), "lr_pos": msg("LR+"), "lr_neg": msg("LR−")}

AT_A_CUT_OFF = tuple(
    MATRIX_METRICS[name] for name in ("recall", "specificity", "precision", *_SHORT)
)


def column_title(metric: MatrixMetric) -> Text:
    return _SHORT.get(metric.id, metric.name)


def interval_note(evaluation: Evaluation) -> Message:
    return msg("Under each figure is its {interval}.", interval=interval_title(evaluation))


def grey_zone_in_short(band: Band) -> Message:
    """Writes it for a column of cut-offs, where a bare range would read as the positive one."""
    return msg(
        "Grey: {low} to {high}", low=Figure(band.low, "exact"), high=Figure(band.high, "exact")
    )
