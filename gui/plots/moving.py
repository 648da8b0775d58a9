"""Moving the threshold, or for counts alone moving along their likely curve."""

from functools import partial

from engine.project import edits
from engine.project.rule import Band, SetRule
from engine.text import msg
from gui.work.session import Session

LOCKED = msg(
    "The threshold was chosen on other cases, and is locked. The padlock under the plot frees it."
)


def can_move(session: Session) -> bool:
    evaluation = session.evaluation
    return evaluation.rule_curve is not None or bool(
        evaluation.binormal_curve and not evaluation.against_rest
    )


def is_from_elsewhere(session: Session) -> bool:
    """Whether the user chose the threshold on other cases, to judge it on these."""
    rule = movable_rule(session)
    return bool(rule and rule.fit and rule.is_chosen and not session.evaluation.was_fitted_here)


def is_locked(session: Session) -> bool:
    return is_from_elsewhere(session) and session.focus.unlocked is not movable_rule(session)


def movable_rule(session: Session) -> SetRule | None:
    return session.evaluation.rule


def move_threshold(session: Session, threshold: float, gesture: object) -> None:
    """Moves the threshold, or the nearer end of a grey zone."""
    if band := session.evaluation.band:
        push_end(session, is_upper_nearer(band, threshold), threshold, gesture)
    elif session.evaluation.by_group:
        session.said.emit(msg("Each group has its own threshold. Show only one group to move it."))
    elif is_locked(session):
        session.said.emit(LOCKED)
    elif threshold != session.evaluation.threshold:
        session.edit(partial(edits.set_threshold, threshold=threshold), gesture)


def is_upper_nearer(band: Band, score: float) -> bool:
    return score > band.high or band.high - score < score - band.low


def move_end(session: Session, is_upper: bool, score: float, gesture: object) -> None:
    """It raises InputError if the grey zone's ends would cross."""
    band = session.evaluation.band
    assert band
    low, high = (band.low, score) if is_upper else (score, band.high)
    if is_locked(session):
        session.said.emit(LOCKED)
    elif (low, high) != (band.low, band.high):
        session.edit(partial(edits.set_grey_zone, low=low, high=high), gesture)


def push_end(session: Session, is_upper: bool, score: float, gesture: object) -> None:
    """Moves it to a value that the scores have, and no further than the other end."""
    band, curve = session.evaluation.band, session.evaluation.curve
    assert band and curve is not None
    score = curve.shortest_threshold(curve.index_at(score))
    move_end(
        session, is_upper, max(score, band.low) if is_upper else min(score, band.high), gesture
    )


def move_along(session: Session, found: int, gesture: object) -> None:
    evaluation = session.evaluation
    if (
        evaluation.binormal_curve
        and can_move(session)
        and evaluation.binormal_curve.at(found) != evaluation.counts
    ):
        session.edit(partial(edits.move_along, found=found), gesture)
