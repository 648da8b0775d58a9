"""Whether intervals cover, and whether the corrected figure is nearer the truth."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.special import ndtr

from benchmarks.measuring import Result
from engine.data.curve import Curve
from engine.data.matrix import Counts, Matrix
from engine.stats import catalogue
from engine.stats.estimates import POSTERIOR_MAX_CLASSES, POSTERIOR_MIN_CASES, estimator_for
from engine.stats.holdout import check_holdout
from engine.stats.intervals import IntervalRule
from engine.stats.score_metrics import AVERAGE_PRECISION, ROC_AUC, score_estimate
from engine.stats.thresholds import Aim, Goal, Search, Stakes

_RULE = IntervalRule()
_POPULATION = 10**12


def _matrix_coverage(
    shares: np.ndarray, size: int, names: list[str], trials: int
) -> dict[str, float]:
    """Among the samples for which an interval is shown."""
    generator, classes = np.random.default_rng(0), len(shares)
    labels, positive = tuple(map(str, range(classes))), 0 if classes == 2 else None
    truth = estimator_for(Matrix.of(labels, shares * _POPULATION), positive, 2, _RULE)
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


def _worst(what: str, found: dict[str, float]) -> Result:
    where = min(found, key=lambda key: found[key])
    detail = f"mean {np.mean(list(found.values())):.3f}; worst at {where}"
    return Result(f"worst coverage of 95%: {what}", found[where], detail, at_least=0.9)


def coverage(_: Path) -> Iterator[Result]:
    found: dict[str, float] = {}
    for size, prevalence, rate in itertools.product((20, 100, 2000), (0.5, 0.05), (0.7, 0.95)):
        shares = np.array([[rate, 1 - rate], [1 - rate, rate]]) * [[prevalence], [1 - prevalence]]
        covered = _matrix_coverage(shares, size, ["f1", "mcc", "kappa"], 1000)
        found |= {
            f"{m}, n {size}, prevalence {prevalence}, rate {rate}": c for m, c in covered.items()
        }
    yield _worst("Bayesian, two classes", found)

    found, names = {}, ["macro_f1", "macro_precision", "balanced_accuracy", "mcc", "kappa"]
    for classes, rate, skew in itertools.product(
        (3, 6, POSTERIOR_MAX_CLASSES), (0.6, 0.95), (1, 5)
    ):
        sizes = np.linspace(1, skew, classes) * POSTERIOR_MIN_CASES * 1.4
        rows = np.where(np.eye(classes), rate, (1 - rate) / (classes - 1))
        covered = _matrix_coverage(
            rows * sizes[:, None] / sizes.sum(), int(sizes.sum()), names, 500
        )
        found |= {
            f"{m}, {classes} classes, rate {rate}, skew {skew}": c for m, c in covered.items()
        }
    yield _worst("Bayesian, many classes", found)

    generator = np.random.default_rng(0)
    for metric in (ROC_AUC, AVERAGE_PRECISION):
        found = {}
        for size, prevalence, gap in itertools.product(
            (60, 300, 3000), (0.5, 0.1), (0.8, 2.3, 3.3)
        ):
            c = _shares_at(np.linspace(12, -8, 20_001), prevalence, gap)
            value = float(np.sum(np.diff(c.tp) / prevalence * (c.tp / (c.tp + c.fp))[1:]))
            value = float(ndtr(gap / 2**0.5)) if metric is ROC_AUC else value
            curves = (_sample(generator, size, prevalence, gap) for _ in range(1000))
            estimates = (score_estimate(metric, curve, _RULE) for curve in curves)
            hits = [e.low <= value <= e.high for e in estimates if e.low is not None and e.high]
            found[f"n {size}, prevalence {prevalence}, gap {gap}"] = float(np.mean(hits))
        yield _worst(metric.id, found)


def holdout(_: Path) -> Iterator[Result]:
    generator = np.random.default_rng(0)
    for goal, size in itertools.product((Goal(Aim.F1), Goal(Aim.YOUDEN)), (60, 300)):
        search, errors = Search(goal, Stakes(), _RULE), []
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
