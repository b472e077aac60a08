"""Timing: by the wall, by the processor time of this process with its workers, and beside a peer."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psutil

_REPEATS = 5


def around_peer[Result](ours: Callable[[], Result], theirs: Callable[[], Result]) -> tuple[list[Result], Result]:
    """Quale's time is short enough for a busy moment to skew it, so it is taken often, before and after the peer's."""
    before = [ours() for _ in range(_REPEATS)]
    peer = theirs()
    return before + [ours() for _ in range(_REPEATS)], peer


def _processor_seconds() -> float:
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:4]) for process in processes)


class Clock:
    def __init__(self) -> None:
        self.wall = self.processor = 0.0

    @contextmanager
    def running(self) -> Iterator[None]:
        processor, wall = _processor_seconds(), time.perf_counter()
        yield
        self.wall += time.perf_counter() - wall
        self.processor += _processor_seconds() - processor
