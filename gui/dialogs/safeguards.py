"""Questions to ask before a goal does something that the user may not mean."""

from collections.abc import Iterable

from PySide6.QtWidgets import QWidget

from engine.present.rule_text import threshold_at_stake
from engine.project import edits
from engine.stats.metrics.records import Metric
from engine.studies.thresholds.targets import guesses_under
from engine.text import msg
from gui.dialogs import prompts
from gui.work.session import Session


def may_replace_threshold(parent: QWidget, session: Session) -> bool:
    """Opening the padlock frees a threshold only if no filter narrows the cases."""
    evaluation = (
        session.evaluation.without_what_if if session.evaluation.is_what_if else session.evaluation
    )
    is_freed = session.focus.unlocked is (evaluation.rule)
    warning = threshold_at_stake(evaluation)
    if warning is None or (is_freed and evaluation.view and not evaluation.view.slice):
        return True
    answers = [msg("Keep the threshold"), msg("Replace it everywhere"), msg("Cancel")]
    return prompts.choose(parent, session.words, warning, answers) == 1


def are_guesses_confirmed(parent: QWidget, session: Session, metrics: Iterable[Metric]) -> bool:
    """A project from the command line may still rest on what the importer assumed."""
    guesses = guesses_under(session.evaluation, metrics)
    if not guesses:
        return True
    question = session.words.sentences(
        [*guesses.values(), msg("The goal depends on that. Is it right?")]
    )
    if prompts.choose(parent, session.words, question, [msg("Yes"), msg("No, let me change it")]):
        return False
    session.edit(lambda project: edits.confirm_guesses(project, *guesses))
    return True
