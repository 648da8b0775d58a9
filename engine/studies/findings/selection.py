"""Findings that the choice of cases, not the model, is what some figures show."""

from collections.abc import Iterator

from engine.data.slices import field_of
from engine.present.rule_text import fitted_here_caution
from engine.project.evaluation import Evaluation
from engine.stats.metrics.records import in_a_sentence
from engine.stats.metrics.two_class import RECALL, SPECIFICITY_METRIC
from engine.stats.thresholds.targets import Requirements
from engine.studies.finding import CAUTION, REMARK, Finding, Place
from engine.text import msg


def output_in_filter(evaluation: Evaluation) -> str | None:
    """Returns a column of the filter that holds the model's own score or call."""
    view, dataset = evaluation.view, evaluation.dataset
    if not (view and dataset):
        return None
    outputs = {view.model}
    if dataset.record and view.model == dataset.cases.model_names[0]:
        outputs.update(*(dataset.record.roles.get(role, ()) for role in ("predicted", "score")))
    fields = filter(None, map(field_of, view.slice))
    return next((field.column for field in fields if field.column in outputs), None)


def selected_by_output(evaluation: Evaluation) -> Iterator[Finding]:
    if column := output_in_filter(evaluation):
        text = msg(
            "The filter picks cases by the model’s own output, “{column}”, which shapes these figures by itself. The model was not checked on them.",
            column=column,
        )
        yield Finding("selected_by_output", CAUTION, text, Place("cell"))


def one_class_only(evaluation: Evaluation) -> Iterator[Finding]:
    counts = evaluation.counts
    if counts is None or evaluation.matrix.row_totals.all() or evaluation.has_undecided:
        return
    has_positives = counts.tp + counts.fn > 0
    metric = RECALL if has_positives else SPECIFICITY_METRIC
    text = msg(
        "No case here is “{label}”, so figures that need both classes, such as precision, say nothing. Read {metric} alone.",
        label=evaluation.negative_label if has_positives else evaluation.positive_label,
        metric=in_a_sentence(metric),
    )
    yield Finding("one_class_only", CAUTION, text, Place("metric", metric.id))


def fitted_here(evaluation: Evaluation) -> Iterator[Finding]:
    """A first threshold that Fourfold fitted is worth a word only once a target rests on it."""
    rule, text = evaluation.rule, fitted_here_caution(evaluation)
    if not (rule and text):
        return
    if rule.is_chosen:
        yield Finding("fitted_here", REMARK, text, Place("in_use"))
    elif evaluation.project.settings(Requirements).targets:
        text = msg(
            "No threshold was given, so Fourfold chose one on these same cases, which makes the figures look too good. Set the threshold that is really in use before you check a goal."
        )
        yield Finding("fitted_here", CAUTION, text, Place("in_use"), comes_first=True)
