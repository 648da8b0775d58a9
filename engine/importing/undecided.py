"""Which predictions are no class, but a case left undecided."""

from collections.abc import Iterable

from engine.data.notices import NOTICES
from engine.data.spelling import is_missing, loose_key, tidy
from engine.importing.choices import Choices
from engine.importing.labels import find_label
from engine.importing.words.names import is_undecided
from engine.text import Message
from engine.text.messages import quoted


def undecided_among(predicted: Iterable[str], classes: Iterable[str], choices: Choices) -> set[str]:
    """The spellings that the user named, missing ones, and usual words that are not among `classes`."""
    relabel = choices.relabel | choices.relabel_predicted
    named = set(map(loose_key, choices.undecided))
    kept = set(map(loose_key, choices.keep_words)) - {""}
    actual = {
        loose_key(_mapped(each, choices.relabel | choices.relabel_actual)) for each in classes
    }

    def is_no_class(spelling: str) -> bool:
        label = _mapped(spelling, relabel)
        key = loose_key(label)
        if key in named:
            return True
        return key not in kept and key not in actual and (is_missing(label) or is_undecided(label))

    return set(filter(is_no_class, predicted))


def undecided_words(spellings: Iterable[str]) -> tuple[str, ...]:
    """To show to the user: each once, and none that only stands for a blank."""
    words = {loose_key(each): tidy(each) for each in sorted(spellings) if not is_missing(each)}
    return tuple(words.values())


def undecided_notices(words: tuple[str, ...], choices: Choices) -> list[Message]:
    notices = [NOTICES["undecided"].fill(labels=quoted(words))] if words else []
    if absent := absent_words(words, choices):
        notices.append(NOTICES["nothing_undecided"].fill(labels=quoted(absent)))
    return notices


def absent_words(words: tuple[str, ...], choices: Choices) -> list[str]:
    """Those that the user named as undecided, and that no prediction has."""
    read = [_mapped(word, choices.relabel | choices.relabel_predicted) for word in words]
    return [w for w in choices.undecided if not is_missing(w) and find_label(w, read) is None]


def _mapped(spelling: str, relabel: dict[str, str]) -> str:
    place = find_label(spelling, old := list(relabel))
    return spelling if place is None else relabel[old[place]]
