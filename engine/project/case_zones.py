"""Where each case falls in the 3×2 table, for what must be counted by cluster."""

import numpy as np

from engine.data.cases import NO_CALL, tally
from engine.data.matrix import Array
from engine.data.zones import Zones
from engine.project.model_cases import ModelCases
from engine.stats.intervals.clustered import AucSpread, clustered_auc_spread
from engine.stats.metrics.areas import placements

_UNDECIDED, _NOWHERE = Zones._fields.index("undecided_positives"), len(Zones._fields)


class CaseZones:
    """`studied` is the row of the matrix that counts as positive; None counts right and wrong."""

    def __init__(self, predictions: ModelCases, studied: int | None) -> None:
        self._predictions, self._cases, self._studied = predictions, predictions.cases, studied

    def by_cluster(self) -> Zones:
        clusters = self._cases.clusters
        assert clusters is not None
        shape = _NOWHERE + 1, int(clusters.max(initial=0)) + 1
        return Zones(*tally([self._zone(), clusters], shape, self._cases.repeats)[:_NOWHERE])

    def auc_spread(self) -> AucSpread:
        """Both classes must occur."""
        predictions, curve, clusters = (
            self._predictions,
            self._predictions.curve,
            self._cases.clusters,
        )
        assert curve is not None and clusters is not None

        def reduce() -> AucSpread:
            scores = predictions.scores()
            scored = ~np.isnan(scores)
            is_positive = predictions.actual()[scored] == self._studied
            each = placements(curve, scores[scored], is_positive)
            weights = None if self._cases.repeats is None else self._cases.repeats[scored]
            return clustered_auc_spread(each, is_positive, clusters[scored], weights)

        return self._cases.memo.get(("clustered auc", curve), reduce)

    def _zone(self) -> Array:
        """Returns each case's place among the fields of `Zones`."""
        predictions = self._predictions
        actual, called, undecided = (
            predictions.actual(),
            predictions.called(),
            predictions.undecided_cases(),
        )
        own = actual if self._studied is None else self._studied
        is_negative = (actual != own).astype(np.int8)
        zone = 2 * is_negative + (called != own)
        has_no_call = called == NO_CALL
        zone[has_no_call] = _NOWHERE
        if undecided is not None:
            undecided = undecided & has_no_call  # In the worst case they have a call.
            zone[undecided] = _UNDECIDED + is_negative[undecided]
        return np.asarray(zone)
