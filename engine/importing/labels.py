"""Turns the spellings found in the label columns into classes, and reports every merge."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from engine.data.notices import NOTICES
from engine.data.record import Merge
from engine.data.spelling import is_number, label_key, loose_key, natural_order, tidy
from engine.importing.choices import Choices, Question
from engine.importing.words.conventions import conventional_positive, counterpart, is_negative_word
from engine.project.classes import rest_label
from engine.text import Message, msg
from engine.text.messages import quoted
from engine.text.typed_numbers import plain_digits

ACTUAL, PREDICTED = 0, 1

_SLIPS = 2  # A spelling that comes more often than this may be meant.


@dataclass(frozen=True)
class Labelling:
    """Each pair is for the actual side, then the predicted."""

    label_of: tuple[dict[str, str], dict[str, str]]  # For each spelling.
    name_of: dict[str, str]  # Each spelling's label before the user's own mapping.
    spelling_merges: tuple[Merge, ...]
    mapped_merges: tuple[Merge, ...]
    notices: tuple[Message, ...]
    against_negative: str | None = None  # The class that all but the user's negative ones became.

    @property
    def found(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return tuple(self.read_as(ACTUAL)), tuple(self.read_as(PREDICTED))

    def read_as(self, side: int) -> dict[str, str]:
        """Maps from each label as it was found to its class."""
        classes = {self.name_of[spelling]: label for spelling, label in self.label_of[side].items()}
        return {name: classes[name] for name in sorted(classes, key=natural_order)}

    def class_named(self, name: str | None) -> str | None:
        """A class may still go by a name that was mapped to it."""
        if name is None or find_label(name, self.labels) is not None:
            return name
        read_as = self.read_as(PREDICTED) | self.read_as(ACTUAL)
        place = find_label(name, found := list(read_as))
        return name if place is None else read_as[found[place]]

    def labels_on(self, side: int) -> list[str]:
        return sorted(set(self.label_of[side].values()), key=natural_order)

    @property
    def labels(self) -> list[str]:
        return sorted({*self.labels_on(ACTUAL), *self.labels_on(PREDICTED)}, key=natural_order)


def settle_labels(actual: Counter[str], predicted: Counter[str], choices: Choices) -> Labelling:
    """Settles the classes from how often each spelling occurs on each side."""
    groups, twins = _spelling_groups(actual, predicted, choices)
    name_of: dict[str, str] = {}
    merges = []
    for group in groups:
        name = _name(group)
        if any(find_label(word, group) is not None for word in choices.separate):
            name_of |= {spelling: spelling for spelling in group}
            continue
        name_of |= dict.fromkeys(group, name)
        if len(group) > 1:
            merges.append(Merge(name, tuple(group)))
    everything = sorted(set(name_of.values()), key=natural_order)
    shared = _by_hand(everything, choices.relabel)
    mapped = [
        Merge(new, tuple(old for old in everything if shared.get(old, old) == new))
        for new in dict.fromkeys(new for old, new in shared.items() if new != old)
    ]
    notices = []
    if twins:
        kept = NOTICES["case_kept"]
        notices.append(kept.fill(labels=quoted(twins)))
    label_of = []
    for spellings, relabel, notice in (
        (actual, choices.relabel_actual, NOTICES["actual_mapped"]),
        (predicted, choices.relabel_predicted, NOTICES["prediction_mapped"]),
    ):
        own = _by_hand(everything, relabel)
        label_of.append({s: (shared | own).get(name_of[s], name_of[s]) for s in spellings})
        notices += [notice.fill(old=old, new=new) for old, new in own.items() if old != new]
    labelling = Labelling(
        (label_of[0], label_of[1]), name_of, tuple(merges), tuple(mapped), tuple(notices)
    )
    return _against_negative(labelling, choices) if choices.negative else labelling


def _against_negative(labelling: Labelling, choices: Choices) -> Labelling:
    """The positive class has one name, whichever kinds of it a file happens to have."""
    negatives, labels = set(map(loose_key, choices.negative)), labelling.labels
    place = find_label(choices.negative[0], labels)
    negative = choices.negative[0] if place is None else labels[place]
    positive = counterpart(negative) or rest_label(negative)
    if choices.positive and loose_key(choices.positive) not in negatives:
        positive = choices.positive
    known = {loose_key(label) for label in labelling.labels_on(ACTUAL)}
    ignored = set(map(loose_key, choices.ignore))

    def class_of(label: str) -> str:
        key = loose_key(label)
        # A model may say OK where the truth says good.
        is_negative = key in negatives or (
            key not in known and (is_negative_word(key) or key == "0")
        )
        return label if key in ignored else negative if is_negative else positive

    actual, predicted = (
        {s: class_of(each) for s, each in side.items()} for side in labelling.label_of
    )
    notice = NOTICES["against_negative"].fill(labels=quoted(choices.negative), positive=positive)
    notices = (*labelling.notices, notice)
    return replace(
        labelling, label_of=(actual, predicted), notices=notices, against_negative=positive
    )


def _spelling_groups(
    actual: Counter[str], predicted: Counter[str], choices: Choices
) -> tuple[list[list[str]], list[str]]:
    """Returns the spellings of each label, the one to show first.

    Also the twins that were kept apart.
    """
    times = actual + predicted
    families: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for spelling in sorted(times, key=lambda each: (each not in actual, -times[each], each)):
        families[loose_key(spelling)][_form(spelling)].append(spelling)
    letters = [key for key, forms in families.items() if len(forms) > 1 and _is_letter(key)]
    groups: list[list[str]] = []
    twins: list[str] = []
    doubtful: list[str] = []
    for key, forms in families.items():
        together = [spelling for spellings in forms.values() for spelling in spellings]
        is_settled = choices.letter_case or any(
            find_label(word, together) is not None for word in (*choices.separate, *choices.relabel)
        )
        is_meant = len(forms) > 1 and any(
            _are_meant(key, forms, side) for side in (actual, predicted)
        )
        if not is_settled and (len(letters) > 1 if key in letters else is_meant):
            doubtful += forms
        if len(forms) > 1 and (choices.letter_case or ("keep" if key in letters else "")) == "keep":
            groups += forms.values()
            twins += [] if is_number(key) else forms
        else:
            groups.append(together)
    if doubtful:
        question = msg(
            "Some labels differ only in letter case or in how a number is written, and are too common to be slips: {labels}. Say whether they are the same classes.",
            labels=quoted(doubtful),
        )
        raise Question(question, "letter_case")
    return groups, twins


def _form(spelling: str) -> str:
    """Returns a key that is equal for spellings that cannot be told apart on purpose. 1.1 and 1.10
    can, and 1 and 01.
    """
    text = plain_digits(tidy(spelling))
    return text if re.fullmatch(r"\d+\.\d*[1-9]0+|0\d+", text) else label_key(spelling)


def _is_letter(key: str) -> bool:
    return len(key) == 1 and key.isalpha()


def _are_meant(key: str, forms: dict[str, list[str]], side: Counter[str]) -> bool:
    """Whether one column has two forms of a label, and neither is plainly a slip."""
    if counterpart(key) and not is_number(key):
        return False  # Yes and yes never differ.
    counts = sorted(sum(side[spelling] for spelling in each) for each in forms.values())
    rarer, commoner = counts[-2:]
    return (rarer > _SLIPS and rarer > commoner / 10) or rarer == commoner > 1


def ignored_spellings(labelling: Labelling, choices: Choices) -> set[str]:
    """Returns those of the actual classes that the user leaves out, named as found or as mapped."""
    label_of = labelling.label_of[ACTUAL]
    spellings = list(label_of)
    ignored: set[str] = set()
    for word in choices.ignore:
        place = find_label(word, spellings)
        if place is None:
            labels = labelling.labels_on(ACTUAL)
            if (place := find_label(word, labels)) is not None:
                ignored |= {each for each in spellings if label_of[each] == labels[place]}
        else:
            named = spellings[place]
            alike = (each for each in spellings if loose_key(each) == loose_key(named))
            ignored |= {each for each in alike if label_of[each] == label_of[named]}
    return ignored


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
        notice = NOTICES["positive_by_convention"].fill(label=labels[index])
        return Positive(index, notice)
    index = int(sizes[1] <= sizes[0])
    notice = NOTICES["positive_of_equals" if sizes[0] == sizes[1] else "positive_is_rarer"]
    return Positive(index, notice.fill(label=labels[index]), is_guess=True)


def _name(spellings: list[str]) -> str:
    shown = [tidy(spelling) for spelling in spellings]
    numbers = [text for text in shown if is_number(text)]
    if not numbers:
        return shown[0]
    # A code such as 007 or 1.10 keeps its zeros; 1.0 and １ are shown as 1.
    plain = (
        len(set(numbers)) == 1
        and numbers[0].isascii()
        and not re.search(r"[.,]0*$|\de[-+]", numbers[0], re.I)
    )
    return numbers[0] if plain else label_key(numbers[0])


def _by_hand(found: Sequence[str], relabel: dict[str, str]) -> dict[str, str]:
    """Returns the user's mapping, in the labels' own spellings."""
    mapped = {}
    for old, new in relabel.items():
        source, target = find_label(old, found), find_label(new, found)
        if source is not None and tidy(new):
            is_new = target is None or target == source
            mapped[found[source]] = tidy(new) if is_new else found[target or 0]
    return mapped
