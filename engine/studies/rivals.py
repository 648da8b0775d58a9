"""Other models on the same cases, and pinned matrices as independent samples."""

from dataclasses import dataclass, replace

import numpy as np

from engine.data.cases import Model, tally
from engine.data.curve import Curve
from engine.data.matrix import Array, Matrix
from engine.project.evaluation import Evaluation, Pinned
from engine.project.model_cases import Measured
from engine.stats.estimates import Estimator, ManyClassEstimator
from engine.stats.many_class import ACCURACY
from engine.stats.paired import (
    AucDifference,
    PairedPosterior,
    accuracy_change,
    paired_delong,
    placements,
)
from engine.stats.records import Estimate, MatrixMetric, Metric, interval_text
from engine.stats.score_metrics import ROC_AUC
from engine.stats.significance import ALPHA, holm, mcnemar
from engine.stats.thresholds import first_threshold
from engine.text import Figure, Message, Text, msg
from engine.text.errors import InputError

_INDEPENDENT = msg(
    "A pinned matrix is compared as an independent sample. Two models on the same cases are told apart better as rival columns in one file."
)


@dataclass(frozen=True)
class Difference:
    metric: Metric
    value: float
    low: float | None = None
    high: float | None = None

    @property
    def figure(self) -> Figure:
        return Figure(self.value, self.metric.scale, signed=True)

    @property
    def interval(self) -> Text:
        return interval_text(self.low, self.high, self.metric.scale)


@dataclass(frozen=True)
class Rival:
    name: str
    matrix: Matrix
    threshold: float | None
    curve: Curve | None
    estimator: Estimator
    score_estimates: dict[str, Estimate]
    differences: dict[str, Difference]  # The rival's value less the main model's.
    only_main_right: int
    only_rival_right: int
    mcnemar_p: float
    delong_p: float | None
    note: Message | None

    def estimate(self, metric: Metric) -> Estimate | None:
        if isinstance(metric, MatrixMetric):
            return self.estimator.estimate(metric)
        return self.score_estimates.get(metric.id)

    @property
    def verdict(self) -> str:
        return _verdict(self.mcnemar_p, self.only_rival_right - self.only_main_right)

    @property
    def ranking_verdict(self) -> str | None:
        if self.delong_p is None:
            return None
        return _verdict(self.delong_p, self.differences[ROC_AUC.id].value)

    def sentences(self, main: str) -> list[Message]:
        evidence = msg(
            "It alone is right on {won} {won:case|cases} and alone wrong on {lost} (exact McNemar, p {p}).",
            won=self.only_rival_right,
            lost=self.only_main_right,
            p=p_text(self.mcnemar_p),
        )
        verdicts = [
            msg(
                "{first} {second}",
                first=self._fill(_DECISIONS[self.verdict], main),
                second=evidence,
            )
        ]
        if self.ranking_verdict and self.delong_p is not None:
            evidence = msg(
                "Its ROC AUC differs by {change} (paired DeLong, p {p}).",
                change=self.differences[ROC_AUC.id].figure,
                p=p_text(self.delong_p),
            )
            ranking = self._fill(_RANKINGS[self.ranking_verdict], main)
            verdicts.append(msg("{first} {second}", first=ranking, second=evidence))
        return [*verdicts, self.note] if self.note else verdicts

    def _fill(self, template: Message, main: str) -> Message:
        return template.fill(rival=self.name, main=main)


_DECISIONS = {
    "better": msg("“{rival}” is better than “{main}”: it makes fewer errors."),
    "worse": msg("“{rival}” is worse than “{main}”: it makes more errors."),
    "cannot_tell": msg("This data cannot tell whether “{rival}” or “{main}” makes fewer errors."),
}
_RANKINGS = {
    "better": msg("“{rival}” ranks the cases better than “{main}”."),
    "worse": msg("“{rival}” ranks the cases worse than “{main}”."),
    "cannot_tell": msg(
        "This data cannot tell whether “{rival}” or “{main}” ranks the cases better."
    ),
}


def p_text(p: float) -> Text:
    figure = Figure(p, "p")
    return figure if p < 0.001 else Message("= {p}", {"p": figure})


def compare_rivals(evaluation: Evaluation) -> tuple[Rival, ...]:
    """With more than one rival the p-values carry Holm's correction."""
    measured = evaluation.measured
    if measured is None or evaluation.project.is_what_if:
        return ()
    rivals = [
        _compare(evaluation, measured, index)
        for index, model in enumerate(measured.cases.models)
        if index and (model.predicted is not None or measured.curve(model) is not None)
    ]
    mcnemars = holm([rival.mcnemar_p for rival in rivals])
    delongs = iter(holm([rival.delong_p for rival in rivals if rival.delong_p is not None]))
    return tuple(
        replace(rival, mcnemar_p=p, delong_p=None if rival.delong_p is None else next(delongs))
        for rival, p in zip(rivals, mcnemars, strict=True)
    )


def change_since_pin(evaluation: Evaluation, pinned: Pinned, metric: Metric) -> Difference | None:
    change = evaluation.change_since(pinned, metric)
    if change is None or not isinstance(metric, MatrixMetric):
        return None
    now, before = evaluation.estimator.draws(metric), pinned.estimator.draws(metric)
    if now is None or before is None:
        return Difference(metric, change)
    return Difference(metric, change, *evaluation.project.intervals.of_draws(now - before, change))


def pin_sentences(evaluation: Evaluation, index: int) -> list[Message]:
    pinned = evaluation.pinned[index]
    if not evaluation.is_comparable(pinned):
        return [msg("A 2×2 cannot be compared with a matrix of many classes.")]
    change = change_since_pin(evaluation, pinned, ACCURACY)
    if change is None or change.low is None or change.high is None:
        return [_INDEPENDENT]
    if change.low > 0:
        verdict = msg("Accuracy is higher than in “{name}”.")
    elif change.high < 0:
        verdict = msg("Accuracy is lower than in “{name}”.")
    else:
        verdict = msg("This data cannot tell whether accuracy differs from that in “{name}”.")
    return [verdict.fill(name=pinned.title()), _INDEPENDENT]


def _verdict(p: float, gain: float) -> str:
    if p >= ALPHA:
        return "cannot_tell"
    return "better" if gain > 0 else "worse"


def _threshold(
    evaluation: Evaluation, model: Model, curve: Curve | None
) -> tuple[float | None, Message | None]:
    """By the main model's rule, or else by the rule for a first threshold."""
    fit, main = evaluation.project.fit, evaluation.curve
    if curve is None or (evaluation.threshold is None and model.predicted is not None):
        return None, None
    if evaluation.threshold is None or main is None:
        return first_threshold(curve)[0], None
    if fit is None:
        if curve.below == main.below:
            return evaluation.threshold, None
        # The rival's score speaks for the other class, so the same cut lies at its complement.
        if curve.is_probability and main.is_probability:
            return max(1 - evaluation.threshold, 0.0), None
        return first_threshold(curve)[0], None
    try:
        return evaluation.search(fit.goal).best(curve).threshold, None
    except InputError as error:
        note = msg(
            "“{rival}” cannot meet the goal. {reason}", rival=model.name, reason=error.message
        )
        return first_threshold(curve)[0], note


def _compare(evaluation: Evaluation, measured: Measured, index: int) -> Rival:
    main, model = measured.cases.models[0], measured.cases.models[index]
    curve = measured.curve(model)
    threshold, note = _threshold(evaluation, model, curve)
    matrix = measured.matrix(model, threshold)
    estimator = evaluation.estimator_of(matrix, evaluation.positive)
    calls = [
        measured.actual(),
        measured.predicted(main, evaluation.threshold),
        measured.predicted(model, threshold),
    ]
    right = tally([calls[0] == calls[1], calls[0] == calls[2]], (2, 2), measured.cases.weights)
    only_main, only_rival = int(right[1, 0]), int(right[0, 1])
    differences = _matrix_differences(evaluation, estimator, calls, right)
    score_estimates = evaluation.score_estimates_of(measured, index)
    for metric_id in score_estimates.keys() & evaluation.score_estimates.keys():
        own, other = evaluation.score_estimates[metric_id], score_estimates[metric_id]
        if own.value is not None and other.value is not None:
            differences[metric_id] = Difference(own.metric, other.value - own.value)
    delong = _delong(measured, main, model, calls[0]) if ROC_AUC.id in differences else None
    if delong:
        change, reach = (
            differences[ROC_AUC.id].value,
            evaluation.project.intervals.z * delong.standard_error,
        )
        differences[ROC_AUC.id] = Difference(ROC_AUC, change, change - reach, change + reach)
    return Rival(
        model.name,
        matrix,
        threshold,
        curve,
        estimator,
        score_estimates,
        differences,
        only_main,
        only_rival,
        mcnemar(only_main, only_rival),
        delong.p if delong else None,
        note,
    )


def _matrix_differences(
    evaluation: Evaluation, estimator: Estimator, calls: list[Array], right: Array
) -> dict[str, Difference]:
    assert evaluation.measured
    own, posterior = evaluation.estimator, None
    if not isinstance(own, ManyClassEstimator) or own.has_posterior:
        joint = tally(calls, (evaluation.matrix.size,) * 3, evaluation.measured.cases.weights)
        posterior = PairedPosterior(joint, evaluation.positive, evaluation.project.stakes.beta)
    accuracy = accuracy_change(int(right.trace()), int(right[1, 0]), int(right[0, 1]))
    by_errors_alone = {"accuracy": accuracy, "error_rate": -accuracy}
    differences = {}
    for metric in evaluation.first_metrics:
        if not isinstance(metric, MatrixMetric):
            continue
        before, after = own.value(metric), estimator.value(metric)
        if before is None or after is None:
            continue
        draws = by_errors_alone.get(metric.id)
        if draws is None and posterior:
            draws = posterior.change(metric)
        limits = (
            () if draws is None else evaluation.project.intervals.of_draws(draws, after - before)
        )
        differences[metric.id] = Difference(metric, after - before, *limits)
    return differences


def _delong(measured: Measured, main: Model, rival: Model, actual: Array) -> AucDifference | None:
    def placed(model: Model) -> Array:
        curve, source = measured.curve(model), measured.score_source(model)
        assert curve is not None and source
        return placements(curve, measured.scores(model, source.codes), is_positive)

    is_positive = np.asarray(actual == measured.positive)
    key = ("delong", rival, measured.score_source(main), measured.score_source(rival))
    return measured.cases.remember(
        key,
        lambda: paired_delong(placed(rival) - placed(main), is_positive, measured.cases.weights),
    )
