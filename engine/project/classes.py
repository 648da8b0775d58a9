"""The user's classes, and the labels in the data that each stands for."""

from collections.abc import Iterable

from msgspec import Struct


class Class(Struct, frozen=True):
    name: str
    members: tuple[str, ...] = ()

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
        """Of the rows and columns of the matrix in view."""
        if self.studied and self.against_rest:
            return self.studied.name, rest_label(self.studied.name)
        return self.names

    @property
    def positive_in_view(self) -> int | None:
        return 0 if self.against_rest else self.positive

    @property
    def members(self) -> set[str]:
        return {member for each in self.items for member in each.members}

    def holding(self, label: str) -> Class | None:
        return next((each for each in self.items if label in each.members), None)


def rest_label(label: str) -> str:
    return f"≠ {label}"
