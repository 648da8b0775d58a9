"""Names and differences as a journal prints them."""

from dataclasses import replace

from engine.present.tables import Tables, metric_name
from engine.project.evaluation import Evaluation
from engine.stats.metrics.catalogue import METRICS
from engine.stats.metrics.records import Difference, Metric
from engine.text import Figure, Message, Wording, msg
from engine.text.messages import lowered

_QUALIFIED = {"macro": msg("macro-averaged {metric}"), "worst": msg("worst-case {metric}")}
_KAPPAS = {
    "kappa_linear": msg("linearly weighted kappa"),
    "kappa_quadratic": msg("quadratically weighted kappa"),
}


def interval_name(evaluation: Evaluation) -> Message:
    return msg("{level} CI", level=Figure(evaluation.project.intervals.level, "percent"))


def running_name(tables: Tables, metric: Metric) -> str:
    """Names a metric in the middle of a sentence."""
    evaluation, words = tables.evaluation, tables.words
    if metric.id in _KAPPAS:
        return words(_KAPPAS[metric.id])
    prefix, _, base = metric.id.partition("_")
    if prefix in _QUALIFIED:
        return words(_QUALIFIED[prefix].fill(metric=running_name(tables, METRICS[base])))
    # A paper says once that its estimates are of the decided cases.
    return words(
        lowered(
            metric.name
            if evaluation.has_undecided and metric.id.startswith("lr_")
            else metric_name(evaluation, metric)
        )
    )


def beside_margin(words: Wording, change: Difference | None, margin: float | None) -> Wording:
    """Adds digits until a lower limit shows which side of the margin it is on."""
    if change is None or change.low is None or margin is None:
        return words
    gap = abs(change.low + margin)
    return replace(
        words, digits=words.digits + sum(gap <= 0.5 * 10.0 ** -(words.digits + n) for n in (0, 1))
    )


def in_points(tables: Tables, change: Difference, margin: float | None = None) -> Message:
    words = beside_margin(tables.words, change, margin)

    def points(share: float, signed: bool = False) -> str:
        return words(Figure(share, "answered", signed)).replace("%", "")

    said = msg("{points} points in {metric}")
    if change.low is not None and change.high is not None:
        span = msg("{low} to {high}", low=points(change.low), high=points(change.high))
        said = msg("{points} points in {metric} ({name} {span})", span=span)
    return said.fill(
        points=points(change.value, signed=True),
        metric=running_name(tables, change.metric),
        name=interval_name(tables.evaluation),
    )
