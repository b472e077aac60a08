"""Getting kernels ready. Compiling in a thread would stall the window, so a child process fills the cache."""

import sys

from PySide6.QtCore import QObject, QProcess, Signal

from quale_core import warmup
from quale_core.jit import cache
from quale_core.jit.threads import Crew
from quale_core.worlds.own.workers import dismiss_workers
from quale_gui.workers.job import Job


class Compiler(QObject):
    progressed = Signal(int, str)  # steps done of `warmup.STEPS`, and what is being compiled
    finished = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._ready: set[str] = set()
        self._wanted: list[str] = []
        self._steps = 0
        self.loader = Job(self, "Loading the engine")
        self._child = QProcess(self)
        self._child.readyReadStandardOutput.connect(self._read_progress)
        # If the child failed, loading compiles after all, and reports any error.
        self._child.finished.connect(self._load)
        self._child.errorOccurred.connect(self._note_error)

    def prepare(self, kind: str) -> bool:
        """Whether this kind of world can run now. If not, `finished` follows once it can."""
        if kind not in self._ready and kind not in self._wanted:
            self._wanted.append(kind)
            if len(self._wanted) == 1:
                self._compile()
        return kind in self._ready

    def close(self) -> None:
        self._child.blockSignals(True)
        self._child.kill()
        self._child.waitForFinished()
        self.loader.close()
        dismiss_workers()

    def _compile(self) -> None:
        if cache.is_filled(self._wanted[0]):
            self._load()
        else:
            self._steps = 0
            self.progressed.emit(0, "the engine")
            self._child.start(sys.executable, ["-P", "-m", warmup.__name__, self._wanted[0]])

    def _note_error(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._load()

    def _read_progress(self) -> None:
        while self._child.canReadLine():
            self.progressed.emit(self._steps, bytes(self._child.readLine().data()).decode().strip())
            self._steps += 1

    def _load(self) -> None:
        kind = self._wanted[0]

        def load(crew: Crew) -> None:
            for _ in warmup.warm_up(kind):
                crew.check()

        self.loader.start(load, self._loaded)

    def _loaded(self, _: None) -> None:
        self._ready.add(self._wanted.pop(0))
        self.finished.emit()
        if self._wanted:
            self._compile()
