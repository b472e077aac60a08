"""Making an earlier generation of a run again, from the checkpoint before it."""

from collections.abc import Iterator

import numpy as np

from quale_core.errors import QualeError
from quale_core.jit.threads import Crew
from quale_core.runs.evolution import Generation, next_generation
from quale_core.runs.history import history_row
from quale_core.runs.store.reader import RunReader


class Diverged(QualeError):
    """Another release or machine made the run, and this one does not repeat it."""


def replayed(run: RunReader, first: int, last: int, crew: Crew) -> Iterator[Generation]:
    """The generations up to `last`, from the latest checkpoint up to `first`. Each is checked against the history."""
    with run.unchanging():
        generation = run.checkpoint(first).generation
        experiments, guests, history = run.experiments(), run.guests(), run.summary().history
    yield generation
    for number in range(generation.number + 1, last + 1):
        experiment = experiments.get(number, generation.experiment)
        generation = next_generation(generation, experiment, crew, guests.get(number, ()))
        if not np.array_equal(history_row(generation), history[number], equal_nan=True):
            raise Diverged(f"{run.path}: this machine or release replays generation {number} differently.")
        yield generation
