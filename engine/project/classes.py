"""The user's classes, and the labels in the data that each stands for."""

from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

from msgspec import Struct

from engine.data.matrix import MAX_CLASSES
from engine.text.typed_numbers import parse_decimal

AmountT = TypeVar("AmountT", int, float)


class Class(Struct, frozen=True):
    name: str
    members: tuple[str, ...] = ()
    rank: int | None = None  # Its place in an order that the user set, whatever the order shown.

    @property
    def is_as_imported(self) -> bool:
        return self.members == (self.name,)


class Classes(Struct, frozen=True):
    items: tuple[Class, ...] = ()
    positive: int | None = None  # With more than two classes, the one studied against the rest.

    @classmethod
    def of_labels(cls, labels: Iterable[str], positive: int | None) -> "Classes":
        return cls(tuple(Class(label, (label,)) for label in labels), positive)

    @classmethod
    def studying(cls, items: Iterable[Class], *wanted: Class | None) -> "Classes":
        """The first of `wanted` that is among the items is positive. One of two always is."""
        kept = tuple(items)
        positive = next((kept.index(each) for each in wanted if each in kept), None)
        return cls(kept, 0 if positive is None and len(kept) == 2 else positive)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.items)

    @property
    def studied(self) -> Class | None:
        return None if self.positive is None else self.items[self.positive]

    @property
    def against_rest(self) -> bool:
        return len(self.items) > 2 and self.positive is not None

    @property
    def names_in_view(self) -> tuple[str, ...]:
        """Returns the names of the rows and columns of the matrix in view."""
        if self.studied and self.against_rest:
            return self.studied.name, rest_label(self.studied.name)
        return self.names

    @property
    def positive_in_view(self) -> int | None:
        return 0 if self.against_rest else self.positive

    @property
    def members(self) -> set[str]:
        return {member for each in self.items for member in each.members}

    @property
    def is_ranked(self) -> bool:
        return all(each.rank is not None for each in self.items)

    @property
    def order(self) -> tuple[int, ...] | None:
        """Returns the classes from lowest to highest: as the user set them, or else as numbers."""
        places = range(len(self.items))
        if self.is_ranked:
            return tuple(sorted(places, key=lambda index: self.items[index].rank or 0))
        numbers = [_numbers(each.name, each.members) for each in self.items]
        if not all(numbers):
            return None
        order = tuple(sorted(places, key=numbers.__getitem__))
        return order if all(numbers[a][-1] < numbers[b][0] for a, b in pairwise(order)) else None

    def folded(self, by_class: tuple[AmountT, ...]) -> tuple[AmountT, ...]:
        """Returns a count for each class, as one for each row of the matrix in view."""
        if self.positive is None or not self.against_rest:
            return by_class
        return by_class[self.positive], sum(
            by_class[: self.positive] + by_class[self.positive + 1 :]
        )

    def without_data(self) -> "Classes":
        """Returns the classes for counts that stand alone. They keep their order."""
        ranks = {index: rank for rank, index in enumerate(self.order or ())}
        items = (Class(each.name, rank=ranks.get(i)) for i, each in enumerate(self.items))
        return Classes(tuple(items), self.positive)

    def holding(self, label: str) -> Class | None:
        return next((each for each in self.items if label in each.members), None)


def rest_label(label: str) -> str:
    return f"≠ {label}"


@lru_cache(maxsize=2 * MAX_CLASSES)
def _numbers(name: str, members: tuple[str, ...]) -> tuple[Decimal, ...]:
    """Returns those that a class stands for, in rising order. Empty for a word."""
    for words in ((name,), members):
        numbers = [number for number in map(parse_decimal, words) if number is not None]
        if len(numbers) == len(words):
            return tuple(sorted(numbers))
    return ()
