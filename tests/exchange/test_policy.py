import ast
import math
import random
import statistics
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quale_core.exchange.policy import policy_source
from quale_core.genome.genome import ACTIVATIONS, AGGREGATIONS, MAX_NODES, Connection, Genome, Node
from quale_core.genome.packed import Ports
from tests.exchange.running import engine_outputs, policy_outputs, program_of
from tests.making import XOR, changed, genomes, numbers, wired

EXTREMES = [0.0, -1e-9, 0.3, -2.0, 70.0, -800.0, 1e-320, 1e200, -1e308, math.inf, -math.inf, math.nan]


@given(genomes(XOR, recurrent=True, exotic=True), st.lists(st.tuples(numbers, numbers), min_size=4, max_size=4))
def test_the_program_gives_the_engines_outputs_to_the_last_bit(genome, rows):
    expected = engine_outputs(genome, rows)
    np.testing.assert_array_equal(policy_outputs(genome, rows)[: len(expected)], expected)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_every_activation_is_exported_and_none_raises(activation):
    genome = changed(wired(XOR, [("a", "y", 1)]), 2, activation=activation)
    rows = [(z, 0) for z in EXTREMES]
    outputs = policy_outputs(genome, rows)
    np.testing.assert_array_equal(outputs[:7], engine_outputs(genome, rows[:7]))
    assert math.isnan(outputs[-1, 0])


def gathering(aggregation, count):
    ports = Ports(tuple(f"s{index}" for index in range(count)), ("y",))
    genome = wired(ports, [(name, "y", 1) for name in ports.sensors])
    return changed(genome, count, activation="identity", aggregation=aggregation)


@pytest.mark.parametrize("aggregation", AGGREGATIONS)
def test_every_aggregation_is_exported_and_passes_a_nan_on(aggregation):
    genome, rows = gathering(aggregation, 3), [(1, -3, 2), (0.1, 0.1, 7)]
    np.testing.assert_array_equal(policy_outputs(genome, rows), engine_outputs(genome, rows))
    assert np.isnan(policy_outputs(genome, [(math.nan, 1, 2), (1, math.nan, 2), (1, 2, math.nan)])).all()


@pytest.mark.parametrize("count", [1, 2, 3, 4, 7, 10, 101])
def test_the_median_is_right_with_ties_too(count):
    dice, genome = random.Random(count), gathering("median", count)
    rows = [[dice.randrange(spread) for _ in range(count)] for spread in (1, 2, 3, 1000) * 10]
    expected = [[statistics.median(row)] for row in rows]
    assert engine_outputs(genome, rows).tolist() == policy_outputs(genome, rows).tolist() == expected


def test_a_policy_remembers_until_it_is_reset_and_shares_no_memory():
    echo = changed(wired(XOR, [("a", "y", 2, "delayed")]), 2, activation="identity")
    Policy = program_of(echo)["Policy"]
    policy = Policy()
    assert [policy([5, 0]), policy(np.float32([7, 0])), Policy()([1, 0]), policy([9, 0])] == [[0], [10], [0], [14]]
    policy.reset()
    assert policy([1, 0]) == [0]
    with pytest.raises(ValueError, match="Expected 2 sensor values, but got 3"):
        policy([1, 2, 3])


NAMES = [
    '"""\nflag = 1\n"""',
    "'; flag = 1 #",
    "back\\",
    "a\rflag = 1",
    "\0\x0c\u2028",
    "{steps}",
    "self",
    "ﬁ",
    "fi",
    "0",
]


@given(st.lists(st.sampled_from(NAMES) | st.text(min_size=1), min_size=3, max_size=3, unique_by=str.lower))
def test_names_and_notes_stay_text(names):
    def named(a, b, y):
        nodes = Node(-1, "input", a, note=y), Node(1, "input", b), Node(2, "output", y, note=a)
        hidden = Node(0, "hidden", a, bias=1.0, note=b), Node(3, "hidden", a)
        links = [(-1, 0), (1, 3), (0, 2), (3, 2)]
        return Genome(nodes + hidden, tuple(Connection(*ends, 0.5, delayed=ends == (0, 2)) for ends in links))

    def shape(genome):
        return [type(part) for part in ast.walk(ast.parse(policy_source(genome).encode()))]

    program, plain, rows = program_of(named(*names)), named("a", "b", "y"), [(1, 2), (3, -1)]
    assert program["SENSORS"] + program["OUTPUTS"] == names
    assert shape(named(*names)) == shape(plain)
    assert policy_outputs(named(*names), rows).tolist() == policy_outputs(plain, rows).tolist()


def test_the_longest_chain_and_the_widest_node_run_with_no_packages():
    last = MAX_NODES - 1
    nodes = [Node(id, "hidden", activation="identity") for id in range(1, last)]
    links = [Connection(id, id + 1, 1.0) for id in range(last - 1)] + [Connection(id, last, 1.0) for id in range(last)]
    genome = Genome((Node(0, "input", "x"), *nodes, Node(last, "output", "y", activation="identity")), tuple(links))
    Path("policy.py").write_text(policy_source(genome), encoding="utf-8")
    command = [sys.executable, "-S", "-c", "import sys; sys.path[0] = '.'; import policy; print(policy.Policy()([2]))"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == f"[{2.0 * last}]\n"
