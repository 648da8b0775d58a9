"""How many cases there are, and what became of them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CaseCount:
    """Every number is of cases, not rows. Each tuple has one for each actual class in view."""

    decided: tuple[int, ...]
    undecided: tuple[int, ...]  # The model chose to defer these.
    unanswered: tuple[int, ...]  # Its output for these is blank.
    left_out: tuple[int, ...]  # On import, and so before any filter.
    left_out_without_class: int = 0
    filtered_out: int = 0

    @property
    def all(self) -> tuple[int, ...]:
        """Returns the cases in view."""
        return tuple(map(sum, zip(self.decided, self.undecided, self.unanswered, strict=True)))

    @property
    def answered(self) -> tuple[int, ...]:
        return tuple(map(sum, zip(self.decided, self.undecided, strict=True)))

    @property
    def total(self) -> int:
        return sum(self.decided) + sum(self.undecided) + sum(self.unanswered)

    @property
    def total_left_out(self) -> int:
        return sum(self.left_out) + self.left_out_without_class

    @property
    def in_dataset(self) -> int:
        return self.total + self.filtered_out

    @property
    def in_file(self) -> int:
        return self.in_dataset + self.total_left_out
