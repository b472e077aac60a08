"""The processes that run users' code, so that it has every core, and can hang or crash without harm.

They are plain subprocesses: `multiprocessing` would run the caller's script again, and cannot stop one task.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from io import BufferedReader
from queue import Empty, SimpleQueue
from typing import Any, cast

import psutil

from quale_core.errors import Cancelled
from quale_core.jit.threads import usable_cores
from quale_core.worlds.own.code import Code, Fault, died, raised
from quale_core.worlds.own.host import Setup
from quale_core.worlds.own.rules import Beat

_SECONDS_BETWEEN_CHECKS = 0.02
_SECONDS_TO_STOP = 0.1  # after which a cancelled worker is killed
_DEFAULTS = {
    "OMP_NUM_THREADS": "1",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    "SDL_AUDIODRIVER": "dummy",
    "SDL_VIDEODRIVER": "dummy",
}


class _Worker:
    """It serves one `Code` for life, so that no module of one world or edition is left over for another."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_DEFAULTS | os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            process_group=0,  # Ctrl-C is for Quale, which then stops its workers
        )
        self._replies: SimpleQueue[bytes | str] = SimpleQueue()
        self._reader = threading.Thread(target=self._read, name="quale-worker", daemon=True)
        self._reader.start()
        _ALL.add(self)

    def ask(self, request: tuple[Any, ...], timeout: float, check: Callable[[], None]) -> Any:
        """If this raises, the worker has been released or stopped."""
        try:
            self._send(pickle.dumps((*request, timeout)))
            while (reply := self._wait(_SECONDS_BETWEEN_CHECKS)) is None:
                check()
            if isinstance(reply, str):
                check()
        except Cancelled:
            self._send(b"")
            self.release() if isinstance(self._wait(_SECONDS_TO_STOP), bytes) else self.stop()
            raise
        except BaseException:
            self.stop()
            raise
        if isinstance(reply, str):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_SECONDS_TO_STOP)
            self.stop()
            raise died(self.code, reply, self._process.returncode, timeout)
        return pickle.loads(reply)

    def release(self) -> None:
        with _LOCK:
            _IDLE.append(self)
            others = [worker for worker in _IDLE if worker.code != self.code][: -usable_cores()]
            for worker in others:
                _IDLE.remove(worker)
        for worker in others:
            worker.stop()

    def stop(self) -> None:
        """End it, and whatever the world has started."""
        with suppress(psutil.Error, OSError):
            if sys.platform == "win32":
                for child in psutil.Process(self._process.pid).children(recursive=True):
                    child.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        with suppress(OSError), self._process:
            self._process.kill()
            self._reader.join()
        self._process.wait()
        _ALL.discard(self)

    def _send(self, message: bytes) -> None:
        assert self._process.stdin
        with suppress(OSError):  # the reader reports its death
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()

    def _wait(self, seconds: float) -> bytes | str | None:
        with suppress(Empty):
            return self._replies.get(timeout=seconds)
        return None

    def _read(self) -> None:
        """Pass on each reply, and at last whatever else the worker said as it died."""
        line = cast(BufferedReader, self._process.stdout)
        with suppress(EOFError, pickle.UnpicklingError):
            while line.peek(1)[:1] == pickle.PROTO:
                self._replies.put(pickle.load(line))
        self._replies.put(line.read().decode(errors="replace"))


_LOCK = threading.Lock()
_ALL: set[_Worker] = set()
_IDLE: list[_Worker] = []
_in_process = False


def call[Argument, Result](
    task: Callable[[Setup, Argument, Beat], Result],
    setup: Setup,
    argument: Argument,
    timeout: float,
    check: Callable[[], None],
) -> Result:
    """Do one of `host`'s tasks in an idle worker, or in a new one. `check` raises `Cancelled` to stop it."""
    check()
    if _in_process:
        return _call_here(task, setup, argument, check)
    with _LOCK:
        if worker := next((each for each in reversed(_IDLE) if each.code == setup.code), None):
            _IDLE.remove(worker)
    worker = worker or _Worker(setup.code)
    reply = worker.ask((task, setup, argument), timeout, check)
    worker.release()
    if isinstance(reply, Fault):
        raise reply
    return cast(Result, reply)


def hire(code: Code, count: int) -> None:
    """Start workers side by side, ahead of need: each takes about a second."""
    for _ in range(0 if _in_process else count - sum(worker.code == code for worker in list(_ALL))):
        _Worker(code).release()


def _call_here[Result](task: Callable[..., Result], setup: Setup, argument: Any, check: Callable[[], None]) -> Result:
    try:
        with redirect_stdout(sys.stderr):
            return task(setup, argument, check)
    except Cancelled:
        raise
    except (Exception, SystemExit) as error:
        raise raised(setup.code, error) from error


def is_in_users_code(frame: Any) -> bool:
    """For a signal handler: whether raising would interrupt nothing but a world that runs in this process."""
    while frame and frame.f_code is not _call_here.__code__:
        frame = frame.f_back
    return frame is not None


@contextmanager
def in_this_process(wanted: bool = True) -> Iterator[None]:
    """Run users' code where a debugger can follow it, on one thread only. Nothing then stops a hang or a crash."""
    global _in_process
    before, _in_process = _in_process, wanted
    try:
        yield
    finally:
        _in_process = before


def dismiss_workers() -> None:
    """End the idle workers. Others start when they are needed."""
    with _LOCK:
        idle, _IDLE[:] = _IDLE[:], []
    for worker in idle:
        worker.stop()


@atexit.register
def _stop_all() -> None:
    for worker in list(_ALL):
        worker.stop()
