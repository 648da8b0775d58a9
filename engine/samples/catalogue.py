"""Every sample, in the order offered."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.data.matrix import Counts, Matrix
from engine.data.slices import Field
from engine.project import edits
from engine.project.project import Project
from engine.studies.groups.grouping import GroupBy
from engine.text import Message, Text, Wording, msg


@dataclass(frozen=True)
class Sample:
    title: Message
    make: Callable[[Wording], Project]


def _counts(positive: Text, negative: Text, counts: Counts, words: Wording) -> Project:
    return Project.of_matrix(Matrix.of((words(positive), words(negative)), counts.table()), 0)


# The synthetic data is loaded late: four counts never pay for DuckDB.
def _inspections(words: Wording) -> Project:
    from engine.samples.synthetic import inspection_month

    first, second = (
        edits.project_of(inspection_month(number, name, words), 0)
        for number, name in ((9, msg("September")), (10, msg("October")))
    )
    both = edits.show_dataset(edits.add_dataset(first, second, ""), first.datasets[0].name)
    return both.with_settings(GroupBy(Field(words(msg("line")))))


def _markers(words: Wording) -> Project:
    from engine.samples.synthetic import marker_study

    project = edits.project_of(marker_study(msg("Three markers"), words), 0)
    return project.with_settings(GroupBy(Field(words(msg("site")))))


def _runs(words: Wording) -> Project:
    from engine.samples.synthetic import digit_runs

    project = edits.project_of(digit_runs(msg("Ten digits"), words), None)
    return project.with_settings(GroupBy(Field(words(msg("fold")))))


SAMPLES = {
    "counterfeit": Sample(
        msg("Genuine or counterfeit"),
        partial(_counts, msg("genuine"), msg("counterfeit"), Counts(47, 3, 8, 42)),
    ),
    "digits": Sample(msg("Digits 4 and 9"), partial(_counts, "4", "9", Counts(239, 11, 12, 238))),
    "all_positive": Sample(
        msg("Call everything positive"),
        partial(_counts, msg("positive"), msg("negative"), Counts(250, 0, 250, 0)),
    ),
    "rare_disease": Sample(
        msg("A rare disease"),
        partial(_counts, msg("diseased"), msg("healthy"), Counts(20, 10, 180, 1820)),
    ),
    "scored": Sample(msg("An inspection log (synthetic)"), _inspections),
    "markers": Sample(msg("A study of three markers (synthetic)"), _markers),
    "runs": Sample(msg("Three runs of a ten-class model (synthetic)"), _runs),
}
FIRST_SAMPLE = "counterfeit"


def sample_project(name: str, words: Wording) -> Project:
    return replace(SAMPLES[name].make(words), sample=name)


def blank_project(words: Wording) -> Project:
    labels = words(msg("positive")), words(msg("negative"))
    return Project.of_matrix(Matrix.of(labels, np.zeros((2, 2))), 0)
