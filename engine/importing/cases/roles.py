"""Guesses what each column is for, from its name and its values. With two readings, it asks."""

import math
from collections import Counter
from dataclasses import dataclass, field

from engine.data.record import ROLE_NAMES
from engine.data.table import DataTable
from engine.importing.cases.class_scores import Family, class_score_families
from engine.importing.cases.profile import Profile
from engine.importing.choices import NO_COLUMN, Choices, Question, column_named
from engine.importing.words import names
from engine.text import Message, msg
from engine.text.errors import InputError
from engine.text.messages import quoted


@dataclass
class Roles:
    """Columns by their places. Filled in step by step, so a question can show what is settled."""

    actual: int | None = None
    predicted: int | None = None
    score: int | None = None
    class_scores: Family = field(default_factory=dict)
    count: int | None = None
    set_aside: set[int] = field(default_factory=set)  # For filters, groups and rivals.
    # Predictions that are not to be used, but may tell what the score means.
    unused_predicted: int | None = None

    def by_role(self) -> dict[str, list[int]]:
        columns: dict[str, list[int | None]] = {
            "actual": [self.actual],
            "predicted": [self.predicted],
            "score": [self.score, *self.class_scores],
            "count": [self.count],
        }
        used = {role: [i for i in places if i is not None] for role, places in columns.items()}
        return {role: places for role, places in used.items() if places}

    def used(self) -> set[int]:
        return {index for places in self.by_role().values() for index in places}


class RoleGuess:
    def __init__(
        self, table: DataTable, sample: list[list[str]], choices: Choices, roles: Roles
    ) -> None:
        self.table, self.choices, self.roles = table, choices, roles
        self.columns = [Profile(i, name, sample) for i, name in enumerate(table.names)]
        self.notices: list[Message] = []

    def settle(self) -> None:
        self._take_choices()
        if len(self.columns) < 2:
            raise InputError(
                msg(
                    "Only one column was found. Fourfold needs the actual class, and a predicted class or a score."
                )
            )
        if self.roles.actual is None:
            self.roles.actual = self._guess_actual().index
        actual = self.columns[self.roles.actual]
        self._settle_outputs(actual)
        if self.choices.count is None:
            self._guess_count()

    def _take_choices(self) -> None:
        for role in ("actual", "predicted", "score", "count"):
            if name := getattr(self.choices, role):
                setattr(self.roles, role, column_named(self.table, name, role))
        rivals = [column_named(self.table, name, "rivals") for name in self.choices.rivals]
        splitting = [column_named(self.table, name, "split_by") for name in self.choices.split_by]
        # A filter may also be on the truth or the score, which its name then shows.
        self.roles.set_aside = {*rivals, *(i for i in splitting if not self.columns[i].name.role)}
        places = [*rivals, *(i for columns in self.roles.by_role().values() for i in columns)]
        if twice := [self.table.names[index] for index in places if places.count(index) > 1]:
            raise InputError(msg("The column “{name}” cannot have two roles.", name=twice[0]))

    def _free(self) -> list[Profile]:
        used = self.roles.used() | self.roles.set_aside | {self.roles.unused_predicted}
        return [column for column in self.columns if column.index not in used]

    def _named(self, role: str) -> list[Profile]:
        return [column for column in self._free() if column.name.role == role]

    def _unexplained(self) -> list[Profile]:
        return [
            column
            for column in self._free()
            if column.values and not column.is_id and not names.is_verdict(column.header)
        ]

    def _calls(self) -> list[Profile]:
        """Columns that may be predicted classes."""
        if self.roles.predicted is not None:
            return [self.columns[self.roles.predicted]]
        return [column for column in self._named("predicted") if column.may_be_labels]

    def _guess_actual(self) -> Profile:
        calls = self._calls()
        pointed_to = {
            name for column in self.columns for name in names.truth_named_in(column.header)
        }
        named = [
            c
            for c in self._free()
            if names.without_caption(c.header) in pointed_to and c not in calls
        ]
        named = [c for c in named if not c.name.role or c.name.role == "actual"]
        plainly = [c for c in self._named("actual") if c.name.rank == names.EXACT]
        if pycaret := self._pycaret_2_truth():
            return pycaret
        candidates = plainly or named or self._named("actual")
        if len(candidates) > 1 or (candidates and not (plainly or named)):
            fitting = [c for c in candidates if any(map(c.shares_labels, calls))]
            labels = [c for c in candidates if c.may_be_labels and len(c.keys) > 1]
            candidates = _plainest(fitting or labels or candidates)
        candidates = candidates or self._actual_by_values(calls)
        if len(candidates) == len(calls) == 1:
            candidates = self._unless_a_verdict(candidates[0], calls[0])
        if len(candidates) == 1:
            return candidates[0]
        message = msg(
            "It is not clear which column holds the actual class. Choose one of {columns}.",
            columns=quoted([c.header for c in candidates or self._free()], 10),
        )
        raise Question(message, "actual")

    def _unless_a_verdict(self, actual: Profile, call: Profile) -> list[Profile]:
        """正解 and `true` may also head a column that says whether the prediction was right."""
        for other in self._named("actual"):
            is_rival = other.cells != actual.cells and other.shares_labels(call)
            if is_rival and actual.marks_agreement(other, call):
                # Among columns of 0 and 1, each is as much the other's verdict.
                return [other, actual] if actual.shares_labels(call) else [other]
        return [actual]

    def _pycaret_2_truth(self) -> Profile | None:
        """PyCaret 2 ends with the truth, then `Label` (its prediction) and `Score`."""
        if len(self.columns) < 3 or self.table.names[-2:] != ("Label", "Score"):
            return None
        truth, label, score = self.columns[-3:]
        confident = score.is_numeric and score.finite.min() >= 1 / max(len(label.keys), 2)
        return truth if confident and truth.shares_labels(label) and not self._calls() else None

    def _actual_by_values(self, calls: list[Profile]) -> list[Profile]:
        others = [c for c in self._unexplained() if c.name.role is None]
        labels = [column for column in others if column.may_be_labels]
        if calls:
            labels = [column for column in labels if any(map(column.shares_labels, calls))]
            # PyCaret puts the truth just before its predictions.
            before = [
                c for c in labels if self.table.names[c.index + 1 :][:1] == ("prediction_label",)
            ]
            if before and before[0] is max(labels, key=calls[0].times_equal_to):
                labels = before
            scores = {i for f in class_score_families(self._free(), calls[0], None) for i in f}
            others = [column for column in others if column.index not in scores]
            if len(labels) == 1 and labels[0].is_numeric and len(others) > 1 and not before:
                return []  # Any 0/1 feature would fit as well.
        elif not self.table.has_header and (pair := _only_pair(labels)):
            self.notices.append(
                msg(
                    "The file has no header. The first column of labels was read as actual and the second as predicted."
                )
            )
            return pair[:1]
        elif not _only_pair(labels):
            outputs = {
                i for c in labels for f in class_score_families(self._free(), c, None) for i in f
            }
            labels = [c for c in labels if len(c.keys) <= 2 or outputs] or labels
        if len(labels) == 1:
            self._say_found_by_values(labels[0], "actual")
        return labels

    def _settle_outputs(self, actual: Profile) -> None:
        roles, choices = self.roles, self.choices
        if roles.predicted is not None and self.columns[roles.predicted].is_score_for(actual):
            column = self.columns[roles.predicted]
            if column.has_fractions and roles.score is None and len(actual.keys) <= 2:
                roles.predicted, roles.score = None, column.index
                self.notices.append(
                    msg(
                        "“{name}” holds numbers, not classes, so it was read as a score.",
                        name=column.header,
                    )
                )
        wanted = choices.predicted is None and not choices.score
        if roles.predicted is None and (found := self._guess_predicted(actual, ask=wanted)):
            if wanted:
                roles.predicted = found.index
            else:
                roles.unused_predicted = found.index
        if roles.score is None and choices.score != NO_COLUMN:
            self._guess_scores(actual)
            if roles.predicted is not None:
                self._drop_false_scores(actual, self.columns[roles.predicted])
        if roles.predicted is None and roles.score is None and not roles.class_scores:
            self._outputs_by_values(actual)

    def _guess_predicted(self, actual: Profile, ask: bool) -> Profile | None:
        named = [c for c in self._named("predicted") if not c.is_score_for(actual)]
        spread = {
            i for f in class_score_families(self._free(), actual, None) if len(f) > 1 for i in f
        }
        named = [column for column in named if column.index not in spread]
        fitting = [column for column in named if column.shares_labels(actual)]
        candidates = fitting or [c for c in named if c.name.rank == names.EXACT]
        if not candidates:
            # `label` beside `truth`, or the second column of a file with no header.
            weak = [
                c
                for c in self._free()
                if c.name == ("actual", names.WEAK) or not self.table.has_header
            ]
            candidates = [
                c
                for c in weak
                if c.may_be_labels and c.shares_labels(actual) and not _is_copy(c, actual)
            ]
            if len(candidates) == 1 and self.table.has_header and ask:
                self._say_found_by_values(candidates[0], "predicted")
        # Raw `prediction` beside `predicted_label` may be the same calls twice.
        candidates = [
            c for i, c in enumerate(candidates) if not any(_is_copy(c, o) for o in candidates[:i])
        ]
        if len(candidates) > 1 and ask:
            raise self._several_models(candidates, "predicted")
        return candidates[0] if len(candidates) == 1 else None

    def _guess_scores(self, actual: Profile) -> None:
        roles = self.roles
        call = roles.unused_predicted if roles.predicted is None else roles.predicted
        families = class_score_families(
            self._free(), actual, None if call is None else self.columns[call]
        )
        if len(families) == 1 and len(families[0]) > 1:
            roles.class_scores = families[0]
            return
        in_families = {index for family in families for index in family}
        candidates = [
            column
            for column in self._free()
            if column.index in in_families
            or (
                column.name.role == "score"
                and (column.is_numeric or column.name.rank == names.EXACT)
            )
            or (column.name.role == "predicted" and column.is_score_for(actual))
        ]
        if roles.predicted is not None:
            # Beside predictions, `credit_score` is an input unless it is a probability.
            candidates = [
                column
                for column in candidates
                if column.is_numeric
                and (column.name.rank == names.EXACT or _is_probability(column))
            ]
        if not in_families:
            candidates = [
                c for c in candidates if c.name.rank == names.EXACT or _is_probability(c)
            ] or candidates
        if len(candidates) == 1:
            roles.score = candidates[0].index
        elif candidates and roles.predicted is None:
            raise self._several_models(candidates, "score")
        elif candidates:
            self.notices.append(
                msg(
                    "Several columns may be scores, so none is used: {columns}.",
                    columns=quoted([c.header for c in candidates]),
                )
            )

    def _drop_false_scores(self, actual: Profile, call: Profile) -> None:
        """A score that was only guessed must not spoil a matrix that the predictions give."""
        for score in (self.columns[i] for i in self.roles.by_role().get("score", [])):
            if score.keys == {"0", "1"} and score.marks_agreement(actual, call):
                reason = msg(
                    "“{name}” only says whether the prediction was right, so it is not used as a score."
                )
            elif _is_patchy(score, call):
                reason = msg("“{name}” is empty in too many rows, so it is not used as a score.")
            else:
                continue
            self.roles.score, self.roles.class_scores = None, {}
            self.notices.append(reason.fill(name=score.header))
            return

    def _outputs_by_values(self, actual: Profile) -> None:
        others = [column for column in self._unexplained() if column.name.role != "count"]
        calls = [c for c in others if c.may_be_labels and c.shares_labels(actual)]
        if (
            self.choices.predicted is None
            and len(calls) == 1
            and (len(others) == 1 or not calls[0].is_numeric)
        ):
            self.roles.predicted = calls[0].index
            self._say_found_by_values(calls[0], "predicted")
        elif self.choices.score is None and len(others) == 1 and others[0].is_score_for(actual):
            self.roles.score = others[0].index
            self._say_found_by_values(others[0], "score")
        elif self._free():
            message = msg(
                "It is not clear which column holds the predicted class or the score. Choose one of {columns}.",
                columns=quoted([column.header for column in others or self._free()], 10),
            )
            raise Question(message, "predicted")
        else:
            raise Question(
                msg("Choose a column for the predicted class or the score."), "predicted"
            )

    def _guess_count(self) -> None:
        named = [c for c in self._named("count") if c.name.rank == names.EXACT]
        named = [column for column in named if column.is_numeric or not column.values]
        others = [column for column in self._free() if column.values and column not in named]
        described = [self.columns[i] for i in self.roles.used() | self.roles.set_aside]
        described += [c for c in others if not c.is_numeric and not c.is_id]
        combinations = set(zip(*(column.cells for column in described), strict=True))
        grouped = len(combinations) == len(self.columns[0].cells)
        named = [column for column in named if grouped or not column.is_row_number]
        # Counting a column of ids leaves the counts under its name, at the end and in no order.
        counted_ids = [c for c in others if c is self.columns[-1] and c.is_counts and not c.rises]
        ids = [c for c in others if c.is_id and not (grouped and c in counted_ids)]
        has_ids = any(c.header != "#1" and not c.header.startswith("Unnamed") for c in ids)
        if len(named) == 1 and (not has_ids or (grouped and self.roles.score is None)):
            self.roles.count = named[0].index
            self.notices.append(
                msg("Each row stands for as many cases as “{name}” says.", name=named[0].header)
            )
            return
        if (
            not named
            and grouped
            and not has_ids
            and self.roles.score is None
            and not self.roles.class_scores
        ):
            # Every pair of classes occurs just once, as after a GROUP BY.
            unnamed = [c for c in others if c.is_counts and c not in ids]
            named = unnamed if len(unnamed) == 1 and len(combinations) > 2 else []
        if named:
            message = msg(
                "“{name}” may say how many cases each row stands for. Choose it as the count, or choose no count.",
                name=named[0].header,
            )
            raise Question(message, "count")

    def _say_found_by_values(self, column: Profile, role: str) -> None:
        self.notices.append(
            msg(
                "“{name}” was read as: {role}. It is the only column whose values fit.",
                name=column.header,
                role=ROLE_NAMES[role],
            )
        )

    def _several_models(self, candidates: list[Profile], choice: str) -> Question:
        message = msg(
            "Several columns may hold a model’s output: {columns}. Choose one; the others can be its rivals.",
            columns=quoted([column.header for column in candidates], 10),
        )
        return Question(message, choice)


def _plainest(columns: list[Profile]) -> list[Profile]:
    best = max(column.name.rank for column in columns)
    return [column for column in columns if column.name.rank == best]


def _only_pair(labels: list[Profile]) -> list[Profile] | None:
    paired = [a for a in labels[:50] if any(a is not b and a.shares_labels(b) for b in labels[:50])]
    return paired if len(paired) == 2 else None


def _is_copy(column: Profile, other: Profile) -> bool:
    return column.name.role == other.name.role is not None and column.cells == other.cells


def _is_patchy(score: Profile, call: Profile) -> bool:
    """Missing in most rows, or wherever one class was predicted."""
    calls = Counter(cell for cell in call.cells if cell.strip())
    gaps = Counter(
        c for c, n in zip(call.cells, score.numbers, strict=True) if c in calls and math.isnan(n)
    )
    return gaps.total() > max(calls.total() / 2, 2) or any(
        n == calls[c] > 2 for c, n in gaps.items()
    )


def _is_probability(column: Profile) -> bool:
    return column.is_numeric and column.finite.min() >= 0 and column.finite.max() <= 1
