"""Turns the spellings found in the label columns into classes, and reports every merge."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from engine.data.record import Merge
from engine.data.spelling import is_number, label_key, loose_key, natural_order, tidy
from engine.importing.choices import Choices, Question
from engine.importing.words.conventions import conventional_positive
from engine.text import Message, msg
from engine.text.messages import quoted


@dataclass(frozen=True)
class Labelling:
    label_of: dict[str, str]  # For each spelling.
    found: tuple[str, ...]  # Before the user's own mapping.
    merges: tuple[Merge, ...]
    notices: tuple[Message, ...]

    @property
    def labels(self) -> list[str]:
        return sorted(set(self.label_of.values()), key=natural_order)


def settle_labels(
    columns: Sequence[Counter[str]], choices: Choices, unwrap: Callable[[str], str] = str
) -> Labelling:
    """`columns` counts each spelling: the actual column first, then any predicted ones."""
    times: Counter[str] = Counter()
    for column in columns:
        times.update(column)
    keys_in = [{label_key(unwrap(spelling)) for spelling in column} for column in columns]
    families: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for spelling in sorted(times, key=lambda each: (-times[each], each not in columns[0], each)):
        families[loose_key(unwrap(spelling))][label_key(unwrap(spelling))].append(spelling)

    groups: list[list[str]] = []
    twins: list[str] = []
    pairs = 0
    for loose, family in families.items():
        if len(family) > 1 and _kept_apart(loose, family, keys_in, choices):
            groups += family.values()
            twins += family
            pairs += 1
        else:
            together = [spelling for spellings in family.values() for spelling in spellings]
            groups.append(sorted(together, key=lambda each: (each not in columns[0], -times[each])))
    if pairs > 1 and choices.letter_case is None:
        question = msg(
            "Some labels differ only in letter case: {labels}. Say whether they are the same classes.",
            labels=quoted(twins),
        )
        raise Question(question, "letter_case")

    label_of: dict[str, str] = {}
    merges = []
    for group in groups:
        name = _name([unwrap(spelling) for spelling in group])
        if name in choices.separate:
            label_of |= {spelling: spelling for spelling in group}
            continue
        label_of |= dict.fromkeys(group, name)
        if len(group) > 1:
            merges.append(Merge(name, tuple(group)))
    found = tuple(sorted(set(label_of.values()), key=natural_order))
    mapped = _by_hand(found, choices.relabel)
    merges += [
        Merge(new, tuple(old for old in found if mapped[old] == new))
        for new in dict.fromkeys(new for old, new in mapped.items() if new != old)
    ]
    kept = msg("These labels differ only in letter case and were kept apart: {labels}.")
    return Labelling(
        {spelling: mapped[label] for spelling, label in label_of.items()},
        found,
        tuple(merges),
        (kept.fill(labels=quoted(twins)),) if twins else (),
    )


def find_label(wanted: str, labels: Sequence[str]) -> int | None:
    keys: tuple[Callable[[str], str], ...] = (str, label_key, loose_key)
    for key in keys:
        for index, label in enumerate(labels):
            if key(label) == key(wanted):
                return index
    return None


def named_class(wanted: str, labels: Sequence[str], choice: str) -> int:
    index = find_label(wanted, labels)
    if index is None:
        message = msg(
            "There is no class “{label}”. The classes are {labels}.",
            label=wanted,
            labels=quoted(list(labels)),
        )
        raise Question(message, choice)
    return index


@dataclass(frozen=True)
class Positive:
    index: int | None
    notice: Message | None = None
    is_guess: bool = False  # No convention backs it, so the window asks.


def choose_positive(labels: Sequence[str], sizes: Sequence[int], named: str | None) -> Positive:
    if named is not None:
        return Positive(named_class(named, labels, "positive"))
    if len(labels) > 2:
        return Positive(None)
    index = conventional_positive(labels)
    if index is not None:
        notice = msg("The positive class is “{label}”, by convention.", label=labels[index])
        return Positive(index, notice)
    index = int(sizes[1] <= sizes[0])
    if sizes[0] == sizes[1]:
        notice = msg("The positive class is taken to be “{label}”; the two are equally common.")
    else:
        notice = msg("The positive class is taken to be “{label}”, the rarer one.")
    return Positive(index, notice.fill(label=labels[index]), is_guess=True)


def _kept_apart(
    loose: str, family: Iterable[str], keys_in: list[set[str]], choices: Choices
) -> bool:
    if choices.letter_case:
        return choices.letter_case == "keep"
    if len(loose) == 1 and loose.isalpha():
        return True
    return len(keys_in) > 1 and all(key in keys_in[0] and key in keys_in[1] for key in family)


def _name(spellings: list[str]) -> str:
    shown = [tidy(spelling) for spelling in spellings]
    numbers = [text for text in shown if is_number(text)]
    if not numbers:
        return shown[0]
    # A code such as 007 keeps its zeros; 1.0 and １ are shown as 1.
    plain = (
        len(set(numbers)) == 1
        and numbers[0].isascii()
        and not re.search(r"[.,]0*$|\de[-+]", numbers[0], re.I)
    )
    return numbers[0] if plain else label_key(numbers[0])


def _by_hand(found: Sequence[str], relabel: dict[str, str]) -> dict[str, str]:
    mapped = {label: label for label in found}
    for old, new in relabel.items():
        source, target = find_label(old, found), find_label(new, found)
        if source is not None and tidy(new):
            same = target is None or target == source
            mapped[found[source]] = tidy(new) if same else found[target or 0]
    return mapped
