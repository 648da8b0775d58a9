"""Works out what a single score column speaks for."""

from collections.abc import Iterable

import numpy as np

from engine.data.cases import NO_CALL, Model
from engine.data.matrix import Array
from engine.data.notices import NOTICES
from engine.data.spelling import label_key, squeezed
from engine.importing.cases.class_scores import class_named_in
from engine.importing.cases.profile import area_under_curve
from engine.importing.choices import Choices, Question
from engine.importing.labels import named_class
from engine.importing.reading import Reading
from engine.importing.words import tools
from engine.importing.words.conventions import conventional_positive, is_negative_word
from engine.importing.words.names import class_splits, is_percentage, is_probability
from engine.text import msg
from engine.text.messages import quoted

_CLEARLY = 1.9  # Standard errors below an area of 0.5.
_JUDGED_CASES = 20_000


def model_of_score(
    name: str,
    scores: Array,
    actual: Array,
    predicted: Array | None,
    choices: Choices,
    reading: Reading,
) -> Model:
    labels = list(reading.labels)
    named = class_named_in(name, labels)
    if (
        predicted is not None
        and named is None
        and _is_confidence(name, scores, predicted, labels, choices)
    ):
        reading.score_kind = "confidence"
        if len(labels) > 2:
            reading.notices.append(NOTICES["confidence_orders"].fill(name=name))
            return Model(name, predicted, confidence=scores)
        code = reading.positive or 0
        whole = 1 if np.nanmax(scores) <= 1 else 100
        reading.score_class = labels[code]
        reading.notices.append(NOTICES["confidence_turned"].fill(name=name, label=labels[code]))
        # Rounded, so that 1 − 0.9 ties with 0.1.
        turned = np.round(np.where(predicted == code, scores, whole - scores) / whole, 15)
        turned[predicted == NO_CALL] = np.nan
        return Model(name, predicted, {code: turned})
    if choices.score_kind == "confidence" and predicted is None:
        raise Question(
            msg("A confidence in the predicted class needs a column of predicted classes."),
            "predicted",
        )
    reading.score_kind = "class"
    code = class_of_score(name, scores, actual, predicted, labels, choices)
    reading.score_class = labels[code]
    reading.notices.append(NOTICES["score_speaks_for"].fill(name=name, label=labels[code]))
    model = model_scoring(name, code, scores, predicted)
    if model.is_percent:
        reading.notices.append(NOTICES["percent"].fill(name=name))
    return model


def model_scoring(name: str, code: int, scores: Array, predicted: Array | None = None) -> Model:
    ends = np.fmin.reduce(scores), np.fmax.reduce(scores)
    is_percent = is_percentage(name, *ends)
    is_measurement = not (is_percent or is_probability(name, *ends))
    return Model(name, predicted, {code: scores}, None, is_measurement, is_percent=is_percent)


def are_percentages(class_scores: Iterable[Array]) -> bool:
    """Whether each case's scores for the classes add up to 100, but for their rounding."""
    first = np.array([column[:_JUDGED_CASES] for column in class_scores])
    sums = first.sum(axis=0)
    sums = sums[~np.isnan(sums)]
    return bool(len(sums) and not (first < 0).any() and (np.abs(sums - 100) <= 3).all())


def class_of_score(
    name: str,
    scores: Array,
    actual: Array,
    predicted: Array | None,
    labels: list[str],
    choices: Choices,
) -> int:
    """Goes by what the user says, then the header, then the predictions, and last a convention."""
    if choices.score_class is not None:
        return named_class(choices.score_class, labels, "score_class")
    if named := class_named_in(name, labels):
        return labels.index(named)
    if predicted is not None and len(labels) == 2:
        called = _called_at_high_scores(scores, predicted)
        if called is not None:
            return called
    guesses = [_by_convention(name, labels)]
    if choices.positive is not None:
        guesses.append(named_class(choices.positive, labels, "positive"))
    known = [code for code in guesses if code is not None]
    if not known:
        message = msg(
            "It is not clear which of {labels} a high “{name}” points to. Name that class.",
            name=name,
            labels=quoted(labels),
        )
        raise Question(message, "score_class")
    first = known[0]
    if guesses[0] is None or choices.is_flipped or not _runs_against(scores, actual, first):
        return first
    if known[-1] != first:
        return known[-1]
    message = msg(
        "A high “{name}” would usually mean “{label}”, but here the “{label}” cases have the lower values. Name the class that a high value points to.",
        name=name,
        label=labels[first],
    )
    raise Question(message, "score_class")


def _by_convention(name: str, labels: list[str]) -> int | None:
    # Of classes numbered 1 and 2, tools score either.
    is_numbered = {label_key(label) for label in labels} == {"1", "2"}
    code = None if is_numbered else conventional_positive(labels)
    stems = {stem.casefold() for _, stem in class_splits(name)} | {name.removesuffix("度")}
    if code is not None and any(map(is_negative_word, stems)):
        # 正常度 speaks for OK. But 1 may be coded to mean anything, even normal or passed.
        return None if label_key(labels[code]) == "1" else 1 - code
    return code


def _runs_against(scores: Array, actual: Array, code: int) -> bool:
    """Whether this class's scores are clearly the lower ones, by Mann and Whitney's test."""
    step = len(scores) // _JUDGED_CASES + 1
    scores, is_own = scores[::step], actual[::step] == code
    own, other = (side[~np.isnan(side)] for side in (scores[is_own], scores[~is_own]))
    if not (len(own) and len(other)):
        return False
    error = np.sqrt((len(own) + len(other) + 1) / (12 * len(own) * len(other)))
    return bool(area_under_curve(own, other) < 0.5 - _CLEARLY * error)


def _called_at_high_scores(scores: Array, predicted: Array) -> int | None:
    """Returns the class that is predicted exactly when the score is above some threshold."""
    ends = [
        (
            np.fmin.reduce(scores, where=own, initial=np.inf),
            np.fmax.reduce(scores, where=own, initial=-np.inf),
        )
        for own in (predicted == 0, predicted == 1)
    ]
    (low, high), (other_low, other_high) = ends
    if not np.isfinite(ends).all() or min(low, other_low) == max(high, other_high):
        return None
    if low >= other_high:
        return 0
    return 1 if other_low >= high else None


def _is_confidence(
    name: str, scores: Array, predicted: Array, labels: list[str], choices: Choices
) -> bool:
    if choices.score_kind or choices.score_class:
        return choices.score_kind == "confidence"
    if len(labels) > 2:
        return True
    low, high = np.nanmin(scores), np.nanmax(scores)
    by_name = squeezed(name).endswith(tools.CONFIDENCE_NAMES)
    never_below_half = (low >= 0.5 and high <= 1) or (low >= 50 and high <= 100)
    thresholded = _called_at_high_scores(scores, predicted)
    predicted = predicted[predicted != NO_CALL]
    if never_below_half:
        if by_name:
            return True
        if thresholded is None and predicted.min() != predicted.max():
            return True
        if predicted.min() == predicted.max() == conventional_positive(labels):
            return False  # Both readings give the same numbers.
    elif not by_name or thresholded is not None or predicted.min() == predicted.max():
        return False
    message = msg(
        "“{name}” may be the score of one class, or the confidence in whichever class was predicted. Say which it is.",
        name=name,
    )
    raise Question(message, "score_kind")
