"""The user's edits, each one step of undo."""

import secrets
from typing import Any

from quale_core.genome import edits
from quale_core.genome.genome import Ends, Genome
from quale_core.neat.by_hand import mutant
from quale_core.neat.mutation.rates import MUTATIONS
from quale_gui.models.selection import Gene, Selection


def change_gene(selection: Selection, gene: Gene, field: str, value: Any, gesture: object = None) -> bool:
    def change(genome: Genome) -> Genome:
        if isinstance(gene, int):
            return edits.change_node(genome, gene, **{field: value})
        return edits.change_connection(genome, gene, **{field: value})

    text = f"Change {field}" if field != "enabled" else "Enable link" if value else "Disable link"
    return selection.edit(text, change, gesture)


def toggle(selection: Selection) -> None:
    if isinstance(ends := selection.gene, tuple):
        change_gene(selection, ends, "enabled", not selection.genome.connection[ends].enabled)


def add_link(selection: Selection, ends: Ends, delayed: bool = False) -> None:
    if selection.edit("Add link", lambda genome: edits.add_connection(genome, ends, delayed=delayed)):
        selection.choose_gene(ends)


def add_node(selection: Selection) -> None:
    """Split the chosen link with a node, or add a loose one if no link is chosen."""
    ends = selection.gene
    if selection.edit(
        "Add node", lambda g: edits.split_connection(g, ends) if isinstance(ends, tuple) else edits.add_node(g)
    ):
        selection.choose_gene(selection.genome.nodes[-1].id)


def remove(selection: Selection) -> None:
    if isinstance(id := selection.gene, int):
        selection.edit("Remove node", lambda genome: edits.remove_node(genome, id))
    elif isinstance(ends := selection.gene, tuple):
        selection.edit("Remove link", lambda genome: edits.remove_connection(genome, ends))


def mutate(selection: Selection, mutation: str | None) -> None:
    """Apply one of the engine's mutations, or with None what a child would get."""
    settings = selection.subject.stage.neat
    text = MUTATIONS[mutation] if mutation else "Mutate"
    selection.edit(text, lambda genome: mutant(genome, mutation, settings, secrets.randbits(62)))
