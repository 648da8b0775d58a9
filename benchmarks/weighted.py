"""Simulations of weighted and checked samples: the intervals' coverage, and false verdicts."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import NormalDist

import numpy as np

from benchmarks.measuring import Result
from engine.data.cases import Cases, Checks, Model
from engine.data.dataset import Dataset
from engine.data.matrix import Array
from engine.present.sampling import class_total
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.comparing.significance import ALPHA
from engine.stats.metrics.catalogue import METRICS
from engine.studies.compare.pairs import SameCases
from engine.studies.compare.trends import AgainstTheRest
from engine.studies.groups.figures import on_cases

_SAMPLES, _TRUTH, _TARGET = 400, 2_000_000, 0.92
_TWO = "recall", "specificity", "precision", "npv", "accuracy", "f1", "mcc", "lr_pos", "roc_auc"
_MANY = "accuracy", "balanced_accuracy", "macro_precision", "macro_f1", "mcc", "kappa"

Generator = np.random.Generator
Design = Callable[[Cases, Generator], Cases]


@dataclass(frozen=True)
class Population:
    shares: tuple[float, ...]
    skill: float  # With two classes the distance between their scores, and else the share right.
    size: int

    def draw(self, generator: Generator, size: int | None = None) -> Cases:
        """It has two models that are equally good."""
        k, size = len(self.shares), size or self.size
        actual = generator.choice(k, size, p=self.shares).astype(np.int16)
        shared, models = generator.normal(size=size), []
        for name in "ab":
            noise = 0.8 * shared + 0.6 * generator.normal(size=size)
            if k == 2:
                scores = noise + self.skill * (actual - 0.6)
                models.append(Model(name, (scores > 0).astype(np.int16), {1: scores}))
            else:
                other = (actual + generator.integers(1, k, size)) % k
                is_right = noise < NormalDist().inv_cdf(self.skill)
                models.append(Model(name, np.where(is_right, actual, other).astype(np.int16)))
        return Cases(tuple(map(str, range(k))), actual, tuple(models))


def _kept(cases: Cases, chances: Array, generator: Generator) -> Cases:
    kept = np.flatnonzero(generator.random(cases.entries) < chances)
    return replace(cases.take(kept), rows=None).with_weights(1 / chances[kept])


def thinned(rate: float) -> Design:
    return lambda cases, generator: _kept(cases, np.where(cases.actual == 0, rate, 1.0), generator)


def surveyed(spread: float) -> Design:
    """The chance of a case has nothing to do with its class or its call."""

    def design(cases: Cases, generator: Generator) -> Cases:
        chances = np.minimum(0.15 * generator.lognormal(0, spread, cases.entries), 1)
        return _kept(cases, chances, generator)

    return design


def checked(most: Callable[[int, int], int]) -> Design:
    """`most` takes a call and how many got it, and gives how many of those are checked."""

    def design(cases: Cases, generator: Generator) -> Cases:
        calls = cases.models[0].predicted
        assert calls is not None
        strata = [np.flatnonzero(calls == call) for call in range(len(cases.labels))]
        picked = [generator.permutation(own)[: most(c, len(own))] for c, own in enumerate(strata)]
        kept, totals = np.concatenate(picked), tuple(float(len(own)) for own in strata)
        return replace(cases.take(kept), rows=None).with_checks(Checks(calls[kept], totals))

    return design


def _passed(rate: float) -> Design:
    return checked(lambda call, cases: cases if call else math.ceil(rate * cases))


_SCENARIOS: dict[str, list[tuple[Population, Design]]] = {
    "weighted, two classes": [
        (Population((0.99, 0.01), 3.0, 5000), thinned(0.05)),
        (Population((0.9, 0.1), 1.5, 2000), thinned(0.2)),
        (Population((0.8, 0.2), 2.0, 1500), surveyed(0.7)),
        (Population((0.9, 0.1), 3.5, 3000), surveyed(1.2)),
    ],
    "checked, two classes": [
        (Population((0.97, 0.03), 3.5, 20_000), _passed(0.02)),
        (Population((0.99, 0.01), 4.5, 20_000), _passed(0.01)),
        (Population((0.9, 0.1), 2.5, 3000), _passed(0.1)),
        (Population((0.55, 0.45), 1.5, 650), _passed(0.37)),
    ],
    "weighted, more classes": [
        (Population((0.9, 0.05, 0.05), 0.85, 2000), thinned(0.1)),
        (Population((0.2,) * 5, 0.8, 2000), surveyed(0.8)),
        (Population((0.1,) * 10, 0.95, 4000), surveyed(1.0)),
    ],
    "checked, more classes": [
        (Population((0.63, 0.32, 0.03, 0.02), 0.95, 20_000), checked(lambda *_: 75)),
        (Population((0.8, 0.15, 0.05), 0.8, 10_000), checked(lambda *_: 40)),
        (Population((0.44, *(0.08,) * 7), 0.9, 10_000), checked(lambda *_: 50)),
    ],
}


def _evaluation(cases: Cases) -> Evaluation:
    positive = 1 if len(cases.labels) == 2 else None
    return Evaluation(edits.project_of(Dataset("", cases), positive))


def weighted_coverage(_: Path, samples: int = _SAMPLES) -> Iterator[Result]:
    allowed = _TARGET - 2 * math.sqrt(_TARGET * (1 - _TARGET) / samples)
    for kind, scenarios in _SCENARIOS.items():
        found: dict[str, list[float]] = {}
        for seed, (population, design) in enumerate(scenarios):
            for name, share in _coverage(population, design, seed, samples).items():
                found.setdefault(name, []).append(share)
        for name, shares in found.items():
            detail = f"mean {np.mean(shares):.3f} of {len(shares)} scenarios"
            yield Result(f"coverage, {kind}: {name}", min(shares), detail, at_least=allowed)


def _coverage(population: Population, design: Design, seed: int, samples: int) -> dict[str, float]:
    generator = np.random.default_rng(seed)
    whole = _evaluation(population.draw(generator, _TRUTH))
    metrics = [METRICS[name] for name in (_MANY if whole.positive is None else _TWO)]
    truth = {metric.id: whole.estimate(metric).value for metric in metrics}
    held: dict[str, list[bool]] = {}

    def note(name: str, low: float | None, value: float | None, high: float | None) -> None:
        if low is not None and high is not None and value is not None:
            held.setdefault(name, []).append(low <= value <= high)

    for _ in range(samples):
        everyone = population.draw(generator)
        own = _evaluation(design(everyone, generator))
        for metric in metrics:
            estimate = own.estimate(metric)
            note(metric.id, estimate.low, truth[metric.id], estimate.high)
        for change in SameCases(own, own.rivals[0]).judged:
            note(f"paired difference in {change.metric.id}", change.low, 0, change.high)
        if own.is_checked:
            rarest = len(everyone.labels) - 1
            total = class_total(own, rarest)
            note("a class’s total", total.low, int((everyone.actual == rarest).sum()), total.high)
    return {name: float(np.mean(each)) for name, each in held.items()}


def weighted_groups(_: Path, samples: int = _SAMPLES) -> Iterator[Result]:
    """The groups are dealt at random, so any that is called worse is a false finding."""
    for kind, scenarios in _SCENARIOS.items():
        rates = []
        for seed, (population, design) in enumerate(scenarios):
            generator, found = np.random.default_rng(seed), 0
            for count in generator.choice([2, 4, 8], samples):
                cases = design(population.draw(generator), generator)
                whole, dealt = _evaluation(cases), generator.integers(0, count, cases.entries)
                groups = {
                    str(each): on_cases(whole, cases.take(np.flatnonzero(dealt == each)))
                    for each in range(count)
                }
                comparison = AgainstTheRest(groups, whole.positive)
                tests = comparison.shortfalls(comparison.tested_on(None)).values()
                found += any(test.p < ALPHA for test in tests)
            rates.append(found / samples)
        detail = f"mean {np.mean(rates):.3f} of {len(rates)} scenarios"
        yield Result(f"a clean group is called worse, {kind}", max(rates), detail, at_most=0.05)
