"""Finding a genome or a network in a pickle. Any value in it may be of any type or size."""

import struct
from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

from quale_core.errors import QualeError
from quale_core.exchange.neat_python import names
from quale_core.exchange.neat_python.config import Settings
from quale_core.exchange.neat_python.inert import Record, read_pickles
from quale_core.exchange.neat_python.network import Layout, from_network, neuron
from quale_core.exchange.neat_python.versions import VERSIONS
from quale_core.genome.genome import MAX_CONNECTIONS, MAX_NODES, Connection, Genome, Node

_NUMPY_FORMATS = {"f8": "d", "f4": "f", "f2": "e", "i8": "q", "i4": "i", "b1": "?"}


class Genes(NamedTuple):
    neurons: list[Node]
    links: list[Connection]
    versions: tuple[str, ...]  # that can have written them
    layout: Layout | None  # from a configuration that was pickled beside them


def parse_pickle(content: bytes) -> Genome | Genes:
    """A network says all that there is to know, so it goes before a genome that was saved with it."""
    found = _records(read_pickles(content, names.check_name))
    networks, genomes = found[names.FEED_FORWARD] + found[names.RECURRENT], found[names.GENOME]
    if not networks and not genomes:
        raise QualeError("the pickle holds no neat-python genome or network. Pickle what `population.run` returns.")
    for records, what in ((networks, "networks"), (genomes, "genomes")):
        if len(records) > 1:
            raise QualeError(f"the pickle holds {len(records):,} {what}. Pickle the one that you want by itself.")
    return _network(networks[0]) if networks else _genes(genomes[0], found[names.CONFIG])


def _records(pending: list[Any]) -> defaultdict[str, list[Record]]:
    """The instances, by class, in whatever lists, tuples and dicts the user put around them."""
    found, seen = defaultdict(list), {}
    while pending:
        value = pending.pop()
        if isinstance(value, Record | list | dict) and id(value) not in seen:
            seen[id(value)] = value
            if not isinstance(value, Record):
                pending.extend(value.values() if isinstance(value, dict) else value)
            elif value.arguments is not None:
                found[value.name].append(value)
    return found


def _genes(genome: Record, configs: list[Record]) -> Genes:
    nodes = _entries(_field(genome, "nodes"), "nodes", MAX_NODES)
    connections = _entries(_field(genome, "connections"), "connections", MAX_CONNECTIONS)
    settings = ("key", "activation", "aggregation", "bias", "response")
    neurons = [_neuron(*(_field(gene, name) for name in settings)) for gene in nodes]
    links = [_link(_field(gene, "key"), _field(gene, "weight"), _field(gene, "enabled")) for gene in connections]
    # Innovation numbers came with 1.0, and time constants with 2.0.
    if any("time_constant" in gene.state for gene in nodes):
        versions: tuple[str, ...] = VERSIONS[2:]
    elif connections:
        versions = VERSIONS[1:] if "innovation" in connections[0].state else VERSIONS[:1]
    else:
        versions = VERSIONS
    return Genes(neurons, links, versions, _layout(configs[0]) if len(configs) == 1 else None)


def _layout(config: Record) -> Layout:
    section = _field(config, "genome_config")
    table = {name: _number(_field(section, name), name) for name in Settings.model_fields}
    return Settings.checked(table, "genome_config").layout


def _network(network: Record) -> Genome:
    inputs, outputs = (
        [_id(id) for id in _entries(_field(network, name), "nodes", MAX_NODES)]
        for name in ("input_nodes", "output_nodes")
    )
    steps = [_row(step, 6) for step in _entries(_field(network, "node_evals"), "nodes", MAX_NODES)]
    links: list[Connection] = []
    for target, *_, sources in steps:
        for entry in _entries(sources, "connections", MAX_CONNECTIONS, len(links)):
            source, weight = _row(entry, 2)
            links.append(_link([source, target], weight, True))
    layout = Layout(inputs, outputs, network.name == names.RECURRENT)
    return from_network(layout, [_neuron(*step[:5]) for step in steps], links)


def _neuron(id: Any, activation: Any, aggregation: Any, bias: Any, response: Any) -> Node:
    functions = _function(activation), _function(aggregation)
    return neuron(_id(id), *functions, _number(bias, "a bias"), _number(response, "a response"))


def _link(ends: Any, weight: Any, enabled: Any) -> Connection:
    source, target = map(_id, _row(ends, 2))
    return Connection(source, target, _number(weight, "a weight"), bool(_number(enabled, "an enabled flag")))


def _unlike(fault: str) -> QualeError:
    return QualeError(f"the pickle is damaged, or older than neat-python 0.92: {fault}. Save it again.")


def _field(record: Any, name: str) -> Any:
    if not (isinstance(record, Record) and isinstance(record.state, dict) and name in record.state):
        raise _unlike(f"a part of it lacks its {name}")
    return record.state[name]


def _entries(entries: Any, what: str, limit: int, earlier: int = 0) -> list[Any]:
    if not isinstance(entries, list | dict):
        raise _unlike(f"its {what} are not a collection")
    if earlier + len(entries) > limit:
        raise QualeError(f"the pickle has more {what} than the limit of {limit:,}.")
    return list(entries.values()) if isinstance(entries, dict) else entries


def _row(row: Any, length: int) -> list[Any]:
    if not isinstance(row, list) or len(row) != length:
        raise _unlike(f"a tuple does not have its {length} parts")
    return row


def _function(function: Any) -> str:
    name = names.FUNCTIONS.get(function.name) if isinstance(function, Record) else function
    if not isinstance(name, str):
        raise _unlike("a node's function has no name")
    return name


def _id(value: Any) -> int:
    number = _number(value, "a node's id")
    if not (number.is_integer() and abs(number) < 2**53):
        raise _unlike(f"a node's id is {number}")
    return int(number)


def _number(value: Any, what: str) -> float:
    with suppress(OverflowError, struct.error, UnicodeError):
        match value:
            case int() | float():
                return float(value)
            case Record(name, [Record("numpy.dtype", [str(kind), *_], [_, "<" | ">" | "|" as order, *_]), raw]):
                if name in names.NUMPY_SCALARS and kind in _NUMPY_FORMATS:
                    return float(struct.unpack(order.replace("|", "<") + _NUMPY_FORMATS[kind], _bytes(raw))[0])
    raise _unlike(f"{what} is not a number")


def _bytes(raw: Any) -> bytes:
    """Before protocol 3, bytes travel as text."""
    match raw:
        case Record(names.BYTES_AS_TEXT, [str(text), _]) | str(text):
            return text.encode("latin-1")
    return raw if isinstance(raw, bytes) else b""
