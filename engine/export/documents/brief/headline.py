"""The result in one line, as the title of a brief."""

from engine.data.matrix import Counts
from engine.present.answers import calls_nearly_all
from engine.present.fields_of_work import FieldOfWork
from engine.present.sentences import by_class, model_name
from engine.present.undecided import undecided_answer
from engine.project.evaluation import Evaluation
from engine.stats.metrics.records import in_a_sentence
from engine.studies.thresholds.by_group import GroupThresholds
from engine.studies.thresholds.targets import Outcome, Targets, worst_status
from engine.text import Figure, Message, Text, msg
from engine.text.messages import in_percent, quoted, shorten

_NAME = 20
_OF_ONE_TARGET = {
    "met": msg("{result}: the {limit} goal is met"),
    "not_shown": msg("{result}: the {limit} goal is not yet proven"),
    "missed": msg("{result}: the {limit} goal is not met"),
}
_OF_SEVERAL = {
    "met": msg("All {all} goals are met"),
    "not_shown": msg("{n} of {all} goals {n:is|are} not yet proven"),
    "missed": msg("{n} of {all} goals {n:is|are} not met"),
}
_TARGETED = {
    "recall": msg("{model} finds {value} of the “{positive}” cases"),
    "fnr": msg("{model} misses {value} of the “{positive}” cases"),
}


def verdict(targets: Targets, field: FieldOfWork) -> Text:
    evaluation, outcomes = targets.evaluation, targets.outcomes
    said = _result(evaluation, field)
    status = worst_status(outcomes)
    if status and len(outcomes) > 1:
        n = sum(each.status == status for each in outcomes)
        said = _OF_SEVERAL[status].fill(n=n, all=len(outcomes))
    elif status:
        said = _against_target(evaluation, field, outcomes[0])
    return said.fill(model=model_name(evaluation))


def with_reservations(said: Text, targets: Targets, is_told: bool) -> Text:
    """Adds what would make any headline misleading if it were left out.

    `is_told` means that it already speaks of the undecided cases.
    """
    evaluation = targets.evaluation
    is_kept = worst_status(targets.outcomes) in ("met", "not_shown")
    if is_kept and (called := calls_nearly_all(evaluation.counts)):
        said = msg(
            "{verdict}, but {share} of all cases are called “{name}”", verdict=said, share=called
        ).fill(name=shorten(evaluation.positive_label, _NAME))
    elif is_kept and (groups := targets.results[GroupThresholds].all_called):
        said = msg("{verdict}, but in {groups} nearly every case is called “{name}”", verdict=said)
        said = said.fill(groups=quoted(groups), name=shorten(evaluation.positive_label, _NAME))
    elif worst_status(targets.outcomes) == "met" and targets.is_flattered:
        said = msg("{verdict}, at a threshold fitted to these cases", verdict=said)
    count = evaluation.case_count
    if any(count.unanswered):
        blanks = by_class(evaluation, count.unanswered)
        said = msg("{verdict} (no answer for {classes})", verdict=said, classes=blanks)
    if evaluation.has_undecided and not is_told:
        share = _share(sum(count.decided), count.total)
        said = msg("{verdict} ({share} of cases decided)", verdict=said, share=share)
    if replaced_calls(evaluation):
        said = msg("At the chosen threshold: {verdict}", verdict=said)
    return msg("What-if: {name}", name=said) if evaluation.is_what_if else said


def replaced_calls(evaluation: Evaluation) -> Counts | None:
    """Returns the counts of the file's own calls, where a threshold gives others."""
    predictions, positive = evaluation.predictions, evaluation.positive
    if not (predictions and evaluation.rule) or positive is None or evaluation.is_what_if:
        return None
    if predictions.model.predicted is None or not all(predictions.given_matrix.row_totals):
        return None
    given = predictions.given_matrix.against_rest(positive)
    return None if given == evaluation.counts else given


def doubt(outcome: Outcome, is_fitted: bool) -> Message | None:
    """Returns why a goal is not proven, though the figure keeps it."""
    target, estimate = outcome.target, outcome.estimate
    if outcome.status != "not_shown" or not outcome.can_be_met:
        return outcome.remark if outcome.status == "not_shown" else None
    said, worst = msg("With this many cases, {metric} may be as low as {value}."), estimate.low
    if target.sign == "<=":
        said, worst = (
            msg("With this many cases, {metric} may be as high as {value}."),
            estimate.high,
        )
    value = Figure(worst, estimate.metric.scale)
    said = said.fill(metric=in_a_sentence(estimate.metric), value=value)
    if is_fitted:
        said = msg(
            "{first} It may be worse still, as the threshold was fitted to them.", first=said
        )
    return None if worst is None else in_percent(said, target.limit)


def _share(part: float, whole: float) -> Figure:
    is_nearly_all = 0 < whole - part < whole / 10**6  # It must not read as 100%.
    return Figure(part / whole, "typed" if is_nearly_all else "answered")


def _result(evaluation: Evaluation, field: FieldOfWork) -> Message:
    matrix = evaluation.matrix
    if not matrix.total:
        return msg("There is no case to judge")
    if evaluation.has_undecided:
        return undecided_answer(evaluation, field)
    right = _share(matrix.right, matrix.total)
    if not field.has_truth:
        return field.verdict.fill(share=right)
    if evaluation.counts is None:
        return msg(
            "{model} gets {share} of the cases right, across {k} classes",
            share=right,
            k=matrix.size,
        )
    tp, fn, fp, tn = evaluation.counts
    positive = shorten(evaluation.positive_label, _NAME)
    if not tp + fn:
        return msg("No case is “{positive}”, so finding them is untested", positive=positive)
    if not tp + fp:
        return msg("{model} finds none of the “{positive}” cases", positive=positive)
    if not fp + tn:
        return _TARGETED["recall"].fill(value=_share(tp, tp + fn), positive=positive)
    return field.verdict.fill(
        positive=positive,
        negative=shorten(evaluation.negative_label, _NAME),
        recall=_share(tp, tp + fn),
        fnr=_share(fn, tp + fn),
        precision=_share(tp, tp + fp),
        specificity=_share(tn, fp + tn),
        fpr=_share(fp, fp + tn),
        fp=fp,
    )


def _against_target(evaluation: Evaluation, field: FieldOfWork, outcome: Outcome) -> Message:
    target, estimate = outcome.target, outcome.estimate
    result = msg("{metric} is {value}")
    if estimate.value is not None and field.has_truth:
        result = _TARGETED.get(target.metric, result)
    result = result.fill(
        model=model_name(evaluation),
        metric=estimate.metric.name,
        value=estimate.figure,
        positive=shorten(evaluation.positive_label, _NAME),
    )
    limit = Figure(target.limit, "typed" if estimate.metric.scale == "share" else "exact")
    said = _OF_ONE_TARGET[outcome.status].fill(result=result, limit=limit)
    return in_percent(said, target.limit)
