"""Names that the user gives to classes, pins and data sets."""

from collections.abc import Sequence

from engine.text.wording import printable


def clean_name(name: str) -> str:
    return " ".join(printable(name).split())


def unused_name(stem: str, taken: Sequence[str], first: int = 1) -> str:
    return next(
        name for n in range(first, first + len(taken) + 1) if (name := f"{stem} {n}") not in taken
    )


def free_name(name: str, taken: Sequence[str]) -> str:
    return unused_name(name, taken, first=2) if name in taken else name
