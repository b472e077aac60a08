"""A genome's ancestors, and which parent gave it each gene. Populations are not stored, so they are replayed."""

from typing import NamedTuple

import numpy as np

from quale_core.errors import QualeError
from quale_core.genome.genome import Connection, Genome
from quale_core.genome.packed import Ports, unpack
from quale_core.jit.records import Rows
from quale_core.jit.threads import Crew
from quale_core.neat.population import NOBODY, Origin, Population
from quale_core.runs.evolution import bred_from
from quale_core.runs.lineage import line_of
from quale_core.runs.replay import replayed
from quale_core.runs.store.reader import RunReader


class Family(NamedTuple):
    child: Genome
    parent: Genome | None  # the one whose structure it has
    mate: Genome | None
    givers: dict[int, str]  # by innovation number: where each of the child's links came from


def ancestry(run: RunReader, id: int, generation: int, crew: Crew) -> Rows[Origin]:
    """The line of fitter parents of a genome that lived in this generation, from the oldest to itself."""
    if len(line := line_of(run.origins(), id)):
        return line
    # Only the lines that led to a generation's best are stored for good.
    known = [run.origins(), run.checkpoint(generation).unwritten]
    for each in replayed(run, generation, generation, crew):
        origins = each.census.population.origins
        known.append(origins[origins["born"] == each.number])
    return line_of(np.concatenate(known), id)  # type: ignore[arg-type]


def family(run: RunReader, origin: Origin, crew: Crew) -> Family:
    born, before, last = int(origin.born), None, None
    for generation in replayed(run, max(born - 1, 0), born, crew):
        before, last = last, generation
    assert last
    ports = last.stage.world.ports
    populations = [each.census.population for each in (last, before) if each]
    child, parent, mate = (_find(populations, id, ports) for id in (origin.id, origin.parent, origin.mate))
    if child is None:
        raise QualeError(f"{run.path}: genome {origin.id} is not in generation {born}.")
    if not (parent and before):
        return Family(child, parent, mate, _givers(child, parent or child, parent, mate))
    guests = run.guests().get(born, ())
    unmutated = bred_from(before, last.experiment, guests, crew, mutating=False)
    inherited = _find([unmutated], origin.id, ports) or child
    return Family(child, parent, mate, _givers(child, inherited, parent, mate))


def _find(populations: list[Population], id: int, ports: Ports) -> Genome | None:
    for population in populations if id != NOBODY else ():
        if len(indices := np.flatnonzero(population.origins["id"] == id)):
            return unpack(population.genomes, int(indices[0]), ports)
    return None


def _givers(child: Genome, inherited: Genome, parent: Genome | None, mate: Genome | None) -> dict[int, str]:
    """`inherited` is the child as it was before it mutated."""
    before, ours, theirs = (
        {link.innovation: link for link in genome.connections} if genome else {} for genome in (inherited, parent, mate)
    )

    def giver(link: Connection) -> str:
        if not parent or (gene := before.get(link.innovation)) is None:
            return "new"
        sides = {"parent": ours.get(link.innovation), "mate": theirs.get(link.innovation)}
        givers = [side for side, own in sides.items() if own and own.weight == gene.weight]
        source = "both" if len(givers) == 2 else givers[0] if givers else "extrapolated"
        return source if gene == link else f"{source}, mutated"

    return {link.innovation: giver(link) for link in child.connections}
