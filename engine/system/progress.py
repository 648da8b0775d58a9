"""How long work reports itself and is stopped."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")


class Cancelled(Exception):
    """The user stopped the work."""


class Progress:
    """It is written by the working thread and polled by the one that shows it."""

    def __init__(self) -> None:
        self.share: float | None = None
        self.cancelled = False
        self._interrupt: Callable[[], None] | None = None

    def step(self, share: float | None = None) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share

    def cancel(self) -> None:
        self.cancelled = True
        if interrupt := self._interrupt:
            interrupt()

    def run(self, work: Callable[["Progress"], T]) -> T:
        """Within the work, `running()` gives this progress."""
        token = _running.set(self)
        try:
            return work(self)
        finally:
            _running.reset(token)

    @contextmanager
    def interrupted_by(self, interrupt: Callable[[], None]) -> Iterator[None]:
        """Lets a cancel reach into a library call that takes no steps."""
        self._interrupt = interrupt
        try:
            self.step()
            yield
        finally:
            self._interrupt = None


_running: ContextVar[Progress] = ContextVar("running")


def running() -> Progress:
    """Returns that of the job under way. An edit takes none, but may have to read a column."""
    return _running.get(Progress())
