"""Where the cases went, from the file to the table."""

from typing import NamedTuple

from engine.data.slices import ALL
from engine.data.spelling import is_code
from engine.present.fields_of_work import FieldOfWork
from engine.present.filter_text import slice_text
from engine.project.evaluation import Evaluation
from engine.text import Message, Text, msg

_MOST_REASONS = 3


class Stage(NamedTuple):
    kept: Message
    lost: tuple[Message, ...] = ()  # Why some were left out between this stage and the next.


class Branch(NamedTuple):
    call: Message
    outcomes: tuple[Message, ...]


def _counted(what: Text, n: float) -> Message:
    return msg("{what} (n = {n})", what=what, n=n)


def stages(evaluation: Evaluation) -> list[Stage]:
    count, record, view = evaluation.case_count, evaluation.record, evaluation.view
    found = []
    if unchecked := unchecked_cases(evaluation):
        everyone = _counted(msg("Cases with a result"), count.in_file + unchecked)
        found.append(Stage(everyone, (_counted(msg("actual class not checked"), unchecked),)))
    if record and count.total_left_out:
        entries = sorted(record.dropped, key=lambda entry: -entry.cases)
        lost = [_counted(entry.reason, entry.cases) for entry in entries[:_MOST_REASONS]]
        if rest := sum(entry.cases for entry in entries[_MOST_REASONS:]):
            lost.append(_counted(msg("other reasons"), rest))
        found.append(Stage(_counted(msg("Cases in the file"), count.in_file), tuple(lost)))
    lost = []
    if view and count.filtered_out:
        unmet = msg("did not meet {conditions}", conditions=slice_text(view.slice))
        lost.append(_counted(unmet, count.filtered_out))
    if any(count.unanswered):
        lost.append(_counted(msg("no result"), sum(count.unanswered)))
    if lost:
        found.append(Stage(_counted(msg("Cases in the data"), count.in_dataset), tuple(lost)))
    return [*found, Stage(_counted(msg("Cases analysed"), sum(count.answered)))]


def unchecked_cases(evaluation: Evaluation) -> int:
    """Gives 0 where the totals are areas, and no numbers of cases."""
    if not evaluation.is_checked or evaluation.is_what_if:
        return 0
    whole = evaluation.narrowed(ALL) if evaluation.view else evaluation
    rest = float(whole.table.sum() * whole.common_weight - whole.seen.table.sum())
    return round(rest) if rest > 0 and abs(rest - round(rest)) < 1e-6 else 0


def has_coded_classes(evaluation: Evaluation, field: FieldOfWork) -> bool:
    """Whether a patient's condition is a mere code, such as 1 and 0."""
    return field.is_clinical and is_code(evaluation.positive_label)


def outcome_names(evaluation: Evaluation, field: FieldOfWork) -> tuple[Text, Text]:
    if has_coded_classes(evaluation, field):
        return msg("With the outcome"), msg("Without the outcome")
    return evaluation.positive_label, evaluation.negative_label


def branches(evaluation: Evaluation, field: FieldOfWork) -> list[Branch]:
    """Divides the cases by the call, and within it by the actual class."""
    seen = evaluation.seen
    counts, matrix, undecided = seen.counts, seen.matrix, seen.undecided
    if counts is None or evaluation.positive is None:
        same = matrix.right
        names = (
            (msg("Correct"), msg("Wrong")) if field.has_truth else (msg("Agreed"), msg("Disagreed"))
        )
        sizes = list(zip(names, (same, matrix.total - same), strict=True))
        if undecided:
            sizes.insert(1, (msg("Undecided"), sum(undecided)))
        return [Branch(_counted(*each), ()) for each in sizes]
    calls = [
        (msg("Positive result"), counts.tp, counts.fp),
        (msg("Negative result"), counts.fn, counts.tn),
    ]
    if undecided:
        positives = undecided[evaluation.positive]
        calls.insert(1, (msg("Undecided"), positives, sum(undecided) - positives))
    positive, negative = outcome_names(evaluation, field)
    if field.is_clinical and not has_coded_classes(evaluation, field):
        # A bare "negative" under a positive result would read as a second result.
        positive, negative = (
            msg("Reference standard: {label}", label=n) for n in (positive, negative)
        )
    return [
        Branch(_counted(call, yes + no), (_counted(positive, yes), _counted(negative, no)))
        for call, yes, no in calls
    ]
