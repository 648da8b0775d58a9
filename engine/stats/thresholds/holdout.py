"""Whether a threshold chosen on the data will hold: the out-of-bag bootstrap."""

import math
from dataclasses import dataclass, replace

import numpy as np

from engine.data.curve import Curve
from engine.data.matrix import Array, Counts
from engine.stats.intervals.methods import SEED
from engine.stats.thresholds.search import Search
from engine.system.progress import Progress
from engine.text.errors import InputError

RESAMPLES = 200
_DETAIL = 300

# How often one case is drawn into a resample: Poisson with mean 1.
_TIMES = np.arange(13)
_CHANCES = np.array([math.exp(-1) / math.factorial(times) for times in range(13)])


@dataclass(frozen=True)
class Holdout:
    plain: float
    corrected: float
    threshold_low: float
    threshold_high: float
    resamples: int


def check_holdout(
    curve: Curve,
    search: Search,
    progress: Progress | None = None,
    resamples: int = RESAMPLES,
    seed: int = SEED,
) -> Holdout | None:
    """Chooses again on each resample and judges on the cases that it left out.

    Returns None if too few allow it.
    """
    chosen = search.best(curve).index
    # Every case is resampled, but a long curve offers only closely spaced thresholds.
    points = np.union1d(curve.outline(_DETAIL), [chosen])
    thresholds = curve.thresholds[points]
    positives, negatives = np.diff(curve.tp[points]), np.diff(curve.fp[points])
    generator = np.random.default_rng(seed)
    missed, false_alarms = (round(cases * _CHANCES[0]) for cases in curve.unanswered)
    out_of_bag = missed, false_alarms
    picks, judged = [], []
    for done in range(resamples):
        if progress:
            progress.step(done / resamples)
        (tp_in, tp_out), (fp_in, fp_out) = (
            _resample(cases, generator) for cases in (positives, negatives)
        )
        if not (tp_in[-1] and fp_in[-1]):
            continue
        try:
            best = search.best(replace(curve, thresholds=thresholds, tp=tp_in, fp=fp_in))
        except InputError:
            continue
        picks.append(best.threshold)
        judged.append(Curve(thresholds, tp_out, fp_out, unanswered=out_of_bag).counts(best.index))
    if len(picks) < resamples / 2:
        return None
    left_out = Counts(*np.array(judged, dtype=np.float64).T)
    achieved = search.achieved(left_out)
    if np.isnan(achieved).all():
        return None
    tails = [search.rule.tail, 1 - search.rule.tail]
    low, high = np.quantile(picks, tails, method="nearest")
    return Holdout(
        float(search.achieved(curve.counts(chosen))),
        float(np.nanmean(achieved)),
        float(low),
        float(high),
        len(picks),
    )


def _resample(cases: Array, generator: "np.random.Generator") -> tuple[Array, Array]:
    """Returns running totals of the cases drawn and of those left out."""
    drawn = generator.multinomial(cases, _CHANCES)
    return np.append(0, np.cumsum(drawn @ _TIMES)), np.append(0, np.cumsum(drawn[:, 0]))
