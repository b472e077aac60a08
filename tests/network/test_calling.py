import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quale_core.errors import QualeError
from quale_core.network.calling import Network
from tests.making import XOR, genomes, numbers, wired
from tests.oracles.network import think

ticks = st.lists(st.lists(st.tuples(numbers, numbers), min_size=3, max_size=3), min_size=1, max_size=4)
COUNTER = wired(XOR, [("a", "y", 1.0), ("y", "y", 1.0, True)])


@given(genomes(XOR, recurrent=True), ticks)
def test_each_row_of_a_batch_is_a_network_with_a_memory_of_its_own(genome, ticks):
    batch, singles = Network(genome, XOR), [Network(genome, XOR) for _ in range(3)]
    twins, [output] = [{}] * 3, genome.of_kind("output")
    for rows in ticks:
        outputs = batch(rows)
        assert outputs.tolist() == [single(row).tolist() for single, row in zip(singles, rows, strict=True)]
        twins = [think(genome, {"a": a, "b": b}, twin) for twin, (a, b) in zip(twins, rows, strict=True)]
        assert outputs[:, 0] == pytest.approx([twin[output.id] for twin in twins], abs=1e-4)


def test_reset_forgets_the_calls_so_far():
    network = Network(COUNTER)
    assert [network([1, 0])[0] for _ in range(2)] == pytest.approx([np.tanh(1), np.tanh(1 + np.tanh(1))])
    with pytest.raises(QualeError, match="reset"):
        network(np.zeros((2, 2)))
    network.reset()
    assert network(np.asfortranarray([[1, 0], [2, 0]]))[:, 0] == pytest.approx(np.tanh([1, 2]))


@pytest.mark.parametrize(
    ("sensors", "words"), [([1], "takes 2"), (np.zeros((2, 2, 2)), "takes 2"), ([np.nan, 0], "NaN")]
)
def test_wrong_sensors_are_refused(sensors, words):
    with pytest.raises(QualeError, match=words):
        Network(COUNTER)(sensors)
