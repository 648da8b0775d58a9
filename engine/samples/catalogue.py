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

PLAIN_CLASSES = msg("positive"), msg("negative")


@dataclass(frozen=True)
class Sample:
    title: Message
    make: Callable[[Wording], Project]


def _counts(name: Text, positive: Text, negative: Text, counts: Counts, words: Wording) -> Project:
    matrix = Matrix.of((words(positive), words(negative)), counts.table())
    return replace(Project.of_matrix(matrix, 0), name=words(name))


def _typed(title: Message, name: Message, labels: tuple[Text, Text], counts: Counts) -> Sample:
    return Sample(title, partial(_counts, name, *labels, counts))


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
    "spam": _typed(
        msg("A spam filter"), msg("Spam filter"), (msg("spam"), msg("other")), Counts(47, 3, 8, 42)
    ),
    "counterfeit": _typed(
        msg("Genuine or counterfeit"),
        msg("Banknote reader"),
        (msg("genuine"), msg("counterfeit")),
        Counts(47, 3, 8, 42),
    ),
    "digits": _typed(
        msg("Digits 4 and 9"), msg("Digit reader"), ("4", "9"), Counts(239, 11, 12, 238)
    ),
    "all_positive": _typed(
        msg("Call everything positive"), msg("Rubber stamp"), PLAIN_CLASSES, Counts(250, 0, 250, 0)
    ),
    "rare_disease": _typed(
        msg("A rare disease"),
        msg("Screening test"),
        (msg("diseased"), msg("healthy")),
        Counts(20, 10, 180, 1820),
    ),
    "scored": Sample(msg("An inspection log (synthetic)"), _inspections),
    "markers": Sample(msg("A study of three markers (synthetic)"), _markers),
    "runs": Sample(msg("Three runs of a ten-class model (synthetic)"), _runs),
}
FIRST_SAMPLE = "spam"


def sample_project(name: str, words: Wording) -> Project:
    return replace(SAMPLES[name].make(words), sample=name)


def blank_project(words: Wording) -> Project:
    return Project.of_matrix(Matrix.of(tuple(map(words, PLAIN_CLASSES)), np.zeros((2, 2))), 0)
