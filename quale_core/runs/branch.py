"""Starting a new run from an earlier generation of another."""

from pathlib import Path

import numpy as np

from quale_core.jit.threads import Crew
from quale_core.runs.evolution import next_generation
from quale_core.runs.history import history_row
from quale_core.runs.run import Run
from quale_core.runs.store.reader import RunReader
from quale_core.runs.store.writer import RunWriter


def branch(parent: RunReader, generation: int, path: Path, crew: Crew) -> int:
    """Write a run that equals `parent` up to a generation, and return the generation that it ends with.

    That population is replayed from a checkpoint, and checked against the history. Where another release
    or machine replays it differently, the branch ends at the checkpoint instead.
    """
    stored = parent.checkpoint(generation).generation.number
    experiments, history = parent.experiments(), parent.summary().history
    with _copied(parent, stored, path) as run:
        for number in range(stored + 1, generation + 1):
            run.change(experiments.get(number, run.experiment))
            replayed = next_generation(run.last, run.experiment, crew)
            if not np.array_equal(history_row(replayed), history[number], equal_nan=True):
                break
            run.record(replayed)
        else:
            return generation
    _copied(parent, stored, path).close()
    return stored


def _copied(parent: RunReader, last: int, path: Path) -> Run:
    file = RunWriter(path, parent.experiment_at(0))
    try:
        file.copy_from(parent, last)
    except BaseException:
        file.close()
        raise
    return Run(file)
