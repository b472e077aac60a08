"""The study that is open, and the work of checking and running it. No widgets."""

import time
from pathlib import Path
from typing import NamedTuple, Self

from PySide6.QtCore import QObject, Signal

from quale_core.errors import QualeError
from quale_core.jit.threads import Crew
from quale_core.runs.experiment import Table
from quale_core.runs.run import runs_folder
from quale_core.studies.curves import Panel, panels_of
from quale_core.studies.folder import Folder, slug
from quale_core.studies.results import Results
from quale_core.studies.study import Study
from quale_core.studies.study_file import study_from
from quale_gui.models.workbench import Workbench
from quale_gui.studies.figure import save_curves
lazy from quale_core.studies.conduct import run_study

KINDS = ("judged", "own")
_NEWS_EVERY_SECONDS = 0.2


class Picture(NamedTuple):
    results: Results
    panels: dict[str, list[Panel]]  # by kind

    @classmethod
    def of(cls, results: Results) -> Self:
        return cls(results, {kind: panels_of(results, kind) if results.outcomes else [] for kind in KINDS})


def default_folder(study: Study) -> Path:
    """The same study finds its results again, and an edited one gets a new folder."""
    mark = sum(int(part, 16) for part in study.fingerprint.values()) % 16**8
    return runs_folder().parent / "studies" / f"{slug(study.file.name) or 'study'}-{mark:08x}"


class StudyModel(QObject):
    changed = Signal()
    _heard = Signal(object, object)

    def __init__(self, parent: QObject, bench: Workbench) -> None:
        super().__init__(parent)
        self.picture: Picture | None = None
        self.fault = ""
        self.is_current = False  # whether the picture is of the study that was last asked for
        self._compiler = bench.compiler
        self._wanted: tuple[int, str | None] | None = None  # jobs and scheduler, while the engine compiles
        self._checking, self._running = bench.add_job("Checking the study"), bench.add_job("Running the study")
        self._running.busy_changed.connect(self._note_state)
        self._compiler.finished.connect(self._launch)
        self._heard.connect(self._hear)

    @property
    def running(self) -> bool:
        return self._running.busy or self._wanted is not None

    def check(self, table: Table, beside: Path | None, folder: str) -> None:
        """Take up this study, with whatever its folder already has."""

        def read(_: Crew) -> Picture | str:
            try:
                study = study_from(table, beside)
                return Picture.of(
                    Results.read(Folder(study, Path(folder).expanduser() if folder else default_folder(study)))
                )
            except QualeError as error:
                return str(error)

        self.is_current = False
        self._checking.start(read, self.take)
        self.changed.emit()

    def take(self, found: Picture | str) -> None:
        self._checking.cancel()
        self.picture, self.fault = (self.picture, found) if isinstance(found, str) else (found, "")
        self.is_current = not self.fault
        self.changed.emit()

    def start(self, jobs: int, scheduler: str | None) -> None:
        self._wanted = jobs, scheduler
        self._launch()
        self.changed.emit()

    def cancel(self) -> None:
        self._wanted = None
        self._running.cancel()
        self.changed.emit()

    def _launch(self) -> None:
        if not (self._wanted and self.picture):
            return
        (jobs, scheduler), picture = self._wanted, self.picture
        kinds = set() if scheduler else {condition.world.kind for condition in picture.results.study.conditions}
        if sum(not self._compiler.prepare(kind) for kind in kinds) == 0:
            self._wanted = None
            self._running.start(lambda crew: self._conduct(picture, jobs, scheduler, crew), self.take)

    def _conduct(self, picture: Picture, jobs: int, scheduler: str | None, crew: Crew) -> Picture:
        folder, due = picture.results.folder, 0.0

        def watch(results: Results) -> None:
            nonlocal picture, due
            if (now := time.monotonic()) >= due:
                seen = results.snapshot()
                grown = len(seen.outcomes) != len(picture.results.outcomes)
                picture = Picture.of(seen) if grown else picture._replace(results=seen)
                self._heard.emit(crew, picture)
                # A large study's curves take long, and must not take all of the time.
                due = now + max(_NEWS_EVERY_SECONDS, 10 * (time.monotonic() - now))

        return Picture.of(
            run_study(
                folder.study,
                folder.path,
                jobs=None if scheduler else jobs,
                scheduler=scheduler,
                draw=save_curves,
                watch=watch,
                cancel=crew.cancel,
            )
        )

    def _hear(self, crew: Crew, picture: Picture) -> None:
        if not crew.cancel.is_set():
            self.picture = picture
            self.changed.emit()

    def _note_state(self) -> None:
        if self.picture and not self.running:
            self.picture.results.running.clear()
            self.picture.results.notice = ""
        self.changed.emit()
