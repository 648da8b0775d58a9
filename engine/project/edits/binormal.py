"""What-ifs along the likely curve of counts that have no scores behind them."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from engine.project.edits.thresholds import find_best
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.project.subject import Typed
from engine.stats.thresholds.binormal import BinormalCurve
from engine.stats.thresholds.search import Goal
from engine.text import Message, msg
from engine.text.errors import InputError

NO_CURVE = msg("A curve can be estimated once every row and every column has a count.")
NO_CURVE_IF_UNDECIDED = msg("No curve is estimated from counts with undecided cases.")


def move_along(project: Project, found: int) -> Project:
    """Moves to the point that finds so many positives. The actual totals stay."""
    binormal_curve, own = _binormal_curve(project), unmoved(project)
    if found == binormal_curve.own.tp:
        return own
    before, counts = (
        (each.swapped() if project.classes.positive else each).table()
        for each in (binormal_curve.own, binormal_curve.at(found))
    )
    undecided = None if Evaluation(project).undecided is None else (0, 0)
    return replace(
        project,
        shown=Typed(project.classes, counts, project.view, before, undecided),
    )


def reach_goal(project: Project, goal: Goal) -> Project:
    """Reaches it on the real curve, where there is one."""
    if Evaluation(project).rule_curve is not None:
        return find_best(project, goal)
    found = _binormal_curve(project).best(Evaluation(project).search(goal))
    if found is None:
        raise InputError(msg("No point on the estimated curve meets this goal."))
    return move_along(project, found)


def unmoved(project: Project) -> Project:
    """Returns the project with the counts that the curve was drawn through."""
    typed = project.shown
    if not isinstance(typed, Typed) or typed.moved_from is None:
        return project
    measured = project.as_measured()
    if np.array_equal(Evaluation(measured).all_classes.counts, typed.moved_from):
        return measured
    return replace(project, shown=structs.replace(typed, counts=typed.moved_from, moved_from=None))


def _binormal_curve(project: Project) -> BinormalCurve:
    evaluation = Evaluation(project)
    if evaluation.against_rest:
        raise InputError(msg("This is a sum over classes. Choose All classes to edit the counts."))
    if evaluation.binormal_curve is None:
        raise InputError(why_no_curve(evaluation))
    return evaluation.binormal_curve


def why_no_curve(evaluation: Evaluation) -> Message:
    if evaluation.is_weighted or evaluation.is_checked:
        return msg(
            "No curve is estimated from weighted counts. A file with scores gives the real one."
        )
    return NO_CURVE_IF_UNDECIDED if evaluation.has_undecided else NO_CURVE
