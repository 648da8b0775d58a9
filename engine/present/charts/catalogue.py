"""Every chart, in the order offered."""

from engine.present.charts import by_score, overviews, tradeoff, usefulness

CHARTS = {
    chart.id: chart
    for chart in (
        tradeoff.TRADEOFF,
        tradeoff.ROC,
        by_score.METRICS_BY_THRESHOLD,
        by_score.DISTRIBUTION,
        by_score.COST,
        usefulness.CALIBRATION,
        usefulness.DECISION,
        usefulness.GAIN,
        usefulness.LIFT,
        usefulness.PREVALENCE,
        overviews.HEAT_MAP,
        overviews.FOREST,
    )
}
