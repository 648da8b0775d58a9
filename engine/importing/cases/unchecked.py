"""Cases with an output and no actual class, which may simply not have been checked."""

from dataclasses import dataclass

import numpy as np

from engine.data.cases import Cases, Checks, tally
from engine.data.curve import Curve
from engine.data.matrix import Array
from engine.data.notices import NOTICES
from engine.data.spelling import is_missing, loose_key, tidy
from engine.importing.cases.columns import Columns
from engine.importing.cases.exclusions import are_counts
from engine.importing.choices import Question
from engine.importing.reading import Reading
from engine.stats.comparing.significance import ALPHA, fisher_greater
from engine.text import Figure, Message, msg
from engine.text.messages import shorten

_LEAST_GAP = 0.05
_CLEAR_SPLIT = 17.0  # The G statistic that the best of all the splits seldom reaches by chance.


@dataclass(frozen=True)
class _Calls:
    strata: Array  # One for each row.
    names: list[Message]  # Each goes on from "the cases".
    split: float | None = None
    is_clear: bool = True


def settle_unchecked(
    columns: Columns, is_case: Array, lacks_truth: Array, reading: Reading
) -> tuple[Checks, Array] | None:
    """Returns the checks, with a stratum for every row, and the rows that the checked ones stand for.

    None leaves those rows out, which is right only if they are like the rest.
    """
    choice, roles = reading.choices.unchecked, reading.roles
    if not (lacks_truth.any() and is_case.any()):
        return None
    repeats = None if roles.count is None else columns.numbers[roles.count]
    unchecked = lacks_truth & _has_output(columns, reading)
    if repeats is not None:
        unchecked &= are_counts(repeats)
        repeats = np.where(is_case | unchecked, repeats, 0).astype(np.int64)
    reading.has_unchecked = bool(unchecked.any())
    is_settled = choice == "omit" or (choice is None and roles.weight is not None)
    if is_settled or not reading.has_unchecked:
        return None
    if roles.weight is not None:
        both = msg(
            "The cases have sampling weights already, so they cannot also stand for the unchecked ones."
        )
        raise Question(both, "unchecked")
    calls = _calls(columns, reading, is_case, unchecked, repeats)
    checked, rest = (
        tally([calls.strata[rows]], (len(calls.names),), None if repeats is None else repeats[rows])
        for rows in (is_case, unchecked)
    )
    if choice is None:
        if calls.is_clear and (worst := _least_checked(checked, rest)) is not None:
            raise Question(_question(calls.names[worst], checked, rest, worst), "unchecked")
        return None
    for name, cases, others in zip(calls.names, checked.tolist(), rest.tolist(), strict=True):
        if others and not cases:
            none = msg(
                "None of the {n} {n:case|cases} {which} was checked, so nothing can be estimated about them. Check some of them, or leave them out."
            )
            raise Question(none.fill(n=others, which=name), "unchecked")
    notice = NOTICES["unchecked_by_call" if calls.split is None else "unchecked_by_score"]
    reading.notices.append(notice.fill(n=int(rest.sum()), split=Figure(calls.split or 0, "exact")))
    rows = np.flatnonzero(is_case | unchecked).astype(np.int32)
    listed = Cases((), calls.strata[rows], (), None if repeats is None else repeats[rows], rows)
    return Checks(calls.strata, tuple((checked + rest).astype(float).tolist()), listed), unchecked


def _has_output(columns: Columns, reading: Reading) -> Array:
    roles = reading.roles
    if roles.predicted is not None:
        coded = columns.labels[roles.predicted]
        return np.asarray(np.array([not is_missing(each) for each in coded.spellings])[coded.codes])
    scores = roles.class_scores or [roles.score]
    return np.asarray(~np.isnan(sum(columns.numbers[each] for each in scores if each is not None)))


def _calls(
    columns: Columns, reading: Reading, is_case: Array, unchecked: Array, repeats: Array | None
) -> _Calls:
    roles, called = reading.roles, msg("called “{name}”")
    # The file's own calls chose the cases to check, even where a score is to be judged.
    column = roles.unused_predicted if roles.predicted is None else roles.predicted
    if column is not None:
        coded = columns.labels[column]
        keys = ["" if is_missing(each) else loose_key(each) for each in coded.spellings]
        spelt = dict(zip(keys[::-1], coded.spellings[::-1], strict=True))
        place_of = {key: place for place, key in enumerate(spelt)}
        strata = np.array([place_of[key] for key in keys], np.int16)[coded.codes]
        return _Calls(strata, [called.fill(name=shorten(tidy(s), 24)) for s in spelt.values()])
    if roles.class_scores:
        scores = np.nan_to_num([columns.numbers[each] for each in roles.class_scores])
        names = [called.fill(name=shorten(name, 24)) for name in roles.class_scores.values()]
        return _Calls(scores.argmax(axis=0).astype(np.int16), names)
    assert roles.score is not None
    return _by_score(columns.numbers[roles.score], is_case, unchecked, repeats)


def _by_score(scores: Array, is_case: Array, unchecked: Array, repeats: Array | None) -> _Calls:
    """With no column of calls, the threshold of the time shows as a step in the share checked."""
    rows = (is_case | unchecked) & ~np.isnan(scores)
    curve = Curve.of(scores[rows], is_case[rows], None if repeats is None else repeats[rows])
    c = curve.counts().floats()
    evidence = 2 * (_fit(c.tp, c.fp) + _fit(c.fn, c.tn) - _fit(c.tp + c.fn, c.fp + c.tn))
    best = int(evidence.argmax())
    split = curve.shortest_threshold(best)
    sides = msg("with a score under {split}"), msg("with a score of {split} or more")
    names = [*(side.fill(split=Figure(split, "exact")) for side in sides), msg("with no score")]
    strata = np.where(np.isnan(scores), 2, scores >= split).astype(np.int16)
    is_clear = bool(evidence[best] > _CLEAR_SPLIT)
    if not is_clear:  # A split that chance made must not give the weights.
        return _Calls(np.zeros(len(scores), np.int16), [msg("in the file")], None, False)
    return _Calls(strata, names, split)


def _fit(checked: Array, unchecked: Array) -> Array:
    """Returns the log likelihood of some cases at their own share checked."""
    whole = np.maximum(checked + unchecked, 1)
    return np.asarray(sum(n * np.log(np.maximum(n, 1) / whole) for n in (checked, unchecked)))


def _least_checked(checked: Array, rest: Array) -> int | None:
    """Returns the call whose truth is blank far more often than that of the others, if there is one."""
    sizes, found = checked + rest, {}
    for place in np.flatnonzero((sizes > 0) & (sizes < sizes.sum())).tolist():
        own = int(rest[place]), int(sizes[place])
        others = int(rest.sum()) - own[0], int(sizes.sum()) - own[1]
        gap = own[0] / own[1] - others[0] / others[1]
        if gap >= _LEAST_GAP and fisher_greater(*own, *others) * np.count_nonzero(sizes) < ALPHA:
            found[place] = gap
    return max(found, key=found.__getitem__, default=None)


def _question(which: Message, checked: Array, rest: Array, place: int) -> Message:
    sizes = checked + rest
    return msg(
        "The actual class is blank for {share} of the cases {which}, and for {elsewhere} of the others. If those cases were simply not checked, the checked ones can stand for them. Leaving them out would bias every figure.",
        share=Figure(rest[place] / sizes[place], "answered"),
        which=which,
        elsewhere=Figure((rest.sum() - rest[place]) / (sizes.sum() - sizes[place]), "answered"),
    )
