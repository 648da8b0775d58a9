"""How often intervals cover when several cases come from each patient."""

import itertools
from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri

from engine.data.cases import Cases, Model
from engine.data.dataset import Dataset
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.metrics.records import Estimate, Metric
from engine.stats.metrics.scores import ROC_AUC
from engine.stats.metrics.two_class import RECALL

TRIALS = 500
_SIZES = {"two each": (2, 3), "one to ten": (1, 11)}

# For each scenario, the coverage with the clusters allowed for, and with them ignored.
Coverages = Iterator[tuple[str, list[float]]]


def of_a_share() -> Coverages:
    """Each patient has a rate of their own, from a beta distribution."""
    generator = np.random.default_rng(0)
    for count, sizes, rate, alike in itertools.product(
        (10, 30, 100), _SIZES, (0.7, 0.95), (0.1, 0.7)
    ):
        hits, strength = [], (1 - alike) / alike
        for _ in range(TRIALS):
            patients = _patients(generator, count, sizes)
            rates = generator.beta(rate * strength, (1 - rate) * strength, count)
            found = generator.random(len(patients)) < rates[patients]
            model = Model("", found.astype(np.int16))
            estimates = _estimates(np.ones(len(patients), bool), model, patients, RECALL)
            hits.append([_covers(each, rate) for each in estimates])
        yield (
            f"{count} patients, {sizes}, rate {rate}, correlation {alike}",
            np.mean(hits, 0).tolist(),
        )


def of_roc_auc() -> Coverages:
    """A patient shifts all their scores alike, and has one disease state or one for each case."""
    generator = np.random.default_rng(0)
    for count, sizes, area, alike, is_mixed in itertools.product(
        (20, 100), _SIZES, (0.7, 0.95), (0.2, 0.8), (False, True)
    ):
        hits = []
        for _ in range(TRIALS):
            patients = _patients(generator, count, sizes)
            truth = (np.arange(len(patients)) if is_mixed else patients) % 3 == 0
            shared, own = generator.normal(size=count)[patients], generator.normal(size=len(truth))
            scores = alike**0.5 * shared + (1 - alike) ** 0.5 * own + truth * ndtri(area) * 2**0.5
            model = Model("", truth.astype(np.int16), {1: scores})
            hits.append([_covers(e, area) for e in _estimates(truth, model, patients, ROC_AUC)])
        where = f"{count} patients, {sizes}, AUC {area}, correlation {alike}, mixed {is_mixed}"
        yield where, np.mean(hits, 0).tolist()


def _patients(generator: np.random.Generator, count: int, sizes: str) -> np.ndarray:
    return np.repeat(np.arange(count), generator.integers(*_SIZES[sizes], size=count))


def _estimates(
    truth: np.ndarray, model: Model, patients: np.ndarray, metric: Metric
) -> Iterator[Estimate]:
    for clusters in (patients, None):
        cases = Cases(("0", "1"), truth.astype(np.int16), (model,), clusters=clusters)
        yield Evaluation(edits.project_of(Dataset("", cases), 1)).estimate(metric)


def _covers(estimate: Estimate, truth: float) -> bool:
    assert estimate.low is not None and estimate.high is not None
    return estimate.low <= truth <= estimate.high
