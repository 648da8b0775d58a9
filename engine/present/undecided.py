"""Undecided cases in words. The share and the worst case stand beside the decided figures."""

from engine.data.zones import Zones
from engine.present.fields_of_work import FieldOfWork
from engine.present.sentences import model_name
from engine.project.evaluation import Evaluation
from engine.stats.metrics.catalogue import MATRIX_METRICS, METRICS
from engine.stats.metrics.records import Estimate, MatrixMetric, Metric
from engine.stats.metrics.undecided import UNDECIDED_RATE, WORST_CASE, UndecidedMetric
from engine.text import Figure, Message, msg


def judged_by(evaluation: Evaluation, field: FieldOfWork) -> tuple[str, ...]:
    """Returns the ids of the metrics whose worst case is given first."""
    if evaluation.positive is None:
        return ("accuracy",)
    return ("fnr", "fpr") if field.counts_errors else ("recall", "specificity")


def undecided_answer(evaluation: Evaluation, field: FieldOfWork) -> Message:
    if not evaluation.matrix.total:
        return msg("Every case is undecided.")
    if evaluation.confident:
        left = evaluation.estimate(UNDECIDED_RATE).value or 0
        return msg(
            "{model} answers {answered} of the cases at {accuracy} accuracy, and sends {share} to a person.",
            model=model_name(evaluation),
            answered=Figure(1 - left, "answered"),
            accuracy=_percent(evaluation, METRICS["accuracy"]),
            share=Figure(left, "answered"),
        )
    if evaluation.positive is None:
        said = msg("{share} of the cases are undecided. Accuracy is {first}.")
    elif field.counts_errors:
        said = msg(
            "{share} get a second look. The miss rate is {first}, and over-detection {second}."
        )
    else:
        said = msg("{share} are undecided. Recall is {first}, and specificity {second}.")
    figures = [
        msg(
            "{value} ({worst} at worst)",
            value=_percent(evaluation, METRICS[name]),
            worst=_percent(evaluation, WORST_CASE[name]),
        )
        for name in judged_by(evaluation, field)
    ]
    share = _percent(evaluation, UNDECIDED_RATE)
    return said.fill(share=share, first=figures[0], second=figures[-1])


def beside_decided(evaluation: Evaluation, metric: Metric) -> Message | None:
    """Returns a sentence to follow any statement of a figure that leaves the undecided cases out."""
    if not evaluation.has_undecided or metric.id not in MATRIX_METRICS:
        return None
    share, worst = _percent(evaluation, UNDECIDED_RATE), worst_estimate(evaluation, metric)
    if worst is None:
        return msg("That leaves out the {share} of cases that are undecided.", share=share)
    return msg(
        "That leaves out the {share} of cases that are undecided; with them as wrong it is {worst}.",
        share=share,
        worst=worst.figure,
    )


def worst_estimate(evaluation: Evaluation, metric: Metric) -> Estimate | None:
    """Among many classes, only the share that is right or wrong has a worst case."""
    is_known = evaluation.positive is not None or metric.id in ("accuracy", "error_rate")
    if not (is_known and isinstance(metric, MatrixMetric)):
        return None
    return evaluation.undecided_figures.counting(Zones.as_wrong).estimate(metric)


def applies_undecided(evaluation: Evaluation, metric: Metric) -> bool:
    """A target on the share undecided, or on a worst case, also holds where none is undecided."""
    return isinstance(metric, UndecidedMetric) and metric.base in evaluation.metrics


def counted_as_wrong(*models: Evaluation) -> Message | None:
    """Returns the remark for a comparison that was made on `Evaluation.worst_case`."""
    if any(each.as_wrong or each.worst_case is not each for each in models):
        return msg("Undecided cases count as wrong here, so that no model gains by not answering.")
    return None


def _percent(evaluation: Evaluation, metric: Metric) -> Figure:
    return Figure(evaluation.estimate(metric).value, "answered")
