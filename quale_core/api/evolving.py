"""Evolving, with a callback or as an iterator, and reading a run back."""

from collections.abc import Callable, Generator, Mapping
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from quale_core.api.loading import ExperimentLike, FileName, load_experiment, new_file
from quale_core.errors import QualeError, located
from quale_core.genome.genome import Genome
from quale_core.jit.records import Floats
from quale_core.jit.threads import Crew, usable_cores
from quale_core.runs.evolution import Generation, is_over, next_generation
from quale_core.runs.history import history_columns, history_row
from quale_core.runs.own_code import reloaded
from quale_core.runs.run import Run
from quale_core.runs.scoring import Score
from quale_core.runs.store.reader import RunReader
from quale_core.worlds.own.workers import in_this_process


class Progress:
    """A run as it stands after one generation. It never changes, so it can be kept."""

    def __init__(self, generation: Generation) -> None:
        self._generation = generation
        self.experiment = generation.experiment
        self.generation: int = generation.number
        self.evaluations: int = generation.evaluations
        self.solved: bool = generation.solved
        self.fitness: float = generation.champion.fitness

    @cached_property
    def champion(self) -> Genome:
        return self._generation.champion_genome()

    @cached_property
    def score(self) -> Score:
        return self._generation.champion_score()

    @cached_property
    def row(self) -> dict[str, float]:
        """This generation's row of the history."""
        columns = history_columns(self._generation.stage.world)
        return dict(zip(columns, history_row(self._generation).tolist(), strict=True))

    def population(self) -> list[tuple[Genome, float]]:
        """Each genome with its fitness, the best first."""
        fitness = self._generation.scores.fitness
        return [(self._generation.genome(index), float(fitness[index])) for index in (-fitness).argsort(kind="stable")]

    def __repr__(self) -> str:
        solved = ", solved" * self.solved
        return (
            f"generation {self.generation}: champion {self.fitness:.6g} after {self.evaluations:,} evaluations{solved}"
        )


Callback = Callable[[Progress], object]


def generations(
    experiment: ExperimentLike,
    *,
    founder: Genome | None = None,
    out: FileName | None = None,
    force: bool = False,
    threads: int | None = None,
) -> Generator[Progress]:
    """Each generation in turn, until the run is over. With `out`, it is kept in that run file."""
    setup = load_experiment(experiment)
    with ExitStack() as stack:
        crew = stack.enter_context(_crew(threads))
        if out:
            yield from _steps(stack.enter_context(Run.start(setup, new_file(out, force), founder)), crew)
            return
        last = None
        while not is_over(last, setup):
            with in_this_process(threads == 1):
                last = next_generation(last, setup, crew, [founder] if founder and not last else [])
            yield Progress(last)


def evolve(
    experiment: ExperimentLike,
    callback: Callback | None = None,
    *,
    founder: Genome | None = None,
    out: FileName | None = None,
    force: bool = False,
    threads: int | None = None,
) -> Progress:
    """Evolve to the end, or until the callback, which is called after each generation, returns True."""
    last = _followed(generations(experiment, founder=founder, out=out, force=force, threads=threads), callback)
    assert last
    return last


def resume(
    path: FileName,
    changes: Mapping[str, Any] | None = None,
    callback: Callback | None = None,
    *,
    trust: bool = False,
    threads: int | None = None,
) -> Progress:
    """Go on with a run file. `trust` agrees to run the Python world that it may name."""
    with Run.resume(Path(path)) as run, _crew(threads) as crew:
        with located(path):
            run.change(reloaded(run.experiment, changes or (), trust))
        _followed(_steps(run, crew), callback)
        assert run.last
        return Progress(run.last)


def load_run(path: FileName) -> Progress:
    """Where a run file ends. This runs no code."""
    with RunReader(Path(path)) as run:
        return Progress(run.checkpoint().generation)


def load_history(path: FileName) -> dict[str, Floats]:
    """A run file's history, by column."""
    with RunReader(Path(path)) as run:
        return dict(zip(run.columns(), run.summary().history.T, strict=True))


def _crew(threads: int | None) -> Crew:
    if threads is not None and not 1 <= threads <= 1024:
        raise QualeError(f"threads should be from 1 to 1,024, but is {threads}.")
    return Crew(threads or usable_cores())


def _steps(run: Run, crew: Crew) -> Generator[Progress]:
    while not run.is_over:
        with in_this_process(crew.threads == 1):
            run.step(crew)
        assert run.last
        yield Progress(run.last)


def _followed(steps: Generator[Progress], callback: Callback | None) -> Progress | None:
    last = None
    with closing(steps):
        for last in steps:
            # Only True stops it, so that a callback such as `file.write` can return what it likes.
            if callback and isinstance(answer := callback(last), bool | np.bool_) and answer:
                break
    return last
