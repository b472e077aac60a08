"""The status bar: how the run stands, and any work that takes long enough to notice."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLabel, QProgressBar, QStatusBar, QToolButton

from quale_core import warmup
from quale_gui.labels import plain_label, plain_tip
from quale_gui.models.workbench import Workbench
from quale_gui.widgets import having
from quale_gui.workers.job import Job

_NOTICEABLE_MILLISECONDS = 100


class StatusBar(QStatusBar):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._compiling = False
        self.run = plain_label()
        self.work = QLabel()
        self.bar = having(QProgressBar(), maximumWidth=160, maximumHeight=14, textVisible=False)
        self.cancel = having(QToolButton(), text="Cancel", autoRaise=True)
        self.addWidget(self.run, stretch=1)
        for widget in (self.work, self.bar, self.cancel):
            self.addPermanentWidget(widget)
            widget.hide()
        self.setFixedHeight(self.cancel.sizeHint().height() + 4)
        self._patience = QTimer(self, singleShot=True, interval=_NOTICEABLE_MILLISECONDS)

        self._patience.timeout.connect(self._show_work)
        self.cancel.clicked.connect(self._cancel)
        bench.work_changed.connect(self._note_work)
        bench.compiler.progressed.connect(self._show_compiling)
        bench.compiler.finished.connect(self._end_compiling)
        for signal in (bench.evolution.state_changed, bench.evolution.advanced):
            signal.connect(self._show_run)
        self._show_run()

    def say(self, text: str) -> None:
        self.showMessage(text, 8000)

    def _busy_jobs(self) -> list[Job]:
        return [job for job in self._bench.jobs if job.busy]

    def _note_work(self) -> None:
        if not self._busy_jobs():
            self._patience.stop()
            self._show_work()
        elif not self._patience.isActive():
            self._patience.start()

    def _show_work(self) -> None:
        if not self._compiling:
            jobs = self._busy_jobs()
            self._show(f"{jobs[0].title}…" if jobs else "", 0, 0)
            self.cancel.setVisible(any(job is not self._bench.compiler.loader for job in jobs))

    def _cancel(self) -> None:
        for job in self._busy_jobs():
            if job is not self._bench.compiler.loader:
                job.dismiss()

    def _show_compiling(self, step: int, what: str) -> None:
        self._compiling = True
        self._show(f"Compiling {what}, only this once…", 2 * step + 1, 2 * warmup.STEPS)

    def _end_compiling(self) -> None:
        self._compiling = False
        self._show_work()

    def _show(self, text: str, done: int, total: int) -> None:
        self.work.setText(text)
        self.work.setVisible(bool(text))
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        self.bar.setVisible(bool(text))

    def _show_run(self) -> None:
        evolution = self._bench.evolution
        if evolution.experiment.caution:
            self.run.setText(evolution.experiment.caution)
        elif not (last := evolution.last):
            self.run.setText(evolution.experiment.general.description)
        else:
            state = (
                "Evolving"
                if evolution.running
                else "Solved"
                if last.solved
                else "Finished"
                if evolution.is_over
                else "Paused"
            )
            phase = f" ({last.stage.title})" if last.stage.phase else ""
            self.run.setText(
                f"{state}{phase}. Champion {last.champion.fitness:.4f} after {last.evaluations:,} evaluations, "
                f"{len(last.census.species)} species. Kept in {evolution.path}"
            )
        self.run.setToolTip(plain_tip(self.run.text()))
