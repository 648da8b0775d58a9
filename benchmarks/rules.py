"""The intervals for raters and for several labels, and the safety margin of a floor on accuracy."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.measuring import Result
from engine.data.curve import Curve
from engine.data.matrix import Array
from engine.stats.intervals.methods import IntervalRule
from engine.stats.metrics.label_sets import label_set_estimates
from engine.stats.metrics.raters import all_agree, fleiss_kappa
from engine.stats.metrics.records import Estimate
from engine.stats.thresholds.confidence import least_confidence
from engine.stats.thresholds.costs import ErrorCosts
from engine.stats.thresholds.search import Aim, Goal, Search
from engine.text.errors import InputError

_SAMPLES, _POPULATION, _RULE = 1000, 300_000, IntervalRule()
Draw = Callable[[np.random.Generator, int], list[Estimate]]


def _raters(raters: int, shares: tuple[float, ...], skill: float) -> Draw:
    def draw(generator: np.random.Generator, size: int) -> list[Estimate]:
        truth, guesses = (
            generator.choice(len(shares), n, p=shares) for n in (size, (raters, size))
        )
        ratings = np.where(generator.random((raters, size)) < skill, truth, guesses)
        return [each(ratings, np.ones(size), _RULE) for each in (fleiss_kappa, all_agree)]

    return draw


def _label_sets(labels: int, errors: float) -> Draw:
    def draw(generator: np.random.Generator, size: int) -> list[Estimate]:
        actual = generator.random((size, labels)) < np.linspace(0.15, 0.5, labels)
        # Some cases are hard for every label.
        is_wrong = generator.random((size, labels)) < errors * generator.exponential(1, (size, 1))
        cases, places = np.indices(actual.shape).reshape(2, -1)
        return label_set_estimates(
            cases, places, actual.ravel(), (actual != is_wrong).ravel(), _RULE
        )

    return draw


def rules_coverage(_: Path, samples: int = _SAMPLES) -> Iterator[Result]:
    scenarios = [
        *(_raters(*each) for each in product((3, 6), ((0.3, 0.7), (0.2, 0.3, 0.5)), (0.7, 0.93))),
        *(_label_sets(*each) for each in product((3, 10), (0.03, 0.15))),
    ]
    rates = defaultdict(list)
    for seed, (draw, size) in enumerate(product(scenarios, (50, 300))):
        generator = np.random.default_rng(seed)
        truths = draw(generator, _POPULATION)
        drawn = zip(*(draw(generator, size) for _ in range(samples)), strict=True)
        for truth, found in zip(truths, drawn, strict=True):
            holds = [(e.low or 0) <= (truth.value or 0) <= (e.high or 0) for e in found]
            rates[truth.metric.id].append(float(np.mean(holds)))
    least = 0.92 - 2 * math.sqrt(0.92 * 0.08 / samples)
    for name, own in rates.items():
        detail = f"mean {np.mean(own):.3f} of {len(own)} scenarios"
        yield Result(f"coverage: {name}", min(own), detail, at_least=least)


def accuracy_floor(_: Path, samples: int = _SAMPLES) -> Iterator[Result]:
    """The confidence is uniform and calibrated, so the accuracy above c is (1 + c) / 2."""
    for size, floor in product((300, 3000), (0.8, 0.95)):
        generator, held = np.random.default_rng(size), []
        search = Search(Goal(Aim.MIN_ACCURACY, floor, assured=True), ErrorCosts(), _RULE)
        for _sample in range(samples):
            confidence: Array = generator.uniform(0.3, 1, size)
            curve, least = Curve.of(confidence, generator.random(size) < confidence), 1.0
            with suppress(InputError):  # No promise is then made.
                least = least_confidence(curve, search)
            held.append((1 + least) / 2 >= floor)
        name = f"an accuracy of {floor} with a safety margin holds, {size} cases"
        yield Result(name, float(np.mean(held)), f"{samples} samples", at_least=0.95)
