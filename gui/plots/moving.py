"""Moving the threshold, or for counts alone moving along their likely curve."""

from functools import partial

from engine.project import edits
from gui.session import Session


def can_move(session: Session) -> bool:
    evaluation = session.evaluation
    return evaluation.curve is not None or bool(evaluation.likely and not evaluation.against_rest)


def move_threshold(session: Session, threshold: float, gesture: object) -> None:
    if threshold != session.evaluation.threshold:
        session.edit(partial(edits.set_threshold, threshold=threshold), gesture)


def move_along(session: Session, found: int, gesture: object) -> None:
    evaluation = session.evaluation
    if evaluation.likely and can_move(session) and evaluation.likely.at(found) != evaluation.counts:
        session.edit(partial(edits.move_along, found=found), gesture)
