"""The sentences that a result opens with."""

from engine.data.matrix import Counts
from engine.present.fields_of_work import FieldOfWork
from engine.present.raters import rater_names, raters
from engine.present.sampling import rests_on
from engine.present.sentences import by_class, model_name
from engine.present.undecided import undecided_answer
from engine.project.evaluation import Evaluation
from engine.stats.intervals.estimates import NO_CASES
from engine.stats.metrics.confusions import top_confusions
from engine.text import Figure, Message, Text, msg
from engine.text.messages import shorten

_NAME = 24


def headline(evaluation: Evaluation, field: FieldOfWork, with_basis: bool = True) -> Message:
    matrix, counts = evaluation.matrix, evaluation.counts
    right, total = matrix.right, matrix.total
    if evaluation.why_no_estimate:
        return evaluation.why_no_estimate
    if evaluation.has_undecided:
        said = undecided_answer(evaluation, field)
    elif not total:
        return NO_CASES
    elif not field.has_truth:
        said = _agreement(evaluation, field).fill(right=right, n=total)
    elif evaluation.is_estimated:
        said = _price(evaluation)
    elif counts is None:
        said = msg(
            "{model} gets {right} of {n} {n:case|cases} right, across {k} classes.",
            right=right,
            n=total,
            k=matrix.size,
        )
    else:
        said = _two_classes(counts, field).fill(
            positive=shorten(evaluation.positive_label, _NAME),
            negative=shorten(evaluation.negative_label, _NAME),
            **counts._asdict(),
            m=counts.tp + counts.fn,
            n=counts.fp + counts.tn,
        )
    said = said.fill(model=model_name(evaluation))
    if with_basis and (basis := rests_on(evaluation)):
        said = msg("{first} {second}", first=said, second=basis)
    if any(blanks := evaluation.case_count.unanswered):
        more = msg("Another {n} got no answer ({classes}).", classes=by_class(evaluation, blanks))
        said = msg("{first} {second}", first=said, second=more.fill(n=sum(blanks)))
    is_typed_over = evaluation.is_what_if and not (evaluation.is_estimated and field.has_truth)
    return msg("What-if: {name}", name=said) if is_typed_over else said


def _agreement(evaluation: Evaluation, field: FieldOfWork) -> Message:
    if all(rater_names(evaluation)):
        template = msg("{rater_1} and {rater_2} agree on {right} of {n} {n:case|cases}.")
        return template.fill(**raters(evaluation))
    return field.headline


def _price(evaluation: Evaluation) -> Message:
    """Returns what a move along the likely curve gains and costs."""
    assert evaluation.binormal_curve and evaluation.counts
    own, now = evaluation.binormal_curve.own, evaluation.counts
    found, false = now.tp - own.tp, now.fp - own.fp
    if found > 0:
        said = msg(
            "A looser threshold would catch about {found} more, with about {false} more false {false:alarm|alarms}."
        )
    else:
        said = msg(
            "A stricter threshold would miss about {found} more, with about {false} fewer false {false:alarm|alarms}."
        )
    return said.fill(found=abs(found), false=abs(false))


def price_of(now: Counts, there: Counts) -> Message:
    """Says what another threshold would do to the two kinds of error."""
    return msg(
        "Misses would go from {fn} to {new_fn}, and false alarms from {fp} to {new_fp}.",
        fn=now.fn,
        fp=now.fp,
        new_fn=there.fn,
        new_fp=there.fp,
    )


def worst_confusion(evaluation: Evaluation) -> Message:
    matrix = evaluation.all_classes
    worst = top_confusions(matrix, 2)
    if not worst:
        return msg("No class is taken for another.") if matrix.total else NO_CASES
    is_tied = len(worst) > 1 and worst[0].cases == worst[1].cases
    template = (
        msg(
            "One of the commonest mistakes is “{actual}” taken for “{predicted}”, in {n} {n:case|cases}."
        )
        if is_tied
        else msg(
            "The commonest mistake is “{actual}” taken for “{predicted}”, in {n} {n:case|cases}."
        )
    )
    actual, predicted = (shorten(matrix.labels[index], _NAME) for index in worst[0][:2])
    return template.fill(actual=actual, predicted=predicted, n=worst[0].cases)


def cases_in(evaluation: Evaluation, cell: tuple[int, int] | None) -> Text:
    """Returns how many cases a cell holds, or with None all the mistakes."""
    matrix, counts = evaluation.seen.matrix, evaluation.seen.counts
    if cell:
        actual, predicted = (shorten(matrix.labels[index], _NAME) for index in cell)
        return msg(
            "{n} {n:case|cases} of class “{actual}” {n:was|were} called “{predicted}”.",
            n=int(matrix.counts[cell]),
            actual=actual,
            predicted=predicted,
        )
    wrong = matrix.wrong
    template = (
        msg(
            "{wrong} of {n} {n:case|cases} {wrong:is|are} wrong: {fn} missed, and {fp} false {fp:alarm|alarms}."
        )
        if counts and wrong
        else msg("{wrong} of {n} {n:case|cases} {wrong:is|are} wrong.")
    )
    said = template.fill(wrong=wrong, n=matrix.total, **(counts._asdict() if counts else {}))
    return (
        msg("{text} Those are the cases that were seen.", text=said)
        if evaluation.is_weighted
        else said
    )


def switched_cases(right: Evaluation, wrong: Evaluation, actual: str | None) -> Message:
    template = (
        msg("These are the cases that “{right}” gets right and “{wrong}” gets wrong.")
        if actual is None
        else msg(
            "These are the “{actual}” cases that “{right}” gets right and “{wrong}” gets wrong."
        )
    )
    return template.fill(right=right.model_title, wrong=wrong.model_title, actual=actual or "")


def _two_classes(counts: Counts, field: FieldOfWork) -> Message:
    if not counts.tp + counts.fn:
        return msg("No case is “{positive}”, and {fp} of {n} {fp:is|are} called so.")
    if not counts.tp + counts.fp:
        return msg("{model} calls nothing “{positive}”, and so misses all {m}.")
    return field.headline


def calls_nearly_all(counts: Counts | None) -> Figure | None:
    """Returns the share of cases called positive, where the calls hardly tell the classes apart."""
    if counts is None or not (counts.tp and counts.fp):
        return None
    tp, fn, fp, tn = counts
    is_nearly_all = min(tp / (tp + fn), fp / (fp + tn)) >= 0.85
    return Figure((tp + fp) / sum(counts), "percent") if is_nearly_all else None
