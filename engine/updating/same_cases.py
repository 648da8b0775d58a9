"""Recognises the cases that two files, or two versions of one file, have in common.

A case is the same if it has the same id, truth and output. Without ids, only a likeness that
chance cannot explain is taken for the same case.
"""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from engine.data.cases import Cases, Model, mixed
from engine.data.dataset import Dataset
from engine.data.matrix import Array
from engine.data.offered_fields import columns_in_use
from engine.data.spelling import squeezed
from engine.importing.cases.join_keys import key_sql
from engine.importing.cases.profile import Profile
from engine.stats.comparing.significance import binomial_at_least
from engine.system.progress import running

ABSENT = -1
_CHANCE = 1e-3  # That two unrelated files are taken to share any case.
_SHORTEST_RUN = 6
_MOST_IDS = 3
_SPARE_TWINS = 3  # A small file may have none by luck.
_MOST_DECIMALS = 6
# In sorted files, a row that matches is followed by one that matches at most this often.
_SORTED_STEP = 0.7


def same_cases(old: Dataset, new: Dataset, model: str, with_truth: bool = True) -> Array:
    """Returns, for each entry of `new`, its entry in `old` or ABSENT. Both have the model."""
    first, second = _signatures((old.cases, new.cases), model, with_truth)
    found, has_ids = np.full(len(second), ABSENT), False
    for ids, may_differ in _shared_ids(old, new):
        found = np.where(found == ABSENT, _by_id(first, second, *ids), found)
        has_ids |= not may_differ
    if has_ids:
        return found
    if np.array_equal(first, second):
        return np.arange(len(second))
    is_sorted = _is_sorted(old.cases, model) and _is_sorted(new.cases, model)
    others = found, _by_runs(first, second, is_sorted), _by_rarity(first, second)
    sizes = [np.count_nonzero(each != ABSENT) for each in others]
    # The last way takes in a few chance matches, so it must find clearly more than the others.
    return others[2] if 0.8 * sizes[2] > max(sizes[:2]) else others[int(sizes[1] > sizes[0])]


def _signatures(both: tuple[Cases, Cases], name: str, with_truth: bool) -> Iterator[Array]:
    labels = sorted({label for cases in both for label in cases.labels})
    place = {label: code for code, label in enumerate(labels)}
    scored = [{cases.labels[code] for code in cases.model(name).scores} for cases in both]
    decimals = min(_decimals(cases.model(name)) for cases in both)
    for cases in both:
        model, codes = cases.model(name), np.array([*map(place.get, cases.labels), len(labels)])
        columns = [codes[cases.actual] if with_truth else np.zeros(cases.entries, np.int8)]
        # Seven digits, since a spreadsheet that saves the file again rounds the last ones.
        for label in sorted(scored[0] & scored[1]):
            scores = model.scores[cases.labels.index(label)]
            with np.errstate(over="ignore"):
                if decimals <= _MOST_DECIMALS:
                    scores = np.round(scores.astype(np.float32).astype(float), decimals)
                scores = scores.astype(np.float32)
            columns.append(np.nan_to_num(scores + 0, nan=-0.0).view(np.uint32))
        if len(columns) == 1 and model.predicted is not None:
            columns.append(codes[model.predicted])
        yield mixed(*columns, np.ones(1, np.int8) if cases.repeats is None else cases.repeats)


def _decimals(model: Model) -> int:
    """Counts the decimals that the scores were written with, as two exports may differ in that."""
    scores = next(iter(model.scores.values()), np.zeros(1))[:10_000]
    scores = scores[np.abs(scores) < 1e6].astype(np.float32)
    places = range(_MOST_DECIMALS + 1)
    fitting = (
        n for n in places if (np.round(scores.astype(float), n).astype(np.float32) == scores).all()
    )
    return next(fitting, _MOST_DECIMALS + 1)


def _shared_ids(old: Dataset, new: Dataset) -> Iterator[tuple[tuple[Array, Array], bool]]:
    """Yields each id column's hashes in both, and whether a case may have another id in each."""
    before, after = _id_columns(old), _id_columns(new)
    pairs = [(a, b) for a in before for b in after if squeezed(a.header) == squeezed(b.header)]
    for own, other in pairs or list(zip(before, after, strict=False))[:1]:
        first, second = (
            dataset.cases.pick(dataset.table.fetch([f"hash({key_sql([c.index])})"], running())[0])
            for dataset, c in ((old, own), (new, other))
            if dataset.table
        )
        # Under two names they may be two kinds of id, whose differing then shows nothing.
        yield (first, second), not pairs or (own.is_row_number and own.finite[0] <= 2)


def _id_columns(dataset: Dataset) -> list[Profile]:
    table, in_use = dataset.table, columns_in_use(dataset)
    if table is None:
        return []
    named = enumerate(table.names[:200])
    columns = (Profile(place, name, table.sample) for place, name in named if name not in in_use)
    ids = (c for c in columns if c.is_id and not c.is_index and 2 * len(c.keys) > len(c.cells))
    return list(islice(ids, _MOST_IDS))


def _places(keys: Array, among: Array) -> Array:
    """Returns where each key is among the others. A key that repeats is paired off in turn."""
    order, own_order = np.argsort(among), np.argsort(keys)
    among, keys = among[order], keys[own_order]
    places = np.searchsorted(among, keys) + np.arange(len(keys)) - np.searchsorted(keys, keys)
    is_found = places < np.searchsorted(among, keys, "right")
    found = np.full(len(keys), ABSENT)
    found[own_order[is_found]] = order[places[is_found]]
    return found


def _equal_pairs(first: Array, second: Array) -> int:
    """Counts the pairs of equal values, one from each."""
    second, first = sorted((np.sort(first), np.sort(second)), key=len)
    return int((np.searchsorted(first, second, "right") - np.searchsorted(first, second)).sum())


def _by_id(first: Array, second: Array, first_ids: Array, second_ids: Array) -> Array:
    """Ids that start again in each file match now and then by chance, and then count for nothing."""
    found = _places(mixed(second_ids, second), mixed(first_ids, first))
    matches = int(np.count_nonzero(found != ABSENT))
    if matches in (0, max(len(first), len(second))):
        return found
    chance = _equal_pairs(first, second) / (len(first) * len(second))
    pairs = _equal_pairs(first_ids, second_ids)
    common = (
        pairs if pairs == matches else np.count_nonzero(_places(second_ids, first_ids) != ABSENT)
    )
    p = binomial_at_least(matches, pairs, chance)
    is_shown = p < _CHANCE and matches >= (0.5 if chance < 0.01 else 0.9) * common
    return found if is_shown else np.full(len(second), ABSENT)


def _is_sorted(cases: Cases, model: str) -> bool:
    scores = next(iter(cases.model(model).scores.values()), np.empty(0))
    rises, falls = (np.count_nonzero(sign * np.diff(scores) > 0) for sign in (1, -1))
    return bool(min(rises, falls) < 0.3 * (rises + falls))


def _by_runs(first: Array, second: Array, is_sorted: bool) -> Array:
    """A stretch of identical rows is one step of a run, since its length is all that it tells."""
    starts = [np.flatnonzero(np.append(True, each[1:] != each[:-1])) for each in (first, second)]
    lengths = [np.diff(s, append=len(e)) for s, e in zip(starts, (first, second), strict=True)]
    old, new = mixed(first[starts[0]], lengths[0]), mixed(second[starts[1]], lengths[1])
    found, pairs = np.full(len(second), ABSENT), len(old) * len(new)
    # A step always differs from the one before it, which at most doubles the chance of a match.
    chance = max(2 * _equal_pairs(old, new) / pairs, _SORTED_STEP * is_sorted)
    if not 0 < chance < 1:
        return found
    run = max(math.ceil(math.log(_CHANCE / pairs, chance)), _SHORTEST_RUN)
    if run > min(len(old), len(new)):
        return found
    old_runs, new_runs = (
        mixed(*(steps[i : len(steps) - run + 1 + i] for i in range(run))) for steps in (old, new)
    )
    # A run that a file repeats is a pattern, and tells no cases apart.
    runs, places, times = np.unique(old_runs, return_index=True, return_counts=True)
    matched = _places(new_runs, runs[times == 1])
    begins, steps = np.flatnonzero(matched != ABSENT), np.full(len(new), ABSENT)
    for offset in range(run):
        steps[begins + offset] = places[times == 1][matched[begins]] + offset
    step_of_row = np.repeat(steps, lengths[1])
    within = np.arange(len(second)) - np.repeat(starts[1], lengths[1])
    return np.where(step_of_row == ABSENT, ABSENT, starts[0][step_of_row] + within)


def _by_rarity(first: Array, second: Array) -> Array:
    """Scores with enough digits seldom repeat, and so tell cases apart in any order."""
    smaller, larger = sorted((first, second), key=len)
    times = np.unique(smaller, return_counts=True)[1]
    # How often its rows have a twin among themselves shows how often they would in another file.
    with_twin = min((times[times > 1].sum() + _SPARE_TWINS) / len(smaller), 1)
    chance = 1 - (1 - with_twin) ** (len(larger) / len(smaller))
    found = _places(second, first)
    share = np.count_nonzero(found != ABSENT) / len(smaller)
    p = binomial_at_least(round(share * len(smaller)), len(smaller), chance)
    is_shown = p < _CHANCE**2 and share > min(10 * chance, (1 + chance) / 2)
    return found if is_shown else np.full(len(second), ABSENT)
