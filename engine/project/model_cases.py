"""One model's answers for some cases, seen through the project's classes and its rule."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from engine.data.cases import NO_CALL, Cases, Model, common_weight, tally
from engine.data.curve import Curve
from engine.data.matrix import Amount, Array, Counts, Matrix
from engine.data.zones import Zones
from engine.project.classes import Classes
from engine.project.rule import AsGiven, Band, Cut, Rule
from engine.stats.metrics.scores import ManyClassScores
from engine.system.lazy import lazy


class ModelCases:
    """A case that the model has no answer for is left out of whatever needs that answer.

    So is an undecided one, unless such cases count `as_wrong`, which needs two classes in view.
    """

    def __init__(
        self, cases: Cases, model: Model, classes: Classes, rule: Rule, as_wrong: bool = False
    ) -> None:
        self.cases, self.model, self.classes, self.rule = cases, model, classes, rule
        self._as_wrong = as_wrong
        self._code = {label: code for code, label in enumerate(cases.labels)}

    def over(self, cases: Cases) -> "ModelCases":
        """Returns the same calls, on the same cases counted another way."""
        return ModelCases(cases, self.model, self.classes, self.rule, self._as_wrong)

    @property
    def has_calls(self) -> bool:
        return self.model.predicted is not None or self.reads_scores

    @lazy
    def all_classes(self) -> Matrix:
        """Returns the model's own predictions, class by class."""
        counts = self.cases.memo.get(("matrix", self.model, self._members), self._fold)
        return Matrix(self.classes.names, counts)

    @lazy
    def matrix(self) -> Matrix:
        if self._as_wrong:
            return self._two_by_two(self.zones.as_wrong())
        if isinstance(self.rule, AsGiven):
            return self.given_matrix
        return self._two_by_two(self.zones.decided())

    @lazy
    def zones(self) -> Zones:
        """Returns the zones for two classes in view."""
        rule, positive = self.rule, self.classes.positive_in_view or 0
        if isinstance(rule, AsGiven):
            zones = Zones._make((*self.given_matrix.against_rest(positive), 0, 0))
        elif self.curve is None:
            zones = Zones(0, 0, 0, 0, 0, 0)
        else:
            ends = (rule.threshold,) if isinstance(rule, Cut) else (rule.low, rule.high)
            zones = Zones.between(*(self.curve.counts_at(end) for end in (ends[0], ends[-1])))
        if self.undecided_in_file is None or self.undecided_by_class is None:
            return zones
        given = self.classes.folded(self.undecided_by_class)
        return zones._replace(
            undecided_positives=zones.undecided_positives + given[positive],
            undecided_negatives=zones.undecided_negatives + given[1 - positive],
        )

    @property
    def undecided_in_file(self) -> Array | None:
        """Returns the cases that the column which the rule reads says are undecided."""
        return self.model.undecided_in(self.reads_scores)

    @lazy
    def undecided_by_class(self) -> tuple[Amount, ...] | None:
        """Returns those that the file says are, for each actual class."""
        undecided = self.model.undecided
        if undecided is None:
            return None

        key = "undecided", self.model, self._members
        return self.cases.memo.get(key, lambda: self.by_class(undecided))

    def by_class(self, is_counted: Array | None = None) -> tuple[Amount, ...]:
        """Counts the marked cases, or else all, of each of the project's classes."""
        if is_counted is None:
            everything = partial(self.by_class, np.ones(1, bool))
            return self.cases.memo.get(("sizes", self._members), everything)
        actual, weights = self._only(is_counted, self.cases.actual)
        sizes = tally([self._class_of_label[actual]], (len(self._members),), weights)
        return tuple(sizes.tolist())

    def lacks_output(self, of_scores: bool) -> Array:
        """Marks the cases whose score, or else whose prediction, is blank and no deferral."""
        model = self.model
        if of_scores:
            scores = [self.scores()] if self.score_codes else list(model.scores.values())
            is_blank = np.logical_or.reduce([np.isnan(column) for column in scores])
        else:
            is_blank = np.asarray(model.predicted == NO_CALL)
        undecided = model.undecided_in(of_scores)
        return np.asarray(is_blank if undecided is None else is_blank & ~undecided)

    def count_blanks(self, of_scores: bool) -> tuple[Amount, ...]:
        """Counts those cases for each of the project's classes."""
        key = "blanks", self.model, of_scores and (self.score_codes,), self._members
        return self.cases.memo.get(key, lambda: self.by_class(self.lacks_output(of_scores)))

    @property
    def reads_scores(self) -> bool:
        """Whether the calls come from the scores, and not from the model's own predictions."""
        return not isinstance(self.rule, AsGiven)

    @lazy
    def given_matrix(self) -> Matrix:
        """Returns the matrix in view, by the model's own predictions."""
        if self.classes.against_rest:
            return self._two_by_two(self.all_classes.against_rest(self.classes.positive or 0))
        return self.all_classes

    @lazy
    def score_codes(self) -> tuple[int, ...]:
        """Returns the labels whose scores rank the cases."""
        return self._codes(self.rule.ranking.labels) if self.rule.ranking else ()

    @lazy
    def is_below(self) -> bool:
        """Whether a case is positive when its score is under the threshold."""
        return self._speaks_for != self._members[self.classes.positive or 0]

    def scores(self) -> Array:
        return self._combined(self.score_codes)

    @lazy
    def curve(self) -> Curve | None:
        if not self.score_codes or len(curve := self._upward_curve()) < 2:
            return None
        key = "below", self.model, self.score_codes, self._speaks_for
        return self.cases.memo.get(key, curve.for_other_class) if self.is_below else curve

    def _upward_curve(self) -> Curve:
        """Returns the curve for the class that a high score points to."""
        cases, model = self.cases, self.model

        def reduce() -> Curve:
            is_class = np.isin(np.arange(len(cases.labels)), self._speaks_for)[cases.actual]
            scores, is_positive, amounts = self.scores(), is_class, cases.amounts
            if len(scores) and np.isnan(scores.min()):
                scores, is_positive, amounts = self._only(~np.isnan(scores), scores, is_class)
            curve = Curve.of(scores, is_positive, amounts)
            curve = replace(curve, is_measurement=model.is_measurement, certainty=model.certainty)
            if cases.weights is None:
                return curve
            sides = cases.weights[is_class], cases.weights[~is_class]
            is_by_class = not cases.checks and all(map(common_weight, sides))
            squares = self.over(cases.squared)._upward_curve()
            return replace(curve, squares=squares, strata="actual" if is_by_class else None)

        return cases.memo.get(("curve", model, self.score_codes, self._speaks_for), reduce)

    def many_class_scores(self) -> ManyClassScores | None:
        """Returns None unless every class that actually occurs has a score."""
        scored = [
            index
            for index, members in enumerate(self._members)
            if members and all(code in self.model.scores for code in members)
        ]
        if len(scored) < 2 or np.delete(self.all_classes.row_totals, scored).any():
            return None

        def reduce() -> ManyClassScores | None:
            columns = [self._combined(self._members[index]) for index in scored]
            *columns, actual, weights = self._only(~np.isnan(sum(columns)), *columns, self.actual())
            if not (len(actual) if weights is None else weights.any()):
                return None
            by_class = dict(zip(scored, columns, strict=True))
            return ManyClassScores.of(by_class, actual, weights, self.model.certainty)

        return self.cases.memo.get(("many", self.model, frozenset(self._members)), reduce)

    def actual(self) -> Array:
        """Returns each case's row in the matrix in view."""
        return np.asarray(self._place_of_label[self.cases.actual])

    def called(self) -> Array:
        """Returns each case's column in the matrix in view, or NO_CALL, as an undecided one has."""
        places, undecided = self._calls(), self.undecided_cases()
        if undecided is not None:
            places[undecided] = 1 - self.actual()[undecided] if self._as_wrong else NO_CALL
        return places

    def undecided_cases(self) -> Array | None:
        """Returns a mask, or None where the rule decides every case that has an answer."""
        given = self.undecided_in_file
        if not isinstance(self.rule, Band):
            return given
        scores = self.scores()
        is_grey = (scores >= self.rule.low) & (scores < self.rule.high)
        return np.asarray(is_grey if given is None else is_grey | given)

    def _calls(self) -> Array:
        rule = self.rule
        if isinstance(rule, AsGiven):
            assert self.model.predicted is not None
            return np.asarray(self._place_of_label[self.model.predicted])
        scores, threshold = self.scores(), rule.threshold if isinstance(rule, Cut) else rule.high
        is_positive = (scores >= threshold) != self.is_below
        positive = self.classes.positive_in_view or 0
        places = np.where(is_positive, np.int16(positive), np.int16(1 - positive))
        places[np.isnan(scores)] = NO_CALL
        return places

    @lazy
    def _members(self) -> tuple[tuple[int, ...], ...]:
        return tuple(self._codes(each.members) for each in self.classes.items)

    @lazy
    def _speaks_for(self) -> tuple[int, ...]:
        """Returns the labels that a high score points to."""
        if self.rule.ranking and self.rule.ranking.is_flipped:
            return tuple(code for code in self._code.values() if code not in self.score_codes)
        return self.score_codes

    @lazy
    def _class_of_label(self) -> Array:
        classes = np.empty(len(self.cases.labels), dtype=np.int16)
        for index, members in enumerate(self._members):
            classes[list(members)] = index
        return classes

    @lazy
    def _place_of_label(self) -> Array:
        """Returns each label's place, with NO_CALL last, so that as an index it gives itself."""
        places = self._class_of_label
        if self.classes.against_rest:
            places = places != self.classes.positive
        return np.append(places, NO_CALL).astype(np.int16)

    def _codes(self, labels: tuple[str, ...]) -> tuple[int, ...]:
        return tuple(sorted(self._code[label] for label in labels if label in self._code))

    def _two_by_two(self, counts: Counts) -> Matrix:
        ordered = counts.swapped() if self.classes.positive_in_view else counts
        return Matrix(self.classes.names_in_view, ordered.table())

    def _combined(self, codes: tuple[int, ...]) -> Array:
        columns = [self.model.scores[code] for code in codes]
        if len(columns) == 1:
            return columns[0]
        certainty = self.model.certainty
        if any(((column < 0) | (column > certainty)).any() for column in columns):
            return np.asarray(np.max(columns, axis=0))
        return np.asarray(np.minimum(np.sum(columns, axis=0), certainty))

    def _only(self, kept: Array, *columns: Array) -> list[Any]:
        """Returns the columns and then the amounts, for the cases kept."""
        arrays = [*columns, self.cases.amounts]
        return arrays if kept.all() else [None if a is None else a[kept] for a in arrays]

    def _fold(self) -> Array:
        labels = len(self.cases.labels)

        def by_labels() -> Array:
            predicted = self.model.predicted
            assert predicted is not None
            *codes, weights = self._only(predicted != NO_CALL, self.cases.actual, predicted)
            return tally(codes, (labels, labels), weights)

        table = self.cases.memo.get(("labels", self.model), by_labels)
        rows, columns = np.nonzero(table)
        places = [self._class_of_label[rows], self._class_of_label[columns]]
        return tally(places, (len(self._members),) * 2, table[rows, columns])
