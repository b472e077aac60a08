"""The JSON that `neat.export.export_network_json` writes."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from quale_core.errors import QualeError
from quale_core.exchange.neat_python.network import OTHER_NEURONS, Layout, from_network, neuron
from quale_core.files.declaration import AnyCase, Declaration, Real, Whole, lower_keys
from quale_core.files.json_text import parse_json
from quale_core.genome.file import FORMAT, Id
from quale_core.genome.genome import MAX_CONNECTIONS, MAX_NODES, Connection, Genome, Node


class _Open(Declaration):
    """A table to which a later release may add keys."""

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, table: Any) -> Any:
        return lower_keys(table) if isinstance(table, Mapping) else table


class _Function(_Open):
    name: Annotated[str, AnyCase]
    custom: bool


class _Node(_Open):
    id: Id
    type: Annotated[Literal["input", "hidden", "output"], AnyCase]
    activation: _Function
    aggregation: _Function
    bias: Real
    response: Real


class _Connection(_Open):
    source: Id = Field(alias="from")
    target: Id = Field(alias="to")
    weight: Real
    enabled: bool


class _Topology(_Open):
    num_inputs: Whole
    num_outputs: Whole
    input_keys: list[Id] = Field(max_length=MAX_NODES)
    output_keys: list[Id] = Field(min_length=1, max_length=MAX_NODES)


class _File(_Open):
    network_type: Annotated[Literal["feedforward", "recurrent"], AnyCase]
    topology: _Topology
    nodes: list[_Node] = Field(max_length=MAX_NODES, fail_fast=True)
    connections: list[_Connection] = Field(max_length=MAX_CONNECTIONS, fail_fast=True)


def parse_export(text: str) -> Genome:
    table = parse_json(text)
    table = lower_keys(table) if isinstance(table, dict) else {}
    _check_format(table)
    file = _File.checked(table)
    ports = file.topology
    if (ports.num_inputs, ports.num_outputs) != (len(ports.input_keys), len(ports.output_keys)):
        raise QualeError("topology counts other inputs or outputs than it lists. Export the network again.")
    layout = Layout(ports.input_keys, ports.output_keys, file.network_type == "recurrent")
    kinds = dict.fromkeys(layout.inputs, "input") | dict.fromkeys(layout.outputs, "output")
    for node in file.nodes:
        if node.type != kinds.get(node.id, "hidden"):
            raise QualeError(f"node {node.id} has the type {node.type}, but not in topology. Export the network again.")
    return from_network(
        layout,
        [_neuron(node) for node in file.nodes if node.type != "input"],
        [Connection(**vars(link)) for link in file.connections],
    )


def _check_format(table: dict[str, Any]) -> None:
    if table.get("format") == FORMAT:
        raise QualeError("this is a Quale genome already, and needs no importing.")
    if not {"network_type", "format_version"} <= table.keys():
        raise QualeError('this is not JSON exported by neat-python: it lacks "network_type" or "format_version".')
    if table["network_type"] in ("ctrnn", "iznn"):
        raise QualeError(f"this network is of the type {table['network_type']}. {OTHER_NEURONS}")
    if (version := str(table["format_version"]).strip()).split(".")[0] != "1":
        raise QualeError(f"this export has format_version {version[:20]!r}, and Quale reads 1.x. Upgrade Quale.")


def _neuron(node: _Node) -> Node:
    # A user's function may bear the name of a built-in one.
    activation, aggregation = (
        f"{function.name} (custom)" if function.custom else function.name
        for function in (node.activation, node.aggregation)
    )
    return neuron(node.id, activation, aggregation, node.bias, node.response)
