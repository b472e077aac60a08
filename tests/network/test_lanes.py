import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quale_core.genome.packed import pack
from quale_core.jit.threads import Crew
from quale_core.network.decode import decode
from quale_core.runs.playback import Recording
from quale_core.runs.scoring import evaluate, score
from tests.making import XOR, changed, experiment, genomes, numbers, wired
from tests.oracles.network import node_value


def table(rows):
    return experiment("xor", world__rows=[[a, b, 0] for a, b in rows]).whole_task


def outputs(genome, rows):
    return Recording(genome, table(rows).world, 0).node_samples(genome.of_kind("output")[0].id)


def test_the_fast_tanh_is_within_1e_6_and_saturates_exactly():
    z = np.linspace(-12, 12, 9601)
    fast = outputs(wired(XOR, [("a", "y", 1)]), [(value, 0) for value in z.tolist()])
    assert np.abs(fast - np.tanh(z)).max() < 1e-6
    assert (fast[0], fast[4800], fast[-1]) == (-1, 0, 1)


@given(genomes(XOR, recurrent=True, exotic=True), st.lists(st.tuples(numbers, numbers), min_size=3, max_size=4))
def test_every_node_follows_from_its_sources_as_the_oracle_says(genome, rows):
    recording, before = Recording(genome, table(rows).world, 0), {}
    for tick in range(1, recording.length + 1):
        values = recording.frame(tick).values
        for node in genome.nodes:
            if node.kind == "input":
                assert values[node.id] == rows[tick - 1][XOR.sensors.index(node.name)]
            else:
                assert values[node.id] == pytest.approx(
                    node_value(genome, node, values.get, before), abs=1e-7, rel=1e-9
                )
        before = values


@given(st.lists(genomes(XOR, recurrent=True, exotic=True) | genomes(XOR), min_size=2, max_size=12))
def test_a_score_does_not_depend_on_the_other_lanes(population):
    stage = table([(0.3, -1), (1, 0.5), (-2, 0)])
    together = score(pack(population * 30, XOR), stage, np.zeros(1, int), Crew()).fitness
    assert together.tolist() == [evaluate(genome, stage).fitness for genome in population] * 30


def test_large_unlike_networks_take_turns_in_the_lanes():
    random = np.random.default_rng(0)

    def large():
        pairs = {tuple(sorted(random.choice(400, 2, replace=False).tolist())) for _ in range(3000)}
        links = [(f"h{s}", f"h{t}", random.normal()) for s, t in pairs]
        return wired(XOR, [*links, *(("a", f"h{i}", 1.0) for i in range(20)), ("h399", "y", 1.0)])

    population, stage = [large() for _ in range(24)], table([(0.3, -1), (1, 0.5)])
    together = score(pack(population, XOR), stage, np.zeros(1, int), Crew()).fitness
    assert together.tolist() == [evaluate(genome, stage).fitness for genome in population]


def test_nodes_go_in_kahns_order_with_ties_to_the_lowest_id():
    genome = wired(XOR, [("a", "h5", 1), ("h5", "h3", 1), ("b", "h4", 1), ("h3", "y", 1), ("h4", "y", 1)])
    assert decode(pack([genome], XOR)).neurons["slot"].tolist() == [0, 1, 4, 5, 3, 2]


def test_a_delayed_link_reads_the_tick_before_and_0_at_the_start():
    echo = changed(wired(XOR, [("a", "y", 1, "delayed")]), 2, activation="identity")
    assert outputs(echo, [(5, 0), (7, 0), (9, 0)]).tolist() == [0, 5, 7]


def test_an_output_that_overflows_ranks_last_and_spares_its_neighbours():
    exploding = changed(wired(XOR, [("a", "y", 1e308), ("b", "y", 1e308)]), 2, activation="identity")
    fitness = score(pack([wired(XOR), exploding, wired(XOR)], XOR), table([(1, 1)]), np.zeros(1, int), Crew()).fitness
    assert fitness.tolist() == [1, -math.inf, 1]
