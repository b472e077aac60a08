"""The classes and functions that a pickle may name. Even these are never imported or called."""

from quale_core.errors import QualeError
from quale_core.exchange.neat_python.network import OTHER_NEURONS, THEIR_ACTIVATIONS, THEIR_AGGREGATIONS

GENOME = "neat.genome.DefaultGenome"
CONFIG = "neat.config.Config"
FEED_FORWARD = "neat.nn.feed_forward.FeedForwardNetwork"
RECURRENT = "neat.nn.recurrent.RecurrentNetwork"
FUNCTIONS = {f"neat.activations.{name}_activation": name for name in THEIR_ACTIVATIONS} | {
    f"neat.aggregations.{name}_aggregation": name for name in THEIR_AGGREGATIONS
}
NUMPY_SCALARS = ("numpy.core.multiarray.scalar", "numpy._core.multiarray.scalar")
BYTES_AS_TEXT = "_codecs.encode"

_OF_GENOMES = (GENOME, "neat.genes.DefaultNodeGene", "neat.genes.DefaultConnectionGene")
_OF_CONFIGS = (
    CONFIG,
    "neat.config.ConfigParameter",
    "neat.config.DefaultClassConfig",
    "neat.genome.DefaultGenomeConfig",
    "neat.activations.ActivationFunctionSet",
    "neat.aggregations.AggregationFunctionSet",
    "neat.innovation.InnovationTracker",
    "neat.reproduction.DefaultReproduction",
    "neat.species.DefaultSpeciesSet",
    "neat.stagnation.DefaultStagnation",
    "itertools.count",
    *(f"builtins.{kind}" for kind in ("bool", "int", "float", "str", "list")),
    *(f"__builtin__.{kind}" for kind in ("bool", "int", "long", "float", "str", "unicode", "list")),
)
_OF_OLD_PROTOCOLS = ("copy_reg._reconstructor", "copyreg._reconstructor", "__builtin__.object", "builtins.object")
# A fitness is often one of NumPy's numbers, or an array of one.
_OF_NUMPY = (
    *NUMPY_SCALARS,
    BYTES_AS_TEXT,
    "numpy.dtype",
    "numpy.ndarray",
    *(
        f"numpy.{core}.{name}"
        for core in ("core", "_core")
        for name in ("multiarray._reconstruct", "numeric._frombuffer")
    ),
)
_ALLOWED = frozenset((*_OF_GENOMES, FEED_FORWARD, RECURRENT, *FUNCTIONS, *_OF_CONFIGS, *_OF_OLD_PROTOCOLS, *_OF_NUMPY))
_OF_WHOLE_RUNS = ("neat.population.", "neat.species.", "neat.reporting.", "neat.statistics.", "neat.checkpoint.")


def check_name(name: str) -> None:
    if name in _ALLOWED:
        return
    if name.startswith(_OF_WHOLE_RUNS):
        raise QualeError(
            "this is a checkpoint or another record of a whole run, not one genome. Restore it in neat-python, "
            "then pickle the winner that `population.run(eval_genomes, 1)` returns, and import that."
        )
    if name.startswith(("neat.ctrnn.", "neat.iznn.")):
        raise QualeError(f"the pickle holds a {name[:60]}. {OTHER_NEURONS}")
    raise QualeError(
        f"the pickle names {name[:100]!r}, which is no part of neat-python's own genomes, so it was refused and "
        "nothing in it was run. If the file is yours, pickle the genome alone, or for a class of your own, "
        "the network made from it."
    )
