"""What of a project goes into its file."""

from dataclasses import dataclass

from engine.data.dataset import Dataset
from engine.data.offered_fields import columns_in_use
from engine.data.slices import field_of
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.storage.description import SavedDataset, SavedModel, SavedTable, describe
from engine.studies.catalogue import STUDIES
from engine.studies.study import Results


@dataclass(frozen=True)
class SavedWork:
    project: Project
    # Otherwise only the columns in use are saved. None until the user has been asked.
    keeps_all_columns: bool | None = None
    kept_whole: frozenset[str] = frozenset()  # Data sets that keep their columns in any case.

    def kept_columns(self, dataset: Dataset) -> tuple[str, ...]:
        # Without its file, the project may hold the only copy of its columns.
        is_only_copy = dataset.record is None or dataset.lacks_columns
        if self.keeps_all_columns or is_only_copy or dataset.name in self.kept_whole:
            return dataset.columns
        project = self.project
        views = (v for v in (project.view, *project.other_views) if v and v.dataset == dataset.name)
        fields = filter(None, (field_of(condition) for view in views for condition in view.slice))
        in_use = {field.column for field in fields}
        in_use.update(
            name for study in Results(Evaluation(project), STUDIES) for name in study.columns()
        )
        return tuple(name for name in dataset.columns if name in in_use)

    def other_columns(self) -> tuple[list[str], list[str]]:
        """Returns, of the columns that hold no class and no score, those kept and those left out."""
        kept: dict[str, None] = {}
        lost: dict[str, None] = {}
        for dataset in self.project.datasets:
            in_use = columns_in_use(dataset) - {dataset.cluster_column}
            whole = self.kept_columns(dataset)
            for name in dataset.columns:
                if name not in in_use:
                    (kept if name in whole else lost)[name] = None
        return list(kept), list(lost)

    def data_key(self) -> list[tuple[object, ...]]:
        """While this stays equal, only the description changes."""
        return [(d.cases, d.table, self.kept_columns(d)) for d in self.project.datasets]

    def description(self) -> bytes:
        return describe(
            self.project, tuple(map(self._saved, self.project.datasets)), self.keeps_all_columns
        )

    def _saved(self, dataset: Dataset) -> SavedDataset:
        table, names = dataset.table, self.kept_columns(dataset)
        return SavedDataset(
            dataset.name,
            dataset.cases.labels,
            tuple(
                SavedModel(model.name, tuple(model.scores), model.is_measurement, model.is_percent)
                for model in dataset.cases.models
            ),
            dataset.record,
            SavedTable(names, table.first_line, table.has_header, table.decimal_comma_likely)
            if table and names
            else None,
            dataset.cases.common_weight,
            dataset.cases.checks.totals if dataset.cases.checks else None,
        )
