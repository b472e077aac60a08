"""Policies that sense nothing, as genomes, so that any world can play them."""

from itertools import product

from quale_core.genome.edits import blank_genome
from quale_core.genome.genome import Connection, Genome, Node
from quale_core.genome.packed import Ports

_MOST_COMBINED = 3  # outputs
_MOST_SINGLED_OUT = 32
_RANDOM_POLICIES = 3
# A sine that is fed back with this gain is chaotic: one tick tells nothing of the next.
_CHAOS = 1000.0


def trivial_policies(ports: Ports) -> dict[str, Genome]:
    """By name: outputs held at -1, 0 or 1, and then outputs that change at random."""
    count = len(ports.outputs)
    if count <= _MOST_COMBINED:
        levels = {
            ", ".join(f"{name} {level}" for name, level in zip(ports.outputs, row, strict=True)): row
            for row in product((-1, 0, 1), repeat=count)
        }
    else:
        levels = {f"all outputs {level}": (level,) * count for level in (-1, 0, 1)}
        for index, name in enumerate(ports.outputs[:_MOST_SINGLED_OUT]):
            levels[f"only {name}"] = tuple(1 if other == index else -1 for other in range(count))
    blank = blank_genome(ports)
    constants = {name: _constant(blank, row) for name, row in levels.items()}
    return constants | {f"random actions {number}": _random(blank, number) for number in range(1, _RANDOM_POLICIES + 1)}


def _constant(blank: Genome, levels: tuple[int, ...]) -> Genome:
    outputs = zip(blank.of_kind("output"), levels, strict=True)
    held = [node._replace(activation="identity", bias=float(level)) for node, level in outputs]
    return Genome((*blank.of_kind("input"), *held), ())


def _random(blank: Genome, number: int) -> Genome:
    outputs: list[Node] = [
        node._replace(activation="sin", bias=number + node.id / 7) for node in blank.of_kind("output")
    ]
    loops = (Connection(node.id, node.id, _CHAOS, delayed=True, innovation=node.id) for node in outputs)
    return Genome((*blank.of_kind("input"), *outputs), tuple(loops))
