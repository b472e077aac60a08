"""Wall time, and the processor time of this process with its workers."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil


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
