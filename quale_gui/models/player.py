"""The selected genome's episode, and the tick that is on show."""

from typing import NamedTuple

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from quale_core.analysis.fork import Forked
from quale_core.genome.structure import DeadParts, dead_parts
from quale_core.jit.threads import Crew
from quale_core.runs.playback import Frame, Recording
from quale_core.runs.scoring import Score, evaluate
from quale_gui.models.selection import Selection, Subject
from quale_gui.workers.compiler import Compiler
from quale_gui.workers.job import Job

SPEEDS = (1, 2, 5, 10, 25, 50, 100, 250, 1000, 10_000)  # ticks a second
_FRAME_MILLISECONDS, _SHARED_FRAME_MILLISECONDS = 33, 50


class Outcome(NamedTuple):
    subject: Subject
    recording: Recording
    score: Score
    dead: DeadParts


class Player(QObject):
    simulated = Signal()
    ticked = Signal()
    state_changed = Signal()  # `playing` or `speed`
    ended = Signal()

    def __init__(self, parent: QObject, selection: Selection, compiler: Compiler) -> None:
        super().__init__(parent)
        self.outcome: Outcome | None = None  # of the selection, or of the one before while `job` is busy
        self.frame: Frame | None = None
        self.speed = 50
        self.started = False
        self.job = Job(self, "Simulating")
        self._selection, self._compiler = selection, compiler
        self._position = 0.0
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._play_on)
        selection.changed.connect(self.simulate)
        selection.picked.connect(self._forget_position)
        compiler.finished.connect(self.simulate)

    @property
    def tick(self) -> int:
        return self.frame.tick if self.frame else 0

    @property
    def length(self) -> int:
        return self.outcome.recording.length if self.outcome else 0

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def play(self, from_start: bool = False) -> None:
        if from_start or self.tick == self.length:
            self._position = 0.0
        self._clock.start()
        self._timer.start()
        self.state_changed.emit()

    def pause(self) -> None:
        self._timer.stop()
        self.state_changed.emit()

    def set_speed(self, speed: int) -> None:
        self.speed = speed
        self.state_changed.emit()

    def share_the_processor(self, sharing: bool) -> None:
        """Painting holds the GIL, so fewer frames leave more to evolution."""
        interval = _SHARED_FRAME_MILLISECONDS if sharing else _FRAME_MILLISECONDS
        if interval != self._timer.interval():
            self._timer.setInterval(interval)

    def seek(self, tick: int) -> None:
        self._position = min(max(tick, 0), self.length)
        self._show()

    def step(self, ticks: int) -> None:
        self.pause()
        self.seek(self.tick + ticks)

    def close(self) -> None:
        self._timer.stop()
        self.job.close()

    def _forget_position(self) -> None:
        self._position = 0.0

    def simulate(self) -> None:
        self.started = True
        subject, scenario = self._selection.subject, self._selection.scenarios[self._selection.scenario]
        world, fork, staging = subject.stage.world, self._selection.fork, subject.company.staging
        if self.outcome and self.outcome.recording.world.ports != world.ports:
            self._take(None)

        def work(crew: Crew) -> Outcome:
            setting = world, scenario, crew, staging
            recording = Forked(subject.genome, fork, *setting) if fork else Recording(subject.genome, *setting)
            score = evaluate(subject.genome, subject.stage, subject.experiment.general.seed, crew)
            return Outcome(subject, recording, score, dead_parts(subject.genome))

        if self._compiler.prepare(world.kind):
            self.job.start(work, self._take)
        else:
            self.job.cancel()

    def _take(self, outcome: Outcome | None) -> None:
        self.outcome = outcome
        if outcome and outcome.subject.probe is not None:
            self._position = outcome.recording.length
        self.frame = outcome.recording.frame(int(self._position)) if outcome else None
        self.simulated.emit()
        self.ticked.emit()

    def _show(self) -> None:
        if self.outcome and min(int(self._position), self.length) != self.tick:
            self.frame = self.outcome.recording.frame(int(self._position))
            self.ticked.emit()

    def _play_on(self) -> None:
        seconds = self._clock.restart() / 1000
        if not self.outcome or (self._position == 0 and self.job.busy):
            return
        self._position = min(self._position + seconds * self.speed, self.length)
        self._show()
        if self.tick == self.length:
            self.pause()
            self.ended.emit()
