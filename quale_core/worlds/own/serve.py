"""A worker process. Its standard input and output are the line to Quale, so what a world prints goes to stderr.

Each message is a pickled `bytes`, itself a pickle, so that a broken one leaves the line in order. An empty one cancels.
"""

import faulthandler
import os
import pickle
import sys
import threading
import time
from queue import SimpleQueue
from typing import BinaryIO

import psutil

from quale_core.worlds.own import host
from quale_core.worlds.own.code import raised

_SECONDS_BETWEEN_BEATS = 0.1


class _Stopped(BaseException):
    """No `except Exception` of the user's catches it."""


class _Watchdog:
    """`faulthandler` needs no GIL, so it can report a hang even in compiled code, and then end the process."""

    def __init__(self, replies: BinaryIO) -> None:
        self.cancelled = False
        self._replies, self._timeout, self._due = replies, 0.0, 0.0
        faulthandler.enable(replies)

    def start(self, timeout: float) -> None:
        self._timeout, self._due = timeout, 0.0
        self.beat()

    def beat(self) -> None:
        if self.cancelled:
            raise _Stopped
        if (now := time.monotonic()) >= self._due:
            self._due = now + _SECONDS_BETWEEN_BEATS
            faulthandler.dump_traceback_later(self._timeout + _SECONDS_BETWEEN_BEATS, file=self._replies, exit=True)


def _listen(line: BinaryIO, requests: SimpleQueue[bytes], watchdog: _Watchdog) -> None:
    try:
        while True:
            message = pickle.load(line)
            watchdog.cancelled = not message
            if message:
                requests.put(message)
    finally:
        # Quale is gone.
        try:
            for child in psutil.Process().children(recursive=True):
                child.kill()
        finally:
            os._exit(0)


def serve() -> None:
    line, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if sys.platform != "win32":
        # A fork that kept the line open would hide this process's death.
        os.register_at_fork(after_in_child=lambda: os.dup2(nothing, replies.fileno()))
    requests: SimpleQueue[bytes] = SimpleQueue()
    watchdog = _Watchdog(replies)
    threading.Thread(target=_listen, args=(line, requests, watchdog), daemon=True).start()
    while True:
        task, setup, argument, timeout = pickle.loads(requests.get())
        if task is host.play:
            host.load_kernels()  # Quale's own time does not count toward the timeout
        try:
            watchdog.start(timeout)
            reply = task(setup, argument, watchdog.beat)
        except _Stopped:
            reply = None
        except BaseException as error:
            reply = raised(setup.code, error)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(pickle.dumps(reply), replies)
        replies.flush()


if __name__ == "__main__":
    serve()
