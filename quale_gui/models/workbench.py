"""The models together, and the rules that tie one to another."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from quale_core.jit.threads import Crew
from quale_core.runs.evolution import Generation
from quale_core.runs.experiment import Experiment
from quale_core.runs.experiment_file import load_experiment
from quale_core.runs.presets import DEFAULT_PRESET
from quale_core.runs.store.reader import RunReader
from quale_core.worlds.world import same_kind
from quale_gui.models import subjects
from quale_gui.models.crowd import CrowdModel
from quale_gui.models.evolution import Evolution
from quale_gui.models.history import History
from quale_gui.models.knockouts import KnockoutMap
from quale_gui.models.player import Player
from quale_gui.models.selection import Company, Selection, Subject
from quale_gui.models.shelf import Shelf
from quale_gui.workers.compiler import Compiler
from quale_gui.workers.job import Job


class Workbench(QObject):
    failed = Signal(str)
    overlay_changed = Signal()
    work_changed = Signal()  # a job began or ended

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        experiment = load_experiment(DEFAULT_PRESET)
        self.preset: str | None = DEFAULT_PRESET
        self.overlay: History | None = None
        self._shows_population = False
        self.compiler = Compiler(self)
        self.evolution = Evolution(self, self.compiler, experiment)
        self.selection = Selection(self, subjects.starting_subject(experiment, self.preset), self._company_for)
        self.player = Player(self, self.selection, self.compiler)
        self.crowd = CrowdModel(self, self.evolution, self.player)
        self.jobs = [self.compiler.loader, self.player.job, self.crowd.job]
        self._stored = experiment  # as it last was in a file or a preset
        self._followed: tuple[int, object] | None = None

        for job in self.jobs:
            job.failed.connect(self.failed)
            job.busy_changed.connect(self.work_changed)
        self.shelf = Shelf(self)
        self.knockouts = KnockoutMap(self.add_job("Knocking out each part", quiet=True), self.player)
        self._fetch = self.add_job("Reading the generation")
        self.evolution.failed.connect(self.failed)
        self.evolution.advanced.connect(self._follow)
        self.evolution.replaced.connect(self.selection.forget_generation)
        self.evolution.replaced.connect(self._fetch.cancel)
        self.evolution.replaced.connect(self._drop_unlike_overlay)
        self.evolution.state_changed.connect(lambda: self.player.share_the_processor(self.evolution.runs_flat_out))
        self.player.ended.connect(self.evolution.playback_ended)
        self.selection.picked.connect(self._fetch.cancel)
        self.selection.state_changed.connect(self._keep_going)

    @property
    def unsaved_settings(self) -> bool:
        """Settings that have been evolved under are in the run file."""
        experiment, last = self.evolution.experiment, self.evolution.last
        return all(experiment.differences(kept) for kept in (self._stored, *([last.experiment] if last else [])))

    def add_job(self, title: str, quiet: bool = False) -> Job:
        """A job that ends with the workbench. Its failures get a dialog, unless its view shows them: `quiet`."""
        self.jobs.append(job := Job(self, title))
        job.busy_changed.connect(self.work_changed)
        if not quiet:
            job.failed.connect(self.failed)
        return job

    def mark_settings_saved(self) -> None:
        self._stored = self.evolution.experiment

    def open_experiment(self, experiment: Experiment, preset: str | None = None) -> None:
        self.preset, self._stored = preset, experiment
        self.evolution.replace(experiment)
        self.follow_champion()

    def open_run(self, path: Path, last: Generation, history: History) -> None:
        self.preset, self._stored = None, last.experiment
        self.evolution.replace(last.experiment, last, history, path)
        self.follow_champion()

    def open_genome(self, subject: Subject, keep_experiment: bool = False) -> None:
        """Its experiment opens with it, unless that would put aside a run or edited settings."""
        evolution = self.evolution
        idle = not (evolution.last or evolution.busy or self.unsaved_settings or keep_experiment)
        if idle and subject.probe is None and subject.experiment.differences(evolution.experiment):
            self.preset, self._stored = None, subject.experiment
            evolution.replace(subject.experiment)
        self.selection.pick(subject)

    def change_experiment(self, experiment: Experiment) -> None:
        """The selection is watched under the new settings too, unless it came with an experiment of its own."""
        ports, subject = experiment.whole_task.world.ports, self.selection.subject
        belongs = subject.generation is not None or not subject.experiment.differences(self.evolution.experiment)
        if ports != self.evolution.experiment.whole_task.world.ports:
            self.preset = None
        self.evolution.change(experiment)
        if belongs and ports == subject.stage.world.ports:
            self.selection.watch_under(experiment, experiment.stage_of(subject.stage.phase))
        elif self.selection.following:
            self.follow_champion()

    def reset(self) -> None:
        if not self.unsaved_settings:
            self.mark_settings_saved()
        self.evolution.replace(self.evolution.experiment)
        if self.selection.following:
            self.follow_champion()

    def follow_champion(self) -> None:
        last, self._followed = self.evolution.last, None
        subject = (
            subjects.champion_of(last) if last else subjects.starting_subject(self.evolution.experiment, self.preset)
        )
        self.selection.pick(subject, following=True)

    def pick_generation(self, generation: int) -> None:
        last, path = self.evolution.last, self.evolution.path
        if not (last and path):
            return
        if generation == last.number:
            self.selection.pick(subjects.member_of(last, last.census.best))
            return

        def read(crew: Crew) -> Subject:
            with self.run_through(path, generation, crew) as run:
                return subjects.best_of(run.best(generation))

        self._fetch.start(read, self.selection.pick)

    @contextmanager
    def run_through(self, path: Path, generation: int, crew: Crew) -> Iterator[RunReader]:
        """For a job: the open run's file, once it has this generation. The newest reach it within a second."""
        with RunReader(path) as run:
            while self.evolution.busy and run.generations() <= generation:
                crew.check()
                time.sleep(0.05)
            yield run

    def show_population(self, shown: bool) -> None:
        """In an arena the others take part. Elsewhere they are drawn faintly."""
        self._shows_population = shown
        self.crowd.set_shown(shown)
        if self.selection.subject.stage.world.founders > 1:
            self.selection.keep_company(self._company_for(self.selection.subject))

    def pick_rival(self, founder: int, agent: int) -> None:
        """Select another founder's genome, and one of its organisms. The tick stays."""
        self.selection.stop_following()
        self.selection.show(subjects.rival_of(self.selection.subject, founder, agent))

    def _company_for(self, subject: Subject) -> Company:
        shared = self._shows_population and subject.stage.world.founders > 1
        return subjects.among_rivals(subject, self.evolution.last) if shared else Company()

    def set_overlay(self, history: History | None) -> None:
        self.overlay = history
        self.overlay_changed.emit()

    def close(self) -> None:
        self.evolution.close()
        self.player.close()
        for job in self.jobs:
            job.close()
        self.compiler.close()

    def _drop_unlike_overlay(self) -> None:
        if self.overlay is not None and not same_kind(self.overlay.world, self.evolution.history.world):
            self.set_overlay(None)

    def _follow(self) -> None:
        last = self.evolution.last
        if not (last and self.selection.following):
            self._keep_going()
        elif self.evolution.plays_each_best:
            self._followed = None
            self.selection.show(subjects.member_of(last, last.census.best))
            self.player.play(from_start=True)
        elif self._followed != (last.champion.id, last.stage):
            self._followed = last.champion.id, last.stage
            self.selection.show(subjects.champion_of(last))

    def _keep_going(self) -> None:
        """With no generation's best to play, the slowest pace has nothing to wait for."""
        if self.evolution.plays_each_best and not self.selection.following:
            self.evolution.set_pace("1 a second")
