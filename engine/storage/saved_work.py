"""What of a project goes into its file."""

from dataclasses import dataclass

from engine.data.dataset import Dataset
from engine.data.slices import field_of
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.storage.description import SavedDataset, SavedModel, SavedTable, describe
from engine.studies.study import Results


@dataclass(frozen=True)
class SavedWork:
    project: Project
    # Otherwise only the columns in use are saved. None until the user has been asked.
    keeps_all_columns: bool | None = None

    def kept_columns(self, dataset: Dataset) -> tuple[str, ...]:
        # Without its file, the project may hold the only copy of its columns.
        if self.keeps_all_columns or dataset.record is None or dataset.lacks_columns:
            return dataset.columns
        project = self.project
        views = (v for v in (project.view, *project.other_views) if v and v.dataset == dataset.name)
        fields = filter(None, (field_of(condition) for view in views for condition in view.slice))
        in_use = {field.column for field in fields}
        in_use.update(name for study in Results(Evaluation(project)) for name in study.columns())
        return tuple(name for name in dataset.columns if name in in_use)

    def columns_left_out(self) -> list[str]:
        """Those that hold neither the cases nor anything else that is kept."""
        lost: dict[str, None] = {}
        for dataset in self.project.datasets:
            roles = dataset.record.roles.values() if dataset.record else ()
            kept = {*self.kept_columns(dataset), *dataset.cases.model_names}.union(*roles)
            lost |= dict.fromkeys(name for name in dataset.columns if name not in kept)
        return list(lost)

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
                SavedModel(model.name, tuple(model.scores), model.is_measurement)
                for model in dataset.cases.models
            ),
            dataset.record,
            SavedTable(names, table.first_line, table.has_header, table.decimal_comma_likely)
            if table and names
            else None,
        )
