"""Two models on the cases that both have answered."""

from dataclasses import dataclass

import numpy as np

from engine.data.cases import tally
from engine.data.matrix import Array
from engine.data.slices import AnsweredBy
from engine.project.evaluation import Evaluation
from engine.stats.areas import placements
from engine.stats.estimates import ManyClassEstimator
from engine.stats.paired import (
    AucDifference,
    PairedPosterior,
    accuracy_change,
    paired_delong,
)
from engine.stats.records import Difference, MatrixMetric
from engine.stats.score_metrics import ROC_AUC


@dataclass(frozen=True)
class Pair:
    first: Evaluation
    second: Evaluation
    differences: dict[str, Difference]  # The second's value less the first's.
    only_first_right: int
    only_second_right: int
    delong_p: float | None


def pair_up(first: Evaluation, second: Evaluation) -> Pair:
    first, second = _on_common_cases(first, second, by_score=False)
    assert first.answers and second.answers
    calls = [first.answers.actual(), first.answers.called(), second.answers.called()]
    right = tally([calls[0] == calls[1], calls[0] == calls[2]], (2, 2), first.answers.cases.weights)
    differences = _matrix_differences(first, second, calls, right)
    ranked = _on_common_cases(first, second, by_score=True)
    before, after = (each.score_estimates for each in ranked)
    for name, own in before.items():
        if name in after and own.value is not None and (other := after[name].value) is not None:
            differences[name] = Difference(own.metric, other - own.value)
    delong = _delong(*ranked) if ROC_AUC.id in differences else None
    if delong:
        change, reach = (
            differences[ROC_AUC.id].value,
            first.project.intervals.z * delong.standard_error,
        )
        differences[ROC_AUC.id] = Difference(ROC_AUC, change, change - reach, change + reach)
    return Pair(
        first, second, differences, int(right[1, 0]), int(right[0, 1]), delong.p if delong else None
    )


def _on_common_cases(
    first: Evaluation, second: Evaluation, by_score: bool
) -> tuple[Evaluation, Evaluation]:
    """Those with a call from both, or with `by_score` those with a score from both."""
    assert first.view and first.dataset
    conditions = list(first.view.slice)
    for each in (first, second):
        assert each.answers
        needed = AnsweredBy(each.model_name, by_score or each.cut is not None)
        has_any = bool(each.answers.model.scores) or not needed.by_score
        if has_any and first.dataset.cases_in((needed,)) is not first.dataset.cases:
            conditions.append(needed)
    common = tuple(dict.fromkeys(conditions))
    if common == first.view.slice:
        return first, second
    return first.narrowed(common), second.narrowed(common)


def _matrix_differences(
    first: Evaluation, second: Evaluation, calls: list[Array], right: Array
) -> dict[str, Difference]:
    assert first.answers
    own, project, posterior = first.estimator, first.project, None
    if not isinstance(own, ManyClassEstimator) or own.has_posterior:
        joint = tally(calls, (first.matrix.size,) * 3, first.answers.cases.weights)
        posterior = PairedPosterior(joint, first.positive, project.stakes.beta)
    accuracy = accuracy_change(int(right.trace()), int(right[1, 0]), int(right[0, 1]))
    by_errors_alone = {"accuracy": accuracy, "error_rate": -accuracy}
    differences = {}
    for metric in first.first_metrics:
        if not isinstance(metric, MatrixMetric):
            continue
        before, after = own.value(metric), second.estimator.value(metric)
        if before is None or after is None:
            continue
        draws = by_errors_alone.get(metric.id)
        if draws is None and posterior:
            draws = posterior.change(metric)
        limits = () if draws is None else project.intervals.of_draws(draws, after - before)
        differences[metric.id] = Difference(metric, after - before, *limits)
    return differences


def _delong(first: Evaluation, second: Evaluation) -> AucDifference | None:
    own, other = first.answers, second.answers
    assert own and other

    def compare() -> AucDifference | None:
        assert own.curve is not None and other.curve is not None
        is_positive = np.asarray(own.actual() == first.positive)
        change = placements(other.curve, other.scores(), is_positive)
        change -= placements(own.curve, own.scores(), is_positive)
        return paired_delong(change, is_positive, own.cases.weights)

    return own.cases.memo.get(("delong", own.curve, other.curve), compare)
