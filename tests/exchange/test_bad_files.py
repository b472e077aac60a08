import gzip
import json
import pickle
import pickletools
import random
import sys
import tracemalloc
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from neat.export import export_network_json

from quale_core.errors import QualeError
from quale_core.exchange.neat_python import inert
from quale_core.exchange.neat_python.importing import import_genome, is_neat_python
from quale_core.genome.file import SavedGenome, format_genome, parse_genome
from tests.exchange.evolved import KINDS, config_text, with_loose_ends

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
ODD_VALUES = [None, True, -1, 0, 5, 2**70, 10**400, 0.5, float("nan"), "", "tanh", "\ud800", [], [[]], [1, 2], {}]


def imported(content, config=None):
    Path("file").write_bytes(content)
    is_neat_python(Path("file"))
    return import_genome(Path("file"), config)


class Toucher:
    def __reduce__(self):
        return Path.touch, (Path("flag"),)


@pytest.mark.parametrize("protocol", range(6))
def test_a_pickle_that_names_anything_else_is_refused_and_nothing_runs(protocol, winner, configs):
    winner[0].fitness = Toucher()
    content = pickle.dumps(winner[0], protocol)
    with pytest.raises(QualeError, match=r"names '.*(touch|getattr)'.*refused"):
        imported(content, configs["recurrent"])
    assert not Path("flag").exists()
    pickle.loads(content)
    assert Path("flag").exists()


@pytest.mark.parametrize(
    "content",
    [
        b"ccolorsys\nrgb_to_hsv\n.",
        b"\x80\x02(icolorsys\nrgb_to_hsv\n.",
        b"cneat.genome\nDefaultGenome.mutate\n.",
        b"cneat.activations\nmath\n.",
    ],
)
def test_a_name_off_the_list_is_not_even_imported(content, monkeypatch):
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    with pytest.raises(QualeError, match="refused"):
        imported(content)
    assert "colorsys" not in sys.modules


DOUBLING = b")" + b"q\x00h\x00\x86" * 200  # a tuple that prints and hashes as 2**200 parts


@pytest.mark.parametrize(
    ("content", "words"),
    [
        pytest.param(b"\x80\x04Nr\xff\xff\xff\x7f.", "damaged", id="a huge memo index"),
        pytest.param(b"\x80\x04\x8e" + (2**40).to_bytes(8, "little") + b"x.", "ends too early", id="a huge length"),
        pytest.param(b"\x80\x04})" + b"\x85" * 100_000 + b"Ns.", "no neat-python genome", id="a deep key"),
        pytest.param(b"\x80\x04}" + DOUBLING + b"Ns.", "no neat-python genome", id="a doubling key"),
        pytest.param(b"\x80\x04" + DOUBLING + b".", "no neat-python genome", id="a doubling tuple"),
        pytest.param(b"\x80\x04]q\x00h\x00a.", "no neat-python genome", id="a list in itself"),
        pytest.param(b"\x80\x04" + b"]" * 1_000_000, "more than any genome", id="endless lists"),
        pytest.param(b"\x80\x04\x82\x01.", "damaged", id="an extension code"),
        pytest.param(b'{"a":' + b"[" * 100_000, "nested too deeply", id="deep JSON"),
        pytest.param(gzip.compress(b"\x80\x04N.")[:-9], "gzip file is damaged", id="half a gzip"),
        pytest.param(b"", "empty", id="nothing"),
    ],
)
def test_a_small_file_that_asks_for_much_is_refused_in_little_memory(content, words):
    tracemalloc.start()
    try:
        with pytest.raises(QualeError, match=words):
            imported(content)
        assert tracemalloc.get_traced_memory()[1] < 100 * 2**20
    finally:
        tracemalloc.stop()


def test_content_past_the_limits_is_refused(winner, monkeypatch):
    with pytest.raises(QualeError, match="limit of 64 MB"):
        imported(gzip.compress(bytes(2**20)) * 5000)
    network = KINDS["recurrent"].create(*winner[:2])
    network.node_evals = [(*network.node_evals[0][:5], [(-1, 1.0)] * 150_000)] * 10_000
    with pytest.raises(QualeError, match="more connections than the limit"):
        imported(pickle.dumps(network))
    monkeypatch.setattr(inert, "MOST_STEPS", 1000)
    with pytest.raises(QualeError, match="more than any genome"):
        imported(b"\x80\x04N." * 1000)


def spoil_bytes(content, dice):
    at, other = dice.randrange(len(content)), dice.randrange(len(content))
    patch = dice.choice([b"", dice.randbytes(1), content[other : other + dice.randrange(30)]])
    return content[:at] + patch + content[at + dice.choice([0, 1, 1, 4, len(content)]) :]


def spoil_pickle(content, dice):
    """Put another value in the place of one operation, so that the pickle itself often stays sound."""
    starts = [start for _, _, start in pickletools.genops(content)]
    index = dice.randrange(1, len(starts) - 1)
    value = pickletools.optimize(pickle.dumps(dice.choice(ODD_VALUES), 2))[2:-1]
    return content[: starts[index]] + value + content[starts[index + 1] :]


def spoil_json(content, dice):
    part = table = json.loads(content)
    while True:
        key = dice.choice(list(part) if isinstance(part, dict) else range(len(part)))
        if not (isinstance(part[key], dict | list) and dice.random() < 0.9):
            part[key] = dice.choice(ODD_VALUES)
            return json.dumps(table).encode()
        part = part[key]


def fuzz(seed, rounds):
    """The number of spoilt files that were still read. Anything but a QualeError escapes."""
    dice, (config, genome) = random.Random(seed), with_loose_ends("recurrent")
    network, ini = KINDS["recurrent"].create(genome, config), config_text("recurrent").encode()
    export = export_network_json(network).encode()
    genome.nodes[0].bias = np.float64(0.5)
    pickles = [pickle.dumps(value, protocol) for value in (genome, network) for protocol in range(6)]
    pickles += [pickle.dumps((genome, config))]
    spoilers = (
        lambda: (spoil_bytes(dice.choice(pickles), dice), ini),
        lambda: (spoil_pickle(dice.choice(pickles), dice), ini),
        lambda: (spoil_pickle(dice.choice(pickles), dice), ini),
        lambda: (spoil_bytes(dice.choice([export, gzip.compress(pickles[4], mtime=0)]), dice), ini),
        lambda: (spoil_json(export, dice), ini),
        lambda: (pickles[4], spoil_bytes(ini[ini.index(b"[DefaultGenome]") :][:110], dice)),
    )
    read = 0
    for _ in range(rounds):
        content, settings = dice.choice(spoilers)()
        Path("config").write_bytes(settings)
        result = None
        with suppress(QualeError):
            result = imported(content, Path("config"))
        if result:
            assert parse_genome(format_genome(SavedGenome(result))).genome == result
            read += 1
    return read


def test_spoilt_files_are_read_or_refused_but_never_crash():
    assert 100 < fuzz(seed=0, rounds=3000) < 2000
