"""A population before it is scored, and the first one of a run."""

from typing import NamedTuple

import numpy as np

from quale_core.genome.packed import LINK_GENE, NODE_GENE, Packed, Ports
from quale_core.jit.records import Byte, Ints, Rows, dtype_of, new_rows
from quale_core.neat.ledger import COUNTERS, Counters
from quale_core.neat.settings import NeatSettings

NOBODY = -1


class Origin:
    """A champion that is carried over keeps its origin. Newborns take consecutive ids."""

    id: int
    parent: int  # the one whose structure it has, or NOBODY
    mate: int
    born: int  # the generation
    mutations: Byte  # a bit for each of MUTATIONS
    extrapolated: bool  # from the parent, the way that led to the mate


ORIGIN = dtype_of(Origin)


class Population(NamedTuple):
    generation: int
    genomes: Packed
    origins: Rows[Origin]
    home: Ints  # the row of each genome's parent in the last species table, or NOBODY
    counters: Rows[Counters]


def first_population(ports: Ports, settings: NeatSettings, seed: int | list[int]) -> Population:
    """Genomes with no hidden node, and random weights straight from the sensors to the outputs."""
    sensors, outputs = map(len, ports)
    random, size, pairs = np.random.default_rng(seed), settings.population, sensors * outputs

    def fresh(scale: float, *shape: int) -> np.ndarray:
        values = random.normal(0, scale * settings.weight_spread, shape)
        return values.clip(-settings.weight_limit, settings.weight_limit)

    nodes = new_rows(size * (sensors + outputs), NODE_GENE).reshape(size, -1)
    nodes["id"], nodes["response"] = np.arange(sensors + outputs), 1.0
    nodes["bias"][:, sensors:] = fresh(settings.bias_scale, size, outputs)

    wired = round(pairs * settings.initial_connections)
    loops = outputs if settings.recurrent and settings.initial_loops else 0
    chosen = np.sort(random.permuted(np.tile(np.arange(pairs), (size, 1)), axis=1)[:, :wired])
    # The loops are numbered as if they came from one more sensor.
    pair = np.hstack([chosen, np.tile(pairs + np.arange(loops), (size, 1))]).ravel()
    links = new_rows(len(pair), LINK_GENE)
    links["innovation"], links["target"], links["delayed"] = pair, sensors + pair % outputs, pair >= pairs
    links["source"] = np.where(links["delayed"], links["target"], pair // outputs)
    links["weight"], links["enabled"] = fresh(1.0, len(pair)), True

    starts = np.arange(size + 1)
    genomes = Packed(nodes.ravel(), links, starts * (sensors + outputs), starts * (wired + loops), sensors, outputs)
    return founded(genomes)._replace(counters=_counters(pairs + loops, sensors + outputs, size))


def fresh_start(old: Population, ports: Ports, settings: NeatSettings, seed: int) -> Population:
    """A population of new founders to follow this one."""
    wider = settings.model_copy(update={"weight_spread": settings.weight_spread * settings.restart_spread})
    fresh, used = first_population(ports, wider, [seed, old.generation + 1]), old.counters[0]
    fresh.origins["id"][:] += used.genome
    fresh.origins["born"] = old.generation + 1
    own = fresh.counters[0]
    counters = _counters(max(used.innovation, own.innovation), max(used.node, own.node), used.genome + own.genome)
    return fresh._replace(generation=old.generation + 1, counters=counters)


def founded(genomes: Packed) -> Population:
    """Generation 0, made of genomes that have no parents."""
    origins = new_rows(genomes.size, ORIGIN)
    origins["id"], origins["parent"], origins["mate"] = np.arange(genomes.size), NOBODY, NOBODY
    innovation, node = genomes.links["innovation"].max(initial=-1), genomes.nodes["id"].max(initial=-1)
    counters = _counters(innovation + 1, node + 1, genomes.size)
    return Population(0, genomes, origins, np.full(genomes.size, NOBODY), counters)


def _counters(innovation: int, node: int, genome: int) -> Rows[Counters]:
    counters: Rows[Counters] = np.array([(innovation, node, genome)], COUNTERS)
    return counters
