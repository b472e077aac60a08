"""The user's edits, each one step of undo."""

import secrets
from collections.abc import Mapping
from typing import Any

from quale_core.genome import edits
from quale_core.genome.edits import Gene
from quale_core.genome.genome import Ends, Genome
from quale_core.neat.by_hand import Mutation, crossed, mutant
from quale_core.neat.mutation.rates import MUTATIONS
from quale_gui.editor.layout import Place
from quale_gui.models.selection import Selection


def change_genes(
    selection: Selection, text: str, changes: Mapping[Gene, Mapping[str, Any]], gesture: object = None
) -> bool:
    return selection.edit(text, lambda genome: edits.change_genes(genome, changes), gesture)


def change_gene(selection: Selection, gene: Gene, field: str, value: Any, gesture: object = None) -> bool:
    text = f"Change {field}" if field != "enabled" else "Enable link" if value else "Disable link"
    return change_genes(selection, text, {gene: {field: value}}, gesture)


def toggle(selection: Selection, field: str = "enabled") -> None:
    """Switch the chosen links off if any is on, and otherwise on."""
    links = [selection.genome.connection[gene] for gene in selection.genes if isinstance(gene, tuple)]
    value = not any(getattr(link, field) for link in links)
    text = "Toggle link" if field == "enabled" else "Toggle delay"
    change_genes(selection, text, {link.ends: {field: value} for link in links})


def place(selection: Selection, places: Mapping[int, Place | None]) -> None:
    """None leaves a node to the layout."""
    text = "Move node" if any(places.values()) else "Tidy"
    change_genes(selection, text, {id: {"position": position} for id, position in places.items()})


def tidy(selection: Selection) -> None:
    place(selection, dict.fromkeys(selection.genome.node))


def add_link(selection: Selection, ends: Ends, delayed: bool = False) -> None:
    if selection.edit("Add link", lambda genome: edits.add_connection(genome, ends, delayed=delayed)):
        selection.choose_gene(ends)


def add_node(selection: Selection, position: Place | None = None) -> None:
    """Split the chosen link with a node, or add a loose one if no link is chosen."""
    ends = selection.gene

    def change(genome: Genome) -> Genome:
        genome = edits.split_connection(genome, ends) if isinstance(ends, tuple) else edits.add_node(genome)
        return edits.change_genes(genome, {genome.nodes[-1].id: {"position": position}})

    if selection.edit("Split link" if isinstance(ends, tuple) else "Add node", change):
        selection.choose_gene(selection.genome.nodes[-1].id)


def remove(selection: Selection) -> None:
    """Sensors and outputs that were chosen along with other genes stay."""
    nodes = selection.genome.node
    genes = [gene for gene in selection.genes if isinstance(gene, tuple) or nodes[gene].kind == "hidden"]
    selection.edit("Remove", lambda genome: edits.remove_genes(genome, genes or selection.genes))


def mutate(selection: Selection, mutation: Mutation) -> None:
    settings = selection.subject.stage.neat
    text = MUTATIONS[mutation.operator] if mutation.operator else "Mutate"
    selection.edit(text, lambda genome: mutant(genome, mutation, settings, secrets.randbits(62)))


def cross(selection: Selection, mate: Genome) -> None:
    settings = selection.subject.stage.neat
    selection.edit("Cross", lambda genome: crossed(genome, mate, settings, secrets.randbits(62)))
