"""A run: evolution that keeps itself on disk as it goes."""

import json
import re
import time
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Self

import platformdirs

from quale_core.errors import QualeError, located
from quale_core.genome.file import SavedGenome, format_genome
from quale_core.genome.genome import Genome
from quale_core.genome.packed import slots
from quale_core.jit.records import new_rows
from quale_core.jit.threads import Crew
from quale_core.neat.population import ORIGIN
from quale_core.runs.evolution import Generation, is_over, next_generation
from quale_core.runs.experiment import Experiment
from quale_core.runs.store.checkpoint import Checkpoint
from quale_core.runs.store.chronicle import Chronicle, Summary
from quale_core.runs.store.writer import Intervention, RunWriter
from quale_core.worlds.world import same_kind

SAVE_EVERY_SECONDS = 1.0


def runs_folder() -> Path:
    return platformdirs.user_data_path("quale") / "runs"


def fresh_run_path(experiment: Experiment) -> Path:
    """Claim a name in the user's data folder, by making an empty file there."""
    name = re.sub(r"\W+", "-", experiment.general.name).strip("-")[:40] or "run"
    stem = f"{name}-{datetime.now():%Y%m%d-%H%M%S}"
    with located(runs_folder()):
        runs_folder().mkdir(parents=True, exist_ok=True)
        for attempt in count(1):
            path = runs_folder() / f"{stem}{f'-{attempt}' if attempt > 1 else ''}.quale"
            try:
                path.touch(exist_ok=False)
                break
            except FileExistsError:
                continue
    return path


class Run:
    def __init__(self, file: RunWriter, founder: Genome | None = None) -> None:
        """Go on from wherever the file ends."""
        self.file = file
        self.last: Generation | None = None
        self._guests = [founder] if founder else []
        self._chronicle = Chronicle(0, new_rows(0, ORIGIN))
        self._interventions: list[Intervention] = []
        self._saved_at = -SAVE_EVERY_SECONDS
        try:
            self.experiment = file.experiment_at(max(file.generations() - 1, 0))
            if file.generations():
                self.last, unwritten = file.checkpoint()
                self.experiment = self.last.experiment
                self._chronicle = Chronicle(self.last.number + 1, unwritten)
        except BaseException:
            file.close()
            raise
        self._recorded = self.experiment

    @classmethod
    def start(cls, experiment: Experiment, path: Path | None = None, founder: Genome | None = None) -> Self:
        """Begin a run, replacing any file at `path`. A founder becomes the whole first population's parent."""
        return cls(RunWriter(path or fresh_run_path(experiment), experiment), founder)

    @classmethod
    def resume(cls, path: Path) -> Self:
        return cls(RunWriter(path))

    @property
    def is_over(self) -> bool:
        return not self._guests and is_over(self.last, self.experiment)

    def change(self, experiment: Experiment) -> None:
        """Use other settings from the next generation on. The run records the change."""
        old, new = self.experiment.whole_task.world, experiment.whole_task.world
        if not same_kind(old, new):
            raise QualeError("a run cannot change its world's sensors, outputs or terms. Start a new one.")
        if experiment.differences(self.experiment):
            self.experiment = experiment

    def inject(self, genome: Genome) -> None:
        """Put a genome, and a few mutants of it, into the next generation. The run records it."""
        slots(genome, self.experiment.whole_task.world.ports)
        self._guests.append(genome)

    def step(self, crew: Crew) -> Summary:
        """Evolve one generation. If that is cancelled, the run is as it was."""
        return self.record(next_generation(self.last, self.experiment, crew, self._guests))

    def record(self, generation: Generation) -> Summary:
        self._interventions += [(generation.number, "guest", format_genome(SavedGenome(each))) for each in self._guests]
        self._guests = []
        if self.experiment is not self._recorded:
            self._interventions.append((generation.number, "settings", json.dumps(self.experiment.table())))
        self.last, self._recorded = generation, self.experiment
        summary = self._chronicle.add(generation)
        if time.monotonic() - self._saved_at >= SAVE_EVERY_SECONDS:
            self.save()
        return summary

    def save(self) -> None:
        """Write what is new in one transaction. If that fails, it is kept for the next attempt."""
        if self.last and len(self._chronicle):
            chunk, unwritten = self._chronicle.chunk(self.last)
            self.file.append(chunk, Checkpoint(self.last, unwritten), self._interventions)
            self._chronicle, self._interventions = Chronicle(self.last.number + 1, unwritten), []
        self._saved_at = time.monotonic()

    def close(self) -> None:
        try:
            self.save()
        finally:
            self.file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
