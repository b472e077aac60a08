"""Running kernels on several threads, in slices short enough to cancel between."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import Empty, SimpleQueue
from threading import Event
from typing import Self

import psutil

from quale_core.errors import Cancelled


def usable_cores() -> int:
    process = psutil.Process()
    # macOS has no notion of affinity.
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count() or 1


class Crew:
    """The calling thread and `threads - 1` more. Setting `cancel` stops them at their next check."""

    def __init__(self, threads: int = 1, cancel: Event | None = None) -> None:
        self.threads = threads
        self.cancel = cancel or Event()
        self._pool = ThreadPoolExecutor(max(threads - 1, 1), thread_name_prefix="quale-crew")

    def check(self) -> None:
        if self.cancel.is_set():
            raise Cancelled

    def share[Job](self, work: Callable[[Job], None], jobs: Sequence[Job]) -> None:
        """Do every job, on whichever thread is free. One job alone never leaves the calling thread."""
        waiting: SimpleQueue[Job] = SimpleQueue()
        failed = Event()
        for job in jobs:
            waiting.put(job)

        def drain() -> None:
            while not failed.is_set():
                self.check()
                try:
                    job = waiting.get_nowait()
                except Empty:
                    return
                try:
                    work(job)
                except BaseException:
                    failed.set()
                    raise

        others = [self._pool.submit(drain) for _ in range(min(self.threads, len(jobs)) - 1)]
        drain()
        for other in others:
            if not other.cancel():
                other.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.shutdown()
