"""Background work of which only the latest request matters."""

import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QObject, Signal

from quale_core.errors import OUT_OF_MEMORY, Cancelled, QualeError
from quale_core.jit.threads import Crew
from quale_gui.labels import sentence


def failure_text(error: Exception) -> str:
    """What to tell the user of an error in a worker. A bug also leaves its traceback on the terminal."""
    if isinstance(error, QualeError):
        return str(error)
    if isinstance(error, MemoryError):
        return sentence(OUT_OF_MEMORY)
    traceback.print_exception(error)
    return f"Something went wrong inside Quale: {error!r}."


class Job(QObject):
    """Starting work cancels the work before it, whose result is then never delivered."""

    failed = Signal(str)
    busy_changed = Signal()
    dismissed = Signal()  # the user cancelled it
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject, title: str) -> None:
        super().__init__(parent)
        self.title = title
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="quale-job")
        self._crew: Crew | None = None
        self._closed = False
        self._ended.connect(self._deliver)

    @property
    def busy(self) -> bool:
        return self._crew is not None

    def start[Result](self, work: Callable[[Crew], Result], then: Callable[[Result], None]) -> None:
        if self._closed:
            return
        self.cancel()
        self._crew = crew = Crew()
        self._thread.submit(self._run, crew, work, then)
        self.busy_changed.emit()

    def cancel(self) -> None:
        if self._crew:
            self._crew.cancel.set()
            self._crew = None
            self.busy_changed.emit()

    def dismiss(self) -> None:
        self.cancel()
        self.dismissed.emit()

    def close(self) -> None:
        self._closed = True
        self.cancel()
        self._thread.shutdown(cancel_futures=True)

    def _run(self, crew: Crew, work: Callable[[Crew], Any], then: Callable[[Any], None]) -> None:
        try:
            crew.check()
            self._ended.emit(crew, then, [work(crew)])
        except Cancelled:
            pass
        except Exception as error:
            self._ended.emit(crew, self.failed.emit, [failure_text(error)])

    def _deliver(self, crew: Crew, then: Callable[[Any], None], result: list[Any]) -> None:
        if crew is self._crew:
            self._crew = None
            then(*result)
            self.busy_changed.emit()
