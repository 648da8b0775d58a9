"""Moving the threshold, or for counts alone moving along their likely curve."""

from functools import partial

from engine.project import edits
from engine.text import msg
from gui.session import Session

LOCKED = msg(
    "The threshold was chosen on other cases, and is locked. The padlock under the plot frees it."
)


def can_move(session: Session) -> bool:
    evaluation = session.evaluation
    return evaluation.curve is not None or bool(evaluation.likely and not evaluation.against_rest)


def is_from_elsewhere(session: Session) -> bool:
    """Whether the user chose the threshold on other cases, to judge it on these."""
    cut = session.evaluation.cut
    return bool(cut and cut.fit and cut.is_chosen and not session.evaluation.own_fit)


def is_locked(session: Session) -> bool:
    return is_from_elsewhere(session) and session.focus.unlocked is not session.evaluation.cut


def move_threshold(session: Session, threshold: float, gesture: object) -> None:
    if is_locked(session):
        session.said.emit(LOCKED)
    elif threshold != session.evaluation.threshold:
        session.edit(partial(edits.set_threshold, threshold=threshold), gesture)


def move_along(session: Session, found: int, gesture: object) -> None:
    evaluation = session.evaluation
    if evaluation.likely and can_move(session) and evaluation.likely.at(found) != evaluation.counts:
        session.edit(partial(edits.move_along, found=found), gesture)
