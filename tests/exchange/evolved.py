"""Genomes evolved by whichever neat-python is installed, with the outputs that it gives for them.

It needs nothing else, so that it runs beside any release. Each folder in `samples` was written by

    python tests/exchange/evolved.py tests/exchange/samples/VERSION 3
"""

import gzip
import json
import math
import pickle
import random
import sys
import tempfile
import warnings
from pathlib import Path

import neat

KINDS = {"feed_forward": neat.nn.FeedForwardNetwork, "recurrent": neat.nn.RecurrentNetwork}
ROWS = [[round(2 * math.sin(1.7 * tick + 2.3 * sensor), 2) for sensor in range(3)] for tick in range(12)]

_CONFIG = """[NEAT]
fitness_criterion = max
fitness_threshold = 1e9
no_fitness_termination = True
pop_size = 40
reset_on_extinction = True

[DefaultGenome]
# The network
num_inputs = 3
num_outputs = 2
num_hidden = 1
feed_forward = {feed_forward}
initial_connection = full_direct
node_add_prob = 0.6
node_delete_prob = 0.1
conn_add_prob = 0.9
conn_delete_prob = 0.4
single_structural_mutation = False
structural_mutation_surer = default
enabled_default = True
enabled_mutate_rate = 0.05
enabled_rate_to_true_add = 0
enabled_rate_to_false_add = 0
compatibility_disjoint_coefficient = 1
compatibility_weight_coefficient = 0.5
activation_default = random
activation_options = {activations}
activation_mutate_rate = 0.2
aggregation_default = random
aggregation_options = {aggregations}
aggregation_mutate_rate = 0.2
{numbers}
[DefaultSpeciesSet]
compatibility_threshold = 5

[DefaultStagnation]
species_fitness_func = max
max_stagnation = 20
species_elitism = 1

[DefaultReproduction]
elitism = 1
survival_threshold = 0.4
min_species_size = 1
"""
_NUMBER = {
    "init_type": "gaussian",
    "init_mean": 0,
    "init_stdev": 1,
    "min_value": -2,
    "max_value": 2,
    "mutate_rate": 0.5,
    "mutate_power": 0.5,
    "replace_rate": 0.05,
}


def config_text(kind):
    return _CONFIG.format(
        feed_forward=kind == "feed_forward",
        activations=" ".join(neat.activations.ActivationFunctionSet().functions),
        aggregations=" ".join(neat.aggregations.AggregationFunctionSet().functions),
        numbers="".join(
            f"{gene}_{key} = {value}\n" for gene in ("weight", "bias", "response") for key, value in _NUMBER.items()
        ),
    )


def config_for(kind):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "config.ini"
        path.write_text(config_text(kind))
        parts = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
        return neat.Config(*parts, str(path))


def outputs_of(genome, config, kind, rows=ROWS):
    """None if any node overflows."""
    network, outputs = KINDS[kind].create(genome, config), []
    for row in rows:
        try:
            outputs.append(network.activate(row))
        except OverflowError:
            return None
        for values in network.values if kind == "recurrent" else [network.values]:
            if not all(map(math.isfinite, values.values())):
                return None
    return outputs


def evolve(kind, seed, generations=25):
    """A population's last genomes, bred to follow a sensor, with their outputs."""
    random.seed(seed)
    config, last = config_for(kind), []

    def score(genomes, config):
        last[:] = [(genome, outputs_of(genome, config, kind)) for _, genome in genomes]
        for genome, outputs in last:
            errors = [min(abs(sum(out) - row[0]), 4) for row, out in zip(ROWS, outputs or [], strict=False)]
            genome.fitness = len(genome.connections) - sum(errors) if outputs else -100.0

    neat.Population(config).run(score, generations)
    return config, [(genome, outputs) for genome, outputs in last if outputs]


def with_loose_ends(kind):
    """A genome on which the releases disagree: no input reaches nodes 5 and 6, and only 6 is fed at all."""
    random.seed(0)
    config = config_for(kind)
    genome = next(iter(neat.Population(config).population.values()))
    link = pickle.dumps(next(iter(genome.connections.values())))
    genome.nodes = {key: genome.create_node(config.genome_config, key) for key in (0, 1, 5, 6, 7)}
    for node in genome.nodes.values():
        node.activation, node.aggregation = "sigmoid", "mean" if node.key == 0 else "sum"
    genome.connections = {}
    for index, key in enumerate([(-1, 0), (5, 6), (6, 0), (-2, 7), (7, 1), (-3, 1)]):
        gene = genome.connections[key] = pickle.loads(link)
        gene.key, gene.weight = key, 0.3 * index - 0.7
    return config, genome


def write_samples(folder, count):
    folder.mkdir(parents=True, exist_ok=True)
    expected = {}

    def write(name, value, outputs):
        (folder / name).write_bytes(gzip.compress(pickle.dumps(value, len(expected) % 6), mtime=0))
        expected[name] = outputs

    for kind, network in KINDS.items():
        config, genome = with_loose_ends(kind)
        write(f"{kind}-loose.pkl.gz", genome, outputs_of(genome, config, kind))
        for index in range(count):
            if index % 30 == 0:
                config, genomes = evolve(kind, seed=index)
            genome, outputs = genomes[-index % len(genomes)]
            forms = {"genome": genome, "network": network.create(genome, config), "pair": (genome, config)}
            form = list(forms)[index % 3]
            write(f"{kind}-{form}-{index}.pkl.gz", forms[form], outputs)
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(outputs)}" for name, outputs in expected.items())
    (folder / "outputs.json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    write_samples(Path(sys.argv[1]), int(sys.argv[2]))
