"""Where a report's counts and threshold came from, for a reader who cannot see the window."""

from collections.abc import Iterator

from engine.present.rule_text import chosen_on
from engine.present.sentences import origin
from engine.project.evaluation import Evaluation
from engine.text import Message, msg


def provenance(evaluation: Evaluation) -> Iterator[Message]:
    """A what-if comes with the counts that it departs from."""
    yield origin(evaluation)
    if not evaluation.is_what_if:
        return
    if counts := evaluation.without_what_if.counts:
        said = msg("The original counts are TP {tp}, FN {fn}, FP {fp} and TN {tn}.")
        yield said.fill(**counts._asdict())
    else:
        matrix = evaluation.without_what_if.matrix
        said = msg("Originally {right} of {n} {n:case|cases} {right:is|are} right.")
        yield said.fill(right=matrix.right, n=matrix.total)


def threshold_origin(model: Evaluation) -> Message | None:
    cut = model.cut
    if cut is None or model.dataset is None:
        return None
    if cut.fit:
        said = msg("That threshold was chosen on {cases} {goal}.")
        return said.fill(cases=chosen_on(model, cut.fit), goal=cut.fit.goal.purpose)
    if cut.alerts_like is not None:
        said = msg("That threshold was set to call as many cases positive as “{main}” does.")
        return said.fill(main=model.dataset.title_of(cut.alerts_like))
    if cut.is_chosen:
        return msg("That threshold was set by the analyst.")
    return msg("That threshold is the default, and was not chosen for these cases.")
