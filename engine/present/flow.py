"""Where the cases went, from the file to the table."""

from typing import NamedTuple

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


def _counted(what: Text, n: int) -> Message:
    return msg("{what} (n = {n})", what=what, n=n)


def stages(evaluation: Evaluation) -> list[Stage]:
    analysed = evaluation.matrix.total + sum(evaluation.undecided or ())
    last = Stage(_counted(msg("Cases analysed"), analysed))
    dataset, record, answers = evaluation.dataset, evaluation.record, evaluation.answers
    if not (dataset and dataset.has_rows and answers and evaluation.view) or evaluation.is_what_if:
        return [last]
    found = []
    if record and record.rows_lost:
        entries = [entry for entry in record.left_out if not entry.are_undecided]
        entries.sort(key=lambda entry: -entry.rows)
        lost = [_counted(entry.reason, entry.rows) for entry in entries[:_MOST_REASONS]]
        if rest := sum(entry.rows for entry in entries[_MOST_REASONS:]):
            lost.append(_counted(msg("other reasons"), rest))
        rows = record.rows_used + record.rows_left_out
        found.append(Stage(_counted(msg("Rows in the file"), rows), tuple(lost)))
    lost = []
    if outside := dataset.cases.total - answers.cases.total:
        unmet = msg("did not meet {conditions}", conditions=slice_text(evaluation.view.slice))
        lost.append(_counted(unmet, outside))
    if unanswered := answers.cases.total - analysed:
        lost.append(_counted(msg("no result"), unanswered))
    if lost:
        found.append(Stage(_counted(msg("Cases in the data"), dataset.cases.total), tuple(lost)))
    return [*found, last]


def branches(evaluation: Evaluation) -> list[Branch]:
    """By the call, and within it by the actual class."""
    counts, matrix, undecided = evaluation.counts, evaluation.matrix, evaluation.undecided
    if counts is None or evaluation.positive is None:
        same = int(matrix.counts.trace())
        sizes = [(msg("Same class"), same), (msg("Another class"), matrix.total - same)]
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
    return [
        Branch(
            _counted(call, yes + no),
            (_counted(evaluation.positive_label, yes), _counted(evaluation.negative_label, no)),
        )
        for call, yes, no in calls
    ]
