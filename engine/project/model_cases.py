"""One model's answers for some cases, seen through the project's classes and its rule."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.data.cases import NO_CALL, Cases, Model, common_weight, tally
from engine.data.curve import Curve
from engine.data.dataset import Dataset
from engine.data.matrix import Amount, Array, Counts, Matrix
from engine.data.slices import Field
from engine.data.spelling import label_key
from engine.data.zones import Zones
from engine.project.classes import Classes
from engine.project.rule import AsGiven, Band, ByGroup, Confident, Cut, Rule
from engine.stats.metrics.scores import ManyClassScores
from engine.system.lazy import Memo, lazy

if TYPE_CHECKING:
    from engine.data.fields import Levels


class ModelCases:
    """A case that the model has no answer for is left out of whatever needs that answer.

    So is an undecided one, unless such cases count `as_wrong`, which needs two classes in view.
    """

    def __init__(
        self,
        cases: Cases,
        model: Model,
        classes: Classes,
        rule: Rule,
        as_wrong: bool = False,
        dataset: Dataset | None = None,
    ) -> None:
        self.dataset = dataset  # Its table has the groups that a rule may need.
        self.cases, self.model, self.classes, self.rule = cases, model, classes, rule
        self._as_wrong = as_wrong
        self._code = {label: code for code, label in enumerate(cases.labels)}

    def over(self, cases: Cases) -> "ModelCases":
        """Returns the same calls, on the same cases counted another way."""
        return ModelCases(cases, self.model, self.classes, self.rule, self._as_wrong, self.dataset)

    def of_other(self, cases: Cases, model: Model) -> "ModelCases":
        return ModelCases(cases, model, self.classes, self.rule, dataset=self.dataset)

    def levels(self, column: str) -> "Levels":
        assert self.dataset
        return replace(self.dataset, cases=self.cases).reader(Field(column)).levels()

    @lazy
    def confidence(self) -> Array | None:
        """Returns the model's confidence in each case's predicted class."""
        model = self.model
        if model.confidence is not None or model.predicted is None or len(model.scores) < 3:
            return model.confidence

        def of_predicted() -> Array:
            confidence = np.full(self.cases.entries, np.nan)
            for code, scores in model.scores.items():
                np.copyto(confidence, scores, where=model.predicted == code)
            return confidence

        return self.cases.memo.get(("confidence", model), of_predicted)

    @lazy
    def confidence_curve(self) -> Curve | None:
        """Returns a curve on which the cases that were predicted rightly are the positives."""
        confidence, predicted = self.confidence, self.model.predicted
        if confidence is None or predicted is None:
            return None

        def reduce() -> Curve:
            is_right = self._place_of_label[predicted] == self.actual()
            curve = Curve.of(
                *self._only((predicted != NO_CALL) & ~np.isnan(confidence), confidence, is_right)
            )
            is_percent = len(curve) > 1 and 1 < curve.score_range[1] <= 100
            is_percent = self.model.is_percent or (is_percent and self.model.confidence is not None)
            squares = (
                None
                if self.cases.weights is None
                else self.over(self.cases.squared).confidence_curve
            )
            return replace(curve, certainty=100.0 if is_percent else 1.0, squares=squares)

        curve = self.cases.memo.get(("confidence curve", self.model, self._members), reduce)
        return curve if len(curve) > 1 else None

    @lazy
    def _given(self) -> Model:
        """Returns the model, with the predictions that are not confident enough as undecided."""
        model, rule = self.model, self.rule
        if not isinstance(rule, Confident) or model.predicted is None:
            return model
        confidence = np.full(1, np.nan) if self.confidence is None else self.confidence
        predicted = model.predicted

        def deferring() -> Model:
            is_unsure = ~(confidence >= rule.threshold) & (predicted != NO_CALL)
            undecided = is_unsure if model.undecided is None else is_unsure | model.undecided
            calls = np.where(is_unsure, np.int16(NO_CALL), predicted)
            return replace(model, predicted=calls, undecided=undecided)

        return self._latest.get(("deferring", model, rule.threshold), deferring)

    @property
    def _latest(self) -> Memo:
        """Holds what depends on a threshold, so that a drag does not push the curves out."""
        return self.cases.memo.get("latest", lambda: Memo(8))

    @property
    def _memo(self) -> Memo:
        return self._latest if isinstance(self.rule, Confident) else self.cases.memo

    @property
    def has_calls(self) -> bool:
        return self.model.predicted is not None or self.reads_scores

    @lazy
    def all_classes(self) -> Matrix:
        """Returns the model's own predictions, class by class."""
        counts = self._memo.get(("matrix", self._given, self._members), self._fold)
        return Matrix(self.classes.names, counts)

    @lazy
    def matrix(self) -> Matrix:
        if self._as_wrong:
            return self._two_by_two(self.zones.as_wrong())
        if not self.reads_scores:
            return self.given_matrix
        return self._two_by_two(self.zones.decided())

    @lazy
    def zones(self) -> Zones:
        """Returns the zones for two classes in view."""
        rule, positive = self.rule, self.classes.positive_in_view or 0
        if isinstance(rule, ByGroup):
            key = "zones", self.model, rule, self.classes
            return self._latest.get(key, self._zones_case_by_case)
        if isinstance(rule, AsGiven | Confident):
            zones = Zones._make((*self.given_matrix.against_rest(positive), 0, 0))
        elif self.curve is None:
            zones = Zones._make([0 * sum(self.by_class())] * 6)  # A sum of weights is a float.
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

    def _zones_case_by_case(self) -> Zones:
        positive, calls, undecided = (
            self.classes.positive_in_view or 0,
            self._calls(),
            self.undecided_cases(),
        )
        places = np.where(calls == NO_CALL, 3, calls != positive)
        if undecided is not None:
            places[undecided] = 2
        table = tally([self.actual() != positive, places], (2, 4), self.cases.amounts)
        return Zones(*table[:, :2].ravel().tolist(), *table[:, 2].tolist())

    @property
    def undecided_in_file(self) -> Array | None:
        """Returns the cases that the column which the rule reads says are undecided."""
        return self._given.undecided_in(self.reads_scores)

    @lazy
    def undecided_by_class(self) -> tuple[Amount, ...] | None:
        """Returns those that the file says are, for each actual class."""
        undecided = self._given.undecided
        if undecided is None:
            return None

        key = "undecided", self._given, self._members
        return self._memo.get(key, lambda: self.by_class(undecided))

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
        return not isinstance(self.rule, AsGiven | Confident)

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
        if isinstance(self.rule, Band):
            scores = self.scores()
            is_grey = (scores >= self.rule.low) & (scores < self.rule.high)
        elif isinstance(self.rule, ByGroup) and (new := self.new_groups):
            levels = self.levels(self.rule.column)
            is_grey = np.isin(levels.names, new)[levels.codes] & ~np.isnan(self.scores())
        else:
            return given
        return np.asarray(is_grey if given is None else is_grey | given)

    @lazy
    def new_groups(self) -> tuple[str, ...]:
        """Returns those of a rule for each group that have no threshold yet."""
        if not isinstance(rule := self.rule, ByGroup):
            return ()
        known = {label_key(name) for name, _ in rule.rules}
        return tuple(
            name for name in self.levels(rule.column).names if label_key(name) not in known
        )

    def _calls(self) -> Array:
        rule = self.rule
        if isinstance(rule, AsGiven | Confident):
            assert self._given.predicted is not None
            return np.asarray(self._place_of_label[self._given.predicted])
        if not isinstance(rule, ByGroup):
            return self._calls_at(rule.threshold if isinstance(rule, Cut) else rule.high)
        levels = self.levels(rule.column)
        known = {label_key(name): each for name, each in rule.thresholds.items()}
        thresholds = np.array([known.get(label_key(name)) for name in levels.names], float)[
            levels.codes
        ]
        calls, as_given = self._calls_at(thresholds), np.isnan(thresholds)
        given = self.model.predicted
        calls[as_given] = NO_CALL if given is None else self._place_of_label[given[as_given]]
        return calls

    def _calls_at(self, threshold: float | Array) -> Array:
        scores = self.scores()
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
            predicted = self._given.predicted
            assert predicted is not None
            *codes, weights = self._only(predicted != NO_CALL, self.cases.actual, predicted)
            return tally(codes, (labels, labels), weights)

        table = self._memo.get(("labels", self._given), by_labels)
        rows, columns = np.nonzero(table)
        places = [self._class_of_label[rows], self._class_of_label[columns]]
        return tally(places, (len(self._members),) * 2, table[rows, columns])
