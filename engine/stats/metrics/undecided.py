"""What undecided cases do to the figures: their share, the worst and the best case, each zone."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.data.matrix import Amount, Counts, Matrix, Strata
from engine.data.zones import Zones
from engine.stats.intervals.clustered import NO_CLUSTERED_FORM
from engine.stats.intervals.estimates import Clustering, Estimator
from engine.stats.intervals.methods import SEED, IntervalRule
from engine.stats.intervals.sampling import estimator_for
from engine.stats.metrics import two_class as two
from engine.stats.metrics.many_class import ACCURACY, ERROR_RATE
from engine.stats.metrics.records import Estimate, MatrixMetric, Metric
from engine.system.lazy import lazy
from engine.text import Message, msg

_FURTHER = {metric.id: metric for metric in two.FURTHER}


@dataclass(frozen=True, kw_only=True)
class UndecidedMetric(Metric):
    """It is `base` of the 2×2 that `recount` makes of the 3×2."""

    text: Message
    base: MatrixMetric
    recount: Callable[[Zones], Counts]


def _worst(base: MatrixMetric, text: Message, meaning: Message) -> UndecidedMetric:
    return UndecidedMetric(
        id=f"worst_{base.id}",
        name=msg("{metric}, worst case", metric=base.name),
        text=text,
        base=base,
        recount=Zones.as_wrong,
        better=base.better,
        meaning=meaning,
        advice=msg(
            "Every undecided case counts as wrong. Report it beside the figure for the decided cases, which leaves the hard ones out."
        ),
    )


UNDECIDED_RATE = UndecidedMetric(
    id="undecided_rate",
    name=msg("Share undecided"),
    text=msg("undecided cases / all cases"),
    base=ERROR_RATE,
    recount=Zones.by_decision,
    better="lower",
    meaning=msg("Of {whole} {whole:case|cases}, {part} {part:is|are} undecided."),
    advice=msg(
        "The other figures of the matrix leave these cases out, unless they say “worst case”."
    ),
)
_WORST = (
    _worst(
        two.RECALL,
        msg("TP / all actual positives, decided or not"),
        msg(
            "Of all {whole} actual “{positive}” {whole:case|cases}, {part} {part:was|were} called so outright."
        ),
    ),
    _worst(
        two.SPECIFICITY_METRIC,
        msg("TN / all actual negatives, decided or not"),
        msg(
            "Of all {whole} actual “{negative}” {whole:case|cases}, {part} {part:was|were} called so outright."
        ),
    ),
    _worst(
        _FURTHER["fnr"],
        msg("(FN + undecided positives) / all actual positives"),
        msg(
            "Of all {whole} actual “{positive}” {whole:case|cases}, {part} {part:was|were} called otherwise or undecided."
        ),
    ),
    _worst(
        _FURTHER["fpr"],
        msg("(FP + undecided negatives) / all actual negatives"),
        msg(
            "Of all {whole} actual “{negative}” {whole:case|cases}, {part} {part:was|were} called otherwise or undecided."
        ),
    ),
    _worst(
        ACCURACY,
        msg("correct cases / all cases, decided or not"),
        msg("Of all {whole} {whole:case|cases}, {part} {part:was|were} both decided and right."),
    ),
)
WORST_CASE = {metric.base.id: metric for metric in _WORST}  # By the decided figure's id.
UNDECIDED_METRICS = (UNDECIDED_RATE, *_WORST)

ZONE_RATIO = Metric(
    id="likelihood_ratio",
    name=msg("Likelihood ratio"),
    meaning=msg("A result in this zone multiplies the odds of “{positive}” by {value}."),
    advice=msg("Above 10 all but rules the class in, below 0.1 all but rules it out."),
    bounds=(0.0, math.inf),
    better=None,
)


def with_worst_cases(metrics: Iterable[Metric], judged: Collection[str]) -> tuple[Metric, ...]:
    """The share undecided comes first, and each of the ids `judged` is followed by its worst case."""
    listed: list[Metric] = [UNDECIDED_RATE]
    for metric in metrics:
        listed += [metric, WORST_CASE[metric.id]] if metric.id in judged else [metric]
    return tuple(listed)


class Zone(NamedTuple):
    id: str
    positives: Amount
    negatives: Amount
    ratio: Estimate


class UndecidedFigures:
    """`by_cluster` gives each cluster's own table, where it is known."""

    def __init__(
        self,
        zones: Zones,
        beta: float,
        rule: IntervalRule,
        is_clustered: bool = False,
        by_cluster: Callable[[], Zones] | None = None,
        seed: int = SEED,
        squares: Zones | None = None,
        strata: Strata = None,
    ) -> None:
        self._squares, self._strata = squares, strata
        self.zones, self._beta, self._rule, self._seed = zones, beta, rule, seed
        self._is_clustered, self._by_cluster = is_clustered, by_cluster
        self._estimators: dict[Callable[[Zones], Counts], Estimator] = {}

    def counting(self, recount: Callable[[Zones], Counts]) -> Estimator:
        """`recount` is a method of `Zones`, such as `as_wrong`."""
        if recount not in self._estimators:
            count = None if self._by_cluster is None else lambda: recount(self._of_clusters)
            clustering = Clustering(count) if self._is_clustered else None
            self._estimators[recount] = self._estimator(recount, clustering)
        return self._estimators[recount]

    def estimate(self, metric: UndecidedMetric) -> Estimate:
        return replace(self.counting(metric.recount).estimate(metric.base), metric=metric)

    def quotient(self, metric: UndecidedMetric) -> tuple[float, float]:
        return self.counting(metric.recount).quotient(metric.base)

    @lazy
    def each_zone(self) -> tuple[Zone, ...]:
        return (
            self._zone("positive", lambda z: (z.tp, z.fp)),
            self._zone("undecided", lambda z: (z.undecided_positives, z.undecided_negatives)),
            self._zone("negative", lambda z: (z.fn, z.tn)),
        )

    @lazy
    def _of_clusters(self) -> Zones:
        assert self._by_cluster
        return self._by_cluster()

    def _estimator(
        self, recount: Callable[[Zones], Counts], clustering: Clustering | None = None
    ) -> Estimator:
        squares = self._squares and Matrix(("", ""), recount(self._squares).table())
        # Counting the undecided in a cell mixes the calls.
        strata = None if self.zones.undecided and self._strata == "predicted" else self._strata
        matrix = Matrix(("", ""), recount(self.zones).table(), squares, strata)
        return estimator_for(matrix, 0, self._beta, self._rule, self._seed, clustering)

    def _zone(self, name: str, cases_of: Callable[[Zones], tuple[Amount, Amount]]) -> Zone:
        """Its ratio is the positive one of a test that calls only this zone positive."""

        def recount(zones: Zones) -> Counts:
            positives, negatives = cases_of(zones)
            return Counts(
                positives, zones.positives - positives, negatives, zones.negatives - negatives
            )

        m, n, (positives, negatives) = (
            self.zones.positives,
            self.zones.negatives,
            cases_of(self.zones),
        )
        ratio = self._estimator(recount).estimate(_FURTHER["lr_pos"])
        if m and n and not positives + negatives:
            ratio = Estimate(ZONE_RATIO, None, undefined=msg("No case lies in this zone."))
        elif self._is_clustered and ratio.value is not None:
            ratio = Estimate(ZONE_RATIO, ratio.value, note=NO_CLUSTERED_FORM)
        return Zone(name, positives, negatives, replace(ratio, metric=ZONE_RATIO))
