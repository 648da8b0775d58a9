"""Works out what a single score column speaks for."""

import numpy as np

from engine.data.cases import Model
from engine.data.matrix import Array
from engine.data.spelling import label_key, squeezed
from engine.importing.cases.class_scores import class_named_in
from engine.importing.choices import Choices, Question
from engine.importing.labels import named_class
from engine.importing.reading import Reading
from engine.importing.words.conventions import conventional_positive, is_negative_word
from engine.importing.words.names import class_splits
from engine.text import msg
from engine.text.messages import quoted

# PyCaret, Weka and others give the confidence in whichever class they predicted under these names.
_CONFIDENCE_NAMES = ("predictionscore", "prediction", "confidence", "conf", "確信度", "信頼度")


def model_of_score(
    name: str, scores: Array, predicted: Array | None, choices: Choices, reading: Reading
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
            reading.notices.append(
                msg(
                    "“{name}” was read as the confidence in the predicted class. It only orders the mistakes.",
                    name=name,
                )
            )
            return Model(name, predicted, confidence=scores)
        code = reading.positive or 0
        whole = 1 if scores.max() <= 1 else 100
        reading.score_class = labels[code]
        reading.notices.append(
            msg(
                "“{name}” is the confidence in the predicted class, so it was turned into the probability of “{label}”.",
                name=name,
                label=labels[code],
            )
        )
        # Rounded, so that 1 − 0.9 ties with 0.1.
        turned = np.round(np.where(predicted == code, scores, whole - scores) / whole, 15)
        return Model(name, predicted, {code: turned})
    if choices.score_kind == "confidence" and predicted is None:
        raise Question(
            msg("A confidence in the predicted class needs a column of predicted classes."),
            "predicted",
        )
    reading.score_kind = "class"
    code = class_of_score(name, scores, predicted, labels, choices)
    reading.score_class = labels[code]
    reading.notices.append(
        msg("A higher “{name}” speaks for “{label}”.", name=name, label=labels[code])
    )
    return Model(name, predicted, {code: scores})


def class_of_score(
    name: str, scores: Array, predicted: Array | None, labels: list[str], choices: Choices
) -> int:
    if choices.score_class is not None:
        return named_class(choices.score_class, labels, "score_class")
    if named := class_named_in(name, labels):
        return labels.index(named)
    # Of classes numbered 1 and 2, tools score either.
    is_numbered = {label_key(label) for label in labels} == {"1", "2"}
    code = None if is_numbered else conventional_positive(labels)
    stems = {stem.casefold() for _, stem in class_splits(name)} | {name.removesuffix("度")}
    if code is not None and any(map(is_negative_word, stems)):
        # 正常度 speaks for OK. But 1 may be coded to mean anything, even normal or passed.
        code = None if label_key(labels[code]) == "1" else 1 - code
    if code is None and predicted is not None and len(labels) == 2:
        code = _called_at_high_scores(scores, predicted)
    if code is None and choices.positive is not None:
        code = named_class(choices.positive, labels, "positive")
    if code is None:
        message = msg(
            "It is not clear which class a high “{name}” speaks for: {labels}. Name that class.",
            name=name,
            labels=quoted(labels),
        )
        raise Question(message, "score_class")
    return code


def _called_at_high_scores(scores: Array, predicted: Array) -> int | None:
    """The class that is predicted exactly when the score is above some threshold."""
    first, second = scores[predicted == 0], scores[predicted == 1]
    if not (len(first) and len(second)) or scores.min() == scores.max():
        return None
    return 0 if first.min() >= second.max() else 1 if second.min() >= first.max() else None


def _is_confidence(
    name: str, scores: Array, predicted: Array, labels: list[str], choices: Choices
) -> bool:
    if choices.score_kind or choices.score_class:
        return choices.score_kind == "confidence"
    if len(labels) > 2:
        return True
    low, high = scores.min(), scores.max()
    by_name = squeezed(name).endswith(_CONFIDENCE_NAMES)
    never_below_half = (low >= 0.5 and high <= 1) or (low >= 50 and high <= 100)
    thresholded = _called_at_high_scores(scores, predicted)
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
