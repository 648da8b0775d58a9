"""Every chart, in the order offered."""

from engine.present.charts import (
    by_score,
    confidence,
    dot_plot,
    many_classes,
    nomogram,
    overviews,
    rates,
    tradeoff,
    usefulness,
)

CHARTS = {
    chart.id: chart
    for chart in (
        tradeoff.TRADEOFF,
        tradeoff.ROC,
        confidence.ANSWERED,
        usefulness.PREVALENCE,
        nomogram.NOMOGRAM,
        rates.RATES,
        by_score.METRICS_BY_THRESHOLD,
        by_score.DISTRIBUTION,
        dot_plot.DOT_PLOT,
        dot_plot.LOG_DOT_PLOT,
        by_score.COST,
        usefulness.CALIBRATION,
        usefulness.DECISION,
        usefulness.GAIN,
        usefulness.LIFT,
        overviews.HEAT_MAP,
        many_classes.CLASS_CURVES,
        overviews.FOREST,
    )
}
