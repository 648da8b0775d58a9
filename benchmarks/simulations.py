"""Whether intervals cover, verdicts are true, and the corrected figure is nearer the truth."""

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import expit, ndtr, ndtri

from benchmarks import clusters
from benchmarks.measuring import Result
from engine.data.cases import Cases, Model
from engine.data.curve import Curve
from engine.data.dataset import Dataset
from engine.data.matrix import Counts, Matrix
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.stats.comparing.paired import Switches
from engine.stats.intervals.methods import IntervalRule
from engine.stats.intervals.sampling import estimator_for
from engine.stats.metrics import catalogue
from engine.stats.metrics.records import Difference, Estimate
from engine.stats.metrics.scores import (
    AVERAGE_PRECISION,
    BRIER,
    ROC_AUC,
    ManyClassScores,
    score_estimate,
)
from engine.stats.thresholds.costs import ErrorCosts
from engine.stats.thresholds.holdout import check_holdout
from engine.stats.thresholds.search import Aim, Goal, Search
from engine.studies.catalogue import STUDIES
from engine.studies.compare.leaderboard import Leaderboard
from engine.studies.compare.pairs import SameCases
from engine.studies.study import Results
from engine.text.errors import InputError

_RULE = IntervalRule()
_POPULATION = 10**12


def _matrix_coverage(
    shares: np.ndarray, size: int, names: list[str], trials: int
) -> dict[str, float]:
    """Among the samples for which an interval is shown."""
    generator, classes = np.random.default_rng(0), len(shares)
    labels, positive = tuple(map(str, range(classes))), 0 if classes == 2 else None
    truth = estimator_for(Matrix.of(labels, np.rint(shares * _POPULATION)), positive, 2, _RULE)
    hits: dict[str, list[bool]] = {name: [] for name in names}
    for _ in range(trials):
        counts = generator.multinomial(size, shares.ravel()).reshape(shares.shape)
        estimator = estimator_for(Matrix.of(labels, counts), positive, 2, _RULE)
        for name in names:
            metric = catalogue.MATRIX_METRICS[name]
            found, value = estimator.estimate(metric), truth.value(metric)
            if found.low is not None and found.high is not None and value is not None:
                hits[name].append(found.low <= value <= found.high)
    return {name: float(np.mean(each)) for name, each in hits.items()}


def _sample(generator: np.random.Generator, size: int, prevalence: float, gap: float) -> Curve:
    """Scores are normal, with the positives' mean `gap` above the negatives'."""
    truth = generator.random(size) < prevalence
    return Curve.of(generator.normal(gap * truth), truth)


def _shares_at(thresholds: np.ndarray, prevalence: float, gap: float) -> Counts:
    tp, fp = prevalence * ndtr(gap - thresholds), (1 - prevalence) * ndtr(-thresholds)
    return Counts(tp, prevalence - tp, fp, 1 - prevalence - fp)


def _worst(what: str, found: dict[str, float], target: float = 0.9) -> Result:
    where = min(found, key=lambda key: found[key])
    detail = f"mean {np.mean(list(found.values())):.3f}; worst at {where}"
    return Result(f"worst coverage of 95%: {what}", found[where], detail, at_least=target)


def _within_error(figure: float, samples: int) -> float:
    """The coverage that the method is meant to have, less two standard errors of the simulation."""
    return round(figure - 2 * math.sqrt(figure * (1 - figure) / samples), 3)


def _covers(limits: Estimate | Difference, truth: float) -> bool:
    return limits.low is not None and limits.high is not None and limits.low <= truth <= limits.high


def _two_classes() -> Iterator[Result]:
    found: dict[str, float] = {}
    for size, prevalence, rate in itertools.product((20, 100, 2000), (0.5, 0.05), (0.7, 0.95)):
        shares = np.array([[rate, 1 - rate], [1 - rate, rate]]) * [[prevalence], [1 - prevalence]]
        covered = _matrix_coverage(shares, size, ["f1", "mcc", "kappa"], 1000)
        found |= {
            f"{m}, n {size}, prevalence {prevalence}, rate {rate}": c for m, c in covered.items()
        }
    yield _worst("Bayesian, two classes", found)


def _erring(classes: int, rate: float) -> np.ndarray:
    """Each class's calls: right at this rate, and otherwise more often near than far."""
    distance = np.abs(np.arange(classes)[:, None] - np.arange(classes))
    errors = np.where(distance > 0, 1 / np.maximum(distance, 1) ** 2, 0)
    return np.asarray(rate * np.eye(classes) + (1 - rate) * errors / errors.sum(1, keepdims=True))


def _many_classes() -> Iterator[Result]:
    plain = ["macro_f1", "macro_precision", "weighted_f1", "balanced_accuracy", "mcc", "kappa"]
    ordered = ["kappa_linear", "kappa_quadratic"]
    for what, names, sizes, figure in (
        ("many classes", plain, (3, 10, 30, 100), 0.929),
        ("ordered kappas", ordered, (3, 5, 10), 0.935),
    ):
        found: dict[str, float] = {}
        for classes, each, rate, skew in itertools.product(sizes, (10, 50), (0.6, 0.95), (1, 5)):
            weights = np.linspace(1, skew, classes)[:, None]
            shares = _erring(classes, rate) * weights / weights.sum()
            covered = _matrix_coverage(shares, classes * each, names, 500)
            found |= {
                f"{m}, {classes} classes of {each}, rate {rate}, skew {skew}": c
                for m, c in covered.items()
            }
        yield _worst(what, found, _within_error(figure, 500))
    shares = _erring(1000, 0.8) / 1000
    yield _worst(
        "1,000 classes of 20", _matrix_coverage(shares, 20_000, plain[::3] + plain[4:], 200), 0.9
    )


def _scores() -> Iterator[Result]:
    generator, found = np.random.default_rng(0), {}
    sizes = (6, 54), (15, 15), (20, 200), (100, 100), (50, 2000)
    for (m, n), area, spread in itertools.product(sizes, (0.7, 0.9, 0.97), (0.5, 1, 2.5)):
        truth, gap = np.arange(m + n) < m, ndtri(area) * np.hypot(1, spread)
        scores = (generator.normal(gap * truth, np.where(truth, spread, 1)) for _ in range(1000))
        estimates = (score_estimate(ROC_AUC, Curve.of(each, truth), _RULE) for each in scores)
        found[f"{m} and {n} cases, AUC {area}, spread {spread}"] = float(
            np.mean([_covers(each, area) for each in estimates])
        )
    yield _worst(ROC_AUC.id, found, _within_error(0.913, 1000))

    precisions, briers = {}, {}
    for size, prevalence, gap in itertools.product((60, 300, 3000), (0.5, 0.1), (0.8, 2.3, 3.3)):
        grid = np.linspace(12, -8, 20_001)
        c, chances = _shares_at(grid, prevalence, gap), expit(2 * grid[1:] - gap)
        precision = float(np.sum(np.diff(c.tp) / prevalence * (c.tp / (c.tp + c.fp))[1:]))
        brier = float(np.sum(np.diff(c.tp) * (1 - chances) ** 2 + np.diff(c.fp) * chances**2))
        hits: tuple[list[bool], list[bool]] = [], []
        for _ in range(1000):
            truth = generator.random(size) < prevalence
            curve = Curve.of(expit(2 * generator.normal(gap * truth) - gap), truth)
            if curve.positives:
                hits[0].append(_covers(score_estimate(AVERAGE_PRECISION, curve, _RULE), precision))
            hits[1].append(_covers(score_estimate(BRIER, curve, _RULE), brier))
        where = f"n {size}, prevalence {prevalence}, gap {gap}"
        precisions[where], briers[where] = map(float, map(np.mean, hits))
    yield _worst(AVERAGE_PRECISION.id, precisions)
    yield _worst(BRIER.id, briers, _within_error(0.947, 1000))

    found = {}
    for classes, each, area in itertools.product((3, 8), (8, 40), (0.75, 0.95)):
        actual, covered = np.repeat(np.arange(classes), each), []
        for _ in range(500):
            columns = generator.normal(np.eye(classes)[:, actual] * ndtri(area) * 2**0.5)
            macro = ManyClassScores.of(dict(enumerate(columns)), actual, None).estimates(_RULE)[0]
            covered.append(_covers(macro, area))
        found[f"{classes} classes of {each}, AUC {area}"] = float(np.mean(covered))
    yield _worst("macro_roc_auc", found, _within_error(0.928, 500))


def _pair(actual: np.ndarray, first: Model, second: Model) -> SameCases:
    labels = tuple(map(str, range(actual.max() + 1)))
    cases = Cases(labels, actual.astype(np.int16), (first, second))
    main = Evaluation(edits.project_of(Dataset("", cases), 1 if len(labels) == 2 else None))
    return SameCases(main, main.rivals[0])


def _differences() -> Iterator[Result]:
    generator, found = np.random.default_rng(0), {}
    for size, shares in itertools.product((15, 50, 500), ((0.02, 0.02), (0.15, 0.05), (0.3, 0.01))):
        samples = generator.multinomial(size, [*shares, 1 - sum(shares)], 2000).tolist()
        limits = (Switches(size, fixed, broke).limits(_RULE.z) for fixed, broke, _ in samples)
        found[f"n {size}, switching {shares}"] = float(
            np.mean([low <= shares[0] - shares[1] <= high for low, high in limits])
        )
    yield _worst("paired rates", found, _within_error(0.94, 2000))

    found = {}
    sizes = (5, 40), (12, 12), (25, 200), (30, 200), (30, 1000), (100, 300)
    for (m, n), areas in itertools.product(sizes, ((0.8, 0.8), (0.85, 0.97), (0.97, 0.995))):
        truth, covered = np.arange(m + n) < m, []
        for _ in range(2000):
            noise = (generator.normal(size=m + n) + generator.normal(size=(2, m + n))) / 2**0.5
            first, second = (
                Model(name, truth.astype(np.int16), {1: own + truth * ndtri(area) * 2**0.5})
                for name, own, area in zip("ab", noise, areas, strict=True)
            )
            change = _pair(truth, first, second).difference(ROC_AUC)
            covered.append(change is not None and _covers(change, areas[1] - areas[0]))
        found[f"{m} and {n} cases, AUCs {areas}"] = float(np.mean(covered))
    few = {where: found.pop(where) for where in list(found) if int(where.split()[0]) < 30}
    yield _worst("paired ROC AUC, few cases", few, _within_error(0.942, 2000))
    yield _worst("paired ROC AUC, 30 positives or more", found, _within_error(0.942, 2000))

    found, metrics = (
        {},
        [catalogue.MATRIX_METRICS[name] for name in ("macro_f1", "balanced_accuracy", "mcc")],
    )
    for classes, each, rates in itertools.product((3, 20), (10, 50), ((0.7, 0.7), (0.8, 0.95))):
        actual, tables = (
            np.repeat(np.arange(classes), each),
            [_erring(classes, rate) for rate in rates],
        )
        labels = tuple(map(str, range(classes)))
        before, after = (
            estimator_for(Matrix.of(labels, np.rint(t * _POPULATION)), None, 2, _RULE)
            for t in tables
        )
        hits: dict[str, list[bool]] = {metric.id: [] for metric in metrics}
        for _ in range(400):
            # Half the cases are as hard for one model as for the other.
            luck = generator.random((2, len(actual), 1))
            luck[1, ::2] = luck[0, ::2]
            calls = [
                (own > t.cumsum(1)[actual, :-1]).sum(1).astype(np.int16)
                for own, t in zip(luck, tables, strict=True)
            ]
            pair = _pair(actual, Model("a", calls[0]), Model("b", calls[1]))
            for metric in metrics:
                gain = (after.value(metric) or 0) - (before.value(metric) or 0)
                hits[metric.id].append(
                    bool((change := pair.difference(metric)) and _covers(change, gain))
                )
        found |= {
            f"{m}, {classes} classes of {each}, rates {rates}": float(np.mean(h))
            for m, h in hits.items()
        }
    yield _worst("paired, many classes", found, _within_error(0.938, 400))


def _clustered() -> Iterator[Result]:
    for what, simulate, figure in (
        ("a share", clusters.of_a_share, 0.925),
        ("ROC AUC", clusters.of_roc_auc, 0.949),
    ):
        found = dict(simulate())
        allowed = {where: both[0] for where, both in found.items()}
        result = _worst(f"clustered, {what}", allowed, _within_error(figure, clusters.TRIALS))
        ignored = min(both[1] for both in found.values())
        yield replace(result, detail=f"{result.detail}; {ignored:.3f} if the clusters are ignored")


def coverage(_: Path) -> Iterator[Result]:
    for part in (_two_classes, _many_classes, _scores, _differences, _clustered):
        yield from part()


def verdicts(_: Path) -> Iterator[Result]:
    generator = np.random.default_rng(0)
    for size in (200, 2000):
        held: dict[bool, list[bool]] = {False: [], True: []}
        for _trial, assured in itertools.product(range(1000), held):
            search = Search(Goal(Aim.MIN_RECALL, 0.9, assured), ErrorCosts(), _RULE)
            with suppress(InputError):
                threshold = search.best(_sample(generator, size, 0.3, 2)).threshold
                held[assured].append(ndtr(2 - threshold) >= 0.9)
        detail = f"the plain one in {np.mean(held[False]):.3f}"
        yield Result(
            f"an assured floor truly holds: {size} cases",
            float(np.mean(held[True])),
            detail,
            at_least=0.96,
        )
    for count in (4, 10):
        actual, dropped = np.arange(300, dtype=np.int16) % 3, []
        for _trial in range(400):
            models = tuple(
                Model(str(i), ((actual + (generator.random(300) < 0.2)) % 3).astype(np.int16))
                for i in range(count)
            )
            project = edits.project_of(Dataset("", Cases(("a", "b", "c"), actual, models)), None)
            dropped.append(
                len(Results(Evaluation(project), STUDIES)[Leaderboard].best_set or ()) < count
            )
        yield Result(
            f"any of {count} equal models is dropped from the best",
            float(np.mean(dropped)),
            at_most=0.06,
        )


def holdout(_: Path) -> Iterator[Result]:
    generator = np.random.default_rng(0)
    for goal, size in itertools.product((Goal(Aim.F1), Goal(Aim.YOUDEN)), (60, 300)):
        search, errors = Search(goal, ErrorCosts(), _RULE), []
        for _trial in range(300):
            curve = _sample(generator, size, 0.3, 1.2)
            checked = check_holdout(curve, search)
            assert checked
            truth = search.achieved(_shares_at(np.array(search.best(curve).threshold), 0.3, 1.2))
            errors.append((checked.plain - truth, checked.corrected - truth))
        plain, corrected = np.abs(errors).mean(axis=0)
        biases = "bias {:+.3f} plain, {:+.3f} corrected".format(*np.mean(errors, axis=0))
        what = f"mean error, corrected / plain: {goal.kind}, {size} cases"
        yield Result(what, corrected / plain, biases, at_most=1)
