"""An analysis that is kept up to date for as long as some view shows it."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from quale_core.jit.threads import Crew
from quale_gui.workers.job import Job


class Question[Result](NamedTuple):
    about: object  # it is asked again only once this changes
    work: Callable[[Crew], Result]


class Inquiry[Result](QObject):
    """`ask` gives the question as things stand, or a sentence on why there is none."""

    changed = Signal()

    def __init__(self, job: Job, ask: Callable[[], Question[Result] | str]) -> None:
        super().__init__(job)
        self.result: Result | None = None  # while the job is busy, of the question before
        self.excuse = ""
        self._job, self._ask = job, ask
        self._wanted = False
        self._asked: object = None
        job.failed.connect(self._give_up)
        job.dismissed.connect(self._note_dismissal)

    @property
    def busy(self) -> bool:
        return self._job.busy

    def set_wanted(self, wanted: bool) -> None:
        self._wanted = wanted
        self.refresh()

    def refresh(self) -> None:
        question = self._ask() if self._wanted else ""
        if isinstance(question, str):
            self._asked = None
            if self.result is not None or self.busy or question != self.excuse:
                self._job.cancel()
                self._give_up(question)
        elif question.about != self._asked:
            self._asked, self.excuse = question.about, f"{self._job.title}…"
            self._job.start(question.work, self._take)
            if self.result is None:
                self.changed.emit()

    def _take(self, result: Result) -> None:
        self.result, self.excuse = result, ""
        self.changed.emit()

    def _give_up(self, excuse: str) -> None:
        self.result, self.excuse = None, excuse
        self.changed.emit()

    def _note_dismissal(self) -> None:
        self._asked = None
        self._give_up("Cancelled.")
