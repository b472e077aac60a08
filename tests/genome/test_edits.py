import pytest
from hypothesis import given

from quale_core.genome import edits
from quale_core.genome.packed import pack, unpack
from quale_core.genome.structure import dead_parts
from tests.making import RAIL, XOR, changed, genomes, wired

A, B, Y, H = range(4)
CHAIN = wired(XOR, [("a", "h", 1), ("h", "y", 2)])


def test_a_link_that_would_close_a_cycle_raises_a_value_error_that_names_its_nodes():
    with pytest.raises(ValueError, match=r"(?=.*h \(node 3\))(?=.*y \(node 2\)).*cycle"):
        edits.add_connection(CHAIN, (Y, H))


def test_a_delayed_link_may_close_a_loop_but_cannot_then_lose_its_delay():
    looped = edits.add_connection(CHAIN, (Y, H), delayed=True)
    with pytest.raises(ValueError, match="cycle"):
        changed(looped, (Y, H), delayed=False)


def test_splitting_disables_the_link_and_keeps_its_weight_on_the_way_out():
    split = edits.split_connection(CHAIN, (H, Y))
    assert [(*link.ends, link.weight, link.enabled) for link in split.connections[1:]] == [
        (H, Y, 2, False),
        (H, 4, 1, True),
        (4, Y, 2, True),
    ]


def test_only_hidden_nodes_can_be_removed_and_their_links_go_too():
    assert edits.remove_genes(CHAIN, [H]) == wired(XOR)
    with pytest.raises(ValueError, match="a is an input"):
        edits.remove_genes(CHAIN, [A])


def test_parts_with_no_enabled_path_to_an_output_are_dead():
    assert dead_parts(CHAIN) == ({B}, set())
    assert dead_parts(changed(CHAIN, (H, Y), enabled=False)) == ({A, B, H}, {(A, H)})


@given(genomes(recurrent=True, exotic=True))
def test_packing_keeps_every_gene(genome):
    back = unpack(pack([wired(RAIL), genome], RAIL), 1, RAIL)
    assert (back.node, back.connection) == (genome.node, genome.connection)
