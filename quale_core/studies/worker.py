"""A process that does one task after another.

It is a plain child, not one of a pool: it may have children of its own, its death costs only the run that it had,
and it stops and saves when its parent is killed.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock

from quale_core.errors import Cancelled, QualeError
from quale_core.studies.task import Outcome, Task

# Ctrl-C reaches the whole process group, and it is for the parent to act on.
_PROGRAM = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN);"
    "from quale_core.studies.serving import Server; Server().serve()"
)
_ATTEMPTS = 3
_SECONDS_TO_SAVE = 10


class Worker:
    def __init__(self, threads: int = 1) -> None:
        self._threads = threads
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = Lock()
        self._stopped = False
        self._has_spoken = False

    def perform(self, task: Task, path: Path, tell: Callable[[int], None]) -> Outcome:
        """A process that dies is replaced, and the new one goes on from what the run's file has."""
        request = json.dumps({"task": task.model_dump(), "path": str(path), "threads": self._threads})
        for _ in range(_ATTEMPTS):
            process = self._started()
            assert process.stdin and process.stdout
            with suppress(OSError, ValueError):  # it has died, or was stopped
                process.stdin.write(request.encode() + b"\n")
                process.stdin.flush()
            while (line := process.stdout.readline()).endswith(b"\n"):
                self._has_spoken = True
                match json.loads(line):
                    case {"generations": generations}:
                        tell(generations)
                    case {"outcome": outcome}:
                        return Outcome.checked(outcome)
                    case {"error": error}:
                        raise QualeError(error)
            self.reap()
        raise QualeError(f"its process died {_ATTEMPTS} times, last with code {process.returncode}. Is memory short?")

    def stop(self) -> None:
        """From any thread: have the run saved and the process end. One that is still starting has nothing to save."""
        with self._lock:
            self._stopped = True
            if self._process and not self._has_spoken:
                self._process.kill()
            self._hang_up()

    def wait(self) -> None:
        """After `stop`."""
        if process := self._process:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_SAVE)
            process.kill()
            process.wait()

    def reap(self) -> None:
        """From the thread that performs: end the process, so that the next task gets a new one."""
        with self._lock:
            self._hang_up()
        self.wait()
        if self._process and self._process.stdout:
            self._process.stdout.close()
        self._process = None

    def _hang_up(self) -> None:
        if self._process and self._process.stdin:
            with suppress(OSError):
                self._process.stdin.close()

    def _started(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._stopped:
                raise Cancelled
            if not self._process:
                command = [sys.executable, "-P", "-c", _PROGRAM]
                self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
                self._has_spoken = False
            return self._process
