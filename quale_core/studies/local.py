"""Running a study's tasks on this machine."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial

from quale_core.errors import Cancelled, QualeError
from quale_core.jit.threads import usable_cores
from quale_core.studies.results import Results
from quale_core.studies.study import Trial
from quale_core.studies.task import Task
from quale_core.studies.worker import Worker

BEAT_SECONDS = 0.05


def run_locally(results: Results, trials: Sequence[Trial], jobs: int, beat: Callable[[], None]) -> None:
    """`beat` is called many times a second, and raises to stop the work. Spare cores go to the runs as threads."""
    waiting, folder = deque(trials), results.folder
    workers = [Worker(max(min(jobs, usable_cores()) // len(trials), 1)) for _ in range(min(jobs, len(trials)))]

    def attend(worker: Worker) -> None:
        with suppress(Cancelled):
            while trial := _next(waiting):
                results.running[trial] = 0
                try:
                    tell = partial(results.running.__setitem__, trial)
                    outcome = worker.perform(Task.of(folder.study, trial), folder.run_path(trial), tell)
                    folder.keep(trial, outcome)
                    results.outcomes[trial] = outcome
                except QualeError as error:
                    results.failures[trial] = str(error)
                finally:
                    del results.running[trial]
        worker.reap()

    with ThreadPoolExecutor(len(workers), thread_name_prefix="quale-study") as threads:
        try:
            busy = {threads.submit(attend, worker) for worker in workers}
            while busy:
                beat()
                ended, busy = wait(busy, BEAT_SECONDS, FIRST_EXCEPTION)
                for each in ended:
                    each.result()
        finally:
            for worker in workers:
                worker.stop()
            for worker in workers:
                worker.wait()


def _next(waiting: deque[Trial]) -> Trial | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None
