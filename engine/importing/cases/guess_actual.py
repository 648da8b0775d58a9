"""Finds the column of actual classes, from its name and its values. With two readings, it asks."""

import numpy as np

from engine.data.notices import NOTICES
from engine.data.spelling import loose_key
from engine.importing.cases.class_scores import class_score_families
from engine.importing.cases.hidden_labels import is_path_part
from engine.importing.cases.profile import Profile
from engine.importing.cases.roles import RoleAssignment
from engine.importing.choices import Question
from engine.importing.words import names, tools
from engine.importing.words.conventions import counterpart
from engine.text import msg
from engine.text.messages import quoted

_TOO_MANY_FOR_CHANCE = 20
_DIGITS = {"0", "1"}
_FOLLOWED, _UNRELATED = 0.7, 0.6  # Areas under the ROC curve.


def guess_actual(assignment: RoleAssignment) -> Profile:
    calls = _calls(assignment)
    candidates = (
        _by_name(assignment, calls) or _by_outcome(assignment) or _by_values(assignment, calls)
    )
    if len(candidates) == len(calls) == 1:
        candidates = _unless_a_verdict(assignment, candidates[0], calls[0])
    elif len(candidates) == 1 and not calls:
        candidates = [_unless_a_prediction(assignment, candidates[0])]
    if len(candidates) == 1:
        return candidates[0]
    message = msg(
        "It is not clear which column holds the actual class. Choose one of {columns}.",
        columns=quoted(
            [
                c.header
                for c in candidates or assignment.free()
                if not (names.is_weight(c.header) or names.is_context(c.header))
            ],
            10,
        ),
    )
    if not candidates and any(is_path_part(column.header) for column in assignment.columns):
        message = msg("{first} It may be the folder, or the start of the file name.", first=message)
    raise Question(message, "actual")


def _calls(assignment: RoleAssignment) -> list[Profile]:
    """Returns columns that may be predicted classes."""
    if assignment.roles.predicted is not None:
        return [assignment.columns[assignment.roles.predicted]]
    calls = [column for column in assignment.named("predicted") if column.may_be_labels]
    return [column for column in calls if "*" in column.header] or calls


def _by_name(assignment: RoleAssignment, calls: list[Profile]) -> list[Profile]:
    pointed_to = {name for c in assignment.columns for name in names.truth_named_in(c.header)}
    named = [column for column in assignment.named("actual") if not column.is_free_text]
    plainly = [c for c in named if c.name.rank == names.EXACT or "*" in c.header] or [
        column
        for column in assignment.free()
        if names.without_caption(column.header) in pointed_to
        and column.name.role in (None, "actual")
        and not (column in calls or column.is_free_text)
    ]
    candidates = plainly or named
    if len(candidates) < 2:
        return candidates
    fitting = [c for c in candidates if any(map(c.shares_labels, calls))]
    candidates = (
        fitting or [c for c in candidates if c.may_be_labels and len(c.keys) > 1] or candidates
    )
    best = max(map(_plainness, candidates))
    return _narrowed(assignment, [column for column in candidates if _plainness(column) == best])


def _plainness(column: Profile) -> tuple[bool, int, bool]:
    return "*" in column.header, column.name.rank, names.is_by_a_person(column.header)


def _narrowed(assignment: RoleAssignment, candidates: list[Profile]) -> list[Profile]:
    """Of weak names, such as `label` and `category`, the truth is the one that the score follows."""
    scores = [column for column in assignment.named("score") if column.is_numeric]
    if len(scores) != 1 or any(c.name.rank > names.WEAK for c in candidates):
        return candidates
    followed = [c for c in candidates if scores[0].ranks(c) >= _FOLLOWED]
    is_clear = all(scores[0].ranks(c) < _UNRELATED for c in candidates if c not in followed)
    is_apart = not any(c.shares_labels(f) for f in followed for c in candidates if c is not f)
    return followed if len(followed) == 1 and is_clear and is_apart else candidates


def _by_outcome(assignment: RoleAssignment) -> list[Profile]:
    """`is_fraud` is the truth, unless it is just the score under a threshold."""
    outputs = [c for c in assignment.columns if c.name.role in ("score", "predicted")]
    subjects = {names.subject_of(column.header) for column in outputs} - {frozenset()}
    return [
        column
        for column in assignment.unexplained()
        if column.name.role is None
        and (names.names_an_outcome(column.header) or names.subject_of(column.header) in subjects)
        and len(column.keys) == 2
        and not any(c.has_fractions and c.ranks(column) == 1 for c in outputs)
    ]


def _by_values(assignment: RoleAssignment, calls: list[Profile]) -> list[Profile]:
    table, free = assignment.table, assignment.free()
    others = [column for column in assignment.unexplained() if column.name.role is None]
    others = [c for c in others if not (names.is_context(c.header) or names.is_weight(c.header))]
    labels = [column for column in others if column.may_be_labels]
    if not calls:  # A folder is as often a date or a camera.
        labels = [
            c
            for c in labels
            if not is_path_part(c.header) or any(map(counterpart, c.keys - _DIGITS))
        ]
    if calls:
        labels = [column for column in labels if any(map(column.shares_labels, calls))]
        before = [c for c in labels if table.names[c.index + 1 :][:1] == (tools.FOLLOWS_THE_TRUTH,)]
        if before and before[0] is max(labels, key=calls[0].times_equal_to):
            return before
        scores = {i for family in class_score_families(free, calls[0], None) for i in family}
        others = [column for column in others if column.index not in scores]
        if len(labels) == 1 and labels[0].is_numeric and sum(c.is_numeric for c in others) > 1:
            return []  # Any 0/1 feature would fit as well.
    elif not table.has_header and (pair := _only_pair(labels)):
        assignment.to_confirm["actual"] = NOTICES["no_header"]
        return pair[:1]
    elif (pair := _only_pair(labels)) and all(names.names_a_rater(c.header) for c in pair):
        first, second = (column.header for column in pair)
        assignment.to_confirm["actual"] = NOTICES["two_raters"].fill(first=first, second=second)
        return pair[:1]
    elif not _only_pair(labels):
        scored = [column for column in labels if class_score_families(free, column, None)]
        labels = scored or [column for column in labels if len(column.keys) <= 2] or labels
    # A class that no two rows share is no evidence of a column of classes.
    labels = [column for column in labels if calls or len(column.keys) < len(column.values)]
    if len(labels) == 1:
        assignment.found_by_values(labels[0], "actual")
    return labels


def _only_pair(labels: list[Profile]) -> list[Profile] | None:
    paired = [a for a in labels[:50] if any(a is not b and a.shares_labels(b) for b in labels[:50])]
    if len(paired) != 2:
        return None
    # As many classes as rows are likelier to be counts or ids.
    return paired if len(paired[0].keys | paired[1].keys) < max(len(paired[0].cells), 3) else None


def _unless_a_verdict(assignment: RoleAssignment, actual: Profile, call: Profile) -> list[Profile]:
    """正解 and `true` may also head a column that says whether the prediction was right."""
    for other in assignment.named("actual"):
        is_rival = other.cells != actual.cells and other.shares_labels(call)
        if is_rival and actual.marks_agreement(other, call):
            # Among columns of 0 and 1, each is as much the other's verdict.
            return [other, actual] if actual.shares_labels(call) else [other]
    return [actual]


def _unless_a_prediction(assignment: RoleAssignment, label: Profile) -> Profile:
    """A column called `label` is the model's own if the scores beside it were made with it."""
    if label.name.rank > names.WEAK:
        return label
    scores = [c for c in assignment.columns if c.name.role == "score" and c.is_numeric]
    twins = [c for c in assignment.unexplained() if c is not label and c.shares_labels(label)]
    added = assignment.table.names[label.index :]
    is_as_added = bool(twins) and added == tools.PREDICTION_CALLED_LABEL[: len(added)]
    is_confidence = len(scores) == 1 and _is_never_below_chance(scores[0], label)
    if is_as_added and is_confidence:
        closest = max(twins, key=label.times_equal_to)
        if closest.index == label.index - 1:
            return closest
    is_many = len(label.values) >= _TOO_MANY_FOR_CHANCE
    is_derived = (is_confidence and is_many) or _follows_from(scores, label)
    if (is_as_added and not scores) or (is_derived and (twins or is_many)):
        message = msg(
            "“{name}” may be the model’s own prediction. Choose the column that holds the actual class.",
            name=label.header,
        )
        raise Question(message, "actual")
    return label


def _is_never_below_chance(score: Profile, label: Profile) -> bool:
    return bool(1 / max(len(label.keys), 2) <= score.finite.min() and score.finite.max() <= 1)


def _follows_from(scores: list[Profile], label: Profile) -> bool:
    """Whether the label is the class with the largest score, in every row."""
    if not scores:
        return False
    numbers = np.array([score.numbers for score in scores])
    if len(scores) == 1:
        numbers = np.vstack([numbers, 1 - numbers])
    is_clear = (numbers == numbers.max(axis=0)).sum(axis=0) == 1
    keys = np.array([loose_key(cell) for cell in label.cells])
    pairs = set(zip(keys[is_clear], numbers.argmax(axis=0)[is_clear], strict=True))
    return len(pairs) == len(label.keys) == len({place for _, place in pairs}) > 1
