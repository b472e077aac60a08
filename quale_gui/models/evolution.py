"""The open experiment and its run."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from quale_core.genome.genome import Genome
from quale_core.genome.packed import slots
from quale_core.runs.evolution import Generation, is_over
from quale_core.runs.experiment import Experiment
from quale_core.worlds.world import same_kind
from quale_gui.models.history import History
from quale_gui.workers.compiler import Compiler
from quale_gui.workers.evolution import AFTER_PLAYBACK, FLAT_OUT, EvolutionThread, Snapshot, Spell

PACES = {
    "Play each best": AFTER_PLAYBACK,
    "1 a second": 1.0,
    "5 a second": 0.2,
    "30 a second": 1 / 30,
    "Flat out": FLAT_OUT,
}
DEFAULT_PACE = "30 a second"


class Evolution(QObject):
    experiment_changed = Signal()
    replaced = Signal()  # by another run, or none
    advanced = Signal()  # `last` and `history` grew, or were replaced
    state_changed = Signal()  # `running`, `pace` or `path`
    failed = Signal(str)

    def __init__(self, parent: QObject, compiler: Compiler, experiment: Experiment) -> None:
        super().__init__(parent)
        self.experiment = experiment
        self.history = History(experiment.whole_task.world)
        self.last: Generation | None = None
        self.path: Path | None = None
        self.pace = DEFAULT_PACE
        self.running = False
        self._singles = 0  # presses of "one generation" that are still owed
        self._guests: list[Genome] = []  # that no generation has taken in yet
        self._thread: EvolutionThread | None = None
        self._leaving: list[EvolutionThread] = []
        self._restarting = False
        self._compiler = compiler
        compiler.finished.connect(self._start_if_wanted)

    @property
    def is_over(self) -> bool:
        return is_over(self.last, self.experiment)

    @property
    def busy(self) -> bool:
        """Whether a generation is being made or is owed, or the run is still being saved."""
        return bool(self._thread or self.running or self._singles)

    @property
    def plays_each_best(self) -> bool:
        return self.running and PACES[self.pace] == AFTER_PLAYBACK

    @property
    def runs_flat_out(self) -> bool:
        return self.running and PACES[self.pace] == FLAT_OUT

    def replace(
        self,
        experiment: Experiment,
        last: Generation | None = None,
        history: History | None = None,
        path: Path | None = None,
    ) -> None:
        """Put aside the run, which stays on disk, for a fresh experiment or another run."""
        self.pause()
        if self._thread:
            self._leaving.append(self._thread)
            self._thread = None
        self.experiment, self.last, self.path, self._guests = experiment, last, path, []
        self.history = History(experiment.whole_task.world) if history is None else history
        self.replaced.emit()
        self.experiment_changed.emit()
        self.advanced.emit()
        self.state_changed.emit()

    def change(self, experiment: Experiment) -> None:
        """Go on under other settings. A world with other sensors or outputs starts afresh."""
        if not same_kind(experiment.whole_task.world, self.experiment.whole_task.world):
            self.replace(experiment)
            return
        self.experiment = experiment
        self._restart()
        self.experiment_changed.emit()
        self.state_changed.emit()

    def inject(self, genome: Genome) -> None:
        """Put a genome into the next generation, which a paused run makes at once. With no run, it founds one."""
        slots(genome, self.experiment.whole_task.world.ports)
        self._guests.append(genome)
        if self.running:
            self._restart()
        else:
            self.step()

    def evolve(self) -> None:
        self.running, self._restarting = True, self._thread is not None
        self._start_if_wanted()
        self.state_changed.emit()

    def step(self) -> None:
        if self.running:
            self.pause()
        self._singles += 1
        self._start_if_wanted()
        self.state_changed.emit()

    def pause(self) -> None:
        self.running, self._singles, self._restarting = False, 0, False
        if self._thread:
            self._thread.stop()
        self.state_changed.emit()

    def set_pace(self, pace: str) -> None:
        self.pace = pace
        if self._thread:
            self._thread.set_pace(PACES[pace])
        self.state_changed.emit()

    def playback_ended(self) -> None:
        if self._thread and self.plays_each_best:
            self._thread.proceed()

    def close(self) -> None:
        self.pause()
        for thread in filter(None, [self._thread, *self._leaving]):
            thread.wait()

    def _restart(self) -> None:
        if self._thread and self.running:
            self._restarting = True
            self._thread.stop()

    def _start_if_wanted(self) -> None:
        wanted = self.running or self._singles
        if self._thread or self._leaving or not wanted:
            return
        if self._compiler.prepare(self.experiment.whole_task.world.kind):
            spell = Spell(self.path, self.experiment, len(self.history), tuple(self._guests), single=not self.running)
            self._singles = 0 if self.running else self._singles - 1
            self._thread = EvolutionThread(self, spell, PACES[self.pace])
            self._thread.advanced.connect(self._take)
            self._thread.failed.connect(self._fail)
            self._thread.finished.connect(self._spell_ended)
            self._thread.start()

    def _take(self, snapshot: Snapshot) -> None:
        if self.sender() is self._thread:
            self.history.extend(snapshot.summaries, snapshot.experiments, snapshot.guests)
            del self._guests[: snapshot.admitted]
            self.last, moved, self.path = snapshot.generation, self.path != snapshot.path, snapshot.path
            self.advanced.emit()
            if moved:
                self.state_changed.emit()

    def _fail(self, message: str) -> None:
        if self.sender() is self._thread:
            self.pause()
        self.failed.emit(message)

    def _spell_ended(self) -> None:
        thread = self.sender()
        assert isinstance(thread, EvolutionThread)
        thread.wait()
        thread.deleteLater()
        if thread is self._thread:
            self._thread, self.running, self._restarting = None, self._restarting, False
        else:
            self._leaving.remove(thread)
        self._start_if_wanted()
        self.state_changed.emit()
