"""A project's cases, seen through its classes, its group and its threshold."""

from dataclasses import dataclass

import numpy as np

from engine.data.cases import Cases, Model, tally
from engine.data.curve import Curve
from engine.data.matrix import Array, Counts, Matrix
from engine.project.project import Project
from engine.stats.score_metrics import ManyClassScores
from engine.system.lazy import lazy


def rest_label(label: str) -> str:
    return f"≠ {label}"


@dataclass(frozen=True)
class ScoreSource:
    """Which of a model's scores rank the positive class, and from which side."""

    codes: tuple[int, ...]
    speaks_for: tuple[int, ...]  # The labels that a high score points to.
    below: bool


class Measured:
    def __init__(self, project: Project) -> None:
        self.project = project = project.as_measured()
        everyone, group = project.cases, project.group
        assert everyone is not None
        self.cases: Cases = everyone
        if group is not None:
            self.cases = everyone.remember(("group", group), lambda: everyone.in_group(group))
        code = {label: index for index, label in enumerate(everyone.labels)}
        self._members = tuple(
            tuple(sorted(code[member] for member in each.members)) for each in project.classes
        )

    @lazy
    def class_of(self) -> Array:
        """Each label's class."""
        classes = np.empty(len(self.cases.labels), dtype=np.int16)
        for index, members in enumerate(self._members):
            classes[list(members)] = index
        return classes

    @lazy
    def against_rest(self) -> bool:
        return len(self._members) > 2 and self.project.positive is not None

    @lazy
    def labels(self) -> tuple[str, ...]:
        """The labels of the matrix in view."""
        if not self.against_rest:
            return self.project.labels
        label = self.project.labels[self.project.positive or 0]
        return label, rest_label(label)

    @lazy
    def positive(self) -> int | None:
        """The positive class's place in the matrix in view."""
        return 0 if self.against_rest else self.project.positive

    def all_classes(self, model: Model) -> Matrix:
        """The model's own predictions, class by class."""
        counts = self.cases.remember(("matrix", model, self._members), lambda: self._fold(model))
        return Matrix(self.project.labels, counts)

    def matrix(self, model: Model, threshold: float | None) -> Matrix:
        curve = None if threshold is None else self.curve(model)
        if curve is not None and threshold is not None:
            counts = curve.counts_at(threshold)
        elif self.against_rest:
            counts = self.all_classes(model).against_rest(self.project.positive or 0)
        else:
            return self.all_classes(model)
        return self.two_by_two(counts)

    def two_by_two(self, counts: Counts) -> Matrix:
        return Matrix(self.labels, (counts.swapped() if self.positive else counts).table())

    def score_source(self, model: Model) -> ScoreSource | None:
        positive = self.project.positive
        if positive is None:
            return None
        # With two classes the score keeps its class, whichever is positive.
        candidates = sorted(self._members) if len(self._members) == 2 else [self._members[positive]]
        codes = next((c for c in candidates if all(code in model.scores for code in c)), None)
        if codes is None:
            return None
        flipped = self.project.flipped and model is self.cases.models[0]
        others = tuple(code for code in range(len(self.cases.labels)) if code not in codes)
        speaks_for = others if flipped else codes
        return ScoreSource(codes, speaks_for, below=speaks_for != self._members[positive])

    def scores(self, model: Model, codes: tuple[int, ...]) -> Array:
        if len(codes) == 1:
            return model.scores[codes[0]]
        columns = [model.scores[code] for code in codes]
        if all(column.min() >= 0 and column.max() <= 1 for column in columns):
            return np.asarray(np.minimum(np.sum(columns, axis=0), 1.0))
        return np.asarray(np.max(columns, axis=0))

    def curve(self, model: Model) -> Curve | None:
        source = self.score_source(model)
        if source is None:
            return None

        def reduce() -> Curve:
            is_class = np.isin(np.arange(len(self.cases.labels)), source.speaks_for)
            scores = self.scores(model, source.codes)
            return Curve.of(scores, is_class[self.cases.actual], self.cases.weights)

        key = ("curve", model, source.codes, source.speaks_for)
        curve = self.cases.remember(key, reduce)
        return (
            self.cases.remember((*key, "below"), curve.for_other_class) if source.below else curve
        )

    def many_class_scores(self, model: Model) -> ManyClassScores | None:
        """None unless every class that actually occurs has a score."""
        scored = [
            index
            for index, members in enumerate(self._members)
            if all(code in model.scores for code in members)
        ]
        if len(scored) < 2 or np.delete(self.all_classes(model).row_totals, scored).any():
            return None

        def reduce() -> ManyClassScores:
            columns = {index: self.scores(model, self._members[index]) for index in scored}
            return ManyClassScores.of(columns, self.actual(), self.cases.weights)

        return self.cases.remember(("many", model, frozenset(self._members)), reduce)

    def actual(self) -> Array:
        """Each case's row in the matrix in view."""
        return np.asarray(self._place_of_label[self.cases.actual])

    def predicted(self, model: Model, threshold: float | None) -> Array:
        """Each case's column in the matrix in view."""
        source = None if threshold is None else self.score_source(model)
        if source is None or threshold is None:
            assert model.predicted is not None
            return np.asarray(self._place_of_label[model.predicted])
        is_positive = (self.scores(model, source.codes) >= threshold) != source.below
        return np.asarray(is_positive == bool(self.positive)).astype(np.int16)

    @lazy
    def _place_of_label(self) -> Array:
        if self.against_rest:
            return np.asarray(self.class_of != self.project.positive).astype(np.int16)
        return self.class_of

    def _fold(self, model: Model) -> Array:
        predicted, labels = model.predicted, len(self.cases.labels)
        assert predicted is not None
        by_label = self.cases.remember(
            ("labels", model),
            lambda: tally([self.cases.actual, predicted], (labels, labels), self.cases.weights),
        )
        rows, columns = np.nonzero(by_label)
        size = len(self._members)
        places = [self.class_of[rows], self.class_of[columns]]
        return tally(places, (size, size), by_label[rows, columns])
