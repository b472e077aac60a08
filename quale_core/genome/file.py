"""The genome file: JSON with a line per gene. The experiment in it is opaque here."""

import json
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from quale_core.errors import QualeError, located
from quale_core.files.declaration import AnyCase, Declaration, Real, Whole, lower_keys
from quale_core.files.json_text import parse_json
from quale_core.files.text import read_text, replacing
from quale_core.genome.genome import (
    MAX_CONNECTIONS,
    MAX_NODES,
    Activation,
    Aggregation,
    Connection,
    Genome,
    Kind,
    Node,
    check_size,
)

FORMAT = "quale-genome"
VERSION = 1

Id = Annotated[Whole, Field(ge=-(2**53), le=2**53)]


class SavedGenome(NamedTuple):
    """A genome with the experiment that it came from and the phase (from 1) that it was watched under."""

    genome: Genome
    experiment: dict[str, Any] | None = None
    phase: int | None = None


class _Node(Declaration):
    id: Id
    kind: Annotated[Kind, AnyCase]
    name: str = ""
    bias: Real = 0.0
    activation: Annotated[Activation, AnyCase] = "tanh"
    response: Real = 1.0
    aggregation: Annotated[Aggregation, AnyCase] = "sum"
    note: str = ""
    position: tuple[Real, Real] | None = None


class _Connection(Declaration):
    source: Id = Field(alias="from")
    target: Id = Field(alias="to")
    weight: Real
    enabled: bool = True
    delayed: bool = False
    innovation: Id | None = None


class _File(Declaration):
    format: str
    version: Whole = Field(ge=1)
    nodes: list[_Node]
    connections: list[_Connection]
    experiment: dict[str, Any] | None = None
    phase: Whole | None = Field(None, ge=1)


def load_genome(path: Path) -> SavedGenome:
    with located(path):
        return parse_genome(read_text(path))


def save_genome(saved: SavedGenome, path: Path) -> None:
    with replacing(path) as file:
        file.write(format_genome(saved))


def parse_genome(text: str) -> SavedGenome:
    table = parse_json(text)
    table = lower_keys(table) if isinstance(table, dict) else {}
    if str(table.get("format")).lower() != FORMAT:
        raise QualeError(f'this is not a genome file: it lacks "format": "{FORMAT}".')
    if isinstance(table.get("version"), int | float) and table["version"] > VERSION:
        raise QualeError(f"this genome has version {table['version']}, from a newer Quale. Upgrade Quale.")
    for genes, limit in (("nodes", MAX_NODES), ("connections", MAX_CONNECTIONS)):
        if isinstance(table.get(genes), list):
            check_size(len(table[genes]), limit, genes)
    file = _File.checked(table)
    unused = count(max((gene.innovation or 0 for gene in file.connections), default=0) + 1)
    connections = (
        Connection(**{**vars(gene), "innovation": next(unused) if gene.innovation is None else gene.innovation})
        for gene in file.connections
    )
    genome = Genome(tuple(Node(**vars(gene)) for gene in file.nodes), tuple(connections))
    return SavedGenome(genome, file.experiment, file.phase)


def format_genome(saved: SavedGenome) -> str:
    parts = [
        f'"format": "{FORMAT}"',
        f'"version": {VERSION}',
        f'"nodes": [{_lines(_json(_node_entry(node)) for node in saved.genome.nodes)}]',
        f'"connections": [{_lines(_json(_connection_entry(each)) for each in saved.genome.connections)}]',
    ]
    if saved.experiment is not None:
        tables = (f"{_json(key)}: {_json(value)}" for key, value in saved.experiment.items())
        parts.append(f'"experiment": {{{_lines(tables)}}}')
    if saved.phase is not None:
        parts.append(f'"phase": {saved.phase}')
    return "{\n  " + ",\n  ".join(parts) + "\n}\n"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _lines(entries: Iterable[str]) -> str:
    return ",".join(f"\n    {entry}" for entry in entries) + "\n  "


def _node_entry(node: Node) -> dict[str, Any]:
    always = ("id", "kind") if node.kind == "input" else ("id", "kind", "bias", "activation")
    return {key: value for key, value in node._asdict().items() if key in always or value != Node._field_defaults[key]}


def _connection_entry(connection: Connection) -> dict[str, Any]:
    return {
        "from": connection.source,
        "to": connection.target,
        "weight": connection.weight,
        "enabled": connection.enabled,
        **({"delayed": True} if connection.delayed else {}),
        "innovation": connection.innovation,
    }
