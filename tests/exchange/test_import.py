import gzip
import json
import pickle
import subprocess
import sys
from pathlib import Path

import neat
import numpy as np
import pytest
from neat.export import export_network_json

from quale_core.errors import QualeError
from quale_core.exchange.neat_python.config import parse_layout
from quale_core.exchange.neat_python.importing import NeedsConfig, NeedsVersion, import_genome, is_neat_python
from quale_core.exchange.neat_python.versions import parse_version
from quale_core.genome.file import format_genome, load_genome
from quale_core.runs.presets import bundled_champion
from tests.exchange.evolved import KINDS, ROWS, config_text, outputs_of, with_loose_ends
from tests.exchange.running import engine_outputs, error, policy_outputs, samples_in

SAMPLES = Path(__file__).parent / "samples"
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def saved(value, protocol=None):
    Path("winner.pkl").write_bytes(pickle.dumps(value, protocol))
    return Path("winner.pkl")


def exported(genome, config, kind):
    export_network_json(KINDS[kind].create(genome, config), "winner.json")
    return Path("winner.json")


def assert_gives(genome, expected, rows=ROWS):
    assert error(engine_outputs(genome, rows), expected) < 1e-5
    assert error(policy_outputs(genome, rows), expected) < 1e-5


@pytest.mark.parametrize("kind", KINDS)
def test_evolved_genomes_give_neat_pythons_outputs_in_every_form(kind, populations, configs):
    config, genomes = populations[kind]
    assert len(genomes) > 20
    for genome, outputs in genomes:
        assert_gives(import_genome(saved(genome), configs[kind]), outputs)
        assert_gives(import_genome(saved(KINDS[kind].create(genome, config))), outputs)
        assert_gives(import_genome(exported(genome, config, kind)), outputs)


@pytest.mark.parametrize("version", ["0.92", "1.0.0", "1.1.0"])
def test_pickles_of_older_releases_give_the_outputs_that_those_gave(version, configs):
    for path, kind, outputs in samples_in(SAMPLES / version):
        assert_gives(import_genome(path, None if "pair" in path.name else configs[kind], version), outputs)


def test_every_built_in_function_agrees_with_neat_python(configs):
    config, genome = with_loose_ends("feed_forward")
    rows = [*ROWS, [0, 0, 0], [90, 90, 90], [-90, 40, -90]]
    for what, known in (("activation", "activation_defs"), ("aggregation", "aggregation_function_defs")):
        for name in getattr(config.genome_config, known).functions:
            for node in genome.nodes.values():
                node.activation = "identity"
                setattr(node, what, name)
            expected = outputs_of(genome, config, "feed_forward", rows)
            assert_gives(import_genome(saved(genome), configs["feed_forward"]), expected, rows)


@pytest.mark.parametrize("order", [1, -1])
def test_maxabs_gives_a_tie_to_the_link_that_neat_python_lists_first(order, configs):
    config, genome = with_loose_ends("feed_forward")
    links = list(genome.connections.values())[:2]
    for link, source, weight in zip(links, (-1, -2), (30.0, -30.0), strict=True):
        link.key, link.weight = (source, 0), weight
    genome.connections, genome.nodes[0].aggregation = {link.key: link for link in links[::order]}, "maxabs"
    rows = [[1, 1, 0], [-1, -1, 0], [0.3, 0.3, 0]]
    expected = outputs_of(genome, config, "feed_forward", rows)
    assert_gives(import_genome(saved(genome), configs["feed_forward"]), expected, rows)


@pytest.mark.parametrize("kind", KINDS)
def test_the_version_is_asked_for_only_where_it_matters_and_the_file_does_not_tell(kind, configs):
    with pytest.raises(NeedsVersion, match="--neat-version") as asked:
        import_genome(SAMPLES / "1.0.0" / f"{kind}-loose.pkl.gz", configs[kind])
    assert asked.value.choices == ("1.0", "1.1")

    [(path, _, outputs)] = [each for each in samples_in(SAMPLES / "0.92") if f"{kind}-loose" in each[0].name]
    assert_gives(import_genome(path, configs[kind]), outputs)
    assert error(engine_outputs(import_genome(path, configs[kind], "1.0.0"), ROWS), outputs) > 1e-3

    config, genome = with_loose_ends(kind)
    for node in genome.nodes.values():
        del node.time_constant
    genome.connections[6, 0].enabled = False
    assert_gives(import_genome(saved(genome), configs[kind]), outputs_of(genome, config, kind))


def test_versions_are_read_as_people_write_them():
    texts = ["0.92", "0.93", "1.0", "v1.0.0", " 1.1.0", "2", "2.x", "2.0.1"]
    assert list(map(parse_version, texts)) == ["0.92"] * 2 + ["1.0"] * 2 + ["1.1"] * 4
    for text in ("", "1", "0.91", "3.0", "latest"):
        with pytest.raises(QualeError, match=r"from 0\.92 to 2\.x"):
            parse_version(text)


@pytest.mark.parametrize("protocol", range(6))
def test_a_winner_is_found_however_it_was_pickled(protocol, winner, configs):
    genome, config, outputs = winner
    genome.fitness = np.array([0.5])
    for link in genome.connections.values():
        link.weight, link.enabled = np.float64(link.weight), np.bool_(link.enabled)
    for value in ((genome, config), {"config": config, "best": [(7, genome)], "score": np.float32(3)}):
        assert_gives(import_genome(saved(value, protocol)), outputs)
    one_after_another = pickle.dumps(genome, protocol) + pickle.dumps(config, protocol)
    Path("both.gz").write_bytes(gzip.compress(one_after_another))
    assert is_neat_python(Path("both.gz"))
    assert_gives(import_genome(Path("both.gz")), outputs)


def test_a_text_pickle_survives_windows_line_ends(winner, configs):
    path = saved(winner[0], 0)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert_gives(import_genome(path, configs["recurrent"]), winner[2])


def test_a_genome_alone_needs_its_configuration(winner):
    with pytest.raises(NeedsConfig, match=r"winner\.pkl: .*--config"):
        import_genome(saved(winner[0]))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("num_inputs = 3", "num_inputs = 2", "reads at least 3 inputs, but num_inputs is 2 in recurrent.ini"),
        ("num_outputs = 2", "num_outputs = 3", "lacks the output 2"),
        ("feed_forward = False", "feed_forward = True", "has a loop, but feed_forward is True"),
        ("feed_forward = False", "", "recurrent.ini: DefaultGenome.feed_forward is missing"),
        ("num_hidden = 1", "num_inputs = 4", "num_inputs is set more than once"),
        ("num_inputs = 3", "num_inputs = 3000000000", "num_inputs should be less than or equal to 10000"),
    ],
)
def test_a_configuration_that_does_not_fit_is_named(old, new, words, configs):
    _, genome = with_loose_ends("recurrent")
    genome.connections[5, 6].key = (6, 6)
    configs["recurrent"].write_text(config_text("recurrent").replace(old, new))
    with pytest.raises(QualeError, match=words):
        import_genome(saved(genome), configs["recurrent"])


def test_only_three_settings_are_read_from_the_configuration():
    text = "stray words\n[NEAT]\npop_size = 5%\npop_size = 6\n# Größe\n[MyGenome]\n# num_inputs = 9\n"
    text += "  NUM_INPUTS : 2 ; sensors\nnum_outputs=1.0\nfeed_forward = false # loops\n"
    for content in (text.encode("cp1252"), text.replace("\n", "\r\n").encode("utf-8-sig")):
        assert parse_layout(content) == (range(-1, -3, -1), range(1), True)
    assert len(parse_layout(f"{text}[DefaultGenome]\nnum_inputs = 4".encode()).inputs) == 4


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda table: table.update(network_type="ctrnn"), "continuous-time"),
        (lambda table: table.update(format_version="2.0"), "Upgrade Quale"),
        (lambda table: table["nodes"][0]["activation"].update(custom=True), "not built into neat-python"),
        (lambda table: table["topology"].update(num_inputs=4), "topology counts"),
        (lambda table: table["connections"][0].update({"from": 777}), "777, which is missing"),
        (lambda table: table["connections"][0].pop("weight"), r"connections\[0\].weight is missing"),
    ],
)
def test_an_export_that_cannot_be_run_says_why(change, words):
    config, genome = with_loose_ends("feed_forward")
    path = exported(genome, config, "feed_forward")
    change(table := json.loads(path.read_text()))
    path.write_text(json.dumps(table))
    with pytest.raises(QualeError, match=words):
        import_genome(path)


def test_a_checkpoint_and_a_list_of_genomes_say_what_to_save_instead(winner, populations):
    population = neat.Population(winner[1])
    neat.Checkpointer(1).save_checkpoint(winner[1], population.population, population.species, 0)
    assert is_neat_python(Path("neat-checkpoint-0"))
    with pytest.raises(QualeError, match=r"checkpoint.*pickle the winner"):
        import_genome(Path("neat-checkpoint-0"))
    with pytest.raises(QualeError, match="holds 40 genomes"):
        import_genome(saved(population.population))


def test_files_are_told_apart_by_their_content(winner, configs):
    genome, config, _ = winner
    assert all(is_neat_python(saved(genome, protocol)) for protocol in range(6))
    assert is_neat_python(exported(genome, config, "recurrent"))
    ours = bundled_champion("xor")._replace(experiment={"network_type": "recurrent"})
    Path("ours.json").write_text(format_genome(ours))
    others = saved([1, 2]), Path("ours.json"), configs["recurrent"], Path("absent"), Path()
    assert not any(map(is_neat_python, others))
    with pytest.raises(QualeError, match="Quale genome already"):
        import_genome(Path("ours.json"))
    with pytest.raises(QualeError, match="goes after --config"):
        import_genome(configs["recurrent"])


def test_the_command_writes_a_genome_that_the_others_take_and_overwrites_nothing(quale, winner, configs):
    command = f"import {saved(winner[0])} --config recurrent.ini --neat-version 2.0.0 --out g.json"
    assert quale(command).code == 0
    genome = load_genome(Path("g.json")).genome
    assert [node.name for node in genome.nodes[:5]] == ["obs_0", "obs_1", "obs_2", "action_0", "action_1"]
    assert_gives(genome, winner[2])
    assert quale("inspect g.json").code == 0

    refused = quale(command)
    assert (refused.code, "--force" in refused.err) == (2, True)
    assert quale(f"{command} --force").code == 0
    assert quale("import winner.pkl --config recurrent.ini --out winner.pkl --force").code == 2


def test_importing_does_not_load_neat_python(winner):
    code = (
        "import sys, pathlib; from quale_core.exchange.neat_python.importing import import_genome; "
        "import_genome(pathlib.Path(sys.argv[1])); assert not {'neat', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, saved(winner[:2]).resolve()], check=True, cwd=SAMPLES.parents[2])
