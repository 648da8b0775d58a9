"""What a metric means for the counts in view."""

import math
import re
from dataclasses import dataclass, replace

from engine.data.matrix import CELLS
from engine.present.fields_of_work import FIELDS
from engine.present.layout import UNDECIDED_CELL
from engine.present.raters import raters
from engine.project.evaluation import Evaluation
from engine.stats.intervals.methods import METHOD_NAMES
from engine.stats.metrics.formula import ClassAverage
from engine.stats.metrics.many_class import NO_ORDER
from engine.stats.metrics.records import Estimate, MatrixMetric, Metric
from engine.stats.metrics.scores import ScoreMetric
from engine.stats.metrics.undecided import UNDECIDED_RATE, UndecidedMetric
from engine.text import Figure, Listing, Message, Text, Wording, msg
from engine.text.figures import format_count

CELL_NAMES = {
    "TP": msg("caught"),
    "FN": msg("missed"),
    "FP": msg("false alarm"),
    "TN": msg("let through"),
    UNDECIDED_CELL: msg("undecided"),
}
FULL_CELL_NAMES = {
    "TP": msg("True positive"),
    "FN": msg("False negative"),
    "FP": msg("False positive"),
    "TN": msg("True negative"),
}


@dataclass(frozen=True)
class Explanation:
    formula: Text
    worked: Text | None  # The formula with the present counts in it.
    meaning: Message
    interval: Message | None


def explain(evaluation: Evaluation, metric: Metric) -> Explanation:
    estimate = evaluation.estimate(metric)
    beta = Figure(evaluation.project.error_costs.beta, "exact")
    meaning = metric.meaning.fill(
        value=estimate.figure,
        positive=evaluation.positive_label,
        negative=evaluation.negative_label,
        beta=beta,
        **raters(evaluation),
    )
    if estimate.undefined:
        meaning = msg("It is undefined here. {reason}", reason=estimate.undefined)
    interval = _interval_sentence(evaluation, estimate)
    if isinstance(metric, ScoreMetric):
        return Explanation(metric.text, None, meaning, interval)
    if share := part_and_whole(evaluation, metric):
        meaning = meaning.fill(part=share[0], whole=share[1])
    if isinstance(metric, UndecidedMetric):
        return Explanation(metric.text, share and Listing(share, " / "), meaning, interval)
    assert isinstance(metric, MatrixMetric)
    if evaluation.is_estimated and not estimate.undefined:
        meaning = msg(
            "It would be about {value} at that threshold. On your own counts it is {own}.",
            value=estimate.figure,
            own=Figure(evaluation.without_estimate.estimator.value(metric), metric.scale),
        )
    if evaluation.has_undecided and not estimate.undefined:
        meaning = msg("{meaning} That leaves out the undecided.", meaning=meaning)
    counts = evaluation.counts
    if counts is None:
        assert metric.many
        if estimate.undefined is NO_ORDER:
            return Explanation(metric.many.text, None, meaning, interval)
        quotient = tuple(_term(value) for value in evaluation.estimator.quotient(metric))
        return Explanation(metric.many.text, Listing(quotient, " / "), meaning, interval)
    assert metric.formula
    names = {
        cell: format_count(count).lstrip("≈") for cell, count in zip(CELLS, counts, strict=True)
    }
    worked: Text = metric.formula.write(names | {"β": f"{beta.value:g}"})
    if isinstance(metric.formula, ClassAverage) and not all(evaluation.matrix.row_totals):
        worked = ""  # The printed form assumes that both classes occur.
    return Explanation(str(metric.formula), worked or None, meaning, interval)


def other_names(metric: Metric, words: Wording) -> Listing:
    """Returns its names in the other fields, then its synonyms."""
    fields = (replace(words, field=each.id) for each in FIELDS.values() if each.has_truth)
    synonyms = re.split(", |、", replace(words, field="ml")(metric.synonyms or ""))
    names: dict[str, str] = {}
    for name in (*(field(metric.name) for field in fields), *synonyms):
        names.setdefault(name.lower(), name)
    return Listing(
        tuple(n for key, n in names.items() if key not in ("", words(metric.name).lower()))
    )


def cells_used(metric: Metric) -> set[str]:
    if isinstance(metric, UndecidedMetric):
        return {UNDECIDED_CELL, *(() if metric is UNDECIDED_RATE else cells_used(metric.base))}
    return metric.formula.cells() if isinstance(metric, MatrixMetric) and metric.formula else set()


def fraction(evaluation: Evaluation, metric: Metric) -> str:
    """Returns 47/50, for a metric that is a share of some cases."""
    return "/".join(map(format_count, part_and_whole(evaluation, metric) or ()))


def part_and_whole(evaluation: Evaluation, metric: Metric) -> tuple[float, float] | None:
    if isinstance(metric, UndecidedMetric):
        part, whole = evaluation.undecided_figures.quotient(metric)
    elif isinstance(metric, MatrixMetric) and metric.uncertainty == "proportion":
        part, whole = evaluation.estimator.quotient(metric)
    else:
        return None
    return (part, whole) if evaluation.is_weighted else (int(part), int(whole))


def _term(value: float) -> Text:
    if math.isnan(value):
        return Figure(None)
    return int(value) if value.is_integer() and abs(value) < 1e15 else Figure(value, "ratio")


def _interval_sentence(evaluation: Evaluation, estimate: Estimate) -> Message | None:
    if estimate.method is None:
        return estimate.note
    sentence = msg(
        "{level} interval: {interval} ({method}).",
        level=Figure(evaluation.project.intervals.level, "percent"),
        interval=estimate.interval,
        method=METHOD_NAMES[estimate.method],
    )
    if estimate.note is None:
        return sentence
    return msg("{first} {second}", first=sentence, second=estimate.note)
