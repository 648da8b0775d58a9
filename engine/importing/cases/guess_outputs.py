"""Finds the predicted class and the scores. With two readings, it asks."""

from collections import Counter

import numpy as np

from engine.data.notices import NOTICES
from engine.importing.cases.class_in_text import names_classes
from engine.importing.cases.class_scores import class_score_families, unmatched_family
from engine.importing.cases.hidden_labels import is_path_part
from engine.importing.cases.profile import Profile
from engine.importing.cases.roles import RoleAssignment
from engine.importing.choices import NO_COLUMN, Question
from engine.importing.words import names
from engine.text import msg
from engine.text.messages import quoted

_TOO_MANY_FOR_CHANCE, _MOST_NAMED = 20, 200
_TELLING_AREA = 0.7  # Under the ROC curve, for a column with no name to be taken as the score.


def guess_outputs(assignment: RoleAssignment, actual: Profile) -> None:
    roles, choices = assignment.roles, assignment.choices
    if roles.predicted is not None and roles.score is None and len(actual.keys) <= 2:
        column = assignment.columns[roles.predicted]
        if column.has_fractions and column.is_score_for(actual):
            roles.predicted, roles.score = None, column.index
            assignment.notices.append(NOTICES["predictions_are_scores"].fill(name=column.header))
    needs_calls = not choices.score or choices.score_kind == "confidence"
    is_wanted = choices.predicted is None and needs_calls
    if roles.predicted is None and (found := _predicted(assignment, actual, is_wanted)):
        if is_wanted:
            roles.predicted = found.index
        else:
            roles.unused_predicted = found.index
    if roles.score is None and choices.score != NO_COLUMN:
        _scores(assignment, actual)
    if roles.predicted is None and roles.score is None and not roles.class_scores:
        _by_values(assignment, actual)
    is_unscored = roles.score is None and not roles.class_scores and choices.score is None
    if is_unscored and roles.predicted is not None and len(actual.keys) <= 2:
        _unnamed_score(assignment, actual, assignment.columns[roles.predicted])


def _predicted(assignment: RoleAssignment, actual: Profile, is_wanted: bool) -> Profile | None:
    families = class_score_families(assignment.free(), actual, None)
    spread = {index for family in families if len(family) > 1 for index in family}
    named = [
        column
        for column in assignment.named("predicted")
        if not (column.is_score_for(actual) or column.is_free_text or column.index in spread)
    ]
    fitting = [column for column in named if column.shares_labels(actual)]
    fitting = [c for c in fitting if "*" in c.header] or _namesakes(fitting, actual) or fitting
    candidates = fitting or [c for c in named if c.name.rank == names.EXACT and not c.is_lists]
    if candidates and not fitting:
        # 判定 may only say right or wrong, beside a column that has the actual classes' own labels.
        candidates += [
            c for c in assignment.unexplained() if c.keys == actual.keys and not c.is_numeric
        ]
    if not candidates:
        # `label` beside `truth`, or the second column of a file with no header.
        has_header = assignment.table.has_header
        weak = [c for c in assignment.free() if c.name == ("actual", names.WEAK) or not has_header]
        candidates = [
            c
            for c in weak
            if c.may_be_labels and c.shares_labels(actual) and not _is_copy(c, actual)
        ]
        if len(candidates) == 1 and has_header and is_wanted:
            assignment.found_by_values(candidates[0], "predicted")
    candidates = candidates or _answers(assignment, actual)
    # Raw `prediction` beside `predicted_label` may be the same calls twice.
    candidates = [
        c for i, c in enumerate(candidates) if not any(_is_copy(c, o) for o in candidates[:i])
    ]
    if len(candidates) > 1 and is_wanted:
        raise _several_models(candidates, "predicted")
    return candidates[0] if len(candidates) == 1 else None


def _scores(assignment: RoleAssignment, actual: Profile) -> None:
    roles, free = assignment.roles, assignment.free()
    place = roles.unused_predicted if roles.predicted is None else roles.predicted
    call = None if place is None else assignment.columns[place]
    named = [column for column in free if _is_named_score(column, actual) and column.is_numeric]
    own = _namesakes(named, call) or (_namesakes(named, actual) if len(actual.keys) <= 2 else [])
    if len(own) == 1 and not (call and _is_verdict(assignment, own[0], actual, call)):
        roles.score = own[0].index
        return
    families = class_score_families(free, actual, call)
    if len(families) == 1 and len(families[0]) > 1:
        roles.class_scores = families[0]
        return
    if not families and call is None and (family := unmatched_family(free, actual)):
        roles.class_scores = family
        return
    in_families = {index for family in families for index in family}
    candidates = [c for c in free if c.index in in_families or _is_named_score(c, actual)]
    plain = [c for c in candidates if c.name.rank == names.EXACT or c.is_probability]
    if call and roles.predicted is not None:
        # Beside predictions, `credit_score` is an input unless it is a probability.
        candidates = [
            c for c in plain if c.is_numeric and not _is_verdict(assignment, c, actual, call)
        ]
    elif not in_families:
        candidates = plain or [column for column in candidates if column.name.role == "score"]
        if len(candidates) == 1 and _is_doubtful(assignment, candidates[0], actual):
            candidates = []
    candidates = [
        c
        for i, c in enumerate(candidates)
        if not any(_is_rescaled(c, o) for o in candidates[:i][:20])
    ]
    if len(candidates) == 1:
        roles.score = candidates[0].index
    elif candidates and roles.predicted is None:
        roles.score_candidates = [column.index for column in candidates]
        raise _several_models(candidates, "score")
    elif candidates:
        assignment.notices.append(
            NOTICES["several_scores"].fill(columns=quoted([c.header for c in candidates]))
        )


def _namesakes(columns: list[Profile], other: Profile | None) -> list[Profile]:
    """`Prob_SVM` goes with `Pred_SVM`, and `pred_billing` with `true_billing`."""
    subject = other and names.subject_of(other.header)
    return [column for column in columns if subject and names.subject_of(column.header) == subject]


def _answers(assignment: RoleAssignment, actual: Profile) -> list[Profile]:
    """Returns the columns of a language model's answers, most of which name a class."""
    named = [c for c in assignment.free() if c.name.role in ("predicted", "actual")]
    return [
        column
        for column in named
        if not (column.is_numeric or actual.is_numeric or len(actual.keys) > _MOST_NAMED)
        and 2 * len(names_classes(column.values, set(actual.values)))
        > len(column.keys - actual.keys)
    ]


def _is_rescaled(column: Profile, other: Profile) -> bool:
    """Whether it is the other column again, in percent or as a share."""
    pairs = (column.numbers, 100 * other.numbers), (100 * column.numbers, other.numbers)
    return any(np.allclose(*pair, rtol=0, atol=0.51, equal_nan=True) for pair in pairs)


def _unnamed_score(assignment: RoleAssignment, actual: Profile, call: Profile) -> None:
    """Beside the calls, a number is their score if a threshold on it gives just those calls."""
    if assignment.notices:  # They say why a score was not taken.
        return
    numbers = [c for c in assignment.unexplained()[:50] if c.has_fractions]
    numbers = [column for column in numbers if not names.is_an_input(column.header)]
    if (
        len(numbers) == 1
        and not assignment.table.has_header
        and abs(numbers[0].finite - 0.5).max() <= 0.5
    ):
        assignment.roles.score = numbers[0].index
        assignment.found_by_values(numbers[0], "score")
        return
    behind = [c for c in numbers if len(c.values) >= _TOO_MANY_FOR_CHANCE and c.ranks(call) == 1]
    if len(behind) == 1 and min(Counter(call.values).values()) > 2:
        assignment.roles.score = behind[0].index
    elif likely := [
        c for c in numbers if (c.is_probability or c.name.role) and c.ranks(actual) >= _TELLING_AREA
    ]:
        columns = quoted([column.header for column in likely])
        assignment.notices.append(NOTICES["score_unused"].fill(columns=columns))


def _is_named_score(column: Profile, actual: Profile) -> bool:
    if column.name.role == "score":
        return column.is_numeric or column.name.rank == names.EXACT
    return column.name.role == "predicted" and column.is_score_for(actual)


def _is_doubtful(assignment: RoleAssignment, score: Profile, actual: Profile) -> bool:
    """A name such as `credit_score` needs the data's support where other columns would do too."""
    if score.name.rank == names.EXACT or names.says_probability(score.header):
        return False
    others = [column for column in assignment.unexplained() if column is not score]
    has_rivals = any(column.has_fractions or column.shares_labels(actual) for column in others)
    return has_rivals and score.ranks(actual) < _TELLING_AREA


def _is_verdict(assignment: RoleAssignment, score: Profile, actual: Profile, call: Profile) -> bool:
    """Whether it tells of the prediction, not of the case. If so, the record says why it is unused."""
    gaps = np.isnan(score.numbers)
    calls = np.array(call.cells)
    if score.keys == {"0", "1"} and score.marks_agreement(actual, call):
        reason = NOTICES["score_is_verdict"]
    elif gaps.sum() > max(len(gaps) / 2, 2) or any(
        gaps[calls == label].all() and (calls == label).sum() > 2 for label in set(call.values)
    ):
        reason = NOTICES["score_mostly_empty"]
    else:
        return False
    assignment.notices.append(reason.fill(name=score.header))
    return True


def _by_values(assignment: RoleAssignment, actual: Profile) -> None:
    roles, choices = assignment.roles, assignment.choices
    others = [column for column in assignment.unexplained() if column.name.role != "count"]
    others = [c for c in others if not (names.is_context(c.header) or is_path_part(c.header))]
    calls = [c for c in others if c.may_be_labels and c.shares_labels(actual)]
    calls = calls or [c for c in assignment.free() if c.is_id and _follows(c, actual)]
    features = [c for c in others if c not in calls and c.is_numeric and not c.is_index]
    is_only_call = len(calls) == 1 and (
        not features or not calls[0].is_numeric or _follows(calls[0], actual)
    )
    others = [column for column in others if column.is_numeric or column in calls] or others
    if choices.predicted is None and is_only_call:
        roles.predicted = calls[0].index
        if not (names.names_a_rater(actual.header) and names.names_a_rater(calls[0].header)):
            assignment.found_by_values(calls[0], "predicted")
    elif (
        choices.score is None and len(others) == 1 and _shows_a_score(assignment, others[0], actual)
    ):
        roles.score = others[0].index
        assignment.found_by_values(others[0], "score")
    elif not calls and len(markers := _markers(others, actual)) > 1 and choices.score is None:
        roles.score_candidates = [column.index for column in markers]
        message = msg(
            "Several columns of numbers may be scores or markers: {columns}. Choose the one to see first; the others can be compared with it.",
            columns=quoted([column.header for column in markers], 10),
        )
        raise Question(message, "score")
    elif assignment.free():
        message = msg(
            "It is not clear which column holds the predicted class or the score. Choose one of {columns}.",
            columns=quoted([column.header for column in others or assignment.free()], 10),
        )
        raise Question(message, "predicted")
    else:
        raise Question(msg("Choose a column for the predicted class or the score."), "predicted")


def _follows(column: Profile, actual: Profile) -> bool:
    """Whether it has the truth's codes, and mostly the same one. With only two, a feature could."""
    has_codes = len(actual.keys) > 2 and column.shares_labels(actual)
    return has_codes and column.times_equal_to(actual) > 0.6 * len(actual.cells)


def _markers(columns: list[Profile], actual: Profile) -> list[Profile]:
    """Returns None unless one of them tells the classes apart, as they may else all be a model's inputs."""
    numbers = [c for c in columns if c.is_score_for(actual) and not names.is_an_input(c.header)]
    return numbers if any(c.ranks(actual) >= _TELLING_AREA for c in numbers) else []


def _shows_a_score(assignment: RoleAssignment, column: Profile, actual: Profile) -> bool:
    """With no name to support it, the file's one other column must tell the classes apart."""
    if not column.is_score_for(actual) or names.is_an_input(column.header):
        return False
    is_unnamed = not assignment.table.has_header and column.is_probability
    return is_unnamed or column.ranks(actual) >= _TELLING_AREA


def _several_models(candidates: list[Profile], choice: str) -> Question:
    message = msg(
        "Several columns may hold a model’s output: {columns}. Choose one, and the others can be compared with it.",
        columns=quoted([column.header for column in candidates], 10),
    )
    return Question(message, choice)


def _is_copy(column: Profile, other: Profile) -> bool:
    return column.name.role == other.name.role is not None and column.cells == other.cells
