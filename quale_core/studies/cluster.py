"""Running a study's tasks on a Dask cluster. A task carries all that it needs, and brings its run's file back."""

import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import local
from typing import Any

from quale_core.errors import Cancelled, QualeError
from quale_core.studies.local import BEAT_SECONDS
from quale_core.studies.results import Results
from quale_core.studies.study import Trial
from quale_core.studies.task import Outcome, Task
from quale_core.studies.worker import Worker

_CONNECT_SECONDS = 5
_MOST_AT_ONCE = 2000
_THREAD = local()


@contextmanager
def connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise QualeError('the extra `cluster` is not installed. Add it with: pip install "dask[distributed]"') from None
    # Given no address, Dask would start a cluster of its own, and listen.
    if not address.strip():
        raise QualeError("the scheduler's address is empty. Give one such as tcp://127.0.0.1:8786.")
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False, direct_to_workers=False)
    except ValueError as error:
        raise QualeError(f"{address}: this is not an address such as tcp://127.0.0.1:8786 ({error}).") from None
    except (OSError, RuntimeError, TypeError) as error:
        cause = str(error).rstrip(".")
        raise QualeError(f"{address}: no Dask scheduler answers there ({cause}). Start `dask scheduler`.") from None
    # The client logs a traceback for each attempt to reach a scheduler that is gone.
    log = logging.getLogger("distributed.client")
    level = log.level
    log.setLevel(logging.CRITICAL)
    try:
        yield client
    finally:
        with suppress(OSError):
            client.close(timeout=_CONNECT_SECONDS)
        log.setLevel(level)


def run_on_cluster(
    client: Any, results: Results, trials: Sequence[Trial], jobs: int | None, beat: Callable[[], None]
) -> None:
    """Dask itself gives the tasks of a worker that dies to another. `jobs` caps how many it has at once."""
    waiting, sent = deque(trials), dict[Any, Trial]()
    ended: SimpleQueue[Any] = SimpleQueue()

    def check() -> None:
        beat()
        if client.status != "running":
            raise _lost()

    while waiting or sent:
        while waiting and len(sent) < (jobs or _MOST_AT_ONCE):
            check()
            trial = waiting.popleft()
            future = client.submit(perform_remotely, Task.of(results.study, trial).model_dump_json(), pure=False)
            sent[future] = trial
            future.add_done_callback(ended.put)
        check()
        try:
            future = ended.get(timeout=4 * BEAT_SECONDS)
        except Empty:
            results.notice = "" if _has_workers(client) else "The cluster has no workers. Waiting for one."
        else:
            _collect(future, sent.pop(future), results)
    results.notice = ""


def _has_workers(client: Any) -> bool:
    try:
        return bool(client.nthreads(callback_timeout=_CONNECT_SECONDS))
    except OSError, CancelledError:
        return True  # A scheduler that is only busy will answer later, and one that is lost shows in the status.


def _collect(future: Any, trial: Trial, results: Results) -> None:
    try:
        text, run = future.result()
        outcome = Outcome.model_validate_json(text)
        results.folder.keep(trial, outcome, run)
        results.outcomes[trial] = outcome
    except CancelledError, OSError:
        raise _lost() from None
    except QualeError as error:
        results.failures[trial] = str(error)
    except Exception as error:
        results.failures[trial] = f"the cluster could not run it: {error!r}. Is Quale installed on every worker?"
    finally:
        future.release()


def _lost() -> QualeError:
    return QualeError("the scheduler was lost. The finished runs are kept: start the study again to go on.")


def perform_remotely(task: str) -> tuple[str, bytes]:
    """On a Dask worker. The run is in a child process, as it is locally, which the thread keeps for its next task."""
    from distributed import get_worker

    host = get_worker()
    state = host.state.tasks[host.get_current_task()]

    def stop_if_unwanted(_: int) -> None:
        if state.state == "cancelled" or host.status.name in ("closing", "closed"):
            raise Cancelled

    worker: Worker = vars(_THREAD).setdefault("worker", Worker())
    with TemporaryDirectory(dir=host.local_directory) as folder:
        path = Path(folder) / "run.quale"
        try:
            outcome = worker.perform(Task.model_validate_json(task), path, stop_if_unwanted)
        except Cancelled:
            worker.reap()
            raise
        return outcome.model_dump_json(), path.read_bytes() if path.exists() else b""
