"""Small projects with several models, and textbook figures to hold them against."""

from dataclasses import replace

import numpy as np
from scipy.optimize import brentq

from engine.data.cases import Cases, Model
from engine.data.dataset import Dataset
from engine.project import edits
from engine.stats.intervals.methods import IntervalRule
from tests.support import measured

BLANK, UNSURE = -1, -2
TRUTH = np.arange(120) < 50
_NOISE = np.random.default_rng(6).normal(5, 1, (3, 120))
FAIR, SHARP, POOR = (_NOISE + np.outer([1.0, 2.4, 0.4], TRUTH)).round(2)


def calls(rows, labels=("no", "yes"), names="abcdefghi", **more):
    """From {(actual class, each model's call…): cases}."""
    actual, *columns = np.array(list(rows), np.int16).T
    models = tuple(
        Model(name, own.clip(BLANK), undecided=own == UNSURE if UNSURE in own else None)
        for name, own in zip(names, columns, strict=False)
    )
    cases = Cases(tuple(labels), actual, models, np.array(list(rows.values())), **more)
    return measured(cases, 1 if len(labels) == 2 else None)


def both(positives, negatives):
    """For each class: the cases right under both, only a, only b and neither."""
    rows = dict(zip([(1, 1, 1), (1, 1, 0), (1, 0, 1), (1, 0, 0)], positives, strict=True))
    return rows | dict(zip([(0, 0, 0), (0, 0, 1), (0, 1, 0), (0, 1, 1)], negatives, strict=True))


# Recall goes from 42 to 52 of 60, and specificity from 91 to 88 of 100.
GAIN = both((40, 2, 12, 6), (84, 7, 4, 5))
EVEN = both((9, 1, 1, 0), (9, 0, 0, 0))


def altered(project, record=None, **changes):
    dataset = Dataset("data", replace(project.dataset.cases, **changes), record)
    return edits.project_of(dataset, project.data_classes.positive)


def clustered(project):
    return altered(project, clusters=np.arange(project.dataset.cases.entries) // 2)


def weighted(project):
    """The entries weigh 1 and 2 in turn."""
    return altered(project, weights=1.0 + np.arange(project.dataset.cases.entries) % 2)


def published(project):
    return replace(project, intervals=IntervalRule(methods="published"))


def tango(n, fixed, broke):
    """The 95% limits of a paired difference, by the score equation of Tango (1998)."""

    def excess(change, z):
        b = (2 * n - fixed + broke) * change - fixed - broke
        q = (np.sqrt(b**2 + 8 * n * broke * change * (1 - change)) - b) / (4 * n)
        return fixed - broke - n * change - z * np.sqrt(n * (2 * q + change * (1 - change)))

    return [brentq(excess, -0.99, 0.99, (z,)) for z in (1.959964, -1.959964)]


def has(text, *parts):
    return [part for part in parts if part in text]
