"""Long work, off the GUI thread."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from engine.system.progress import Cancelled, Progress
from engine.text import Message
from engine.text.errors import InputError

T = TypeVar("T")

_THREADS = ThreadPoolExecutor(max_workers=8, thread_name_prefix="fourfold")


@dataclass
class Job:
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    failed: Callable[[Message], object] | None
    title: Message | None
    progress: Progress = field(default_factory=Progress)
    asked_at: float = field(default_factory=time.monotonic)
    future: "Future[Any] | None" = None


class Lane(QObject):
    """Runs one job at a time. The latest wins, unless the lane is a queue.

    Jobs are polled, not signalled, so no worker ever touches a Qt object that may be gone.
    """

    ticked = Signal()
    refused = Signal(object)

    def __init__(self, parent: QObject, queue: bool = False) -> None:
        super().__init__(parent)
        self.jobs: list[Job] = []
        self._is_queue = queue
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._poll)

    def start(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        title: Message | None = None,
        failed: Callable[[Message], object] | None = None,
    ) -> None:
        if not self._is_queue:
            self.cancel()
        self.jobs.append(Job(work, done, failed, title))
        self._begin()

    def cancel(self) -> None:
        del self.jobs[1:]
        for job in self.jobs:
            job.progress.cancel()

    def stop(self) -> None:
        """Cancels, and waits until the job has let go of its files."""
        self.cancel()
        for job in self.jobs:
            if job.future:
                job.future.exception()
        self.jobs.clear()

    def _begin(self) -> None:
        if not self.jobs:
            self._timer.stop()
        elif self.jobs[0].future is None:
            self.jobs[0].future = _THREADS.submit(self.jobs[0].progress.run, self.jobs[0].work)
            self._timer.start()

    def _poll(self) -> None:
        finished = self.jobs and self.jobs[0].future and self.jobs[0].future.done()
        job = self.jobs.pop(0) if finished else None
        self._begin()
        self.ticked.emit()
        # A queue writes files: one that was cancelled too late has still been written.
        if job is None or job.future is None or (job.progress.cancelled and not self._is_queue):
            return
        try:
            result = job.future.result()
        except Cancelled:
            return
        except InputError as error:
            (job.failed or self.refused.emit)(error.message)
        else:
            job.done(result)
