"""Makes an evaluation's estimators, with the project's settings and any clusters of its cases."""

from msgspec import structs

from engine.data.matrix import Matrix, Strata
from engine.data.zones import Zones
from engine.project.case_zones import CaseZones
from engine.project.classes import Classes
from engine.project.model_cases import ModelCases
from engine.project.project import Project
from engine.project.rule import AsGiven
from engine.stats.intervals.clustered import with_clustered_interval
from engine.stats.intervals.estimates import Clustering, Estimator
from engine.stats.intervals.sampling import estimator_for
from engine.stats.metrics.records import Estimate
from engine.stats.metrics.scores import ROC_AUC
from engine.stats.metrics.undecided import UndecidedFigures
from engine.system.lazy import lazy


class Estimators:
    """`rows` are the cases behind the matrix in view. Typed counts have none."""

    def __init__(
        self,
        project: Project,
        classes: Classes,
        rows: ModelCases | None,
        is_clustered: bool,
        seed: int,
    ) -> None:
        self._beta, self._rule, self._seed = project.error_costs.beta, project.intervals, seed
        self._classes, self._rows, self._is_clustered = classes, rows, is_clustered
        self._positive = classes.positive_in_view
        self._zones = None if rows is None else CaseZones(rows, self._positive)

    def in_view(self, matrix: Matrix) -> Estimator:
        return self._of(matrix, self._positive, self._zones)

    def of_counts(self, matrix: Matrix, positive: int | None) -> Estimator:
        return self._of(matrix, positive, None)

    def by_class(self, all_classes: Matrix, studied: int | None) -> Estimator:
        rows = self._rows_by_class
        return self._of(all_classes, studied, None if rows is None else CaseZones(rows, studied))

    def undecided(self, zones: Zones, squares: Zones | None, strata: Strata) -> UndecidedFigures:
        by_cluster = None if self._zones is None else self._zones.by_cluster
        return UndecidedFigures(
            zones,
            self._beta,
            self._rule,
            self._is_clustered,
            by_cluster,
            self._seed,
            squares,
            strata,
        )

    def for_scores(self, estimate: Estimate) -> Estimate:
        """Returns the estimate with an interval that suits the cases, in place of the one for
        independent cases.
        """
        if not self._is_clustered:
            return estimate
        assert self._zones
        has_form = estimate.metric is ROC_AUC and self._rows and self._rows.cases.weights is None
        spread = self._zones.auc_spread if has_form else None
        return with_clustered_interval(estimate, spread, self._rule)

    @lazy
    def _rows_by_class(self) -> ModelCases | None:
        rows = self._rows
        if rows and self._classes.against_rest and rows.model.predicted is not None:
            classes = structs.replace(self._classes, positive=None)
            return ModelCases(rows.cases, rows.model, classes, AsGiven())
        return rows

    @lazy
    def _order(self) -> tuple[int, ...] | None:
        return self._classes.order

    def _of(self, matrix: Matrix, positive: int | None, zones: CaseZones | None) -> Estimator:
        clustering = None
        if self._is_clustered:
            clustering = Clustering(None if zones is None else lambda: zones.by_cluster().decided())
        order = self._order if positive is None else None
        return estimator_for(
            matrix, positive, self._beta, self._rule, self._seed, clustering, order
        )
