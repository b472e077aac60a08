"""Checks on arrays from a run file. A kernel would not notice an index out of range."""

import numpy as np

from quale_core.genome.genome import ACTIVATIONS, AGGREGATIONS, MAX_CONNECTIONS, MAX_NODES
from quale_core.genome.packed import Packed
from quale_core.jit.records import Ints
from quale_core.neat.species import Census
from quale_core.runs.store.blobs import require


def check_genomes(genomes: Packed) -> None:
    nodes, links = genomes.nodes, genomes.links
    node_counts = _counts(genomes.node_start, len(nodes), genomes.sensors + genomes.outputs, MAX_NODES)
    link_counts = _counts(genomes.link_start, len(links), 0, MAX_CONNECTIONS)
    require(len(node_counts) == len(link_counts), "its genomes are incomplete")
    known = (nodes["activation"] < len(ACTIVATIONS)) & (nodes["aggregation"] < len(AGGREGATIONS))
    require(known.all(), "a node is of an unknown kind")
    numbers = nodes["bias"], nodes["response"], links["weight"]
    require(all(np.isfinite(values).all() for values in numbers), "a gene is not a finite number")

    source, target, slots = links["source"], links["target"], np.repeat(node_counts, link_counts)
    inside = (source >= 0) & (source < slots) & (target >= genomes.sensors) & (target < slots)
    require(inside.all(), "a link leads to a missing node")
    require(links["enabled"].view("u1").max(initial=0) <= 1, "a link is neither enabled nor disabled")
    require(links["delayed"].view("u1").max(initial=0) <= 1, "a link is neither delayed nor immediate")
    offset = np.repeat(genomes.node_start[:-1], link_counts)
    pairs = np.sort((offset + target) * MAX_NODES + source)
    require(np.diff(pairs).all(), "a link is there twice")
    active = links["enabled"] & ~links["delayed"]
    require(_is_acyclic((offset + source)[active], (offset + target)[active], len(nodes)), "a genome has a cycle")


def check_census(census: Census) -> None:
    population, species = census.population, census.species
    check_genomes(population.genomes)
    size = population.genomes.size
    require(size == len(population.origins) == len(census.fitness), "its population is incomplete")
    require(len(population.counters) == 1, "its ledger is missing")
    require(np.array_equal(np.sort(census.ranking), np.arange(size)), "its ranking is incomplete")
    sizes = _counts(np.append(species["first"], size), size, 1, size)
    require(np.array_equal(sizes, species["size"]), "its species do not add up")
    require(np.array_equal(census.ranking[species["first"]], species["champion"]), "a champion is misplaced")
    require(((species["shared"] >= 0) & (species["shared"] <= 1)).all(), "a shared fitness is out of range")
    require(0 <= census.threshold <= 1e6, "its threshold is out of range")


def _counts(starts: Ints, total: int, fewest: int, most: int) -> Ints:
    counts = np.diff(starts)
    require(len(counts) and starts[0] == 0 and starts[-1] == total, "its offsets do not add up")
    require(counts.min() >= fewest and counts.max() <= most, "its offsets are out of range")
    return counts


def _is_acyclic(source: Ints, target: Ints, nodes: int) -> bool:
    """Peel off the links from nodes that nothing feeds, until none is left or none goes."""
    while len(source):
        fed = np.zeros(nodes, np.bool_)
        fed[target] = True
        if (stays := fed[source]).all():
            return False
        source, target = source[stays], target[stays]
    return True
