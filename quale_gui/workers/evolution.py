"""The thread that evolves. Each spell of it opens the run file, goes on from there, and closes it again."""

import math
import os
import sys
import time
from pathlib import Path
from threading import Event
from typing import NamedTuple

from PySide6.QtCore import QObject, QThread, Signal

from quale_core.errors import Cancelled, QualeError
from quale_core.genome.genome import Genome
from quale_core.jit.threads import Crew, usable_cores
from quale_core.runs.evolution import Generation
from quale_core.runs.experiment import Experiment
from quale_core.runs.run import Run
from quale_core.runs.store.chronicle import Summary
from quale_gui.workers.job import failure_text

FLAT_OUT = 0.0
AFTER_PLAYBACK = math.inf
_SECONDS_BETWEEN_SNAPSHOTS = 0.2
_NICENESS = 8


class Snapshot(NamedTuple):
    """The latest generation, and all that happened since the snapshot before."""

    path: Path
    generation: Generation
    summaries: list[Summary]
    experiments: dict[int, Experiment]
    guests: set[int]  # the generations that took some in
    admitted: int  # how many of the spell's guests


class Spell(NamedTuple):
    path: Path | None  # None starts a new run
    experiment: Experiment
    known: int  # how many generations the window has
    guests: tuple[Genome, ...]
    single: bool  # one generation, even past the run's end


class EvolutionThread(QThread):
    advanced = Signal(Snapshot)
    failed = Signal(str)

    def __init__(self, parent: QObject, spell: Spell, seconds_per_generation: float) -> None:
        super().__init__(parent)
        self._spell = spell
        self._pace = seconds_per_generation
        self._crew = Crew(usable_cores())
        self._woken = Event()
        self._summaries: list[Summary] = []
        self._experiments: dict[int, Experiment] = {}
        self._guests: set[int] = set()
        self._admitted = 0

    def set_pace(self, seconds_per_generation: float) -> None:
        self._pace = seconds_per_generation
        self.proceed()

    def proceed(self) -> None:
        """End the wait between two generations."""
        self._woken.set()

    def stop(self) -> None:
        self._crew.cancel.set()
        self._woken.set()

    def run(self) -> None:
        spell = self._spell
        self._give_way()
        try:
            if spell.path and not spell.path.exists():
                raise QualeError(f"{spell.path} is gone. Open the run where it is now, or Reset to start a new one.")
            with self._crew, Run.resume(spell.path) if spell.path else Run.start(spell.experiment) as run:
                # Another process may have taken the run further, or a full disk lost its end.
                if run.last and run.last.number + 1 != spell.known:
                    self._summaries, self._experiments = [run.file.summary()], run.file.experiments()
                    self._guests = set(run.file.guests())
                run.change(spell.experiment)
                for guest in spell.guests:
                    run.inject(guest)
                try:
                    self._evolve(run)
                except Cancelled:
                    pass
                finally:
                    self._publish(run)
        except Exception as error:
            self.failed.emit(failure_text(error))

    def _give_way(self) -> None:
        """Evolution takes every core, so the window must come first. Qt's priorities do nothing on Linux."""
        self.setPriority(QThread.Priority.LowPriority)
        if sys.platform == "linux":
            os.nice(_NICENESS)  # there it is the thread's own, and its crew's

    def _evolve(self, run: Run) -> None:
        published, waiting = -math.inf, len(self._spell.guests)
        while self._spell.single or not run.is_over:
            started = time.monotonic()
            if run.last is None or run.last.experiment is not run.experiment:
                changed = {run.last.number + 1 if run.last else 0: run.experiment}
            else:
                changed = {}
            self._summaries.append(run.step(self._crew))
            self._experiments |= changed
            if waiting and run.last:
                self._guests.add(run.last.number)
                self._admitted, waiting = waiting, 0
            if self._spell.single or run.is_over:
                return
            if self._pace:
                self._woken.clear()
            if (slow := self._pace >= _SECONDS_BETWEEN_SNAPSHOTS) or started - published >= _SECONDS_BETWEEN_SNAPSHOTS:
                published = started
                self._publish(run)
            if slow:
                run.save()
            self._crew.check()
            if self._pace:
                self._woken.wait(None if self._pace == AFTER_PLAYBACK else started + self._pace - time.monotonic())

    def _publish(self, run: Run) -> None:
        if run.last and self._summaries:
            self.advanced.emit(
                Snapshot(run.file.path, run.last, self._summaries, self._experiments, self._guests, self._admitted)
            )
            self._summaries, self._experiments, self._guests, self._admitted = [], {}, set(), 0
