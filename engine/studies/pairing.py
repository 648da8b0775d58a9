"""Models on the cases that all of them have answered, and any two of them side by side."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from engine.data.curve import Curve
from engine.data.matrix import Array
from engine.data.slices import AnsweredBy
from engine.present.tables import short_name
from engine.project.evaluation import Evaluation
from engine.stats.areas import placements
from engine.stats.paired import Joint, PairedMatrices, Switches, change_between
from engine.stats.paired_auc import AucChange, Placed
from engine.stats.records import Difference, MatrixMetric, Metric
from engine.stats.score_metrics import ROC_AUC
from engine.stats.undecided import WORST_CASE
from engine.system.lazy import lazy
from engine.text import Text

# They cost a sort, and no threshold changes them.
_placed: WeakKeyDictionary[Curve, list[Placed]] = WeakKeyDictionary()
_changes: WeakKeyDictionary[Curve, WeakKeyDictionary[Curve, AucChange]] = WeakKeyDictionary()


def on_common_cases(models: Sequence[Evaluation], by_score: bool = False) -> list[Evaluation]:
    """Those with a call from all, or with `by_score` those with a score from all. Undecided is wrong."""
    models = [each.worst_case for each in models]
    view, dataset = models[0].view, models[0].dataset
    assert view and dataset
    conditions = list(view.slice)
    for each in models:
        assert each.answers
        is_by_score = by_score or each.cut is not None or each.band is not None
        needed = AnsweredBy(each.model_name, is_by_score, each.as_wrong and not by_score)
        has_any = bool(each.answers.model.scores) or not needed.by_score
        if has_any and dataset.cases_in((needed,)) is not dataset.cases:
            conditions.append(needed)
    common = tuple(dict.fromkeys(conditions))
    return list(models) if common == view.slice else [each.narrowed(common) for each in models]


class Entrant:
    """A model with what each of its comparisons reads, so that ten models cost ten passes."""

    def __init__(self, evaluation: Evaluation) -> None:
        assert evaluation.answers
        self.evaluation, self.answers = evaluation, evaluation.answers

    @lazy
    def actual(self) -> Array:
        return self.answers.actual()

    @lazy
    def called(self) -> Array:
        return self.answers.called()

    @property
    def placed(self) -> list[Placed]:
        curve, weights = self.answers.curve, self.answers.cases.weights
        assert curve is not None
        if curve not in _placed:
            is_positive = self.actual == self.evaluation.positive
            each = placements(curve, self.answers.scores(), is_positive)
            _placed[curve] = [
                Placed(each[side], None if weights is None else weights[side])
                for side in (is_positive, ~is_positive)
            ]
        return _placed[curve]


class Pair:
    """Two models on the same cases. A difference is the second's value less the first's."""

    def __init__(self, first: Entrant, second: Entrant) -> None:
        self._entrants = first, second
        self.first, self.second = first.evaluation, second.evaluation

    @lazy
    def joint(self) -> Joint:
        first, second = self._entrants
        columns = [first.actual, first.called, second.called]
        return Joint.of(self.first.matrix.size, columns, first.answers.cases.weights)

    @property
    def switches(self) -> Switches:
        return self.joint.overall

    @property
    def is_at_worst(self) -> bool:
        """Whether either has undecided cases, which count as wrong."""
        return self.first.as_wrong or self.second.as_wrong

    def name_of(self, metric: Metric) -> Text:
        if self.is_at_worst and metric.id in WORST_CASE:
            return WORST_CASE[metric.id].name
        return short_name(self.first, metric)

    def switches_in(self, metric: MatrixMetric) -> Switches | None:
        """Among the cases that the metric is a share of, if both models have the same ones."""
        return self._matrices.switches(metric)

    @lazy
    def auc_change(self) -> AucChange | None:
        change = self._score_change(ROC_AUC)
        if change is None:
            return None
        first, second = map(Entrant, self._ranked)
        before, after = first.answers.curve, second.answers.curve
        assert before is not None and after is not None
        known = _changes.setdefault(before, WeakKeyDictionary()).get(after)
        known = _changes[before][after] = known or AucChange.of(change, first.placed, second.placed)
        _changes.setdefault(after, WeakKeyDictionary())[before] = replace(known, value=-change)
        return known

    @lazy
    def differences(self) -> dict[str, Difference]:
        scores = (estimate.metric for estimate in self.first.score_estimates.values())
        metrics = {metric.id: metric for metric in (*self.first.first_metrics, *scores)}
        return {each.metric.id: each for each in map(self.difference, metrics.values()) if each}

    def difference(self, metric: Metric) -> Difference | None:
        if isinstance(metric, MatrixMetric):
            before, after = (each.estimator.value(metric) for each in (self.first, self.second))
            if before is None or after is None:
                return None
            if self.first.is_clustered:
                return Difference(metric, change_between(before, after))
            return self._matrices.difference(metric, before, after)
        if metric is ROC_AUC and not self.first.is_clustered and self.auc_change:
            return self.auc_change.difference(self.first.project.intervals)
        change = self._score_change(metric)
        return None if change is None else Difference(metric, change)

    @lazy
    def _matrices(self) -> PairedMatrices:
        project, matrices = self.first.project, (self.first.matrix, self.second.matrix)
        return PairedMatrices(
            self.joint, matrices, self.first.positive, project.stakes.beta, project.intervals
        )

    @lazy
    def _ranked(self) -> list[Evaluation]:
        return on_common_cases([self.first, self.second], by_score=True)

    def _score_change(self, metric: Metric) -> float | None:
        before, after = (each.score_estimates.get(metric.id) for each in self._ranked)
        if not (before and after) or before.value is None or after.value is None:
            return None
        return after.value - before.value


def pair_up(first: Evaluation, second: Evaluation) -> Pair:
    return Pair(*map(Entrant, on_common_cases([first, second])))
