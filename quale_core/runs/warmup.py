"""Compiling every kernel ahead of need. As a program, it fills the cache and prints its progress."""

from collections.abc import Iterator

from quale_core.genome.packed import unpack
from quale_core.jit import cache
from quale_core.jit.threads import Crew
from quale_core.neat.population import first_population
from quale_core.runs.evolution import next_generation
from quale_core.runs.experiment import Experiment
from quale_core.runs.lineage import line_of
from quale_core.runs.scoring import evaluate
from quale_core.worlds.catalogue import KINDS

STEPS = len(KINDS) + 2


def warm_up() -> Iterator[str]:
    """Compile, or load from the cache, in `STEPS` steps. Yields what each is about to do."""
    for kind in KINDS:
        yield f"the {kind} world"
        experiment = Experiment.from_table({"world": {"kind": kind}, "neat": {"population": 2}})
        stage = experiment.whole_task
        population = first_population(stage.world.ports, stage.neat, seed=0)
        evaluate(unpack(population.genomes, 0, stage.world.ports), stage)
    yield "speciation"
    first = next_generation(None, experiment, Crew())
    yield "breeding"
    next_generation(first, experiment, Crew())
    line_of(first.census.population.origins, 0)
    cache.mark_filled()


if __name__ == "__main__":
    for step in warm_up():
        print(step, flush=True)
