"""Compiling kernels ahead of need. Run with a kind of world, it fills the cache and prints its progress."""

import sys
from collections.abc import Iterator

from quale_core.analysis.comparison import compare
from quale_core.analysis.explain import explain
from quale_core.genome.packed import unpack
from quale_core.jit import cache
from quale_core.jit.threads import Crew
from quale_core.neat.population import first_population
from quale_core.runs.evolution import next_generation
from quale_core.runs.experiment import Experiment
from quale_core.runs.lineage import line_of
from quale_core.runs.scoring import evaluate
from quale_core.worlds.own.finding import OWN_KINDS
from quale_core.worlds.own.host import load_kernels

STEPS = 3


def warm_up(kind: str) -> Iterator[str]:
    """Compile the engine and a world, or load them from the cache. Yields what each step is about to do."""
    yield f"the {kind} world"
    # A user's world is not at hand, and needs only the kernels that run networks for it.
    built_in = "table" if kind in OWN_KINDS else kind
    experiment = Experiment.from_table({"world": {"kind": built_in}, "neat": {"population": 2}})
    stage = experiment.whole_task
    population = first_population(stage.world.ports, stage.neat, seed=0)
    genome = unpack(population.genomes, 0, stage.world.ports)
    evaluate(genome, stage)
    if kind in OWN_KINDS:
        load_kernels()
    yield "speciation"
    first = next_generation(None, experiment, Crew())
    line_of(population.origins, 0)
    yield "breeding"
    next_generation(first, experiment, Crew())
    explain(genome, genome.of_kind("output")[0].id, dict.fromkeys(genome.node, 0.0))
    compare(genome, genome, stage.neat)
    cache.mark_filled(kind)


if __name__ == "__main__":
    for step in warm_up(sys.argv[1]):
        print(step, flush=True)
