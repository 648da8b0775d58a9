"""Made-up data sets that show every page. Each is the same at every run."""

import datetime
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from engine.data.cases import Cases, Model
from engine.data.dataset import Dataset
from engine.data.matrix import Array
from engine.data.table import table_of_arrays
from engine.system.progress import Progress
from engine.text import Text, Wording, msg

Column: TypeAlias = tuple[Text, Array, Sequence[Text] | None]

_ACTUAL = msg("Actual class")
_DEFECT_RATE = 0.1
# Pairs of digits that look alike, and how much.
_LOOK_ALIKES = {(4, 9): 2.0, (3, 5): 1.7, (7, 9): 1.3, (3, 8): 1.4, (2, 7): 1.1, (5, 6): 0.9}


def inspection_month(month: int, name: Text, words: Wording, size: int = 3000) -> Dataset:
    """Two models' probabilities of a defect. Stains are hard to see, and line C is dim at night."""
    generator = np.random.default_rng(month + 20)
    day = np.sort(generator.integers(0, 30, size))
    line, shift = generator.integers(0, 3, size), generator.integers(0, 2, size)
    is_defect = generator.random(size) < _DEFECT_RATE
    kind = np.where(is_defect, generator.choice([1, 2, 3], size, p=[0.45, 0.35, 0.2]), 0)
    clarity = np.array([0, 3.8, 3.5, 2.9])[kind] * np.where((line == 2) & (shift == 1), 0.55, 1)
    shared_noise = generator.normal(size=size)

    def model(title: str, skill: float) -> Model:
        evidence = skill * clarity + 0.8 * shared_noise + 0.6 * generator.normal(size=size)
        odds = _DEFECT_RATE / (1 - _DEFECT_RATE) * np.exp(2.7 * skill * (evidence - 1.4 * skill))
        return Model(title, scores={0: np.round(odds / (1 + odds), 4)})

    labels = msg("defective"), msg("sound")
    models = model("v3", 1), model("v2", 0.75)
    dates = [datetime.date(2026, month, number).isoformat() for number in range(1, 31)]
    columns: list[Column] = [
        (msg("date"), day, dates),
        (msg("line"), line, ("A", "B", "C")),
        (msg("shift"), shift, (msg("day shift"), msg("night shift"))),
        (msg("defect kind"), kind, (msg("no defect"), msg("scratch"), msg("dent"), msg("stain"))),
    ]
    return _dataset(name, labels, ~is_defect, models, columns, words)


def marker_study(name: Text, words: Wording, size: int = 240) -> Dataset:
    """Three concentrations, of falling use in telling the diseased from the healthy."""
    generator = np.random.default_rng(3)
    is_ill = generator.random(size) < 0.35
    models = tuple(
        Model(
            words(msg("Marker {letter}", letter=letter)),
            scores={0: np.round(usual * np.exp(generator.normal(gap * is_ill) / 2), 1)},
        )
        for letter, usual, gap in (("A", 12, 1.9), ("B", 40, 1.3), ("C", 6, 0.5))
    )
    columns: list[Column] = [
        (msg("site"), generator.integers(0, 3, size), ("1", "2", "3")),
        (msg("sex"), generator.integers(0, 2, size), (msg("female"), msg("male"))),
        (msg("age"), generator.integers(30, 86, size), None),
    ]
    return _dataset(name, (msg("diseased"), msg("healthy")), ~is_ill, models, columns, words)


def digit_runs(name: Text, words: Wording, size: int = 3000) -> Dataset:
    """Three trainings of one model of ten classes."""
    generator = np.random.default_rng(10)
    actual, fold = generator.integers(0, 10, size), np.arange(size) % 5
    likeness = 3.4 * np.eye(10)
    for (first, second), amount in _LOOK_ALIKES.items():
        likeness[first, second] = likeness[second, first] = 0.8 * amount
    shared_noise = generator.normal(size=(size, 10))

    def run(number: int, skill: float) -> Model:
        evidence = skill * likeness[actual] + 0.7 * shared_noise
        weights = np.exp(2.6 * (evidence + 0.5 * generator.normal(size=(size, 10))))
        scores = np.round(weights / weights.sum(axis=1, keepdims=True), 4)
        predicted = scores.argmax(axis=1).astype(np.int16)
        title = words(msg("Run {n}", n=number))
        return Model(title, predicted, dict(enumerate(np.ascontiguousarray(scores.T))))

    models = run(1, 1), run(2, 1.01), run(3, 0.88)
    columns: list[Column] = [(msg("fold"), fold, ("1", "2", "3", "4", "5"))]
    return _dataset(name, tuple("0123456789"), actual, models, columns, words)


def _dataset(
    name: Text,
    labels: Sequence[Text],
    actual: Array,
    models: tuple[Model, ...],
    columns: list[Column],
    words: Wording,
) -> Dataset:
    cases = Cases(tuple(map(words, labels)), actual.astype(np.int16), models)
    columns = [*columns, (_ACTUAL, cases.actual, labels)]
    for model in models:
        columns.append(
            (model.name, model.scores[0], None)
            if model.predicted is None
            else (model.name, model.predicted, labels)
        )
    worded = [
        (words(title), values, None if names is None else list(map(words, names)))
        for title, values, names in columns
    ]
    return Dataset(words(name), cases, table=table_of_arrays(worded, Progress()))
