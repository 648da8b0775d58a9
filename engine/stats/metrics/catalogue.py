"""Every metric record, in the order shown."""

from engine.stats.metrics import many_class as many
from engine.stats.metrics import two_class as two
from engine.stats.metrics.records import MatrixMetric, Metric
from engine.stats.metrics.scores import MANY_CLASS_SCORE_METRICS, SCORE_METRICS
from engine.stats.metrics.undecided import UNDECIDED_METRICS

TWO_CLASS_FIRST = (
    many.ACCURACY,
    many.ERROR_RATE,
    two.PRECISION,
    two.RECALL,
    two.SPECIFICITY_METRIC,
    two.F1,
    two.FBETA,
    many.MCC,
)
TWO_CLASS_MORE = (
    *two.FURTHER,
    many.BALANCED_ACCURACY,
    many.KAPPA,
    many.AC1,
    many.PABAK,
    many.NO_INFORMATION_RATE,
    *(metric for metrics in many.AVERAGES.values() for metric in metrics),
)
MANY_CLASS_FIRST = (
    many.ACCURACY,
    many.ERROR_RATE,
    many.BALANCED_ACCURACY,
    *many.AVERAGES["macro"],
    many.MCC,
    many.KAPPA,
)
MANY_CLASS_MORE = (
    *many.AVERAGES["weighted"],
    *many.AVERAGES["micro"],
    many.AC1,
    many.PABAK,
    many.NO_INFORMATION_RATE,
    *many.ORDERED,
)

MATRIX_METRICS: dict[str, MatrixMetric] = {
    metric.id: metric for metric in (*TWO_CLASS_FIRST, *TWO_CLASS_MORE, *MANY_CLASS_MORE)
}
METRICS: dict[str, Metric] = {
    **MATRIX_METRICS,
    **{metric.id: metric for metric in (*MANY_CLASS_SCORE_METRICS, *SCORE_METRICS)},
    **{metric.id: metric for metric in UNDECIDED_METRICS},
}
