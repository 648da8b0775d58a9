"""Every point metric for a thousand classes, beside PyCM."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pycm

from benchmarks.measuring import Result, medians
from engine.data.matrix import Matrix
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.stats.metrics import catalogue

_SIZE = 1000


def classes(_: Path) -> Iterator[Result]:
    counts = np.random.default_rng(0).poisson(0.02, (_SIZE, _SIZE)) + 40 * np.eye(_SIZE, dtype=int)
    labels, rows = tuple(map(str, range(_SIZE))), counts.tolist()

    def fourfold() -> None:
        evaluation = Evaluation(Project.of_matrix(Matrix.of(labels, counts), None))
        for metric in catalogue.MANY_CLASS_FIRST + catalogue.MANY_CLASS_MORE:
            evaluation.estimator.value(metric)
        for metric in catalogue.TWO_CLASS_FIRST + catalogue.TWO_CLASS_MORE:
            evaluation.class_values(metric)

    own, peer = medians(fourfold, lambda: pycm.ConfusionMatrix(matrix=rows), repeats=3)
    detail = f"{own * 1000:.0f} ms against {peer:.1f} s"
    yield Result("1,000 classes: speed / PyCM", peer / own, detail, at_least=50)
