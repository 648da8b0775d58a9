"""The curve that four counts suggest, against scipy and against real bell-shaped scores."""

import itertools

import numpy as np
import pytest
from scipy.stats import norm

from engine.data.matrix import Counts
from engine.stats.intervals.methods import IntervalRule
from engine.stats.thresholds.binormal import BinormalCurve, likely_through
from engine.stats.thresholds.costs import ErrorCosts
from engine.stats.thresholds.search import Aim, Goal, Search

EXAMPLE = BinormalCurve(Counts(47, 3, 8, 42))


def best(curve, goal, beta=2):
    return curve.best(Search(goal, ErrorCosts(beta), IntervalRule()))


def test_the_separation_and_its_error_are_those_of_signal_detection_theory():
    hits, false = 47.5 / 51, 8.5 / 51
    variance = sum(p * (1 - p) / (50 * norm.pdf(norm.ppf(p)) ** 2) for p in (hits, false))
    assert EXAMPLE.separation == pytest.approx(norm.ppf(hits) - norm.ppf(false))
    assert EXAMPLE.error == pytest.approx(variance**0.5)
    assert EXAMPLE.at(49).fp == round(51 * norm.cdf(norm.ppf(49.5 / 51) - EXAMPLE.separation) - 0.5)


def test_it_predicts_other_thresholds_of_bell_shaped_scores():
    generator = np.random.default_rng(0)
    positives, negatives = generator.normal(1.5, 1, 20_000), generator.normal(0, 1, 80_000)

    def counts(threshold):
        tp, fp = int((positives >= threshold).sum()), int((negatives >= threshold).sum())
        return Counts(tp, 20_000 - tp, fp, 80_000 - fp)

    curve = BinormalCurve(counts(1.0))
    for real in map(counts, (-0.5, 0.3, 1.8)):
        assert curve.at(real.tp).fp == pytest.approx(real.fp, rel=0.06)


@pytest.mark.parametrize("size", [1, 7, 10**15])
def test_it_passes_through_any_counts_keeps_their_totals_and_only_rises(size):
    for own in itertools.starmap(Counts, itertools.product([0, 1, size], repeat=4)):
        if (curve := likely_through(own)) is None:
            assert 0 in (*own.table().sum(axis=0), *own.table().sum(axis=1))
            continue
        line = curve.line()
        near = np.isclose(line.tp, own.tp, rtol=1e-6, atol=0.5)
        assert np.isclose(line.fp[near], own.fp, rtol=1e-6, atol=0.5).any()
        points = [curve.at(int(found)) for found in curve.candidates(20)]
        assert {(p.tp + p.fn, p.fp + p.tn) for p in points} == {(own.tp + own.fn, own.fp + own.tn)}
        assert min(map(min, points)) >= 0
        assert np.diff(line.fp).min() >= 0


def test_a_floor_on_recall_is_reached_and_no_more():
    assert best(EXAMPLE, Goal(Aim.MIN_RECALL, 0.98)) == 49
    large = BinormalCurve(Counts(900_000, 100_000, 50_000, 950_000))
    assert best(large, Goal(Aim.MIN_RECALL, 0.987654)) == 987_654


def test_a_larger_beta_finds_more():
    found = [best(EXAMPLE, Goal(Aim.FBETA), beta) for beta in (0.5, 1, 2, 5)]
    assert found == sorted(set(found))


def test_a_limit_holds_for_the_whole_counts_that_are_shown():
    for floor in np.arange(70, 101) / 100:
        counts = EXAMPLE.at(best(EXAMPLE, Goal(Aim.MIN_PRECISION, floor)))
        assert counts.tp / (counts.tp + counts.fp) >= floor
    guessing = BinormalCurve(Counts(500, 500, 500, 500))
    assert best(guessing, Goal(Aim.MIN_PRECISION, 0.9)) is None
