"""Finds the column that says how many cases each row stands for."""

from engine.data.notices import NOTICES
from engine.importing.cases.profile import Profile
from engine.importing.cases.roles import RoleAssignment
from engine.importing.choices import Question
from engine.importing.words import names
from engine.text import msg


def guess_count(assignment: RoleAssignment) -> None:
    """It is taken only if its name says so and the table looks as a GROUP BY leaves it."""
    named = [
        column
        for column in assignment.named("count")
        if column.name.rank == names.EXACT and (column.is_numeric or not column.values)
    ]
    has_scores = assignment.roles.score is not None or bool(assignment.roles.class_scores)
    if has_scores and not named:
        return
    others = [column for column in assignment.free() if column.values and column not in named]
    keys = [
        assignment.columns[index] for index in assignment.roles.used() | assignment.roles.set_aside
    ]
    groups = [column for column in others if _may_be_a_group(assignment, column)]
    keys += groups
    combinations = set(zip(*(column.cells for column in keys), strict=True))
    is_grouped = len(combinations) == len(assignment.columns[0].cells)
    # A score makes every row differ, so with one that is no sign of grouping.
    is_plainly_grouped = is_grouped and not has_scores
    rest = [c for c in others if c not in keys and not _is_index(c)]

    named = [column for column in named if is_plainly_grouped or not column.is_row_number]
    if len(named) == 1:
        [column] = named
        is_last = column.index > max(assignment.roles.used())
        if names.may_be_a_measure(column.header):
            # With enough other columns, any table's rows all differ.
            is_sure = is_grouped and is_last and not rest and len(groups) < 2
        else:
            # A few grouped tables may have been joined end to end.
            is_few = len(column.cells) <= 3 * len(combinations) and (is_last or not has_scores)
            is_sure = (is_few and not rest) or (is_plainly_grouped and is_last)
        if is_sure or column.keys == {"1"}:
            assignment.roles.count = column.index
            notice = NOTICES["count_column"].fill(name=column.header)
            assignment.notices.append(notice)
            return
    elif not named and is_plainly_grouped and len(combinations) > 2:
        # Counting a column of ids leaves the counts under its name, at the end and in no order.
        last = assignment.columns[-1]
        unnamed = [c for c in rest if c.is_counts and (not c.is_id or (c is last and not c.rises))]
        has_ids = any(column.is_id and column not in unnamed for column in rest)
        named = unnamed if len(unnamed) == 1 and not has_ids else []
    if named:
        message = msg(
            "“{name}” may say how many cases each row stands for. Choose it as the count, or choose no count.",
            name=named[0].header,
        )
        raise Question(message, "count")


def _may_be_a_group(assignment: RoleAssignment, column: Profile) -> bool:
    repeats = 2 * len(column.keys) <= len(column.values)
    is_last_count = column.is_counts and column is assignment.columns[-1]
    return not column.is_id and repeats and not is_last_count


def _is_index(column: Profile) -> bool:
    """Whether it holds the row names that pandas and R write."""
    return column.is_id and (column.header == "#1" or column.header.startswith("Unnamed"))
