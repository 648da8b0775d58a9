"""Whether a share is the same in several groups."""

import numpy as np

from engine.data.matrix import Array
from engine.stats.intervals.methods import SEED

_SHUFFLES, _FEWEST_EXPECTED, _MOST_SHUFFLED = 9999, 5, 10**9


def p_of_equal_shares(parts: Array, wholes: Array) -> float | None:
    """Returns that of Pearson's chi-squared test, by permutation where an expected count is small."""
    from scipy.special import chdtrc

    parts, wholes = parts[wholes > 0], wholes[wholes > 0]
    part, whole = int(parts.sum()), int(wholes.sum())
    if len(wholes) < 2 or not 0 < part < whole:
        return None
    share = part / whole

    def statistic(counts: Array) -> Array:
        return np.asarray(
            ((counts - share * wholes) ** 2 / wholes).sum(axis=-1) / (share * (1 - share))
        )

    if wholes.min() * min(share, 1 - share) >= _FEWEST_EXPECTED or whole >= _MOST_SHUFFLED:
        return float(chdtrc(len(wholes) - 1, statistic(parts)))
    drawn = np.random.default_rng(SEED).multivariate_hypergeometric(wholes, part, _SHUFFLES)
    return float(((statistic(drawn) >= statistic(parts) - 1e-9).sum() + 1) / (_SHUFFLES + 1))
