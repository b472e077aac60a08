"""Genomes, experiments and runs for tests."""

import json
import tomllib
from pathlib import Path

from hypothesis import strategies as st

from quale_core.genome.edits import change_genes
from quale_core.genome.file import format_genome
from quale_core.genome.genome import ACTIVATIONS, AGGREGATIONS, Connection, Genome, Node
from quale_core.genome.packed import Ports
from quale_core.jit.threads import Crew
from quale_core.runs.evolution import next_generation
from quale_core.runs.experiment import Experiment
from quale_core.runs.presets import bundled_champion, preset_text
from quale_core.runs.run import Run
from quale_core.worlds.rail.world import RailWorld

RAIL = RailWorld.ports
XOR = Ports(("a", "b"), ("y",))

numbers = st.integers(-3000, 3000).map(lambda thousandths: thousandths / 997)


def wired(ports, links=(), **biases):
    """A genome from `(source name, target name, weight)`. A name that is no port is a hidden node."""
    names = [*ports.sensors, *ports.outputs]
    names += sorted({name for link in links for name in link[:2]} - set(names))
    kinds = dict.fromkeys(ports.sensors, "input") | dict.fromkeys(ports.outputs, "output")
    nodes = (Node(id, kinds.get(name, "hidden"), name, biases.get(name, 0.0)) for id, name in enumerate(names))
    connections = (
        Connection(names.index(source), names.index(target), weight, True, bool(delayed), innovation)
        for innovation, (source, target, weight, *delayed) in enumerate(links)
    )
    return Genome(tuple(nodes), tuple(connections))


def changed(genome, gene, **fields):
    return change_genes(genome, {gene: fields})


@st.composite
def genomes(draw, ports=RAIL, recurrent=False, exotic=False):
    """With shuffled ids, hidden nodes, disabled links, and outputs that feed other nodes."""
    roles = [("input", name) for name in ports.sensors]
    inner = [("output", name) for name in ports.outputs] + [("hidden", "")] * draw(st.integers(0, 5))
    roles += draw(st.permutations(inner))
    ids = draw(st.permutations(range(len(roles) + 3)))
    nodes = []
    for id, (kind, name) in zip(ids, roles, strict=False):
        node = Node(id, kind, name, 0.0 if kind == "input" else draw(numbers))
        if exotic and kind != "input":
            activation, aggregation = draw(st.sampled_from(ACTIVATIONS)), draw(st.sampled_from(AGGREGATIONS))
            node = node._replace(activation=activation, aggregation=aggregation, response=draw(numbers))
        nodes.append(node)

    pairs = [(s, t) for t in range(len(ports.sensors), len(nodes)) for s in range(len(nodes) if recurrent else t)]
    connections = []
    for innovation, (s, t) in enumerate(draw(st.lists(st.sampled_from(pairs), unique=True, min_size=2, max_size=24))):
        delayed = recurrent and (s >= t or draw(st.booleans()))
        connections.append(Connection(ids[s], ids[t], draw(numbers), draw(st.integers(0, 5)) < 5, delayed, innovation))
    return Genome(tuple(draw(st.permutations(nodes))), tuple(connections))


def experiment(preset, **settings):
    """Write `neat__population=20` for `neat.population=20`."""
    table = tomllib.loads(preset_text(preset))
    for name, value in settings.items():
        section, _, key = name.rpartition("__")
        (table.setdefault(section, {}) if section else table)[key] = value
    return Experiment.from_table(table)


def generations(experiment, count, threads=1, founder=None):
    last = None
    with Crew(threads) as crew:
        for _ in range(count):
            last = next_generation(last, experiment, crew, [founder] if founder and not last else [])
            yield last


def stored_run(path, experiment, save_every=None):
    with Run.start(experiment, Path(path)) as run:
        while not run.is_over:
            run.step(Crew())
            if save_every and run.last.number % save_every == 0:
                run.save()
    return run


def bad_files():
    """File name -> its text, and words that the complaint must have."""
    good = format_genome(bundled_champion("rail-001")._replace(experiment=None))

    def with_links(*links):
        table = json.loads(good)
        table["nodes"] += [{"id": 9001, "kind": "hidden"}, {"id": 9002, "kind": "hidden"}]
        table["connections"] = [{"from": source, "to": target, "weight": weight} for source, target, weight in links]
        return json.dumps(table)

    return {
        "truncated.json": (good[: len(good) // 2], ["truncated"]),
        "cycle.json": (with_links((9001, 9002, 1), (9002, 9001, 1)), ["cycle", "9001", "9002"]),
        "missing.json": (with_links((0, 777, 1)), ["777", "missing"]),
        "nan.json": (with_links((0, 8, float("nan"))), ["connections[0].weight", "NaN"]),
        "alien.json": (good.replace("signal_green", "food_dx"), ["signal_green", "food_dx"]),
        "misspelt.toml": ('[world]\nkind = "rail"\n[neat]\npopulaton = 9\n', ["neat.populaton", "neat.population?"]),
    }
