"""Every sample, in the order offered."""

from dataclasses import dataclass, replace

import numpy as np

from engine.data.cases import Cases, Model
from engine.data.dataset import Dataset
from engine.data.matrix import Counts, Matrix
from engine.data.slices import Field
from engine.project import edits
from engine.project.project import Project
from engine.studies.groups import GroupBy
from engine.system.progress import Progress
from engine.text import Message, Text, Wording, msg


@dataclass(frozen=True)
class Sample:
    title: Message
    labels: tuple[Text, Text]
    counts: Counts | None = None


SAMPLES = {
    "counterfeit": Sample(
        msg("Genuine or counterfeit"), (msg("genuine"), msg("counterfeit")), Counts(47, 3, 8, 42)
    ),
    "digits": Sample(msg("Digits 4 and 9"), ("4", "9"), Counts(239, 11, 12, 238)),
    "all_positive": Sample(
        msg("Call everything positive"), (msg("positive"), msg("negative")), Counts(250, 0, 250, 0)
    ),
    "rare_disease": Sample(
        msg("A rare disease"), (msg("diseased"), msg("healthy")), Counts(20, 10, 180, 1820)
    ),
    "scored": Sample(msg("Inspection scores (synthetic)"), (msg("defective"), msg("sound"))),
}
FIRST_SAMPLE = "counterfeit"

_LINE = msg("production line")


def sample_project(name: str, wording: Wording) -> Project:
    sample = SAMPLES[name]
    labels = tuple(map(wording, sample.labels))
    if sample.counts:
        project = Project.of_matrix(Matrix.of(labels, sample.counts.table()), 0)
    else:
        project = edits.project_of(_inspections(labels, wording), 0)
        project = project.with_settings(GroupBy(Field(wording(_LINE))))
    return replace(project, sample=name)


def blank_project(wording: Wording) -> Project:
    labels = wording(msg("positive")), wording(msg("negative"))
    return Project.of_matrix(Matrix.of(labels, np.zeros((2, 2))), 0)


def _inspections(labels: tuple[str, ...], wording: Wording, size: int = 2000) -> Dataset:
    """Calibrated probabilities from three production lines, the last of them harder to judge."""
    from engine.data.table import table_of_arrays  # Four counts never pay for DuckDB.

    generator = np.random.default_rng(4)
    line = generator.integers(0, 3, size).astype(np.int16)
    defective = generator.random(size) < 0.15
    separation = np.where(line == 2, 1.4, 2.3)
    evidence = generator.normal(separation * defective)
    odds = 0.15 / 0.85 * np.exp(separation * (evidence - separation / 2))
    model = Model(wording(msg("Score")), scores={0: np.round(odds / (1 + odds), 4)})
    cases = Cases(labels, (~defective).astype(np.int16), (model,))
    columns = [
        (wording(msg("Actual class")), cases.actual, labels),
        (model.name, model.scores[0], None),
        (wording(_LINE), line, ("A", "B", "C")),
    ]
    return Dataset(
        wording(SAMPLES["scored"].title), cases, table=table_of_arrays(columns, Progress())
    )
