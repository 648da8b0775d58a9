"""Values worked out on first use."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Generic, TypeVar, cast
from weakref import WeakKeyDictionary

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


class lazy(Generic[T]):
    """It is `cached_property` without Python 3.11's class-wide lock, where a worker can stall the window."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute

    def __get__(self, instance: object, owner: type | None = None) -> T:
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value


def kept(compute: F) -> F:
    """Keeps each answer for as long as the first argument lives. An answer must not refer to it."""
    answers: WeakKeyDictionary[Any, dict[Hashable, Any]] = WeakKeyDictionary()

    @wraps(compute)
    def answer(owner: object, *others: Hashable) -> Any:
        known = answers.setdefault(owner, {})
        if others not in known:
            known[others] = compute(owner, *others)
        return known[others]

    return cast(F, answer)


class Memo:
    """Keeps the most recent answers. Two threads may both work one out, but neither waits."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._answers: dict[Hashable, Any] = {}

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        answer = self._answers.get(key)
        if answer is None:
            answer = compute()
        self._answers.pop(key, None)
        self._answers[key] = answer
        for stale in list(self._answers)[: -self._size]:
            self._answers.pop(stale, None)
        return cast(T, answer)
