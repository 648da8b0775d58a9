"""Finds a subject's weak slices: among all its cases, or in a sample and then on the rest."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.data.cases import NO_CALL, mixed, tally
from engine.data.dataset import Dataset
from engine.data.matrix import Array
from engine.data.slices import DateOrder, Slice
from engine.project.evaluation import Evaluation
from engine.stats.comparing.weak_slices import LEAST_P, LEVEL, Candidate, excess, search
from engine.stats.intervals.methods import SEED
from engine.studies.groups.slices.facets import (
    Division,
    divisions,
    restates,
    row_hashes,
    searched_columns,
)
from engine.studies.groups.slices.result import Searched, WeakSlice
from engine.system.progress import Progress
from engine.text.errors import InputError

MOST_SLICES = 3
MOST_SHUFFLED = 50_000

_SAMPLE = 40_000
_LEAST_RATIO = 1.1  # With millions of cases, any difference is significant.


@dataclass(frozen=True)
class _Outcomes:
    """Each array has a value for each entry in view."""

    actual: Array
    is_wrong: Array
    weights: Array  # 0 where there is no call.
    classes: int

    def counted(self, entries: Array | slice, weights: Array) -> tuple[Array, Array]:
        """Returns the cases and the errors of each class."""
        columns = [self.actual[entries], self.is_wrong[entries]]
        table = tally(columns, (self.classes, 2), weights[entries])
        return table.sum(axis=1), table[:, 1]


def find_slices(
    evaluation: Evaluation, orders: dict[str, DateOrder], progress: Progress
) -> Searched:
    dataset, predictions = evaluation.dataset, evaluation.predictions
    assert dataset and predictions
    actual, called, cases = predictions.actual(), predictions.called(), predictions.cases
    has_call = called != NO_CALL
    weights = has_call.view(np.int8) if cases.repeats is None else cases.repeats * has_call
    outcomes = _Outcomes(actual, has_call & (called != actual), weights, evaluation.matrix.size)
    columns, generator = searched_columns(dataset), np.random.default_rng(SEED)
    is_sampled = evaluation.matrix.total > MOST_SHUFFLED
    if not (columns and weights[outcomes.is_wrong].any()):
        return Searched(tuple(offer.column for offer in columns))
    scores = predictions.scores() if predictions.score_codes else predictions.model.confidence
    # The draws follow what the cases hold, so that the order of the rows changes no p-value.
    keys = cases.pick(row_hashes(dataset, columns, progress)), actual, outcomes.is_wrong, weights
    order = np.argsort(mixed(*keys, *([] if scores is None else [scores.view(np.uint64)])))
    taken = _sample(outcomes, order, generator) if is_sampled else weights
    entries = np.repeat(chosen := order[taken[order] > 0], taken[chosen])
    rows = entries if cases.rows is None else cases.rows[entries]
    facts = actual[entries], outcomes.is_wrong[entries]
    divided, unclear = divisions(dataset, columns, rows, orders, progress)
    facets = [
        each
        for each in divided
        if not restates(each.codes, *facts, None if scores is None else scores[entries])
    ]
    candidates = search(facets, *facts, None if is_sampled else generator, progress)
    proposed = ((each, _conditions(dataset, facets, each)) for each in candidates)
    rest = weights - taken if is_sampled else weights.copy()
    found = _confirmed(
        evaluation, outcomes, rest, itertools.islice(proposed, MOST_SLICES), progress
    )
    names = {facet.column for facet in facets}
    return Searched(
        tuple(filter(names.__contains__, dataset.columns)), tuple(found), is_sampled, unclear
    )


def _sample(outcomes: _Outcomes, order: Array, generator: np.random.Generator) -> Array:
    """Returns how many cases each entry gives.

    Rare outcomes give half of theirs, as they tell the most.
    """
    kinds = outcomes.is_wrong.view(np.int8)
    if outcomes.classes == 2:
        kinds = kinds + 2 * outcomes.actual
    sizes = tally([kinds], (4,), outcomes.weights)
    chances = np.minimum(_SAMPLE / np.count_nonzero(sizes) / np.maximum(sizes, 1), 0.5)
    if outcomes.weights.max() > 1:
        taken = np.empty(len(order), np.int64)
        taken[order] = generator.binomial(outcomes.weights[order], chances[kinds[order]])
        return taken
    draws = np.empty(len(order), np.float32)
    draws[order] = generator.random(len(order), np.float32)
    return np.asarray(outcomes.weights * (draws < chances.astype(np.float32)[kinds]))


def _conditions(dataset: Dataset, facets: list[Division], candidate: Candidate) -> Slice:
    terms = sorted(candidate.terms, key=lambda term: dataset.columns.index(facets[term[0]].column))
    return tuple(facets[facet].conditions[level] for facet, level in terms)


def _confirmed(
    evaluation: Evaluation,
    outcomes: _Outcomes,
    rest: Array,
    proposed: Iterator[tuple[Candidate, Slice]],
    progress: Progress,
) -> Iterator[WeakSlice]:
    """`rest` weighs the cases that may confirm a slice, and loses those of each slice in turn."""
    outside = outcomes.weights.copy()  # It loses the cases of each slice that is reported.
    left = outcomes.counted(slice(None), rest)
    for candidate, conditions in proposed:
        if candidate.p is None and candidate.evidence < math.log(candidate.rivals):
            return  # The best of so many is usually this good: not worth reading its columns.
        try:
            inside = _entries(evaluation, conditions, progress)
        except InputError:
            # A cell outside those searched cannot be read, so no filter could be made.
            continue
        own = outcomes.counted(inside, rest)
        counted = slice(None) if candidate.actual is None else [candidate.actual]
        strength, ratio = excess(*(each[counted] for each in (*own, *left)))
        p = candidate.p or max(MOST_SLICES * math.exp(-strength), LEAST_P)
        if p < LEVEL and ratio >= _LEAST_RATIO:
            counts = outcomes.counted(inside, outcomes.weights)
            others = outside.copy()
            others[inside] = 0
            cases, wrong = outcomes.counted(slice(None), others)
            totals = cases + counts[0], wrong + counts[1]
            found = WeakSlice(conditions, candidate.actual, *counts, *totals, p)
            if found.weakness.errors > found.weakness.expected:
                outside = others
                yield found
        rest[inside], left = 0, (left[0] - own[0], left[1] - own[1])


def _entries(evaluation: Evaluation, conditions: Slice, progress: Progress) -> Array:
    """Returns those in view that meet the conditions."""
    dataset, view = evaluation.dataset, evaluation.view
    assert dataset and view

    def meeting(each: Slice) -> Array:
        return np.asarray(np.logical_and.reduce([dataset.meeting(c, progress) for c in each]))

    meets = meeting(conditions)
    return np.flatnonzero(meets[meeting(view.slice)] if view.slice else meets)
