"""Which classes are taken for which."""

from typing import NamedTuple

import numpy as np

from engine.data.matrix import Amount, Matrix, amount


class Confusion(NamedTuple):
    actual: int
    predicted: int
    cases: Amount
    share: float  # Of the actual class.


def top_confusions(matrix: Matrix, most: int) -> list[Confusion]:
    actual, predicted = np.nonzero(matrix.counts)
    wrong = actual != predicted
    actual, predicted = actual[wrong], predicted[wrong]
    cases = matrix.counts[actual, predicted]
    shares = cases / matrix.row_totals[actual]
    return [
        Confusion(int(actual[i]), int(predicted[i]), amount(cases[i]), float(shares[i]))
        for i in np.lexsort((-shares, -cases))[:most]
    ]


def confused_order(matrix: Matrix) -> list[int]:
    """Chains the classes so that the most confused pairs are neighbours."""
    shares = matrix.counts / np.where(matrix.row_totals > 0, matrix.row_totals, 1)[:, None]
    closeness = np.triu(shares + shares.T, 1)
    firsts, seconds = np.nonzero(closeness)
    chain_of = {index: [index] for index in range(matrix.size)}
    for pair in np.argsort(-closeness[firsts, seconds], kind="stable")[: 50 * matrix.size]:
        first, second = int(firsts[pair]), int(seconds[pair])
        left, right = chain_of[first], chain_of[second]
        if left is right:
            continue
        if left.index(first) < len(left) / 2:
            left.reverse()
        left += right if right.index(second) < len(right) / 2 else reversed(right)
        chain_of.update(dict.fromkeys(right, left))
    chains = {id(chain): chain for chain in chain_of.values()}
    return [index for chain in chains.values() for index in chain]
