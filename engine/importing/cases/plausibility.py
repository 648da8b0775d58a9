"""Refuses columns that cannot be classes, before they make a meaningless matrix."""

import re
from collections import Counter

from engine.data.matrix import MAX_CLASSES
from engine.data.spelling import is_fraction, is_number, loose_key
from engine.importing.cases.columns import too_many_values
from engine.importing.choices import Question
from engine.importing.words.conventions import conventional_positive
from engine.importing.words.names import is_id
from engine.text import Listing, Message, msg
from engine.text.errors import NO_ROWS, InputError
from engine.text.messages import quoted

_LIST = re.compile(r"""[\[({] *(?:(['"]).+\1, *\1.+\1|\d+\.?(?:[, ]+\d+\.?)+) *[\])}]""")
_SEPARATORS = (";", "|", ",", "、", "+", "/", "・", "&", " ")


def check_classes(
    name: str, spellings: Counter[str], choice: str, agreement: float, counted: bool
) -> None:
    """`agreement` is the share of rows in which the prediction equals the truth."""
    keys = {loose_key(spelling) for spelling in spellings}
    rows = spellings.total()
    hardly_repeat = len(keys) > rows / 2 and agreement < 0.2 and not counted
    fractions = sum(map(is_fraction, keys))
    continuous = fractions > 20 or (fractions and hardly_repeat and len(keys) > 2)
    all_differ = len(keys) == rows and not counted
    named_id = is_id(name) and not name.startswith("#")
    if (
        not continuous
        and all_differ
        and ((named_id and rows > 2) or (hardly_repeat and rows >= 10))
    ):
        message = msg(
            "Every row has its own “{name}”, so it is an id or a measurement, not a class. Choose a column of classes.",
            name=name,
        )
        raise Question(message, choice)
    many_numbers = (
        len(keys) >= 20 and agreement < 0.2 and hardly_repeat and all(map(is_number, keys))
    )
    if continuous or many_numbers:
        message = msg(
            "“{name}” holds continuous numbers, as a regression does. Fourfold judges classifications: choose a column of classes, or turn the numbers into classes first.",
            name=name,
        )
        raise Question(message, choice)
    if len(keys) > MAX_CLASSES:
        raise too_many_values(name, choice)


def check_single_labels(name: str, labels: list[str], choice: str) -> None:
    if any(map(_LIST.fullmatch, labels)) or any(_are_sets(labels, each) for each in _SEPARATORS):
        message = msg(
            "“{name}” gives a case several labels. Say whether each label is to be judged on its own, or choose another column.",
            name=name,
        )
        raise Question(message, "rivals" if choice == "rivals" else "multi_label")


def _are_sets(labels: list[str], separator: str) -> bool:
    """Whether some labels are others joined together."""
    parts = [
        {p.strip() for p in label.split(separator)} for label in labels if not is_number(label)
    ]
    joined = [each for each in parts if len(each) > 1 and "" not in each]
    alone = {part for each in parts if len(each) == 1 for part in each}
    # The levels of a hierarchy, or a town and its country, keep their places.
    firsts = {label.partition(separator)[0].strip() for label in labels if separator in label}
    laters = {part.strip() for label in labels for part in label.split(separator)[1:]}
    if separator in ";|," and len(joined) > 2 and firsts & laters:
        return True
    if separator not in ";|":
        return sum(each <= alone for each in joined) > 1
    return sum(bool(each & alone) for each in joined) > 1 or any(each <= alone for each in joined)


def check_common_labels(
    names: tuple[str, str], actual: list[str], predicted: list[str], is_mapped: bool
) -> None:
    if set(actual) & set(predicted):
        if is_mapped or not _are_coded_differently(actual, predicted):
            return
        problem = msg(
            "“{actual}” and “{predicted}” seem to code the classes differently: {first} against {second}. Map the labels to each other."
        )
    else:
        # Every case may really be wrong: all 1, and all called 0.
        is_pair = conventional_positive(actual + predicted) is not None
        if is_pair and is_number(actual[0]) == is_number(predicted[0]):
            return
        problem = msg(
            "“{actual}” and “{predicted}” have no label in common: {first} against {second}. Map the labels to each other, or choose other columns."
        )
    sides = {"first": quoted(actual, 4), "second": quoted(predicted, 4)}
    raise Question(problem.fill(actual=names[0], predicted=names[1], **sides), "relabel")


def _are_coded_differently(actual: list[str], predicted: list[str]) -> bool:
    """Whether they are coded as 0 and 1 against −1 and 1, or 1, 2, 3 against 0, 1, 2."""
    if len(actual) != len(predicted) or actual == predicted:
        return False
    if not all(re.fullmatch(r"-?[0-9]{1,9}", label) for label in actual + predicted):
        return False
    return (
        len(actual) == 2
        or len({int(a) - int(p) for a, p in zip(actual, predicted, strict=True)}) == 1
    )


def no_usable_rows(reasons: list[Message]) -> InputError:
    if not reasons:
        return InputError(NO_ROWS)
    distinct = tuple(each for place, each in enumerate(reasons) if each not in reasons[:place])
    return InputError(msg("No row can be used: {reasons}.", reasons=Listing(distinct)))
