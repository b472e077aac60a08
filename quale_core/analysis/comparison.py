"""Two genomes side by side, gene by gene."""

from typing import Literal, NamedTuple

from quale_core.genome.genome import Connection, Genome
from quale_core.genome.packed import pack, ports_of
from quale_core.neat.distance import coefficients_of, distance_between
from quale_core.neat.renumbering import numbered_like, numbers_agree
from quale_core.neat.settings import NeatSettings


class Pair(NamedTuple):
    innovation: int
    label: str
    kind: Literal["matching", "disjoint", "excess"]
    one: Connection | None
    other: Connection | None


class Comparison(NamedTuple):
    pairs: list[Pair]  # by innovation number
    distance: float


def compare(one: Genome, other: Genome, settings: NeatSettings, related: bool = False) -> Comparison:
    """Unless they are `related`, as members of one run are, numbers that clash are first given afresh."""
    if not (related or numbers_agree(one, other)):
        one, other = numbered_like(one, other)
    ours, theirs = ({link.innovation: link for link in genome.connections} for genome in (one, other))
    last_of_the_shorter = min(max(ours, default=-1), max(theirs, default=-1))
    pairs = []
    for number in sorted(ours | theirs):
        our, their = ours.get(number), theirs.get(number)
        label = one.label(our.ends) if our else other.label(theirs[number].ends)
        unmatched: Literal["disjoint", "excess"] = "excess" if number > last_of_the_shorter else "disjoint"
        pairs.append(Pair(number, label, "matching" if our and their else unmatched, our, their))
    return Comparison(pairs, distance_between(pack([one, other], ports_of(one)), coefficients_of(settings)))


def describe_changes(old: Genome, new: Genome) -> str:
    """What an edit or a mutation did, in a line."""
    changes = [f"added {node.label}" for node in new.nodes if node.id not in old.node]
    changes += [f"removed {node.label}" for node in old.nodes if node.id not in new.node]
    kept = old.node.keys() & new.node.keys()
    for verb, genome, other in (("linked", new, old), ("cut", old, new)):
        ends = [each for each in genome.connection if each not in other.connection and kept >= set(each)]
        changes += [f"{verb} {genome.label(each)}" for each in ends]
    links = [(link, new.connection[link.ends]) for link in old.connections if link.ends in new.connection]
    nodes = [(node, new.node[node.id]) for node in old.nodes if node.id in kept]
    changes += [f"{'en' if b.enabled else 'dis'}abled {new.label(b.ends)}" for a, b in links if a.enabled != b.enabled]
    changes += [f"made {b.label} {b.activation}" for a, b in nodes if a.activation != b.activation]
    moves = [(b.weight - a.weight, new.label(b.ends)) for a, b in links if a.weight != b.weight]
    moves += [(b.bias - a.bias, f"bias of {b.label}") for a, b in nodes if a.bias != b.bias]
    if moves:
        step, label = max(moves, key=lambda move: abs(move[0]))
        changes.append(f"{label} {step:+.2g}" + (f" and {len(moves) - 1} smaller" if len(moves) > 1 else ""))
    return "; ".join(changes) or "nothing"
