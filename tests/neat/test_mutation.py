import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quale_core.errors import QualeError
from quale_core.genome import edits
from quale_core.neat.by_hand import Mutation, mutant
from quale_core.neat.mutation.rates import MUTATIONS
from quale_core.neat.settings import NeatSettings
from tests.making import XOR, changed, genomes, wired

DEFAULTS = NeatSettings()
seeds = st.integers(0, 2**62)


def numbers_in(genome):
    return [link.weight for link in genome.connections] + [node.bias for node in genome.nodes]


def count_changed(old, new):
    return sum(before != after for before, after in zip(old, new, strict=True))


@pytest.mark.parametrize("mutation", MUTATIONS)
@settings(max_examples=25)
@given(genome=genomes(recurrent=True), seed=seeds)
def test_each_mutation_changes_what_it_says_and_no_more(mutation, genome, seed):
    try:
        child = mutant(genome, Mutation(mutation), DEFAULTS, seed)
    except QualeError:
        assert mutation in ("remove_node", "add_node", "add_connection", "toggle_connection")
        return
    grown = len(child.nodes) - len(genome.nodes), len(child.connections) - len(genome.connections)
    match mutation:
        case "weight_mutation":
            assert child.connection.keys() == genome.connection.keys()
            assert count_changed(numbers_in(genome), numbers_in(child)) >= 1
        case "weight_replacement":
            assert count_changed(numbers_in(genome), numbers_in(child)) == 1
        case "remove_node":
            [removed] = genome.node.keys() - child.node.keys()
            assert child == edits.remove_genes(genome, [removed])
        case "remove_connection":
            [removed] = genome.connection.keys() - child.connection.keys()
            assert child == edits.remove_genes(genome, [removed])
        case "toggle_connection":
            assert count_changed(genome.connections, child.connections) == 1
            assert numbers_in(genome) == numbers_in(child)
        case "add_node":
            into, out = child.connections[-2:]
            assert grown == (1, 2)
            assert genome.connection[into.source, out.target].enabled
            assert not child.connection[into.source, out.target].enabled
        case "add_connection":
            assert grown == (0, 1)
            assert child.connections[:-1] == genome.connections
        case "change_activation":
            assert count_changed(genome.nodes, child.nodes) == 1


@given(seeds)
def test_toggling_never_enables_a_link_that_would_close_a_cycle(seed):
    forward = changed(wired(XOR, [("h", "y", 1)]), (3, 2), enabled=False)
    try:
        child = mutant(edits.add_connection(forward, (2, 3)), Mutation("toggle_connection"), DEFAULTS, seed)
    except QualeError as error:
        assert "no way to toggle" in str(error)
    else:
        assert not any(link.enabled for link in child.connections)


def test_only_a_recurrent_run_can_add_to_a_fully_connected_genome():
    full = wired(XOR, [("a", "y", 1), ("b", "y", 1)])
    with pytest.raises(QualeError, match="no way to add a connection"):
        mutant(full, Mutation("add_connection"), DEFAULTS, 1)
    added = mutant(full, Mutation("add_connection"), NeatSettings(recurrent=True), 1).connections[-1]
    assert (added.ends, added.delayed) == ((2, 2), True)


def test_a_mutant_keeps_names_notes_and_positions():
    genome = changed(wired(XOR, [("a", "gate", 1)]), 3, note="mine", position=(0.25, 0.5))
    node = mutant(genome, Mutation("weight_mutation"), DEFAULTS, 1).node[3]
    assert (node.name, node.note, node.position) == ("gate", "mine", (0.25, 0.5))
