"""Finds the columns that hold one score a class."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from engine.data.spelling import label_key, loose_key
from engine.importing.cases.profile import Profile
from engine.importing.words.names import SUMMARIES, class_splits

Family = dict[int, str]  # The class that each column speaks for.

_STRAYS = {*SUMMARIES, "max", "min", "top", "best", "diff", "margin", "threshold", "最大"}


def class_score_families(
    columns: list[Profile], actual: Profile, predicted: Profile | None
) -> list[Family]:
    """Sets of columns named alike, such as `prob_cat` and `prob_dog`, that match the classes."""
    known = actual.keys | (predicted.keys if predicted else set())
    by_affix: dict[tuple[str, str], Family] = defaultdict(dict)
    by_index = {column.index: column for column in columns}
    for column in columns:
        for affix, name in class_splits(column.header):
            # `predict` and `price` are not `p` for a class: a word must be set off from its affix.
            is_glued = affix[0][-1:].isalpha() and name[:1].islower() and name[:1].isascii()
            is_named_class = (any(affix) and not is_glued) or loose_key(name) in known
            if name and is_named_class and column.is_numeric:
                by_affix[affix][column.index] = name

    families: list[Family] = []
    for affix, family in by_affix.items():
        family = _without_strays(family, known, by_index)
        keys = {loose_key(name) for name in family.values()}
        if not any(affix):
            # Bare class names over zeros and ones are the truth, one-hot.
            if not any(by_index[index].has_fractions for index in family):
                continue
            family = _completed(family, by_index)
        if keys >= actual.keys or keys <= known:
            families.append(family)
        elif (
            predicted and len(family) > 1 and (inferred := _by_largest(family, by_index, predicted))
        ):
            families.append(inferred)
    largest = max(map(len, families), default=0)
    return list({tuple(family): family for family in families if len(family) == largest}.values())


def unmatched_family(columns: list[Profile], actual: Profile) -> Family | None:
    """Returns columns named alike that add up to 1, though the actual classes go by other names."""
    by_affix: dict[tuple[str, str], Family] = defaultdict(dict)
    first_sums: dict[tuple[str, str], float] = defaultdict(float)
    for column in columns:
        for affix, name in class_splits(column.header):
            # A family that is well past 1 in its first row needs no more members.
            if name and first_sums[affix] < 1.1 and column.may_be_shares:
                by_affix[affix][column.index] = name
                first_sums[affix] += np.nan_to_num(column.numbers[0])
    by_index = {column.index: column for column in columns}
    whole = [
        family
        for family in by_affix.values()
        if len(family) >= max(len(actual.keys), 2) and _add_up_to_one(family, by_index)
    ]
    return min(whole, key=lambda family: len("".join(family.values())), default=None)


def class_named_in(header: str, labels: list[str]) -> str | None:
    for key in (label_key, loose_key):
        by_key = {key(label): label for label in labels}
        for _, name in class_splits(header):
            if key(name) in by_key:
                return by_key[key(name)]
    return None


def _add_up_to_one(indices: Iterable[int], columns: dict[int, Profile]) -> bool:
    sums = np.sum([columns[index].numbers for index in indices], axis=0)
    return bool((np.abs(sums[np.isfinite(sums)] - 1) < 0.002).all())


def _without_strays(family: Family, known: set[str], columns: dict[int, Profile]) -> Family:
    """`prob_max` beside `prob_cat` and `prob_dog` is no class that happens never to occur."""
    classes = {index: name for index, name in family.items() if loose_key(name) in known}
    if len(classes) < 2 or _add_up_to_one(family, columns):
        return family
    if _add_up_to_one(classes, columns):
        return classes
    return {i: name for i, name in family.items() if i in classes or loose_key(name) not in _STRAYS}


def _completed(family: Family, columns: dict[int, Profile]) -> Family:
    """Adds neighbouring columns that bring each row's sum to 1: classes that never occur."""
    first, last = min(family), max(family)
    for extra in range(20):
        for before in range(extra + 1):
            span = range(first - before, last + extra - before + 1)
            is_numeric = all(index in columns and columns[index].is_numeric for index in span)
            if is_numeric and len(span) > 1 and _add_up_to_one(span, columns):
                return {index: columns[index].header for index in span}
    return family


def _by_largest(family: Family, columns: dict[int, Profile], predicted: Profile) -> Family | None:
    """Columns numbered 0, 1, … speak for the class that is predicted whenever they are largest."""
    if not all(name.isdigit() for name in family.values()):
        return None
    scores = np.nan_to_num([columns[index].numbers for index in family], nan=-np.inf)
    winners = np.argmax(scores, axis=0)
    inferred = {}
    for place, index in enumerate(family):
        calls = Counter(predicted.cells[row] for row in np.flatnonzero(winners == place))
        if not calls or max(calls.values()) < 0.99 * calls.total():
            return None
        inferred[index] = calls.most_common(1)[0][0]
    return inferred if len(set(inferred.values())) == len(family) else None
