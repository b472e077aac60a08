"""The inside of a worker process: a task a line on standard input, and its news a line on standard output."""

import json
import os
import time
import traceback
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any

from quale_core.errors import Cancelled, QualeError
from quale_core.jit.threads import Crew
from quale_core.studies.judging import perform
from quale_core.studies.task import Task

_NEWS_EVERY_SECONDS = 0.2
_IDLE_SECONDS = 20


class Server:
    """The end of its input means stop. That covers Cancel and the death of its parent alike."""

    def __init__(self) -> None:
        # A user's world may print or read, and so may its children. None of that must touch these two.
        self._input, self._output = os.fdopen(os.dup(0), "rb", buffering=2**16), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._requests: SimpleQueue[bytes] = SimpleQueue()
        self._cancel = Event()
        self._told_at = 0.0

    def serve(self) -> None:
        Thread(target=self._listen, daemon=True).start()
        # Closing the output fails if the parent is dead and news is left over.
        with suppress(Cancelled, Empty, OSError), self._output:
            while request := self._requests.get(timeout=_IDLE_SECONDS):
                self._send(self._answer(**json.loads(request)))

    def _listen(self) -> None:
        for line in self._input:
            if line.endswith(b"\n"):
                self._requests.put(line)
        self._cancel.set()
        self._requests.put(b"")

    def _answer(self, task: object, path: str, threads: int) -> dict[str, Any]:
        self._told_at = 0.0
        try:
            with Crew(threads, self._cancel) as crew:
                return {"outcome": perform(Task.checked(task), Path(path), crew, self._tell).model_dump()}
        except Cancelled:
            raise
        except QualeError as error:
            return {"error": str(error)}
        except MemoryError:
            return {"error": "the machine ran out of memory. Run fewer jobs at once."}
        except Exception as error:
            traceback.print_exception(error)
            return {"error": f"something went wrong inside Quale: {error!r}."}

    def _tell(self, generations: int) -> None:
        if time.monotonic() - self._told_at > _NEWS_EVERY_SECONDS:
            self._told_at = time.monotonic()
            self._send({"generations": generations})

    def _send(self, news: dict[str, Any]) -> None:
        try:
            self._output.write(json.dumps(news).encode() + b"\n")
            self._output.flush()
        except OSError:
            raise Cancelled from None
