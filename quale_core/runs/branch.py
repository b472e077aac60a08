"""Starting a new run from an earlier generation of another."""

from pathlib import Path

from quale_core.jit.threads import Crew
from quale_core.runs.replay import Diverged, replayed
from quale_core.runs.run import Run
from quale_core.runs.store.reader import RunReader
from quale_core.runs.store.writer import RunWriter


def branch(parent: RunReader, generation: int, path: Path, crew: Crew) -> int:
    """Write a run that equals `parent` up to a generation, and return the generation that it ends with.

    That population is replayed from a checkpoint, and checked against the history. Where another release
    or machine replays it differently, the branch ends at the checkpoint instead.
    """
    generations = replayed(parent, generation, generation, crew)
    stored, guests = next(generations).number, parent.guests()
    try:
        with _copied(parent, stored, path) as run:
            for each in generations:
                run.change(each.experiment)
                for guest in guests.get(each.number, ()):
                    run.inject(guest)
                run.record(each)
    except Diverged:
        _copied(parent, stored, path).close()
        return stored
    return generation


def _copied(parent: RunReader, last: int, path: Path) -> Run:
    file = RunWriter(path, parent.experiment_at(0))
    try:
        file.copy_from(parent, last)
    except BaseException:
        file.close()
        raise
    return Run(file)
