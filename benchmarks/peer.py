"""neat-python, set up from a Quale experiment's own settings."""

import tempfile
from pathlib import Path

import neat

from quale_core.genome.genome import Genome
from quale_core.runs.experiment import Stage

_STEEPNESS = 2.5  # of its tanh
_CONFIG = """
[NEAT]
fitness_criterion = max
fitness_threshold = 1e9
no_fitness_termination = True
pop_size = {population}
reset_on_extinction = True

[DefaultGenome]
num_inputs = {sensors}
num_outputs = {outputs}
num_hidden = 0
feed_forward = True
initial_connection = full_direct
node_add_prob = {add_node}
node_delete_prob = {remove_node}
conn_add_prob = {add_connection}
conn_delete_prob = {remove_connection}
single_structural_mutation = False
structural_mutation_surer = default
enabled_default = True
enabled_mutate_rate = {toggle_per_gene}
enabled_rate_to_true_add = 0
enabled_rate_to_false_add = 0
compatibility_disjoint_coefficient = {disjoint_coefficient}
compatibility_weight_coefficient = {weight_coefficient}
activation_default = tanh
activation_options = tanh
activation_mutate_rate = 0
aggregation_default = sum
aggregation_options = sum
aggregation_mutate_rate = 0
{numbers}

[DefaultSpeciesSet]
compatibility_threshold = {compatibility_threshold}

[DefaultStagnation]
species_fitness_func = max
max_stagnation = {stagnation}
species_elitism = 1

[DefaultReproduction]
elitism = 1
survival_threshold = {survival}
min_species_size = 1
"""

_NUMBER = """
{name}_init_type = gaussian
{name}_init_mean = {mean}
{name}_init_stdev = {spread}
{name}_min_value = -{limit}
{name}_max_value = {limit}
{name}_mutate_rate = {rate}
{name}_mutate_power = 0.5
{name}_replace_rate = {replaced}
"""


def peer_config(stage: Stage) -> neat.Config:
    settings = stage.neat
    sensors, outputs = map(len, stage.world.ports)
    genes = sensors * outputs
    evolving = {
        "mean": 0,
        "spread": settings.weight_spread,
        "rate": settings.weight_mutation * settings.perturbed_share,
        "replaced": settings.weight_replacement / genes,
    }
    numbers = {
        "weight": evolving,
        "bias": evolving,
        "response": {"mean": 1, "spread": 0, "rate": 0, "replaced": 0},
    }
    text = _CONFIG.format(
        **settings.model_dump(),
        sensors=sensors,
        outputs=outputs,
        toggle_per_gene=settings.toggle_connection / genes,
        numbers="".join(_NUMBER.format(name=name, limit=settings.weight_limit, **how) for name, how in numbers.items()),
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "config.ini"
        path.write_text(text)
        kinds = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
        return neat.Config(*kinds, str(path))


def as_peers(key: int, genome: Genome, config: neat.Config) -> neat.DefaultGenome:
    """The same network. The genome's nodes begin with its sensors and outputs."""
    own, keys = neat.DefaultGenome(key), config.genome_config.input_keys + config.genome_config.output_keys
    key_of = {node.id: keys[slot] if slot < len(keys) else node.id for slot, node in enumerate(genome.nodes)}
    for node in genome.of_kind("output") + genome.of_kind("hidden"):
        own.nodes[key_of[node.id]] = gene = own.create_node(config.genome_config, key_of[node.id])
        gene.bias = node.bias / _STEEPNESS
    for link in genome.connections:
        gene = own.create_connection(config.genome_config, key_of[link.source], key_of[link.target], link.innovation)
        gene.weight, gene.enabled, own.connections[gene.key] = link.weight / _STEEPNESS, link.enabled, gene
    return own
